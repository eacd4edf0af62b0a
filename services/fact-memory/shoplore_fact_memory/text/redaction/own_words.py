"""Spares what the business has said is its own: its products, rooms and suppliers, and how to reach it."""

import re
from collections.abc import Collection, Iterator

from .folding import END, START, bare, fold
from .language_data import any_word
from .result import Redaction
from .signs import find_price, is_marked_as_person, is_marked_as_thing
from .spans import Span
from .terms import Terms

# From here up it is a customer who shares the product's name, unless the words around it speak of a thing.
_SURELY_A_PERSON = 0.7
_OFFERING = re.compile(rf"{START}{any_word('offerings')}s?{END}", re.I)
_PHONE = re.compile(r"\d(?:[ ./()-]{0,3}\d){6,15}")
_EMAIL = re.compile(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+")
_HOUSE_NUMBER = re.compile(r",? [1-9]\d{0,3}\b(?![ .-]?\d)")
_MIN_PHONE_DIGITS = 7
_MAX_COUNTRY_CODE = 3


def possible_products(text: str, found: Redaction) -> Iterator[Span]:
    """The names that would stay if the business were known to sell something so called."""
    folded = fold(text) if found.guesses else text
    for span, probability in found.guesses.items():
        start, end, kind = span
        is_doubtful = probability < _SURELY_A_PERSON or is_marked_as_thing(folded, start, end)
        if kind == "person" and is_doubtful and not is_marked_as_person(folded, start, end):
            yield span


def offers(fact: str, name: str) -> bool:
    """Whether a saved fact has the name as a product, room or supplier.

    That it stands there is not enough, or a person who was missed once would be kept ever after.
    """
    text = fold(fact)
    if not find_price(text) and not _OFFERING.search(text):
        return False
    places = Terms([name, name.removesuffix("s")]).find(text)
    return any(not is_marked_as_person(text, start, end) for start, end in places)


def without_own_words(text: str, found: Redaction, products: Collection[str], place: str) -> Redaction:
    """`place` is the address and contact details on the Business page."""
    spared = {span for span in possible_products(text, found) if text[span.start : span.end] in products}
    if place:
        spared |= {span for span in found.spans if _is_in_place(text, span, fold(place))}
    return found.changed(text, without=spared)


def _is_in_place(text: str, span: Span, place: str) -> bool:
    value = fold(text[span.start : span.end])
    match span.kind:
        case "email":
            return value.casefold() in _EMAIL.findall(place.casefold())
        case "phone":
            return any(is_same_phone(value, own) for own in _PHONE.findall(place))
        case "address":
            return _is_part_of_address(value, place)
        case "person":
            # A street that is named after someone, as in "Via Guglielmo Marconi 7".
            number = _HOUSE_NUMBER.match(text, span.end)
            return number is not None and _is_part_of_address(f"{value}{number[0]}", place)
        case _:
            return False


def phone_digits(phone: str) -> str:
    return re.sub(r"\(0\)|\D", "", phone).lstrip("0")


def is_same_phone(one: str, other: str) -> bool:
    """Two spellings of a number end in the same digits, and differ by a country code at most."""
    shorter, longer = sorted(map(phone_digits, (one, other)), key=len)
    is_ending = len(shorter) >= _MIN_PHONE_DIGITS and longer.endswith(shorter)
    return is_ending and len(longer) - len(shorter) <= _MAX_COUNTRY_CODE


def _is_part_of_address(value: str, place: str) -> bool:
    """True of "14 Mill Rd" in "14 Mill Road, Leeds", and not of the neighbour's "16 Mill Road"."""
    words, own = (re.findall(r"[^\W\d_]+|\d+", bare(each)) for each in (value, place))
    return any(
        all(map(_is_same_word, words, own[first : first + len(words)]))
        for first in range(len(own) - len(words) + 1)
    )


def _is_same_word(one: str, other: str) -> bool:
    """Letters may be left out, as in "Rd", "Ave" and "Hauptstr"."""
    shorter, longer = sorted((one, other), key=len)
    if shorter.isdigit() or len(shorter) == 1:
        return one == other
    letters = iter(longer)
    is_short_form = len(shorter) <= 4 or shorter.endswith("str")
    return one == other or (is_short_form and one[0] == other[0] and all(each in letters for each in shorter))
