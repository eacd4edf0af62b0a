"""The English related-words table, which every language uses. `training/related_words` builds it.

A term is an English stem ("refund"), a phrase's stems ("money back") or a kind of value ("#price").
Each has a row of related terms.
"""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from shoplore_fact_memory.text.languages import data_file

from .phrases import Phrases
from .spelling import Spellings

PATH = data_file("en", "related_words.npz")
# The file stores each strength and importance as a whole number of these.
STRENGTH_STEP = 0.05
IMPORTANCE_STEP = 0.02

# A word that the table lacks is rare, and so says a good deal.
_UNKNOWN_IMPORTANCE = 1.4


class RelatedWords:
    def __init__(self, path: Path) -> None:
        with np.load(path) as arrays:
            self._terms: list[str] = arrays["terms"].tobytes().decode().split("\n")
            self.spellings = Spellings(arrays["spellings"].tobytes().decode().split("\n"))
            self._english_rows = int(arrays["english"])
            self._importance = arrays["importance"].tobytes()
            self._starts = arrays["starts"].data
            # Rows are stored as the gaps between their terms, modulo 2**16, which compress far better.
            self._related = arrays["gap_high"].astype(np.uint16)
            self._related <<= 8
            self._related |= arrays["gap_low"]
            np.cumsum(self._related, out=self._related)
            self._strengths = arrays["strengths"]
        self.rows = {term: row for row, term in enumerate(self._terms)}
        self.phrases = Phrases(self._terms)

    def is_english(self, stem: str) -> bool:
        return self.rows.get(stem, self._english_rows) < self._english_rows

    def importance(self, term: str) -> float:
        """How much a query's term says in any business: "get" little, "refund" much."""
        row = self.rows.get(term)
        return _UNKNOWN_IMPORTANCE if row is None else self._importance[row] * IMPORTANCE_STEP

    def related(self, term: str, among: NDArray[np.bool_], limit: int) -> list[tuple[str, float]]:
        """The terms most related to this one, with strengths from 0 to 1, among the marked rows."""
        rows, steps = self._row(term)
        marked = among.take(rows).nonzero()[0]
        if len(marked) > limit:
            marked = marked[steps[marked].argsort(kind="stable")[-limit:]]
        return self._entries(rows[marked], steps[marked])

    def closely_related(self, term: str, min_strength: float) -> list[tuple[str, float]]:
        rows, steps = self._row(term)
        is_close = steps >= round(min_strength / STRENGTH_STEP)
        return self._entries(rows[is_close], steps[is_close])

    def _row(self, term: str) -> tuple[NDArray[np.uint16], NDArray[np.uint8]]:
        row = self.rows.get(term)
        span = slice(0) if row is None else slice(self._starts[row], self._starts[row + 1])
        return self._related[span], self._strengths[span]

    def _entries(self, rows: NDArray[np.uint16], steps: NDArray[np.uint8]) -> list[tuple[str, float]]:
        pairs = zip(rows.tolist(), steps.tolist(), strict=True)
        return [(self._terms[row], step * STRENGTH_STEP) for row, step in pairs]


@cache
def load_related_words() -> RelatedWords:
    return RelatedWords(PATH)
