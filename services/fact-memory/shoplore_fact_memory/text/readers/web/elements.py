"""Tells what an element of a web page is: a heading, a table of data, one of several cards."""

import re

from selectolax.lexbor import LexborNode

from shoplore_fact_memory.text.outline.nodes import Table, TableRow
from shoplore_fact_memory.text.outline.shapes import (
    MONEY,
    is_fragment,
    is_lone_price,
    is_price_line,
    is_sentence,
    squeezed,
    word_count,
)
from shoplore_fact_memory.text.readers.spans import SpanningCell, as_lines, holds_entries, table_of

from .clutter import HEADINGS, names_of

INLINE = frozenset(
    [
        "a",
        "abbr",
        "b",
        "bdi",
        "big",
        "cite",
        "code",
        "data",
        "del",
        "input",
        "s",
        "strike",
        "em",
        "font",
        "i",
        "ins",
        "kbd",
        "label",
        "mark",
        "nobr",
        "q",
        "small",
        "span",
        "strong",
        "sub",
        "sup",
        "time",
        "u",
    ]
)
_NO_BLOCK = INLINE | {"img"}
_TITLE_CLASS = re.compile(r"\b(?:title|name|heading|headline|header|category)(?: \||$)")
_FOOTER = re.compile(r"(?:^|\| )(?:site |page |main )?footer(?: \||$)")
_PADDED = re.compile(r"(?:padding-left|text-indent) ?: ?[1-9]|\bindent|\bsub-?item")
# A title that only its class marks, and a term or summary, rank below `h6`.
TITLE_LEVEL, TERM_LEVEL = 7, 8


def look_of(element: LexborNode) -> tuple[str | None, str]:
    """Returns the tag and first class, which the cards of one list share."""
    return element.tag, next(iter((element.attributes.get("class") or "").split()), "")


def has_twin(element: LexborNode) -> bool:
    for step in ("prev", "next"):
        sibling = getattr(element, step)
        while sibling is not None and not sibling.is_element_node:
            sibling = getattr(sibling, step)
        if sibling is not None and look_of(sibling) == look_of(element):
            return True
    return False


def is_set_apart(first: LexborNode, second: LexborNode) -> bool:
    """Says whether two neighbouring inline elements need a space between them, as "Tea" and "£2" do."""
    if first.tag not in INLINE or second.tag in ("sup", "sub"):
        return False
    before, after = first.text()[-1:], second.text()[:1]
    if not (before.isalnum() or before in (":", ")")):
        return False
    is_own_word = after.isalpha() and first.tag == second.tag == "span" and look_of(first) != look_of(second)
    return is_own_word or after.isupper() or after in "$€£(" or (after.isdigit() and not before.isdigit())


def heading_level(element: LexborNode) -> int | None:
    tag = element.tag or ""
    if re.fullmatch(r"h[1-6]", tag):
        text = squeezed(element.text())
        # Pages set whole sentences and prices as headings, for their size.
        is_prose = len(text) > 250 or (is_sentence(text) and word_count(text) > 8 and tag != "h1")
        return None if is_prose or is_lone_price(text) else int(tag[1])
    if tag in ("summary", "dt", "button", "legend"):
        return TERM_LEVEL
    if _TITLE_CLASS.search(names_of(element)) and all(child.tag in INLINE for child in element.iter()):
        text = text_of(element)
        return TITLE_LEVEL if "\n" not in text and is_fragment(text, 8) and not is_lone_price(text) else None
    return None


def text_of(element: LexborNode) -> str:
    """Returns an element's text, with a line for each block in it."""
    parts = []
    for node in element.traverse(include_text=True):
        if node.mem_id != element.mem_id and _follows_a_block(node):
            parts.append("\n")
        if node.is_text_node:
            parts.append((node.text_content or "").replace("\n", " "))
        elif node.tag == "img":
            parts.append(
                node.attributes.get("alt") or ""
                if element.tag == "td" and not element.text(strip=True)
                else ""
            )
        elif node.is_element_node:
            previous = node.prev
            is_apart = previous is not None and previous.is_element_node and is_set_apart(previous, node)
            parts.append("\n" if node.tag not in INLINE else " " * is_apart)
    return "\n".join(filter(None, map(squeezed, "".join(parts).split("\n"))))


def _follows_a_block(node: LexborNode) -> bool:
    previous = node.prev
    return previous is not None and previous.is_element_node and previous.tag not in _NO_BLOCK


def _cell_of(cell: LexborNode) -> SpanningCell:
    spans = [cell.attributes.get(name) or "" for name in ("colspan", "rowspan")]
    columns, rows = (max(1, int(span[:4])) if span.isdecimal() else 1 for span in spans)
    bold = sum(len(each.text(strip=True)) for each in cell.css("b, strong, h2, h3, h4"))
    is_strong = cell.tag == "th" or bold >= len(cell.text(strip=True))
    for inner in [each for each in cell.css("table") if _table_around(each) == _table_around(cell)]:
        inner.replace_with(as_lines(data_table(inner)).replace("\n", ". "))
    typed = cell.text().lstrip(" \n\t")
    is_padded = _PADDED.search(f"{cell.attributes.get('style')} {cell.attributes.get('class')}") is not None
    return SpanningCell(
        text_of(cell), columns, rows, is_strong, len(typed) - len(typed.lstrip()) + 2 * is_padded
    )


def _table_around(element: LexborNode) -> int:
    parent = element.parent
    while parent is not None and parent.tag != "table":
        parent = parent.parent
    return 0 if parent is None else parent.mem_id


def _rows_of(table: LexborNode) -> list[list[LexborNode]]:
    """Returns a table's own cells, without those of the tables inside it."""
    rows = (row for row in table.css("tr") if _table_around(row) == table.mem_id)
    return [[cell for cell in row.iter() if cell.tag in ("td", "th")] for row in rows]


def data_table(table: LexborNode) -> Table:
    return table_of(list(map(_cell_of, row)) for row in _rows_of(table))


def is_footer(element: LexborNode) -> bool:
    """Says whether an element is the whole page's footer, and not a card's."""
    if element.tag != "footer" and not _FOOTER.search(names_of(element)):
        return False
    parent = element.parent
    while parent is not None and parent.tag not in ("main", "article", "section", "li", "footer"):
        if has_twin(parent) and look_of(parent)[1]:
            return False
        parent = parent.parent
    return parent is None


def stands_apart(element: LexborNode) -> bool:
    is_pop_up = element.tag == "dialog" or element.attributes.get("role") == "dialog"
    return is_pop_up or "modal" in (element.attributes.get("class") or "").split() or is_footer(element)


def is_layout(table: LexborNode) -> bool:
    """Says whether a table only places things on the page."""
    rows = _rows_of(table)
    if table.attributes.get("role") == "presentation" or holds_entries(
        [list(map(text_of, row)) for row in rows[:20]]
    ):
        return True
    if len(table.css("table")) > 1:
        # With tables inside it, it holds data only if its first row is a header of short names.
        names = [text_of(cell) for cell in rows[0]] if len(rows) > 1 else []
        return len(names) < 2 or not all(name and is_fragment(name, 3) for name in names)
    cells = table.css("td")
    is_roomy = any(len(cell.css(f"p, li, br, {HEADINGS}")) > 5 for cell in cells)
    return table.css_first("th") is None and is_roomy and len(table.css("tr")) <= 4


def grid_rows(element: LexborNode) -> list[TableRow] | None:
    """Reads `div`s that are laid out as a table of prices, with a header."""
    rows = [
        [cell for cell in row.iter() if cell.is_element_node] for row in element.iter() if row.is_element_node
    ]
    if len(rows) == 2 and len(rows[0]) == len(rows[1]) > 1:
        # One box of names beside one of prices.
        names, prices = ([text_of(cell) for cell in row] for row in rows)
        if all(map(is_price_line, prices)) and not any(map(is_price_line, names)):
            return [
                TableRow([squeezed(name), price], at)
                for at, (name, price) in enumerate(zip(names, prices, strict=True), 1)
            ]
    if len(rows) < 3 or len(rows[0]) < 3 or any(len(row) != len(rows[0]) for row in rows):
        return None
    texts = [[text_of(cell) for cell in row] for row in rows]
    if any(len(cell) > 30 or is_lone_price(cell) or MONEY.search(cell) for cell in texts[0] if cell):
        return None
    is_table = any(is_lone_price(cell) for cell in texts[1] if cell)
    return (
        [TableRow(cells, number, number == 1) for number, cells in enumerate(texts, 1)] if is_table else None
    )
