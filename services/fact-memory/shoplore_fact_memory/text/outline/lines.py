"""Reads lines of text as people type them: wrapped or not, with any bullet, nested by indentation.

Markdown's own rules would misread them. It joins every pair of lines, and nests lists only at exact widths.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from shoplore_common.i18n import _

from .nodes import Gap, Node, Paragraph, Table, TableRow
from .shapes import (
    BULLET,
    CLAUSE_NUMBER,
    has_digit,
    is_capitals,
    is_fragment,
    is_lead_in,
    is_question,
    is_sentence,
    price_start,
    without_answer_marker,
)
from .vocabulary import is_a

# The widths, in characters, at which editors wrap text. A shorter or longer line was ended on purpose.
_MIN_WRAP, _MAX_WRAP = 40, 135
# A line was wrapped if it and the next line's first word fill this share of the block's widest line.
_FULL_SHARE = 0.85
# The less else shows that a line was wrapped, the longer it must be. The first length is enough with a
# clue such as a final comma, and the second is needed when a full line is the only clue.
_MIN_WRAP_WITH_CLUE = 25
_MIN_WRAP_WITHOUT_CLUE = 60
# A longer line is prose, whatever gaps it has.
_MAX_TABLE_LINE = 300
_COLUMN_GAP = re.compile(r" ?\t\s*+| {2,}+\s*+| \| ")
_COLUMN_UNKNOWN = _("This row has fewer values than the table has columns. Check which column each is in.")
_LABELLED = re.compile(r"[^\s:]+(?: [^\s:]+){0,2}:\s")


@dataclass(slots=True)
class Line:
    """A line without its indentation and bullet."""

    text: str
    number: int
    indent: int = 0
    bullet: bool = False
    gap: Gap = Gap.LINE
    sign: str = ""


def line_of(text: str, number: int, gap: Gap) -> Line:
    stripped = text.lstrip()
    indent = len(text[: len(text) - len(stripped)].expandtabs(4))
    bullet = BULLET.match(stripped)
    if not bullet:
        return Line(stripped.rstrip(), number, indent, gap=gap)
    return Line(stripped[bullet.end() :].rstrip(), number, indent, True, gap, bullet[0].strip())


def paragraphs(lines: Sequence[Line], *, typed: bool) -> Iterator[Paragraph]:
    """Joins wrapped lines into paragraphs, and works out each one's list depth from its indentation."""
    indents: list[tuple[int, bool]] = []
    for group in _unwrapped(lines, typed):
        first = group[0]
        # A bulleted line nests under a plain line of the same indentation.
        position = (first.indent, first.bullet)
        while indents and indents[-1] > position:
            indents.pop()
        if not indents or indents[-1] < position:
            indents.append(position)
        depth = len(indents) - 1 + indents[0][1]
        text = " ".join(line.text for line in group)
        last = group[-1].number
        paragraph = Paragraph(
            text,
            first.number,
            depth,
            first.bullet,
            first.gap,
            last=last,
            numbered=first.sign[:1].isdigit(),
            sign=first.sign,
        )
        yield paragraph if typed else _without_clause_number(paragraph)


def _unwrapped(lines: Sequence[Line], typed: bool) -> Iterator[list[Line]]:
    start = 0
    for end in range(1, len(lines) + 1):
        if end == len(lines) or lines[end].bullet or lines[end].gap is not Gap.LINE:
            yield from _groups(lines[start:end], typed)
            start = end


def _groups(block: Sequence[Line], typed: bool) -> Iterator[list[Line]]:
    """Groups the lines of a block that has no blank line or further bullet in it."""
    width = max(len(line.text) for line in block)
    # `finishes[i]`: a sentence ends on line i, or further down with only long lines on the way. That is true
    # of wrapped prose, and not of a list.
    finishes = [False] * (len(block) + 1)
    for index in reversed(range(len(block))):
        text = block[index].text
        closed = is_sentence(text) or is_lead_in(text) or is_question(text)
        finishes[index] = closed or (len(text) >= _MIN_WRAP and finishes[index + 1])
    group = [block[0]]
    for index, line in enumerate(block[1:], 1):
        if _continues(group, line, width, finishes[index], typed):
            group.append(line)
        else:
            yield group
            group = [line]
    yield group


def _continues(group: list[Line], line: Line, width: int, finishes: bool, typed: bool) -> bool:
    """Says whether a line continues the one above, as "Friday before." does from "Order by noon on the"."""
    first, above, text = group[0], group[-1].text, line.text
    if is_lead_in(above) or is_question(above) or without_answer_marker(text) != text:
        return False
    if first.bullet and line.indent > first.indent:
        return text[0].islower() or len(above) >= _MIN_WRAP or is_sentence(above)
    # The line above is full if this line's first word would not have fitted on it.
    is_full = (
        _MIN_WRAP <= len(above) <= _MAX_WRAP and len(above) + len(text.split()[0]) >= _FULL_SHARE * width
    )
    if is_sentence(above):
        return is_full and len(group) > 1 and finishes and not typed
    if len(above) >= _MIN_WRAP_WITH_CLUE and (
        above.endswith(",") or is_a("joining_words", above.rsplit(None, 1)[-1])
    ):
        return text[0].islower() or is_full
    if len(above) >= _MIN_WRAP and text[0].islower() and is_a("conjunctions", text.split()[0]):
        return True
    if text[0].islower() and not first.text[0].islower():
        return (finishes and len(above) >= _MIN_WRAP_WITH_CLUE) or (
            is_full and len(above) >= _MIN_WRAP_WITHOUT_CLUE and not typed
        )
    is_row = (
        _LABELLED.match(text) or _COLUMN_GAP.search(above) or is_capitals(above) or CLAUSE_NUMBER.match(text)
    )
    if is_row or not (is_full and finishes) or (first.text[0].islower() and len(group) == 1):
        return False
    return len(group) > 1 or (
        not typed and len(above) >= _MIN_WRAP_WITHOUT_CLUE and price_start(above) is None
    )


def with_typed_bullets(node: Paragraph) -> Paragraph:
    """Makes a list item of a paragraph that starts with a typed bullet or a clause's number."""
    bullet, numbered = BULLET.match(node.text), node.text[:1].isdigit()
    if not bullet:
        return _without_clause_number(node)
    if node.bold and numbered and not is_sentence(node.text):
        return node  # A bold "2. Refunds" is a heading, not a list item.
    depth = node.depth + (not node.bullet)
    text, sign = node.text[bullet.end() :], bullet[0].strip()
    return replace(node, text=text, bullet=True, depth=depth, numbered=numbered, sign=sign)


def _without_clause_number(node: Paragraph) -> Paragraph:
    """Drops the "4.2" of "4.2 Refunds take a week."

    A short line such as "4.2 Refunds" keeps it, because `headings` reads the heading's level from it.
    """
    clause = CLAUSE_NUMBER.match(node.text)
    if clause and (is_lead_in(node.text) or not is_fragment(node.text)):
        return replace(node, text=node.text[clause.end() :])
    return node


def with_aligned_tables(nodes: Sequence[Node]) -> list[Node]:
    """Makes a table of lines that are lined up with tabs or spaces below a header."""
    result: list[Node] = []
    for aligned, group in groupby(nodes, _is_aligned):
        run = list(group)
        lines = [node for node in run if isinstance(node, Paragraph)]
        result += _as_table(lines) if aligned and len(lines) > 2 else run
    return result


def _is_aligned(node: Node) -> bool:
    if not isinstance(node, Paragraph) or node.bullet or len(node.text) > _MAX_TABLE_LINE:
        return False
    gap = _COLUMN_GAP.search(node.text)
    # Some people type two spaces after a full stop.
    return gap is not None and not is_sentence(node.text[: gap.start()])


def _as_table(lines: list[Paragraph]) -> Sequence[Node]:
    """Returns the lines as one table, or unchanged if they have no header or most lack a cell."""
    rows = [
        TableRow(_COLUMN_GAP.split(line.text), line.number, line.bold, doubt=line.doubt) for line in lines
    ]
    header, *body = rows
    width = max(len(row.cells) for row in body)
    if len(header.cells) == width - 1:
        header.cells.insert(0, "")
    if any(price_start(cell) == 0 for cell in header.cells) and header.cells[0]:
        return lines
    if width == 2 and not _is_header_of_two(header, body):
        return lines
    if len(header.cells) != width or (all(map(has_digit, header.cells[1:])) and header.cells[0]):
        return lines
    if 2 * sum(len(row.cells) == width for row in body) <= len(body):
        return lines
    for row in body:
        if len(row.cells) < width:
            # Which columns the values belong to is unknown, so they go past the last one, unlabelled.
            row.cells = [row.cells[0], " / ".join(row.cells[1:])]
            row.cells[1:1] = [""] * (width - 1)
            row.doubt = _COLUMN_UNKNOWN
    return [Table(rows)]


def _is_header_of_two(header: TableRow, body: Sequence[TableRow]) -> bool:
    """Says whether the first row of two columns is a header.

    "Years | Allowance" above "1-3 | 24 days" is. "Sunday | Closed" is the first row of data.
    """
    has_figures = all(has_digit(cell) for row in body for cell in row.cells)
    return has_figures and not any(has_digit(cell) or is_a("value_words", cell) for cell in header.cells)
