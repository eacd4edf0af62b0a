"""Writes the entries of a price list as paragraphs: "Name: price. Description"."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import reduce

from shoplore_fact_memory.text.outline.nodes import Paragraph
from shoplore_fact_memory.text.outline.shapes import (
    BULLET,
    MONEY,
    is_fragment,
    is_sentence,
    joined,
    price_start,
)

from .list_lines import ListLine, goes_on
from .page import Fragment, Line, Page
from .price_lists import WHICH_ITEM, Entry
from .tables import joined_lines
from .values import is_price, is_size

LOST_POINT = "This price looks unlike the others, so a decimal point may have been missed."
_DECIMALS = re.compile(r"\d[.,]\d\d?(?!\d)")
_RUN_IN_NAME = re.compile(r"([^:]{3,50}): ?(?=[^\W\d])")
_DOTS = re.compile(r"[•◦▪●*–-] +")
_MAX_LABEL_WORDS = 3


def column_labels(line: Line, below: Sequence[ListLine]) -> list[Fragment]:
    """Returns the end of a line that names the columns of prices below it, as "Half" and "Pint" do."""
    rows = [each for each in below if each.prices][:4]
    if not rows or any(is_price(each.text) for each in line.fragments):
        return []
    prices = max((each.prices for each in rows), key=len)
    labels = line.fragments[-len(prices) :]
    fits = len(labels) == len(prices) and all(
        is_fragment(label.text, _MAX_LABEL_WORDS) and label.overlap(price.left, price.right) > -label.size / 2
        for label, price in zip(labels, prices, strict=True)
    )
    is_apart = len(prices) > 1 or (len(line.fragments) == 2 and line.text[-1].isalpha())
    return labels if fits and is_apart else []


def paragraphs(
    lines: Sequence[ListLine], entries: Sequence[Entry], labels: Sequence[Sequence[Fragment]], page: Page
) -> Iterator[Paragraph]:
    """Yields one for each entry. `labels` has, for each line, the names of the price columns in force."""
    worded = [_name_and_rest(lines[entry.start : entry.end], entry.priced - entry.start) for entry in entries]
    repeats = Counter(name for name, _ in worded)
    prices = [price.text for entry in entries for price in lines[entry.priced].prices]
    has_decimals = page.is_picture and 4 * sum(bool(_DECIMALS.search(each)) for each in prices) >= 3 * len(
        prices
    )
    usual_cells = Counter(len(lines[entry.priced].cells) for entry in entries).most_common(1)
    parent, previous_end = "", -1
    for entry, (name, rest) in zip(entries, worded, strict=True):
        priced = lines[entry.priced]
        # "Add bacon" and "0,5 l" say nothing without the item above them.
        is_variant = not name or is_size(name) or (repeats[name] > 1 and not rest)
        if is_variant and parent and entry.start == previous_end and lines[entry.start].gap < 0.5:
            name = f"{parent}, {name}".rstrip(", ")
        else:
            parent = "" if is_variant else name
        previous_end = entry.end
        doubt = entry.doubt or max(each.line.doubt for each in lines[entry.start : entry.end])
        if _mixes_items(priced, usual_cells[0][0]):
            doubt = doubt or WHICH_ITEM
        if has_decimals and any(re.fullmatch(r"\D*\d{3,4}\D*", price.text) for price in priced.prices):
            doubt = doubt or LOST_POINT
        text = joined([_priced(name, priced.prices, labels[entry.priced]), *rest])
        yield Paragraph(text, page.number, name_end=len(name) or len(text), doubt=doubt)


def _mixes_items(line: ListLine, usual_cells: int) -> bool:
    """Says whether a line may run across two columns: it has another price, or more names than the rest."""
    names = [cell for cell in line.cells if cell[0].isupper() and not is_size(cell)]
    has_other_price = any(price_start(cell) is not None for cell in line.cells)
    has_next_name = any(
        len(cell) > 8 and cell[0].isupper() and not MONEY.search(cell) for cell in line.remarks
    )
    return (has_other_price and len(names) > 1) or len(names) > max(usual_cells, 1) or has_next_name


def _name_and_rest(lines: Sequence[ListLine], priced: int) -> tuple[str, list[str]]:
    first = next((line for line in lines if line.cells), None)
    parts: list[str] = []
    above = None
    for at, line in enumerate(lines):
        if (
            above
            and line.cells
            and _is_wrapped(above, line, in_name=len(parts) == 1, before_price=at <= priced)
        ):
            parts[-1] = joined_lines(parts[-1], line.words)
        elif line.cells:
            parts.append(_DOTS.sub("", line.words, count=1) if BULLET.match(line.words) else line.words)
        above = line if line.cells else above
    name, *rest = parts or [""]
    if first and (run_in := _RUN_IN_NAME.match(name)) and name.count(" ") > 5:
        name, rest = run_in[1], [name[run_in.end() :], *rest]
    return name.rstrip(" :"), [part for part in (*rest, *lines[priced].remarks) if part]


def _is_wrapped(above: ListLine, line: ListLine, *, in_name: bool, before_price: bool) -> bool:
    if BULLET.match(line.words) or is_sentence(above.words):
        return False
    is_alike = not line.style.compared_to(above.style)
    if not in_name:
        return is_alike or goes_on(above, line)
    if _RUN_IN_NAME.match(above.words) or above.words.endswith(","):
        return goes_on(above, line) or is_alike
    is_name_style = line.style.bold or line.style.capitals
    return is_alike and (before_price or is_name_style or goes_on(above, line))


def _priced(name: str, prices: Sequence[Fragment], labels: Sequence[Fragment]) -> str:
    named = [_label_of(price, labels) for price in prices]
    if all(named) and len(set(named)) == len(named):
        return reduce(
            "{}. {}".format,
            (f"{label}: {price.text}" for label, price in zip(named, prices, strict=True)),
            name,
        )
    return f"{name}: {' / '.join(price.text for price in prices)}".removeprefix(": ")


def _label_of(price: Fragment, labels: Sequence[Fragment]) -> str:
    nearest = max(labels, key=lambda label: label.overlap(price.left, price.right), default=None)
    return nearest.text if nearest and nearest.overlap(price.left, price.right) > -price.size / 2 else ""
