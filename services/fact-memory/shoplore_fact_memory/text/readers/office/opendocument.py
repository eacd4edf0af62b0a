"""Reads OpenDocument text (.odt) and slides (.odp). The reader of its spreadsheets shares `Reader`."""

import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from xml.etree.ElementTree import Element

from shoplore_fact_memory.text.readers import limits
from shoplore_fact_memory.text.readers.archive import LOCKED
from shoplore_fact_memory.text.readers.contents import Unreadable
from shoplore_fact_memory.text.readers.document import Document
from shoplore_fact_memory.text.readers.package import number, part
from shoplore_fact_memory.text.readers.styled import HIDDEN, PICTURE, STRUCK, Look, Run, shown_text

from .blocks import CONTENTS, SPEAKER_NOTES, Block, Cell, Grid, Omitted, Text
from .builder import Builder

_LENGTH = re.compile(r"(\d+(?:\.\d+)?)(pt|cm|mm|in)")
_POINTS = {"pt": 1, "cm": 28.35, "mm": 2.835, "in": 72}
_INDENT_STEP = 18
# How many parent styles are followed. It also ends a loop.
_MAX_CHAIN = 12
_DEFAULT_SIZE = 12
_OMITTED = {"table-of-content": CONTENTS, "tracked-changes": STRUCK, "notes": SPEAKER_NOTES}
_PAGE_FIELDS = ("page-number", "page-count", "title", "desc")


def read_text(archive: zipfile.ZipFile) -> Document:
    reader, builder = Reader(archive), Builder("odt")
    builder.add(list(reader.blocks(reader.body)))
    return builder.finish(reader.margins())


def read_slides(archive: zipfile.ZipFile) -> Document:
    reader, builder = Reader(archive), Builder("odp")
    for page in reader.body.iter("page"):
        is_hidden = reader.settings(page).get("visibility") == "hidden"
        page[:] = sorted(page, key=lambda shape: (shape.get("class") != "title", points(shape.get("y", ""))))
        builder.add_slide([Omitted(HIDDEN)] if is_hidden else list(reader.blocks(page)))
    footers = [Text([Run(footer.text or "")]) for footer in reader.body.iter("footer-decl")]
    return builder.finish(footers)


def points(length: str) -> float:
    """Converts a length such as "1.25cm"."""
    found = _LENGTH.fullmatch(length)
    return float(found[1]) * _POINTS[found[2]] if found else 0


class Reader:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        if part(archive, "META-INF/manifest.xml").find(".//encryption-data") is not None:
            raise Unreadable(LOCKED)
        content, self._common = part(archive, "content.xml"), part(archive, "styles.xml")
        self.body = next(content.iter("body"), content)
        self._styles = {
            style.get("name"): style for root in (self._common, content) for style in root.iter("style")
        }
        self._settings: dict[str | None, dict[str, str]] = {}

    def settings(self, element: Element) -> dict[str, str]:
        """Returns what the element's style and its parents set, such as "font-weight"."""
        name = element.get("style-name")
        if name not in self._settings:
            found: dict[str, str] = {}
            style = self._styles.get(name)
            for _ in range(_MAX_CHAIN):
                if style is not None:
                    found = {key: value for group in style for key, value in group.items()} | found
                    found |= {"is-title": "true"} if style.get("name") == "Title" else {}
                    style = self._styles.get(style.get("parent-style-name"))
            self._settings[name] = found
        return self._settings[name]

    def look(self, element: Element, outer: Look) -> Look:
        settings = self.settings(element)
        is_struck = settings.get("text-line-through-style", "none") != "none"
        is_hidden = settings.get("display") == "none" or element.get("is-hidden") == "true"
        return Look(
            bold=settings.get("font-weight", "bold" if outer.bold else "") in ("bold", "600", "700", "800"),
            italic=settings.get("font-style", "italic" if outer.italic else "") == "italic",
            size=points(settings.get("font-size", "")) or outer.size,
            raised=outer.raised or bool(re.match(r"super|[1-9]", settings.get("text-position", ""))),
            omitted=HIDDEN if is_hidden else STRUCK if is_struck else outer.omitted,
        )

    def margins(self) -> list[Block]:
        pages = self._common.iter("master-page")
        margins = (each for page in pages for each in page if each.tag.startswith(("header", "footer")))
        return [
            block for margin in margins if margin.get("display") != "false" for block in self.blocks(margin)
        ]

    def blocks(self, parent: Element, list_level: int | None = None) -> Iterator[Block]:
        for child in parent:
            if child.tag in ("p", "h"):
                yield from self._paragraph(child, list_level)
            elif child.tag == "list":
                yield from self.blocks(child, 0 if list_level is None else list_level + 1)
            elif child.tag == "table":
                yield self._grid(child)
            elif child.tag == "image":
                yield Omitted(PICTURE)
            elif child.tag in _OMITTED or child.get("display") == "none":
                if any(each.strip() for paragraph in child.iter("p") for each in paragraph.itertext()):
                    yield Omitted(_OMITTED.get(child.tag, HIDDEN))
            elif child.get("class") == "title":
                yield from (replace(each, heading=1) for each in self.blocks(child) if isinstance(each, Text))
            else:
                yield from self.blocks(child, list_level)

    def _paragraph(self, source: Element, list_level: int | None) -> Iterator[Block]:
        settings = self.settings(source)
        shapes: list[Block] = []
        runs = list(self.runs(source, self.look(source, Look(size=_DEFAULT_SIZE)), shapes))
        if source.find("hidden-paragraph[@is-hidden='true']") is not None:
            runs = [replace(run, look=Look(omitted=HIDDEN)) for run in runs]
        heading = number(source.get("outline-level"), 1) if source.tag == "h" else None
        indent = int(points(settings.get("margin-left", "")) // _INDENT_STEP)
        yield Text(runs, 0 if "is-title" in settings else heading, list_level, indent=indent)
        yield from shapes

    def runs(self, parent: Element, look: Look, shapes: list[Block]) -> Iterator[Run]:
        """Yields a paragraph's text, and adds its text boxes and pictures to `shapes`."""
        yield Run(_unwrapped(parent.text), look)
        for child in parent:
            if child.tag == "s":
                yield Run(" " * min(number(child.get("c"), 1), 8), look)
            elif child.tag in ("tab", "line-break"):
                yield Run("\t" if child.tag == "tab" else "\n")
            elif child.tag in ("note", "annotation"):
                yield Run(self.note(child), look, is_note=True)
            elif child.tag in ("frame", "custom-shape", "g", "rect"):
                shapes += [] if look.omitted else [Grid([[Cell(list(self.blocks(child)))]])]
            elif child.tag in _PAGE_FIELDS:
                yield Run("1" if child.tag.startswith("page") else "", look)
            else:
                yield from self.runs(child, self.look(child, look), shapes)
            yield Run(_unwrapped(child.tail), look)

    def note(self, source: Element) -> str:
        """Returns the words of a footnote or a comment, without its author's name."""
        words = " ".join(shown_text(each.runs) for each in self.blocks(source) if isinstance(each, Text))
        return f"Comment: {words}" if words and source.tag == "annotation" else words

    def _grid(self, table: Element) -> Grid:
        headers = table.findall("table-header-rows/table-row")
        rows = [
            row
            for child in table
            for row in ([child] if child.tag == "table-row" else child.findall("table-row"))
        ]
        return Grid([list(self._cells(row, is_header=row in headers)) for row in rows])

    def _cells(self, row: Element, *, is_header: bool) -> Iterator[Cell]:
        for source in row.findall("table-cell"):
            columns, rows = (number(source.get(f"number-{each}-spanned"), 1) for each in ("columns", "rows"))
            repeats = min(number(source.get("number-columns-repeated"), 1), limits.MAX_COLUMNS + 1)
            yield from [Cell(list(self.blocks(source)), columns, rows, is_header)] * repeats


def _unwrapped(text: str | None) -> str:
    """A line break in the XML itself is only a space."""
    return re.sub(r"\s*\n\s*", " ", text or "")
