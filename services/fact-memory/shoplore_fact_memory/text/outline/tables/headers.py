"""Tells a table's header from its data, and joins a header of two rows."""

import re
from collections import Counter
from collections.abc import Sequence
from enum import Enum, auto

from shoplore_fact_memory.text.outline.marks import without_final_mark
from shoplore_fact_memory.text.outline.nodes import TableRow
from shoplore_fact_memory.text.outline.shapes import (
    MONEY,
    has_digit,
    is_sentence,
    price_start,
    starts_with_day,
    word_count,
)
from shoplore_fact_memory.text.outline.vocabulary import is_a, is_any, mentions

_NUMBER = re.compile(r"[-+]?\d[\d.,' ]{0,14}")
_YEAR = re.compile(r"20\d\d")
_HEADER_LISTS = ("generic_columns", "name_columns", "category_columns", "variant_columns", "common_columns")


class Kind(Enum):
    EMPTY = auto()
    # A price, or a bare number.
    AMOUNT = auto()
    # Short text with a digit in it, such as "9:00", "800g" or "2 nights".
    MEASURE = auto()
    TEXT = auto()


def kind_of(cell: str) -> Kind:
    if not cell:
        return Kind.EMPTY
    cell = without_final_mark(cell)
    if len(cell) > 30 or not has_digit(cell):
        return Kind.TEXT
    return Kind.AMOUNT if _NUMBER.fullmatch(cell) or price_start(cell) == 0 else Kind.MEASURE


def is_year(cell: str) -> bool:
    return _YEAR.fullmatch(cell) is not None


def usual_kind(rows: Sequence[TableRow], column: int) -> Kind:
    kinds = Counter(kind_of(row.cells[column]) for row in rows if row.cells[column])
    return max(kinds, key=kinds.__getitem__, default=Kind.EMPTY)


def is_column_name(cell: str) -> bool:
    return is_any(_HEADER_LISTS, cell) or (
        word_count(cell) <= 3 and not has_digit(cell) and mentions("price_columns", cell)
    )


def is_header(row: TableRow, below: Sequence[TableRow], *, first: bool) -> bool:
    """Says whether a row names the columns of the rows `below`. A table's `first` row needs less evidence."""
    cells = [cell for cell in row.cells if cell]
    below = [each for each in below if each.cells != row.cells]
    if is_labelled_value(row):
        return False
    if not below:
        return first and 2 * sum(map(is_column_name, cells)) > len(cells) and not any(map(has_digit, cells))
    if starts_with_day(row.cells[0]) and starts_with_day(below[0].cells[0]):
        return False
    different, alike = _different_and_alike(row, below)
    # An empty top left cell is typical of a header, whose other cells may then even be prices.
    has_corner = not row.cells[0] and bool(below[0].cells[0])
    if any(price_start(cell) == 0 for cell in cells) and alike and not has_corner:
        return False
    if row.strong and not all(each.strong for each in below) and (first or not alike):
        return True
    is_prose = any(len(cell) > 80 or (is_sentence(cell) and word_count(cell) > 3) for cell in cells)
    if is_prose and not (has_corner and different > 1):
        return False
    names = sum(map(is_column_name, cells))
    if (
        len(row.cells) == 2
        and names < 2
        and 3 * sum(is_column_name(each.cells[0]) for each in below) > len(below)
    ):
        # A list of labels and values, "Name | Corner Cafe" above "Phone | 555 0100", has no header.
        return False
    if names >= 2 or different > alike:
        return True
    if not first:
        return False
    if has_corner or is_column_name(row.cells[0]):
        return True
    is_terse = all(word_count(cell) <= 4 for cell in cells) and len(set(cells)) == len(cells)
    repeats = any(cell and cell == each.cells[at] for each in below for at, cell in enumerate(row.cells))
    return not alike and not repeats and is_terse and (len(cells) >= 3 or names > 0)


def is_labelled_value(row: TableRow) -> bool:
    """Says whether a row is a remark such as "Valid from:" and "1 March"."""
    cells = [cell for cell in row.cells if cell]
    return len(cells) == 2 and cells[0].endswith(":") and not cells[1].endswith(":")


def _different_and_alike(row: TableRow, below: Sequence[TableRow]) -> tuple[int, int]:
    """Counts the columns of figures in which the row is different from the rows below, and those where it is
    alike.

    "Price" above "3.20" is different, which suggests a header. "2.80" or "Closed" there is alike: it is data.
    """
    different = alike = 0
    for column, cell in enumerate(row.cells):
        usual = usual_kind(below, column)
        if not cell or usual in (Kind.EMPTY, Kind.TEXT) or (column == 0 and usual is Kind.MEASURE):
            continue
        recurs = any(cell == each.cells[column] for each in below)
        # A year or a quantity, such as "2027" or "250" above "£18", is a column's name and not a price.
        under = next(each.cells[column] for each in below if each.cells[column])
        is_count = cell.isdigit() and not under.isdigit() and (is_year(cell) or MONEY.search(under))
        if recurs or is_a("value_words", cell) or (kind_of(cell) is usual and not is_count):
            alike += 1
        elif kind_of(cell) is Kind.TEXT or usual is Kind.AMOUNT:
            different += 1
    return different, alike


def spans_two_rows(top: TableRow, bottom: TableRow, below: Sequence[TableRow]) -> bool:
    """Says whether two rows are one header, as "Weekday | | Weekend |" above "Half | Full | Half
    | Full" are.
    """
    names = [cell for cell in bottom.cells if cell]
    if len(set(names)) < 2 or bottom.number > top.number + 1 or any(price_start(cell) == 0 for cell in names):
        return False
    groups = [cell for cell in top.cells if cell]
    is_grouped = any(
        under and top.cells[column] in ("", top.cells[column - 1]) and any(top.cells[:column])
        for column, under in enumerate(bottom.cells)
        if column
    )
    shares_corner = not top.cells[0] or bottom.cells[0] in ("", top.cells[0]) or len(set(names)) < len(names)
    # "Price list" above "Item, Price" is a title. "Quantity" above "100, 250" is part of the header.
    is_title = len(set(groups)) == 1 and (
        bool(top.cells[0]) or (len(groups) == 1 and not all(map(has_digit, names[1:])))
    )
    if not is_grouped or not shares_corner or is_title or not below:
        return False
    different, alike = _different_and_alike(bottom, below)
    return different > alike or (not alike and (bottom.strong or not bottom.cells[0] or not top.cells[0]))


def joined_header(top: TableRow, bottom: TableRow, below: Sequence[TableRow]) -> list[str]:
    """Joins a header's two rows: "Weekday" above "Half | Full" gives "Weekday Half" and "Weekday Full"."""
    header, group, group_kind = [], "", Kind.EMPTY
    is_merged = any(cell and cell == after for cell, after in zip(top.cells, top.cells[1:], strict=False))
    for column, (above, under) in enumerate(zip(top.cells, bottom.cells, strict=True)):
        kind = usual_kind(below, column)
        if above:
            group, group_kind = above if column else "", kind
        elif is_merged or not under or (kind is Kind.TEXT) != (group_kind is Kind.TEXT):
            group = ""
        header.append(" ".join(dict.fromkeys(filter(None, (above or group, under)))))
    return header
