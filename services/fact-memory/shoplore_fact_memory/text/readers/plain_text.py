"""Reads a Markdown or plain text file."""

import re

from shoplore_fact_memory.text import records
from shoplore_fact_memory.text.outline import markdown, rendered
from shoplore_fact_memory.text.outline.headings import with_informal_headings
from shoplore_fact_memory.text.outline.lines import with_aligned_tables
from shoplore_fact_memory.text.outline.nodes import Break, Heading, Node, Paragraph
from shoplore_fact_memory.text.outline.sentences import MAX_LENGTH
from shoplore_fact_memory.text.outline.shapes import is_lead_in, is_lone_price, is_question

from . import limits
from .contents import Unreadable
from .document import Document

# A note-taking app's or a site generator's settings.
_FRONT_MATTER = re.compile(
    r"(---|\+\+\+) *+\n(?:(?:[a-z][\w-]*+ ?[:=]|[ \t]|- |#).*+\n|\n){1,60}?\1 *+(?:\n|\Z)"
)
_TEMPLATE_TAG = re.compile(r"\{\{[^{}\n]{0,200}\}\}|\{%[^{}\n]{0,200}%\}|\{:[^{}\n]{0,80}\}")
_SPREADSHEET_CELL = re.compile(r'^"((?:[^"\n]|"")*+)"$', re.MULTILINE)
_FACT_LINE = re.compile(r"^[^\w\n#]*+\w", re.MULTILINE)
_OPENING = 2_000
# "Croissant" in "Croissant. Takeaway: £3.20" and in "Croissant: £3.20".
_ITEM_NAME = re.compile(r".{1,120}?(?=\. [^.:]{1,80}: |: |\. \W?\d)")


def read(text: str) -> Document:
    if records.starts_as_email(text[:_OPENING]):
        raise Unreadable(records.EMAIL_ADVICE, "looks_like_records")
    if text.count("\n") >= limits.MAX_FACTS and len(_FACT_LINE.findall(text)) > limits.MAX_FACTS:
        raise limits.too_many_facts()
    if (stored := rendered.parse(text)) and _is_stored_form(stored):
        return Document("text", [_stored_node(line) for line in stored])
    if settings := _FRONT_MATTER.match(text):
        text = "\n" * settings[0].count("\n") + text[settings.end() :]
        text = _TEMPLATE_TAG.sub("", text)
    # A single column saved from a spreadsheet has quotes around the cells that hold a comma.
    text = _SPREADSHEET_CELL.sub(lambda cell: cell[1].replace('""', '"'), text.replace("\xa0", " "))
    outline = with_aligned_tables(markdown.read(text, _read_html))
    return Document("text", with_informal_headings(outline))


def _is_stored_form(lines: list[rendered.RenderedLine]) -> bool:
    """Says whether each item can stand as a fact. In a hand-written list, one may lead in to the next."""
    if 2 * sum(line.is_quoted for line in lines) > len(lines):
        return True
    items = [line.words for line in lines if not line.level]
    ends_in_item = not lines[-1].level
    is_loose = any(is_lead_in(words) or is_lone_price(words) for words in items)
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


def _read_html(markup: str, line: int) -> list[Node]:
    from . import web

    return web.fragment(markup, line)
