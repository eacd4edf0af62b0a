"""Splits text that an owner typed into Shoplore (the brief, a check-in), and removes an erased
fact from it.
"""

import re
from collections.abc import Sequence

from . import markdown
from .nodes import Piece
from .shapes import BULLET, normalized
from .splitter import split

_BLANK_LINES = re.compile(r"\n\s*\n\s*\n")


def split_text(text: str) -> list[Piece]:
    """Splits typed text into facts of at most 2,000 characters. A repeated fact appears once."""
    pieces: dict[str, Piece] = {}
    for piece in _all_pieces(text):
        pieces.setdefault(normalized(piece.text), piece)
    return list(pieces.values())


def without_fact(text: str, fact: str, own_words: str) -> str:
    """Returns the text without a fact, and without any heading that had only that fact under it.

    `own_words` is the fact without its headings. The rest of the text still gives the same facts.
    """
    pieces = _all_pieces(text)
    gone = [piece for piece in pieces if normalized(piece.text) == normalized(fact)]
    if not gone:
        # The fact was made by older splitting rules, so its words are removed wherever they stand.
        return re.sub(r"\s+".join(map(re.escape, own_words.split())), "", text).strip()
    left = [piece for piece in pieces if normalized(piece.text) != normalized(fact)]
    expected = {normalized(piece.text) for piece in left}
    # Removing a line can change how its neighbours are read, so each attempt is split again to check it. If
    # neither works, the remaining facts are written out one by one, with rules between them.
    for separator in (" ", "\n\n"):
        shorter = _without(text, gone, left, separator)
        if {normalized(piece.text) for piece in _all_pieces(shorter)} == expected:
            return shorter
    return "\n\n---\n\n".join(piece.text for piece in left)


def _without(text: str, gone: Sequence[Piece], left: Sequence[Piece], separator: str) -> str:
    """Deletes the lines of the `gone` facts. Other facts on those lines are put back, `separator` apart."""
    lines: list[str | None] = list(text.split("\n"))
    for first, last in {(piece.number, piece.last) for piece in gone}:
        marker = _marker(lines[first - 1] or "")
        others = [
            piece.text[piece.prefix_end :] for piece in left if (piece.number, piece.last) == (first, last)
        ]
        lines[first - 1 : last] = [None] * (last - first + 1)
        if separator != " ":
            lines[first - 1] = "".join(f"{separator}{marker}{words}{separator}" for words in others)
        elif others:
            lines[first - 1] = marker + " ".join(others)
    needed = {number for piece in left for number in (*piece.parents, piece.number)}
    for emptied in {number for piece in gone for number in piece.parents} - needed:
        lines[emptied - 1] = None
    return _BLANK_LINES.sub("\n\n", "\n".join(line for line in lines if line is not None)).strip("\n")


def _all_pieces(text: str) -> list[Piece]:
    return split(markdown.read(text), typed=True).pieces


def _marker(line: str) -> str:
    """Returns a line's indentation and bullet."""
    indent = len(line) - len(line.lstrip())
    bullet = BULLET.match(line, indent)
    return line[: bullet.end() if bullet else indent]
