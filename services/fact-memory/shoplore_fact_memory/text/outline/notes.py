"""Unmarked notes, which qualify the rows around them: "All prices exclude VAT"."""

import re
from collections.abc import Sequence

from .nodes import OUTERMOST, Break, Heading, Node, Paragraph
from .shapes import is_question, price_start, word_count
from .vocabulary import alternatives

_OPENS_NOTE = re.compile(rf"\W{{0,4}}{alternatives('note_openers')}\b", re.IGNORECASE)
_OPENS_GENERAL_NOTE = re.compile(rf"\W{{0,4}}{alternatives('all_words')} ", re.IGNORECASE)
_TAX = re.compile(rf"\b{alternatives('tax_words')}\b", re.IGNORECASE)
_MAX_NOTE = 400
# A longer sentence that mentions a tax is about something else.
_MAX_TAX_NOTE = 120


def reads_as_note(text: str) -> bool:
    """Says whether a line is worded as a note: it opens with "Please note" or a star, or is about tax."""
    if len(text) > _MAX_NOTE or word_count(text) < 2 or is_question(text):
        return False
    is_starred = text[0] in "*†" and word_count(text) > 4
    return is_starred or _OPENS_NOTE.match(text) is not None or _is_about_tax(text)


def is_general_note(text: str) -> bool:
    """Says whether a note is about many rows, as "All prices include VAT" is and "Served with
    chips" is not.
    """
    if len(text) > _MAX_NOTE or not _OPENS_GENERAL_NOTE.match(text):
        return _is_about_tax(text)
    # "All day breakfast" is a dish.
    return bool(_OPENS_NOTE.match(text)) or (word_count(text) > 5 and price_start(text) is None)


def _is_about_tax(text: str) -> bool:
    return len(text) <= _MAX_TAX_NOTE and bool(_TAX.search(text)) and not re.search(r"\d(?![\d.,]* ?%)", text)


def with_closing_notes_apart(nodes: Sequence[Node]) -> list[Node]:
    """Puts a break before a closing "Prices include VAT", which is about every section, not just the last."""
    start = len(nodes)
    while start > 1 and _could_close(nodes[start - 1]):
        start -= 1
    first = next((at for at in range(start, len(nodes)) if _is_about_tax(_text(nodes[at]))), None)
    if first is None or isinstance(nodes[first - 1], Heading):
        return list(nodes)
    return [*nodes[:first], Break(OUTERMOST), *nodes[first:]]


def _could_close(node: Node) -> bool:
    is_remark = isinstance(node, Paragraph) and not (node.is_whole or node.name_end or node.depth > 1)
    return isinstance(node, Break) or (is_remark and price_start(_text(node)) is None)


def _text(node: Node) -> str:
    return node.text if isinstance(node, Paragraph) else ""
