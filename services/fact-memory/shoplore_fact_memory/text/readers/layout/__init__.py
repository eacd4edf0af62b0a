"""Infers a document's structure from where its words stand, which is all that a PDF or a picture tells."""

from collections import Counter
from collections.abc import Sequence

from shoplore_fact_memory.text.outline.nodes import Break, Node, Paragraph
from shoplore_fact_memory.text.readers.contents import Format, Skip
from shoplore_fact_memory.text.readers.document import Document

from .builder import Builder
from .columns import flows
from .margins import take_margins
from .page import Page


def document_of(pages: Sequence[Page], format_: Format) -> Document:
    sizes: Counter[float] = Counter()
    for page in pages:
        for line in page.lines:
            sizes[line.size] += len(line.text)
    body_size = max(sizes, key=sizes.__getitem__, default=0)
    margins = take_margins(pages, body_size)
    builder = Builder(body_size)
    for page in pages:
        for flow in flows(page.lines, page, body_size):
            builder.add(flow, page)
    asides = [Paragraph(each.text, page.number, doubt=each.doubt) for page in pages for each in page.asides]
    outline: list[Node] = builder.outline()
    for paragraph in (*asides, *margins):
        outline += [Break(0), paragraph]
    skipped = [
        Skip(page.number, reason, place_detail=f"page {page.number}")
        for page in pages
        for reason in page.left_out
    ]
    return Document(format_, outline, skipped)
