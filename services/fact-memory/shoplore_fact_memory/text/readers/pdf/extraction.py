"""Builds a `Page` from what a person would see on a PDF's page, and notes what is left out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from statistics import median
from typing import Any

from shoplore_common.i18n import _
from shoplore_fact_memory.text.outline.shapes import BULLET, has_digit, has_words
from shoplore_fact_memory.text.readers.layout.lines import lines_of_words
from shoplore_fact_memory.text.readers.layout.page import Fragment, Page

from . import spacing
from .annotations import Annotations, annotations_of, placed
from .axes import Area, Axes
from .drawings import THIN, Drawings, drawings_of
from .sight import Sight
from .text import Text, Word

HIDDEN = _("Some text is hidden: it is invisible, covered or blacked out.")
STRUCK = _("Some text is struck out.")
GARBLED = _("Some text is in a font that cannot be read.")
PICTURE = _("A picture on a page that has text is not read. If it shows text, send it by itself.")
PART_MISSING = _("Part of this line is struck out, hidden or unreadable, and was left out.")
LETTERING = _(
    "Some lettering is drawn as shapes, and was not read. To have it read, send the page as a picture."
)
WATERMARK = _("Large slanting text was taken for a watermark.")

# A page with fewer characters beside a large picture may be a scan with a stamp or a title.
_FEW_CHARACTERS = 200
# A picture that covers less of the page than this is a logo or an icon.
_NOTABLE_PICTURE = 0.12
# If pictures cover more than this, the page may be a scan.
_LARGE_PICTURE = 0.3
# A page with this many more shapes than characters may have had its text turned into outlines.
_OUTLINED_TEXT = 40
# If a greater share of its words is unreadable, the page is read as a picture.
_MAX_GARBLED = 0.05
# In points. Slanting text this large, such as "DRAFT", is a watermark.
_WATERMARK_SIZE = 36
# A word this many times the usual size may be a heading.
_HEADING = 1.4
# With more small squares than this, a page has a pattern or a chart, not bullets.
_MAX_MARKERS = 300
# The side of a tick box, in points.
_MIN_BOX, _MAX_BOX = 6.5, 16


@dataclass(frozen=True, slots=True)
class Extracted:
    page: Page
    axes: Axes
    # It should be read as a picture: it is a scan, or its letters are shapes or in an unreadable font.
    needs_recognition: bool
    has_text: bool


def extracted(source: Any, form: Any, number: int) -> Extracted:
    text = Text(source)
    axes = text.axes
    drawings, annotations = drawings_of(source, axes), annotations_of(source, form, axes)
    page = Page(number, axes.width, axes.height, rules=drawings.rules(), uprights=drawings.uprights())
    drawn = list(text.words())
    words: list[Fragment] = []
    if drawn:
        sight = Sight(source, axes, drawings)
        seen = _seen(drawn, text, sight, annotations, page)
        page.asides += _turned(seen, page)
        words += spacing.mended([word for word in seen if not word.is_turned])
        words = _with_drawn_markers(words, drawings, sight, [area for _text, area in annotations.texts])
    words += [placed(value, area, words) for value, area in annotations.texts]
    page.lines = lines_of_words(words, page.uprights)
    page.asides += [Fragment(comment, 0, 0, 0, 0) for comment in annotations.comments]
    if annotations.has_hidden:
        page.leave_out(HIDDEN)

    if drawings.has_lettering():
        page.leave_out(LETTERING)
    pictured = sum(_share(area, page) for area in drawings.pictures)
    characters = sum(len(word.text) for word in words)
    if any(_is_large_and_bare(area, words, page) for area in drawings.pictures):
        page.leave_out(PICTURE)
    is_drawn = pictured > (_LARGE_PICTURE if words else 0) or (not drawn and bool(drawings.shapes))
    is_drawn = is_drawn or (len(drawings.shapes) > _OUTLINED_TEXT + characters)
    is_garbled = sum(word.is_garbled for word in drawn) > _MAX_GARBLED * len(drawn)
    is_unseen = bool(drawn and drawings.shapes) and not words
    needs_recognition = is_garbled or is_unseen or (is_drawn and characters < _FEW_CHARACTERS)
    return Extracted(page, axes, needs_recognition, characters >= _FEW_CHARACTERS // 5 and not is_garbled)


def _seen(
    words: Sequence[Word], text: Text, sight: Sight, annotations: Annotations, page: Page
) -> list[Word]:
    """Returns the words that can be seen, without their struck-out characters."""
    seen: list[Word] = []
    left: list[Word]
    for word, is_visible in zip(words, _visible(words, sight), strict=True):
        if word.is_garbled:
            left, reason = [], GARBLED
        elif _is_under(word, annotations.redacted) or not is_visible:
            left, reason = [], HIDDEN
        else:
            strikes = [] if word.is_turned else sight.strikes(word) + _crossing(word, annotations.struck)
            left, reason = list(_unstruck(word, strikes, text)) if strikes else [word], STRUCK
        if left != [word] and has_words(word.text):
            page.leave_out(reason)
            last = seen[-1] if seen else None
            if (
                last
                and abs(last.baseline - word.baseline) < 1
                and -1 < word.left - last.right < word.size / 2
            ):
                # Stretch the word before over the gap, which would otherwise split the line like a table's
                # cells.
                last.right, last.doubt = left[0].left - word.size / 4 if left else word.right, PART_MISSING
        seen += left
    return seen


def _visible(words: Sequence[Word], sight: Sight) -> list[bool]:
    shown = [sight.shows(word) for word in words]
    # Invisible words over a picture are a scan's text layer if they are most of the page. If they are few,
    # they are hidden text, unless they are large: a heading may be drawn as a picture.
    min_size = 0 if 2 * sum(shown) < len(words) else _HEADING * median(word.size for word in words)
    return [
        is_shown or (word.size >= min_size and sight.is_text_layer(word))
        for word, is_shown in zip(words, shown, strict=True)
    ]


def _crossing(word: Word, areas: Sequence[Area]) -> list[Area]:
    middle = word.baseline - word.size / 3
    return [
        area for area in areas if area.top < middle < area.bottom and word.overlap(area.left, area.right) > 0
    ]


def _is_under(word: Word, areas: Sequence[Area]) -> bool:
    return any(word.overlap(area.left, area.right) > 1 for area in _crossing(word, areas))


def _unstruck(word: Word, strikes: Sequence[Area], text: Text) -> Iterator[Word]:
    """Yields what is left of a word. In "£18£14" only the first price may be struck out."""

    def is_struck(place: int) -> bool:
        character = text.word(range(place, place + 1)) or word
        return any(each.left < (character.left + character.right) / 2 < each.right for each in strikes)

    runs = [(struck, list(places)) for struck, places in groupby(word.places, is_struck)]
    if not any(struck for struck, _run in runs) or not word.text.strip("-–—_."):
        yield word
        return
    for struck, places in runs:
        rest = None if struck else text.word(range(places[0], places[-1] + 1))
        # A line drawn by hand may miss the last digit, which is no price by itself.
        if rest and len(rest.text) > 1:
            yield replace(rest, is_attached=False)


def _turned(words: Sequence[Word], page: Page) -> Iterator[Fragment]:
    """Yields each run of sideways or slanting words as one text."""
    for (is_turned, _size), group in groupby(words, lambda word: (word.is_turned, word.size)):
        run = list(group) if is_turned else []
        text = "".join(word.text if word.is_attached else f" {word.text}" for word in run).strip()
        if run and run[0].size >= _WATERMARK_SIZE and not has_digit(text):
            page.leave_out(WATERMARK)
        elif run:
            yield Fragment(text, 0, 0, 0, run[0].size)


def _with_drawn_markers(
    words: list[Fragment], drawings: Drawings, sight: Sight, fields: Sequence[Area]
) -> list[Fragment]:
    """Adds the bullets and tick boxes that are drawn as shapes, as a browser's are."""
    squares = [
        each for each in drawings.shapes if 1 < each.width < _MAX_BOX and abs(each.width - each.height) < 1
    ]
    for square in squares if len(squares) <= _MAX_MARKERS else ():
        x, y = (square.left + square.right) / 2, (square.top + square.bottom) / 2
        line = [word for word in words if -1 < word.baseline - y < 0.7 * word.size]
        label = min(
            (word for word in line if word.left > square.right - 1), key=lambda word: word.left, default=None
        )
        if not label or label.left - square.right > 2 * label.size or BULLET.match(f"{label.text} "):
            continue
        inside = [word for word in line if square.left - 1 < (word.left + word.right) / 2 < square.right]
        if any(area.holds(x, y) for area in fields) or any(word.text not in "xX✓✔✗✘×" for word in inside):
            continue
        if square.width >= _MIN_BOX and sight.is_hollow(square):
            marker = "☑" if sight.is_ticked(square) else "☐"
        elif square.width <= 2 * THIN and not any(0 < square.left - word.right < word.size for word in line):
            marker = "•"
        else:
            continue
        words = [word for word in words if word not in inside]
        words.append(Fragment(marker, square.left, square.right, label.baseline, label.size))
    return words


def _share(area: Area, page: Page) -> float:
    width, height = (
        min(area.right, page.width) - max(area.left, 0),
        min(area.bottom, page.height) - max(area.top, 0),
    )
    return max(width, 0) * max(height, 0) / (page.width * page.height)


def _is_large_and_bare(picture: Area, words: Sequence[Fragment], page: Page) -> bool:
    """Says whether a picture is large and has no text on top of it, as a background would."""
    return _share(picture, page) > _NOTABLE_PICTURE and not any(
        picture.holds(w.left, w.baseline) for w in words
    )
