"""Ids, phones, card endings and dates of birth that the words before them name."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..folding import END, LETTER
from ..language_data import any_word
from ..spans import Kind, Span
from .business_values import is_date_time_or_price, is_reference_number

_NUMBER_WORD = rf"(?:[ .-]{{0,2}}(?:{any_word('number')}|card)(?![a-z])\.?)"
_IS = rf"(?: {any_word('is')})?[ :#=-]{{0,3}}"
_NAME = rf"(?:(?-i:[A-Z])(?:{LETTER}|[.'-]){{1,20}}|\[person\])"
_OF_SOMEONE = rf" {any_word('for')}(?: {_NAME}){{1,3}}(?=:| {any_word('is')} )"
_DIGIT_GROUPS = r"\d++(?:[ ./-]\d{2,}+(?![:%]|[a-z]{2}|h\b)){0,6}(?:[ -]\d(?![\w:.,]\w| [a-z]))?"
_MONTH = rf"{LETTER}{{3,10}}\.?"
_DATE = (
    r"\d\d?[./-]\d\d?[./-](?:\d{4}|\d\d)|\d{4}-\d\d-\d\d"
    rf"|\d\d?(?:\.|{LETTER}{{1,2}})?[ -](?:(?:de|of) )?{_MONTH},?[ -](?:de )?\d{{4}}"
    rf"|{_MONTH} \d\d?{LETTER}{{0,2}},? \d{{4}}"
)
_ID_VALUE = (
    rf"(?:{_OF_SOMEONE})?{_IS}(?P<value>(?<![a-z])(?:[a-z]{{1,5}}-?)?{_DIGIT_GROUPS}"
    rf"(?:[a-z\d]{{1,12}}+|-[a-z]|[ -](?-i:[A-Z]{{2}}\d?)(?![ ]?[A-Z]))?){END}"
)

# Every rule's digits lie within one of these, such as "(020) 7946 0000" or "12ab34". "£14.50, 3 days" is two.
_RUN_OF_DIGITS = re.compile(r"\d(?:\)?[ ./-]?[^\W\d]{0,12}\d)*")


class _Rule(NamedTuple):
    kind: Kind
    min_digits: int
    pattern: re.Pattern[str]
    # Whether words before the label can make it a thing's: "order ID no. 448120", "IMEI of the phone".
    may_be_a_things: bool = False


_RULES = (
    _Rule(
        "id",
        5,
        re.compile(rf"\b(?:(?:his|her|their|my|photo) id{_NUMBER_WORD}?|id{_NUMBER_WORD}){_ID_VALUE}", re.I),
        may_be_a_things=True,
    ),
    _Rule(
        "id",
        5,
        re.compile(rf"\b{any_word('id_labels')}{_NUMBER_WORD}{{0,2}}{_ID_VALUE}", re.I),
    ),
    _Rule(
        "phone",
        7,
        re.compile(
            rf"\b{any_word('phone_labels')}\.?{_NUMBER_WORD}?(?: {any_word('phone_links')}){{0,2}}{_IS}"
            rf"(?P<value>(?:\(\d{{2,5}}\) ?)?{_DIGIT_GROUPS}){END}",
            re.I,
        ),
        may_be_a_things=True,
    ),
    _Rule(
        "card",
        4,
        re.compile(
            rf"\b{any_word('card_labels')}\b[^\d\n.;]{{0,24}}?(?:{any_word('card_endings')}|[x*•]{{2,}}+){_IS}"
            rf"(?P<value>\d{{4,5}}){END}(?![-./]\d)",
            re.I,
        ),
    ),
    _Rule(
        "birthdate",
        4,
        re.compile(rf"\b{any_word('birthdate_labels')}\.?{_IS}(?P<value>{_DATE}){END}", re.I),
    ),
)


def find_labelled_values(text: str) -> Iterator[Span]:
    # Counting them is far quicker than trying every language's labels at every word.
    digits = max((sum(map(str.isdigit, run)) for run in _RUN_OF_DIGITS.findall(text)), default=0)
    for kind, min_digits, pattern, may_be_a_things in _RULES:
        for match in pattern.finditer(text) if digits >= min_digits else ():
            value, span = match["value"], Span(*match.span("value"), kind)
            if sum(map(str.isdigit, value)) < min_digits or (
                may_be_a_things and is_reference_number(text, span)
            ):
                continue
            if kind == "birthdate" or not is_date_time_or_price(value):
                yield span
