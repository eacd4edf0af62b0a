"""Cuts a long paragraph into parts, at sentence ends where it can."""

import re
from collections.abc import Iterator

from shoplore_fact_memory.text.lexical import sentences

from .shapes import has_words
from .vocabulary import is_a

# A paragraph is cut into facts of about this many characters, prefix included.
TARGET_LENGTH = 300
# Sentences that belong together may run to this many.
MAX_LENGTH = 590

_FIRST_WORD = re.compile(r"[^\W\d]+")
# A shorter sentence, such as "No exceptions.", makes little sense alone, and stays with the one before.
_SHORT_SENTENCE = 50


def one_by_one(text: str, limit: int) -> list[str]:
    """Cuts typed text: a long line gives a part for each sentence, of at most `limit` characters."""
    parts = sentences(text) if len(text) > TARGET_LENGTH else [text]
    return [cut for part in parts for cut in _within(part, limit, (" ",), exact=True) if has_words(cut)]


def packed(text: str, used: int) -> list[str]:
    """Cuts a paragraph into parts of as many whole sentences as fit. A prefix takes `used` characters of
    each.
    """
    if len(text) <= min(TARGET_LENGTH, MAX_LENGTH - used):
        return [text]
    limit = MAX_LENGTH - used
    target = min(limit, max(TARGET_LENGTH - used, TARGET_LENGTH * 2 // 3))
    parts: list[str] = []
    for sentence in sentences(text):
        for part in _within(sentence, limit, ("; ", ", ", "，", "、", " "), exact=False):
            room = limit if _needs_previous(part) else target
            if parts and len(parts[-1]) + 1 + len(part) <= room:
                parts[-1] += f" {part}"
            else:
                parts.append(part)
    # A short last part rejoins the one before it.
    if len(parts) > 1 and len(parts[-1]) < 2 * _SHORT_SENTENCE and len(parts[-2] + parts[-1]) < limit:
        parts[-2:] = [" ".join(parts[-2:])]
    return parts


def _needs_previous(sentence: str) -> bool:
    """Says whether a sentence is too short to stand alone, or opens with a word such as "It"."""
    first = _FIRST_WORD.match(sentence)
    return len(sentence) < _SHORT_SENTENCE or bool(first and is_a("back_references", first[0]))


def _within(text: str, limit: int, marks: tuple[str, ...], *, exact: bool) -> Iterator[str]:
    """Cuts text into parts of at most `limit` characters, at the first of `marks` that is found.

    With no mark in reach, `exact` cuts in mid-word. Otherwise the part runs on to the next space.
    """
    start = 0
    while len(text) - start > limit:
        found = (text.rfind(mark, start + limit // 3, start + limit) for mark in marks)
        stop = next((at + 1 for at in found if at > 0), start + limit if exact else 0)
        stop = stop or text.find(" ", start + limit) + 1 or len(text)
        yield text[start:stop].strip()
        start = stop
    if rest := text[start:].strip():
        yield rest
