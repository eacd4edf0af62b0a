"""Signs in the words around a span: that it is a person or a thing, or that its row is a product's."""

import re

from .folding import END, START
from .language_data import any_word
from .spans import Range

_REACH = 40
_AMOUNT = r"\d{1,7}(?:[., ]\d{3}){0,2}(?:[.,](?:\d\d?|-))?"
_CURRENCY = r"[$£€¥₹₺₩₦₱]|\b(?:rs|rp|r|chf|usd|eur|gbp|aed|s/)\.?"
_CURRENCY_AFTER = rf"[$£€円元]|:-|(?:kr|zł|tl|rb|chf|usd|eur|euros?|pesos|reais|ريال|درهم|جنيه){END}"
MONEY = re.compile(rf"(?:{_CURRENCY}) ?{_AMOUNT}|(?<![\d.,]){_AMOUNT} ?(?:{_CURRENCY_AFTER})", re.I)
# A menu often gives the number alone: "Tarte fine 9", "Reuben: 10.50. Contains: Wheat".
_NO_END_OF_PHONE = r"(?<!\d \d\d )(?<!\d{3} )"
_BARE_PRICE = re.compile(
    rf"(?<![\w:/.,-])(?:\d{{1,4}}[.,]\d\d(?![\w:/-]|[.,]\d)|{_NO_END_OF_PHONE}\d{{1,4}}(?:[.,]\d)?\.?$)"
)

_CONTACT_DETAIL = r"\[(?:phone|email)\]|\+?\d[\d ]{8}|\S{1,40}@"
_HONORIFIC = "(?:さん|様|さま|くん|ちゃん|先生|女士|小姐|师傅)"
_PERSON_BEFORE = re.compile(
    rf"{START}(?:{any_word('titles', 'before_people', 'only_before_people')}\.?"
    rf"|{any_word('people')}s?\)?[:,]?) [(\"]?$",
    re.I,
)
_PERSON_AFTER = re.compile(
    rf"(?:,? \(?|: | - )(?:{any_word('people', 'after_people', 'only_after_people')}{END}|{_CONTACT_DETAIL})"
    rf"| ?{_HONORIFIC}",
    re.I,
)
_THING_BEFORE = re.compile(rf"{START}(?:{any_word('before_things', 'offerings')}|\d ?x) $", re.I)
_THING_AFTER = re.compile(rf" {any_word('after_things', 'offerings')}s?{END}|:? (?:{MONEY.pattern})", re.I)
_INGREDIENTS = re.compile(rf"{START}{any_word('ingredients')}: ", re.I)
_PEOPLE = re.compile(rf"{START}{any_word('people')}s?{END}", re.I)
_STREET = re.compile(
    rf"{START}{any_word('street_words', 'street_types_after', 'street_types_before')}{END}"
    rf"|{any_word('street_endings')}{END}",
    re.I,
)


def find_price(text: str) -> Range | None:
    found = MONEY.search(text) or _BARE_PRICE.search(text)
    return found.span() if found else None


def is_marked_as_person(text: str, start: int, end: int) -> bool:
    """By a title, a role, "with", "called" or a phone number: "Cut with Marisol", "Margherita called"."""
    return bool(_PERSON_BEFORE.search(text, max(0, start - _REACH), start) or _PERSON_AFTER.match(text, end))


def is_marked_as_thing(text: str, start: int, end: int) -> bool:
    """By an article, a count, a price or a word of stock: "the Victoria", "out of Margherita"."""
    return bool(_THING_BEFORE.search(text, max(0, start - _REACH), start) or _THING_AFTER.match(text, end))


def lists_ingredients(text: str) -> bool:
    return bool(_INGREDIENTS.search(text))


def names_a_street(text: str) -> bool:
    return bool(_STREET.search(text))


def is_about_people(label: str) -> bool:
    """Whether a heading or a column's header says that people stand under it: "Stylist", "Our team"."""
    return bool(_PEOPLE.search(label))
