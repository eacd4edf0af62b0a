"""Finds which of a page's words a person can see, by drawing the page with its text and without.

That finds white text on white, text under a black box or a picture, and hidden layers, all alike.
"""

import ctypes
from typing import Any

import numpy as np
import pypdfium2.raw as raw
from numpy.typing import NDArray

from .axes import Area, Axes
from .drawings import THIN, Drawings
from .text import Word

# The page is drawn with this many pixels to a point, or fewer if it would have over `_MAX_PIXELS`.
_SCALE, _MAX_PIXELS = 1.25, 4_000_000
# The least difference in a colour channel, out of 255, that counts as visible.
_VISIBLE = 14
# The part of a word's height, above its baseline and in font sizes, in which a line strikes it out.
_STRIKE_LOW, _STRIKE_HIGH = 0.14, 0.56


def rendered(source: Any, axes: Axes, scale: float, *, with_forms: bool = False) -> NDArray[np.uint8]:
    """Draws the page as it is read, in rows of blue, green and red."""
    rotation = (90 * axes.quarters - source.get_rotation()) % 360
    pixels: NDArray[np.uint8] = (
        source.render(scale, rotation, may_draw_forms=with_forms).to_numpy()[:, :, :3].copy()
    )
    return pixels


class Sight:
    def __init__(self, source: Any, axes: Axes, drawings: Drawings) -> None:
        self._drawings = drawings
        self._order = {address: at for at, address in enumerate(drawings.texts)}
        self._scale = min(_SCALE, (_MAX_PIXELS / (axes.width * axes.height)) ** 0.5)
        whole = rendered(source, axes, self._scale)
        for drawn in drawings.texts.values():
            raw.FPDFPageObj_SetIsActive(drawn, False)
        # `_bare` is the page without its text, and `_ink` is what the text adds to it.
        self._bare = rendered(source, axes, self._scale)
        for drawn in drawings.texts.values():
            raw.FPDFPageObj_SetIsActive(drawn, True)
        self._ink = np.maximum(whole, self._bare) - np.minimum(whole, self._bare)

    def shows(self, word: Word) -> bool:
        if word.drawn_by not in self._order:
            return True
        # A box with a new price may be pasted over an old one. The ink there is then not this word's.
        area = word.area
        x, y = (area.left + area.right) / 2, (area.top + area.bottom) / 2
        if any(
            before > self._order[word.drawn_by] and cover.holds(x, y) and self._is_plain(area)
            for cover, before in self._drawings.covers
        ):
            return False
        ink = self._within(self._ink, area)
        return bool(ink.size) and int(ink.max()) > _VISIBLE

    def is_text_layer(self, word: Word) -> bool:
        """Says whether a word is invisible text over a picture of itself, as in a scan that
        can be searched.
        """
        drawn = self._drawings.texts[word.drawn_by]
        colour = [ctypes.c_uint(255) for _ in "RGBA"]
        raw.FPDFPageObj_GetFillColor(drawn, *colour)
        is_unpainted = raw.FPDFTextObj_GetTextRenderMode(drawn) == raw.FPDF_TEXTRENDERMODE_INVISIBLE
        return (is_unpainted or not colour[-1].value) and not self._is_plain(word.area)

    def strikes(self, word: Word) -> list[Area]:
        """Returns the drawn lines that run through a word, and show there."""
        low, high = word.baseline - _STRIKE_LOW * word.size, word.baseline - _STRIKE_HIGH * word.size
        return [
            stroke
            for stroke in self._drawings.strokes
            if high < (stroke.top + stroke.bottom) / 2 < low
            and stroke.height < max(THIN, 1.6 * word.size)
            and stroke.width > max(stroke.height / 2, 0.4 * word.size)
            and word.overlap(stroke.left, stroke.right) > 0.3 * min(word.size, word.right - word.left)
            and not self._is_plain(
                Area(max(word.left, stroke.left) + 1, high - 1, min(word.right, stroke.right) - 1, low + 1)
            )
        ]

    def is_ticked(self, box: Area) -> bool:
        inset = box.width / 4
        inside = Area(box.left + inset, box.top + inset, box.right - inset, box.bottom - inset)
        return not self._is_plain(inside) or int(self._within(self._ink, inside).max(initial=0)) > _VISIBLE

    def is_hollow(self, box: Area) -> bool:
        """Tells a tick box from a square bullet or an icon: its corners are drawn, and paper shows inside."""
        around = self._within(self._bare, Area(box.left - 2, box.top - 2, box.right + 2, box.bottom + 2))
        inside = self._within(self._bare, Area(box.left + 2, box.top + 2, box.right - 2, box.bottom - 2))
        if not inside.size or self._is_plain(Area(box.left - 1, box.top - 1, box.left + 1.5, box.top + 1.5)):
            return False
        return bool((np.abs(inside.astype(int) - around[0, 0]).max(axis=2) <= _VISIBLE).mean() > 0.2)

    def _is_plain(self, area: Area) -> bool:
        """Says whether nothing but text is drawn in an area."""
        pixels = self._within(self._bare, area)
        return not pixels.size or int(np.ptp(pixels, axis=(0, 1)).max()) <= 2 * _VISIBLE

    def _within(self, pixels: NDArray[np.uint8], area: Area) -> NDArray[np.uint8]:
        left, top, right, bottom = (max(0, round(side * self._scale)) for side in area)
        return pixels[top : bottom + (bottom == top > 0), left : right + (right == left > 0)]
