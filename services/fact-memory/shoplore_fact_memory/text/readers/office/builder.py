"""Makes an outline of a document's blocks, and lists what it leaves out."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from shoplore_fact_memory.text.outline.headings import with_informal_headings
from shoplore_fact_memory.text.outline.lines import with_aligned_tables, with_typed_bullets
from shoplore_fact_memory.text.outline.nodes import Break, Gap, Heading, Paragraph, Table
from shoplore_fact_memory.text.outline.shapes import (
    has_words,
    is_fragment,
    is_price_line,
    is_question,
    squeezed,
    without_leaders,
)
from shoplore_fact_memory.text.readers.contents import Format, Skip
from shoplore_fact_memory.text.readers.document import Document, place_detail, row_of_a_table
from shoplore_fact_memory.text.readers.spans import SpanningCell, as_lines, holds_entries, table_of
from shoplore_fact_memory.text.readers.styled import Run, omissions, partly, shown_text

from .blocks import Block, Cell, Grid, Omitted, Text

_MAX_HEADING = 80


class Builder:
    def __init__(self, format_: Format) -> None:
        self._document = Document(format_, [])
        self._nodes = self._document.outline
        # The paragraph's number or, in a presentation, the slide's.
        self._number = 0
        self._counts_slides = False
        self._heading = ""
        self._gap = Gap.PARAGRAPH
        # The nesting level and indent of each open list.
        self._lists: list[tuple[int, int]] = []
        self._label_indent: int | None = None

    def add(self, blocks: Sequence[Block]) -> None:
        for block in blocks:
            if isinstance(block, Text):
                self._add_text(block)
            elif isinstance(block, Grid):
                self._add_grid(block)
            else:
                self._skip(block.reason)

    def add_slide(self, blocks: Sequence[Block]) -> None:
        self._counts_slides, self._heading = True, ""
        self._number += 1
        self._nodes.append(Break(1))
        self.add(blocks)

    def finish(self, margins: Sequence[Block] = ()) -> Document:
        """`margins` are the page headers and footers, which speak of the whole document."""
        document = self._document
        lines = [self._line_of(block) for block in margins]
        document.outline = with_informal_headings(with_aligned_tables(self._nodes))
        document.add_margins([line for text in lines for line in text.split("\n")], self._number)
        return document

    def _skip(self, reason: str, row: int = 0) -> None:
        detail = row_of_a_table(row) if row else place_detail(max(self._number, 1), self._document.format)
        self._document.skipped.append(Skip(row or self._number, reason, self._heading, detail))

    def _shown(self, runs: Sequence[Run], row: int = 0) -> list[Run]:
        """Returns the visible runs, with an anchor for each note, and lists the others as left out."""
        shown = [run for run in runs if not run.look.omitted]
        rest = shown_text(run for run in shown if not run.is_note).strip()
        reasons = omissions(runs)
        # If an item's name is struck out, its price goes too, or it would pass to the item above.
        lost_name = any(run.look.omitted and re.search(r"[^\W\d]{3}", run.text) for run in runs)
        if reasons and (not has_words(rest) or (lost_name and not row and is_price_line(rest))):
            shown = []
        for reason in reasons:
            self._skip(partly(reason) if shown or row else reason, row)
        anchors = self._document.anchors
        return [Run(anchors.add(run.text)) if run.is_note else run for run in shown]

    def _add_text(self, block: Text) -> None:
        if any(has_words(run.text) for run in block.runs) and not self._counts_slides:
            self._number += 1
        runs = self._shown(block.runs)
        text = shown_text(runs)
        if not has_words(text):
            self._gap = Gap.BLANK
            return
        # A dish and its price may be set in a heading's style, and so may a whole paragraph.
        is_priced = is_price_line(without_leaders(text).strip().rpartition("\t")[2])
        is_short = len(text) <= _MAX_HEADING or is_fragment(text, 20) or is_question(text.strip())
        if block.heading is not None and is_short and not is_priced:
            self._heading = squeezed(text)
            self._nodes.append(Heading(self._heading, block.heading, self._number))
            self._lists.clear()
            return
        for index, line in enumerate(_lines(runs)):
            paragraph = replace(line, number=self._number, gap=Gap.LINE if index else self._gap)
            paragraph.bold |= block.heading is not None and is_short
            if not index and block.list_level is not None:
                # A bold numbered line is a section's heading.
                paragraph.bullet, paragraph.sign = not (paragraph.bold and block.label), block.label
            paragraph = with_typed_bullets(paragraph)
            paragraph.depth = self._depth(block, paragraph.bullet, continues=index > 0)
            if not paragraph.depth:
                paragraph.depth = self._depth_under_label(paragraph, block.indent)
            if paragraph.text:
                self._nodes.append(paragraph)
        self._gap = Gap.PARAGRAPH

    def _depth(self, block: Text, bullet: bool, *, continues: bool) -> int:
        if not bullet:
            if self._lists and (continues or block.indent > self._lists[-1][1]):
                return len(self._lists) + 1
            self._lists.clear()
            return 0
        position = (block.list_level or 0, block.indent)
        while self._lists and self._lists[-1] > position:
            self._lists.pop()
        if not self._lists or self._lists[-1] < position:
            self._lists.append(position)
        return len(self._lists)

    def _depth_under_label(self, paragraph: Paragraph, indent: int) -> int:
        """Nests a plain paragraph that is indented below a short one."""
        if self._label_indent is not None and indent > self._label_indent and not paragraph.bold:
            return 1
        self._label_indent = indent if is_fragment(paragraph.text, 4) and not paragraph.bold else None
        return 0

    def _add_grid(self, grid: Grid) -> None:
        self._lists.clear()
        if not _is_layout(grid):
            self._nodes.append(self._table(grid))
            return
        for row in grid.rows:
            for cell in row:
                self.add(cell.blocks)
                self._nodes.append(Break())

    def _table(self, grid: Grid) -> Table:
        rows = []
        for number, row in enumerate(grid.rows, 1):
            name = next((runs for cell in row if (runs := _filled_runs(cell.blocks))), [])
            if name and all(run.look.omitted for run in name):
                # Without its name, the row's price would pass to the item above.
                self._skip(name[0].look.omitted, number)
                rows.append([SpanningCell("", cell.columns, cell.rows) for cell in row])
            else:
                rows.append([self._cell(cell, number) for cell in row])
        return table_of(rows)

    def _cell(self, cell: Cell, row: int) -> SpanningCell:
        text = "\n".join(filter(None, (self._line_of(block, row) for block in cell.blocks)))
        is_bold = all(run.look.bold for run in _filled_runs(cell.blocks))
        first = next((block for block in cell.blocks if isinstance(block, Text)), Text([]))
        typed = shown_text(first.runs)
        indent = 2 * first.indent + len(typed) - len(typed.lstrip())
        return SpanningCell(text, cell.columns, cell.rows, cell.is_header or is_bold, indent)

    def _line_of(self, block: Block, row: int = 0) -> str:
        if isinstance(block, Text):
            return shown_text(self._shown(block.runs, row)).strip()
        if isinstance(block, Grid):
            return as_lines(self._table(block))
        if row:
            self._skip(block.reason, row)
        return ""


def _filled_runs(blocks: Sequence[Block]) -> list[Run]:
    texts = (block for block in blocks if isinstance(block, Text))
    return [run for text in texts for run in text.runs if has_words(run.text) and not run.is_note]


def _lines(runs: Sequence[Run]) -> Iterator[Paragraph]:
    """Splits a paragraph at its line breaks, and gives each line the look that all of its words share."""
    lines: list[list[Run]] = [[]]
    for run in runs:
        for index, part in enumerate(run.text.split("\n")):
            if index:
                lines.append([])
            lines[-1].append(Run(part, run.look))
    for line in lines:
        worded = [run.look for run in line if has_words(run.text)]
        if looks := [look for look in worded if not look.raised] or worded:
            yield Paragraph(
                without_leaders(shown_text(line)).strip(),
                0,
                bold=all(look.bold for look in looks),
                italic=all(look.italic for look in looks),
                size=min(look.size for look in looks),
            )


def _is_layout(grid: Grid) -> bool:
    """Says whether a table only places text on the page, as a two-column menu's does."""
    cells = [cell for row in grid.rows for cell in row]
    blocks = [block for cell in cells for block in cell.blocks if not isinstance(block, Omitted)]
    texts = [
        [
            "\n".join(shown_text(each.runs) for each in cell.blocks if isinstance(each, Text)).strip()
            for cell in row
        ]
        for row in grid.rows
    ]
    if len(cells) == len(texts) or (len(texts) == 1 and len(blocks) > len(cells)) or holds_entries(texts):
        return True
    has_header = (
        len(texts) > 1 and len(texts[0]) > 1 and all(text and is_fragment(text, 3) for text in texts[0])
    )
    has_table = any(isinstance(block, Grid) for block in blocks)
    has_headings = any(isinstance(block, Text) and block.heading is not None for block in blocks)
    is_roomy = len(blocks) >= 3 * len(cells)
    return len(texts) <= 3 and (has_headings or is_roomy or (has_table and not has_header))
