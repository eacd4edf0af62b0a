"""Builds an outline from runs of lines: each is a table, entries of a price list, or paragraphs."""

import re
from collections.abc import Sequence
from statistics import median_high

from shoplore_fact_memory.text.outline.headings import with_informal_headings
from shoplore_fact_memory.text.outline.lines import with_typed_bullets
from shoplore_fact_memory.text.outline.nodes import Break, Heading, Node, Paragraph, Table
from shoplore_fact_memory.text.outline.shapes import has_words
from shoplore_fact_memory.text.outline.vocabulary import is_a

from . import entries, tables
from .list_lines import ListLine, list_lines
from .page import Fragment, Line, Page
from .paragraphs import Column, Prose
from .price_lists import PriceList, price_list

# A heading with prices of its own is closed by the next one, unless that is less than this share of its size.
_SUBHEADING = 0.75
# Stands for the level of the heading above, which is not known until all are ranked.
_LAST_HEADING = -1


class Builder:
    def __init__(self, body_size: float) -> None:
        self._body_size = body_size
        self._nodes: list[Node] = []
        self._prose = Prose(self._nodes)
        self._in_contents = False
        # The names of the columns of prices. They last until the next heading, over the end of a page.
        self._labels: list[Fragment] = []
        # The last heading of a price list, if entries stand directly below it.
        self._priced_heading: Paragraph | None = None
        self._heading: Paragraph | None = None

    def outline(self) -> list[Node]:
        nodes = (with_typed_bullets(node) if _is_text(node) else node for node in self._nodes)
        result = with_informal_headings(
            [each for each in nodes if not isinstance(each, Paragraph) or has_words(each.text)]
        )
        level = Break().level
        for node in result:
            if isinstance(node, Heading):
                level = node.level
            elif isinstance(node, Break) and node.level == _LAST_HEADING:
                node.level = level
        return result

    def add(self, lines: Sequence[Line], page: Page) -> None:
        lines = [line for line in lines if not self._is_contents(line, page)]
        column = Column(lines, page)
        done = 0
        for start, end in tables.stretches(lines, page.rules, self._body_size):
            above = self._nodes[-1] if self._nodes and start == 0 else None
            width = len(above.rows[0].cells) if isinstance(above, Table) else 0
            if rows := tables.rows_of(lines[start:end], page, continues=width):
                self._add_lines(lines[done:start], column, page, at_top=done == 0)
                if isinstance(above, Table) and len(rows[0].cells) == width:
                    above.rows += rows
                else:
                    self._nodes.append(Table(rows))
                done = end
        self._add_lines(lines[done:], column, page, at_top=done == 0)

    def _is_contents(self, line: Line, page: Page) -> bool:
        """Says whether a line belongs to a table of contents."""
        is_entry = self._in_contents and re.search(r"\s\d{1,3}$", line.text) is not None
        self._in_contents = is_entry or is_a("contents_headings", line.text)
        if self._in_contents:
            page.leave_out("It is a table of contents.")
        return self._in_contents

    def _add_lines(self, lines: Sequence[Line], column: Column, page: Page, *, at_top: bool) -> None:
        listed = list_lines(lines, page)
        if not any(each.prices for each in listed):
            self._prose.add(lines, column, page.number, at_top=at_top)
            return
        lines, labels = _without_labels(listed)
        listed = list_lines(lines, page)
        found = price_list(listed)
        in_force = []
        for at in range(len(lines)):
            self._labels = labels.get(
                at, [] if at in found.headings and at - 1 not in labels else self._labels
            )
            in_force.append(self._labels)
        written = entries.paragraphs(listed, found.entries, in_force, page)
        starts = {entry.start: (entry.end, each) for entry, each in zip(found.entries, written, strict=True)}
        self._add_list(listed, found, starts, column, page)

    def _add_list(
        self,
        listed: Sequence[ListLine],
        found: PriceList,
        starts: dict[int, tuple[int, Paragraph]],
        column: Column,
        page: Page,
    ) -> None:
        name_size = median_high([listed[start].style.size for start in starts] or [self._body_size])
        stops = sorted({*starts, *found.headings, *filter(None, found.headings.values()), len(listed)})
        at = 0
        while at < len(listed):
            if at in found.headings.values():
                self._nodes.append(Break(_LAST_HEADING))
            if at in starts:
                at, paragraph = starts[at]
                paragraph.size = self._body_size
                self._nodes.append(paragraph)
                self._priced_heading = self._heading
            elif at in found.headings:
                self._add_heading(
                    listed[at], page, is_wrapped=at - 1 in found.headings and listed[at].gap < 0.4
                )
                at += 1
            else:
                end, first = next(stop for stop in stops if stop > at), len(self._nodes)
                self._prose.add([each.line for each in listed[at:end]], column, page.number, at_top=at == 0)
                if len(starts) > 1:
                    self._settle(self._nodes[first:], name_size)
                at = end

    def _add_heading(self, line: ListLine, page: Page, *, is_wrapped: bool) -> None:
        size, above = line.style.size, self._priced_heading
        if is_wrapped and self._heading and self._heading is self._nodes[-1] and self._heading.size == size:
            self._heading.text += f" {line.words}"
            return
        if above and self._body_size * 1.08 < size < above.size <= size / _SUBHEADING:
            size = above.size
        text = line.words.strip(" -–—~•|")
        self._heading = Paragraph(text, page.number, bold=True, size=size, doubt=line.line.doubt)
        self._priced_heading = None
        self._nodes.append(self._heading)

    def _settle(self, loose: Sequence[Node], name_size: float) -> None:
        """Keeps a line that only looks like the entries' names from being taken for a heading by its size."""
        for node in loose:
            if isinstance(node, Paragraph) and self._body_size < node.size <= 1.08 * name_size:
                node.size = self._body_size


def _is_text(node: Node) -> bool:
    return isinstance(node, Paragraph) and not node.name_end


def _without_labels(listed: Sequence[ListLine]) -> tuple[list[Line], dict[int, list[Fragment]]]:
    """Takes the names of price columns out of the lines. Returns them by the line from which they apply."""
    lines: list[Line] = []
    labels = {}
    for at, each in enumerate(listed):
        found = (
            entries.column_labels(each.line, listed[at + 1 : at + 8])
            if _may_label(each, listed[at + 1 : at + 8])
            else []
        )
        if found:
            labels[len(lines)] = found
        if rest := each.line.fragments[: len(each.line.fragments) - len(found)]:
            lines.append(Line(rest))
    return lines, labels


def _may_label(line: ListLine, below: Sequence[ListLine]) -> bool:
    """Figures such as "12" and "16" name columns only above plain prices."""
    return not line.prices or (
        any(entries.is_price(price.text) for each in below for price in each.prices) and len(line.prices) > 1
    )
