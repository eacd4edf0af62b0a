"""Reads an Excel workbook with openpyxl. A formula gives the value that was last saved with it."""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import Any

import openpyxl
from openpyxl.cell.rich_text import CellRichText
from openpyxl.utils import range_boundaries
from openpyxl.worksheet.worksheet import Worksheet

from shoplore_common.i18n import _
from shoplore_fact_memory.text.readers import limits
from shoplore_fact_memory.text.readers.document import Document
from shoplore_fact_memory.text.readers.package import part, related
from shoplore_fact_memory.text.readers.styled import HIDDEN, STRUCK, Look, Run

from .number_formats import displayed
from .sheets import Cell, Sheet, to_document

_MAIN = "xl/workbook.xml"
_FILLED_ROW = re.compile(rb"</(?:\w+:)?c>(?:<(?:\w+:)?c [^<>]*/>)*+</(?:\w+:)?row>")
_FILLED_CELL = re.compile(rb"</(?:\w+:)?c>")
_UNCALCULATED = re.compile(rb"</f>(?:<v ?/>|<v></v>)?</c>")
_TEXT_FORMULA = re.compile(rb't="str"[^<>]*+><f[^<]*+</f>(?:<v ?/>|<v></v>)?</c>')
_RESULT = re.compile(rb"(?<=</f>)<v>([^<]*)</v>")
_DRAWING = re.compile(r"xl/drawings/[^/]+\.xml")
_NO_DRAWING = b'<wsDr xmlns="http://schemas.openxmlformats.org/drawingml/2006/spreadsheetDrawing"/>'
_STRICT_NAMESPACE = re.compile(rb"http://purl\.oclc\.org/ooxml/(\w+)/")
# Excel puts the author's name above a note, and a notice above a threaded comment.
_COMMENT_OPENING = re.compile(r"\A(?:\[Threaded comment\].*?\nComment:|[^\n:]{1,60}:\n)", re.DOTALL)
_UNCALCULATED_ADVICE = _(
    "Some formulas were saved without their results, and are left out. "
    "Open the workbook, save it, and send it again."
)


def read(data: bytes, archive: zipfile.ZipFile) -> Document:
    # Counting in the XML takes a hundredth of the time that loading it does.
    rows = cells = uncalculated = 0
    results: set[bytes] = set()
    for name in archive.namelist():
        if name.startswith("xl/worksheets/") and name.endswith(".xml"):
            xml = archive.read(name)
            rows += len(_FILLED_ROW.findall(xml))
            cells += len(_FILLED_CELL.findall(xml))
            uncalculated += len(_UNCALCULATED.findall(xml)) - len(_TEXT_FORMULA.findall(xml))
            results.update(_RESULT.findall(xml))
    limits.check_grid(rows, cells)
    settings = archive.read(_MAIN)
    # A program that cannot calculate saves 0 for each formula, and asks Excel to do it on opening.
    has_false_zeros = b"fullCalcOnLoad" in settings and b"0" in results and results <= {b"0", b""}
    has_drawings = any(map(_DRAWING.match, archive.namelist()))
    if has_false_zeros or has_drawings or _STRICT_NAMESPACE.search(settings):
        data = _rewritten(archive, without_results=has_false_zeros)
    book = openpyxl.load_workbook(io.BytesIO(data), data_only=True, keep_links=False, rich_text=True)
    parts = related(archive, _MAIN)
    part_of = {
        each.get("name"): parts.get(each.get("rid", ""), "") for each in part(archive, _MAIN).iter("sheet")
    }
    document = to_document(
        "xlsx", (_sheet(each, archive, part_of.get(each.title, "")) for each in book.worksheets)
    )
    if uncalculated or has_false_zeros:
        document.warnings.append(_UNCALCULATED_ADVICE)
    return document


def _rewritten(archive: zipfile.ZipFile, *, without_results: bool) -> bytes:
    """Copies the workbook for openpyxl, which knows no strict namespaces and would decode every picture."""
    copy = io.BytesIO()
    with zipfile.ZipFile(copy, "w") as target:
        for name in (name for name in archive.namelist() if not name.startswith("xl/media/")):
            content = _NO_DRAWING if _DRAWING.match(name) else archive.read(name)
            if name.endswith((".xml", ".rels")):
                content = _STRICT_NAMESPACE.sub(rb"http://schemas.openxmlformats.org/\1/2006/", content)
                content = _RESULT.sub(b"", content) if without_results else content
            target.writestr(name, content)
    return copy.getvalue()


def _sheet(source: Worksheet, archive: zipfile.ZipFile, name: str) -> Sheet:
    sheet = Sheet(source.title, hidden=source.sheet_state != "visible")
    if sheet.hidden:
        return sheet
    # White text with no fill is hidden, unless a table's style or a conditional format may fill its cell.
    is_plain = not (source.tables or len(source.conditional_formatting))
    # Looking up a style is slow, and few cells have one of their own.
    looks: dict[int, tuple[Look, str, int]] = {}
    # `iter_rows` would create every empty cell up to the last styled one, which may be a million rows down.
    for (row, column), cell in source._cells.items():
        if cell.value is not None or cell.comment:
            if (style := cell.style_id) not in looks:
                looks[style] = (_look(cell, is_plain), cell.number_format, int(cell.alignment.indent or 0))
            sheet.put(row - 1, column - 1, _cell(cell, *looks[style]))
    hidden = {row for row, size in source.row_dimensions.items() if size.hidden}
    sheet.hidden_rows = {row - 1 for row in hidden if not _is_filtered_out(source, row)}
    sheet.hidden_columns = set(_hidden_columns(source))
    sheet.merged = [
        (range(area.min_row - 1, area.max_row), range(area.min_col - 1, area.max_col))
        for area in source.merged_cells.ranges
    ]
    for margin in filter(None, (source.oddHeader, source.oddFooter)):
        sheet.add_margins(each.text or "" for each in (margin.left, margin.center, margin.right))
    for drawing in (part(archive, each) for each in related(archive, name).values() if _DRAWING.match(each)):
        sheet.margins += ("".join(each.text or "" for each in line.iter("t")) for line in drawing.iter("p"))
        sheet.has_picture |= any(each.tag in ("pic", "graphicFrame") for each in drawing.iter())
    return sheet


def _look(cell: Any, is_plain: bool) -> Look:
    font, colour = cell.font, cell.font.color
    is_white = colour is not None and (
        (colour.type == "rgb" and colour.rgb[-6:].upper() == "FFFFFF")
        or (colour.type == "theme" and colour.theme == 0 and not colour.tint)
    )
    is_hidden = is_white and is_plain and cell.fill.fill_type is None
    return Look(bool(font.b), omitted=HIDDEN if is_hidden else STRUCK if font.strike else "")


def _cell(source: Any, look: Look, code: str, indent: int) -> Cell:
    value = source.value
    if isinstance(value, CellRichText):
        runs = [_run(each, look) for each in value]
        cell = Cell.of(runs, look.bold, indent=indent)
    elif value is None:
        cell = Cell("")
    else:
        cell = Cell.of_value(value, code, look, indent)
    if source.comment:
        cell.comment = _COMMENT_OPENING.sub("", source.comment.text or "").strip()
    return cell


def _run(source: Any, look: Look) -> Run:
    if isinstance(source, str):
        return Run(source, look)
    font = source.font
    omitted = look.omitted if look.omitted == HIDDEN and not font.color else STRUCK if font.strike else ""
    return Run(source.text, Look(raised=font.vertAlign == "superscript", omitted=omitted))


def _is_filtered_out(source: Worksheet, row: int) -> bool:
    """Says whether a filter hid the row. Such a row is still part of the list, unlike one hidden by hand."""
    area = source.auto_filter
    if not area.ref or not area.filterColumn:
        return False
    left, top, _right, bottom = (bound or 1 for bound in range_boundaries(area.ref))
    for column in area.filterColumn if top < row <= bottom else ():
        cell = source.cell(row, left + column.colId)
        if column.filters is None or displayed(cell.value, cell.number_format) not in column.filters.filter:
            return True
    return False


def _hidden_columns(source: Worksheet) -> Iterator[int]:
    for size in source.column_dimensions.values():
        if size.hidden and size.min and size.max:
            yield from range(size.min - 1, size.max)
