"""Runs the model: for each word, how likely it is to be personal data, and of which kind."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

# onnxruntime reads this once, on import. Without it, it writes a device id and queues events for Microsoft.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy as np
import onnxruntime

from .model_input import END_ID, START_ID, Shape, Word, WordEncoder
from .spans import KINDS, Kind

MODEL_FOLDER = Path(__file__).with_name("model")

# The model is trained on single facts, so long text is read a few sentences at a time.
_MAX_WINDOW_TOKENS = 64
_MIN_WINDOW_TOKENS = 20
_CONTEXT_WORDS = 5  # Read on each side of a window, but tagged by its neighbour.


class Tag(NamedTuple):
    """One word. `probability` is that of being personal data at all, and `kind` is the likeliest kind."""

    start: int
    end: int
    kind: Kind
    probability: float
    listed: int  # The lexicon's flags.


class Tagger:
    """Safe to share between threads. Each call runs on its caller's thread, with the GIL released."""

    def __init__(self, folder: Path = MODEL_FOLDER) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        # Inputs differ in length, so a memory plan for each would only hold on to memory.
        options.enable_mem_pattern = False
        self._session = onnxruntime.InferenceSession(
            folder / "tagger.onnx",
            options,
            ["CPUExecutionProvider"],
            # The fused operator is slower than the two that it replaces, by a twelfth of the whole model.
            disabled_optimizers=["SkipLayerNormFusion"],
        )
        self._encoder = WordEncoder(folder)
        self.lexicon = self._encoder.lexicon

    def tag(self, text: str) -> list[Tag]:
        """Tags the words and marks of folded text."""
        words = self._encoder.words(text)
        tags: list[Tag] = []
        for start, end in _windows(text, words):
            before = min(start, _CONTEXT_WORDS)
            tags += self._run(words[start - before : end + _CONTEXT_WORDS])[before : before + end - start]
        return tags

    def _run(self, words: list[Word]) -> list[Tag]:
        token_ids = [START_ID, *(token for word in words for token in word.token_ids), END_ID]
        token_types = [0, *(word.token_type for word in words for _ in word.token_ids), 0]
        listed = [0, *(word.listed for word in words for _ in word.token_ids), 0]
        inputs = {
            "token_ids": np.array([token_ids], np.int64),
            "token_types": np.array([token_types], np.int64),
            "listed": np.array([listed], np.int64),
        }
        by_token = self._session.run(None, inputs)[0][1:-1, 1:]  # Column 0 is "not personal data".
        sizes = np.array([len(word.token_ids) for word in words])
        by_word = np.add.reduceat(by_token, sizes.cumsum() - sizes) / sizes[:, None]
        by_word[[word.shape == Shape.PLACEHOLDER for word in words]] = 0
        return [
            Tag(word.start, word.end, KINDS[kind], probability, word.listed)
            for word, kind, probability in zip(
                words, by_word.argmax(1).tolist(), by_word.sum(1).tolist(), strict=True
            )
        ]


def _windows(text: str, words: list[Word]) -> Iterator[tuple[int, int]]:
    """Cuts the words into ranges that end at the end of a line or sentence where they can."""
    start = 0
    while start < len(words):
        end, tokens, sentence_end = start, 0, 0
        while end < len(words) and tokens < _MAX_WINDOW_TOKENS:
            word = words[end]
            end += 1
            tokens += len(word.token_ids)
            if tokens >= _MIN_WINDOW_TOKENS and text.startswith(("\n", ". ", "? ", "! ", "。"), word.start):
                sentence_end = end
        if end < len(words) and sentence_end:
            end = sentence_end
        yield start, end
        start = end
