"""Decides whether a gap that runs down a page separates two columns of text, or only the cells of a table."""

from collections.abc import Sequence
from statistics import median

from shoplore_fact_memory.text.outline.shapes import BULLET, has_digit, word_count

from .lines import lines_of, with_floating_values
from .page import Line, Page, fragments_of
from .values import is_only_values, is_price, is_priced, is_size, is_value


def sides(lines: Sequence[Line], gutter: float) -> tuple[list[Line], list[Line]]:
    """Returns the lines to the left of the gutter, and those to its right."""
    fragments = fragments_of(lines)
    return (
        lines_of(each for each in fragments if each.left < gutter),
        lines_of(each for each in fragments if each.left >= gutter),
    )


def is_heading(line: Line, body_size: float) -> bool:
    is_marked = line.size > 1.1 * body_size or line.bold or line.text.isupper()
    return is_marked and len(line.fragments) == 1 and word_count(line.text) <= 8 and not is_priced(line)


def is_columns(lines: Sequence[Line], gutter: float, page: Page, body_size: float) -> bool:
    """Tells columns of text, which are read one after the other, from a table's, which are read across."""
    left, right = map(with_floating_values, sides(lines, gutter))
    if (
        len(left) < 2
        or len(right) < 2
        or _separates_prices_from_names(right)
        or _is_ruled(left, right, gutter, page)
    ):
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
        is_listed = sum(is_heading(line, body_size) and line.size > 1.1 * body_size for line in right) > 0
        return is_listed or (len(priced) > 2 and 3 * _count_level(priced, left) < 2 * len(priced))
    if (
        len(right[0].fragments) > 1
        and _count_level(right[:1], left)
        and _count_level(right, left) > len(right) / 2
    ):
        return False
    has_own_headings = any(
        is_heading(line, body_size) and (line.size > 1.1 * body_size or (at and not right[at - 1].bold))
        for at, line in enumerate(right)
    )
    if has_own_headings and len({(line.size, line.bold, line.text.isupper()) for line in right}) > 1:
        return len(lines) > 2 or any(is_heading(line, body_size) for line in left)
    if all(2 * sum(bool(BULLET.match(line.text)) for line in side) >= len(side) for side in (left, right)):
        return True
    fewer = min(len(level), len(right))
    return fewer >= 3 and 2 * _count_level(right, left) < fewer


def _count_level(lines: Sequence[Line], others: Sequence[Line]) -> int:
    """Counts the `lines` that share a baseline with one of the `others`, as the cells of a table's row do."""
    return sum(
        any(abs(line.baseline - other.baseline) < 0.3 * line.size for other in others) for line in lines
    )


def _separates_prices_from_names(right: Sequence[Line]) -> bool:
    """Says whether the right side is mostly prices whose names are on the left. Then the gap is no gutter."""
    is_bare = [all(is_value(each.text) or is_size(each.text) for each in line.fragments) for line in right]

    def is_orphan(at: int) -> bool:
        """Says whether a value has no words directly above or below it, so its name must be on the left."""
        value = right[at].fragments[0]
        return not any(
            abs(line.baseline - value.baseline) < 3 * value.size and value.overlap(line.left, line.right) > 0
            for line in right[max(at - 1, 0) : at + 2]
            if not is_priced(line) and not is_only_values(line) and line is not right[at]
        )

    priced = sum(is_priced(line) or is_only_values(line) for line in right)
    orphans = sum(is_orphan(at) for at in range(len(right)) if is_bare[at])
    # One stray price in a long column is more likely a badge, such as "Only £5".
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
