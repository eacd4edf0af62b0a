"""Finds the tables in a run of lines, from how their fragments line up and from the rules between them."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from shoplore_fact_memory.text.outline.nodes import TableRow
from shoplore_fact_memory.text.outline.shapes import BULLET, MONEY, has_digit, is_fragment, price_start
from shoplore_fact_memory.text.outline.tables.headers import Kind, is_column_name, is_header, is_year, kind_of

from .page import Line, Page, Rule
from .price_lists import WHICH_ITEM
from .values import is_price, is_priced, is_value, with_prices_apart

Span = tuple[float, float]

# How far a row may be below the last, in font sizes.
_ROW = 3.6
# The same, for a row whose cells line up with the last one's.
_TALL_ROW = 12
# A table ends after this many lines in a row that have only one fragment.
_MAX_LONE_LINES = 8
_CENTS = re.compile(r"\d[.,]\d\d(?:$|/)")
# Two prices with nothing between them belong in different cells.
_RUN_TOGETHER = re.compile(rf"(?:{MONEY.pattern}|[A-Z]\d{{2,4}}) (?:{MONEY.pattern}|[A-Z]\d{{2,4}}\b)")


def stretches(lines: Sequence[Line], rules: Sequence[Rule], body_size: float) -> Iterator[tuple[int, int]]:
    """Yields the ranges of lines that could be tables."""
    at = 0
    while at < len(lines):
        if len(lines[at].fragments) < 2:
            at += 1
            continue
        start = last = at
        for at in range(start + 1, len(lines) + 1):
            if at == len(lines) or not _stays_in_table(lines, last, at, body_size):
                break
            if len(lines[at].fragments) > 1:
                last = at
        # The last row's cells may wrap.
        end = last + 1
        while end < at and _wraps(lines[end - 1], lines[end], lines[start]):
            end += 1
        yield start, end
        at = end


def _stays_in_table(lines: Sequence[Line], last: int, at: int, body_size: float) -> bool:
    """Says whether the line `at` is still in the table, whose last line of several cells is `last`."""
    line, row = lines[at], lines[last]
    is_alike = len(line.fragments) == len(row.fragments) and all(
        one.overlap(other.left, other.right) > 0
        for one, other in zip(line.fragments, row.fragments, strict=True)
    )
    if (
        line.baseline - lines[at - 1].baseline > (_TALL_ROW if is_alike else _ROW) * line.size
        or at - last > _MAX_LONE_LINES
    ):
        return False
    if line.size > 1.1 * max(body_size, row.size):
        return False
    if len(line.fragments) > 1:
        return True
    is_inside = line.left > row.left + 3 * line.size or line.right < row.fragments[1].left
    return is_inside or (is_fragment(line.text, 6) and not BULLET.match(line.text))


def _wraps(above: Line, line: Line, header: Line) -> bool:
    is_close = line.baseline - above.baseline < (2 if line.fragments[0].italic else 1.45) * line.size
    return is_close and (
        line.left > header.left + 3 * line.size or line.text[0].islower() or line.text[0] == "("
    )


def rows_of(lines: Sequence[Line], page: Page, *, continues: int) -> list[TableRow] | None:
    """Returns the lines as a table's rows, or None if they are no table or read better as a menu.

    `continues` is the width of the table that ended the column or page before, or 0.
    """
    lines = [_with_cells_apart(line) for line in lines]
    columns = _columns(lines)
    if len(columns) < 2:
        return None
    placed = [
        TableRow(_cells(line, columns), page.number, line.bold and not page.is_picture, doubt=line.doubt)
        for line in lines
    ]
    data = [row for row, line in zip(placed, lines, strict=True) if len(line.fragments) > 1]
    if continues != len(columns) and (len(data) < 2 or _is_menu(lines, data, page)):
        return None

    rows = [placed[0]]
    for row, starts_row in zip(placed[1:], _row_starts(lines, placed, page.rules), strict=True):
        if starts_row:
            rows.append(row)
        else:
            rows[-1].cells = [joined_lines(*pair) for pair in zip(rows[-1].cells, row.cells, strict=True)]
            rows[-1].doubt = rows[-1].doubt or row.doubt
    for row in rows:
        if any(map(_RUN_TOGETHER.search, row.cells)):
            row.doubt = WHICH_ITEM
    return rows


def _with_cells_apart(line: Line) -> Line:
    """Splits a price from a long name that runs so close to it that the two became one fragment."""
    if not any(is_price(each.text) for each in line.fragments):
        return line
    return Line([part for each in line.fragments for part in with_prices_apart(each)])


def _is_menu(lines: Sequence[Line], data: Sequence[TableRow], page: Page) -> bool:
    """Says whether priced lines lack a header, or are names and prices with other lines among them."""
    if 2 * sum(map(is_priced, lines)) < len(data) - 1 and not any(map(is_price, data[0].cells)):
        return False
    has_header = not any(price_start(cell) is not None or _CENTS.search(cell) for cell in data[0].cells) and (
        is_header(data[0], data[1:13], first=True) or not any(map(is_value, data[0].cells))
    )
    if _is_like_its_column(data):
        return True
    if not has_header or (len(data) < 3 and not is_header(data[0], data[1:], first=True)):
        return True
    left, right, top, bottom = lines[0].left, lines[0].right, lines[0].baseline, lines[-1].baseline
    if any(left < rule.position < right and rule.start < bottom and rule.end > top for rule in page.uprights):
        return False
    if not all(data[0].cells[1:]):
        return True
    is_only_prices = all(is_value(cell) for row in data[1:] for cell in row.cells[1:] if cell)
    return is_only_prices and not is_column_name(data[0].cells[0]) and len(lines) > len(data)


def _is_like_its_column(rows: Sequence[TableRow]) -> bool:
    """Says whether the first row ends in a bare figure, as in "Soup  160", and so is data and
    not a header.
    """
    first, *rest = (re.sub(r"\d+", "0", row.cells[-1]) for row in rows)
    last = rows[0].cells[-1]
    return is_value(last) and not is_year(last) and (first in rest or len(rows[0].cells) == 2)


def joined_lines(above: str, below: str) -> str:
    """Joins wrapped text, mending a word that was broken at the end of the line."""
    if above.endswith("-") and above[-2:-1].isalnum():
        return above[:-1] + below if above[-2].islower() and below[:1].islower() else above + below
    return f"{above} {below}".strip()


def _columns(lines: Sequence[Line]) -> list[Span]:
    """Finds the columns from the fullest lines, then adds those that only other lines use."""
    columns: list[Span] = []
    for line in sorted(lines, key=lambda line: -len(line.fragments)):
        if len(line.fragments) < 2:
            break
        for fragment in line.fragments:
            met = [column for column in columns if fragment.overlap(*column) > 0]
            if len(met) <= 1:
                left, right = met[0] if met else (fragment.left, fragment.right)
                columns = [column for column in columns if column not in met]
                columns.append((min(left, fragment.left), max(right, fragment.right)))
    columns.sort()
    # A left-aligned header may not overlap its right-aligned figures. Its column and theirs are merged.
    for first, second in pairwise(list(columns)):
        users = [
            [at for at, line in enumerate(lines) if any(each.overlap(*column) > 0 for each in line.fragments)]
            for column in (first, second)
        ]
        if first in columns and users[0] == [0] and 0 not in users[1]:
            columns[columns.index(first) : columns.index(second) + 1] = [(first[0], second[1])]
    return columns


def _cells(line: Line, columns: Sequence[Span]) -> list[str]:
    cells = [""] * len(columns)
    for fragment in line.fragments:
        met = [at for at, column in enumerate(columns) if fragment.overlap(*column) > 0]
        nearest = max(range(len(columns)), key=lambda at: fragment.overlap(*columns[at]))
        # A header over several columns names each of them.
        for at in met if len(met) > 1 and line.bold and not has_digit(line.text) else met[:1] or [nearest]:
            cells[at] = f"{cells[at]} {fragment.text}".strip()
    return cells


def _row_starts(lines: Sequence[Line], rows: Sequence[TableRow], rules: Sequence[Rule]) -> list[bool]:
    """Says for each line after the first whether it starts a row, or continues the cells above it."""
    left, right = min(line.left for line in lines), max(line.right for line in lines)
    across = [rule.position for rule in rules if rule.start < right and rule.end > left]
    pairs = list(pairwise(lines))
    ruled = [
        any(above.baseline < at < below.baseline - below.size / 3 for at in across) for above, below in pairs
    ]
    gaps = [(below.baseline - above.baseline) / below.size for above, below in pairs]
    full_gaps = [gap for gap, row in zip(gaps, rows[1:], strict=True) if row.cells[0] and any(row.cells[1:])]
    row_gap = max(full_gaps, default=0) if len(full_gaps) < 3 else sorted(full_gaps)[len(full_gaps) * 3 // 4]
    is_ruled = sum(ruled) >= 2 and 2 * sum(ruled) >= len(full_gaps)

    starts: list[bool] = []
    current = list(rows[0].cells)
    for row, gap, has_rule in zip(rows[1:], gaps, ruled, strict=True):
        # Two prices never share a cell.
        clashes = any(
            kind_of(above) is kind_of(cell) is Kind.AMOUNT
            for above, cell in zip(current, row.cells, strict=True)
        )
        # Nor does a header share a cell with the first price below it.
        clashes |= not starts and bool(row.cells[0]) and any(map(is_price, row.cells))
        if has_rule or clashes or gap > 1.5:
            starts_row = has_rule or clashes or not is_ruled
        elif is_ruled or gap < 0.85 * row_gap:
            starts_row = False
        else:
            starts_row = bool(row.cells[0]) and not (
                row.cells[0][0].islower() and not current[0][:1].islower()
            )
        current = list(row.cells) if starts_row else [a or b for a, b in zip(current, row.cells, strict=True)]
        starts.append(starts_row)
    return starts
