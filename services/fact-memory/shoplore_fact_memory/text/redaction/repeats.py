"""Keeps the model from reading what a long file repeats thousands of times."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from math import isqrt

from .document import DocumentRow
from .result import Redaction
from .signs import is_about_people
from .spans import Cover, Range

# A word that the model doubts a little, such as a brand, is plain once it has stayed in this many rows.
_READINGS_OF_A_DOUBT = 8
# A sentence, or a cell with its label, such as "Unit: Box. ".
_CLAUSE = re.compile(r".+?(?:\. |$)", re.S)
_WORD_OR_MARK = re.compile(r"\w+|\S")
# "Price: £4.50" repeats "Price: £3.20". A longer number could be someone's.
_SHORT_NUMBER = re.compile(r"(?<!\d)\d{1,5}(?!\d)")

# The row's headings, the column's header, and two neighbouring words. "" stands for a clause's edge.
_Pair = tuple[str, str, str, str]


def in_rounds(rows: int) -> list[range]:
    """The rows' indexes, dealt out so that neighbours, which are most alike, fall into different rounds."""
    rounds = isqrt(rows)
    return [range(first, rows, rounds) for first in range(rounds)]


class Repeats:
    """What the model has found plain in one file so far. It holds raw words, so it ends with the import.

    A row is a repeat if each of its words has been read beside the same neighbours, in the same column and
    under the same headings. After "Red oak stool" and "Blue oak table", "Red oak table" is one. After
    "Rose pink" and "Dark Brown", "Rose Brown" is not.
    """

    def __init__(self) -> None:
        self._plain: set[_Pair] = set()
        self._doubted = Counter[_Pair]()

    def __contains__(self, row: DocumentRow) -> bool:
        return all(pairs <= self._plain for _, _, pairs in _clauses(row))

    def learn(self, row: DocumentRow, found: Redaction) -> None:
        """From a row that the model has read. One that lost anything teaches nothing."""
        if found.spans:
            return
        doubts = Cover(len(row.text), found.doubts)
        for (start, end), column, pairs in _clauses(row):
            # Whatever stands under "Stylist" or "Our team" is always read.
            if pairs <= self._plain or any(map(is_about_people, (column, row.text[start:end]))):
                continue
            if doubts.touches(start, end):
                self._doubted.update(pairs)
                self._plain |= {pair for pair in pairs if self._doubted[pair] >= _READINGS_OF_A_DOUBT}
            else:
                self._plain |= pairs


def _clauses(row: DocumentRow) -> Iterator[tuple[Range, str, set[_Pair]]]:
    """Where the headings and each clause stand in the row, with their column and pairs of words."""
    text = _SHORT_NUMBER.sub(lambda digits: "0" * len(digits[0]), row.text)
    headings = row.text[: row.bare_start]
    clauses = (clause.span() for clause in _CLAUSE.finditer(text, row.bare_start))
    for start, end in ((0, row.bare_start), *clauses):
        column = next((header for _, cell_end, header in row.cells if start < cell_end), "")
        words = ["", *_WORD_OR_MARK.findall(text, start, end), ""]
        yield (start, end), column, {(headings, column, *pair) for pair in pairwise(words)}
