"""What the three workbook readers share: a sheet's cells, and the outline that the sheets make."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime

from shoplore_common import places
from shoplore_common.i18n import _
from shoplore_fact_memory.text.outline.marks import Anchors
from shoplore_fact_memory.text.outline.nodes import Break, Heading, Node, Paragraph, Table, TableRow
from shoplore_fact_memory.text.outline.shapes import has_digit, is_default_name, squeezed
from shoplore_fact_memory.text.outline.vocabulary import mentions
from shoplore_fact_memory.text.readers import limits
from shoplore_fact_memory.text.readers.contents import Format, Skip
from shoplore_fact_memory.text.readers.document import Document
from shoplore_fact_memory.text.readers.styled import (
    HIDDEN,
    PICTURE,
    STRUCK,
    Look,
    Run,
    omissions,
    partly,
    shown_text,
)

from .number_formats import displayed

_SUPERSEDED = _("The sheet's name says that it is an old one or a draft. Check that it still holds.")
# The codes of a page header, such as "&P" for its number and '&"Arial,Bold"' for a font.
_MARGIN_CODE = re.compile(r'&(?:"[^"]*"|K\w{6}|\d+|\[\w+\]|[A-Z])')


@dataclass(slots=True)
class Cell:
    text: str
    bold: bool = False
    day: date | None = None
    # In spaces. A step of the program's own indent counts as two.
    indent: int = 0
    comment: str = ""
    # Why its text, or a part of it, is not stored.
    omitted: str = ""

    @classmethod
    def of(cls, runs: Sequence[Run], bold: bool, indent: int = 0) -> "Cell":
        text = shown_text(runs)
        omitted = next(iter(omissions(runs)), "")
        spaces = 0 if omitted else len(text) - len(text.lstrip())
        return cls(text.strip(), bold, indent=2 * indent + spaces, omitted=omitted)

    @classmethod
    def of_value(cls, value: object, code: str, look: Look, indent: int) -> "Cell":
        text = displayed(value, code)
        if look.omitted or (not text and value not in ("", 0)):
            return cls("", omitted=look.omitted or HIDDEN)
        day = value.date() if isinstance(value, datetime) else None
        return cls(text.strip(), look.bold, day, 2 * indent + len(text) - len(text.lstrip()))

    @property
    def is_empty(self) -> bool:
        return not (self.text or self.comment or self.omitted)


@dataclass
class Sheet:
    """A sheet's filled cells by row and column, both counted from 0."""

    name: str
    hidden: bool = False
    rows: dict[int, dict[int, Cell]] = field(default_factory=dict)
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    merged: list[tuple[range, range]] = field(default_factory=list)
    # The lines of its page header, footer and text boxes.
    margins: list[str] = field(default_factory=list)
    has_picture: bool = False

    def put(self, row: int, column: int, cell: Cell) -> None:
        if not cell.is_empty:
            self.rows.setdefault(row, {})[column] = cell

    def add_margins(self, texts: Iterable[str]) -> None:
        for text in texts:
            self.margins += _MARGIN_CODE.sub("", re.sub("&[PN]", "1", text).replace("_x000a_", "\n")).split(
                "\n"
            )


def to_document(format_: Format, sheets: Iterable[Sheet]) -> Document:
    document = Document(format_, [])
    visible = []
    for sheet in sheets:
        if sheet.hidden:
            document.hidden_sheets.append(sheet.name)
            continue
        document.skipped += _remove_unseen(sheet)
        if sheet.rows or sheet.margins:
            visible.append(sheet)
    rows = [row for sheet in visible for row in sheet.rows.values()]
    limits.check_grid(len(rows), sum(map(len, rows)))
    for sheet in visible:
        remarks = _anchor_comments(sheet, document.anchors)
        document.outline += _outline(sheet, alone=len(visible) == 1)
        document.outline += remarks
        document.add_margins(sheet.margins, max(sheet.rows, default=0) + 1, level=2)
    return document


def _remove_unseen(sheet: Sheet) -> list[Skip]:
    """Takes out what is hidden or struck out, and says where it was."""
    skips = [Skip(0, PICTURE, sheet.name, _("a picture"))] * sheet.has_picture
    for column in sorted(_columns(sheet) & sheet.hidden_columns):
        skips.append(Skip(0, HIDDEN, sheet.name, _("column %(letters)s", letters=_letters(column))))
    for index in sorted(sheet.rows):
        cells = {
            at: cell for at, cell in sorted(sheet.rows.pop(index).items()) if at not in sheet.hidden_columns
        }
        reasons = [cell.omitted for cell in cells.values() if cell.omitted]
        name = next(iter(cells.values()), Cell(""))
        # With its name struck out, the row's price would pass to the item above.
        if index in sheet.hidden_rows or (reasons and name.omitted == STRUCK and not name.text):
            skips.append(
                Skip(
                    index + 1,
                    HIDDEN if index in sheet.hidden_rows else STRUCK,
                    sheet.name,
                    places.numbered("row", index + 1),
                )
            )
            continue
        skips += (
            Skip(index + 1, partly(reason), sheet.name, places.numbered("row", index + 1))
            for reason in reasons
        )
        if shown := {
            at: cell for at, cell in cells.items() if cell.text or (cell.comment and not cell.omitted)
        }:
            sheet.rows[index] = shown
    return skips


def _letters(column: int) -> str:
    return (_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def _anchor_comments(sheet: Sheet, anchors: Anchors) -> list[Node]:
    """Attaches each comment to its cell or, if that is empty, to its row. Returns those of empty rows."""
    remarks: list[Node] = []
    for index, cells in list(sheet.rows.items()):
        for column, cell in [each for each in cells.items() if each[1].comment]:
            target = column if cell.text else next((at for at, other in cells.items() if other.text), None)
            if target is None:
                remarks.append(Paragraph(squeezed(cell.comment), index + 1, is_note=True))
            else:
                cells[target] = replace(cells[target], text=cells[target].text + anchors.add(cell.comment))
            if not cell.text:
                del cells[column]
        if not cells:
            del sheet.rows[index]
    return remarks


def _outline(sheet: Sheet, *, alone: bool) -> list[Node]:
    name = sheet.name.strip()
    is_default = is_default_name(name)
    # A workbook's only sheet is often named after the file, as in "prices_2027". That is no heading.
    is_file_name = alone and (has_digit(name) or "_" in name or mentions("document_words", name))
    is_telling = not is_default and not (is_file_name and not mentions("qualifiers", name))
    table = Table(_table_rows(sheet), is_sheet=True, needs_title=not alone and not is_telling, place=name)
    doubt = _SUPERSEDED if not alone and mentions("superseded_words", name) else ""
    return (
        [Heading(name, 1, 0, is_name=True, doubt=doubt), table]
        if is_telling or not alone
        else [Break(1), table]
    )


def _columns(sheet: Sheet) -> set[int]:
    return {column for cells in sheet.rows.values() for column in cells}


def _table_rows(sheet: Sheet) -> list[TableRow]:
    used = _columns(sheet)
    # One empty column is kept between used ones, because it may separate two tables.
    columns = sorted(used | {column + 1 for column in used} - sheet.hidden_columns)[:-1] if used else []
    columns += [max(used)] if used and max(used) not in columns else []
    limits.check_grid(0, len(columns) * len(sheet.rows) // 10, len(used))
    _fill_merged(sheet, used)
    rows = []
    for index in sorted(sheet.rows):
        cells = sheet.rows[index]
        texts = [cells[column].text if column in cells else "" for column in columns]
        dates = {
            at: day for at, column in enumerate(columns) if column in cells and (day := cells[column].day)
        }
        is_bold = all(cell.bold for cell in cells.values())
        is_merged = len(set(map(id, cells.values()))) < len(cells)
        indent = cells[min(cells)].indent
        rows.append(TableRow(texts, index + 1, is_bold, dates or None, indent=indent, merged=is_merged))
    return rows


def _fill_merged(sheet: Sheet, used: set[int]) -> None:
    own_rows = set(sheet.rows)
    for rows, columns in sheet.merged:
        if cell := sheet.rows.get(rows.start, {}).get(columns.start):
            covered = [column for column in used if column in columns]
            for row in own_rows.intersection(rows[: limits.MAX_FACTS]):
                sheet.rows[row].update(dict.fromkeys(covered, cell))
