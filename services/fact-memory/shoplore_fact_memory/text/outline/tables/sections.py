"""Reads a grid from top to bottom into its titles, headers, categories, data and notes."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from shoplore_fact_memory.text.outline.entries import NAME_UNKNOWN
from shoplore_fact_memory.text.outline.lines import with_typed_bullets
from shoplore_fact_memory.text.outline.nodes import Gap, Paragraph, TableRow
from shoplore_fact_memory.text.outline.notes import is_general_note, reads_as_note
from shoplore_fact_memory.text.outline.shapes import (
    MONEY,
    has_digit,
    is_fragment,
    is_lead_in,
    is_lone_price,
    starts_with_day,
    word_count,
)
from shoplore_fact_memory.text.outline.vocabulary import keyword, mentions

from .grid import LOOKAHEAD, Grid, is_label
from .headers import Kind, is_column_name, kind_of, usual_kind

_MAX_TITLE_WORDS = 16
# With more lines than this together, they are a text of their own, and not notes on the table.
_MAX_NOTES = 5


@dataclass(slots=True)
class Section:
    """The rows under one header, each with the category rows that govern it."""

    header: list[str]
    rows: list[TableRow] = field(default_factory=list)
    categories: list[tuple[str, ...]] = field(default_factory=list)
    # The title that opens each row's fact, if one does.
    title: str = ""
    # The title as written, which may say whom the table lists.
    caption: str = ""


Part = Section | list[Paragraph]


def notes(rows: Sequence[TableRow]) -> list[Paragraph]:
    """Turns rows that are not data into paragraphs: "Phone | 555 0100" gives "Phone: 555 0100"."""
    found, previous = [], 0
    for row in rows:
        first, *rest = dict.fromkeys(filter(None, row.cells))
        text = f"{first.rstrip(':')}: {', '.join(rest)}" if rest else first
        gap = Gap.LINE if row.number == previous + 1 else Gap.BLANK
        found.append(
            with_typed_bullets(Paragraph(text, row.number, gap=gap, bold=row.strong, doubt=row.doubt))
        )
        previous = row.number
    return [note for note in found if note.text]


def _is_about_the_file(text: str) -> bool:
    """Finds a line such as "Exported 3 May", unless it goes on to say "all prices exclude VAT"."""
    return mentions("report_words", text) and not (MONEY.search(text) or mentions("tax_words", text))


class SectionReader:
    def __init__(self, grid: Grid, *, has_neighbour: bool) -> None:
        self._grid = grid
        self._has_neighbour = has_neighbour
        self._parts: list[Part] = []
        self._section: Section | None = None
        # The categories that hold for the next row, outermost first, each with its prominence.
        self._open: list[tuple[int, str]] = []
        self._title = self._caption = ""

        lone, prominence = grid.lone, grid.prominence
        labels = [at for at in range(1, len(lone) - 1) if is_label(lone[at])]
        self._has_styled_labels = sum(prominence(at) > 0 for at in labels) >= 2
        self._has_nested_labels = any(lone[at + 1] and prominence(at) > prominence(at + 1) for at in labels)
        # Some menus put a description on the row below each dish. This one does if two dishes in three have
        # one.
        described = sum(
            not lone[dish] and bool(lone[at]) and not prominence(at)
            for dish, at in pairwise(range(len(lone)))
        )
        self._has_descriptions = described >= 3 and 3 * described >= 2 * lone.count("")

    def read(self) -> list[Part]:
        grid, at = self._grid, self._read_preamble()
        while at < len(grid.rows):
            start = at
            while at < len(grid.rows) and grid.lone[at] and not grid.is_top_header(at):
                at += 1
            lone = self._without_description(range(start, at))
            if at == len(grid.rows):
                self._add_notes(lone)
            else:
                at += self._read_row(at, lone, after_gap=grid.after_gap(start))
        return self._parts

    def _read_preamble(self) -> int:
        """Reads what stands above the first header, and returns where to go on."""
        grid = self._grid
        start = grid.table_start()
        if not start:
            return 0
        top = grid.lone[0] or ", ".join(filter(None, grid.rows[0].cells))
        is_remark = reads_as_note(top) or MONEY.search(top) or (not grid.lone[0] and ":" in top)
        title = top if (is_fragment(top, _MAX_TITLE_WORDS) or grid.rows[0].strong) and not is_remark else ""
        title = (
            top
            if mentions("document_words", top) and word_count(top) <= 4 and not MONEY.search(top)
            else title
        )
        if not grid.header_at(start, first=True):
            # Above "Croissant, 3.20" with no header, "Pastries" is more likely a category than a title.
            is_title = start > 1 or (grid.after_gap(1) and mentions("document_words", title))
            if not (title and is_title and grid.table.is_sheet):
                return 0
            self._set_title(title)
            return 1

        label = grid.lone[start - 1]
        is_set_apart = grid.after_gap(start - 1) and not grid.after_gap(start) and is_fragment(label, 4)
        if is_label(label) and (is_set_apart or self._has_neighbour or grid.has_titled_table_below(start)):
            start -= 1  # "Rooms" above the first of several tables is its category, and no title.
        if start and title:
            self._set_title(title)
        remarks = range(1 if title else 0, start)
        for text in (grid.lone[at] for at in remarks):
            # "Prices per night" says what each figure means.
            if mentions("rate_words", text) and word_count(text) <= 8 and not has_digit(text):
                self._title = ", ".join(filter(None, (self._title, text.rstrip("."))))
        self._add_notes([at for at in remarks if not _is_about_the_file(" ".join(grid.rows[at].cells))])
        return start

    def _set_title(self, title: str) -> None:
        # A sheet's title usually stays out of its facts, or a new date in "Price list May" would change them
        # all.
        table = self._grid.table
        matters = not table.is_sheet or table.needs_title or mentions("qualifiers", title)
        self._title, self._caption = title if matters else "", title

    def _read_row(self, at: int, lone: Sequence[int], *, after_gap: bool) -> int:
        """Reads a header or a row of data, and the `lone` cells above it. Returns how many rows it took."""
        row, section = self._grid.rows[at], self._section
        header = self._header_at(
            at, is_set_apart=after_gap or bool(lone and section and not any(section.header))
        )
        if header or not section or (after_gap and self._is_another_table(section, at)):
            names = self._with_names_kept(*header, at) if header else [""] * len(row.cells)
            self._start_section(names)
        self._read_lone_cells(lone, above_header=header is not None)
        if header:
            return header[1]
        self._add_row(row)
        return 1

    def _header_at(self, at: int, *, is_set_apart: bool) -> tuple[list[str], int] | None:
        row, section = self._grid.rows[at], self._section
        if not section:
            return self._grid.header_at(at, first=True)
        if row.cells[1:] == section.header[1:]:
            return list(row.cells), 1
        repeats = any(cell and cell == name for cell, name in zip(row.cells, section.header, strict=True))
        could_be = is_set_apart or row.strong or repeats or sum(map(is_column_name, row.cells[:3])) > 1
        return self._grid.header_at(at, first=False) if could_be and section.rows else None

    def _with_names_kept(self, header: list[str], height: int, at: int) -> list[str]:
        """Fills a second header's empty cells from the header before it, where the column's data is of the
        same kind.

        After "BIKES | Service | Price", the header "E-BIKES | Motor check | " keeps "Price".
        """
        if not self._section:
            return header
        above, below = self._section.rows[-LOOKAHEAD:], self._grid.data_from(at + height)
        return [
            earlier
            if column
            and not name
            and usual_kind(above, column) is usual_kind(below, column) is not Kind.EMPTY
            else name
            for column, (name, earlier) in enumerate(zip(header, self._section.header, strict=True))
        ]

    def _start_section(self, header: list[str]) -> None:
        if not self._section or list(map(keyword, header)) != list(map(keyword, self._section.header)):
            self._open.clear()
            self._section = Section(header, title=self._title, caption=self._caption)
            self._parts.append(self._section)

    def _is_another_table(self, section: Section, at: int) -> bool:
        """Says whether the rows from `at` are a table of their own, such as opening hours below prices."""
        earlier, block = section.rows[-LOOKAHEAD:], self._grid.data_from(at)
        if not earlier or not block or not any(section.header):
            return False
        if starts_with_day(block[0].cells[0]) and not starts_with_day(earlier[-1].cells[0]):
            return True
        columns = [
            column for column in range(len(section.header)) if usual_kind(earlier, column) is Kind.AMOUNT
        ]
        kinds = {kind_of(row.cells[column]) for row in block for column in columns}
        return bool(columns) and Kind.AMOUNT not in kinds

    def _read_lone_cells(self, lone: Sequence[int], *, above_header: bool) -> None:
        """Reads each lone cell above a row as a note, an item with no price, or a category."""
        grid, outer = self._grid, 0
        for position, at in enumerate(lone, 1):
            prominence = grid.prominence(at)
            ends_table = position < len(lone) and grid.after_gap(at + 1) and not grid.after_gap(at)
            # In plain type, "Cake of the day £4" and "All prices include VAT" are no categories.
            is_remark = ends_table or is_general_note(grid.lone[at]) or MONEY.search(grid.lone[at])
            if not is_label(grid.lone[at]) or (is_remark and not prominence):
                self._add_notes([at])
            elif not prominence and (len(lone) - position > 1 or (not above_header and self._is_item(at))):
                self._add_row(grid.rows[at])
            else:
                # A category closes the open ones that are no more prominent, except those directly above it:
                # "Drinks" then "Hot" nests, even if both look the same.
                while len(self._open) > outer and self._open[-1][0] <= prominence:
                    self._open.pop()
                self._open.append((prominence, grid.lone[at]))
                outer = len(self._open)

    def _is_item(self, at: int) -> bool:
        """Tells an item with no price, such as "Cruffin" among bold categories, from a category."""
        if self._has_styled_labels:
            return not self._has_nested_labels
        has_no_categories = bool(self._section and self._section.rows) and not self._open
        return has_no_categories and not self._grid.after_gap(at) and not is_lead_in(self._grid.lone[at])

    def _without_description(self, lone: range) -> range:
        """Adds a lone cell that describes the row above to that row. Returns the other lone cells."""
        grid, rows = self._grid, self._section.rows if self._section else []
        follows_row = bool(lone and rows) and rows[-1] is grid.rows[lone[0] - 1]
        if not follows_row or grid.after_gap(lone[0]) or grid.prominence(lone[0]):
            return lone
        above, text = rows[-1], grid.lone[lone[0]]
        column = grid.rows[lone[0]].cells.index(text)
        # A web shop's export repeats an item's id on a row of its own for each further picture.
        if text == above.cells[column]:
            return lone[1:]
        # A lone cell far to the right is the rest of the cell above it.
        if any(above.cells[: max(0, column - 1)]):
            above.cells[column] = f"{above.cells[column]} {text}".strip()
            return lone[1:]
        is_wordy = not is_label(text) or "," in text or word_count(text) > 3
        if text[0].islower() or (self._has_descriptions and (is_wordy or len(lone) > 1)):
            above.cells = [*above.cells, text]
            return lone[1:]
        return lone

    def _add_row(self, row: TableRow) -> None:
        if self._section:
            self._section.rows.append(row)
            self._section.categories.append(tuple(label for _, label in self._open))

    def _add_notes(self, indexes: Sequence[int]) -> None:
        if indexes:
            remarks = notes([self._grid.rows[at] for at in indexes])
            for remark in remarks:
                if is_lone_price(remark.text):
                    remark.doubt = NAME_UNKNOWN
                else:
                    remark.is_note = len(remarks) <= _MAX_NOTES
            self._parts.append(remarks)
