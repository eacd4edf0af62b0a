"""Tells the values of a list, such as its prices, from the words that they belong to."""

import re
from dataclasses import replace
from functools import lru_cache

from shoplore_fact_memory.text.outline.shapes import MONEY, price_start
from shoplore_fact_memory.text.outline.vocabulary import is_a

from .page import Fragment, Line

# Set apart from its words, a price needs no known currency: "160", "Rs.59", "($4)", "12/22€", "3 tokens".
_FIGURE = re.compile(
    r"[(+~]?(?:[A-Z][a-z]?\.? ?|[A-Z]{0,2}[^\w\s(]{1,2} ?)?\d(?:[\d\s.,'’/|+–\-$€£]|(?<=/)[A-Z](?=\d)){0,24}"
    r"(?:(?:[a-zà-ž]{1,7}|[A-Z][A-Za-z]?)\.?)?[^\w\s]{0,3}"
)
# "$1.00ea", "15€/to order".
_AFTER_PRICE = re.compile(r".{0,3}| ?/.{1,16}")
_SEPARATORS = " -–—:|·,.…~"
_AMOUNT = re.compile(rf"{MONEY.pattern}|\d+[.,]\d\d\b")
_PHONE = re.compile(r"[+(]{0,2}(?:\d[ )(-]{0,2}){9,}")
_ITEM_NUMBER = re.compile(r"[(#]?[A-Z]?\d{1,3}[a-z]?[.)]?")
_SIZE = re.compile(r"\d[\d.,/]* ?(?:[cmd]?l|k?g|oz|[cm]m|min|pcs?)\.?", re.IGNORECASE)


@lru_cache(maxsize=4_096)
def is_price(text: str) -> bool:
    """Says whether a text is plainly one price or several, and nothing else."""
    return price_start(text.strip("()~")) == 0


@lru_cache(maxsize=4_096)
def is_value(text: str) -> bool:
    """Says whether a fragment that stands by itself could be an item's price."""
    if is_price(text) or is_a("value_words", text):
        return True
    if (money := MONEY.match(text)) and _AFTER_PRICE.fullmatch(text, money.end()):
        return True
    first, _, rest = text.partition(" ")
    if first.isupper() and is_a("value_words", first) and rest[:1].islower() and rest.count(" ") < 3:
        return True  # "FREE in January"
    return _FIGURE.fullmatch(text) is not None and not is_size(text) and not _PHONE.fullmatch(text)


def is_size(text: str) -> bool:
    return _SIZE.fullmatch(text) is not None


def is_item_number(text: str) -> bool:
    return _ITEM_NUMBER.fullmatch(text) is not None


def is_only_values(line: Line) -> bool:
    return all(is_value(fragment.text) for fragment in line.fragments)


def is_priced(line: Line) -> bool:
    """Says whether a line ends in a price, or in a value that is set apart like one."""
    last = line.fragments[-1].text
    return price_start(last) is not None or is_price(last) or (len(line.fragments) > 1 and is_value(last))


def with_prices_apart(fragment: Fragment) -> list[Fragment]:
    """Splits "Soup £4", "£4 Soup" and "£4 £6" in two."""
    text = fragment.text
    width = (fragment.right - fragment.left) / len(text)

    def part(start: int, end: int) -> Fragment:
        left, right = fragment.left + start * width, fragment.left + end * width
        return replace(fragment, text=text[start:end], left=left, right=right)

    amounts = list(MONEY.finditer(text))
    row = list(_AMOUNT.finditer(text))
    if len(row) > 1 and not _AMOUNT.sub("", text).strip():
        return [part(*amount.span()) for amount in row]
    if is_value(text):
        return [fragment]
    if (start := price_start(text)) and (name := text[:start].rstrip(_SEPARATORS)):
        return [part(0, len(name)), *with_prices_apart(part(start, len(text)))]
    if (
        len(amounts) == 1
        and amounts[0].start() <= 1
        and (rest := re.match(r"\)? (?=[A-Z])", text[amounts[0].end() :]))
    ):
        return [part(*amounts[0].span()), part(amounts[0].end() + rest.end(), len(text))]
    return [fragment]
