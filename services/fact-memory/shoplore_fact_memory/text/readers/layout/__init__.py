"""Builds an outline from where words stand on a page, which is all that a PDF or a picture tells.

The steps, in order. The PDF and picture readers run the first, and `document_of` runs the rest.

1. `lines` joins words into fragments, and fragments into lines. `page` has these types.
2. `margins` takes out headers, footers and page numbers.
3. `columns` puts each page in reading order, as flows. `gutters` tells columns of text from a table's.
4. `builder` reads each flow. It tries `tables` first. Other lines are prose, which `paragraphs` joins, or a
   price list, which takes steps 5 to 8.
5. `list_lines` splits each line into words and prices, and scores how likely it is to start something new.
6. `list_headings` finds the headings, and `sections` nests them. `loose_lines` groups the unpriced lines.
7. `price_lists` decides which lines make each entry, and `entries` writes it: "Soup: £6. With bread".
8. `doubts` marks the entries whose price may be on the wrong item.

Terms, besides those of `text.outline`:

- fragment: here, words on one line with no wide gap between them. "Soup      £6" is two fragments.
- gutter: an empty strip that runs down the page.
- flow: lines that are read from top to bottom, such as one column.
- value: what stands where a price does: "£6", "160" or "Free". A *price* is plainly one.
- rule, upright: a horizontal and a vertical line that is drawn on the page.
- level with: on the same baseline as.

Positions are in points. Most distances are in font sizes, so 1.5 is 18 points in 12-point type.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from shoplore_common import places
from shoplore_common.i18n import _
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
# A line of this many words counts as prose.
_PROSE_WORDS = 8


def document_of(pages: Sequence[Page], format_: Format) -> Document:
    """Makes a document of pages whose lines have been found. It changes the pages in place."""
    sizes: Counter[float] = Counter()
    for page in pages:
        page.lines = [line for line in page.lines if has_words(line.text)]
        for line in page.lines:
            sizes[line.size] += len(line.text)
    body_size = max(sizes, key=sizes.__getitem__, default=0)
    margins = take_margins(pages, body_size)
    lines = [line for page in pages for line in page.lines]
    priced = sum(is_priced(line) or any(is_price(each.text) for each in line.fragments) for line in lines)
    # Font sizes measured in a picture are too rough to rank headings by. So a picture is read as a price
    # list, whose headings depend less on size, unless most of its lines are prose.
    is_prose = sum(word_count(line.fragments[0].text) >= _PROSE_WORDS for line in lines) > len(
        lines
    ) / 2 or not any(page.is_picture for page in pages)
    builder = Builder(body_size, is_price_list=priced > max(1, _PRICED_SHARE * len(lines)) or not is_prose)
    for page in pages:
        for flow in flows(page, body_size):
            builder.add(flow, page)
    asides = [Paragraph(each.text, page.number, doubt=each.doubt) for page in pages for each in page.asides]
    outline: list[Node] = builder.outline()
    # Asides and footers go at the end, each outside every section.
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
                    first,
                    reason,
                    place_detail=_("pages %(first)s to %(last)s", first=str(first), last=str(rest[-1]))
                    if rest
                    else places.numbered("page", first),
                )
