"""Cutting a brief or a check-in into facts: at line breaks, and a long paragraph at sentence ends."""

import re
from collections.abc import Iterator

from shoplore_common.contracts.facts import FACT_CAP
from shoplore_fact_memory.facts.fact import words
from shoplore_fact_memory.redaction import RedactedText

_LONG = 300
_LINE = re.compile(r"^[^\S\n]*+(?:(?:[-*+•–]|\d{1,2}[.)])[^\S\n]++)?+(?P<text>\S.*)", re.MULTILINE)
_HEADING = re.compile(r"#+\s")
_SENTENCE_END = re.compile(r"[.!?][\"'”’)]?(?=\s+[^\sa-z])|[。！？]")
_ABBREVIATION = re.compile(r"(?:\b(?:mr|mrs|ms|dr|st|no|nr|ca|approx|incl|excl|vs|bzw|inkl)|\b\w)\.\Z", re.I)
_LETTER_OR_DIGIT = re.compile(r"[^\W_]")


def cut(text: RedactedText) -> list[RedactedText]:
    """Without headings, bullets and repeats."""
    pieces: dict[str, RedactedText] = {}
    for start, end in _spans(text):
        pieces.setdefault(words(text[start:end]), text.piece(start, end))
    return list(pieces.values())


def without(text: RedactedText, line: str) -> RedactedText:
    """The text as it was, less each piece that has the words of `line`."""
    for start, end in reversed(list(_spans(text))):
        if words(text[start:end]) == words(line):
            start, end = _with_its_room(text, start, end)
            text = RedactedText.joined([text.piece(0, start), text.piece(end, len(text))], "")
    return text.piece(*_trimmed(text, 0, len(text)))


def _spans(text: str) -> Iterator[tuple[int, int]]:
    for line in _LINE.finditer(text):
        if not _HEADING.match(line["text"]):
            for start, end in _sentences(text, *line.span("text")):
                if _LETTER_OR_DIGIT.search(text, start, end):
                    yield from _within_cap(text, *_trimmed(text, start, end))


def _sentences(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    if end - start > _LONG:
        for stop in _SENTENCE_END.finditer(text, start, end):
            if not _ABBREVIATION.search(text, max(start, stop.end() - 8), stop.end()):
                yield start, stop.end()
                start = stop.end()
    yield start, end


def _within_cap(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    while end - start > FACT_CAP:
        space = text.rfind(" ", start + 1, start + FACT_CAP)
        stop = space if space > 0 else start + FACT_CAP
        yield _trimmed(text, start, stop)
        start, end = _trimmed(text, stop, end)
    yield start, end


def _trimmed(text: str, start: int, end: int) -> tuple[int, int]:
    piece = text[start:end]
    return end - len(piece.lstrip()), start + len(piece.rstrip())


def _with_its_room(text: str, start: int, end: int) -> tuple[int, int]:
    """A piece that fills its line takes the bullet and the line end with it. A sentence takes its space."""
    line = _LINE.match(text, text.rfind("\n", 0, start) + 1)
    if line and _trimmed(text, *line.span("text")) == (start, end):
        return line.start(), line.end() + 1
    return start, end + text.startswith(" ", end)
