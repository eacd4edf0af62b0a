"""Turns a reader's outline into the contents of an import: splits it, and sets people's records aside."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date

from shoplore_common import places
from shoplore_common.i18n import _
from shoplore_fact_memory.text import records
from shoplore_fact_memory.text.outline.marks import ANCHOR, Anchors
from shoplore_fact_memory.text.outline.nodes import OUTERMOST, Break, LeftOut, Node, Paragraph, Piece
from shoplore_fact_memory.text.outline.notes import reads_as_note
from shoplore_fact_memory.text.outline.pipeline import split_file
from shoplore_fact_memory.text.outline.shapes import has_words, squeezed, word_count
from shoplore_fact_memory.text.outline.vocabulary import alternatives, mentions

from . import limits
from .contents import Block, Contents, Format, Notice, NoticeKind, Row, Skip, Unreadable
from .drafts import Draft, check_drafts, usable
from .screening import Screening, screen, screen_diary

# What a row's number counts, where it is not a table's rows.
_UNITS: dict[str, places.Unit] = {
    "text": "line",
    "ics": "event",
    **dict.fromkeys(("pdf", "picture"), "page"),
    **dict.fromkeys(("pptx", "odp"), "slide"),
    **dict.fromkeys(("docx", "doc", "odt", "rtf", "html"), "paragraph"),
}
_PAGE_NUMBER = re.compile(
    rf"\b{alternatives('page_words')}\.? ?\d{{1,3}}(?: ?(?:/|\w{{2,3}}) ?\d+)?(?![\d.,])"
    r"|^\W*\d{1,3}(?: ?/ ?\d+)?\W*$",
    re.IGNORECASE,
)
_RUNNING_TITLE = _("It is a page number or a running title.")
# A header or footer of fewer words, such as "Corner Cafe", is only a title. "Closed on Mondays" is a fact.
_MIN_MARGIN_WORDS = 3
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
    anchors: Anchors = field(default_factory=Anchors)
    # For each calendar event that has a time and does not repeat, by its number: whether anyone is invited.
    appointments: dict[int, bool] = field(default_factory=dict)

    def add_margins(self, lines: Iterable[str], number: int, level: int = OUTERMOST) -> None:
        """Adds what the page headers and footers say, once, outside the sections of `level` and deeper."""
        self.outline.append(Break(level))
        for line in dict.fromkeys(filter(has_words, lines)):
            parts = (_PAGE_NUMBER.sub("", part).strip(" |·•-–") for part in line.split("\t"))
            text = squeezed(", ".join(filter(has_words, parts)))
            is_title = word_count(text) < _MIN_MARGIN_WORDS and not re.search(r"@|\d{3}\D?\d{3}", text)
            if reads_as_note(text) or not (
                is_title or (mentions("document_words", text) and word_count(text) < 8)
            ):
                self.outline += [Paragraph(text, number, is_note=reads_as_note(text)), Break()]
            else:
                self.skipped.append(Skip(0, _RUNNING_TITLE, place_detail=_("the page header or footer")))


def to_contents(document: Document, today: date) -> Contents:
    found = split_file(document.outline, document.anchors)
    if len(found.pieces) > limits.MAX_ROWS:
        raise limits.too_many_rows()
    screening = (
        screen_diary(found.pieces, document.appointments) if document.format == "ics" else screen(found)
    )
    kept = [(index, piece) for index, piece in enumerate(found.pieces) if index not in screening.left_out]
    if screening.left_out and not kept:
        raise Unreadable(records.RECORDS_ADVICE, "looks_like_records")
    if not kept and document.format not in ("csv", "text", "ics"):
        raise Unreadable(
            _(
                "No text was found in the file. "
                "If its words are in a picture, send that picture or a PDF of it."
            )
        )

    drafts = (_draft(piece, document.format, screening.block_of.get(index)) for index, piece in kept)
    rows, skipped = check_drafts(drafts, today)
    dropped = [
        name
        for table in sorted({piece.table for _index, piece in kept if piece.table is not None})
        for name in found.tables[table].dropped_columns
    ]
    notices = [
        *_notice("records", _places(screening, document.format)),
        *_notice("unused_columns", dropped),
        *_notice("hidden_sheets", document.hidden_sheets),
    ]
    return Contents(
        document.format,
        rows,
        _once_each([*document.skipped, *_skips(found.left_out, found.pieces, document.format), *skipped]),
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


def place_detail(number: int, format_: Format) -> str:
    return places.numbered(_UNITS.get(format_, "row"), number)


def row_of_a_table(number: int) -> str:
    return _("a table, row %(number)s", number=str(number))


def _has_numbered_tables(format_: Format) -> bool:
    return _UNITS.get(format_) in ("paragraph", "slide")


def _detail(piece: Piece, format_: Format) -> str:
    if piece.table is not None and _has_numbered_tables(format_):
        return places.numbered("row", piece.number, table=piece.table + 1)
    return place_detail(piece.number, format_)


def _skips(left_out: Sequence[LeftOut], pieces: Sequence[Piece], format_: Format) -> Iterator[Skip]:
    """Gives each line that was left out the heading of the nearest fact above it."""
    lines = sorted((piece.number, piece.place) for piece in pieces if left_out and piece.table is None)
    for each in left_out:
        if each.is_row:
            detail = row_of_a_table(each.number) if _has_numbered_tables(format_) else ""
            yield Skip(each.number, each.reason, each.place, detail or place_detail(each.number, format_))
        else:
            above = bisect_right(lines, each.number, key=lambda line: line[0])
            heading = lines[above - 1][1] if above else ""
            yield Skip(each.number, each.reason, heading, place_detail(each.number, format_))


def _once_each(skips: Iterable[Skip]) -> list[Skip]:
    named = (replace(skip, place_name=_name(skip.place_name)) for skip in skips)
    return sorted(dict.fromkeys(named), key=lambda skip: skip.row)


def _places(screening: Screening, format_: Format) -> list[str]:
    return [each.place or _detail(each.first, format_) for each in screening.skipped]


def _notice(kind: NoticeKind, names: list[str]) -> Iterator[Notice]:
    if shown := tuple(dict.fromkeys(filter(None, map(_name, names))))[:_MAX_NAMES]:
        yield Notice(kind, shown)


def _name(text: str) -> str:
    return usable(ANCHOR.sub("", text)[:_MAX_NAME_LENGTH]) or ""


def _storable(sample: str) -> str:
    return sample.replace("\0", " ").encode(errors="replace").decode()
