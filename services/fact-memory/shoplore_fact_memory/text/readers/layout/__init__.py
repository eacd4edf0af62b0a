"""Infers a document's structure from where its words stand, which is all that a PDF or a picture tells."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from shoplore_fact_memory.text.outline.nodes import Break, Node, Paragraph
from shoplore_fact_memory.text.outline.shapes import has_words, word_count
from shoplore_fact_memory.text.readers.contents import Format, Skip
from shoplore_fact_memory.text.readers.document import Document

from .builder import Builder
from .columns import flows
from .margins import take_margins
from .page import Page
from .values import is_price, is_priced

# A document is a menu or price list if more of its lines than this have a price.
_PRICED_SHARE = 0.13
_PROSE_WORDS = 8


def document_of(pages: Sequence[Page], format_: Format) -> Document:
    sizes: Counter[float] = Counter()
    for page in pages:
        page.lines = [line for line in page.lines if has_words(line.text)]
        for line in page.lines:
            sizes[line.size] += len(line.text)
    body_size = max(sizes, key=sizes.__getitem__, default=0)
    margins = take_margins(pages, body_size)
    lines = [line for page in pages for line in page.lines]
    priced = sum(is_priced(line) or any(is_price(each.text) for each in line.fragments) for line in lines)
    # The sizes of a picture's type are too rough to rank its headings by, unless it is a page of prose.
    is_prose = sum(word_count(line.fragments[0].text) >= _PROSE_WORDS for line in lines) > len(
        lines
    ) / 2 or not any(page.is_picture for page in pages)
    builder = Builder(body_size, is_price_list=priced > max(1, _PRICED_SHARE * len(lines)) or not is_prose)
    for page in pages:
        for flow in flows(page, body_size):
            builder.add(flow, page)
    asides = [Paragraph(each.text, page.number, doubt=each.doubt) for page in pages for each in page.asides]
    outline: list[Node] = builder.outline()
    for paragraph in (*asides, *margins):
        outline += [Break(0), paragraph]
    return Document(format_, outline, list(_skips(pages)))


def _skips(pages: Sequence[Page]) -> Iterator[Skip]:
    """Yields each reason once for each run of pages that it applies to."""
    for reason in dict.fromkeys(reason for page in pages for reason in page.left_out):
        for applies, run in groupby(pages, lambda page: reason in page.left_out):  # noqa: B023
            first, *rest = (page.number for page in run)
            if applies:
                yield Skip(
                    first, reason, place_detail=f"pages {first} to {rest[-1]}" if rest else f"page {first}"
                )
