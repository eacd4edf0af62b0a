"""Finds the tables in a grid of cells, which may hold several, and the notes around them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from shoplore_fact_memory.text.outline.nodes import Table, TableRow
from shoplore_fact_memory.text.outline.shapes import has_words, is_capitals
from shoplore_fact_memory.text.outline.vocabulary import is_a, mentions

from .columns import fact_column
from .grid import Grid, lone_text
from .headers import Kind, is_column_name, kind_of, usual_kind
from .sections import Part, Section, SectionReader, notes


def parts(table: Table) -> Iterator[Part]:
    if facts := _list_of_facts(table):
        yield facts
        return
    rows = [row for row in table.rows if any(map(has_words, row.cells))]
    if not rows:
        return
    table = replace(table, has_header=table.has_header and rows[0] is table.rows[0])
    width = max(len(row.cells) for row in rows)
    rows = [_padded(row, width) for row in rows]
    _clear_filled_down(rows)
    groups = _side_by_side(rows, width)
    for columns in groups:
        part = rows if len(columns) == width else [_only(row, columns) for row in rows]
        part = [row for row in part if any(row.cells)]
        if table.has_header and (len(part) == 1 or len(columns) == 1):
            yield _plain_section(part[0], part[1:]) if part[1:] else notes(part)
        elif len(columns) == 1:
            yield notes(part)
        else:
            yield from SectionReader(Grid(table, part), has_neighbour=len(groups) > 1).read()


def _list_of_facts(table: Table) -> Section | None:
    """Finds a table of whole facts, in which a row of one cell is a fact like any other."""
    rows = [row for row in table.rows if any(row.cells)]
    for at, row in enumerate(rows[:4]):
        column = fact_column(row.cells)
        if column is not None and (at == 0 or is_a("fact_columns", row.cells[column])):
            return _plain_section(row, rows[at + 1 :])
        if not lone_text(row):
            break
    return None


def _plain_section(header: TableRow, rows: Sequence[TableRow]) -> Section:
    return Section(header.cells, [_padded(row, len(header.cells)) for row in rows], [()] * len(rows))


def _padded(row: TableRow, width: int) -> TableRow:
    return replace(row, cells=row.cells + [""] * (width - len(row.cells)))


def _clear_filled_down(rows: Sequence[TableRow]) -> None:
    """Empties a category row's cell in a column that was filled with one value from top to bottom."""
    for column, value in enumerate(rows[-1].cells):
        filled = [row for row in rows if row.cells[column] == value] if value else []
        if len(filled) < max(6, len(rows) - 4) or kind_of(value) is not Kind.TEXT:
            continue
        pairs = [row for row in filled if sum(map(bool, row.cells)) == 2]
        for row in pairs if 2 * len(pairs) < len(filled) else ():
            if row.strong or any(is_capitals(cell) for cell in row.cells if cell != value):
                row.cells[column] = ""


def _only(row: TableRow, columns: Sequence[int]) -> TableRow:
    dates = row.dates and {at: row.dates[column] for at, column in enumerate(columns) if column in row.dates}
    return replace(row, cells=[row.cells[column] for column in columns], dates=dates)


def _side_by_side(rows: Sequence[TableRow], width: int) -> list[list[int]]:
    """Groups the columns that are in use into tables."""
    used = [column for column in range(width) if any(row.cells[column] for row in rows)]
    data = [row for row in rows if not lone_text(row)]
    if not data:
        return [used] if used else []
    sample, top = data[:200], data[0].cells
    groups: list[list[int]] = [[]]
    for column in used:
        group = groups[-1]
        after_gap = len(group) > 1 and not any(row.cells[column - 1] for row in data)
        repeats_header = len(group) > 1 and top[column] == top[group[0]] != top[column - 1]
        is_names = usual_kind(sample[1:], column) is Kind.TEXT
        stands_apart = after_gap and (column < used[-1] and not mentions("note_columns", top[column]))
        if is_names and (stands_apart or (repeats_header and is_column_name(top[column]))):
            groups.append([])
        groups[-1].append(column)
    return groups
