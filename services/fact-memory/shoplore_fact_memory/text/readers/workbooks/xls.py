"""Reads an Excel 97–2003 workbook with xlrd, and names the other files that come in the same container."""

import io
from collections.abc import Sequence
from datetime import timedelta
from itertools import pairwise

import xlrd

from shoplore_common.i18n import _
from shoplore_fact_memory.text.readers.archive import LOCKED
from shoplore_fact_memory.text.readers.contents import Unreadable
from shoplore_fact_memory.text.readers.document import Document
from shoplore_fact_memory.text.readers.styled import STRUCK, Look, Run

from .sheets import Cell, Sheet, to_document

# The names of the container's streams say what it holds.
_OTHER_FILES = {
    "EncryptedPackage": LOCKED,
    "PowerPoint Document": _("This is an old PowerPoint file (.ppt). Save it as .pptx, then send that."),
}
_BOLD = 700
_UNKNOWN = _(
    "This is an old or damaged Excel or Word file (.xls or .doc). Save it as .xlsx or .docx, then send that."
)


def read(data: bytes) -> Document:
    try:
        book = xlrd.open_workbook(
            file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
        )
    except MemoryError:
        raise
    except Exception as error:
        advice = (advice for stream, advice in _OTHER_FILES.items() if stream.encode("utf-16-le") in data)
        raise Unreadable(LOCKED if "encrypted" in str(error) else next(advice, _UNKNOWN)) from None
    return to_document("xls", (_sheet(book, source) for source in book.sheets()))


def _sheet(book: xlrd.Book, source: xlrd.sheet.Sheet) -> Sheet:
    sheet = Sheet(source.name, hidden=bool(source.visibility))
    for row in range(source.nrows):
        for column, cell in enumerate(source.row(row)):
            if cell.ctype not in (xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK):
                sheet.put(row, column, _cell(book, cell, source.rich_text_runlist_map.get((row, column), ())))
    for (row, column), note in source.cell_note_map.items():
        commented = sheet.rows.get(row, {}).get(column, Cell(""))
        commented.comment = note.text.removeprefix(f"{note.author}:").strip()
        sheet.put(row, column, commented)
    sheet.hidden_rows = {row for row, info in source.rowinfo_map.items() if info.hidden}
    sheet.hidden_columns = {column for column, info in source.colinfo_map.items() if info.hidden}
    sheet.merged = [
        (range(top, bottom), range(left, right)) for top, bottom, left, right in source.merged_cells
    ]
    return sheet


def _cell(book: xlrd.Book, cell: xlrd.sheet.Cell, fonts: Sequence[tuple[int, int]]) -> Cell:
    """`fonts` says where each font starts, in a cell that has several."""
    style = book.xf_list[cell.xf_index]
    look, indent = _look(book.font_list[style.font_index]), style.alignment.indent_level
    value = cell.value
    if fonts:
        starts = [
            (0, look),
            *((start, _look(book.font_list[font])) for start, font in fonts),
            (len(value), look),
        ]
        runs = [Run(value[start:end], each) for (start, each), (end, _look) in pairwise(starts)]
        return Cell.of(runs, look.bold, indent)
    code = book.format_map[style.format_key].format_str or "General"
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        value = bool(value)
    elif cell.ctype == xlrd.XL_CELL_ERROR:
        value = xlrd.error_text_from_code[value]
    elif cell.ctype == xlrd.XL_CELL_DATE:
        is_duration = value < 1 or "[h" in code.lower()
        value = timedelta(days=value) if is_duration else xlrd.xldate_as_datetime(value, book.datemode)
    return Cell.of_value(value, code, look, indent)


def _look(font: xlrd.formatting.Font) -> Look:
    return Look(font.weight >= _BOLD, raised=font.escapement == 1, omitted=STRUCK if font.struck_out else "")
