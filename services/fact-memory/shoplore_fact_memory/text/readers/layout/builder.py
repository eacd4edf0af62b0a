"""Builds an outline from runs of lines: each is a table, entries of a price list, or paragraphs."""

import re
from collections.abc import Collection, Mapping, Sequence
from itertools import chain, pairwise

from shoplore_common.i18n import _
from shoplore_fact_memory.text.outline.headings import with_informal_headings
from shoplore_fact_memory.text.outline.lines import with_typed_bullets
from shoplore_fact_memory.text.outline.nodes import Heading, Node, Paragraph, Table
from shoplore_fact_memory.text.outline.shapes import MONEY, has_words, is_fragment
from shoplore_fact_memory.text.outline.vocabulary import is_a

from . import entries, loose_lines, tables
from .columns import Flow
from .doubts import mark_doubts, mark_tangled_pages
from .list_headings import LARGE, headings_in
from .list_lines import NUMBERED, ListLine, list_lines
from .page import Fragment, Line, Page
from .paragraphs import Column, Prose
from .price_lists import WHICH_ITEM, Entry, entries_in
from .sections import Sections

# An unpriced line above a description is an item up to this many times the body's size, then a heading.
_ITEM_SIZE = 1.45
# Type this many times the usual size is a title or a slogan.
_TITLE = 1.6


class Builder:
    def __init__(self, body_size: float, *, is_price_list: bool) -> None:
        """A price list's headings are nested by `Sections`. Other documents' are
        left to `outline.headings`.
        """
        self._body_size, self._is_price_list = body_size, is_price_list
        self._nodes: list[Node] = []
        self._prose, self._sections = Prose(self._nodes), Sections(self._nodes)
        self._in_contents = False
        # The names of the columns of prices. They last until the next heading, over the end of a page.
        self._labels: list[Fragment] = []

    def outline(self) -> list[Node]:
        mark_tangled_pages(self._nodes)
        nodes = [
            with_typed_bullets(node) if isinstance(node, Paragraph) and not node.name_end else node
            for node in self._nodes
        ]
        nodes = [node for node in nodes if not isinstance(node, Paragraph) or has_words(node.text)]
        return nodes if self._is_price_list else with_informal_headings(nodes)

    def add(self, flow: Flow, page: Page) -> None:
        """Adds a flow's tables and the lines around them. A table may go on from the flow before."""
        lines = [line for line in flow.lines if not self._is_contents(line, page)]
        column = Column(lines, page)
        done = 0
        for start, end in tables.stretches(lines, page.rules, self._body_size):
            above = self._nodes[-1] if self._nodes and start == 0 else None
            width = len(above.rows[0].cells) if isinstance(above, Table) else 0
            if rows := tables.rows_of(lines[start:end], page, continues=width):
                self._add_lines(lines[done:start], flow, column, page, above_table=lines[start:end])
                if isinstance(above, Table) and len(rows[0].cells) == width:
                    above.rows += rows
                else:
                    if start == 0:
                        is_headed = lines[0].size > LARGE * self._body_size
                        self._sections.start_flow(flow, page.number, opens_with_entry=not is_headed)
                    self._nodes.append(Table(rows))
                    self._sections.note_content(is_entry=True)
                done = end
                self._labels = entries.labels_beyond(lines[start], list_lines(lines[end : end + 6], page))
        self._add_lines(lines[done:], flow, column, page)

    def _is_contents(self, line: Line, page: Page) -> bool:
        """Says whether a line belongs to a table of contents."""
        is_entry = self._in_contents and re.search(r"\s\d{1,3}$", line.text) is not None
        self._in_contents = is_entry or is_a("contents_headings", line.text)
        if self._in_contents:
            page.leave_out(_("It is a table of contents."))
        return self._in_contents

    def _add_lines(
        self, lines: Sequence[Line], flow: Flow, column: Column, page: Page, above_table: Sequence[Line] = ()
    ) -> None:
        if not lines:
            return
        at_top = lines[0] is flow.lines[0]
        listed = list_lines(lines, page)
        if not self._is_price_list and not any(map(_is_plainly_entry, listed)):
            self._prose.add(lines, column, page.number, at_top=at_top)
            return
        lines, labels = entries.without_labels(listed)
        listed = list_lines(lines, page)
        # The rows of a table below show which line is its heading.
        with_table = list_lines([*lines, *above_table[1:4]], page) if above_table else listed
        items = loose_lines.unpriced_items(listed, _ITEM_SIZE * self._body_size)
        in_items = {at for start, end in items.items() for at in range(start, end)}
        reaches = headings_in(with_table, self._body_size)
        headings = {at: end for at, end in reaches.items() if at < len(lines) and at not in in_items}
        found = entries_in(listed, {*headings, *in_items})
        mark_doubts(listed, found, headings)
        if at_top:
            self._sections.start_flow(
                flow, page.number, opens_with_entry=_opens_with_entry(listed, found, headings)
            )

        paragraphs = entries.paragraphs(
            listed, found, self._labels_in_force(len(lines), labels, headings), page.number
        )
        written = {
            (each.start, each.end): paragraph for each, paragraph in zip(found, paragraphs, strict=True)
        }
        written |= {
            (start, end): loose_lines.item(listed[start:end], page.number) for start, end in items.items()
        }
        edges = {0, len(lines), *chain(*written), *headings, *(at + 1 for at in headings)}
        # For the line at which a heading's list ends (an entry as prominent as it), the depth to close there.
        ends: dict[int, int] = {}
        for start, end in pairwise(sorted(edges)):
            if (start, end) in written:
                self._add_entry(written[start, end], closes=ends.get(start))
            elif start in headings and (self._is_price_list or listed[start].prices):
                self._add_heading(listed, start, start - 1 in headings, flow, page)
                if headings[start] > end and not page.is_picture:
                    ends.setdefault(headings[start], self._sections.depth)
            else:
                self._add_loose(listed[start:end], column, page, at_top=at_top and start == 0)

    def _labels_in_force(
        self, length: int, labels: Mapping[int, list[Fragment]], headings: Collection[int]
    ) -> list[list[Fragment]]:
        """Returns the names of the price columns for each line. They may stand just above their heading."""
        in_force = []
        for at in range(length):
            self._labels = labels.get(at, [] if at in headings and at - 1 not in labels else self._labels)
            in_force.append(self._labels)
        return in_force

    def _add_entry(self, entry: Paragraph, *, closes: int | None) -> None:
        if closes:
            self._sections.close(closes)
        entry.size = self._body_size
        self._nodes.append(entry)
        self._sections.note_content(is_entry=True)

    def _add_heading(
        self, listed: Sequence[ListLine], at: int, follows_heading: bool, flow: Flow, page: Page
    ) -> None:
        line, last = listed[at], self._nodes[-1] if self._nodes else None
        text = line.cells[0].strip(" -–—~•|*+")
        if line.style.size > _TITLE * self._body_size:
            # Otherwise a title such as "Hungry?" would be a question, with the whole menu as its answer.
            text = text.rstrip("? ")
        is_wrapped = follows_heading and line.gap < 0.5 and line.style.is_like(listed[at - 1].style)
        if is_wrapped and isinstance(last, Heading):
            last.text += f" {text}"
        else:
            self._sections.add_heading(Heading(text, 0, page.number, doubt=line.line.doubt), line.style, flow)
        if line.prices:
            rest = " ".join([*line.cells[1:], *(price.text for price in line.prices), *line.remarks])
            self._nodes.append(Paragraph(rest, page.number, name_end=len(rest), doubt=WHICH_ITEM))

    def _add_loose(self, listed: Sequence[ListLine], column: Column, page: Page, *, at_top: bool) -> None:
        """Adds lines that are neither entries nor headings."""
        if not self._is_price_list:
            self._prose.add([each.line for each in listed], column, page.number, at_top=at_top)
            return
        first = len(self._nodes)
        for start, end in loose_lines.blocks(listed):
            block = listed[start:end]
            if block[0].style.size > LARGE * self._body_size:
                self._sections.pass_line(block[0].style)
            if card := loose_lines.card(block, page.number, is_alone=len(block) == column.length):
                self._nodes.append(card)
            else:
                lines = [each.line for each in block]
                self._prose.add(lines, Column(lines, page), page.number, at_top=at_top and not start)
        for node in (each for each in self._nodes[first:] if isinstance(each, Paragraph)):
            if "\t" in node.text and MONEY.search(node.text):
                node.doubt = node.doubt or WHICH_ITEM
            # In a menu, "12." is an allergen's code or an order number. `name_end` stops it being dropped as
            # a bullet.
            if NUMBERED.match(node.text):
                node.name_end, node.depth = len(node.text), 0
        self._sections.note_content(is_entry=False)


def _is_plainly_entry(line: ListLine) -> bool:
    """Says whether a line is clearly a name and a price, and not prose that happens to end in a price."""
    is_set_apart = len(line.line.fragments) > 1 or not line.cells
    return bool(line.prices) and (is_set_apart or (is_fragment(line.words) and not line.words[0].islower()))


def _opens_with_entry(listed: Sequence[ListLine], found: Sequence[Entry], headings: Collection[int]) -> bool:
    """Says whether a flow starts with an entry, perhaps after the end of the last column's description."""
    if not found or min(headings, default=len(listed)) < found[0].start:
        return False
    name = listed[found[0].start].style
    return all(name.stands_out_from(line.style) for line in listed[: found[0].start])
