"""Reads a Word document (.docx)."""

import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from xml.etree.ElementTree import Element

from shoplore_common.i18n import _
from shoplore_fact_memory.text.outline.shapes import is_fragment
from shoplore_fact_memory.text.readers.document import Document
from shoplore_fact_memory.text.readers.package import number, part, related
from shoplore_fact_memory.text.readers.styled import HIDDEN, PICTURE, STRUCK, Look, Run, shown_text

from .blocks import CONTENTS, Block, Cell, Grid, Omitted, Text
from .builder import Builder
from .word_styles import Properties, Styles, is_on, value_of

_HEADING_STYLE = re.compile(r"(?:heading|überschrift|t[íi]tulo|titre|titolo|kop) ?(\d)")
_CUSTOM_HEADING_STYLE = re.compile(r"head(?!er)|(?<!sub)title|section")
_LIST_STYLE = re.compile(r"list (?:bullet|number) ?(\d)?")
_CONTENTS_STYLE = re.compile(r"toc ?\d|toc heading")
# A style of the owner's own, such as "Menu section", ranks below "Heading 6".
_CUSTOM_HEADING_LEVEL = 7
_DEFAULT_HALF_POINTS = 22
# Twentieths of a point: a quarter of an inch.
_INDENT_STEP = 360
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# The ticks, crosses and boxes of the Wingdings fonts, by the last byte of their code.
_WINGDINGS = {"FE": "☒", "FD": "☒", "78": "☒", "A8": "☐", "6F": "☐", "71": "☐", "FC": "✓", "FB": "✗"}
_WINGDINGS_2 = {"52": "☒", "53": "☒", "54": "☒", "A3": "☐", "50": "✓", "4F": "✗"}
_NOTE_PARTS = {
    "footnoteReference": "footnotes",
    "endnoteReference": "endnotes",
    "commentReference": "comments",
}
_UNFILLED = _("It is a field of a form that has not been filled in.")


def read(archive: zipfile.ZipFile) -> Document:
    main = min(name for name in archive.namelist() if name.startswith("word/document"))
    root, parts = part(archive, main), related(archive, main)
    in_use = (
        link.get("rid", "") for tag in ("headerReference", "footerReference") for link in root.iter(tag)
    )
    margins = [part(archive, parts[rid]) for rid in dict.fromkeys(in_use) if rid in parts]
    has_backdrop = root.find("background") is not None or any(
        shape.get("behindDoc") == "1" or "z-index:-" in shape.get("style", "")
        for each in (root, *margins)
        for shape in each.iter()
    )
    reader = _Reader(archive)
    builder = Builder("docx")
    builder.add(list(reader.blocks(root, on_white=not has_backdrop)))
    return builder.finish([block for margin in margins for block in reader.blocks(margin, on_white=False)])


class _Reader:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._styles = Styles(part(archive, "word/styles.xml"), part(archive, "word/numbering.xml"))
        self._notes = {
            (reference, note.get("id")): note
            for reference, name in _NOTE_PARTS.items()
            for note in part(archive, f"word/{name}.xml")
        }
        self._counts: Counter[tuple[str, int]] = Counter()

    def blocks(self, parent: Element, *, on_white: bool) -> Iterator[Block]:
        """`on_white` if nothing lies behind the text, so that white text cannot be seen."""
        for child in parent:
            if child.tag == "p":
                yield from self._paragraph(child, on_white)
            elif child.tag == "tbl":
                yield self._grid(child)
            elif child.tag not in ("Fallback", "sdtPr"):
                yield from self.blocks(child, on_white=on_white)

    def _paragraph(self, source: Element, on_white: bool) -> Iterator[Block]:
        style_id = value_of(source.find("pPr/pStyle"))
        style, settings = self._styles.name(style_id), self._styles.of_paragraph(source)
        if _CONTENTS_STYLE.match(style):
            yield Omitted(CONTENTS)
            return
        shapes: list[Block] = []
        runs = list(self._runs(source, style_id, shapes, on_white and not _is_shaded(settings)))
        own_indent = source.find("pPr/ind")
        indent = 0 if own_indent is None else number(own_indent.get("left") or own_indent.get("start"))
        text = Text(
            runs, _heading_level(style, settings, shown_text(runs)), indent=max(indent, 0) // _INDENT_STEP
        )
        if styled := _LIST_STYLE.match(style):
            text.list_level = int(styled[1] or 1) - 1
        if "numPr" in settings and (list_id := value_of(settings["numPr"].find("numId"))) != "0":
            level = number(value_of(settings["numPr"].find("ilvl")))
            text.list_level = max(level, text.list_level or 0)
            if self._styles.is_numbered(list_id, level):
                self._counts[list_id, level] += 1
                text.label = f"{self._counts[list_id, level]}."
        yield text
        yield from shapes

    def _runs(self, parent: Element, style: str, shapes: list[Block], on_white: bool) -> Iterator[Run]:
        """Yields a paragraph's text, and adds its text boxes and pictures to `shapes`."""
        for child in parent:
            if child.tag == "r":
                look = _look(self._styles.of_run(child, style), on_white)
                yield from self._run(child, look, shapes)
            elif child.tag in ("del", "moveFrom"):
                yield Run("".join(child.itertext()), Look(omitted=STRUCK))
            elif child.tag == "sdt" and is_on(child.find("sdtPr/showingPlcHdr")):
                yield Run("".join(child.itertext()), Look(omitted=_UNFILLED))
            elif child.tag == "sdt" and (box := child.find("sdtPr/checkbox")) is not None:
                yield Run("☒" if is_on(box.find("checked")) else "☐")
            elif child.tag not in ("pPr", "sdtPr", "Fallback"):
                yield from self._runs(child, style, shapes, on_white)

    def _run(self, source: Element, look: Look, shapes: list[Block]) -> Iterator[Run]:
        for child in source:
            if child.tag == "t":
                yield Run(child.text or "", look)
            elif child.tag in _CHARACTERS:
                yield Run(_CHARACTERS[child.tag], replace(look, omitted="", raised=False))
            elif child.tag == "sym":
                font = _WINGDINGS_2 if child.get("font") == "Wingdings 2" else _WINGDINGS
                yield Run(font.get(child.get("char", "")[-2:].upper(), " "), look)
            elif child.tag == "fldChar":
                yield Run(_form_value(child), look)
            elif child.tag in _NOTE_PARTS:
                yield Run(self._note(child), look, is_note=True)
            elif child.tag in ("drawing", "pict", "object", "AlternateContent") and not look.omitted:
                shapes += self._shape(child)

    def _note(self, reference: Element) -> str:
        # It is taken out while it is read, so that a note cannot refer to itself.
        key = (reference.tag, reference.get("id"))
        if (note := self._notes.pop(key, None)) is None:
            return ""
        texts = (block for block in self.blocks(note, on_white=False) if isinstance(block, Text))
        words = " ".join(shown_text(text.runs) for text in texts).strip()
        self._notes[key] = note
        return f"Comment: {words}" if words and reference.tag == "commentReference" else words

    def _shape(self, source: Element) -> Iterator[Block]:
        for child in source:
            if child.tag == "txbxContent":
                yield Grid([[Cell(list(self.blocks(child, on_white=False)))]])
            elif child.tag in ("blip", "imagedata", "chart", "relIds"):
                yield Omitted(PICTURE)
            elif child.tag != "Fallback":
                yield from self._shape(child)

    def _grid(self, table: Element) -> Grid:
        rows: list[list[Cell]] = []
        # The last cell that started in each column, which a merged cell below may continue.
        above: dict[int, Cell] = {}
        for row in _children(table, "tr"):
            column = number(value_of(row.find("trPr/gridBefore")))
            cells = [Cell(columns=column)] if column > 0 else []
            for source in _children(row, "tc"):
                span, merge = number(value_of(source.find("tcPr/gridSpan")), 1), source.find("tcPr/vMerge")
                if merge is not None and value_of(merge) != "restart" and column in above:
                    above[column].rows += 1
                else:
                    blocks = list(self.blocks(source, on_white=False))
                    above[column] = Cell(blocks, span, is_header=is_on(row.find("trPr/tblHeader")))
                    cells.append(above[column])
                column += span
            rows.append(cells)
        return Grid(rows)


def _children(parent: Element, tag: str) -> Iterator[Element]:
    """Yields a table's rows or a row's cells, some of which may be wrapped in a content control."""
    for child in parent:
        if child.tag == tag:
            yield child
        elif child.tag in ("sdt", "sdtContent", "customXml"):
            yield from _children(child, tag)


def _heading_level(style: str, settings: Properties, text: str) -> int | None:
    if numbered := _HEADING_STYLE.match(style):
        return int(numbered[1])
    if style == "title":
        return 0
    if not is_fragment(text, 10):
        return None
    if (level := number(value_of(settings.get("outlineLvl")), 9)) < 6:
        return level + 1
    return _CUSTOM_HEADING_LEVEL if _CUSTOM_HEADING_STYLE.search(style) else None


def _is_shaded(settings: Properties) -> bool:
    fill = settings["shd"].get("fill", "auto") if "shd" in settings else "auto"
    return fill.upper() not in ("AUTO", "FFFFFF") or "highlight" in settings


def _look(settings: Properties, on_white: bool) -> Look:
    is_white = value_of(settings.get("color")).upper() == "FFFFFF" and on_white and not _is_shaded(settings)
    is_struck = is_on(settings.get("strike")) or is_on(settings.get("dstrike"))
    return Look(
        bold=is_on(settings.get("b")) or is_on(settings.get("u")),
        italic=is_on(settings.get("i")),
        size=number(value_of(settings.get("sz")), _DEFAULT_HALF_POINTS) / 2,
        raised=value_of(settings.get("vertAlign")) == "superscript",
        omitted=HIDDEN if is_white or is_on(settings.get("vanish")) else STRUCK if is_struck else "",
    )


def _form_value(field: Element) -> str:
    """Reads the tick box or the drop-down list of a form from before Word 2007."""
    if (box := field.find("ffData/checkBox")) is not None:
        state = box.find("checked")
        return "☒" if is_on(box.find("default") if state is None else state) else "☐"
    entries = field.findall("ffData/ddList/listEntry")
    chosen = number(value_of(field.find("ffData/ddList/result")))
    return value_of(entries[chosen]) if 0 <= chosen < len(entries) else ""
