"""The outline that every reader produces, and the pieces that the splitter makes of it.

A node's `number` is where it stands in its file: a line, a row or a page.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import date
from enum import Enum, auto
from typing import NamedTuple

# Marked headings ("## Cats", Word's Heading 2) have levels 1 to 6. Informal ones, which are only bold, large
# or in capitals, start at this level and so nest inside the marked ones.
INFORMAL_LEVEL = 10
# A `Break` of this level ends every section, even the one that the document's title opened.
OUTERMOST = -10


class Gap(Enum):
    """What separates a paragraph from the one before it: a line break, a new paragraph or an empty line."""

    LINE = auto()
    PARAGRAPH = auto()
    BLANK = auto()


@dataclass(slots=True)
class Heading:
    text: str
    level: int
    number: int
    # The name of a sheet, or of a stored document's section. It is used exactly as written, and is never
    # taken for a question or for the document's title.
    is_name: bool = False
    # Why the owner should check it. The facts below the heading inherit this.
    doubt: str = ""


@dataclass(slots=True)
class Paragraph:
    """A paragraph, a line that stands alone, or a list item."""

    text: str
    number: int
    # 0 outside a list, 1 in a list, 2 in a list within that, and so on.
    depth: int = 0
    bullet: bool = False
    gap: Gap = Gap.PARAGRAPH
    bold: bool = False
    italic: bool = False
    # The font's size in points, or 0 if the format does not say.
    size: float = 0
    # The `number` of its last line, if it is wrapped over several.
    last: int = 0
    # For an entry of a menu or price list, the length of the name that it starts with.
    name_end: int = 0
    # Its bullet is a number.
    numbered: bool = False
    # Our sentence on why the owner should check it, such as "A digit was hard to read."
    doubt: str = ""
    # It qualifies the rows around it, as a page's footer or a remark below a table does.
    is_note: bool = False
    # It is already a finished fact, as a stored document's rows are, so it is neither cut nor joined.
    is_whole: bool = False
    # The last valid day of such a finished fact.
    until: str | date | None = None
    # The bullet, number or tick box that was typed before it.
    sign: str = ""

    @property
    def as_typed(self) -> str:
        return f"{self.sign} {self.text}" if self.sign else self.text


@dataclass(slots=True)
class TableRow:
    """Cells as their owner saw them. A merged cell's text is repeated in each cell that it covers."""

    cells: list[str]
    number: int
    # Marked as a header, or all in bold.
    strong: bool = False
    # The cells that a workbook stores as dates, by column.
    dates: dict[int, date] | None = None
    # As in `Paragraph`.
    doubt: str = ""
    # How far its first cell is indented, in spaces. One level of a spreadsheet's indent counts as two.
    indent: int = 0
    # One of its cells covers several columns.
    merged: bool = False


@dataclass(slots=True)
class Table:
    rows: list[TableRow]
    # True if the format guarantees that the first row is the header.
    has_header: bool = False
    # A whole sheet, which may hold titles, notes and several tables.
    is_sheet: bool = False
    # The sheet's title must go into its facts, because nothing else tells it from the other sheets.
    needs_title: bool = False
    # The sheet's name, if it is on one.
    place: str = ""


@dataclass(slots=True)
class Break:
    """Ends the open lists and lead-ins, and the sections of `level` or deeper. By default, no section."""

    level: int = 1_000


Node = Heading | Paragraph | Table | Break
TextNode = Heading | Paragraph | TableRow


def text_nodes(nodes: Iterable[Node]) -> Iterator[TextNode]:
    for node in nodes:
        if isinstance(node, Table):
            yield from node.rows
        elif not isinstance(node, Break):
            yield node


def texts_of(node: TextNode) -> list[str]:
    return node.cells if isinstance(node, TableRow) else [node.text]


def rewrite_texts(node: TextNode, change: Callable[[str], str]) -> None:
    if isinstance(node, TableRow):
        node.cells = list(map(change, node.cells))
        return
    text = change(node.text)
    if isinstance(node, Paragraph) and node.name_end and text != node.text:
        node.name_end = min(len(change(node.text[: node.name_end])), len(text))
    node.text = text


class CellSpan(NamedTuple):
    """Where a table's cell stands in the text of its row's fact, and the header of its column, if any."""

    start: int
    end: int
    column: str


@dataclass(frozen=True, slots=True)
class Piece:
    """The text of one fact, and where it came from.

    In "Cats: Booster: £68", `text[:key_end]` is "Cats: Booster", which finds the same row in the next
    edition. `text[bare_start:]` is "Booster: £68", the fact without its headings.
    """

    text: str
    key_end: int = 0
    bare_start: int = 0
    # Where the prefix ends. It is past `bare_start` only in an answer, whose prefix includes its question.
    prefix_end: int = field(default=0, compare=False)
    # The first and last line, row or page that it came from.
    number: int = field(default=0, compare=False)
    last: int = field(default=0, compare=False)
    # The sheet's name or the nearest heading.
    place: str = field(default="", compare=False)
    # The numbers of the headings and lead-ins above it.
    parents: tuple[int, ...] = field(default=(), compare=False)
    # The index in `Split.tables` of the table that it is a row of.
    table: int | None = field(default=None, compare=False)
    # The "Valid until" and "Status" cells of a row in a list of facts.
    until: str | date | None = field(default=None, compare=False)
    status: str | None = field(default=None, compare=False)
    # The sheet, headings, categories and lead-ins above it, outermost first.
    section: tuple[str, ...] = field(default=(), compare=False)
    is_note: bool = field(default=False, compare=False)
    doubt: str = field(default="", compare=False)
    cells: tuple[CellSpan, ...] = field(default=(), compare=False)

    def spliced(self, start: int, end: int, words: str) -> "Piece":
        """Returns the piece with `words` in place of `text[start:end]`, and its offsets moved to match."""

        def moved(offset: int) -> int:
            return offset if offset <= start else max(offset - end, 0) + start + len(words)

        return replace(
            self,
            text=self.text[:start] + words + self.text[end:],
            key_end=moved(self.key_end),
            bare_start=moved(self.bare_start),
            prefix_end=moved(self.prefix_end),
            cells=tuple(CellSpan(moved(cell.start), moved(cell.end), cell.column) for cell in self.cells),
        )


@dataclass(frozen=True, slots=True)
class FoundTable:
    """A table as the splitter understood it. `header` is empty if it has none."""

    place: str
    # The headings and titles above it, which may say whom it lists.
    caption: str
    header: list[str]
    rows: list[TableRow]
    dropped_columns: list[str]
    # Each row is a whole fact, under a header such as "Fact".
    holds_facts: bool
    # The `id()` of the `Table` node that it was found in. One node may hold several tables.
    source: int = 0


@dataclass(frozen=True, slots=True)
class LeftOut:
    """A line or row, or a part of one, that is in no fact. `place` is its sheet, if it is on one."""

    number: int
    reason: str
    place: str = ""
    is_row: bool = False


@dataclass(frozen=True, slots=True)
class Split:
    pieces: list[Piece] = field(default_factory=list)
    tables: list[FoundTable] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)
