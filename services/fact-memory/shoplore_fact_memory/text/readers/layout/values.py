"""Tells the values of a list, such as its prices, from the words that they belong to."""

import re
from functools import lru_cache

from shoplore_fact_memory.text.outline.shapes import MONEY, price_start
from shoplore_fact_memory.text.outline.vocabulary import is_a

from .page import Line

# Set apart from its words, a price needs no known currency: "160", "Rs.59", "($4)", "12/22€", "3 tokens".
_FIGURE = re.compile(
    r"[(+~]?(?:[A-Z][a-z]?\.? ?|[A-Z]{0,2}[^\w\s(]{1,2} ?)?\d[\d\s.,'’/|+–\-$€£]{0,24}"
    r"(?:[^\W\d]{1,7}\.?)?[^\w\s]{0,3}"
)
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
    if (money := MONEY.match(text)) and len(text) <= money.end() + 3:
        return True
    return _FIGURE.fullmatch(text) is not None and not is_size(text)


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
