"""What a page draws besides text: rules, pictures, bullets, tick boxes, and boxes that cover other things."""

import ctypes
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from shoplore_fact_memory.text.readers.layout.page import Rule

from .axes import Area, Axes

# In points. A shape no thicker than this is a line.
THIN = 3
# A shape up to this size is a mark, such as a letter or a bullet.
_MAX_MARK = 16
# Limits on the work for one page. A map or a chart may have far more.
_MAX_OBJECTS = 50_000
_MAX_SHAPES = 5_000
_MAX_NESTING = 8
# This many letter-like shapes on one baseline are a line of text.
_MIN_LETTERS = 6
# A rectangle is a move and four sides, or three sides if the path is closed.
_BOX_SEGMENTS = (4, 5)
# A round bullet has up to this many segments. A small shape with more may be a letter.
_GLYPH_SEGMENTS = 14


@dataclass(slots=True)
class Drawings:
    shapes: list[Area] = field(default_factory=list)
    # The shapes that are one straight stroke, at any angle.
    strokes: list[Area] = field(default_factory=list)
    # The shapes whose edges may be a table's: all but slanting strokes and small marks.
    frames: list[Area] = field(default_factory=list)
    # Small filled shapes of many curves, as letters that were turned into outlines are.
    glyphs: list[Area] = field(default_factory=list)
    pictures: list[Area] = field(default_factory=list)
    # The objects that draw text, by their address, in the order of drawing.
    texts: dict[int | None, Any] = field(default_factory=dict)
    # Each solid rectangle, with how many of `texts` were drawn before it.
    covers: list[tuple[Area, int]] = field(default_factory=list)

    def has_lettering(self) -> bool:
        """Says whether a line of text is drawn as shapes: one long one, or several on one baseline."""
        is_one_shape = any(each.width > _MIN_LETTERS / 2 * each.height for each in self.glyphs)
        rows = Counter(
            bottom for bottom, _ in {(round(each.bottom), round(each.width, 1)) for each in self.glyphs}
        )
        return is_one_shape or max(rows.values(), default=0) >= _MIN_LETTERS

    def rules(self) -> list[Rule]:
        return _merged(
            rule for each in self.frames for rule in _edges(each.top, each.bottom, each.left, each.right)
        )

    def uprights(self) -> list[Rule]:
        return _merged(
            rule for each in self.frames for rule in _edges(each.left, each.right, each.top, each.bottom)
        )


def drawings_of(source: Any, axes: Axes) -> Drawings:
    found = Drawings()
    objects = _objects(source.raw, raw.FPDFPage_CountObjects, raw.FPDFPage_GetObject, pdfium.PdfMatrix(), 0)
    for drawn, kind, matrix in islice(objects, _MAX_OBJECTS):
        if kind == raw.FPDF_PAGEOBJ_TEXT:
            found.texts[ctypes.cast(drawn, ctypes.c_void_p).value] = drawn
        elif kind == raw.FPDF_PAGEOBJ_IMAGE:
            found.pictures.append(axes.area(matrix.on_rect(*_bounds(drawn))))
        elif kind == raw.FPDF_PAGEOBJ_PATH and len(found.shapes) < _MAX_SHAPES:
            area = axes.area(matrix.on_rect(*_bounds(drawn)))
            found.shapes.append(area)
            segments, fill, stroke = raw.FPDFPath_CountSegments(drawn), ctypes.c_int(), ctypes.c_int()
            raw.FPDFPath_GetDrawMode(drawn, fill, stroke)
            is_thin = min(area.width, area.height) <= THIN
            # A word processor may put a white box behind each line.
            is_edged = stroke.value or not _is_white(drawn)
            if is_thin or (is_edged and segments > 2 and area.width > _MAX_MARK):
                found.frames.append(area)
            if fill.value and segments > _GLYPH_SEGMENTS and THIN < area.height < _MAX_MARK:
                found.glyphs.append(area)
            if is_thin or segments == 2:
                found.strokes.append(area)
            elif fill.value and segments in _BOX_SEGMENTS and not raw.FPDFPageObj_HasTransparency(drawn):
                found.covers.append((area, len(found.texts)))
    return found


def _objects(parent: Any, count: Any, get: Any, matrix: Any, nesting: int) -> Iterator[tuple[Any, int, Any]]:
    """Yields each object with its kind and the matrix of the groups that it is in."""
    for index in range(count(parent)):
        drawn = get(parent, index)
        kind = raw.FPDFPageObj_GetType(drawn)
        if kind != raw.FPDF_PAGEOBJ_FORM:
            yield drawn, kind, matrix
        elif nesting < _MAX_NESTING:
            own = raw.FS_MATRIX()
            raw.FPDFPageObj_GetMatrix(drawn, own)
            inner = pdfium.PdfMatrix.from_raw(own).multiply(matrix)
            yield from _objects(
                drawn, raw.FPDFFormObj_CountObjects, raw.FPDFFormObj_GetObject, inner, nesting + 1
            )


def _is_white(drawn: Any) -> bool:
    colour = [ctypes.c_uint() for _ in "RGBA"]
    raw.FPDFPageObj_GetFillColor(drawn, *colour)
    return all(part.value == 255 for part in colour[:3])


def _bounds(drawn: Any) -> list[float]:
    sides = [ctypes.c_float() for _ in range(4)]
    raw.FPDFPageObj_GetBounds(drawn, *sides)
    return [side.value for side in sides]


def _merged(rules: Iterable[Rule]) -> list[Rule]:
    """Joins rules that continue each other, since a table's border is often drawn cell by cell."""
    merged: list[Rule] = []
    for rule in sorted(rules, key=lambda rule: (round(rule.position), rule.start)):
        last = merged[-1] if merged else None
        if last and round(last.position) == round(rule.position) and rule.start < last.end + THIN:
            merged[-1] = Rule(last.position, last.start, max(last.end, rule.end))
        else:
            merged.append(rule)
    return merged


def _edges(near: float, far: float, start: float, end: float) -> list[Rule]:
    if end - start <= 2 * THIN:
        return []
    return [
        Rule(position, start, end) for position in ([(near + far) / 2] if far - near <= THIN else [near, far])
    ]
