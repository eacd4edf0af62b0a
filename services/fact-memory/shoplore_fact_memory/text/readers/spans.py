"""Lays out a table whose cells span several rows or columns, as in a web page or a Word document."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import NamedTuple

from shoplore_fact_memory.text.outline.nodes import Table, TableRow
from shoplore_fact_memory.text.outline.shapes import has_digit, is_price_line, price_start
from shoplore_fact_memory.text.outline.tables.headers import is_column_name

from . import limits


class SpanningCell(NamedTuple):
    text: str
    columns: int = 1
    rows: int = 1
    strong: bool = False
    indent: int = 0


def table_of(rows: Iterable[Sequence[SpanningCell]]) -> Table:
    """Repeats each cell's text in every place that the cell covers."""
    result: list[TableRow] = []
    # For each column that a cell above reaches into: its text, and the last row that it covers.
    reaching: dict[int, tuple[str, int]] = {}
    total = 0
    for number, cells in enumerate(rows, 1):
        texts = {column: text for column, (text, last) in reaching.items() if last >= number}
        column = 0
        for cell in cells:
            while column in texts:
                column += 1
            for _ in range(min(cell.columns, limits.MAX_COLUMNS // 4)):
                texts[column] = cell.text
                reaching[column] = (cell.text, number + cell.rows - 1)
                column += 1
        total += len(texts)
        limits.check_grid(number, total, len(texts))
        row = [texts.get(column, "") for column in range(max(texts, default=-1) + 1)]
        filled = [cell for cell in cells if cell.text]
        result.append(
            TableRow(
                row,
                number,
                all(cell.strong for cell in filled),
                indent=filled[0].indent if filled else 0,
                merged=any(cell.columns > 1 for cell in filled),
            )
        )
    return Table(result)


def as_lines(table: Table) -> str:
    """Writes a table that stands inside another's cell, with a line such as "Small: £30" for each row."""
    rows = [row.cells for row in table.rows if any(row.cells)]
    has_header = len(rows) > 1 and not any(map(has_digit, rows[0])) and any(map(has_digit, rows[1]))
    header = rows.pop(0) if has_header else []
    lines = []
    for row in rows:
        labels = ("" if is_column_name(name) else name for name in header)
        name, *values = (
            f"{label} {cell}".strip() for label, cell in zip_longest(labels, row, fillvalue="") if cell
        )
        lines.append(f"{name}: {', '.join(values)}" if values else name)
    return "\n".join(lines)


def holds_entries(rows: Sequence[Sequence[str]]) -> bool:
    """Says whether three cells in four are whole entries, such as "Tea £2". The table then only lays out a
    menu.
    """
    cells = [cell for row in rows if sum(map(bool, row)) > 1 for cell in row if cell]
    entries = sum(
        cell[0].isalpha() and not is_price_line(cell) and any(map(_ends_in_price, cell.split("\n")))
        for cell in cells
    )
    return 4 * entries >= 3 * len(cells) > 0


def _ends_in_price(line: str) -> bool:
    return price_start(line.strip()) is not None
