"""Joining two edits of one text."""

import re
from difflib import SequenceMatcher

_TOKEN = re.compile(r"\w+(?:[.,:]\d+)*|\s+|.")


def both_edits(base: str, one: str, other: str) -> str | None:
    """`base` with the changes of both. None if they change the same words in different ways."""
    words = _TOKEN.findall(base)
    edits = sorted({*_edits(words, one), *_edits(words, other)}, reverse=True)
    limit = len(words) + 1
    for start, end, replacement in edits:
        if end >= limit:
            return None
        words[start:end], limit = [replacement], start
    return "".join(words)


def _edits(words: list[str], text: str) -> list[tuple[int, int, str]]:
    edited = _TOKEN.findall(text)
    steps = SequenceMatcher(None, words, edited, autojunk=False).get_opcodes()
    return [(start, end, "".join(edited[i:j])) for kind, start, end, i, j in steps if kind != "equal"]
