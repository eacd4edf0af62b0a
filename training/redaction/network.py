"""The network: the base model's lower layers, told each word's shape and the lists that hold it."""

import torch
from sentencepiece import SentencePieceProcessor
from transformers import BertModel

from shoplore_fact_memory.text.redaction.lexicon import FLAG_BITS
from shoplore_fact_memory.text.redaction.model_input import PADDING_ID, TOKEN_TYPES
from shoplore_fact_memory.text.redaction.spans import KINDS

from .vocabulary import BASE_MODEL, base_vocabulary

LAYERS = 10  # Of 12. The top ones were trained to sum up a sentence, and each costs as much as any other.


class Network(torch.nn.Module):
    def __init__(self, tokenizer: SentencePieceProcessor) -> None:
        super().__init__()
        self.bert = BertModel.from_pretrained(
            BASE_MODEL,
            num_hidden_layers=LAYERS,
            add_pooling_layer=False,
            attn_implementation="eager",  # Twice as fast as the default on short rows in bfloat16.
            # Every row is varied on every draw, which does dropout's job at less cost.
            attention_probs_dropout_prob=0.0,
            hidden_dropout_prob=0.0,
        )
        base_ids = {token: index for index, (token, _) in enumerate(base_vocabulary())}
        rows = [base_ids[tokenizer.id_to_piece(index)] for index in range(tokenizer.get_piece_size())]
        embeddings, from_weights = self.bert.embeddings, torch.nn.Embedding.from_pretrained
        embeddings.word_embeddings = from_weights(embeddings.word_embeddings.weight.detach()[rows])
        first_type = embeddings.token_type_embeddings.weight.detach()[0]
        embeddings.token_type_embeddings = from_weights(first_type.repeat(TOKEN_TYPES, 1), freeze=False)
        width = self.bert.config.hidden_size
        self.flag_vectors = torch.nn.Parameter(0.01 * torch.randn(FLAG_BITS, width))
        self.classifier = torch.nn.Linear(width, len(KINDS) + 1)
        self._bits = (torch.arange(1 << FLAG_BITS)[:, None] >> torch.arange(FLAG_BITS) & 1).float()

    @property
    def new_weights(self) -> list[torch.Tensor]:
        types = self.bert.embeddings.token_type_embeddings.weight
        return [*self.classifier.parameters(), types, self.flag_vectors]

    def listed_vectors(self) -> torch.Tensor:
        """For each combination of the lexicon's flags, the sum of their vectors."""
        return self._bits @ self.flag_vectors

    def forward(self, ids: torch.Tensor, types: torch.Tensor, listed: torch.Tensor) -> torch.Tensor:
        """Returns each token's logits."""
        embeddings = self.bert.embeddings
        words = embeddings.word_embeddings(ids) + self.listed_vectors()[listed]
        hidden = embeddings(inputs_embeds=words, token_type_ids=types)
        mask = (ids == PADDING_ID)[:, None, None, :] * -10_000.0
        for layer in self.bert.encoder.layer:
            hidden = layer(hidden, mask)
        logits: torch.Tensor = self.classifier(hidden)
        return logits
