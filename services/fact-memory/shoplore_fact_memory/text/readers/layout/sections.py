"""Nests the headings of a menu or price list.

On a designed page, size says little about rank: a shop's name is large, and no two headings need match. Wrong
nesting would store "Desserts, Wine: Merlot", while none would only lose a label. So a heading is closed
unless it clearly holds what follows.
"""

from dataclasses import dataclass

from shoplore_fact_memory.text.outline.nodes import INFORMAL_LEVEL, Break, Heading, Node

from .columns import Flow
from .list_lines import Style

# A heading with entries of its own takes subheadings only if it stands out this much. See `Style.above`.
_FAR_ABOVE = 2.4
# The same, for a heading from an earlier page that has no entries yet. Also, a heading that stands out this
# much from another's first subheading is not its second.
_CLEARLY_ABOVE = 1.5


@dataclass(slots=True)
class _Open:
    """A heading whose section has not ended yet."""

    style: Style
    page: int
    column: tuple[int, ...]
    has_entries: bool = False
    has_text: bool = False
    first_child: Style | None = None


class Sections:
    def __init__(self, nodes: list[Node]) -> None:
        self._nodes = nodes
        self._open: list[_Open] = []

    @property
    def depth(self) -> int:
        return len(self._open)

    def start_flow(self, flow: Flow, page: int, *, opens_with_entry: bool) -> None:
        """Closes the sections that do not go on into a new column or page.

        A list goes on if the flow opens with an entry. A heading above the columns holds for all of them.
        """
        if self._open and self._open[-1].has_entries and opens_with_entry:
            is_below_columns = self._open[-1].page == page and self._open[-1].column and not flow.column
            if not is_below_columns:
                return
        while self._open and not self._covers(last := self._open[-1], flow, page):
            if not (last.column or last.has_text or last.has_entries):
                return
            self.close(self.depth)

    def pass_line(self, style: Style) -> None:
        """Ends the open list at a line as large as its heading, even if that line is no heading itself."""
        if self._open and self._open[-1].has_entries and style.size >= 0.95 * self._open[-1].style.size > 0:
            self.close(self.depth)

    def add_heading(self, heading: Heading, style: Style, flow: Flow) -> None:
        while self._open and not self._is_parent(self._open[-1], style, flow, heading.number):
            self._open.pop()
        if self._open:
            self._open[-1].first_child = self._open[-1].first_child or style
        self._open.append(_Open(style, heading.number, flow.column))
        heading.level = INFORMAL_LEVEL + len(self._open)
        self._nodes.append(heading)

    def note_content(self, *, is_entry: bool) -> None:
        if self._open:
            self._open[-1].has_entries |= is_entry
            self._open[-1].has_text = not is_entry and not self._open[-1].has_entries

    def close(self, depth: int) -> None:
        """Ends the sections of this depth and deeper."""
        if depth <= len(self._open):
            del self._open[depth - 1 :]
            self._nodes.append(Break(INFORMAL_LEVEL + depth))

    def _is_parent(self, parent: _Open, style: Style, flow: Flow, page: int) -> bool:
        lead = parent.style.above(style)
        if parent.first_child and style.above(parent.first_child) > _CLEARLY_ABOVE:
            return False
        if not self._covers(parent, flow, page):
            return not parent.column and not parent.has_entries and lead > _CLEARLY_ABOVE
        if parent.has_entries:
            return lead > _FAR_ABOVE
        return parent.style.stands_out_from(style)

    @staticmethod
    def _covers(heading: _Open, flow: Flow, page: int) -> bool:
        """Says whether a flow is on the heading's page, and in its column or one within it."""
        return heading.page == page and flow.column[: len(heading.column)] == heading.column
