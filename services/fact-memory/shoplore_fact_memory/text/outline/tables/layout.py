"""Finds the tables in a grid of cells, which may hold several, and the notes around them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from shoplore_fact_memory.text.outline.entries import NAME_UNKNOWN
from shoplore_fact_memory.text.outline.nodes import Table, TableRow
from shoplore_fact_memory.text.outline.shapes import has_words, is_capitals, is_price_line, is_sentence
from shoplore_fact_memory.text.outline.vocabulary import is_a, mentions

from .columns import fact_column
from .grid import LOOKAHEAD, Grid, lone_text
from .headers import Kind, is_column_name, is_header, kind_of, usual_kind
from .sections import Part, Section, SectionReader, notes

# A block is the rows between two empty rows. A sheet with more is one long list, loosely spaced.
_MAX_BLOCKS = 200


def regions(table: Table) -> Iterator[list[Part]]:
    """Yields the tables and notes of each region of the grid that is read from top to bottom."""
    if facts := _list_of_facts(table):
        yield [facts]
        return
    rows = [row for row in table.rows if any(map(has_words, row.cells))]
    if not rows:
        return
    table = replace(table, has_header=table.has_header and rows[0] is table.rows[0])
    width = max(len(row.cells) for row in rows)
    rows = [each for row in rows for each in _unstacked(_padded(row, width))]
    _clear_filled_down(rows)
    for band in _bands(rows, width) if table.is_sheet else [rows]:
        yield from _tables_of(table, band, width)


def _bands(rows: list[TableRow], width: int) -> list[list[TableRow]]:
    """Cuts a sheet into horizontal bands, each of which can then be cut into tables side by side.

    Two small tables side by side, above one wide table, need a band of their own: in the sheet as a whole, no
    empty column runs between them.
    """
    blocks = [rows[:1]]
    for above, row in pairwise(rows):
        if row.number > above.number + 1:
            blocks.append([])
        blocks[-1].append(row)
    if not 1 < len(blocks) <= _MAX_BLOCKS:
        return [rows]
    cuts = {group[0] for group in _side_by_side(rows, width)}
    bands: list[list[TableRow]] = []
    was_apart = True
    for block in blocks:
        groups = _side_by_side(block, width) if len(block) > 1 else []
        is_apart = any(group[0] not in cuts and _has_header(block, group) for group in groups[1:])
        if is_apart or was_apart:
            bands.append([])
        bands[-1] += block
        was_apart = is_apart
    return bands


def _has_header(rows: Sequence[TableRow], columns: Sequence[int]) -> bool:
    data = [
        row
        for row in (_only(row, columns) for row in rows[:LOOKAHEAD])
        if any(row.cells) and not lone_text(row)
    ]
    return len(data) > 1 and is_header(data[0], data[1:], first=False)


def _unstacked(row: TableRow) -> list[TableRow]:
    """Splits a row whose cells are lists: "Tea" over "Coffee" beside "£2" over "£3" gives two rows."""
    if not any("\n" in cell for cell in row.cells):
        return [row]
    stacks = [[line.strip() for line in cell.split("\n") if line.strip()] for cell in row.cells]
    prices = next((lines for lines in stacks if len(lines) > 1 and all(map(is_price_line, lines))), None)
    names = next((lines for lines in stacks if len(lines) > 1), None)
    if not prices or not names or names is prices:
        return [row]
    # Two lines may also be one name and its description, beside a small and a large price.
    is_described = len(names) == 2 and (not names[1][0].isupper() or "," in names[1] or is_sentence(names[1]))
    if is_described and names[0][0].isupper():
        return [row]
    if any(len(lines) not in (0, 1, len(prices)) for lines in stacks):
        return [replace(row, doubt=NAME_UNKNOWN)]
    return [
        replace(row, cells=[lines[at] if len(lines) > 1 else "".join(lines) for lines in stacks])
        for at in range(len(prices))
    ]


def _tables_of(table: Table, rows: list[TableRow], width: int) -> Iterator[list[Part]]:
    groups = _side_by_side(rows, width)
    for columns in groups:
        part = rows if len(columns) == width else [_only(row, columns) for row in rows]
        part = [row for row in part if any(row.cells)]
        if table.has_header and (len(part) == 1 or len(columns) == 1):
            yield [_plain_section(part[0], part[1:]) if part[1:] else notes(part)]
        elif len(columns) == 1:
            yield [notes(part)]
        else:
            yield SectionReader(Grid(table, part), has_neighbour=len(groups) > 1).read()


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
    """Clears a value that was dragged down a whole column from the category rows that it also filled.

    "BREAD | VAT 0%" becomes the lone cell "BREAD" again, and so a category.
    """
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
    """Groups the columns into tables. A new one starts after an empty column, or where "Item" comes again."""
    used = [column for column in range(width) if any(row.cells[column] for row in rows)]
    data = [row for row in rows if not lone_text(row)]
    if not data:
        return [used] if used else []
    sample, top = data[:200], data[0].cells
    is_one_block = rows[-1].number - rows[0].number < len(rows)
    kind_in = [usual_kind(sample[1:], column) for column in range(width)]
    groups: list[list[int]] = [[]]
    for column in used:
        group = groups[-1]
        repeats_header = len(group) > 1 and top[column] == top[group[0]] != top[column - 1]
        kinds = [kind_in[each] for each in (column, *group, min(column + 1, used[-1]))]
        # A column of sizes such as "2x3ft" can start a table too, if it has prices on both sides.
        has_prices_around = Kind.AMOUNT in kinds[1:-1] and kinds[-1] is Kind.AMOUNT
        # A wider table further down may reach into the gap between two lists of prices.
        in_gap = sum(bool(row.cells[column - 1]) for row in data)
        is_mostly_gap = is_one_block and has_prices_around and not top[column - 1] and 5 * in_gap <= len(data)
        after_gap = len(group) > 1 and (not in_gap or is_mostly_gap)
        is_names = kinds[0] is Kind.TEXT or (kinds[0] is Kind.MEASURE and has_prices_around)
        stands_apart = after_gap and (column < used[-1] and not mentions("note_columns", top[column]))
        # "Tea, 2.00, Juice, 3.00" has no header, and each name has its own price after it.
        is_next_pair = (
            len(group) == 2
            and column < used[-1]
            and all(
                usual_kind(sample, price) is Kind.AMOUNT is kind_of(top[price])
                for price in (group[1], column + 1)
            )
        )
        if is_names and (stands_apart or is_next_pair or (repeats_header and is_column_name(top[column]))):
            groups.append([])
        groups[-1].append(column)
    return groups
