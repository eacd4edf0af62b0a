"""Reads photos and scans, on this machine.

The steps for a picture, in order:

1. `files` decodes it into upright pixels of a bounded size.
2. `recognition` finds and reads its *phrases*, with the two networks in `models`. A phrase is text on one
   line with no wide gap, with its position, size, stroke weight and confidence.
3. `straightening` levels the phrases, with `perspective`, and makes a `Page` of them.
4. `layout` makes an outline of the pages, as it does for a PDF.

Points are complex numbers, x + yj, so that multiplying by a direction turns them.
"""

from collections.abc import Sequence

from shoplore_common.i18n import _
from shoplore_fact_memory.text.outline.shapes import has_digit
from shoplore_fact_memory.text.readers import limits
from shoplore_fact_memory.text.readers.contents import Unreadable
from shoplore_fact_memory.text.readers.document import Document
from shoplore_fact_memory.text.readers.layout import document_of
from shoplore_fact_memory.text.readers.layout.page import Page
from shoplore_fact_memory.text.readers.progress import Progress

from . import files, recognition, straightening
from .models import Pixels

NO_TEXT = _(
    "No text could be read in the picture. Take or scan it again from straight above, in good light, with "
    "the text filling the frame. Cyrillic, Arabic and Korean writing cannot be read."
)
TOO_DENSE = _("The picture has too much small text to read at once. Send a photo of each half of it.")
CHECK = _("This was read from a picture. Check its prices, and anything crossed out, against the original.")
# If less than this share of a picture's words is clear, the rest is likely to be wrong too.
_MIN_CLEAR = 0.4


def read(pictures: Sequence[bytes], progress: Progress) -> Document:
    """Reads each picture as a page of one document."""
    limits.check_pictures(len(pictures))
    # Check every file's header first, so that a bad last one is refused before the slow work.
    for data in pictures:
        files.opened(data)
    pages = []
    for number, data in enumerate(pictures, 1):
        progress((number - 1) / len(pictures))
        pages.append(read_page(files.pixels_of(files.opened(data)), number))
    if not any(page.lines for page in pages):
        raise Unreadable(TOO_DENSE, "too_large") if TOO_DENSE in pages[0].left_out else Unreadable(NO_TEXT)
    document = document_of(pages, "picture")
    document.warnings.append(CHECK)
    return document


def read_page(pixels: Pixels, number: int) -> Page:
    """Reads one picture. If it cannot be read, the page has no lines, and its `left_out` says why."""
    try:
        phrases = recognition.phrases_in(pixels)
    except recognition.TooDense:
        return Page(number, 0, 0, left_out=[TOO_DENSE], is_picture=True)
    # Digits are the same in most scripts, so only words show whether this one can be read.
    words = [(each, abs(each.end - each.start) / each.size) for each in phrases if not has_digit(each.text)]
    clear = sum(length for each, length in words if straightening.is_clear(each))
    if not phrases or clear < _MIN_CLEAR * sum(length for _phrase, length in words):
        return Page(number, 0, 0, left_out=[NO_TEXT], is_picture=True)
    rows, columns = pixels.shape[:2]
    return straightening.page_of(phrases, number, [complex(x, y) for x in (0, columns) for y in (0, rows)])
