"""Joins the lines of one entry in a menu or price list: its name, its description and its price."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from statistics import median_low

from shoplore_common.i18n import _

from .marks import MARK
from .nodes import Gap, Heading, Node, Paragraph, Table
from .notes import is_general_note
from .shapes import (
    EMPTY_BOX,
    MONEY,
    is_fragment,
    is_lead_in,
    is_lone_price,
    is_price_line,
    is_question,
    is_sentence,
    joined,
    price_start,
    squeezed,
    word_count,
)
from .tree import Branch
from .vocabulary import is_a

_TAB = "\t"
# An entry has at most a name, a description, a price and a remark, in this many characters.
_MAX_LINES = 4
_MAX_ENTRY = 450
# A description's line that is longer than this was wrapped, if the next starts with a small letter.
_MIN_WRAPPED = 40
_SEPARATORS = " \t-–—:|·,"
_FOOTNOTE_OR_LEGEND = re.compile(
    rf"{MARK}|\(?[A-Z]{{1,3}}\)? ?= ?\w|\([A-Z]{{1,3}}\) \w.*\([A-Z]|\w+: \(?1\)? \w"
)
NAME_UNKNOWN = _("It is not clear which item this price belongs to.")


def entry(lines: Sequence[str], number: int, depth: int = 0, doubt: str = "") -> Paragraph:
    """Makes one paragraph of an entry's lines, the first of which holds its name.

    "Soup", "With bread" and "£6" give "Soup: £6. With bread".
    """
    first, *rest = lines
    start = price_start(first)
    name = (first[:start] if start else first).split("\t")[0].rstrip(_SEPARATORS) or first
    # Name, price, name again: two columns of a menu typed side by side, as in "Tea  2.00  Soup  5.00".
    if start and re.search(
        "np.*n", "".join("p" if is_lone_price(cell) else "n" for cell in _cells(first[:start]))
    ):
        doubt = doubt or NAME_UNKNOWN
    if start and "\t" in first:
        first = f"{', '.join(_cells(first[:start])).rstrip(_SEPARATORS)}: {first[start:]}".lstrip(": ")
    elif "\t" in first:
        first = f"{name}: {', '.join(filter(None, map(str.strip, first.split(_TAB)[1:])))}"
    prices = [line for line in rest if is_price_line(line)]
    if len(prices) == 1 and first == name:
        # The price goes beside its name, and the "from" that stood on a line of its own goes with it.
        at = rest.index(prices[0])
        begin = at - (at > 0 and is_a("price_openers", rest[at - 1]))
        first = f"{name}: {' '.join(rest[begin : at + 1])}"
        del rest[begin : at + 1]
    parts = [squeezed(first)]
    for line in map(squeezed, rest):
        if len(parts) > 1 and line[0].islower() and len(parts[-1]) > _MIN_WRAPPED:
            parts[-1] += f" {line}"
        else:
            parts.append(line)
    text = joined(parts)
    name = squeezed(name)
    return Paragraph(text, number, depth, name_end=len(name) if text.startswith(name) else 0, doubt=doubt)


def _cells(line: str) -> list[str]:
    return [cell for cell in map(squeezed, line.split(_TAB)) if cell.strip(_SEPARATORS)]


def card(nodes: Sequence[Node], *, is_row: bool) -> Paragraph | None:
    """Joins the lines of one box on a web page, such as a product's tile, or returns None if it is no entry.

    `is_row` says that the boxes beside it look alike. Then it needs no price: "Monday" and "9 to 5" will do.
    """
    lines = [node for node in nodes if isinstance(node, Heading | Paragraph)]
    texts = [line.text for line in lines]
    if len(lines) < max(2, len(nodes)) or sum(map(len, texts)) > _MAX_ENTRY or any(map(is_question, texts)):
        return None
    # Entries and tick boxes inside it make the box a list.
    if any(
        isinstance(line, Paragraph) and (line.name_end or re.search(EMPTY_BOX, line.sign))
        for line in lines[1:]
    ):
        return None
    headings = sorted(
        (line for line in lines if isinstance(line, Heading) and not is_a("badge_words", line.text)),
        key=lambda line: line.level,
    )
    named = [
        line for line in lines if not is_price_line(line.text) and not is_a("badge_words", line.text)
    ] or lines
    bold = [line for line in named[:2] if isinstance(line, Paragraph) and line.bold]
    first = (headings or bold or named)[0]
    rest = [line for line in lines if line is not first]
    prices = [at for at, line in enumerate(rest) if _is_priced(line.text) or is_price_line(line.text)]
    if isinstance(first, Paragraph) and first.name_end and len(rest) == 1 and is_price_line(rest[0].text):
        return _with_price(first, rest[0].text)
    has_one_name = len(headings) < 2 or headings[0].level < headings[1].level
    if (isinstance(first, Paragraph) and first.name_end) or price_start(first.text):
        is_entry = not prices and has_one_name
    elif prices:
        # In "Cakes, Brownie, 3.20, Scone, 2.80" each price has a name of its own.
        are_together = prices[-1] - prices[0] == len(prices) - 1
        is_entry = has_one_name and are_together and is_fragment(first.text, 12)
        # A line such as "½ lb $4.25, 1 lb $8.50" gives the item's own sizes.
        is_entry = is_entry and all(
            is_price_line(rest[at].text) or len(MONEY.findall(rest[at].text)) > 1 for at in prices
        )
        # "Tea", "Coffee", "£2", "£3" is a column of names and a column of prices, not one item.
        is_entry = is_entry and (
            len(prices) == 1 or prices[0] < len(prices) or not is_price_line(rest[prices[0]].text)
        )
    else:
        has_list = any(isinstance(line, Paragraph) and line.bullet for line in rest)
        is_entry = is_row and not headings and not has_list and len(lines) <= 3 and is_fragment(texts[0], 5)
        if is_entry and isinstance(first := lines[0], Paragraph):
            name = first.text.rstrip(":")
            return Paragraph(
                f"{name}: {joined(texts[1:])}", first.number, first.depth, first.bullet, name_end=len(name)
            )
    if not is_entry:
        return None
    result = entry([first.text, *(line.text for line in rest)], first.number)
    if isinstance(first, Paragraph):
        result.depth, result.name_end = first.depth, first.name_end or result.name_end
    return result


def _with_price(item: Paragraph, price: str) -> Paragraph | None:
    """Adds a price to an entry that an inner box has already joined. None if that entry has a price."""
    if len(MONEY.findall(item.text)) == 1:
        return None
    name, description = item.text[: item.name_end], item.text[item.name_end :].lstrip(" .:")
    return replace(item, text=joined([f"{name}: {price}", description]).strip())


def with_entries(branches: list[Branch], *, is_headed: bool) -> list[Branch]:
    """Returns the branches with the lines of each entry joined. `is_headed` if a heading opens them."""
    result: list[Branch] = []
    for is_line, run in groupby(map(_heading_as_entry, branches), _is_line):
        if is_line:
            lines = [branch.node for branch in run if isinstance(branch.node, Paragraph)]
            result += map(Branch, _grouped(lines))
        else:
            result += run
    nodes = [branch.node for branch in result if isinstance(branch.node, Paragraph) and not branch.children]
    nameless = [node for node in nodes if is_lone_price(node.text) and not node.is_whole]
    if is_headed:
        _mark_introduction(result)
    # One price alone under a heading is that heading's price. Any other price without a name is doubtful.
    if len(nameless) > 1 or not is_headed or any(node.name_end for node in nodes):
        for node in nameless:
            node.doubt = NAME_UNKNOWN
    return result


def _mark_introduction(branches: Sequence[Branch]) -> None:
    """Makes a note of "Served until noon" between a heading and its list of prices."""
    nodes = [branch.node for branch in branches[:4]]
    is_entry = [
        isinstance(node, Table) or (isinstance(node, Paragraph) and node.name_end > 0) for node in nodes
    ]
    if len(nodes) < 2 or not (isinstance(nodes[1], Table) or is_entry[1:3] == [True, True]):
        return
    if isinstance(first := nodes[0], Paragraph) and _is_line(branches[0]) and word_count(first.text) > 2:
        first.is_note = first.is_note or not _is_priced(first.text)


def _is_line(branch: Branch) -> bool:
    """Says whether a branch is a plain line, which could become part of an entry."""
    node = branch.node
    if branch.children or not isinstance(node, Paragraph) or node.name_end or node.is_whole:
        return False
    return len(node.text) <= _MAX_ENTRY and not is_question(node.text) and not is_lead_in(node.text)


def _is_priced(text: str) -> bool:
    """Says whether a line ends in a price or, after a tab, in a short value such as "on request"."""
    name, tab, value = text.rpartition(_TAB)
    opens_with_price = bool(tab) and is_lone_price(value.strip().partition(" ")[0])
    is_set_apart = bool(tab) and (is_fragment(value, 4) or opens_with_price) and is_fragment(name, 12)
    return is_set_apart or price_start(text) is not None or is_lone_price(text)


def _heading_as_entry(branch: Branch) -> Branch:
    """Makes an entry of a dish that is set as a heading, with its description and price below."""
    node, children = branch.node, branch.children
    if not isinstance(node, Heading | Paragraph) or not 0 < len(children) <= _MAX_LINES:
        return branch
    lines = [child.node for child in children if _is_line(child) and isinstance(child.node, Paragraph)]
    if len(lines) < len(children) or is_question(node.text) or is_lead_in(node.text):
        return branch
    texts = [line.text for line in lines]
    priced = [text for text in texts if _is_priced(text)]
    if price_start(node.text):
        is_entry = not priced and not any(line.bullet for line in lines)
    else:
        is_entry = (
            len(priced) == 1
            and (is_lone_price(priced[0]) or (len(texts) == 2 and is_price_line(priced[0])))
            and is_fragment(node.text, 10)
        )
    if not is_entry or sum(map(len, texts)) > _MAX_ENTRY:
        return branch
    return Branch(entry([node.text, *texts], node.number, doubt=max(each.doubt for each in (node, *lines))))


def _grouped(lines: list[Paragraph]) -> Iterator[Paragraph]:
    """Yields a run of plain lines, with those of each entry joined."""
    priced = [index for index, line in enumerate(lines) if _is_priced(line.text)]
    done = 0
    for start, end in _spans(lines, priced):
        yield from lines[done:start]
        first = lines[start]
        plain = end - start == 1 and (first.bullet or is_lone_price(first.text)) and "\t" not in first.text
        texts, doubt = [line.text for line in lines[start:end]], max(line.doubt for line in lines[start:end])
        if _lists_names_then_prices(lines, start, end):
            doubt = NAME_UNKNOWN
        yield first if plain else entry(texts, first.number, first.depth, doubt)
        done = end
    yield from lines[done:]


def _lists_names_then_prices(lines: Sequence[Paragraph], start: int, end: int) -> bool:
    """Says whether an entry is cut from "Tea", "Coffee", "£2", "£3": two columns read one after the other."""
    around = [is_lone_price(line.text) for line in lines[end - 1 : end + 1]]
    return end - start > 1 and around == [True, True]


def _spans(lines: list[Paragraph], priced: list[int]) -> Iterator[tuple[int, int]]:
    """Yields the start and end index of each entry. `priced` has the indexes of the lines with a price.

    An unpriced line belongs either to the price above it or to the one below:

        Soup 6.00                   Soup
        with bread                  with bread 6.00
        Stew 9.00                   Stew
        with mash                   with mash 9.00

    The list's ends tell which: the left one has its spare line after the last price, and the right one
    (`price_last`) before the first.
    """
    if not priced:
        return
    between = [second - first - 1 for first, second in pairwise(priced)]
    above, below = priced[0], len(lines) - 1 - priced[-1]
    usual = median_low(between) if between else 0
    described = 2 * sum(map(bool, between)) >= len(between) > 0
    price_last = 0 < usual <= above and below < usual and not is_sentence(lines[above - usual].text)

    # Each entry starts `back` lines above its price, among the `free` lines since the last price.
    starts = []
    for previous, index in pairwise([-1, *priced]):
        free = index - previous - 1
        if price_last:
            back = free if previous >= 0 and free < _MAX_LINES else usual
        elif is_lone_price(lines[index].text):
            back = free if not between and free < _MAX_LINES and not below else 1
        else:
            back = 0
        starts.append(index - min(back, free, _MAX_LINES - 1))

    for start, index, limit in zip(starts, priced, [*starts[1:], len(lines)], strict=True):
        end = index + 1
        expected = max(usual, 1) if described and not price_last else 0
        if start == index and is_lone_price(lines[index].text):
            limit = end  # A price whose name was not found must not take the next item's.
        while end < min(limit, start + _MAX_LINES) and _describes(
            lines[end], lines[start], end - index <= expected
        ):
            end += 1
        yield start, end


def is_remark(line: Paragraph) -> bool:
    """Says whether a line is a footnote, a legend or a note on all prices, and so no item's description."""
    return line.is_note or bool(_FOOTNOTE_OR_LEGEND.match(line.as_typed)) or is_general_note(line.text)


def _describes(line: Paragraph, name: Paragraph, expected: bool) -> bool:
    """Says whether a line describes the item above it. `expected` if the other items have such a line."""
    if line.bullet or is_remark(line) or (line.gap is Gap.BLANK and not expected):
        return False
    text = line.text
    set_apart = (line.italic and not name.italic) or (name.bold and not line.bold) or line.size < name.size
    continues = (text[0].islower() and not name.text[0].islower()) or text[0] == "("
    return continues or expected or (set_apart and not MONEY.search(text))
