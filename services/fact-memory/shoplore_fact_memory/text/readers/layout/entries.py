"""Writes the entries of a price list as paragraphs: "Name: price. Description"."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from itertools import accumulate, pairwise

from shoplore_fact_memory.text.outline.nodes import Paragraph
from shoplore_fact_memory.text.outline.shapes import (
    BULLET,
    MONEY,
    is_fragment,
    is_sentence,
    joined,
    price_start,
)

from .list_lines import ListLine
from .page import Fragment, Line
from .price_lists import Entry
from .tables import joined_lines
from .values import is_price, is_size

# A name that is empty or only a quantity, and so needs the name of the entry above.
_VARIANT = re.compile(r"[\W\d]*")
_RUN_IN_NAME = re.compile(r"([^:]{3,50}): ?(?=[^\W\d])")
_OPENING_MARK = re.compile(r"^(\*{1,3})(\w.*)")
_DOTS = re.compile(r"[•◦▪●*–-] +")
# Allergen codes on a line of their own: "1, 3".
_CODES = re.compile(r"\d\d?(?:, ?\d\d?)*")
_MAX_LABEL_WORDS = 3
# A longer line below the price is a description, and not the rest of the name.
_MAX_NAME_TAIL = 5


def without_labels(lines: Sequence[ListLine]) -> tuple[list[Line], dict[int, list[Fragment]]]:
    """Takes out the names of price columns, such as "Half  Pint".

    Returns the other lines, and each set of names by the index of the first line that it applies to.
    """
    kept: list[Line] = []
    labels = {}
    for at, each in enumerate(lines):
        if found := _column_labels(each, lines[at + 1 : at + 8]):
            labels[len(kept)] = found
        if rest := each.line.fragments[: len(each.line.fragments) - len(found)]:
            kept.append(Line(rest))
    return kept, labels


def labels_beyond(header: Line, below: Sequence[ListLine]) -> list[Fragment]:
    """Returns the names of a table's price columns, if more priced rows follow after a line that ended the
    table.
    """
    labels = _column_labels(replace(below[0], line=header, prices=[]), below) if below else []
    return labels if len(labels) > 1 else []


def _column_labels(listed: ListLine, below: Sequence[ListLine]) -> list[Fragment]:
    """Returns the end of a line that names the columns of prices below it, as "Half" and "Pint" do."""
    rows = [each for each in below if each.prices][:4]
    line = listed.line
    if not rows or MONEY.search(line.text) or price_start(line.text) is not None:
        return []
    # Figures such as "12" and "16" name columns only above plain prices.
    if listed.prices and (len(rows[0].prices) < 2 or not is_price(rows[0].prices[-1].text)):
        return []
    prices = max((each.prices for each in rows), key=len)
    labels = line.fragments[-len(prices) :]
    fits = len(labels) == len(prices) and all(
        is_fragment(label.text, _MAX_LABEL_WORDS) and label.overlap(price.left, price.right) > -label.size / 2
        for label, price in zip(labels, prices, strict=True)
    )
    is_apart = len(prices) > 1 or (len(line.fragments) == 2 and line.text[-1].isalpha() and not listed.prices)
    return labels if fits and is_apart else []


def paragraphs(
    lines: Sequence[ListLine], entries: Sequence[Entry], labels: Sequence[Sequence[Fragment]], page: int
) -> Iterator[Paragraph]:
    """Yields one for each entry. `labels` has, for each line, the names of the price columns in force."""
    worded = [name_and_rest(lines[entry.start : entry.end], entry.priced - entry.start) for entry in entries]
    # Entries with no other line between them make a run.
    runs = list(accumulate(below.start != above.end for above, below in pairwise([*entries[:1], *entries])))
    repeats = Counter((run, name.casefold()) for run, (name, _) in zip(runs, worded, strict=True))
    parent, previous_end = "", -1
    for entry, run, (name, rest) in zip(entries, runs, worded, strict=True):
        priced = lines[entry.priced]
        # "0,5 l", or an "Add bacon" that is repeated down the list, means nothing without the item above.
        is_variant = (
            _VARIANT.fullmatch(name) or is_size(name) or (repeats[run, name.casefold()] > 1 and not rest)
        )
        if is_variant and parent and entry.start == previous_end and lines[entry.start].gap < 0.5:
            name = f"{parent}, {name}".rstrip(", ")
        else:
            parent = (
                "" if is_variant else name.removesuffix(f", {priced.cells[-1]}" if priced.cells[1:] else "")
            )
            parent = ", ".join(each for each in parent.split(", ") if not is_size(each))
        previous_end = entry.end
        if entry.start == entry.priced and (other := MONEY.search(name)):
            # A line with two prices, such as "Cat £55, dog £85", is kept as written.
            opening, name = priced.line.text.replace("\t", " "), name[: other.start()].rstrip(" (:")
        else:
            opening = _priced(name, priced.prices, labels[entry.priced])
        text = joined([opening, *rest])
        name_end = len(name) if name and text.startswith(name) else len(text)
        yield Paragraph(text, page, name_end=name_end, doubt=entry.doubt)


def name_and_rest(lines: Sequence[ListLine], priced: int) -> tuple[str, list[str]]:
    """Returns an entry's name and the parts of its description. `priced` is the line that has its price."""
    first = next((line for line in lines if line.cells), None)
    parts: list[str] = []
    above = None
    for at, line in enumerate(lines):
        if (
            above
            and line.cells
            and _is_wrapped(above, line, in_name=len(parts) == 1, before_price=at <= priced)
        ):
            is_listing = " • " in parts[-1] and not parts[-1].endswith("•")
            parts[-1] = f"{parts[-1]} • {line.words}" if is_listing else joined_lines(parts[-1], line.words)
        elif above and _CODES.fullmatch(line.words):
            parts[-1] += f" ({line.words})"
        elif line.cells:
            parts.append(_DOTS.sub("", line.words, count=1) if BULLET.match(line.words) else line.words)
        above = line if line.cells else above
    name, *rest = parts or [""]
    # "*Tartare" becomes "Tartare*", or it would be taken for the footnote itself.
    name = _OPENING_MARK.sub(r"\2\1", name)
    if first and (run_in := _RUN_IN_NAME.match(name)) and name.count(" ") > 5:
        name, rest = run_in[1], [name[run_in.end() :], *rest]
    return name.rstrip(" :.") if name.count(".") == 1 else name.rstrip(" :"), [
        part for part in (*rest, *lines[priced].remarks) if part
    ]


def _is_wrapped(above: ListLine, line: ListLine, *, in_name: bool, before_price: bool) -> bool:
    if BULLET.match(line.words) or is_sentence(above.words) or above.words.endswith(":"):
        return False
    is_alike = line.style.is_like(above.style)
    if not in_name:
        return (is_alike or line.goes_on) and any(map(str.isalpha, line.words))
    if _RUN_IN_NAME.match(above.words) or above.words.endswith(","):
        return line.goes_on or is_alike
    if not any(map(str.isalpha, line.words)):
        return False
    is_name_style = line.style.bold or line.style.capitals
    is_brief = is_fragment(line.words, _MAX_NAME_TAIL) and line.words[0] != "("
    return is_alike and (before_price or (is_brief and (is_name_style or line.goes_on)))


def _priced(name: str, prices: Sequence[Fragment], labels: Sequence[Fragment]) -> str:
    """Gives "Ale. Half: £2. Pint: £4" if each price has a column name, and otherwise "Ale: £2 / £4"."""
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
