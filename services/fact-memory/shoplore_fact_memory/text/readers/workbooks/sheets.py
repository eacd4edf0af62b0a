"""What the three workbook readers share: a sheet's cells, and the outline that the sheets make."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date

from shoplore_fact_memory.text.outline.nodes import Break, Heading, Node, Table, TableRow
from shoplore_fact_memory.text.outline.shapes import has_digit, is_default_name
from shoplore_fact_memory.text.outline.vocabulary import mentions
from shoplore_fact_memory.text.readers import limits
from shoplore_fact_memory.text.readers.contents import Format
from shoplore_fact_memory.text.readers.document import Document


@dataclass(frozen=True, slots=True)
class Cell:
    text: str
    bold: bool = False
    day: date | None = None


@dataclass
class Sheet:
    """A sheet's filled cells by row and column, both counted from 0."""

    name: str
    hidden: bool = False
    rows: dict[int, dict[int, Cell]] = field(default_factory=dict)
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    merged: list[tuple[range, range]] = field(default_factory=list)

    def put(self, row: int, column: int, cell: Cell) -> None:
        if text := cell.text.strip():
            self.rows.setdefault(row, {})[column] = Cell(text, cell.bold, cell.day)


def to_document(format_: Format, sheets: Iterable[Sheet]) -> Document:
    document = Document(format_, [])
    visible = []
    for sheet in sheets:
        if sheet.hidden:
            document.hidden_sheets.append(sheet.name)
        elif sheet.rows:
            visible.append(sheet)
    rows = [row for sheet in visible for row in sheet.rows.values()]
    limits.check_grid(len(rows), sum(map(len, rows)))
    for sheet in visible:
        document.outline += _outline(sheet, alone=len(visible) == 1)
    if any(
        sheet.rows.keys() & sheet.hidden_rows or _columns(sheet) & sheet.hidden_columns for sheet in visible
    ):
        document.warnings.append("Hidden rows and columns are left out. Unhide them to import them.")
    return document


def _outline(sheet: Sheet, *, alone: bool) -> list[Node]:
    name = sheet.name.strip()
    is_default = is_default_name(name)
    # An only sheet is often named after its file, date and all.
    is_file_name = alone and (has_digit(name) or "_" in name or mentions("document_words", name))
    is_telling = not is_default and not (is_file_name and not mentions("qualifiers", name))
    table = Table(_table_rows(sheet), is_sheet=True, needs_title=not alone and not is_telling, place=name)
    return [Heading(name, 1, 0, is_name=True), table] if is_telling or not alone else [Break(1), table]


def _columns(sheet: Sheet) -> set[int]:
    return {column for cells in sheet.rows.values() for column in cells}


def _table_rows(sheet: Sheet) -> list[TableRow]:
    used = _columns(sheet) - sheet.hidden_columns
    # One empty column is kept between used ones, because it may part two tables.
    columns = sorted(used | {column + 1 for column in used} - sheet.hidden_columns)[:-1] if used else []
    columns += [max(used)] if used and max(used) not in columns else []
    limits.check_grid(0, len(columns) * len(sheet.rows) // 10, len(used))
    _fill_merged(sheet, used)
    rows = []
    for index in sorted(sheet.rows.keys() - sheet.hidden_rows):
        cells = sheet.rows[index]
        texts = [cells[column].text if column in cells else "" for column in columns]
        dates = {
            at: day for at, column in enumerate(columns) if column in cells and (day := cells[column].day)
        }
        rows.append(TableRow(texts, index + 1, all(cell.bold for cell in cells.values()), dates or None))
    return rows


def _fill_merged(sheet: Sheet, used: set[int]) -> None:
    own_rows = set(sheet.rows)
    for rows, columns in sheet.merged:
        if cell := sheet.rows.get(rows.start, {}).get(columns.start):
            covered = [column for column in used if column in columns]
            for row in own_rows.intersection(rows[: limits.MAX_FACTS]):
                sheet.rows[row].update(dict.fromkeys(covered, cell))
