"""The lines of a price list: the words and prices of each, and the signs that one starts something new."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import NamedTuple

from shoplore_fact_memory.text.outline.shapes import (
    BULLET,
    has_digit,
    has_words,
    is_lead_in,
    is_question,
    is_sentence,
    price_start,
    word_count,
)
from shoplore_fact_memory.text.outline.vocabulary import is_a

from .page import Fragment, Line, Page
from .values import is_item_number, is_price, is_value, with_prices_apart

NUMBERED = re.compile(r"\d{1,3}[a-z]?(?:[.)]| -) ")
_FIRST_WORD = re.compile(r"[^\W\d]{3,}")
# A line of this many words may be part of a paragraph, and end in a price by chance.
_PROSE_WORDS = 8
# Type this many times as large stands out as much as bold does.
_SIZE_STEP = 1.125
# Styles that differ by less are alike. See `Style.above`.
_NOTICEABLE = 0.55

# What each sign adds to `ListLine.opening`. An empty line above comes to about 2.
# For each font size of space above the line, up to `_MAX_GAP` font sizes.
_PER_GAP, _MAX_GAP = 2.0, 2.0
# For a rule that is drawn above it.
_RULE = 2.0
# For a more prominent style than the line above. A less prominent one takes this off.
_STYLE = 1.5
# For opening with an item number. Words that go on from the line above take this off.
_WORDING = 1.5
# For starting further left. An indent takes this off.
_INDENT = 0.4


class Style(NamedTuple):
    size: float
    bold: bool
    capitals: bool
    italic: bool
    # It was measured in a picture, so its size and boldness count for less.
    is_estimate: bool

    def above(self, other: "Style") -> float:
        """Returns how much more prominent this style is. Bold against plain is 1, and so is an eighth more
        size.
        """
        steps = math.log(self.size / other.size, _SIZE_STEP)
        measured = (steps if abs(steps) > _NOTICEABLE else 0) + self.bold - other.bold
        is_estimate = self.is_estimate
        return (
            measured * (0.6 if is_estimate else 1)
            + 1.3 * (self.capitals - other.capitals)
            + other.italic
            - self.italic
        )

    def stands_out_from(self, other: "Style") -> bool:
        return self.above(other) > _NOTICEABLE

    def is_like(self, other: "Style") -> bool:
        return abs(self.above(other)) <= _NOTICEABLE


@dataclass(slots=True)
class ListLine:
    line: Line
    style: Style
    # The cells before its prices, the prices, and any cells after them.
    cells: list[str]
    prices: list[Fragment] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    # The space above it, beyond that between the closest lines, in font sizes.
    gap: float = 0
    # A score for how likely it is to start something new. Below 0, it seems to go on from the line above.
    opening: float = 0
    # The wording shows that it continues the line above: it starts "with…", or that line ends in a comma.
    goes_on: bool = False

    @property
    def words(self) -> str:
        return ", ".join(self.cells)


def list_lines(lines: Sequence[Line], page: Page) -> list[ListLine]:
    """Splits each line into words and prices, and scores it against the line above."""
    result = [_parted(line, page) for line in lines]
    has_plain_prices = sum(is_price(price.text) for each in result for price in each.prices) > 1
    for at, each in enumerate(result):
        # Among plain prices, a lone number is something else, such as an allergen's code.
        is_code = has_plain_prices and not each.cells and each.line.text.isdigit() and len(each.line.text) < 3
        if each.prices and len(each.line.fragments) == 1 and (is_code or _is_in_paragraph(lines, at)):
            result[at] = ListLine(each.line, each.style, [each.line.text])
    for above, each in pairwise(result):
        if _has_word_for_price(each, above):
            each.cells, each.prices = each.cells[:1], each.line.fragments[1:]
    ends = [each.line.right for each in result if each.prices and len(each.line.fragments) > 1]
    for each in result:
        _take_crowded_price(each, ends)
    spaces = [_space(above, below) for above, below in pairwise(lines)]
    closest = sorted(spaces)[len(spaces) // 8] if spaces else 0
    # Some menus are written all in small letters.
    has_capitals = sum(each.words[:1].islower() for each in result) < 0.8 * len(result)
    for above, each, space in zip(result, result[1:], spaces, strict=False):
        each.gap = space - min(max(closest, 0), 1)
        each.goes_on = _goes_on(above, each, has_capitals)
        each.opening = (
            _PER_GAP * min(each.gap, _MAX_GAP)
            + _RULE * _is_ruled_off(above.line, each.line, page)
            + _opening_by_look(above, each)
            + _WORDING * (bool(NUMBERED.match(each.words)) - each.goes_on)
        )
    return result


def _take_crowded_price(line: ListLine, ends: Sequence[float]) -> None:
    """Splits the "12" off "Slow roast lamb 12", if it ends where the other lines' prices do."""
    last = line.line.fragments[-1]
    name, _, number = last.text.rpartition(" ")
    is_aligned = sum(abs(end - last.right) < last.size / 2 for end in ends) > 1
    if (
        not line.prices
        and len(line.cells) == 1
        and name
        and number[0].isdigit()
        and is_value(number)
        and is_aligned
    ):
        line.cells[-1] = name
        line.prices = [replace(last, text=number, left=last.right - len(number) * last.size / 2)]


def _has_word_for_price(line: ListLine, above: ListLine) -> bool:
    """Says whether a line has words such as "ask us" where the line above has its price."""
    if (
        line.prices
        or not above.prices
        or len(line.line.fragments) != 2
        or not line.style.is_like(above.style)
    ):
        return False
    word, price = line.line.fragments[1], above.prices[-1]
    is_next = abs(line.line.left - above.line.left) < line.style.size and _space(above.line, line.line) < 1.5
    return is_next and word_count(word.text) <= 3 and word.overlap(price.left, price.right) > 0


def _goes_on(above: ListLine, line: ListLine, has_capitals: bool) -> bool:
    if not above.cells or not line.cells:
        return False
    start, end = line.cells[0], above.cells[-1]
    ends_open = end.endswith((",", "-", "&", "/", "+")) or is_a("joining_words", end.split()[-1])
    return (
        ends_open
        or start[0] in "(&"
        or (has_capitals and start[0].islower())
        or not any(map(str.isalpha, start))
    )


def _parted(line: Line, page: Page) -> ListLine:
    """Splits a line into the cells before its prices, the prices, and the cells after them."""
    fragments = line.fragments
    if len(fragments) > 1 and is_item_number(fragments[0].text) and not is_value(fragments[1].text):
        fragments = [replace(fragments[1], text=f"{fragments[0].text} {fragments[1].text}"), *fragments[2:]]
    named = next((each for each in fragments if not is_value(each.text)), fragments[0])
    word = _FIRST_WORD.search(named.text)
    style = Style(
        named.size, named.opens_bold, bool(word and word[0].isupper()), named.italic, page.is_picture
    )
    if len(fragments) == 1 and not is_price(named.text) and is_value(named.text):
        is_bare_price = len(named.text) <= 7 and not named.text[-1].isalpha() and ", " not in named.text
        return ListLine(line, style, [], fragments) if is_bare_price else ListLine(line, style, [named.text])
    fragments = [part for each in fragments for part in with_prices_apart(each)]
    # In "Cola  12  £2.50" only the last is a price. A bare number counts only on a line with no plain price.
    is_wanted = is_price if any(is_price(each.text) for each in fragments) else is_value
    places = [
        at
        for at, each in enumerate(fragments)
        if is_wanted(each.text) and (has_digit(each.text) or at == len(fragments) - 1)
    ]
    if not places:
        return ListLine(line, style, [each.text for each in fragments])
    start = end = places[-1] + 1
    while start - 1 in places:
        start -= 1
    before, after = (
        [each.text for each in part if has_words(each.text)] for part in (fragments[:start], fragments[end:])
    )
    return ListLine(line, style, before or after, fragments[start:end], after if before else [])


def _is_in_paragraph(lines: Sequence[Line], at: int) -> bool:
    """Says whether the price in a line is part of a sentence."""
    line = lines[at]
    if is_question(line.text) or is_lead_in(line.text) or is_sentence(line.text):
        return True
    start = price_start(line.text)
    if start and word_count(line.text) > 4 and is_a("joining_words", line.text[:start].split()[-1]):
        return True
    above, below = lines[at - 1] if at else None, lines[at + 1] if at + 1 < len(lines) else None
    if above and start == 0 and is_a("joining_words", above.text.split()[-1]):
        return True
    return (
        below is not None
        and word_count(line.text) >= _PROSE_WORDS
        and below.text[0].islower()
        and (below.size, below.fragments[0].italic) == (line.size, line.fragments[0].italic)
        and not line.bold
        and _space(line, below) < 0.7
    )


def _space(above: Line, below: Line) -> float:
    """The white between two lines, in font sizes."""
    white = below.baseline - above.baseline - 0.8 * below.size - 0.2 * above.size
    return 2 * white / (above.size + below.size)


def _is_ruled_off(above: Line, line: Line, page: Page) -> bool:
    middle = (line.left + line.fragments[0].right) / 2
    return any(
        above.baseline + 0.2 * above.size < rule.position < line.baseline - line.size / 2
        and rule.start < middle < rule.end
        for rule in page.rules
    )


def _opening_by_look(above: ListLine, line: ListLine) -> float:
    if not line.cells or not above.cells:
        return 0
    if BULLET.match(line.words) and not NUMBERED.match(line.words) and not line.prices and above.prices:
        return -_STYLE
    shift, centre_shift = line.line.left - above.line.left, line.line.right - above.line.right
    is_centred = abs(shift + centre_shift) < 2 * line.style.size
    indent = 0 if is_centred or abs(shift) < 0.6 * line.style.size else (1 if shift > 0 else -1)
    return _STYLE * max(-1, min(1, line.style.above(above.style))) - _INDENT * indent
