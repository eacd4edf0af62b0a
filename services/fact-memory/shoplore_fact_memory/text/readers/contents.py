"""The result of reading an import file."""

from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Literal

from shoplore_common.i18n import _
from shoplore_fact_memory.text.outline.nodes import CellSpan as CellSpan

Format = Literal[
    "shoplore",
    "mem0",
    "mcp-memory",
    "json",
    "csv",
    "text",
    "xlsx",
    "xls",
    "ods",
    "docx",
    "pdf",
    "html",
    "picture",
    "odt",
    "odp",
    "pptx",
    "rtf",
    "doc",
    "ics",
    "site",
]
NoticeKind = Literal["records", "unused_columns", "hidden_sheets", "pages_read"]
RefusalCode = Literal["unknown_format", "too_large", "looks_like_records"]


class Unreadable(ValueError):
    """The file cannot be imported. The message gives the cause and the fix, and never quotes the file."""

    def __init__(self, message: str, code: RefusalCode = "unknown_format") -> None:
        super().__init__(message)
        # Unlike `str(error)`, this keeps its template.
        self.message = message
        self.code = code


class NotFacts(Unreadable):
    """Valid JSON that holds no facts. Redaction may yet show it to be people's records."""


@dataclass(frozen=True, slots=True)
class Placement:
    """Marks a row of an export as a document's line. The row's `origin` and `id` are those of its fact."""

    document: str
    # These two are as in `domain.rows.Line`.
    made: bool
    state: Literal["current", "absent", "unticked"]
    # The `number` of each row whose fact replaces this line's for some days, as next month's price does.
    stand_ins: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class Row:
    """A live fact, not yet redacted.

    `number` is a spreadsheet's row, a text's line, a PDF's page, or the place in a list. It is not unique.
    """

    number: int
    text: str = field(repr=False)
    valid_until: date | None = None
    # For a row of an export: the business where its fact was first added, and its id there.
    origin: str | None = None
    id: str | None = None
    source: str | None = None
    created_at: datetime | None = None
    names: tuple[str, ...] = field(default=(), repr=False)
    # `text[:key_end]` identifies the row from one edition to the next. It holds no value that may change.
    key_end: int = 0
    # `text[bare_start:]` is the row's own words, without the headings that were put before them.
    bare_start: int = 0
    # The sheet's name or the nearest heading. These are the file's words, so they need redacting.
    place_name: str = field(default="", repr=False)
    # Our words, such as "row 12" or "page 3", from `places.numbered`.
    place_detail: str = ""
    # The index in `Contents.blocks` of the block that the row belongs to.
    block: int | None = None
    visibility: str | None = None
    valid_from: date | None = None
    # The sheet, headings, categories and lead-ins above it, outermost first. They need redacting.
    section: tuple[str, ...] = field(default=(), repr=False)
    # It qualifies the other rows of its section, or of the document if it is in none: "Prices exclude VAT."
    is_note: bool = False
    # Our sentence on why the owner should check it against the file, if they should.
    doubt: str = ""
    # For a table's row, where each cell stands in `text`.
    cells: tuple[CellSpan, ...] = field(default=(), repr=False)
    placement: Placement | None = None
    # For a fetched site's row, the mark of its page.
    page: str = ""


@dataclass(frozen=True, slots=True)
class Skip:
    """A row or another part of the file that adds no fact, and why. It never holds that part's words."""

    # As `Row.number`, or 0 for a part that has none, such as a sheet or a column.
    row: int
    reason: str
    # As in `Row`. With neither, the place is "row N".
    place_name: str = field(default="", repr=False)
    place_detail: str = ""


@dataclass(frozen=True, slots=True)
class Block:
    """A table, list or run of lines that could be people's records. Only redaction can tell.

    Pass `sample` and its redaction to `looks_like_records`.
    """

    place_name: str = field(repr=False)
    place_detail: str
    sample: str = field(repr=False)


@dataclass(frozen=True, slots=True)
class Notice:
    """A warning about `names`, which are the file's words and need redacting."""

    kind: NoticeKind
    names: tuple[str, ...] = field(repr=False)

    def naming(self, names: str) -> str:
        """Returns the warning, given its names as they may be shown."""
        match self.kind:
            case "records":
                return _("Skipped, because it looks like people's records: %(names)s.", names=names)
            case "unused_columns":
                return _("Left out columns that are empty or only for machines: %(names)s.", names=names)
            case "hidden_sheets":
                return _("Left out hidden sheets: %(names)s.", names=names)
            case "pages_read":
                return _("These pages were read: %(names)s.", names=names)


@dataclass(frozen=True, slots=True)
class InterviewAnswer:
    key: str
    question: str = field(repr=False)
    text: str = field(repr=False)
    visibility: str | None = None


@dataclass(frozen=True, slots=True)
class ExportedDocument:
    id: str
    name: str = field(repr=False)
    visibility: str | None
    # The sections that have a visibility of their own, each with its titles as in `Row.section`.
    sections: tuple[tuple[tuple[str, ...], str], ...] = field(default=(), repr=False)


@dataclass(frozen=True)
class Contents:
    """A file as read. `warnings` are our own sentences; `notes` are the file's, and need redacting."""

    format: Format
    rows: list[Row]
    skipped: list[Skip]
    warnings: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list, repr=False)
    blocks: list[Block] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    # For a fetched site, the marks of the pages that could not be fetched or read.
    missed_pages: list[str] = field(default_factory=list)
    # Only a site that is read for a draft has these two: its text for the Business page, by dotted path.
    stated: dict[str, str] = field(default_factory=dict, repr=False)
    language: str | None = None
    # Only Shoplore's own export has the rest.
    origin: str | None = None
    sections: dict[str, str | dict[str, str]] = field(default_factory=dict, repr=False)
    keep: list[str] = field(default_factory=list, repr=False)
    interview: list[InterviewAnswer] = field(default_factory=list)
    brief: str = field(default="", repr=False)
    brief_visibility: str | None = None
    # Each corrected line of the brief, with what its fact says now.
    brief_corrections: list[tuple[str, str]] = field(default_factory=list, repr=False)
    documents: list[ExportedDocument] = field(default_factory=list)
    # Those documents' rows, each with its `placement`.
    lines: list[Row] = field(default_factory=list)
    contacts: list[dict[str, object]] = field(default_factory=list, repr=False)
