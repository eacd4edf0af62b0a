"""Gets a page's words from PDFium, with their positions and fonts."""

import ctypes
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, islice
from typing import Any

import pypdfium2.raw as raw

from shoplore_fact_memory.text.readers.layout.page import Fragment

from .axes import Area, Axes

# PDFium writes one of these for a hyphen at the end of a line, and no line break after it.
_WORD = re.compile(r"[^\s\x00\x02\ufffe]+[\x02\ufffe]?")
_CHARACTERS = {0x02: "-", 0xFFFE: "-", 0xAD: "-", 0x7F: "•"} | {
    code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)
}
# Word sets its tick boxes in this font, whose shapes have no characters of their own.
_WINGDINGS = {
    base + code: box
    for box, codes in {"☐": b"\x6f\x70\x71\x72\xa8", "☑": b"\x78\xfd\xfe", "✓": b"\xfc", "✗": b"\xfb"}.items()
    for code in codes
    for base in (0, 0xF000)
}
_BOLD_FONT = re.compile(rb"bold|black|heavy|demi|cmbx", re.IGNORECASE)
_ITALIC_FONT = re.compile(rb"italic|oblique", re.IGNORECASE)
_DIGIT = re.compile(r"\d")
_MIN_SIZE = 2
_NOWHERE = Area(0, 0, 0, 0)


@dataclass(slots=True)
class Word(Fragment):
    """Characters of one size, on one baseline, with no space between them."""

    # Its characters' places in the page's text.
    places: range = range(0)
    # The address of the object that draws it.
    drawn_by: int | None = None
    # The first: no space comes before it. The second: a space that is really in the file does, as opposed to
    # one that PDFium inferred from a gap.
    is_attached: bool = False
    after_typed_space: bool = False
    # It is sideways or slanting, so that only `area` says where it is.
    is_turned: bool = False
    # Its font does not say which letter each of its shapes is.
    is_garbled: bool = False
    # Its font has only bullets, boxes and the like, which have no letters anyway.
    is_symbol: bool = False
    area: Area = _NOWHERE


class Text:
    """A page's words. For speed, it asks PDFium about each word's ends rather than about every character."""

    def __init__(self, source: Any) -> None:
        self._textpage = source.get_textpage()
        self._handle = self._textpage.raw
        count = self._textpage.count_chars()
        self._text = self._textpage.get_text_range() if count else ""
        if len(self._text) != count:
            codes = (raw.FPDFText_GetUnicode(self._handle, index) for index in range(count))
            self._text = "".join(chr(min(code, 0x10FFFF)) for code in codes)
        self._matrix, self._box = raw.FS_MATRIX(), raw.FS_RECTF()
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        self._font = ctypes.create_string_buffer(128)
        # The page is read in the direction of most of its words, judged by a sample of 100.
        starts = [word.start() for word in islice(_WORD.finditer(self._text), 0, 600, 6)]
        turns = Counter(round(self._direction(start)[0]) % 4 for start in starts)
        usual = max(turns, key=turns.__getitem__, default=source.get_rotation() // 90)
        self.axes = Axes(source.get_bbox(), usual)

    def words(self) -> Iterator[Word]:
        for found in _WORD.finditer(self._text):
            places = range(*found.span())
            # A raised mark or raised cents may hide in a word, and a cell may run straight into the next.
            is_mixed = _DIGIT.search(found[0]) or self._drawn_by(places[0]) != self._drawn_by(places[-1])
            is_unmapped = (
                len(places) > 1
                and not found[0].isalnum()
                and all(
                    raw.FPDFText_HasUnicodeMapError(self._handle, at) == 1 for at in (places[0], places[-1])
                )
            )
            for part in self._parts(places) if is_mixed else [places]:
                if word := self.word(part):
                    word.is_garbled = is_unmapped and not word.is_symbol
                    yield word

    def _drawn_by(self, place: int) -> int | None:
        return ctypes.cast(raw.FPDFText_GetTextObject(self._handle, place), ctypes.c_void_p).value

    def _parts(self, places: range) -> Iterator[range]:
        for _, group in groupby(places, self._drawn_by):
            part = list(group)
            yield range(part[0], part[-1] + 1)

    def word(self, places: range) -> Word | None:
        handle, first, last = self._handle, places[0], places[-1]
        quarters, scale = self._direction(first)
        size = round(2 * scale * abs(raw.FPDFText_GetFontSize(handle, first))) / 2
        raw.FPDFText_GetFontInfo(handle, first, self._font, len(self._font), None)
        font, text = self._font.value, self._text[first : last + 1]
        is_symbol = b"Wingdings" in font or b"Symbol" in font
        text = text.translate(_WINGDINGS) if b"Wingdings" in font else text
        # Half of a surrogate pair comes as a character of its own.
        text = text.translate(_CHARACTERS).encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
        if not text:
            return None
        raw.FPDFText_GetCharOrigin(handle, first, self._x, self._y)
        left, baseline = self.axes.point(self._x.value, self._y.value)
        raw.FPDFText_GetLooseCharBox(handle, last, self._box)
        end = self.axes.area((self._box.left, self._box.top, self._box.right, self._box.bottom))
        bold = bool(_BOLD_FONT.search(font))
        word = Word(text, left, max(end.right, left), baseline, max(size, _MIN_SIZE), bold, places=places)
        word.opens_bold, word.italic = bold, bool(_ITALIC_FONT.search(font))
        word.is_turned = abs((quarters - self.axes.quarters + 2) % 4 - 2) > 0.1
        word.area = Area(left, baseline - 0.75 * size, word.right, baseline + 0.15 * size)
        if word.is_turned:
            word.area = Area(
                min(left, end.left), min(baseline, end.top), word.right, max(baseline, end.bottom)
            )
        word.drawn_by = self._drawn_by(first)
        before = self._text[first - 1 : first]
        word.is_attached = bool(before.strip("\x00\x02\ufffe").strip())
        word.after_typed_space = before == " " and not raw.FPDFText_IsGenerated(handle, first - 1)
        word.is_symbol = is_symbol
        return word

    def _direction(self, index: int) -> tuple[float, float]:
        """Returns a character's angle in quarter turns, and its scale."""
        raw.FPDFText_GetMatrix(self._handle, index, self._matrix)
        matrix = self._matrix
        return math.atan2(matrix.b, matrix.a) / (math.pi / 2), math.hypot(matrix.c, matrix.d)
