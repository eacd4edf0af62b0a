"""Takes headers, footers and page numbers out of the way of the text that runs from page to page."""

import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence

from shoplore_fact_memory.text.outline.nodes import Paragraph
from shoplore_fact_memory.text.outline.shapes import MONEY, is_sentence
from shoplore_fact_memory.text.outline.vocabulary import alternatives, mentions

from .page import Line, Page
from .values import is_priced

_PAGE_WORD = alternatives("page_words")
_ONLY_NUMBER = re.compile(r"[-–—\s]*\d{1,4}(?:\s*/\s*\d{1,4})?[-–—\s]*|[ivx]{1,4}")
_NUMBERED = re.compile(rf"\b{_PAGE_WORD}\.? \d{{1,4}}(?: ?(?:/|{_PAGE_WORD}) ?\d{{1,4}})?\W*$", re.IGNORECASE)
_NUMBER = re.compile(r"\d{1,4}")
# An address, a phone number or a web address.
_CONTACT = re.compile(r"@|www\.|\d\D{0,2}\d\D{0,2}\d\D{0,2}\d\D{0,2}\d|\d+ [A-Z]|, ")
_RUNNING = "It is a title that is repeated at the top or bottom of the pages."
# Shares of a page's height. Running lines are in the margin, and little else is in its outer part.
_MARGIN, _OUTER_MARGIN = 0.14, 0.065
_MAX_LINES = 3


def take_margins(pages: Sequence[Page], body_size: float) -> list[Paragraph]:
    """Removes the pages' headers, footers and numbers. Returns those that say something, once each."""
    candidates = [list(_margin_lines(page)) for page in pages]
    seen = Counter(
        key
        for page, lines in zip(pages, candidates, strict=True)
        for key in {key for line in lines for key in _keys(line, page)}
    )
    needed = max(2, min(len(pages) // 2, 5))
    met: set[str] = set()
    kept: dict[str, Paragraph] = {}
    for page, lines in zip(pages, candidates, strict=True):
        for line in lines:
            repeats = max(seen[key] for key in _keys(line, page))
            is_heading, is_first = line.size > 1.15 * body_size and not is_priced(line), line.text not in met
            met.add(line.text)
            text = _without_page_number(line, page)
            if is_heading and (is_first or repeats < needed):
                continue
            # A notice on a few pages only is about those, and stays where it is.
            is_running = repeats >= needed and (2 * repeats > len(pages) or not _is_notice(text))
            if is_running or not text or (_is_footer(line, page, body_size) and not is_heading):
                page.lines = [each for each in page.lines if each is not line]
                if is_heading or not text:
                    continue
                if _is_notice(text) or _CONTACT.search(text) or not is_running:
                    kept.setdefault(
                        text, Paragraph(text, page.number, is_note=_is_notice(text), doubt=line.doubt)
                    )
                elif not any(_RUNNING in each.left_out for each in pages):
                    page.leave_out(_RUNNING)
    return list(kept.values())


def _is_notice(text: str) -> bool:
    """Says whether a line could qualify the prices above it, as "Prices include VAT" does."""
    return is_sentence(text) or bool(MONEY.search(text)) or "%" in text or mentions("price_columns", text)


def _margin_lines(page: Page) -> Iterator[Line]:
    """Yields the lines at the top and bottom that stand apart from the page's body."""
    for lines in (page.lines, page.lines[::-1]):
        count = 0
        for index, line in enumerate(lines[:_MAX_LINES]):
            edge = min(line.baseline, page.height - line.baseline) / page.height
            if edge > _MARGIN:
                break
            gap = abs(lines[index + 1].baseline - line.baseline) if index + 1 < len(lines) else page.height
            if gap > 2.1 * line.size or edge < _OUTER_MARGIN:
                count = index + 1
        # A table's header repeats on each page too.
        yield from (
            line for line in lines[:count] if len(line.fragments) <= 3 and not _is_row(line, lines[count:])
        )


def _is_row(line: Line, body: Sequence[Line]) -> bool:
    if len(line.fragments) < 2 or not body:
        return False
    return (
        len(body[0].fragments) == len(line.fragments)
        and abs(body[0].baseline - line.baseline) < 2.6 * line.size
    )


def _keys(line: Line, page: Page) -> Iterator[Hashable]:
    """Yields what stays the same from page to page: the text, or the text around a number that counts up."""
    height = round(line.baseline / 8)
    yield height, line.text
    if not MONEY.search(line.text):
        for number in _NUMBER.finditer(line.text):
            yield height, line.text[: number.start()], line.text[number.end() :], int(number[0]) - page.number


def _is_footer(line: Line, page: Page, body_size: float) -> bool:
    """Says whether a line is small print at the very edge, even if no other page has it."""
    is_outer = page.height - line.baseline < _OUTER_MARGIN * page.height
    return is_outer and line.size < body_size and line.text[0].isupper() and not is_priced(line)


def _without_page_number(line: Line, page: Page) -> str:
    own_number = rf"(?:^|[|·•–—-] ?){page.number}(?: ?/ ?\d+)?$|^{page.number} ?[|·•]"
    parts = [re.sub(own_number, "", _NUMBERED.sub("", each.text)).strip(" |·•–—-") for each in line.fragments]
    if len(line.fragments) == 1 and _ONLY_NUMBER.fullmatch(line.text):
        return ""
    return " | ".join(filter(None, parts))
