"""Cuts the base model's 250,000 tokens down to those that common words and people's names use."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from huggingface_hub import hf_hub_download
from sentencepiece import SentencePieceProcessor
from sentencepiece.sentencepiece_model_pb2 import ModelProto

from shoplore_fact_memory.text.redaction.model_input import SPACE, UNKNOWN_ID

from .dictionaries import common_words

BASE_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
VOCABULARY_SIZE = 124_000

_SPECIAL_TOKENS = ("<s>", "<pad>", "</s>", "<unk>", SPACE)  # In the order of model_input's ids.
_WORDS_PER_LANGUAGE = 60_000
_OTHER_LANGUAGE_WORDS = 15_000
_OTHER_LANGUAGE_WEIGHT = 0.15
_JAPANESE_OR_CHINESE = re.compile("[\u3000-\u30ff\u4e00-\u9fff]+")
_HANGUL = re.compile("[\uac00-\ud7af]")
_NAME_FREQUENCY = 1e-6  # Each name counts as much as a fairly rare word.


def base_vocabulary() -> list[tuple[str, float]]:
    """The base model's tokens with their scores, in the order of its embeddings."""
    saved = json.loads(Path(hf_hub_download(BASE_MODEL, "tokenizer.json")).read_text(encoding="utf-8"))
    return [(token, score) for token, score in saved["model"]["vocab"]]


def cut_tokenizer(languages: Iterable[str], other_languages: Iterable[str], names: Iterable[str]) -> bytes:
    """Keeps single characters, short numbers, all Japanese and Chinese, and the most used other tokens."""
    vocabulary = base_vocabulary()
    whole = SentencePieceProcessor(model_proto=_sentencepiece_model(vocabulary))
    frequencies = dict.fromkeys(names, _NAME_FREQUENCY)
    for codes, count, weight in (
        (languages, _WORDS_PER_LANGUAGE, 1),
        (other_languages, _OTHER_LANGUAGE_WORDS, _OTHER_LANGUAGE_WEIGHT),
    ):
        for language in codes:
            for word, frequency in common_words(language, count).items():
                frequencies[word] = frequencies.get(word, 0) + weight * frequency

    uses: dict[str, float] = defaultdict(float)
    for word, frequency in frequencies.items():
        spellings = [whole.encode_as_pieces(SPACE + spelling) for spelling in (word.lower(), word.title())]
        for tokens in spellings:
            if len(tokens) == min(map(len, spellings)):
                for token in tokens:
                    uses[token] += frequency

    kept = {*_SPECIAL_TOKENS, *(token for token, _ in vocabulary if _is_always_kept(token))}
    scores = dict(vocabulary)
    for token in sorted(uses, key=lambda token: (-uses[token], token)):
        if len(kept) < VOCABULARY_SIZE and token in scores:
            kept.add(token)
    ordered = [*_SPECIAL_TOKENS, *sorted(kept.difference(_SPECIAL_TOKENS))]
    return _sentencepiece_model([(token, scores[token]) for token in ordered])


def _sentencepiece_model(vocabulary: list[tuple[str, float]]) -> bytes:
    """A unigram model that takes text as it is: `WordEncoder` has already normalised it and marked spaces."""
    model = ModelProto()
    model.normalizer_spec.name = "identity"
    model.normalizer_spec.add_dummy_prefix = False
    kinds = ModelProto.SentencePiece
    for index, (token, score) in enumerate(vocabulary):
        kind = kinds.CONTROL if index < UNKNOWN_ID else kinds.UNKNOWN if index == UNKNOWN_ID else kinds.NORMAL
        model.pieces.add(piece=token, score=score, type=kind)
    return bytes(model.SerializeToString())


def _is_always_kept(token: str) -> bool:
    text = token.removeprefix(SPACE)
    if _JAPANESE_OR_CHINESE.fullmatch(text):
        return text == token  # These are read without the sign for a word's start.
    if len(text) == 1:
        return not _HANGUL.match(text) or text == token
    return text.isascii() and (text.isdigit() or (len(text) == 2 and text.islower()))
