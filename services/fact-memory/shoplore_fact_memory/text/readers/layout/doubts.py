"""Marks the entries of a price list whose price may belong to another item."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from shoplore_common.i18n import _
from shoplore_fact_memory.text.outline.nodes import Node, Paragraph, Table, TableRow
from shoplore_fact_memory.text.outline.shapes import MONEY, has_digit, price_start

from .list_lines import ListLine
from .price_lists import WHICH_ITEM, Entry
from .values import is_size, is_value

ODD_PRICE = _("This price looks unlike the others, so it may have been misread.")
TANGLED = _("The layout here was hard to follow, so a price may be on the wrong item.")
_FIGURE = re.compile(rf"{MONEY.pattern}|\d[.,]\d\d\b|\b[A-Z]\d{{2,4}}\b")
# A currency that was read apart from its number.
_CURRENCY = re.compile(r"R[Ss$]?|\W+")
_DECIMALS = re.compile(r"\d[.,]\d\d?(?!\d)")
_NO_CURRENCY = re.compile(r"[2-68][\d .,]+")
_NO_DECIMALS = re.compile(r"\D*\d{3,4}\D*|.*\d[.,]\d{3}\D*")
# An entry within this many lines of two doubtful ones is doubtful too.
_NEARBY = 5
# In font sizes. In a picture, a list's only price may belong to something else if it is this far from its
# words.
_FAR = 6
# A page is tangled if this many of its prices, and this share of them, are in doubt.
_MIN_TANGLES, _TANGLED = 3, 0.15


def mark_doubts(lines: Sequence[ListLine], entries: Sequence[Entry], headings: Collection[int]) -> None:
    if not entries:
        return
    usual_cells = Counter(len(lines[entry.priced].cells) for entry in entries).most_common(1)[0][0]
    remote = [entry for entry in entries if _is_remote(lines, entry)]
    for entry in entries:
        if (
            _lacks_name(lines, entry, headings)
            or _is_adrift(lines, entry)
            or _mixes_items(lines[entry.priced], usual_cells)
            or any(_is_split(line) for line in lines[entry.start : entry.end])
            or (entry in remote and len(remote) < 3)
            or (len(entries) == 1 and _is_far(lines[entry.priced]))
        ):
            entry.doubt = WHICH_ITEM

    claimed = {at for entry in entries for at in range(entry.start, entry.end)}.union(headings)
    stray = [at for at, line in enumerate(lines) if at not in claimed and _is_split(line)]
    signs = [*stray, *(entry.priced for entry in entries if entry.doubt)]
    for entry in entries:
        if sum(abs(sign - entry.priced) <= _NEARBY for sign in signs) > 1:
            entry.doubt = entry.doubt or TANGLED
        entry.doubt = entry.doubt or max(line.line.doubt for line in lines[entry.start : entry.end])
    if lines[0].style.is_estimate:
        _mark_odd_prices(lines, entries)


def mark_tangled_pages(nodes: Sequence[Node]) -> None:
    """Puts a doubt on all of a page's prices if many already have one, as on a poster."""
    pages: dict[int, list[Paragraph | TableRow]] = defaultdict(list)
    for node in nodes:
        if isinstance(node, Paragraph) and (
            has_digit(node.text) if node.name_end else _FIGURE.search(node.text)
        ):
            pages[node.number].append(node)
        for row in node.rows if isinstance(node, Table) else ():
            pages[row.number] += [row] * any(map(_FIGURE.search, row.cells))
    for priced in pages.values():
        if sum(each.doubt == WHICH_ITEM for each in priced) >= max(_MIN_TANGLES, _TANGLED * len(priced)):
            for each in priced:
                each.doubt = each.doubt or TANGLED


def _mark_odd_prices(lines: Sequence[ListLine], entries: Sequence[Entry]) -> None:
    """Marks the prices that are unlike most. Text recognition may read "4.50" as "450", and
    "$200" as "5200".
    """
    prices = [(entry, price.text) for entry in entries for price in lines[entry.priced].prices]
    for usual, odd in ((_DECIMALS, _NO_DECIMALS), (MONEY, _NO_CURRENCY)):
        if 3 * sum(bool(usual.search(price)) for _entry, price in prices) >= 2 * len(prices):
            for entry, price in prices:
                if odd.fullmatch(price):
                    entry.doubt = entry.doubt or ODD_PRICE


def _lacks_name(lines: Sequence[ListLine], entry: Entry, headings: Collection[int]) -> bool:
    """Says whether an entry has no word for a name, or opens in the middle of another's sentence."""
    first, above = lines[entry.start], entry.start - 1
    if any(_CURRENCY.fullmatch(cell) for cell in lines[entry.priced].cells):
        return True
    if first.style.is_estimate and first.words[:1].islower() and (first.goes_on or len(lines) < 5):
        return True
    return (
        above >= 0 and first.goes_on and first.gap < 0.3 and not lines[above].prices and above not in headings
    )


def _is_split(line: ListLine) -> bool:
    """Says whether a line without a price has words in two places, as one across two columns does."""
    return not line.prices and sum(len(cell) > 3 and cell[0] != "(" for cell in line.cells) > 1


def _is_far(line: ListLine) -> bool:
    """Says whether a picture's price is far from its words. On a poster, it may belong to a photo between
    them.
    """
    distance = line.prices[0].left - line.line.fragments[0].right
    return line.style.is_estimate and distance > _FAR * line.style.size


def _is_remote(lines: Sequence[ListLine], entry: Entry) -> bool:
    """Says whether a price is neither level with its words, nor above or below them."""
    priced = lines[entry.priced]
    price = priced.prices[0]
    if priced.cells and abs(price.baseline - priced.line.baseline) < price.size / 2:
        return False
    words = [line.line.fragments[0] for line in lines[entry.start : entry.end] if line.cells]
    return all(price.overlap(each.left, each.right) < -3 * price.size for each in words)


def _is_adrift(lines: Sequence[ListLine], entry: Entry) -> bool:
    """Says whether a price is set nearly as close to another entry's line as to its own."""
    own = lines[entry.priced]

    def middle(baseline: float, size: float) -> float:
        return baseline - size / 3

    if any(abs(each.baseline - own.prices[0].baseline) > 0.4 * each.size for each in own.prices):
        return True
    price = middle(own.prices[0].baseline, own.prices[0].size)
    offset = price - middle(own.line.baseline, own.line.size)
    other = entry.priced + (1 if offset > 0 else -1)
    if not 0 <= other < len(lines) or entry.start <= other < entry.end:
        return False
    return abs(middle(lines[other].line.baseline, lines[other].line.size) - price) < 1.9 * abs(offset)


def _mixes_items(line: ListLine, usual_cells: int) -> bool:
    """Says whether a line may run across two columns: it has another price, or more names than the rest."""
    names = [cell for cell in line.cells if len(cell) > 5 and not cell[0].islower() and not is_size(cell)]
    has_other_price = len(line.cells) > 1 and any(
        price_start(cell) is not None or is_value(cell) for cell in line.cells
    )
    has_next_name = any(
        len(cell) > 8 and not cell[0].islower() and not MONEY.search(cell) for cell in line.remarks
    )
    return (has_other_price and len(names) > 1) or len(names) > max(usual_cells, 1) or has_next_name
