"""Answers questions about the rows of a grid: which are headers, which stand alone, which follow a gap."""

from collections.abc import Sequence
from dataclasses import replace

from shoplore_fact_memory.text.outline.nodes import Table, TableRow
from shoplore_fact_memory.text.outline.shapes import (
    has_digit,
    is_capitals,
    is_fragment,
    is_lead_in,
    word_count,
)

from . import headers
from .headers import Kind, kind_of

# The first header is looked for in this many rows, and a possible header is compared with as many below it.
LOOKAHEAD = 12
_MAX_HEADER_ROWS = 3


def lone_text(row: TableRow) -> str:
    """Returns the text of a row that has only one, in a cell or merged across several. Otherwise ""."""
    text = next(filter(None, row.cells), "")
    return text if all(cell in ("", text) for cell in row.cells) else ""


def is_label(text: str) -> bool:
    """Says whether a lone cell could name a category, rather than be a note."""
    if not text or text[0] in "*†(•" or text[0].islower() or kind_of(text) is Kind.AMOUNT:
        return False
    if is_lead_in(text):
        return len(text) <= 80
    is_statement = ": " in text and (has_digit(text) or word_count(text) > 5)
    return is_fragment(text, 10) and not is_statement


class Grid:
    """Rows of equal width, none of them empty. They are addressed by index."""

    def __init__(self, table: Table, rows: Sequence[TableRow]) -> None:
        self.table = table
        self.rows = list(rows)
        self._join_remarks()
        self.lone = [lone_text(row) for row in self.rows]

    def _join_remarks(self) -> None:
        """Joins "Valid from:" and "1 March" into one cell, if their row is not inside a table's data."""
        is_apart = True
        for at, row in enumerate(self.rows):
            is_apart = is_apart or self.after_gap(at)
            if is_apart and len(row.cells) > 2 and headers.is_labelled_value(row):
                text = " ".join(filter(None, row.cells))
                self.rows[at] = replace(row, cells=[text] + [""] * (len(row.cells) - 1))
            elif not lone_text(row):
                is_apart = False

    def after_gap(self, at: int) -> bool:
        """Says whether a sheet has an empty row above this one. Only the row numbers still show it."""
        rows = self.rows
        return self.table.is_sheet and 0 < at < len(rows) and rows[at].number > rows[at - 1].number + 1

    def prominence(self, at: int) -> int:
        """Ranks a lone cell by its look: 0 if plain, more if bold, merged or in capitals."""
        row, text = self.rows[at], self.lone[at]
        return 2 * is_capitals(text) + (row.strong or row.cells.count(text) > 1)

    def data_from(self, start: int) -> list[TableRow]:
        """Returns the next rows of data, up to a blank row."""
        found: list[TableRow] = []
        for at in range(start, min(start + 2 * LOOKAHEAD, len(self.rows))):
            if len(found) > 1 and self.after_gap(at):
                break
            if not self.lone[at]:
                found.append(self.rows[at])
        return found[:LOOKAHEAD]

    def header_at(self, at: int, *, first: bool) -> tuple[list[str], int] | None:
        """Returns the header that starts on a row, and how many rows it takes."""
        if self.is_top_header(at):
            height = 2
        elif (at == 0 and self.table.has_header) or self.is_header(at, first=first):
            height = 1
        else:
            return None
        while height < _MAX_HEADER_ROWS and self._extends_header(at + height):
            height += 1
        header, below = self.rows[at], self.data_from(at + height)
        for row in self.rows[at + 1 : at + height]:
            header = replace(header, cells=headers.joined_header(header, row, below))
        return list(header.cells), height

    def _extends_header(self, at: int) -> bool:
        """Says whether a row below a header only adds to it, as a row of units or of dates does."""
        if at + 1 >= len(self.rows) or self.rows[at].cells[0] or self.lone[at] or self.after_gap(at):
            return False
        data = [row for row in self.data_from(at + 1) if row.cells[0]]
        filled = [(column, cell) for column, cell in enumerate(self.rows[at].cells) if cell]
        return all(
            kind_of(cell) is not Kind.AMOUNT and headers.usual_kind(data, column) is Kind.AMOUNT
            for column, cell in filled
        )

    def is_header(self, at: int, *, first: bool) -> bool:
        return not self.lone[at] and headers.is_header(self.rows[at], self.data_from(at + 1), first=first)

    def is_top_header(self, at: int) -> bool:
        """Says whether a row is the upper one of a header's two."""
        row = self.rows[at]
        has_amounts = any(kind_of(cell) is Kind.AMOUNT and not headers.is_year(cell) for cell in row.cells)
        if has_amounts or at + 2 >= len(self.rows):
            return False
        return headers.spans_two_rows(row, self.rows[at + 1], self.data_from(at + 2))

    def table_start(self) -> int:
        """Finds the first header or row of data, below any titles and remarks."""
        filled = [sum(map(bool, row.cells)) for row in self.rows[: 3 * LOOKAHEAD]]
        widest = max(filled, default=0)
        for at, row in enumerate(self.rows[:LOOKAHEAD]):
            if self.table.has_header or self.is_top_header(at):
                return at
            if self._is_title_of_several_cells(at, filled):
                continue
            is_wide = widest < 3 or 3 * filled[at] > 2 * widest
            if not self.lone[at] and (is_wide or sum(map(headers.is_column_name, row.cells)) > 1):
                return at
            if not self.after_gap(at + 1) and self.is_header(at, first=True):
                return at
        return next((at for at, text in enumerate(self.lone) if not text), 0)

    def _is_title_of_several_cells(self, at: int, filled: Sequence[int]) -> bool:
        """Says whether a row such as "Corner Cafe | Spring 2027" is a title, above a wider row that is the
        header.
        """
        if at + 1 >= len(filled) or filled[at] >= filled[at + 1] or self.lone[at]:
            return False
        row, below = self.rows[at : at + 2]
        names = sum(map(headers.is_column_name, below.cells)) - sum(map(headers.is_column_name, row.cells))
        return (names > 0 or not any(map(has_digit, below.cells))) and self.is_header(at + 1, first=True)

    def has_titled_table_below(self, start: int) -> bool:
        """Says whether another header follows the one at `start`, with a lone cell above it as its title."""
        later = range(start + 2, min(len(self.rows), 500))
        return any(
            self.lone[at - 1]
            and (self.rows[at].cells == self.rows[start].cells or self.is_header(at, first=False))
            for at in later
        )
