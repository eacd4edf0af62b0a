"""Reads PowerPoint slides (.pptx). A slide's title is the heading of all else on it."""

import zipfile
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from shoplore_fact_memory.text.readers.document import Document
from shoplore_fact_memory.text.readers.package import number, part, related
from shoplore_fact_memory.text.readers.styled import HIDDEN, PICTURE, STRUCK, Look, Run

from .blocks import SPEAKER_NOTES, Block, Cell, Grid, Omitted, Text
from .builder import Builder

_MAIN = "ppt/presentation.xml"
_SHAPES = ("sp", "grpSp", "graphicFrame", "pic")
_TITLES = ("title", "ctrTitle")
_MARGINS = ("ftr", "hdr", "dt", "sldNum")
_DEFAULT_SIZE = 1_800
# Boxes whose tops are this close stand on one line, as a dish and its price do. It is a fifth of an inch.
_SAME_LINE = 182_880


def read(archive: zipfile.ZipFile) -> Document:
    builder, parts = Builder("pptx"), related(archive, _MAIN)
    margins: list[Block] = []
    for name in (parts.get(slide.get("rid", ""), "") for slide in part(archive, _MAIN).iter("sldId")):
        slide = part(archive, name)
        if slide.get("show") in ("0", "false"):
            builder.add_slide([Omitted(HIDDEN)])
            continue
        blocks = [block for tree in slide.iter("spTree") for block in _shapes(tree, margins)]
        notes = (part(archive, each) for each in related(archive, name).values() if "notesSlide" in each)
        if any(run.findtext("t", "").strip() for each in notes for run in each.iter("r")):
            blocks.append(Omitted(SPEAKER_NOTES))
        builder.add_slide(blocks)
    return builder.finish(margins)


def _role(shape: Element) -> str:
    """Returns what the slide's layout keeps the shape for, or "" for a text box."""
    placeholder = shape.find("*/nvPr/ph")
    return "" if placeholder is None else placeholder.get("type", "body")


def _in_reading_order(shapes: list[Element]) -> list[Element]:
    corners = [shape.find(".//off") for shape in shapes]
    places = [(number(corner.get("y")), number(corner.get("x"))) for corner in corners if corner is not None]
    # A shape that inherits its position from the layout does not state it. Then the file's order is kept.
    if len(places) == len(shapes):
        line_of, top = {}, None
        for y in sorted(y for y, _ in places):
            top = y if top is None or y - top > _SAME_LINE else top
            line_of[y] = top
        order = sorted(range(len(shapes)), key=lambda at: (line_of[places[at][0]], places[at][1]))
        shapes = [shapes[at] for at in order]
    return shapes


def _shapes(group: Element, margins: list[Block]) -> Iterator[Block]:
    shapes = [shape for shape in group if shape.tag in _SHAPES]
    titles = [shape for shape in shapes if _role(shape) in _TITLES]
    for shape in (*titles, *_in_reading_order([shape for shape in shapes if shape not in titles])):
        role = _role(shape)
        if shape.find("*/cNvPr[@hidden='1']") is not None:
            yield Omitted(HIDDEN)
        elif shape.tag == "grpSp":
            yield from _shapes(shape, margins)
        elif (table := shape.find(".//tbl")) is not None:
            yield _grid(table)
        elif shape.tag != "sp":
            yield Omitted(PICTURE)
        elif role in _TITLES:
            yield Text([run for text in _texts(shape) for run in (*text.runs, Run(" "))], heading=1)
        elif role in _MARGINS:
            margins += _texts(shape)
        else:
            yield from _texts(shape, has_bullets=role == "body")


def _texts(shape: Element, *, has_bullets: bool = False) -> Iterator[Text]:
    for paragraph in shape.iter("p"):
        runs = [
            Run("\n") if child.tag == "br" else Run(child.findtext("t", ""), _look(child))
            for child in paragraph
            if child.tag in ("r", "fld", "br")
        ]
        settings = next(paragraph.iter("pPr"), Element("pPr"))
        tags, level = {child.tag for child in settings}, number(settings.get("lvl"))
        is_item = "buNone" not in tags and (has_bullets or bool(tags & {"buChar", "buAutoNum"}))
        yield Text(runs, list_level=level if is_item else None, indent=level)


def _look(run: Element) -> Look:
    settings = next(run.iter("rPr"), Element("rPr"))
    return Look(
        bold=settings.get("b") in ("1", "true"),
        italic=settings.get("i") in ("1", "true"),
        size=number(settings.get("sz"), _DEFAULT_SIZE) / 100,
        raised=number(settings.get("baseline")) > 0,
        omitted="" if settings.get("strike", "noStrike") == "noStrike" else STRUCK,
    )


def _grid(table: Element) -> Grid:
    return Grid(
        [
            [
                Cell(list(_texts(cell)), number(cell.get("gridSpan"), 1), number(cell.get("rowSpan"), 1))
                for cell in row.findall("tc")
                if not (cell.get("hMerge") or cell.get("vMerge"))
            ]
            for row in table.findall("tr")
        ]
    )
