"""Recognises a file's row as one that the owner erased, so that sending the file again does not bring it
back.

Erasing deletes the words, and keeps only *marks*: one-way hashes of them. A row is recognised if one of the
marks that it would leave is among those kept.
"""

import re
from bisect import bisect
from collections.abc import Collection, Iterator, Sequence
from itertools import combinations, islice
from uuid import UUID

from shoplore_fact_memory.domain.fact import fingerprint
from shoplore_fact_memory.domain.rows import RedactedRow
from shoplore_fact_memory.text.redaction import Kind, Span, merged, replaced

# Shorter words, such as "Closed", say too little without their heading.
_MIN_WORDS_ALONE = 3
# A word that an earlier model may have taken for a name. The "'s" of "Shepherd's" is no part of it.
_NAME = re.compile(r"(?<![\w\['’])[^\W\d_][\w-]*")
# How many words a guessed name may have, and how many a guessed address may have before its number.
_MAX_NAME_WORDS = 3
_MAX_ADDRESS_WORDS = 7
# These keep the guesses for one row to a few hundred: how many words are tried as a name alone, in pairs and
# in threes. Long and capitalised words are tried first.
_MAX_NAMES_TRIED = 60
_MAX_NAMES_PAIRED = 8
_MAX_NAMES_TRIPLED = 5
# Numbers and emails that may have been redacted then, and are not now that the Business page has them.
_DETAILS: dict[re.Pattern[str], tuple[Kind, ...]] = {
    re.compile(r"[+(]*\d[\d ()./-]{4,20}\d"): ("phone", "id"),
    re.compile(r"[\w.+-]{1,64}@[\w.-]{1,64}\w"): ("email",),
}
_NUMBER = re.compile(r"(?<![\w.,])\d+[a-z]?\b")
# A row is tried cut short at this many of its sentence ends.
_MAX_ENDS = 8
_SENTENCE_END = re.compile(r"\. ")
_REMARK = re.compile(r" \([^()]*\)")


def to_keep(row: RedactedRow) -> list[str]:
    """Returns the texts whose marks an erasure keeps.

    For "Cakes: Scone. Price: £2.80" those are the whole, "Scone. Price: £2.80" and "Scone. £2.80", so that
    renaming a heading or a column does not bring the row back.
    """
    texts: list[str] = [row.text]
    if len(row.own_words.split()) >= _MIN_WORDS_ALONE:
        texts.append(row.own_words)
    cells = row.without_columns
    says_enough = len(cells.split()) >= _MIN_WORDS_ALONE or any(map(str.isdigit, cells))
    return [*texts, cells] if cells != row.own_words and says_enough else texts


def of_row(workspace: UUID, row: RedactedRow) -> set[UUID]:
    marks = {fingerprint(workspace, text) for text in to_keep(row)}
    return marks | {*row.aliases, *filter(None, [row.origin_mark])}


def of_earlier_readings(workspace: UUID, row: RedactedRow, earlier_headings: Collection[str]) -> set[UUID]:
    """Returns the marks that the row may have left if an older release read or redacted it differently.

    Only marks were kept, so the older wording has to be guessed: under the headings that its neighbours had
    then, without the notes and cells that are read now, or with a few words or a number redacted.
    """
    labels = row.headings.split(", ")
    headings = {*earlier_headings, *(", ".join(labels[first:]) for first in range(len(labels)))}
    texts = {before + words for before in headings for words in _shorter(row)} | {*_more_redacted(row.text)}
    if others := set(earlier_headings) - {row.headings}:
        texts |= {before + words for words in _more_redacted(row.own_words) for before in others}
    return {fingerprint(workspace, text) for text in texts}


def _shorter(row: RedactedRow) -> Iterator[str]:
    """Yields the row's own words, and those cut short at a sentence's end or without remarks in brackets."""
    item_end = max(row.key_end - row.bare_start, 0)
    for words in {row.own_words, row.own_words[:item_end] + _REMARK.sub("", row.own_words[item_end:])}:
        yield words
        # A cut text must keep a value after the item, or erasing "Scone" would hold back every row about
        # scones.
        yield from (
            words[: end.start()] for end in islice(_SENTENCE_END.finditer(words, item_end + 1), _MAX_ENDS)
        )


def _more_redacted(text: str) -> Iterator[str]:
    """Yields the text with one, two or three of its parts redacted, as an older model may have done."""
    words = [word.span() for word in _NAME.finditer(text)][:_MAX_NAMES_TRIED]
    names = [
        Span(start, end, "person")
        for place, (start, _) in enumerate(words)
        for _, end in words[place : place + _MAX_NAME_WORDS]
    ]
    details = [
        Span(*found.span(), kind)
        for pattern, kinds in _DETAILS.items()
        for found in islice(pattern.finditer(text), _MAX_NAMES_PAIRED)
        for kind in kinds
    ]
    addresses = [name._replace(kind="address") for name in names if text[name.start].isupper()]
    yield from (replaced(text, [span]) for span in (*names, *details, *addresses, *_streets(text, words)))

    likeliest = sorted(words, key=lambda word: (word[0] - word[1]) * (2 if text[word[0]].isupper() else 1))
    suspects = [Span(*word, "person") for word in likeliest[:_MAX_NAMES_PAIRED]]
    # A word that was mistaken for a name often took the word before it along: "de anchoa".
    starts = dict(zip(words[1:], (start for start, _ in words), strict=False))
    longer = [Span(starts.get(word, word[0]), word[1], "person") for word in likeliest[:_MAX_NAMES_TRIPLED]]
    pairs = combinations([*details, *suspects, *longer], 2)
    for several in (*pairs, *combinations(suspects[:_MAX_NAMES_TRIPLED], 3)):
        yield replaced(text, merged(several))


def _streets(text: str, words: Sequence[tuple[int, int]]) -> Iterator[Span]:
    """Yields what may have been taken for an address: "14 Mill Road", but also "confiture maison 8"."""
    for number in islice(_NUMBER.finditer(text), _MAX_NAMES_PAIRED):
        place = bisect(words, number.span())
        for start, _ in words[max(0, place - _MAX_ADDRESS_WORDS) : place]:
            yield Span(start, number.end(), "address")
        for _, end in words[place : place + _MAX_NAME_WORDS]:
            yield Span(number.start(), end, "address")
