"""Reads an OpenDocument spreadsheet, which stores each cell's text as it was displayed."""

import zipfile
from dataclasses import replace
from datetime import date
from xml.etree.ElementTree import Element

from shoplore_fact_memory.text.readers import limits
from shoplore_fact_memory.text.readers.document import Document
from shoplore_fact_memory.text.readers.office.blocks import Text
from shoplore_fact_memory.text.readers.office.opendocument import Reader, points
from shoplore_fact_memory.text.readers.package import number
from shoplore_fact_memory.text.readers.styled import HIDDEN, Look, Run, shown_text

from .sheets import Cell, Sheet, to_document

_MAX_COLUMNS = 16_384


def read(archive: zipfile.ZipFile) -> Document:
    reader = _SheetReader(archive)
    sheets = [reader.sheet(table) for table in reader.body.iter("table")]
    return to_document("ods", sheets)


class _SheetReader(Reader):
    _row_count = _cell_count = 0

    def sheet(self, table: Element) -> Sheet:
        sheet = Sheet(table.get("name", ""), hidden=self.settings(table).get("display") == "false")
        if sheet.hidden:
            return sheet
        column = 0
        for element in table.iter("table-column"):
            repeats = _count(element, "columns-repeated")
            if element.get("visibility") == "collapse":
                sheet.hidden_columns.update(range(column, column + min(repeats, _MAX_COLUMNS)))
            column += repeats
        row = 0
        for element in table.iter("table-row"):
            repeats = _count(element, "rows-repeated")
            self._add_rows(sheet, element, range(row, row + repeats))
            row += repeats
        boxes = (
            block
            for tag in ("text-box", "custom-shape")
            for box in table.iter(tag)
            for block in self.blocks(box)
        )
        sheet.margins += (shown_text(box.runs) for box in boxes if isinstance(box, Text))
        sheet.has_picture = table.find(".//image") is not None
        return sheet

    def _add_rows(self, sheet: Sheet, element: Element, rows: range) -> None:
        column, is_filled = 0, False
        for source in element:
            columns = range(column, column + _count(source, "columns-repeated"))
            column = columns.stop
            if source.tag != "table-cell" or (cell := self._cell(source)).is_empty:
                continue
            # A few bytes can repeat a cell a million times, so count before copying.
            self._row_count += len(rows) * (not is_filled)
            self._cell_count += len(rows) * len(columns)
            is_filled = True
            limits.check_grid(self._row_count, self._cell_count, len(columns))
            for row in rows:
                for each in columns:
                    # A copy, since one cell in two places counts as a merged one.
                    sheet.put(row, each, replace(cell))
            height, width = _count(source, "rows-spanned"), _count(source, "columns-spanned")
            if height * width > 1:
                sheet.merged.append(
                    (range(rows.start, rows.start + height), range(columns.start, columns.start + width))
                )
        if is_filled and element.get("visibility") == "collapse":
            sheet.hidden_rows.update(rows)

    def _cell(self, source: Element) -> Cell:
        look = self.look(source, Look())
        lines = source.findall("p")
        runs = [run for line in lines for run in (*self.runs(line, look, []), Run("\n"))]
        stored = source.get("date-value", "")[:10]
        value = stored or source.get("value", "")
        if value and not any(run.text.strip() for run in runs):
            # An empty <p> means that the cell's format hides its value. No <p> at all means only that the
            # program did not write the text.
            runs = [Run(value, Look(omitted=HIDDEN) if lines else look)]
        cell = Cell.of(runs, look.bold, indent=bool(points(self.settings(source).get("margin-left", ""))))
        cell.day = date.fromisoformat(stored) if stored[:1].isdigit() else None
        if (comment := source.find("annotation")) is not None:
            cell.comment = self.note(comment).removeprefix("Comment: ")
        return cell


def _count(element: Element, name: str) -> int:
    return max(1, number(element.get(f"number-{name}"), 1))
