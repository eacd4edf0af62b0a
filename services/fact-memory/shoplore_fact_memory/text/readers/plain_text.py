"""Reads a Markdown or plain text file."""

import re
from collections.abc import Iterator
from functools import partial

from shoplore_common import places
from shoplore_common.i18n import _
from shoplore_fact_memory.text import records
from shoplore_fact_memory.text.outline import markdown, rendered
from shoplore_fact_memory.text.outline.headings import with_informal_headings
from shoplore_fact_memory.text.outline.lines import with_aligned_tables
from shoplore_fact_memory.text.outline.marks import MARK
from shoplore_fact_memory.text.outline.nodes import Break, Heading, Node, Paragraph
from shoplore_fact_memory.text.outline.sentences import MAX_LENGTH
from shoplore_fact_memory.text.outline.shapes import (
    EMPTY_BOX,
    TICKED_BOX,
    is_lead_in,
    is_lone_price,
    is_question,
)

from . import limits
from .contents import Skip, Unreadable
from .document import Document
from .styled import HIDDEN, PICTURE, STRUCK, partly

# A note-taking app's or a site generator's settings.
_FRONT_MATTER = re.compile(
    r"(---|\+\+\+) *+\n(?:(?:[a-z][\w-]*+ ?[:=]|[ \t]|- |#).*+\n|\n){1,60}?\1 *+(?:\n|\Z)"
)
_TEMPLATE_TAG = re.compile(r"\{\{[^{}\n]{0,200}\}\}|\{%[^{}\n]{0,200}%\}|\{:[^{}\n]{0,80}\}")
_SPREADSHEET_CELL = re.compile(r'^"((?:[^"\n]|"")*+)"$', re.MULTILINE)
_FACT_LINE = re.compile(r"^[^\w\n#]*+\w", re.MULTILINE)
_UNREAD = re.compile(
    r"(?P<struck>~~[^\s~][^~\n]*+~~|<(?:s|del|strike)>)|(?P<picture>!\[[^\]\n]{0,300}+\]\()|<!--"
)
_OPENING = 2_000
# Tick boxes, footnote marks and legend codes. A stored fact has none left, so these show an ordinary file.
_HAS_SIGNS = re.compile(rf"{TICKED_BOX}|{EMPTY_BOX}|{MARK}|\(\d\d?, ?\d|\b[A-Z]{{1,3}} = ")
# "Croissant" in "Croissant. Takeaway: £3.20" and in "Croissant: £3.20".
_ITEM_NAME = re.compile(r".{1,120}?(?=\. [^.:]{1,80}: |: |\. \W?\d)")


def read(text: str) -> Document:
    if records.starts_as_email(text[:_OPENING]):
        raise Unreadable(records.EMAIL_ADVICE, "looks_like_records")
    if text.count("\n") >= limits.MAX_FACTS and len(_FACT_LINE.findall(text)) > limits.MAX_FACTS:
        raise limits.too_many_facts()
    if (stored := rendered.parse(text)) and _is_stored_form(stored):
        return Document("text", [_stored_node(line) for line in stored])
    skipped = []
    if settings := _FRONT_MATTER.match(text):
        skipped.append(
            Skip(
                1,
                _("It is a block of settings for another program."),
                place_detail=places.numbered("line", 1),
            )
        )
        text = "\n" * settings[0].count("\n") + text[settings.end() :]
        text = _TEMPLATE_TAG.sub("", text)
    # A single column saved from a spreadsheet has quotes around the cells that hold a comma.
    text = _SPREADSHEET_CELL.sub(lambda cell: cell[1].replace('""', '"'), text.replace("\xa0", " "))
    skipped += _unread_markup(text)
    outline = with_aligned_tables(markdown.read(text, partial(_read_html, skipped)))
    return Document("text", with_informal_headings(outline), skipped)


def _unread_markup(text: str) -> Iterator[Skip]:
    number, done = 1, 0
    for found in _UNREAD.finditer(text):
        number, done = number + text.count("\n", done, found.start()), found.start()
        reason = partly(STRUCK) if found["struck"] else PICTURE if found["picture"] else partly(HIDDEN)
        yield Skip(number, reason, place_detail=places.numbered("line", number))


def _is_stored_form(lines: list[rendered.RenderedLine]) -> bool:
    """Says whether the text is a stored document's form (`outline.rendered`), in which each item is a whole
    fact.

    It is if most lines are quoted. Without quotes, no item may depend on another, as "We do not sell:" does.
    """
    if 2 * sum(line.is_quoted for line in lines) > len(lines):
        return True
    items = [line.words for line in lines if not line.level]
    ends_in_item = not lines[-1].level
    is_loose = any(is_lead_in(words) or is_lone_price(words) or _HAS_SIGNS.search(words) for words in items)
    asks = sum(is_question(line.words) for line in lines)
    return ends_in_item and not is_loose and 4 * asks < len(items)


def _stored_node(line: rendered.RenderedLine) -> Node:
    if line.level:
        return Heading(line.words, line.level, line.number, is_name=True) if line.words else Break(line.level)
    if len(line.words) > MAX_LENGTH and not line.is_quoted:
        return Paragraph(line.words, line.number)
    name = _ITEM_NAME.match(line.words)
    name_end = name.end() if name else 0
    return Paragraph(line.words, line.number, name_end=name_end, is_whole=True, until=line.until)


def _read_html(skipped: list[Skip], markup: str, line: int) -> list[Node]:
    from . import web

    return web.fragment(markup, line, skipped)
