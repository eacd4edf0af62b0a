"""Writes the trained network as ONNX, with 8-bit weights and each layer's attention as one operator."""

import tempfile
from pathlib import Path
from typing import Any

import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from transformers.models.bert.modeling_bert import BertSelfAttention

from .network import Network

GRAPH_FILE, WEIGHTS_FILE = "tagger.onnx", "tagger.weights"
_INPUTS = ["token_ids", "token_types", "listed"]


class _FusedAttention(torch.autograd.Function):
    """Stands for onnxruntime's operator. It is only traced, so `forward` need only give the right shape."""

    @staticmethod
    def forward(_context: Any, hidden: torch.Tensor, *_: Any) -> torch.Tensor:
        return hidden.clone()

    @staticmethod
    def symbolic(graph: Any, hidden: Any, weights: Any, bias: Any, heads: int) -> Any:
        output = graph.op("com.microsoft::Attention", hidden, weights, bias, num_heads_i=heads)
        return output.setType(hidden.type())


class _Attention(torch.nn.Module):
    def __init__(self, trained: BertSelfAttention) -> None:
        super().__init__()
        parts = (trained.query, trained.key, trained.value)
        self.weights = torch.nn.Parameter(torch.cat([part.weight for part in parts]).T.contiguous())
        self.bias = torch.nn.Parameter(torch.cat([part.bias for part in parts]))
        self.heads = trained.num_attention_heads

    def forward(self, hidden: torch.Tensor) -> Any:
        return _FusedAttention.apply(hidden, self.weights, self.bias, self.heads)


class _Probabilities(torch.nn.Module):
    """The interface that the tagger calls: one unpadded row in, each token's class probabilities out."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network
        self.listed_vectors = torch.nn.Embedding.from_pretrained(network.listed_vectors().detach())
        self.attentions = torch.nn.ModuleList(
            _Attention(layer.attention.self) for layer in network.bert.encoder.layer
        )

    def forward(self, ids: torch.Tensor, types: torch.Tensor, listed: torch.Tensor) -> torch.Tensor:
        bert = self.network.bert
        words = bert.embeddings.word_embeddings(ids) + self.listed_vectors(listed)
        hidden = bert.embeddings(inputs_embeds=words, token_type_ids=types)
        for layer, attention in zip(bert.encoder.layer, self.attentions, strict=True):
            hidden = layer.feed_forward_chunk(layer.attention.output(attention(hidden), hidden))
        return torch.softmax(self.network.classifier(hidden)[0], -1)


def export_onnx(network: Network, folder: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        exact, quantized = f"{scratch}/exact.onnx", f"{scratch}/quantized.onnx"
        torch.onnx.export(
            _Probabilities(network).eval(),
            tuple(torch.arange(9)[None] for _ in _INPUTS),
            exact,
            input_names=_INPUTS,
            output_names=["probabilities"],
            dynamic_axes={name: {1: "tokens"} for name in _INPUTS},
            opset_version=17,
            dynamo=False,
        )
        quantize_dynamic(
            exact,
            quantized,
            weight_type=QuantType.QInt8,
            per_channel=True,
            reduce_range=True,  # Avoids overflow on x86 processors without VNNI.
            extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT},
        )
        # onnxruntime maps a separate weights file into memory, so the rows of unused tokens are never read.
        (folder / WEIGHTS_FILE).unlink(missing_ok=True)
        onnx.save(
            onnx.load(quantized), folder / GRAPH_FILE, save_as_external_data=True, location=WEIGHTS_FILE
        )
