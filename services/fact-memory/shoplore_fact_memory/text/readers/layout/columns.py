"""Puts a page's lines in reading order, by finding the gutters between columns of text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, groupby, pairwise
from statistics import median

from shoplore_fact_memory.text.outline.shapes import BULLET, has_digit, word_count

from .lines import lines_of, with_floating_values
from .page import Fragment, Line, Page, fragments_of
from .values import is_only_values, is_price, is_priced, is_size, is_value

_MIN_LINES = 2
_MAX_NESTING = 10
_MAX_TRIED = 30
# A gap of this many lines may part blocks that have different columns.
_BLOCK_GAP = 2.6
# A line belongs with its neighbour on one side if the other is this many times as far.
_APART = 1.7
# In font sizes.
_POKE, _STACKED = 0.6, 2.5

Span = tuple[float, float]


@dataclass(frozen=True, slots=True)
class Flow:
    """Lines that are read from top to bottom."""

    lines: list[Line]
    # Identifies its column, and before that each column that this lies within. It is empty outside columns.
    column: tuple[int, ...]


def flows(page: Page, body_size: float) -> Iterator[Flow]:
    numbers = count()

    def parts(lines: Sequence[Line], column: tuple[int, ...], nesting: int) -> Iterator[Flow]:
        found = _best_gutter(lines, page, body_size) if nesting < _MAX_NESTING else None
        if not found:
            if lines:
                yield Flow(with_floating_values(lines), column)
            return
        start, end, gutter = found
        yield from parts(lines[:start], column, nesting + 1)
        for heading, band in _bands(lines[start:end], gutter, body_size):
            yield from parts(heading, column, nesting + 1)
            for side in _sides(band, gutter):
                yield from parts(side, (*column, next(numbers)), nesting + 1)
        yield from parts(lines[end:], column, nesting + 1)

    return parts(page.lines, (), 0)


def _best_gutter(lines: Sequence[Line], page: Page, body_size: float) -> tuple[int, int, float] | None:
    """Finds the longest run of lines that is set in columns. Returns its range and a gutter's position."""
    if len(lines) < _MIN_LINES:
        return None
    left, right = min(line.left for line in lines), max(line.right for line in lines)
    edges = {
        fragment.left - 1
        for fragment in fragments_of(lines)
        if 0.1 < (fragment.left - left) / (right - left or 1) < 0.9 and not is_value(fragment.text)
    }
    spans = [_spans(lines, at) for at in range(len(lines))] if edges else []
    # Of the gutters that part a run's fragments alike, one is enough.
    runs = {
        (start, end, sum(each.left < gutter for each in fragments_of(lines[start:end]))): gutter
        for gutter in {int(edge / 2) * 2 for edge in edges}
        for start, end in _uncrossed(lines, spans, gutter, body_size)
    }
    longest = sorted(runs, key=lambda run: (run[0] - run[1], abs(runs[run] - (left + right) / 2)))
    for run in longest[:_MAX_TRIED]:
        gutter = runs[run]
        start, end = _trimmed(lines, run[0], run[1], gutter, body_size)
        if _is_columns(lines[start:end], gutter, page, body_size):
            return start, end, gutter
    return None


def _uncrossed(
    lines: Sequence[Line], spans: Sequence[list[Span]], gutter: float, body_size: float
) -> Iterator[tuple[int, int]]:
    """Yields each run of lines that leave a gutter free, and each block of such a run."""
    start = 0
    for is_crossed, group in groupby(spans, lambda line: any(left < gutter < right for left, right in line)):
        end = start + len(list(group))
        if not is_crossed:
            gaps = [
                at
                for at in range(start + 1, end)
                if lines[at].baseline - lines[at - 1].baseline > _BLOCK_GAP * max(body_size, lines[at].size)
            ]
            for first, last in {(start, end), *pairwise([start, *gaps, end])}:
                if last - first >= _MIN_LINES and any(line.right > gutter for line in lines[first:last]):
                    yield first, last
        start = end


def _spans(lines: Sequence[Line], at: int) -> list[Span]:
    """Returns what no gutter may cross in a line: its fragments, and each name with its price."""
    fragments = lines[at].fragments
    # A price that is out of place may poke a little way into the next column.
    spans = [(each.left, each.right - _POKE * each.size * is_value(each.text)) for each in fragments]
    if is_value(fragments[0].text) and not is_value(fragments[-1].text) and len(fragments) > 1:
        return spans  # Its prices come before their names.
    neighbours = fragments_of(lines[max(at - 3, 0) : at + 4])
    # A name and several prices are a table's row, whatever stands above them.
    is_row = not is_value(fragments[0].text) and any(
        is_value(a.text) and is_value(b.text) for a, b in pairwise(fragments)
    )
    for value in fragments:
        if is_value(value.text) and (is_row or not _is_stacked(value, neighbours)):
            beside = [each for each in neighbours if abs(each.baseline - value.baseline) < 0.75 * value.size]
            before = [each.left for each in beside if each.right <= value.left]
            spans.append((max(before, default=value.left), value.left + 1))
    return spans


def _is_stacked(value: Fragment, neighbours: Sequence[Fragment]) -> bool:
    """Says whether a price is set below or above its own words, and not in a column of prices."""
    aligned = [
        each
        for each in neighbours
        if value.size / 2 < abs(each.baseline - value.baseline) < _STACKED * value.size
        and min(abs(each.left - value.left), abs(each.left + each.right - value.left - value.right) / 2)
        < 1.3 * value.size
    ]
    return bool(aligned) and not any(is_value(each.text) for each in aligned)


def _sides(lines: Sequence[Line], gutter: float) -> tuple[list[Line], list[Line]]:
    fragments = fragments_of(lines)
    return (
        lines_of(each for each in fragments if each.left < gutter),
        lines_of(each for each in fragments if each.left >= gutter),
    )


def _is_heading(line: Line, body_size: float) -> bool:
    is_marked = line.size > 1.1 * body_size or line.bold or line.text.isupper()
    return is_marked and len(line.fragments) == 1 and word_count(line.text) <= 8 and not is_priced(line)


def _trimmed(lines: Sequence[Line], start: int, end: int, gutter: float, body_size: float) -> tuple[int, int]:
    """Leaves out the lines at each end of a run that belong with the wide text beyond it."""

    def gap(at: int) -> float:
        return lines[at].baseline - lines[at - 1].baseline

    def is_break(at: int, edge: int) -> bool:
        return gap(at) > max(_APART * gap(edge), 2 * lines[at].size, 2 * lines[at - 1].size)

    # Centred lines above a table are not the top of its second column.
    first_left = next((at for at in range(start, end) if lines[at].left < gutter), start)
    if first_left > start + 1 and not any(map(is_priced, lines[start:first_left])):
        start = first_left
    if start > 0 and not all(_is_heading(Line([each]), body_size) for each in lines[start].fragments):
        tails = (at for at in range(start + 1, min(start + 3, end - 1)) if is_break(at, start))
        start = next(tails, start)
    if end < len(lines):
        last = max((at for at in range(start, end) if lines[at].right > gutter), default=end)
        heads = (
            at
            for at in range(max(start + 2, end - 3), end)
            if (at > last and _is_heading(lines[at], body_size)) or (at >= end - 2 and is_break(at, end))
        )
        end = next(heads, end)
    return start, end


def _is_columns(lines: Sequence[Line], gutter: float, page: Page, body_size: float) -> bool:
    """Tells columns of text, which are read one after the other, from a table's, which are read across."""
    left, right = map(with_floating_values, _sides(lines, gutter))
    if len(left) < 2 or len(right) < 2 or _parts_values(right) or _is_ruled(left, right, gutter, page):
        return False
    if _is_variants(right, left):
        return False
    if _has_own_prices(left) and _has_own_prices(right):
        return not _has_header(lines, gutter)
    if _is_prose(left) and _is_prose(right):
        return True
    if 2 * sum(map(_opens_with_price, left)) > len(left):
        return True
    top, bottom = right[0].baseline - right[0].size, right[-1].baseline + right[-1].size
    level = [line for line in left if top <= line.baseline <= bottom]
    if _has_own_prices(right):
        # In a table of names, descriptions and prices, each price is level with a name.
        priced = [line for line in right if is_priced(line)]
        is_listed = sum(_is_heading(line, body_size) and line.size > 1.1 * body_size for line in right) > 0
        return is_listed or (len(priced) > 2 and 3 * _count_level(priced, left) < 2 * len(priced))
    if (
        len(right[0].fragments) > 1
        and _count_level(right[:1], left)
        and _count_level(right, left) > len(right) / 2
    ):
        return False
    has_own_headings = any(
        _is_heading(line, body_size) and (line.size > 1.1 * body_size or (at and not right[at - 1].bold))
        for at, line in enumerate(right)
    )
    if has_own_headings and len({(line.size, line.bold, line.text.isupper()) for line in right}) > 1:
        return len(lines) > 2 or any(_is_heading(line, body_size) for line in left)
    if all(2 * sum(bool(BULLET.match(line.text)) for line in side) >= len(side) for side in (left, right)):
        return True
    fewer = min(len(level), len(right))
    return fewer >= 3 and 2 * _count_level(right, left) < fewer


def _count_level(lines: Sequence[Line], others: Sequence[Line]) -> int:
    return sum(
        any(abs(line.baseline - other.baseline) < 0.3 * line.size for other in others) for line in lines
    )


def _parts_values(right: Sequence[Line]) -> bool:
    """Says whether values on the right have their words on the left. A gutter never parts those."""
    is_bare = [all(is_value(each.text) or is_size(each.text) for each in line.fragments) for line in right]

    def is_orphan(at: int) -> bool:
        """A price directly below or above its own words is none."""
        value = right[at].fragments[0]
        return not any(
            abs(line.baseline - value.baseline) < 3 * value.size and value.overlap(line.left, line.right) > 0
            for line in right[max(at - 1, 0) : at + 2]
            if not is_priced(line) and not is_only_values(line) and line is not right[at]
        )

    priced = sum(is_priced(line) or is_only_values(line) for line in right)
    orphans = sum(is_orphan(at) for at in range(len(right)) if is_bare[at])
    is_sticker = orphans == 1 and len(right) > 4
    return (3 * orphans >= max(priced, 1) and not is_sticker) or 3 * sum(is_bare) >= 2 * len(right)


def _is_variants(right: Sequence[Line], left: Sequence[Line]) -> bool:
    """Says whether the right has only sizes of the items on the left, as "Half $3" on each row is."""
    if not all(map(is_priced, right)):
        return False
    repeats = 2 * len({line.text.split()[0] for line in right}) <= len(right)
    if any(map(is_priced, left)):
        return repeats and _count_level(right, left) == len(right)
    return repeats or len(right) <= 4


def _is_ruled(left: Sequence[Line], right: Sequence[Line], gutter: float, page: Page) -> bool:
    """Says whether a table's rules run across the gutter."""
    top, bottom = right[0].baseline, right[-1].baseline
    edge = min(gutter, max(line.right for line in left))
    across = sum(
        top < rule.position < bottom and rule.start < edge and rule.end > gutter + right[0].size
        for rule in page.rules
    )
    return across >= min(2, len(right) - 1) and 5 * across >= len(right)


def _has_own_prices(side: Sequence[Line]) -> bool:
    """Says whether a side is a list by itself, with both names and prices."""
    priced = [line for line in side if is_priced(line) or _opens_with_price(line)]
    has_names = any(not is_value(each.text) for each in fragments_of(side))
    return has_names and 10 * len(priced) >= len(side) and (len(priced) > 1 or len(side) <= 5)


def _opens_with_price(line: Line) -> bool:
    return is_price(line.text.partition(" ")[0]) and not is_only_values(line)


def _has_header(lines: Sequence[Line], gutter: float) -> bool:
    """Says whether one header names the columns of both sides, as "Item, Day, Extra, Deposit" does."""
    for line in lines[:2]:
        names = [fragment.text for fragment in line.fragments]
        on_left = sum(fragment.left < gutter for fragment in line.fragments)
        if min(on_left, len(names) - on_left) >= 2 and not any(map(has_digit, names)):
            return len(set(names)) == len(names)
    return False


def _is_prose(lines: Sequence[Line]) -> bool:
    """Says whether lines are mostly wrapped text, which fills its column."""
    left, right = min(line.left for line in lines), max(line.right for line in lines)
    full = [line for line in lines if len(line.fragments) == 1 and line.right - left > 0.8 * (right - left)]
    wrapped = sum(line.text[0].islower() for line in lines)
    return (
        5 * len(full) >= 2 * len(lines)
        and median(word_count(line.text) for line in full) >= 4
        and 5 * wrapped >= len(lines)
    )


def _bands(
    lines: Sequence[Line], gutter: float, body_size: float
) -> Iterator[tuple[Sequence[Line], Sequence[Line]]]:
    """Splits columns at headings that are on the left only, or larger there, and so govern both.

    Yields each such heading, and the lines below it.
    """
    _, right = _sides(lines, gutter)
    rival = max((line.size for line in right if _is_heading(line, body_size)), default=0)
    starts = [
        at
        for at, line in enumerate(lines)
        if _is_heading(line, body_size)
        and line.size > 1.1 * max(rival, body_size)
        and line.right < gutter
        and not any(abs(other.baseline - line.baseline) < 0.7 * line.size for other in right)
        and any(0 < other.baseline - line.baseline < 4 * line.size for other in right)
    ]
    for start, end in pairwise(sorted({0, *starts, len(lines)})):
        split = start + (start in starts)
        yield lines[start:split], lines[split:end]
