"""Spans of text to replace, and how to merge, apply and map them."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple, get_args

from ..lexical import PLAIN_PLACEHOLDER

Kind = Literal["person", "email", "phone", "card", "id", "address", "secret", "birthdate", "handle"]
KINDS: tuple[Kind, ...] = get_args(Kind)
PLACEHOLDER = PLAIN_PLACEHOLDER

Range = tuple[int, int]


class Span(NamedTuple):
    start: int
    end: int
    kind: Kind


def merged(spans: Iterable[Span]) -> list[Span]:
    """Sorts, and joins overlaps under the kind of the longest. Among equals the first given wins."""
    result: list[Span] = []
    longest = 0
    for span in sorted(spans, key=lambda span: span.start):
        length = span.end - span.start
        if result and span.start < result[-1].end:
            last = result[-1]
            kind = span.kind if length > longest else last.kind
            result[-1] = Span(last.start, max(last.end, span.end), kind)
            longest = max(longest, length)
        else:
            result.append(span)
            longest = length
    return result


def replaced(text: str, spans: Sequence[Span]) -> str:
    """Puts a placeholder in place of each of the sorted, disjoint spans."""
    parts: list[str] = []
    position = 0
    for span in spans:
        parts += (text[position : span.start], f"[{span.kind}]")
        position = span.end
    return "".join(parts) + text[position:]


def map_to_original(found: Iterable[Span], earlier: Sequence[Span]) -> Iterator[Span]:
    """Maps spans of `replaced(text, earlier)` that touch no placeholder onto `text`."""
    ends, shifts = [0], [0]
    for span in earlier:
        shifts.append(shifts[-1] + span.end - span.start - len(span.kind) - 2)
        ends.append(span.end - shifts[-1])
    for span in found:
        shift = shifts[bisect_right(ends, span.start) - 1]
        yield Span(span.start + shift, span.end + shift, span.kind)


class Cover:
    """A mask of the characters of a text that lie in any of some ranges."""

    def __init__(self, length: int, ranges: Iterable[Range]) -> None:
        self._covered = bytearray(length)
        for start, end in ranges:
            self._covered[start:end] = b"\1" * (end - start)

    def touches(self, start: int, end: int) -> bool:
        return 1 in self._covered[start:end]

    def holds(self, start: int, end: int) -> bool:
        return 0 not in self._covered[start:end]

    def gaps(self, start: int, end: int) -> Iterator[Range]:
        """The parts of the range that are not covered."""
        for gap in re.finditer(b"\0+", self._covered[start:end]):
            yield start + gap.start(), start + gap.end()
