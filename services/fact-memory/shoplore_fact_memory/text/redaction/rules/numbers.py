"""Bank accounts, ids, cards and phones that need no label."""

import re
from collections.abc import Iterator

from stdnum import iban, verhoeff

from ..folding import NUMBER_END, NUMBER_START, START
from ..language_data import any_pattern
from ..spans import Span
from .business_values import is_reference_number, is_series
from .cards import find_cards
from .links import links_in
from .phones import find_phones

_IBAN = re.compile(rf"{START}[a-z]{{2}}\d\d(?:[ -]?[a-z\d]){{11,30}}", re.I)
_IBAN_LENGTHS = {
    "DE": 22,
    "GB": 22,
    "IE": 22,
    "AT": 20,
    "CH": 21,
    "NL": 18,
    "FR": 27,
    "IT": 27,
    "ES": 24,
    "PT": 25,
    "BE": 16,
}
_NATIONAL_ID = re.compile(rf"{NUMBER_START}{any_pattern('ids')}{NUMBER_END}", re.I)
# Capitals, or a mark before the letters, make it a code: "INV07700900412", "batch-ab07700900412".
_JOINED_WORD = re.compile(
    r"(?<![\w/=@#.-])[A-Za-z][a-z]{1,11}(?=\+?\d{3})|(?<=\d{3})(?:[a-z]{3,12}|to|or|if|on|at)(?![\w/@-])"
)
_AADHAAR = re.compile(rf"{NUMBER_START}(?<!\d )[2-9]\d{{3}} \d{{4}} \d{{4}}{NUMBER_END}(?! \d{{4}})")


def find_numbers(text: str, country: str | None) -> Iterator[Span]:
    yield from _find_ibans(text)
    yield from find_cards(text)
    if spans := [*_find_ids(text), *find_phones(_without_joined_words(text), country)]:
        links = links_in(text)
        for span in spans:
            is_page_number = links.holds(span.start, span.end) and text[span.start : span.end].isalnum()
            if not is_page_number and not is_reference_number(text, span) and not is_series(text, span):
                yield span


def _without_joined_words(text: str) -> str:
    """Blanks a word that was typed with no space before or after a number: "call on07700900412"."""
    return _JOINED_WORD.sub(lambda word: " " * len(word[0]), text)


def _find_ids(text: str) -> Iterator[Span]:
    yield from (Span(*match.span(), "id") for match in _NATIONAL_ID.finditer(text))
    for match in _AADHAAR.finditer(text):
        if verhoeff.is_valid(match[0].replace(" ", "")):
            yield Span(*match.span(), "id")


def _find_ibans(text: str) -> Iterator[Span]:
    position = 0
    while match := _IBAN.search(text, position):
        position = match.start() + 4
        for group in reversed(list(re.finditer(r"\w+", match[0]))):
            compact = re.sub("[ -]", "", match[0][: group.end()]).upper()
            # A mistyped account number is as private as a right one.
            mistyped = len(compact) == _IBAN_LENGTHS.get(compact[:2]) and compact[8:].isdigit()
            if mistyped or (len(compact) >= 15 and iban.is_valid(compact, check_country=False)):
                position = match.start() + group.end()
                yield Span(match.start(), position, "id")
                break
