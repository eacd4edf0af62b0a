"""Turns the model's word-by-word chances into whole names, addresses, numbers and secrets."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from .folding import ALNUM, LETTER, UNSPACED
from .spans import Kind, Span
from .tagger import Tag

# A word this likely is taken along when it stands next to a likelier one: half a name is still a leak.
_ALONGSIDE = 0.15
_NUMBERS = ("phone", "card", "id", "secret")
_LEAST_DIGITS: dict[Kind, int] = {"phone": 5, "card": 4}
_REACH = 64

_TITLE = re.compile(r"(?:(?:mrs?|ms|mx|miss|dr|prof|herrn?|frau)(?:\. ?| ))+(?=\w)", re.I)
_POSSESSIVE = re.compile(r"'s?$", re.I)
_CODE_PART = rf"(?:{ALNUM}|(?<={ALNUM})[-_](?={ALNUM})|(?<=\d)[./](?=\d))*"
_SECRET_PART = rf"""[^\s:="(),;\[\]{UNSPACED}]*"""
_NAME_PART = rf"(?:{LETTER}|(?<={LETTER})'(?={LETTER}{{3}}))*"
_CONTINUES: dict[Kind, re.Pattern[str]] = {
    "person": re.compile(_NAME_PART),
    "secret": re.compile(_SECRET_PART),
    **dict.fromkeys(("phone", "card", "id", "address", "email"), re.compile(_CODE_PART)),
}


def guesses(text: str, tags: Sequence[Tag], threshold: float) -> Iterator[tuple[Span, float]]:
    """Each span with the chance of its likeliest word."""
    for run in _runs(text, tags):
        words = [tag for tag in run if text[tag.start].isalnum()]
        chance = max((tag.chance for tag in words), default=0.0)
        if chance >= threshold:
            votes = Counter[Kind]()
            for tag in words:
                votes[tag.kind] += tag.end - tag.start
            span = _whole(text, Span(words[0].start, words[-1].end, votes.most_common(1)[0][0]))
            if _is_plausible(text, span):
                yield span, chance


def _runs(text: str, tags: Sequence[Tag]) -> Iterator[list[Tag]]:
    for likely, neighbours in groupby(tags, lambda tag: tag.chance >= _ALONGSIDE):
        if not likely:
            continue
        run: list[Tag] = []
        for tag in neighbours:
            if run and not _belong_together(text, run[-1], tag):
                yield run
                run = []
            run.append(tag)
        yield run


def _belong_together(text: str, first: Tag, second: Tag) -> bool:
    if text[second.start] in "\n,;/&" and second.kind == "person":
        return False
    return first.kind == second.kind or first.end == second.start or {first.kind, second.kind} <= {*_NUMBERS}


def _whole(text: str, span: Span) -> Span:
    """Grows to the ends of the word or code, and leaves out a title or a possessive."""
    start, end, kind = span
    if kind == "person":
        if title := _TITLE.match(text, start, end):
            start = title.end()
        if possessive := _POSSESSIVE.search(text, start, end):
            end = possessive.start()
    before = text[max(0, start - _REACH) : start + 1][::-1]
    if kind != "person" and (match := _CONTINUES[kind].match(before, 1)):
        start -= len(match[0].rstrip("'"))
    if match := _CONTINUES[kind].match(text, end, end + _REACH):
        end += len(match[0].rstrip(".'?"))
    if (
        kind == "phone"
        and start
        and (text[start - 1] == "+" or (text[start - 1] == "(" and ")" in text[start:end]))
    ):
        start -= 1
    return Span(start, end, kind)


def _is_plausible(text: str, span: Span) -> bool:
    value = text[span.start : span.end]
    if span.kind == "person":
        return bool(re.search(r"[^\W\d]{2}", value)) and not _TITLE.fullmatch(value)
    if span.kind == "email":
        return bool(re.search(r"@|\b[aä]t\b", value, re.I))
    return len(value) >= 3 and sum(map(str.isdigit, value)) >= _LEAST_DIGITS.get(span.kind, 0)
