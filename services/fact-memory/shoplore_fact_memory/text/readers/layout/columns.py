"""Puts a page's lines in reading order, by finding the gutters between columns of text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, groupby, pairwise

from .gutters import is_columns, is_heading, sides
from .lines import with_floating_values
from .page import Fragment, Line, Page, fragments_of
from .values import is_priced, is_value

# One line with a gap in it is no pair of columns.
_MIN_LINES = 2
# Limits on the work for one page: how deep it is divided, and how many gutters each part tries.
_MAX_NESTING = 10
_MAX_TRIED = 30
# A vertical gap of this many font sizes may separate blocks that have different columns.
_BLOCK_GAP = 2.6
# A line belongs with the text above or below it if the gap on its other side is this many times as wide.
_APART = 1.7
# In font sizes: how far a price may poke into the next column, and how far it may be below or above its name.
_POKE, _STACKED = 0.6, 2.5

Span = tuple[float, float]


@dataclass(frozen=True, slots=True)
class Flow:
    """Lines that are read from top to bottom."""

    lines: list[Line]
    # The id of its column, after those of any columns that this one lies within. Empty outside columns.
    column: tuple[int, ...]


def flows(page: Page, body_size: float) -> Iterator[Flow]:
    """Yields a page's flows in reading order.

    The longest run of lines in two columns is cut into left and right. Each side, and what stands above and
    below the run, is then divided in the same way, which finds a third column too.
    """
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
            for side in sides(band, gutter):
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
    # Gutters a few points apart divide the same fragments, so only one of them is kept.
    runs = {
        (start, end, sum(each.left < gutter for each in fragments_of(lines[start:end]))): gutter
        for gutter in {int(edge / 2) * 2 for edge in edges}
        for start, end in _uncrossed(lines, spans, gutter, body_size)
    }
    longest = sorted(runs, key=lambda run: (run[0] - run[1], abs(runs[run] - (left + right) / 2)))
    for run in longest[:_MAX_TRIED]:
        gutter = runs[run]
        start, end = _trimmed(lines, run[0], run[1], gutter, body_size)
        if is_columns(lines[start:end], gutter, page, body_size):
            return start, end, gutter
    return None


def _uncrossed(
    lines: Sequence[Line], spans: Sequence[list[Span]], gutter: float, body_size: float
) -> Iterator[tuple[int, int]]:
    """Yields the range of each run of lines that do not cross the gutter, and of each block within a run."""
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


def _trimmed(lines: Sequence[Line], start: int, end: int, gutter: float, body_size: float) -> tuple[int, int]:
    """Narrows a run of columns by the lines at its ends that belong to the full-width text above or below."""

    def gap(at: int) -> float:
        return lines[at].baseline - lines[at - 1].baseline

    def is_break(at: int, edge: int) -> bool:
        return gap(at) > max(_APART * gap(edge), 2 * lines[at].size, 2 * lines[at - 1].size)

    # Centred lines above a table are not the top of its second column.
    first_left = next((at for at in range(start, end) if lines[at].left < gutter), start)
    if first_left > start + 1 and not any(map(is_priced, lines[start:first_left])):
        start = first_left
    if start > 0 and not all(is_heading(Line([each]), body_size) for each in lines[start].fragments):
        tails = (at for at in range(start + 1, min(start + 3, end - 1)) if is_break(at, start))
        start = next(tails, start)
    if end < len(lines):
        last = max((at for at in range(start, end) if lines[at].right > gutter), default=end)
        heads = (
            at
            for at in range(max(start + 2, end - 3), end)
            if (at > last and is_heading(lines[at], body_size)) or (at >= end - 2 and is_break(at, end))
        )
        end = next(heads, end)
    return start, end


def _bands(
    lines: Sequence[Line], gutter: float, body_size: float
) -> Iterator[tuple[Sequence[Line], Sequence[Line]]]:
    """Cuts two columns into bands at each heading that stands on the left but heads both.

    Such a heading has nothing beside it, and is larger than any on the right. Yields it and its band's lines.
    """
    _, right = sides(lines, gutter)
    rival = max((line.size for line in right if is_heading(line, body_size)), default=0)
    starts = [
        at
        for at, line in enumerate(lines)
        if is_heading(line, body_size)
        and line.size > 1.1 * max(rival, body_size)
        and line.right < gutter
        and not any(abs(other.baseline - line.baseline) < 0.7 * line.size for other in right)
        and any(0 < other.baseline - line.baseline < 4 * line.size for other in right)
    ]
    for start, end in pairwise(sorted({0, *starts, len(lines)})):
        split = start + (start in starts)
        yield lines[start:split], lines[split:end]
