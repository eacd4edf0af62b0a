"""What was added on top of a page: the values of a form, typed text, comments and strokes through words."""

import ctypes
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import pypdfium2.raw as raw

from shoplore_fact_memory.text.readers.layout.page import Fragment

from .axes import Area, Axes

_UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_TICKS = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_TEXTS = (raw.FPDF_FORMFIELD_TEXTFIELD, raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)
_IS_PASSWORD = 1 << 13
_MAX_ANNOTATIONS = 2_000


@dataclass(slots=True)
class Annotations:
    # Form values and typed text, with the box that each stands in.
    texts: list[tuple[str, Area]] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)
    struck: list[Area] = field(default_factory=list)
    # Marked for blacking out.
    redacted: list[Area] = field(default_factory=list)
    has_hidden: bool = False


def annotations_of(source: Any, form: Any, axes: Axes) -> Annotations:
    found = Annotations()
    for index in range(min(raw.FPDFPage_GetAnnotCount(source), _MAX_ANNOTATIONS)):
        annotation = raw.FPDFPage_GetAnnot(source, index)
        _add(annotation, form, axes, found)
        raw.FPDFPage_CloseAnnot(annotation)
    return found


def _add(annotation: Any, form: Any, axes: Axes, found: Annotations) -> None:
    kind, box = raw.FPDFAnnot_GetSubtype(annotation), raw.FS_RECTF()
    raw.FPDFAnnot_GetRect(annotation, box)
    area = axes.area((box.left, box.top, box.right, box.bottom))
    if kind == raw.FPDF_ANNOT_WIDGET:
        text = _field_value(annotation, form) if form else ""
    else:
        text = _string(partial(raw.FPDFAnnot_GetStringValue, annotation, b"Contents"))
    if raw.FPDFAnnot_GetFlags(annotation) & _UNSEEN:
        found.has_hidden |= bool(text)
    elif kind == raw.FPDF_ANNOT_STRIKEOUT:
        found.struck += _marked_areas(annotation, axes) or [area]
    elif kind == raw.FPDF_ANNOT_REDACT:
        found.redacted += _marked_areas(annotation, axes) or [area]
    elif text and kind in (raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_FREETEXT):
        found.texts.append((text, area))
    elif text and kind not in (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP):
        found.comments.append(text)


def _field_value(annotation: Any, form: Any) -> str:
    kind = raw.FPDFAnnot_GetFormFieldType(form, annotation)
    if kind in _TICKS:
        return "☑" if raw.FPDFAnnot_IsChecked(form, annotation) else "☐"
    if kind not in _TEXTS or raw.FPDFAnnot_GetFormFieldFlags(form, annotation) & _IS_PASSWORD:
        return ""
    # A choice's stored value may be a code. Its label is what the form shows.
    chosen = [
        _string(partial(raw.FPDFAnnot_GetOptionLabel, form, annotation, index))
        for index in range(raw.FPDFAnnot_GetOptionCount(form, annotation))
        if raw.FPDFAnnot_IsOptionSelected(form, annotation, index)
    ]
    return ", ".join(chosen) or _string(partial(raw.FPDFAnnot_GetFormFieldValue, form, annotation))


def _marked_areas(annotation: Any, axes: Axes) -> list[Area]:
    areas, corners = [], raw.FS_QUADPOINTSF()
    for index in range(raw.FPDFAnnot_CountAttachmentPoints(annotation)):
        raw.FPDFAnnot_GetAttachmentPoints(annotation, index, corners)
        xs, ys = (corners.x1, corners.x2, corners.x3), (corners.y1, corners.y2, corners.y3)
        areas.append(axes.area((min(xs), min(ys), max(xs), max(ys))))
    return areas


def _string(get: Callable[[Any, int], int]) -> str:
    """Calls a PDFium getter twice: once for the string's size, and once to fill a buffer with it."""
    buffer = ctypes.create_string_buffer(get(None, 0))
    get(ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), len(buffer))
    return " ".join(buffer.raw.decode("utf-16-le", "ignore").replace("\0", "").split())


def placed(text: str, area: Area, words: list[Fragment]) -> Fragment:
    """Sets a form's value on the line of the label beside it, or else at the top of its box."""
    beside = [word for word in words if area.top < word.baseline - word.size / 3 < area.bottom]
    label = min(
        beside,
        key=lambda word: (round(word.baseline - area.top, -1), -word.overlap(area.left, area.right)),
        default=None,
    )
    size = label.size if label else words[0].size if words else 10
    baseline = label.baseline if label else min(area.top + size, area.bottom)
    return Fragment(
        text, area.left + 2, min(area.right, area.left + 2 + len(text) * size / 2), baseline, size
    )
