"""Reads a PDF: each page from its text, or as a picture if it has none.

The steps for a page, which `extraction` runs:

1. `text` gets the words from PDFium, and `axes` turns their coordinates the way that the page is read.
2. `drawings` gets the rules, boxes and pictures, and `annotations` the form values and comments.
3. `sight` draws the page, to drop the words that a person cannot see or that are struck out.
4. `spacing` mends words that were drawn in pieces, and `layout.lines` joins the words into lines.

A page that turns out to be a scan is then read by `pictures`, and `layout` makes an outline of all pages.
"""

from collections.abc import Sequence
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from shoplore_common.i18n import _
from shoplore_fact_memory.text.readers import limits
from shoplore_fact_memory.text.readers.archive import LOCKED
from shoplore_fact_memory.text.readers.contents import Unreadable
from shoplore_fact_memory.text.readers.document import Document
from shoplore_fact_memory.text.readers.layout import document_of
from shoplore_fact_memory.text.readers.layout.page import Page
from shoplore_fact_memory.text.readers.progress import Progress

from .extraction import GARBLED, LETTERING, PICTURE, Extracted, extracted
from .sight import rendered

_NO_TEXT = _("No text could be read in this PDF. Send the document that it was made from, or a scan of it.")
_TOO_MANY = _(
    "Only %(limit)s of a document's pages can be read as pictures. Send this one by itself.",
    limit=limits.MAX_PICTURES,
)
# About 230 dots to the inch on an A4 page.
_SCANNED_PIXELS = 5_000_000
# A page's own text is exact, so text recognition replaces it only if it finds this many times as much.
_MORE_TEXT = 1.5


def read(data: bytes, progress: Progress) -> Document:
    source = _opened(data)
    found = []
    for number, page in enumerate(source, 1):
        found.append(extracted(page, source.formenv, number))
        page.close()
    pages = _with_scans_read(source, found, progress)
    if not any(page.lines or page.asides for page in pages):
        raise Unreadable(
            next((page.left_out[0] for page in pages if page.is_picture and page.left_out), _NO_TEXT)
        )
    document = document_of(pages, "pdf")
    if any(page.is_picture and page.lines for page in pages):
        from shoplore_fact_memory.text.readers.pictures import CHECK

        document.warnings.append(CHECK)
    return document


def _opened(data: bytes) -> Any:
    try:
        source = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise Unreadable(LOCKED) from None
        raise Unreadable(_("This PDF is damaged or cut off. Save it again, and send the new copy.")) from None
    if len(source) > limits.MAX_PAGES:
        raise limits.too_large(_("The PDF has more than %(limit)s pages.", limit=limits.MAX_PAGES))
    source.init_forms()
    return source


def _with_scans_read(source: Any, found: Sequence[Extracted], progress: Progress) -> list[Page]:
    """Returns the pages, with those that need it read by text recognition."""
    pages = [each.page for each in found]
    # Pages with no text come first, since only `MAX_PICTURES` are read.
    scans = sorted((each for each in found if each.needs_recognition), key=lambda each: each.has_text)
    if not scans:
        return pages
    # Too many scans are refused only if most pages are scans. A long document with some photographs is read.
    if 2 * sum(not each.has_text for each in scans) > len(found):
        limits.check_pictures(sum(not each.has_text for each in scans))
    for each in scans[limits.MAX_PICTURES :]:
        each.page.leave_out(_TOO_MANY)
    del scans[limits.MAX_PICTURES :]

    from shoplore_fact_memory.text.readers import pictures

    for done, each in enumerate(scans):
        progress(done / len(scans))
        own, drawn = each.page, source[each.page.number - 1]
        pixels = rendered(
            drawn, each.axes, (_SCANNED_PIXELS / (own.width * own.height)) ** 0.5, with_forms=True
        )
        drawn.close()
        seen = pictures.read_page(pixels, own.number)
        if _length(seen) >= (1 if GARBLED in own.left_out else _MORE_TEXT) * _length(own):
            # Keep what the first reading left out, unless it found no visible text: that was a scan's text
            # layer.
            seen.left_out += [
                reason for reason in own.left_out if own.lines and reason not in (GARBLED, LETTERING, PICTURE)
            ]
            # An aside with no size is a comment, which is not drawn on the page.
            seen.asides += [aside for aside in own.asides if not aside.size]
            pages[own.number - 1] = seen
        elif PICTURE in own.left_out:
            own.left_out.remove(PICTURE)
    return pages


def _length(page: Page) -> int:
    return sum(len(line.text) for line in page.lines)
