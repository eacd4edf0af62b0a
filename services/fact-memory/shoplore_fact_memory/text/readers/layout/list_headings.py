"""Finds the headings among the lines of a price list, and tells them from the names of its entries."""

import re
from collections.abc import Sequence
from statistics import median

from shoplore_fact_memory.text.outline.shapes import MONEY, is_fragment

from .list_lines import NUMBERED, ListLine

# A line this many times the size of the entries' names is large, which is a strong sign of a heading.
LARGE = 1.28
_MAX_WORDS = 8
# A phone number, or prices in a currency that was not recognised.
_FIGURES = re.compile(r"\d[.,]\d\d\b|\d{3}\D{1,3}\d{2}")
# A line that stands out this much from the next needs no extra space above it. See `Style.above`.
_STRIKING = 1.35
# The extra space above a line that sets it apart from a list, in font sizes.
_APART = 0.6


def headings_in(lines: Sequence[ListLine], body_size: float) -> dict[int, int]:
    """Maps the index of each heading to where its list ends: the next line that is as prominent.

    A line that stands out above several prices is a heading, and above one price it is that entry's name. But
    if most lines of its style are headings, it is one too.
    """
    names = [line.style for line in lines if line.prices and line.cells]
    large = LARGE * (median(style.size for style in names) if len(names) > 1 else body_size)
    reaches = {at: _reach(lines, at) for at in range(len(lines)) if _could_head(lines, at, large)}
    counts = {at: sum(bool(line.prices) for line in lines[at + 1 : end]) for at, end in reaches.items()}

    def is_heading(at: int) -> bool:
        line, below = lines[at], lines[at + 1 : reaches[at]]
        if counts[at] > 1 or line.prices:
            return counts[at] > 1
        alike = [count for other, count in counts.items() if lines[other].style.is_like(line.style)]
        has_peers = sum(count > 1 for count in alike) >= max(alike.count(1), 1)
        if not counts[at]:
            is_last = at + 1 == len(lines)
            is_title = line.style.size > large and (is_last or lines[at + 1].style.size > large)
            is_named = any(line.style.is_like(style) for style in names)
            return is_title or (not is_named and (bool(below) or has_peers)) or _opens_block(lines, at)
        priced = next(other for other in range(at + 1, reaches[at]) if lines[other].prices)
        is_over_name = any(other in reaches and lines[other].gap > 0.3 for other in range(at + 1, priced))
        return (
            has_peers
            or is_over_name
            or (line.style.size > large and (priced == at + 1 if lines[priced].cells else priced > at + 2))
        )

    return {at: end for at, end in reaches.items() if is_heading(at)}


def _could_head(lines: Sequence[ListLine], at: int, large: float) -> bool:
    line, text = lines[at], lines[at].words
    is_large = line.style.size > large
    if line.prices:
        is_above_list = at + 1 < len(lines) and bool(lines[at + 1].prices)
        is_large = line.style.size > large * (LARGE if line.style.is_estimate else 1) ** 0.5
        return is_large and is_above_list and bool(line.cells) and is_fragment(line.cells[0], _MAX_WORDS)
    if len(line.cells) != 1 or sum(map(str.isalpha, text)) < 3 or not is_fragment(text, _MAX_WORDS):
        return False
    if text.endswith(",") or text.startswith(("(", "•", "☐", "☑")) or "@" in text or MONEY.search(text):
        return False
    if _FIGURES.search(text) or (
        NUMBERED.match(text) and at + 1 < len(lines) and NUMBERED.match(lines[at + 1].words)
    ):
        return False
    if at == 0 or at + 1 == len(lines):
        return is_large or not text[0].islower()
    # A heading is further from what it ends than from what it heads.
    below = lines[at + 1]
    is_set_off = line.gap > below.gap + 0.1
    if line.goes_on and not (is_large and is_set_off) and line.gap < 2 * _APART:
        return False
    is_striking = line.style.above(below.style) > _STRIKING and (
        line.gap > 0.3 or line.style.above(lines[at - 1].style) > _STRIKING
    )
    is_set_off |= (
        lines[at - 1].style.size > large and line.style.stands_out_from(below.style) and bool(below.prices)
    )
    is_plain = not line.style.is_estimate and line.gap > below.gap - 0.1 and not NUMBERED.match(text)
    return (
        is_large
        or is_set_off
        or is_striking
        or _opens_block(lines, at)
        or (is_plain and not line.style.is_like(lines[at - 1].style))
    )


def _opens_block(lines: Sequence[ListLine], at: int) -> bool:
    """Says whether a line stands alone above a run of entries, with more space around it than they have."""
    below = lines[at + 1 : at + 4]
    if len(below) < 2 or not (below[0].prices and below[0].cells and any(each.prices for each in below[1:])):
        return False
    usual = median(each.gap for each in below[1:])
    return lines[at].gap > usual + _APART or (at <= 1 and below[0].gap > usual + _APART / 2)


def _reach(lines: Sequence[ListLine], at: int) -> int:
    """Finds the next line that stands out as much. The size of a lone price says nothing."""
    head = lines[at]
    for end in range(at + 1, len(lines)):
        line = lines[end]
        is_indented = head.style.size < line.line.left - head.line.left < 3 * head.style.size and bool(
            line.prices
        )
        is_under = head.style.stands_out_from(line.style) or (
            is_indented and not line.style.stands_out_from(head.style)
        )
        if line.cells and not is_under:
            return end
    return len(lines)
