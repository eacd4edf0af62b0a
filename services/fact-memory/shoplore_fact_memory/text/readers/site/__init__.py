"""Reads a fetched site as one document, in which each page or PDF is a section."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import count

from shoplore_common.i18n import _
from shoplore_common.site_archive import PROBLEMS, Part, SiteArchive
from shoplore_fact_memory.text.outline import normalized
from shoplore_fact_memory.text.readers import limits, web
from shoplore_fact_memory.text.readers.contents import Block, Contents, Notice, Row, Skip, Unreadable
from shoplore_fact_memory.text.readers.document import Document, to_contents
from shoplore_fact_memory.text.readers.drafts import usable
from shoplore_fact_memory.text.readers.formats import page_markup
from shoplore_fact_memory.text.readers.progress import Progress
from shoplore_fact_memory.text.readers.web.clutter import NAVIGATION

from . import labels, language, stated, titles
from .repeats import SiteWide

# Each takes seconds, and a site may link to any number.
_MAX_SCANNED_PAGES = 4
_SCANNED = _("It is a scan, or its words are in pictures. Download it, and send it by itself.")
_DAMAGED = _("It is damaged, and could not be read.")
_MAX_PATH = 80


@dataclass(frozen=True)
class _Page:
    part: Part
    contents: Contents


def read(data: bytes, today: date, progress: Progress) -> Contents:
    archive = SiteArchive.unpack(data)
    skipped = [Skip(0, PROBLEMS[problem], _name(path)) for path, problem in archive.skipped]
    pages, missed, scans = [], list(archive.missed), count(1)

    def before_scan(done: float) -> None:
        if archive.for_draft or next(scans) > _MAX_SCANNED_PAGES:
            raise Unreadable(_SCANNED)
        progress(done)

    parts, causes = [part for part in archive.parts if part.kind != "css"], []
    for part in parts:
        try:
            pages.append(_Page(part, to_contents(_document(part, before_scan), today)))
        except MemoryError:
            raise
        except Exception as error:
            # One bad PDF must not cost the rest of the site. Each library has errors of its own.
            causes.append(error.message if isinstance(error, Unreadable) else _DAMAGED)
            skipped.append(Skip(0, causes[-1], _name(part.path)))
            missed.append(part.mark)
    if archive.for_draft:
        return _for_draft(archive, pages, today)
    if not pages:
        raise Unreadable(causes[0])
    return replace(_joined(pages, skipped), missed_pages=missed)


def _for_draft(archive: SiteArchive, pages: Sequence[_Page], today: date) -> Contents:
    pages = [page for page in pages if not stated.SMALL_PRINT.search(page.part.path)]
    contents = _joined(pages, [])
    titled = zip(pages, titles.of([page.part for page in pages]), strict=True)
    sections = {(title,) for page, title in titled if stated.POLICIES.search(f"{page.part.path} {title}")}
    policies = [
        row
        for row in contents.rows
        if row.block is None
        and (row.section[:1] in sections or stated.POLICIES.search(" ".join(row.section[1:])))
    ]
    texts = stated.read(archive.parts, policies, contents.language or "en", today)
    return replace(contents, stated=texts)


def _document(part: Part, before_scan: Progress) -> Document:
    if part.kind == "html":
        return web.read(page_markup(part.content))
    from shoplore_fact_memory.text.readers import pdf

    return pdf.read(part.content, before_scan)


def _joined(pages: Sequence[_Page], skipped: list[Skip]) -> Contents:
    site_wide = SiteWide([page.contents.rows for page in pages if page.part.kind == "html"])
    rows, blocks, warnings = list[Row](), list[Block](), list[str]()
    notices = [Notice("pages_read", tuple(_name(page.part.path) for page in pages))]
    if skipped:
        warnings.append(
            _("Some pages were skipped. Each is listed, with the reason, under what was left out.")
        )
    for page, title in zip(pages, titles.of([page.part for page in pages]), strict=True):
        contents = page.contents
        rows += _rows(page, title, site_wide, first_block=len(blocks))
        blocks += contents.blocks
        notices += contents.notices
        if page.part.kind == "pdf":
            warnings += contents.warnings
        else:
            # Such as a menu that a script fills in, between a header and a footer that are read.
            skipped += (Skip(0, warning, _name(page.part.path)) for warning in contents.warnings)
        skipped += (replace(skip, place_name=title) for skip in contents.skipped if skip.reason != NAVIGATION)
    if len(rows) > limits.MAX_FACTS:
        raise limits.too_many_facts()
    rows += site_wide.rows
    code = language.of_site([page.part for page in pages], rows)
    return Contents(
        "site",
        labels.with_labels(rows, code),
        skipped,
        list(dict.fromkeys(warnings)),
        blocks=blocks,
        notices=notices,
        language=None if code == "en" else code,
    )


def _rows(page: _Page, title: str, site_wide: SiteWide, first_block: int) -> Iterator[Row]:
    for row in page.contents.rows:
        row = replace(row, page=page.part.mark, block=None if row.block is None else first_block + row.block)
        if page.part.kind == "html" and site_wide.take(row):
            continue
        has_title = bool(row.section) and normalized(row.section[0]) == normalized(title)
        yield replace(row, section=(title, *row.section[has_title:]), place_name=title)


def _name(path: str) -> str:
    return usable(path[:_MAX_PATH]) or "/"
