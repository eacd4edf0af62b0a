"""The steps from a file's outline to its facts, and the account of what they left out."""

import re
from collections.abc import Iterator, Sequence

from shoplore_common.i18n import _

from . import footnotes, legends, sentences, ticks
from .marks import Anchors
from .nodes import (
    Heading,
    LeftOut,
    Node,
    Paragraph,
    Piece,
    Split,
    Table,
    rewrite_texts,
)
from .notes import with_closing_notes_apart
from .shapes import MONEY, squeezed, without_answer_marker, without_question_marker, without_section_number
from .splitter import split

_WORD = re.compile(r"[^\W_]+")
_UNPLACED = _("It is not clear which part of the file this line belongs to.")
_ONLY_A_TITLE = _("It is a title or label that opens no fact.")
_ERROR = re.compile(
    r"#(?:REF!|N/A|DIV/0!|VALUE!|NAME\?|NUM!|NULL!|SPILL!|CALC!|ERROR!|WERT!|BEZUG!|NV|#{2,})|Err:\d{3}"
)
# How Excel writes a control character, such as the "_x000D_" of a line break.
_ESCAPED_CONTROL = re.compile(r"_x00[01][0-9A-F]_")


def split_file(nodes: Sequence[Node], anchors: Anchors) -> Split:
    """Splits a file's outline into facts, and lists what was left out. It changes `nodes` in place.

    A line with a price is never left out: if no rule used it, it becomes a fact with a doubt.
    """
    if any(isinstance(node, Paragraph) and node.is_whole for node in nodes):
        return split(nodes)  # A stored document has been through these steps already.
    left_out = list(_clear_errors(nodes))
    nodes = ticks.without_unticked(nodes, left_out)
    nodes = footnotes.with_anchors(nodes, anchors)
    legend = legends.find(nodes)
    found = split(with_closing_notes_apart(nodes))
    for text, line in list(_unused_lines(nodes, found)):
        if MONEY.search(text):
            parts = sentences.packed(squeezed(text), 0)
            found.pieces.extend(
                Piece(part, number=line.number, place=line.place, doubt=_UNPLACED) for part in parts
            )
        else:
            left_out.append(line)
    pieces = list(footnotes.written_in(list(legends.spelled_out(found.pieces, legend)), anchors))
    return Split(pieces, found.tables, left_out)


def _clear_errors(nodes: Sequence[Node]) -> Iterator[LeftOut]:
    """Empties the cells that show an error such as "#REF!", and yields a `LeftOut` for each such row.

    It also turns Excel's escaped control characters into line breaks.
    """
    for table in (node for node in nodes if isinstance(node, Table)):
        for row in table.rows:
            if "_x00" in (whole := "".join(row.cells)):
                rewrite_texts(row, lambda cell: _ESCAPED_CONTROL.sub("\n", cell).strip())
            if _ERROR.search(whole) and any(map(_ERROR.fullmatch, row.cells)):
                rewrite_texts(row, lambda cell: "" if _ERROR.fullmatch(cell) else cell)
                yield LeftOut(
                    row.number, _("A cell shows an error in place of its value."), table.place, is_row=True
                )


def _unused_lines(nodes: Sequence[Node], found: Split) -> Iterator[tuple[str, LeftOut]]:
    """Finds the lines whose words are in no fact, whichever rule passed over them. Most are titles."""
    stored: set[str] = set()
    for piece in found.pieces:
        stored.update(_words(piece.text))
    for titles in {piece.section for piece in found.pieces}:
        stored.update(_words(" ".join(titles)))
    # Tables are not checked word by word: `FoundTable.dropped_columns` reports what they leave out.
    in_tables = {(table.source, row.number) for table in found.tables for row in table.rows}
    for table in found.tables:
        stored.update(_words(" ".join(table.header)))
    for node in nodes:
        if isinstance(node, Table):
            rows = (row for row in node.rows if (id(node), row.number) not in in_tables)
            unused = (row for row in rows if not stored.issuperset(_words(" ".join(row.cells))))
            yield from (
                (
                    ", ".join(dict.fromkeys(filter(None, row.cells))),
                    LeftOut(row.number, _ONLY_A_TITLE, node.place, is_row=True),
                )
                for row in unused
            )
        elif isinstance(node, Paragraph) or (isinstance(node, Heading) and not node.is_name):
            text = without_answer_marker(without_question_marker(without_section_number(node.text)))
            if not stored.issuperset(_words(text)):
                yield text, LeftOut(node.number, _ONLY_A_TITLE)


def _words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())
