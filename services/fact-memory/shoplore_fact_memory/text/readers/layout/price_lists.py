"""Decides which lines of a menu or price list make one entry.

An entry has one line with a price. The lines between two prices must be cut in two: some end the entry above,
and the rest start the one below.

    Soup        6.00            Soup
    With bread                  With bread  6.00
    Stew        9.00            Stew
    With mash                   With mash   9.00

The cut goes above the line with the highest `ListLine.opening`, the score for starting something new. The
list's *lean* is added to that score. It is positive if prices seem to be on an entry's first line, as on the
left, and negative if on its last, as on the right.
"""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean, median

from shoplore_common.i18n import _
from shoplore_fact_memory.text.outline.marks import SIGN
from shoplore_fact_memory.text.outline.notes import reads_as_note
from shoplore_fact_memory.text.outline.shapes import (
    BULLET,
    is_fragment,
    is_question,
    is_sentence,
    word_count,
)

from .list_lines import NUMBERED, ListLine

WHICH_ITEM = _("It is not certain which item this price belongs to.")

# The next four are on the scale of `ListLine.opening`.
# A line that scores this much is never part of what is above it.
_BREAK = 1.2
# The most that the lean adds to the cut that fits it.
_MAX_LEAN = 1.0
# A cut that beats the next best by less is a guess, and the entries on both sides of it get a doubt.
_CLEAR_LEAD = 0.45
# What it adds to the evidence for the lean that a section has an unpriced line at only one of its ends.
_EDGE = 2.0
# With more lines than this above its price, an entry may be several items.
_USUAL_OPENING = 4
# An entry never starts further above its price than this.
_MAX_OPENING = 12
# Below a list without descriptions, a line of more words than this is a remark on the whole list, unless it
# is set closer to the last entry than the entries are to each other.
_REMARK = 8

_OPENING_MARK = re.compile(rf"({SIGN}) ?\w")
_MARK_AFTER_WORD = re.compile(rf"(?<=[^\s*†‡])({SIGN})(?![*\w])")


@dataclass(slots=True)
class Entry:
    """The lines from `start` up to `end`, of which the one at `priced` has the price."""

    start: int
    priced: int
    end: int
    doubt: str = ""


def entries_in(lines: Sequence[ListLine], taken: Iterable[int]) -> list[Entry]:
    """Finds the entries. Footnotes and the `taken` lines, such as headings, divide the list into sections."""
    edges = [-1, *sorted({*taken, *_footnotes(lines)}), len(lines)]
    sections = [_Section(lines, above + 1, below) for above, below in pairwise(edges)]
    # Half the average evidence is added to each section's own, which decides for a section that has little.
    overall = fmean([section.evidence for section in sections if section.evidence] or [0])
    return [entry for section in sections for entry in section.entries(section.evidence + overall / 2)]


def _footnotes(lines: Sequence[ListLine]) -> Iterator[int]:
    """Finds lines such as "* Weekends only." below "Bun*". They do not describe the item just above them."""
    used: set[str] = set()
    for at, line in enumerate(lines):
        mark = _OPENING_MARK.match(line.words)
        if mark and mark[1] in used and not line.prices:
            yield at
        used.update(_MARK_AFTER_WORD.findall(line.line.text))


class _Section:
    """The lines between two headings."""

    def __init__(self, lines: Sequence[ListLine], start: int, end: int) -> None:
        self._lines, self._start, self._end = lines, start, end
        self._priced = [at for at in range(start, end) if lines[at].prices]
        self.evidence = self._evidence() if self._priced else 0

    def _evidence(self) -> float:
        """Returns more than 0 if prices seem to be on an entry's first line, and less than 0 if
        on its last.
        """
        lines = self._lines
        pairs = list(pairwise(self._priced))
        between = [
            lines[below].opening - lines[above + 1].opening for above, below in pairs if below > above + 1
        ]
        return sum(between) / math.sqrt(len(between) or 1) + _EDGE * self._edges()

    def _edges(self) -> int:
        """Returns 1 if unpriced lines only end the section, -1 if they only start it, and otherwise 0."""
        lines, first, last = self._lines, self._priced[0], self._priced[-1]
        has_lines_above = first > self._start and lines[first].opening < _BREAK
        has_lines_below = last + 1 < self._end and lines[last + 1].opening < _BREAK
        return has_lines_below - has_lines_above

    def entries(self, evidence: float) -> Iterator[Entry]:
        if not self._priced:
            return
        lean = max(-_MAX_LEAN, min(_MAX_LEAN, evidence))
        cuts = [self._cut(above, below, lean) for above, below in pairwise(self._priced)]
        usual = median([self._lines[start].opening for start, _is_guess in cuts] or [_BREAK])
        is_described = 2 * sum(
            start > at + 1 for (start, _is_guess), at in zip(cuts, self._priced, strict=False)
        ) > len(cuts)
        starts = [start for start, _is_guess in cuts]
        starts.insert(0, self._first_start(lean, others_open_early=starts != self._priced[1:]))
        # The section starts with a spare line and its last entry lacks one. So the cuts may all be a line
        # off.
        is_shifted = (
            is_described and starts[0] == self._priced[0] and self._edges() < 0 and self._looks_uniform()
        )
        guesses = [False, *(is_guess for _start, is_guess in cuts), False]
        for index, (start, priced, limit) in enumerate(
            zip(starts, self._priced, [*starts[1:], self._end], strict=True)
        ):
            entry = Entry(start, priced, priced + 1)
            while entry.end < limit and self._describes(entry, lean, usual, is_described):
                entry.end += 1
            is_nameless = not any(line.cells for line in self._lines[start : entry.end])
            if guesses[index] or guesses[index + 1] or is_shifted or is_nameless or self._is_listing(entry):
                entry.doubt = WHICH_ITEM
            yield entry

    def _is_listing(self, entry: Entry) -> bool:
        """Says whether an entry may be several items: many lines above one price, and none stands out as a
        name.
        """
        first, last = self._lines[entry.start], self._lines[entry.priced - 1]
        return entry.priced - entry.start > _USUAL_OPENING and not first.style.stands_out_from(last.style)

    def _looks_uniform(self) -> bool:
        first = self._lines[self._priced[0]]
        return first.gap < 0.3 and not first.style.stands_out_from(self._lines[self._priced[0] - 1].style)

    def _cut(self, above: int, below: int, lean: float) -> tuple[int, bool]:
        """Returns the first line of the lower of two entries, whose prices are on these lines, and whether
        that is a guess.
        """
        lines = self._lines
        scores = {at: lines[at].opening for at in range(max(above + 1, below - _MAX_OPENING), below + 1)}
        if len(scores) == 1:
            return below, False
        scores[below] += max(lean, 0)
        scores[min(scores)] += max(-lean, 0)
        # A price alone on its line needs a name, so it cannot start an entry unless prices come first here.
        if not lines[below].cells and lean <= 0:
            del scores[below]
        # The cut is never above the last strong break. A line between two breaks then ends up in neither
        # entry.
        breaks = [at for at in scores if lines[at].opening >= 2 * _BREAK and lines[at].cells]
        scores = {at: score for at, score in scores.items() if at >= max(breaks, default=0)}
        best, *others = sorted(scores, key=lambda at: (-scores[at], -at))
        is_close = bool(others) and scores[best] - scores[others[0]] < _CLEAR_LEAD
        return best, is_close and min(lines[best].opening, lines[others[0]].opening) < _BREAK

    def _first_start(self, lean: float, others_open_early: bool) -> int:
        """Finds the first entry's first line. What stands above that is a remark on the whole section."""
        lines, priced = self._lines, self._priced[0]
        if NUMBERED.match(lines[priced].words):
            return priced
        limit = _BREAK if lean < 0 else -_CLEAR_LEAD
        if len(self._priced) > 1 and not others_open_early and lines[priced].cells:
            is_name = not lines[self._priced[1]].style.stands_out_from(lines[priced].style)
            if is_name and not (lines[priced].goes_on and is_fragment(lines[priced - 1].words, _REMARK)):
                return priced
        start = priced
        while start > max(self._start, priced - _MAX_OPENING):
            line, above = lines[start], lines[start - 1]
            needs_name = not line.cells and start == priced and (lean <= 0 or len(self._priced) == 1)
            if line.opening >= (3 * _BREAK if needs_name else limit) or is_question(above.words):
                break
            start -= 1
        return start

    def _describes(self, entry: Entry, lean: float, usual: float, is_described: bool) -> bool:
        """Says whether the line after an entry is part of it. `usual` is how strongly entries open here."""
        line, name = self._lines[entry.end], self._lines[entry.start]
        if not any(each.cells for each in self._lines[entry.start : entry.end]):
            return line.gap < 2 * _BREAK
        if BULLET.match(line.words) and not BULLET.match(name.words) and line.words[0] != "*":
            return line.gap < _BREAK
        if line.opening >= _BREAK or line.gap > _BREAK + is_described or is_question(line.words):
            return False
        if (
            not is_described
            and entry.priced == self._priced[-1] != self._priced[0]
            and word_count(line.words) > _REMARK
        ):
            return line.gap < -0.05
        if line.goes_on or name.style.stands_out_from(line.style):
            return line.gap < _BREAK / 2 or (
                (is_described or entry.end == entry.priced + 1) and not reads_as_note(line.words)
            )
        if lean < 0 or (is_sentence(line.words) and not is_described) or line.words[0] == "*":
            return False
        return is_described or line.opening < usual - _CLEAR_LEAD / 2
