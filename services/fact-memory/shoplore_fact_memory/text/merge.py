"""Joins two people's changes to one text, as a version control system does, but word by word."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

# A number such as "3.20" or "9:30", a placeholder, a word, a run of spaces, or any other character.
_TOKEN = re.compile(r"\d(?:[\d.,:]*\d)?|\[[^\[\]]{1,80}\]|[^\W\d]+|\s+|.", re.DOTALL)


class _Edit(NamedTuple):
    """The tokens from `start` up to `end` become `words`."""

    start: int
    end: int
    words: str


def merged(base: str, ours: str, theirs: str) -> str | None:
    """`base` with both sides' changes, or None if they change the same words in different ways.

    "In £6, out £5" with "In £7, out £5" and "In £6, out £4" gives "In £7, out £4".
    """
    if base in (ours, theirs):
        return theirs if base == ours else ours
    tokens = _TOKEN.findall(base)
    edits = sorted({*_edits(tokens, ours), *_edits(tokens, theirs)})
    for earlier, later in pairwise(edits):
        if later.start < earlier.end or earlier[:2] == later[:2]:
            return None
    for edit in reversed(edits):
        tokens[edit.start : edit.end] = [edit.words]
    return "".join(tokens)


def with_corrections(base: str, corrected: str, new: str) -> str:
    """The new text, but with each correction whose part of `base` it has left alone."""
    if (both := merged(base, corrected, new)) is not None:
        return both
    # The sentence was rewritten, or one of several numbers is contested. The other numbers still carry over.
    old_numbers, tokens = _numbers(_TOKEN.findall(base)), _TOKEN.findall(new)
    own_numbers = _numbers(_TOKEN.findall(corrected))
    if old_numbers and _numbers(tokens) == old_numbers and own_numbers != old_numbers:
        return corrected
    corrections = _aligned(old_numbers, own_numbers)
    places = [place for place, token in enumerate(tokens) if token[0].isdigit()]
    for old, now in _aligned(old_numbers, _numbers(tokens)).items():
        if old in corrections and tokens[places[now]] == old_numbers[old]:
            tokens[places[now]] = own_numbers[corrections[old]]
    return "".join(tokens)


def _edits(base: Sequence[str], text: str) -> list[_Edit]:
    tokens = _TOKEN.findall(text)
    return [
        _Edit(start, end, "".join(tokens[new_start:new_end]))
        for change, start, end, new_start, new_end in SequenceMatcher(None, base, tokens, False).get_opcodes()
        if change != "equal"
    ]


def _numbers(tokens: Sequence[str]) -> list[str]:
    return [token for token in tokens if token[0].isdigit()]


def _aligned(old: Sequence[str], new: Sequence[str]) -> dict[int, int]:
    """Each old number's index among the new ones, where it stayed or was swapped one for one."""
    return {
        start + step: new_start + step
        for _, start, end, new_start, new_end in SequenceMatcher(None, old, new, False).get_opcodes()
        if end - start == new_end - new_start
        for step in range(end - start)
    }
