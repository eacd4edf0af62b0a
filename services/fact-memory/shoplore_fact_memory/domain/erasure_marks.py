"""The one-way marks by which a file's row is recognised as one that the owner erased."""

import re
from collections.abc import Iterator
from itertools import combinations
from uuid import UUID

from shoplore_fact_memory.domain.fact import fingerprint
from shoplore_fact_memory.domain.rows import RedactedRow

# Shorter words, such as "Closed", say too little without their heading.
_MIN_WORDS_ALONE = 3
# A word that an earlier model may have taken for a name. The "'s" of "Shepherd's" is no part of it.
_NAME = re.compile(r"(?<![\w\['’])[^\W\d_][\w-]*")
_MAX_NAME_WORDS = 3
# These two keep the marks of one row to a few hundred.
_MAX_NAMES_TRIED = 60
_MAX_NAMES_PAIRED = 8
_CLAUSE_END = re.compile(r"\.? (?=[^.:]{1,80}: )|(?<=\S)\. ")


def to_keep(row: RedactedRow) -> list[str]:
    """The texts to keep marks of: with its headings, and without, in case those are renamed."""
    return [row.text, row.own_words] if len(row.own_words.split()) >= _MIN_WORDS_ALONE else [row.text]


def to_look_for(workspace: UUID, row: RedactedRow) -> set[UUID]:
    """Its own marks, and those that it had if an earlier release read the file otherwise.

    Only marks are left of an erased fact, so the earlier readings have to be guessed: with fewer headings,
    without the last cells or notes, or with a word or two replaced.
    """
    texts = {*to_keep(row), *_shorter(row), *_more_redacted(row.text)}
    marks = {fingerprint(workspace, text) for text in texts}
    return marks | {*row.aliases, *filter(None, [row.origin_mark])}


def _shorter(row: RedactedRow) -> Iterator[str]:
    labels = row.headings.split(", ")
    # It must keep a value, or erasing "Scone" would hold back every row about scones.
    ends = [end.start() for end in _CLAUSE_END.finditer(row.text, row.key_end + 1) if row.key_end]
    for first in range(len(labels)):
        for end in [*ends, None]:
            yield ", ".join(labels[first:]) + row.text[row.bare_start : end]


def _more_redacted(text: str) -> Iterator[str]:
    words = list(_NAME.finditer(text))[:_MAX_NAMES_TRIED]
    spans = [
        (first.start(), last.end())
        for place, first in enumerate(words)
        for last in words[place : place + _MAX_NAME_WORDS]
    ]
    for start, end in spans:
        yield f"{text[:start]}[person]{text[end:]}"
        if text[start].isupper():
            yield f"{text[:start]}[address]{text[end:]}"
    capitalised = [word.span() for word in words if word[0][0].isupper()][:_MAX_NAMES_PAIRED]
    for (start, end), (next_start, next_end) in combinations(capitalised, 2):
        yield f"{text[:start]}[person]{text[end:next_start]}[person]{text[next_end:]}"
