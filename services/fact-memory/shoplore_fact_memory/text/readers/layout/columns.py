"""Puts a page's lines in reading order, by finding the gutters between columns of text."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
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


def flows(lines: Sequence[Line], page: Page, body_size: float, nesting: int = 0) -> Iterator[list[Line]]:
    """Yields runs of lines that are each read from top to bottom."""
    found = _best_gutter(lines, page, body_size) if nesting < _MAX_NESTING else None
    if not found:
        if lines:
            yield with_floating_values(lines)
        return
    start, end, gutter = found
    bands = _bands(lines[start:end], gutter, body_size)
    middle = bands if len(bands) > 1 else _sides(lines[start:end], gutter)
    for part in (lines[:start], *middle, lines[end:]):
        yield from flows(part, page, body_size, nesting + 1)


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
    # Of the gutters that part a run's fragments alike, one is enough.
    runs = {
        (start, end, sum(each.left < gutter for each in fragments_of(lines[start:end]))): gutter
        for gutter in {int(edge / 2) * 2 for edge in edges}
        for start, end in _uncrossed(lines, gutter, body_size)
    }
    longest = sorted(runs, key=lambda run: (run[0] - run[1], abs(runs[run] - (left + right) / 2)))
    for run in longest[:_MAX_TRIED]:
        (start, end, _), gutter = run, runs[run]
        # Centred lines above a table are not the top of its second column.
        first_left = next((at for at in range(start, end) if lines[at].left < gutter), start)
        if not any(map(is_priced, lines[start:first_left])) and first_left > start + 1:
            start = first_left
        end = _without_next_heading(lines, start, end, gutter, body_size)
        if _is_columns(lines[start:end], gutter, page, body_size):
            return start, end, gutter
    return None


def _uncrossed(lines: Sequence[Line], gutter: float, body_size: float) -> Iterator[tuple[int, int]]:
    """Yields each run of lines that leave a gutter free, and each block of such a run."""
    start = 0
    for is_crossed, group in groupby(lines, lambda line: _crosses(line, gutter)):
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


def _crosses(line: Line, gutter: float) -> bool:
    return any(fragment.left < gutter < fragment.right for fragment in line.fragments)


def _sides(lines: Sequence[Line], gutter: float) -> tuple[list[Line], list[Line]]:
    fragments = fragments_of(lines)
    return (
        lines_of(each for each in fragments if each.left < gutter),
        lines_of(each for each in fragments if each.left >= gutter),
    )


def _is_heading(line: Line, body_size: float) -> bool:
    is_marked = line.size > 1.1 * body_size or line.bold or line.text.isupper()
    return is_marked and len(line.fragments) == 1 and word_count(line.text) <= 8 and not is_priced(line)


def _without_next_heading(
    lines: Sequence[Line], start: int, end: int, gutter: float, body_size: float
) -> int:
    """Leaves out a short heading below both columns, which belongs to the wide text after it."""
    last = max((at for at in range(start, end) if lines[at].right > gutter), default=end)
    if end < len(lines):
        return next(
            (at for at in range(max(last + 1, end - 3), end) if _is_heading(lines[at], body_size)), end
        )
    return end


def _is_columns(lines: Sequence[Line], gutter: float, page: Page, body_size: float) -> bool:
    """Tells columns of text, which are read one after the other, from a table's, which are read across."""
    left, right = map(with_floating_values, _sides(lines, gutter))
    if len(left) < 2 or len(right) < 2 or _parts_values(left, right) or _is_ruled(left, right, gutter, page):
        return False
    if _has_own_prices(left) and _has_own_prices(right):
        return not _has_header(lines, gutter)
    if _is_prose(left) and _is_prose(right):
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


def _parts_values(left: Sequence[Line], right: Sequence[Line]) -> bool:
    """Says whether values on the right have their words on the left. A gutter never parts those."""
    words = [each for each in fragments_of(right) if not is_value(each.text) and not is_size(each.text)]

    def is_orphan(value: Fragment) -> bool:
        """A price below or above its own name is none."""
        near = [each for each in words if abs(each.baseline - value.baseline) < 3 * value.size]
        return not any(each.overlap(value.left, value.right) > 0 for each in near)

    bare = [
        line for line in right if all(is_value(each.text) or is_size(each.text) for each in line.fragments)
    ]
    orphans = [line for line in bare if is_orphan(line.fragments[0])]
    beside_names = _count_level(bare, [line for line in left if not is_priced(line)])
    priced = sum(is_priced(line) or is_only_values(line) for line in right)
    # Under a header, a column of prices has no words but the header's.
    return (
        3 * len(orphans) > priced
        or 3 * len(bare) > 2 * len(right)
        or (beside_names > 2 and 2 * beside_names > priced)
    )


def _is_ruled(left: Sequence[Line], right: Sequence[Line], gutter: float, page: Page) -> bool:
    """Says whether a table's rules run across the gutter."""
    top, bottom = right[0].baseline, right[-1].baseline
    edge = max(line.right for line in left)
    across = {
        round(rule.position)
        for rule in page.rules
        if top < rule.position < bottom
        and rule.start < gutter - 1
        and rule.end > edge + 1
        and (rule.end > gutter + 20 or rule.start > left[0].left + 20 or rule.end > gutter - 9)
    }
    return len(across) >= min(2, len(right) - 1) and 5 * len(across) >= len(right)


def _has_own_prices(side: Sequence[Line]) -> bool:
    """Says whether a side is a list by itself, with both names and prices."""
    priced = [line for line in side if is_priced(line) or is_price(line.text.partition(" ")[0])]
    has_names = any(not is_value(each.text) for each in fragments_of(side))
    return has_names and 10 * len(priced) >= len(side) and (len(priced) > 1 or len(side) <= 5)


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


def _bands(lines: Sequence[Line], gutter: float, body_size: float) -> list[Sequence[Line]]:
    """Splits columns at headings that are on the left only, or larger there, and so govern both."""
    _, right = _sides(lines, gutter)
    rival = max((line.size for line in right if _is_heading(line, body_size)), default=0)
    starts = [
        at
        for at, line in enumerate(lines)
        if at
        and _is_heading(line, body_size)
        and line.size > 1.1 * rival
        and line.right < gutter
        and not any(abs(other.baseline - line.baseline) < 1.3 * line.size for other in right)
        and any(other.baseline > line.baseline for other in right)
    ]
    return [lines[start:end] for start, end in zip([0, *starts], [*starts, len(lines)], strict=True)]
