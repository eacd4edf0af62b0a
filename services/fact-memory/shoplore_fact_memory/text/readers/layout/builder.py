"""Builds an outline from runs of lines: each is a table, entries of a price list, or paragraphs."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

from shoplore_fact_memory.text.outline.headings import with_informal_headings
from shoplore_fact_memory.text.outline.lines import with_typed_bullets
from shoplore_fact_memory.text.outline.nodes import Heading, Node, Paragraph, Table
from shoplore_fact_memory.text.outline.shapes import BULLET, MONEY, has_digit, has_words, word_count
from shoplore_fact_memory.text.outline.vocabulary import is_a

from . import entries, tables
from .columns import Flow
from .doubts import mark_doubts, mark_tangled_pages
from .list_headings import LARGE, headings_in
from .list_lines import NUMBERED, ListLine, list_lines
from .page import Fragment, Line, Page
from .paragraphs import Column, Prose
from .price_lists import WHICH_ITEM, Entry, entries_in
from .sections import Sections

# Centred lines that are this short together say one thing: "Mondays", "2 for 1", "on pizza".
_MAX_CARD = 90
# Type this many times the usual size is a title or a slogan.
_TITLE = 1.6


class Builder:
    def __init__(self, body_size: float, *, is_price_list: bool) -> None:
        """The headings of a document that is no price list are ranked like those of any other format."""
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
                        self._sections.start_flow(flow, page.number, opens_with_entry=True)
                    self._nodes.append(Table(rows))
                    self._sections.note_content(is_entry=True)
                done = end
        self._add_lines(lines[done:], flow, column, page)

    def _is_contents(self, line: Line, page: Page) -> bool:
        """Says whether a line belongs to a table of contents."""
        is_entry = self._in_contents and re.search(r"\s\d{1,3}$", line.text) is not None
        self._in_contents = is_entry or is_a("contents_headings", line.text)
        if self._in_contents:
            page.leave_out("It is a table of contents.")
        return self._in_contents

    def _add_lines(
        self, lines: Sequence[Line], flow: Flow, column: Column, page: Page, above_table: Sequence[Line] = ()
    ) -> None:
        if not lines:
            return
        at_top = lines[0] is flow.lines[0]
        listed = list_lines(lines, page)
        if not self._is_price_list and not any(each.prices for each in listed):
            self._prose.add(lines, column, page.number, at_top=at_top)
            return
        lines, labels = entries.without_labels(listed)
        listed = list_lines(lines, page)
        # The rows of a table below show which line is its heading.
        with_table = list_lines([*lines, *above_table[1:4]], page) if above_table else listed
        headings = {
            at: end for at, end in headings_in(with_table, self._body_size).items() if at < len(lines)
        }
        found = entries_in(listed, headings)
        mark_doubts(listed, found, list(headings))
        in_force = []
        for at in range(len(lines)):
            self._labels = labels.get(at, [] if at in headings and at - 1 not in labels else self._labels)
            in_force.append(self._labels)
        written = dict(
            zip(
                (each.start for each in found),
                entries.paragraphs(listed, found, in_force, page.number),
                strict=True,
            )
        )
        if at_top:
            self._sections.start_flow(
                flow, page.number, opens_with_entry=_opens_with_entry(listed, found, headings)
            )

        # A heading ends at an entry that stands out as much as it does.
        ends: dict[int, int] = {}
        starts = sorted(
            {0, *written, *(each.end for each in found), *headings, *(at + 1 for at in headings), len(lines)}
        )
        for start, end in pairwise(starts):
            if start in written:
                if start in ends:
                    self._sections.close(ends[start])
                written[start].size = self._body_size
                self._nodes.append(written[start])
                self._sections.note_content(is_entry=True)
            elif start in headings and (self._is_price_list or listed[start].prices):
                depth = self._add_heading(listed, start, start - 1 in headings, flow, page)
                if headings[start] > start + 1 and not listed[start].style.is_estimate:
                    ends.setdefault(headings[start], depth)
            else:
                self._add_loose(listed[start:end], column, page, at_top=at_top and start == 0)

    def _add_heading(
        self, listed: Sequence[ListLine], at: int, follows_heading: bool, flow: Flow, page: Page
    ) -> int:
        line, last = listed[at], self._nodes[-1] if self._nodes else None
        text = line.cells[0].strip(" -–—~•|*+")
        if line.style.size > _TITLE * self._body_size:
            text = text.rstrip("? ")  # Otherwise the whole menu would be its answer.
        if (
            follows_heading
            and isinstance(last, Heading)
            and line.gap < 0.5
            and line.style.is_like(listed[at - 1].style)
        ):
            last.text += f" {text}"
            return self._sections.depth
        depth = self._sections.add_heading(
            Heading(text, 0, page.number, doubt=line.line.doubt), line.style, flow
        )
        if line.prices:
            rest = " ".join([*line.cells[1:], *(price.text for price in line.prices), *line.remarks])
            self._nodes.append(Paragraph(rest, page.number, name_end=len(rest), doubt=WHICH_ITEM))
        return depth

    def _add_loose(self, listed: Sequence[ListLine], column: Column, page: Page, *, at_top: bool) -> None:
        """Adds lines that are neither entries nor headings."""
        if not self._is_price_list:
            self._prose.add([each.line for each in listed], column, page.number, at_top=at_top)
            return
        first = len(self._nodes)
        for block in _blocks(listed):
            lines = [each.line for each in block]
            if block[0].style.size > LARGE * self._body_size:
                self._sections.pass_line(block[0].style)
            if _is_card(lines, is_alone=len(lines) == column.length):
                text = lines[0].text + "".join(
                    f"{' ' if each.goes_on or word_count(each.words) <= 3 else '; '}{each.words}"
                    for each in block[1:]
                )
                self._nodes.append(Paragraph(text, page.number, doubt=max(line.doubt for line in lines)))
            else:
                self._prose.add(
                    lines, Column(lines, page), page.number, at_top=at_top and block[0] is listed[0]
                )
        for node in self._nodes[first:]:
            if isinstance(node, Paragraph) and "\t" in node.text and MONEY.search(node.text):
                node.doubt = node.doubt or WHICH_ITEM
            # The numbers of a menu's list are the codes of its allergens, or what customers order by.
            if isinstance(node, Paragraph) and NUMBERED.match(node.text):
                node.name_end, node.depth = len(node.text), 0
        self._sections.note_content(is_entry=False)


def _opens_with_entry(listed: Sequence[ListLine], found: Sequence[Entry], headings: Collection[int]) -> bool:
    """The rest of a description from the column before may come first."""
    if not found or min(headings, default=len(listed)) < found[0].start:
        return False
    name = listed[found[0].start].style
    return all(name.stands_out_from(line.style) for line in listed[: found[0].start])


def _blocks(listed: Sequence[ListLine]) -> Iterator[Sequence[ListLine]]:
    starts = [at for at, line in enumerate(listed) if at and line.gap > 0.9]
    for start, end in pairwise([0, *starts, len(listed)]):
        yield listed[start:end]


def _is_card(lines: Sequence[Line], *, is_alone: bool) -> bool:
    if (
        len(lines) < 2
        or sum(len(line.text) for line in lines) > _MAX_CARD
        or any(len(line.fragments) > 1 for line in lines)
    ):
        return False
    size = max(line.size for line in lines)
    lefts, middles = [line.left for line in lines], [(line.left + line.right) / 2 for line in lines]
    is_label = (
        is_alone
        and len(lines) <= 3
        and not any(BULLET.match(line.text) for line in lines)
        and has_digit(lines[-1].text)
        and not has_digit(lines[0].text)
    )
    return is_label or max(middles) - min(middles) < min(size, (max(lefts) - min(lefts)) / 2)
