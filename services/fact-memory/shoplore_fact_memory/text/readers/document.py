"""Turns a reader's outline into the contents of an import: splits it, and sets people's records aside."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date

from shoplore_fact_memory.text import records
from shoplore_fact_memory.text.outline.nodes import Node, Piece
from shoplore_fact_memory.text.outline.splitter import split

from . import limits
from .contents import Block, Contents, Format, Notice, Row, Skip, Unreadable
from .drafts import Draft, check_drafts, usable
from .screening import Screening, screen

_UNITS = {"text": "line", "pdf": "page", "docx": "paragraph", "html": "paragraph"}
_MAX_NAMES = 60
_MAX_NAME_LENGTH = 80


@dataclass
class Document:
    """What a reader makes of a file."""

    format: Format
    outline: list[Node]
    skipped: list[Skip] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    hidden_sheets: list[str] = field(default_factory=list)


def to_contents(document: Document, today: date) -> Contents:
    found = split(document.outline)
    if len(found.pieces) > limits.MAX_ROWS:
        raise limits.too_many_rows()
    screening = screen(found)
    kept = [(index, piece) for index, piece in enumerate(found.pieces) if index not in screening.left_out]
    if screening.left_out and not kept:
        raise Unreadable(records.RECORDS_ADVICE, "looks_like_records")
    if not kept and not document.skipped and document.format not in ("csv", "text"):
        raise Unreadable("No text was found in the file. Check that it is the right one, or paste its text.")

    drafts = (_draft(piece, document.format, screening.block_of.get(index)) for index, piece in kept)
    rows, skipped = check_drafts(drafts, today)
    dropped = [
        name
        for table in sorted({piece.table for _, piece in kept if piece.table is not None})
        for name in found.tables[table].dropped_columns
    ]
    notices = [
        *_notice("Skipped, because it looks like people's records: {}.", _places(screening, document.format)),
        *_notice("Left out columns that are empty, the same in every row or only for machines: {}.", dropped),
        *_notice("Left out hidden sheets: {}.", document.hidden_sheets),
    ]
    return Contents(
        document.format,
        rows,
        sorted(document.skipped + skipped, key=lambda skip: skip.row),
        warnings=document.warnings,
        blocks=[
            Block(_name(each.place), _detail(each.first, document.format), _storable(each.sample))
            for each in screening.suspects
        ],
        notices=notices,
    )


def _draft(piece: Piece, format_: Format, block: int | None) -> Draft:
    row = Row(
        piece.number,
        "",
        key_end=piece.key_end,
        bare_start=piece.bare_start,
        place_name=_name(piece.place),
        place_detail=_detail(piece, format_),
        block=block,
        section=tuple(filter(None, (usable(title) for title in piece.section))),
        is_note=piece.is_note,
        doubt=piece.doubt,
        cells=piece.cells,
    )
    return Draft(row, piece.text, piece.until, piece.status)


def _detail(piece: Piece, format_: Format) -> str:
    if piece.table is not None and format_ in ("docx", "html"):
        return f"table {piece.table + 1}, row {piece.number}"
    return f"{_UNITS.get(format_, 'row')} {piece.number}"


def _places(screening: Screening, format_: Format) -> list[str]:
    return [each.place or _detail(each.first, format_) for each in screening.skipped]


def _notice(template: str, names: list[str]) -> Iterator[Notice]:
    if shown := tuple(dict.fromkeys(filter(None, map(_name, names))))[:_MAX_NAMES]:
        yield Notice(template, shown)


def _name(text: str) -> str:
    return usable(text[:_MAX_NAME_LENGTH]) or ""


def _storable(sample: str) -> str:
    return sample.replace("\0", " ").encode(errors="replace").decode()
