"""Takes headers, footers and page numbers out of the way of the text that runs from page to page."""

import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from functools import reduce

from shoplore_common.i18n import _
from shoplore_fact_memory.text.outline.nodes import Paragraph
from shoplore_fact_memory.text.outline.notes import reads_as_note
from shoplore_fact_memory.text.outline.shapes import MONEY, is_sentence
from shoplore_fact_memory.text.outline.vocabulary import alternatives, mentions

from .page import Line, Page
from .tables import joined_lines
from .values import is_priced

_PAGE_WORD = alternatives("page_words")
_ONLY_NUMBER = re.compile(r"[-–—\s]*\d{1,4}(?:\s*/\s*\d{1,4})?[-–—\s]*|[ivx]{1,4}")
# "Page 2 of 5", but not "a deposit of 10".
_NUMBERED = re.compile(
    rf"\b(?!{alternatives('count_words')}\b){_PAGE_WORD}\.? \d{{1,4}}"
    rf"(?: ?(?:/|{_PAGE_WORD}) ?\d{{1,4}})?[\s.)–-]*$",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"\d{1,4}")
# An address, a phone number or a web address.
_CONTACT = re.compile(r"@|www\.|\d\D{0,2}\d\D{0,2}\d\D{0,2}\d\D{0,2}\d|\d+ [A-Z]|, ")
# A "running" line is one that is repeated in the margin from page to page.
_RUNNING = _("It is a title that is repeated at the top or bottom of the pages.")
# Headers and footers lie within this share of the page's height from its top or bottom.
_MARGIN = 0.14
# A line this close to the edge needs no gap to set it apart from the body.
_OUTER_MARGIN = 0.065
# A header or footer has at most this many lines.
_MAX_LINES = 3
# The gap that sets it apart from the body, in font sizes.
_APART = 2.1


def take_margins(pages: Sequence[Page], body_size: float) -> list[Paragraph]:
    """Removes the pages' headers, footers and page numbers.

    Returns those worth keeping, such as "Prices include VAT" or an address, once each.
    """
    candidates = [list(_margin_lines(page)) for page in pages]
    seen = Counter(
        key
        for page, sides in zip(pages, candidates, strict=True)
        for key in {key for lines in sides for line in lines for key in _keys(line, page)}
    )
    # A line is running if it is on half the pages. Five pages are always enough, and one never is.
    needed = max(2, min(len(pages) // 2, 5))
    met: set[str] = set()
    kept: dict[str, Paragraph] = {}
    for page, lines in (
        (page, lines) for page, sides in zip(pages, candidates, strict=True) for lines in sides
    ):
        repeats = {id(line): max(seen[key] for key in _keys(line, page)) for line in lines}
        small = [line for line in lines if line.size <= 1.15 * body_size or is_priced(line)]
        running = [line for line in small if repeats[id(line)] >= needed]
        taken = [line for line in small if not _without_page_number(line, page)]
        # A repeated line in large type is a letterhead or a title. Only its first copy stays.
        taken += [
            line for line in lines if line not in small and repeats[id(line)] >= needed and line.text in met
        ]
        met.update(line.text for line in lines)
        block = running or (small if _is_footer(small, page, body_size) else [])
        text = reduce(joined_lines, (_without_page_number(line, page) for line in block), "")
        # A notice that is on half the pages or fewer is about those pages, so it stays where it is.
        is_local = bool(running) and 2 * repeats[id(running[0])] <= len(pages) and _is_notice(text)
        if text and not is_local:
            taken += block
            if _is_notice(text) or _CONTACT.search(text) or not running:
                doubt = max(line.doubt for line in block)
                kept.setdefault(text, Paragraph(text, page.number, is_note=_is_notice(text), doubt=doubt))
            elif not any(_RUNNING in each.left_out for each in pages):
                page.leave_out(_RUNNING)
        page.lines = [line for line in page.lines if line not in taken]
    return list(kept.values())


def _is_notice(text: str) -> bool:
    """Says whether a line could qualify the prices above it, as "Prices include VAT" does."""
    return (
        reads_as_note(text)
        or is_sentence(text)
        or bool(MONEY.search(text))
        or "%" in text
        or mentions("price_columns", text)
    )


def _margin_lines(page: Page) -> Iterator[list[Line]]:
    """Yields the lines at the top, then those at the bottom, that stand apart from the page's body."""
    for lines in (page.lines, page.lines[::-1]):
        count = 0
        for index, line in enumerate(lines[:_MAX_LINES]):
            edge = min(line.baseline, page.height - line.baseline) / page.height
            if edge > _MARGIN:
                break
            gap = abs(lines[index + 1].baseline - line.baseline) if index + 1 < len(lines) else page.height
            if gap > _APART * line.size or edge < _OUTER_MARGIN:
                count = index + 1
        # A table's header may also top each page. It has many cells, or as many as the row next to it.
        apart = [
            line for line in lines[:count] if len(line.fragments) <= 3 and not _is_row(line, lines[count:])
        ]
        yield sorted(apart, key=lambda line: line.baseline)


def _is_row(line: Line, body: Sequence[Line]) -> bool:
    if len(line.fragments) < 2 or not body:
        return False
    return (
        len(body[0].fragments) == len(line.fragments)
        and abs(body[0].baseline - line.baseline) < 2.6 * line.size
    )


def _keys(line: Line, page: Page) -> Iterator[Hashable]:
    """Yields keys that are equal for the same header or footer on different pages.

    Each has the line's height, and either its text or the text around a number that rises with the page's.
    """
    height = round(line.baseline / 8)
    yield height, line.text
    if not MONEY.search(line.text):
        for number in _NUMBER.finditer(line.text):
            yield height, line.text[: number.start()], line.text[number.end() :], int(number[0]) - page.number


def _is_footer(lines: Sequence[Line], page: Page, body_size: float) -> bool:
    """Says whether lines are small print, alone at the very bottom, even if no other page has them."""
    if not lines or len(page.lines) <= len(lines) or lines[-1] is not page.lines[-1]:
        return False
    is_outer = page.height - lines[-1].baseline < _OUTER_MARGIN * page.height
    is_apart = lines[0].baseline - page.lines[-len(lines) - 1].baseline > _APART * lines[0].size
    is_plain = all(line.size < body_size and line.text[0].isalpha() and not is_priced(line) for line in lines)
    return is_outer and is_apart and is_plain


def _without_page_number(line: Line, page: Page) -> str:
    own_number = rf"(?:^|[|·•–—-] ?){page.number}(?: ?/ ?\d+)?$|^{page.number} ?[|·•]"
    parts = [re.sub(own_number, "", _NUMBERED.sub("", each.text)).strip(" |·•–—-") for each in line.fragments]
    if len(line.fragments) == 1 and _ONLY_NUMBER.fullmatch(line.text):
        return ""
    return " | ".join(filter(None, parts))
