"""Writes each footnote into the facts that have its mark.

"Home visit*, £95" and "* Not at weekends." give "Home visit. Price: £95. Not at weekends."
"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from . import sentences
from .marks import ANCHOR, RAISED, SIGN, Anchors, lowered, with_raised
from .nodes import Node, Paragraph, Piece, Table, TextNode, rewrite_texts, text_nodes, texts_of
from .shapes import has_words, joined, price_start

# A mark in use follows its word, as in "visit*". The "*" of "2*3" is none, nor is one that opens a line.
_USE = re.compile(rf"(?<=[^\s*†‡]) ?(?:({RAISED})|(?<![*†‡])({SIGN})(?![*\w])(?! \d+(?:\W|$)))")
# Some menus put the mark first: "*Steak tartare". A longer line, or one with a full stop, is a note.
_OPENING_USE = re.compile(rf"({SIGN})(?=\w(?:\S* ){{0,4}}\S*(?<!\.)(?:$|[\t:]|\s\W?\d))")
_NOTE = re.compile(rf"\(?({RAISED}|{SIGN})\)? ?[-–=:]? ?(?=[^\s*])")
_NEXT_NOTE = re.compile(rf"(?<=[\s;])(?=(?:{RAISED}|{SIGN}) ?\w)")
# The note of a raised "1" is often typed as "1) …" or "1 …".
_NUMBERED_NOTE = re.compile(r"\(?(\d\d?|[a-z](?=\)))(?:\) ?| )(?=[^\W\d])")
_SQUARE_OR_CUBIC = re.compile(r"(?:\b|\d)(?:[kcm]?m|ft|in|yd)\Z")
_RAISED = re.compile(RAISED)
_HAS_MARK = re.compile(rf"{RAISED}|[*†‡]")
_ANCHOR_OR_RAISED = re.compile(f"{ANCHOR.pattern}|{RAISED}")
_ANCHORS = re.compile(f"{ANCHOR.pattern}+")


def with_anchors(nodes: Sequence[Node], anchors: Anchors) -> list[Node]:
    """Takes the footnotes out of an outline, and replaces their marks with anchors."""
    lines = [line for line in text_nodes(nodes) if _may_have_mark(line)]
    # A line is a footnote only if its mark was used further up.
    used: set[str] = set()
    # For each mark, the position in `lines` and the anchor of each of its notes.
    notes: dict[str, list[tuple[int, str]]] = defaultdict(list)
    taken: set[int] = set()
    starred_items = _starred_list_items(nodes)
    for position, line in enumerate(lines):
        found = [] if id(line) in starred_items else _notes_in(line)
        if any(mark in used for mark, _ in found):
            for mark, note in found:
                notes[mark].append((position, anchors.add(note)))
            taken.add(id(line))
        else:
            used.update(mark for text in texts_of(line) for mark in _marks_in(text))

    for position, line in enumerate(lines):
        # Each page may have its own "*", so a mark takes the next such note below it, or else the last.
        nearest = {
            mark: each[min(bisect_left(each, (position, "")), len(each) - 1)][1]
            for mark, each in notes.items()
        }
        rewrite_texts(line, lambda text: _anchored(text, nearest))  # noqa: B023
    for table in (node for node in nodes if isinstance(node, Table)):
        table.rows = [row for row in table.rows if id(row) not in taken]
    return [node for node in nodes if id(node) not in taken]


def _may_have_mark(line: TextNode) -> bool:
    texts = [line.as_typed] if isinstance(line, Paragraph) else texts_of(line)
    return any(map(_HAS_MARK.search, texts)) or bool(_NUMBERED_NOTE.match(_only_text(line)))


def _only_text(line: TextNode) -> str:
    """Returns a paragraph's text, or a row's if all its filled cells say the same. Otherwise ""."""
    if isinstance(line, Paragraph):
        return line.as_typed
    cells = list(dict.fromkeys(filter(None, texts_of(line))))
    # A note may have its mark in a cell of its own.
    return " ".join(cells) if len(cells) == 1 or (cells and not has_words(cells[0])) else ""


def _starred_list_items(nodes: Sequence[Node]) -> set[int]:
    """Finds the paragraphs whose "*" is a bullet, because a neighbour has the same."""
    starred = [isinstance(node, Paragraph) and node.sign == "*" for node in nodes]
    return {
        id(node) for at, node in enumerate(nodes) if starred[at] and sum(starred[max(0, at - 1) : at + 2]) > 1
    }


def _notes_in(line: TextNode) -> list[tuple[str, str]]:
    """Reads "¹ Parts are extra. ² Not on Sundays." as pairs of mark and note."""
    text = _only_text(line)
    if _NOTE.match(text):
        parts = [(_NOTE.match(part), part) for part in _NEXT_NOTE.split(text)]
        return [(lowered(mark[1]), part[mark.end() :].rstrip(" ,;")) for mark, part in parts if mark]
    numbered = _NUMBERED_NOTE.match(text)
    # "1 night £80" is an item, and "1 gluten, 2 milk" is a legend.
    if numbered and price_start(text) is None and not re.search(r"[,;] \d\d?\)? ", text):
        return [(numbered[1], text[numbered.end() :])]
    return []


def _marks_in(text: str) -> Iterator[str]:
    for use in _USE.finditer(text):
        if not _is_unit(use):
            yield from lowered(use[1] or use[2]).split(",")
    if opening := _OPENING_USE.match(text):
        yield opening[1]


def _is_unit(use: re.Match[str]) -> bool:
    """Says whether a raised digit is part of a unit, as in "20 m²"."""
    return use[0] in "²³" and bool(_SQUARE_OR_CUBIC.search(use.string[max(0, use.start() - 4) : use.start()]))


def _anchored(text: str, anchor_of: dict[str, str]) -> str:
    def anchored(use: re.Match[str]) -> str:
        marks = lowered(use[1] or use[2]).split(",")
        is_known = all(mark in anchor_of for mark in marks) and not _is_unit(use)
        return "".join(anchor_of[mark] for mark in marks) if is_known else use[0]

    text = _USE.sub(anchored, text)
    if (opening := _OPENING_USE.match(text)) and opening[1] in anchor_of:
        first, space, rest = text[opening.end() :].partition(" ")
        return first + anchor_of[opening[1]] + space + rest
    return text


def written_in(pieces: Sequence[Piece], anchors: Anchors) -> Iterator[Piece]:
    """Replaces the anchors with their notes. A note that reached no fact becomes one itself."""
    unused = dict(anchors.notes)
    for piece in pieces:
        if not _ANCHOR_OR_RAISED.search("".join((piece.text, piece.place, *piece.section))):
            yield piece
            continue
        for anchor in ANCHOR.findall("".join((*piece.section, piece.text))):
            unused.pop(anchor, None)
        yield from _with_notes(_without_raised_marks(piece), anchors.notes)
    last = pieces[-1].number if pieces else 1
    for note in unused.values():
        yield from (Piece(part, number=last, is_note=True) for part in sentences.packed(note, 0))


def _without_raised_marks(piece: Piece) -> Piece:
    """Rewrites raised digits that follow a number and have no note: "£85¹" as "£85 (1)",
    "£24⁹⁹" as "£24.99".
    """
    for use in reversed(list(_RAISED.finditer(piece.text))):
        before = piece.text[: use.start()]
        if before[-1:].isdecimal():
            joined_up = with_raised(before, lowered(use[0]))[len(before) :]
            piece = piece.spliced(*use.span(), joined_up if "." in joined_up else f" ({lowered(use[0])})")
    return piece


def _with_notes(piece: Piece, notes: dict[str, str]) -> Iterator[Piece]:
    """Replaces a fact's anchors with their notes.

    A note on a value goes in brackets beside it: "Price: £95 (cash only)". A note on the name or on a heading
    is about the whole fact, and goes at its end.
    """
    closing = [notes.get(anchor, "") for title in piece.section for anchor in ANCHOR.findall(title)]
    own: list[str] = []
    for run in reversed(list(_ANCHORS.finditer(piece.text))):
        said = [notes[anchor] for anchor in run[0] if anchor in notes]
        aside = f" ({'; '.join(note.removesuffix('.') for note in said)})" if said else ""
        is_on_value = max(piece.key_end, piece.prefix_end) < run.start()
        ends_sentence = run.end() == len(piece.text) and not piece.cells
        if is_on_value and not ends_sentence and len(piece.text) + len(aside) <= sentences.MAX_LENGTH:
            piece = piece.spliced(*run.span(), aside)
        else:
            piece = piece.spliced(*run.span(), "")
            own[:0] = said
    piece = replace(
        piece,
        section=tuple(ANCHOR.sub("", title) for title in piece.section),
        place=ANCHOR.sub("", piece.place),
    )
    piece = replace(
        piece, cells=tuple(cell._replace(column=ANCHOR.sub("", cell.column)) for cell in piece.cells)
    )
    yield from with_closing_notes(piece, [*own, *closing])


def with_closing_notes(piece: Piece, notes: Sequence[str]) -> Iterator[Piece]:
    """Ends a fact with its notes. If they do not fit, they follow as facts that repeat its name."""
    notes = [note for note in dict.fromkeys(notes) if note and note not in piece.text]
    whole = joined([piece.text, *notes])
    if not notes or len(whole) <= sentences.MAX_LENGTH:
        yield replace(piece, text=whole)
        return
    yield piece
    has_name = piece.key_end > piece.prefix_end
    opening = joined([piece.text[: piece.key_end], ""]) if has_name else piece.text[: piece.prefix_end]
    for part in sentences.packed(joined(notes), len(opening)):
        yield replace(piece, text=opening + part, cells=(), is_note=not has_name)
