"""Finds what a long table says on every row, so that the model need not read it thousands of times."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from .document import DocumentRow
from .result import Redaction
from .signs import is_about_people
from .spans import Range

_MIN_REPEATS = 20
_SAMPLES = 4
# A cell with its label, such as "Unit: Box. ".
_CLAUSE = re.compile(r".+?(?:\. |$)", re.S)
# "Price: £4.50" repeats "Price: £3.20". A longer number could be someone's.
_SHORT_NUMBER = re.compile(r"(?<!\d)\d{1,5}(?!\d)")


class Repeats:
    """Each repeated heading or cell is read in a few `samples` of whole rows. If those name nobody, the
    other rows are first read without it, and whole only if that leaves any doubt."""

    def __init__(self, rows: Sequence[DocumentRow]) -> None:
        self._rows = rows
        counts = Counter(key for row in rows for key, _ in _pieces(row))
        repeated = {
            key for key, count in counts.items() if count >= _MIN_REPEATS and not is_about_people(key)
        }
        self._samples_of = defaultdict[str, list[int]](list)
        for index, row in enumerate(rows if repeated else ()):
            for key, _ in _pieces(row):
                if key in repeated and len(self._samples_of[key]) < _SAMPLES:
                    self._samples_of[key].append(index)
        self.samples = sorted({index for indexes in self._samples_of.values() for index in indexes})

    def known_parts(self, found: Sequence[Redaction]) -> list[tuple[Range, ...]]:
        """For each row, the parts that need no reading. `found` is the result for each of the samples."""
        plain = {index for index, each in zip(self.samples, found, strict=True) if not each.spans}
        known = {key for key, indexes in self._samples_of.items() if plain.issuperset(indexes)}
        return [
            tuple(part for key, part in _pieces(row) if key in known) if known else () for row in self._rows
        ]


def _pieces(row: DocumentRow) -> Iterator[tuple[str, Range]]:
    clauses = (clause.span() for clause in _CLAUSE.finditer(row.text, row.bare_start))
    for start, end in ((0, row.bare_start), *clauses):
        if end > start:
            yield _SHORT_NUMBER.sub(lambda digits: "0" * len(digits[0]), row.text[start:end]), (start, end)
