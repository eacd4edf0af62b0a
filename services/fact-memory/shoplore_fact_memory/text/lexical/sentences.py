"""Cut text into sentences. A text does not say which language it is in, so all languages' lists apply."""

import re
from collections.abc import Iterator
from functools import cache

from shoplore_fact_memory.text.languages import LANGUAGES

from .word_lists import calendar_names, entries, word_lists

_SENTENCE_END = re.compile(r"[.!?][\"'”’)]?(?=\s++[^\sa-zà-ÿ])|[。！？]")
_LONGEST_ABBREVIATION = 8


def sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]


def sentence_spans(text: str) -> Iterator[tuple[int, int]]:
    """Where each sentence starts and ends, without the space around it. A line break alone ends none."""
    start = 0
    for end in (*(stop.end() for stop in _SENTENCE_END.finditer(text)), len(text)):
        if end < len(text) and _is_false_stop(text, start, end):
            continue
        piece = text[start:end]
        if piece.strip():
            yield end - len(piece.lstrip()), start + len(piece.rstrip())
        start = end


@cache
def ordinal_followers() -> str:
    """A pattern for the words before which "24." is an ordinal, as in "24. Dezember" or "1. und 3."."""
    words = []
    for language in LANGUAGES:
        if listed := word_lists(language).get("ordinal_followers"):
            names = calendar_names(language)
            words += [
                *entries(listed),
                *map(str.capitalize, names.months | names.short_months | names.weekdays),
            ]
    return f"(?:{'|'.join(sorted(words, key=len, reverse=True))})"


def _is_false_stop(text: str, start: int, end: int) -> bool:
    abbreviation, ordinal = _false_stops()
    return bool(
        abbreviation.search(text, max(start, end - _LONGEST_ABBREVIATION), end) or ordinal.match(text, end)
    )


@cache
def _false_stops() -> tuple[re.Pattern[str], re.Pattern[str]]:
    listed = {word for language in LANGUAGES for word in entries(word_lists(language)["abbreviations"])}
    return (
        # "Dr." or an initial, but not the end of "n/a."
        re.compile(rf"(?<![\w/])(?:{'|'.join(sorted(listed))}|[^\W\d])\.\Z", re.IGNORECASE),
        re.compile(rf"(?<=\d\.) {ordinal_followers()}\b"),
    )
