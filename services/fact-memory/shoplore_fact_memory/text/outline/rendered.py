"""The Markdown in which a stored document is read out, and in which an assistant may send it back.

It has a heading for each section and a list item for each fact. Read again, it gives the same facts.
"""

import re

_MARKUP = re.compile(r"[\\*_`<\[&~|]")
# A placeholder such as "[person]" is no link, and "R&D" no entity, so these stay as they are.
_HARMLESS = re.compile(r"\[[^\[\]]*+\](?!\()|&(?!#?\w+;)|<(?![A-Za-z/!])|(?<=\w)_(?=\w)|\||~(?!~)")
_LINE = re.compile(r"(#{2,6}|-) (\S.*)")
_ESCAPE = re.compile(rf"\\({_MARKUP.pattern})")
# Level 1 is kept for a document's title.
TOP_LEVEL = 2


def heading(title: str, depth: int) -> str:
    """Writes a section's title. An outermost section has `depth` 0."""
    return f"{'#' * min(TOP_LEVEL + depth, 6)} {_escaped(title)}"


def item(words: str) -> str:
    """Writes a fact's own words, on one line, so that they cannot pose as a heading or another fact."""
    return f"- {_escaped(words)}"


def parse(text: str) -> list[tuple[int, int, str]] | None:
    """Returns each line's number, heading level (0 for an item) and words, or None for other Markdown."""
    found = []
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        if not (parts := _LINE.fullmatch(line.rstrip())):
            return None
        words = _ESCAPE.sub(r"\1", parts[2])
        # Someone else's list has bold words, links or tick boxes.
        if _escaped(words) != parts[2] or words.startswith(("[ ]", "[x]", "[X]")):
            return None
        found.append((number, parts[1].count("#"), words))
    return found


def _escaped(text: str) -> str:
    text = " ".join(text.split())
    return _MARKUP.sub(lambda sign: sign[0] if _HARMLESS.match(text, sign.start()) else f"\\{sign[0]}", text)
