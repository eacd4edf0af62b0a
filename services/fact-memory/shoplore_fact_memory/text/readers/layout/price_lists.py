"""Finds which lines of a menu or price list make one entry, and which are its headings.

An entry has one line with a price. Of the lines between two prices, some close the entry above and the rest
open the one below. The cut goes where most speaks for a new start, in the light of the whole list's pattern:
whether its prices come on an entry's first line, or on its last.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from shoplore_fact_memory.text.outline.shapes import (
    BULLET,
    MONEY,
    has_words,
    is_fragment,
    is_question,
    is_sentence,
)

from .list_lines import ListLine, Style, goes_on

WHICH_ITEM = "It is not certain which item this price belongs to."

# These compare with `ListLine.opening`.
# A line that opens this strongly is no part of what is above it.
_BREAK = 1.2
# What a list's pattern adds to the cut that fits it.
_PATTERN = 1.0
# A cut that wins by less is a guess.
_CLEAR_LEAD = 0.45
# A line this much larger than the priced one below it is a heading, even of one item.
_HEADING_SIZE = 1.3
_MAX_HEADING_WORDS = 8
# How many lines may stand above an entry's price. With more than the usual, it may be several items.
_USUAL_OPENING, _MAX_OPENING = 4, 12


@dataclass(slots=True)
class Entry:
    """The lines from `start` up to `end`, of which the one at `priced` has the price."""

    start: int
    priced: int
    end: int
    doubt: str = ""


@dataclass(frozen=True, slots=True)
class PriceList:
    entries: list[Entry]
    # For each heading's line, the line at which it stops applying, if that comes before the next heading.
    headings: dict[int, int | None]


def price_list(lines: Sequence[ListLine]) -> PriceList:
    headings = _headings(lines)
    edges = [-1, *sorted(headings), len(lines)]
    sections = [_Section(lines, above + 1, below) for above, below in pairwise(edges)]
    # A short section follows the rest of its column.
    overall = sum(section.evidence for section in sections)
    entries = [entry for section in sections for entry in section.entries(section.evidence + overall / 3)]
    _doubt_floating_prices(lines, entries)
    return PriceList(entries, headings)


def _headings(lines: Sequence[ListLine]) -> dict[int, int | None]:
    """A name stands out above one price, and a heading above several. Lines of one style are all the same."""
    reaches = {at: _reach(lines, at) for at, line in enumerate(lines) if _could_head(line)}
    counts = {at: sum(bool(line.prices) for line in lines[at + 1 : end]) for at, end in reaches.items()}
    opening_styles = [line.style for line in lines if line.prices and line.cells]

    def is_heading(at: int) -> bool:
        line, below = lines[at], lines[at + 1 : reaches[at]]
        if counts[at] != 1:
            return counts[at] > 1 and not (at and _is_wrapped_name(lines[at - 1], line))
        alike = [count for other, count in counts.items() if not lines[other].style.compared_to(line.style)]
        priced = next(each for each in below if each.prices)
        is_over_name = any(
            _stands_out(each, priced) for each in below if not each.prices and _could_head(each)
        )
        is_large = bool(priced.cells) and line.style.size > _HEADING_SIZE * max(
            each.size for each in opening_styles
        )
        return sum(count > 1 for count in alike) >= alike.count(1) or is_over_name or is_large

    found = {
        at: end if end < len(lines) and end not in reaches else None
        for at, end in reaches.items()
        if is_heading(at)
    }
    styles = [lines[at].style for at in found]
    # One that looks like the others heads a section without prices, or is the first line of two.
    for at in reaches:
        if (
            not counts[at]
            and _is_like_any(lines[at].style, styles)
            and not _is_like_any(lines[at].style, opening_styles)
        ):
            found[at] = None
    return found


def _is_like_any(style: Style, others: Sequence[Style]) -> bool:
    return any(not style.compared_to(other) for other in others)


def _stands_out(line: ListLine, other: ListLine) -> bool:
    return line.style.compared_to(other.style) > 0


def _is_wrapped_name(above: ListLine, line: ListLine) -> bool:
    return bool(above.prices) and line.gap < 0.15 and not line.style.compared_to(above.style)


def _could_head(line: ListLine) -> bool:
    text = line.words
    if line.prices or len(line.cells) != 1 or not has_words(text) or text.endswith(","):
        return False
    return (
        is_fragment(text, _MAX_HEADING_WORDS)
        and not MONEY.search(text)
        and not text.startswith(("(", "•", "*"))
    )


def _reach(lines: Sequence[ListLine], at: int) -> int:
    """Finds the next line that stands out as much. The size of a lone price says nothing."""
    head = lines[at]
    for end in range(at + 1, len(lines)):
        line = lines[end]
        is_indented = head.style.size < line.line.left - head.line.left < 3 * head.style.size and bool(
            line.prices
        )
        is_under = _stands_out(head, line) or (is_indented and not _stands_out(line, head))
        if line.cells and has_words(line.words) and not is_under:
            return end
    return len(lines)


class _Section:
    """The lines between two headings."""

    def __init__(self, lines: Sequence[ListLine], start: int, end: int) -> None:
        self._lines, self._start, self._end = lines, start, end
        self._priced = [at for at in range(start, end) if lines[at].prices]
        self.evidence = self._evidence() if self._priced else 0

    def _evidence(self) -> float:
        """Is above 0 if prices seem to come on an entry's first line, and below if on its last."""
        lines, first, last = self._lines, self._priced[0], self._priced[-1]
        between = sum(
            lines[below].opening - lines[above + 1].opening for above, below in pairwise(self._priced)
        )
        has_lines_above = first > self._start and lines[first].opening < _BREAK
        has_lines_below = last + 1 < self._end and lines[last + 1].opening < _BREAK
        return between + has_lines_below - has_lines_above

    def entries(self, evidence: float) -> Iterator[Entry]:
        if not self._priced:
            return
        lean = max(-_PATTERN, min(_PATTERN, evidence))
        cuts = [self._cut(above, below, lean) for above, below in pairwise(self._priced)]
        usual = median([self._lines[start].opening for start, _ in cuts] or [_BREAK])
        is_described = 2 * sum(
            start > at + 1 for (start, _), at in zip(cuts, self._priced, strict=False)
        ) > len(cuts)
        starts = [self._first_start(lean), *(start for start, _ in cuts)]
        guesses = [False, *(is_guess for _, is_guess in cuts), False]
        for index, (start, priced, limit) in enumerate(
            zip(starts, self._priced, [*starts[1:], self._end], strict=True)
        ):
            entry = Entry(start, priced, priced + 1)
            while entry.end < limit and self._describes(entry, lean, usual, is_described):
                entry.end += 1
            is_nameless = not any(line.cells for line in self._lines[start : entry.end])
            if guesses[index] or guesses[index + 1] or is_nameless or priced - start > _USUAL_OPENING:
                entry.doubt = WHICH_ITEM
            yield entry

    def _cut(self, above: int, below: int, lean: float) -> tuple[int, bool]:
        """Returns the first line of the lower entry, and whether that is a guess."""
        lines = self._lines
        scores = {at: lines[at].opening for at in range(max(above + 1, below - _MAX_OPENING), below + 1)}
        if len(scores) == 1:
            return below, False
        scores[below] += max(lean, 0)
        scores[min(scores)] += max(-lean, 0)
        # A price needs a name, so one that stands alone takes the words on the side that has any.
        if not lines[below].cells and lean <= 0:
            del scores[below]
        # What stands between two breaks belongs to neither entry.
        breaks = [at for at in scores if lines[at].opening >= 2 * _BREAK and lines[at].cells]
        scores = {at: score for at, score in scores.items() if at >= max(breaks, default=0)}
        best, *others = sorted(scores, key=lambda at: (-scores[at], -at))
        is_close = bool(others) and scores[best] - scores[others[0]] < _CLEAR_LEAD
        return best, is_close and min(lines[best].opening, lines[others[0]].opening) < _BREAK

    def _first_start(self, lean: float) -> int:
        lines, priced = self._lines, self._priced[0]
        start = priced
        while start > max(self._start, priced - _MAX_OPENING):
            line, above = lines[start], lines[start - 1]
            needs_name = not line.cells and start == priced and (lean <= 0 or len(self._priced) == 1)
            is_break = line.opening >= (_BREAK if lean < 0 else -_CLEAR_LEAD) + (2 * _BREAK * needs_name)
            if is_break or is_question(above.words):
                break
            start -= 1
        return start

    def _describes(self, entry: Entry, lean: float, usual: float, is_described: bool) -> bool:
        """Says whether the line after an entry is part of it. `usual` is how strongly entries open here."""
        line, above, name = self._lines[entry.end], self._lines[entry.end - 1], self._lines[entry.start]
        is_first = entry.end == entry.priced + 1
        if is_first and not any(each.cells for each in self._lines[entry.start : entry.end]):
            return line.gap < 2 * _BREAK
        if line.opening >= _BREAK or line.gap > _BREAK + is_described or is_question(line.words):
            return False
        if (
            goes_on(above, line)
            or _stands_out(name, line)
            or (BULLET.match(line.words) and not BULLET.match(name.words))
        ):
            return is_described or line.gap < _BREAK / 2
        if lean < 0 or (is_sentence(line.words) and not is_described):
            return False
        return is_described or line.opening < usual - _CLEAR_LEAD / 2


def _doubt_floating_prices(lines: Sequence[ListLine], entries: Sequence[Entry]) -> None:
    """Marks prices that are set about as near to another entry's line as to their own."""
    adrift = []
    for index, entry in enumerate(entries):
        own = lines[entry.priced]
        baseline = own.prices[0].baseline
        offset = abs(baseline - own.line.baseline)
        other = entry.priced + (1 if baseline > own.line.baseline else -1)
        is_outside = 0 <= other < len(lines) and not entry.start <= other < entry.end
        if is_outside and abs(lines[other].line.baseline - baseline) < 1.6 * offset:
            adrift.append(index)
    for index in adrift:
        entries[index].doubt = WHICH_ITEM
    # A column of prices that drifts so far may have slipped by a whole line nearby.
    for first, second in pairwise(adrift):
        for entry in entries[max(first - 2, 0) : second + 3] if second - first <= 3 else ():
            entry.doubt = WHICH_ITEM
