"""Imports, and the export that another business can import."""

from datetime import date, datetime
from typing import Annotated, Any, Final, Literal
from uuid import UUID

from pydantic import Field

from shoplore_common.contracts.base import By, ById, Call, Done, Id, Nothing, Reply, Request, Text
from shoplore_common.contracts.business import Section, Sections
from shoplore_common.contracts.contacts import Contact
from shoplore_common.contracts.documents import DocumentName
from shoplore_common.contracts.facts import Fact, FactText, Replaced
from shoplore_common.contracts.paging import Page, Paged
from shoplore_common.contracts.sources import Brief, Interview
from shoplore_common.i18n import Phrase
from shoplore_common.identity import Visibility

IMPORT_LIMIT = 128 * 1024 * 1024
# Two releases wrote version 1, with no `documents`. No export says 2.
EXPORT_VERSION: Final = 3
ImportStatus = Literal["reading", "pending", "approved", "rejected", "failed", "undone"]
# Why a row adds nothing: what the owner has done to it here, or, for an export's row, where it came from.
OwnerChange = Literal["corrected", "withdrawn", "erased", "unticked", "changed_at_origin"]
# `absent`: the last edition lacked the row, and it is remembered only because it was private.
# `unticked`: the owner left it out. It has no fact, and gets none until they tick it.
LineState = Literal["current", "absent", "unticked"]


class StartExport(Request):
    sections: Sections


class ExportedBusiness(Reply):
    id: UUID
    name: str


class Origin(Reply):
    """Where an imported fact was first added."""

    business: UUID
    id: UUID


class ExportedFact(Fact):
    origin: Origin | None


class ExportedSection(Reply):
    id: UUID
    titles: list[str]
    """Its own, after those of the sections above it."""
    visibility: Visibility
    own_visibility: Visibility | None


class ExportedRow(Reply):
    """A row as the document's last edition had it."""

    fact_id: UUID | None
    other_fact_ids: list[UUID] = Field(default_factory=list)
    """Further facts that are read in its place, such as a price that starts later."""
    text: str | None = None
    """Absent if it is what its live fact says, and has that fact's last day."""
    valid_until: date | None = None
    key: str = ""
    """The start of the text, by which the next edition's row is matched to it."""
    headings: str = ""
    section: list[str] = Field(default_factory=list)
    place: str = ""
    is_note: bool = False
    own_visibility: Visibility | None = None
    made: bool = True
    """False if it relies on a fact that the memory had already."""
    state: LineState = "current"


class ExportedDocument(Reply):
    id: UUID
    name: str
    visibility: Visibility
    sections: list[ExportedSection]
    rows: list[ExportedRow]


class Export(Reply):
    format: Literal["shoplore-memory"]
    version: Literal[3]
    business: ExportedBusiness
    exported_at: datetime
    sections: Sections
    interview: Interview
    brief: Brief
    keep: list[str]
    contacts: list[Contact]
    documents: list[ExportedDocument]
    facts: list[ExportedFact]
    signature: str = ""
    """By which the installation that made the file knows it for its own, and unchanged."""


class StartImport(Request):
    document_id: Id | None = None
    """The document of which this file is the next edition. With neither this nor a name, it starts one."""
    filename: Annotated[str, Text(255)] | None = None
    """The file's name. Shoplore goes by it and by the content to find the document, or starts one."""
    name: DocumentName | None = None
    """The document to send it to. One is started if none has this name."""
    visibility: Visibility | None = None
    """Who may know it. A document with another audience is never chosen. A new one is `team` by default."""


class StartFetchedImport(StartImport):
    """An edition that the gateway has fetched from the address that its document follows."""

    is_daily: bool
    is_partial: bool
    """Some of the site has just begun to fail, so nothing is removed."""
    auto_apply: bool


class FailedFetch(Request):
    document_id: Id
    reason: Phrase
    """The gateway's own sentence, never a user's, so its template can be trusted."""


class DocumentChoice(ById):
    document_id: Id | None
    """The document of which the file is the next edition, or null for a document of its own."""


class ListImports(Paged):
    document_id: Id | None = None


class Counts(Reply):
    new: int
    changed: int
    removed: int
    known: int
    """Rows that change nothing. Those that are held back are among them."""
    skipped: int


class DocumentMatch(Reply):
    document_id: UUID
    name: str
    shared: int
    """How many of the file's `rows` that document has, with these values or others."""
    rows: int
    taken: bool
    """True if the file waits as that document's next edition."""


class PlannedSection(Reply):
    id: UUID
    title: str
    """Empty for the rows that stand under no heading."""
    depth: int
    visibility: Visibility
    rows: int
    sensitive: str
    """The word, in its title or a row, that suggests wages, costs or secrets."""


class LeftOut(Reply):
    place: Phrase
    reason: Phrase


class Import(Reply):
    id: UUID
    status: ImportStatus
    format: str
    progress: float
    """From 0 to 1."""
    document_id: UUID | None
    counts: Counts
    held_back: dict[OwnerChange, int]
    """How many rows are left alone because the owner has corrected, withdrawn or erased their facts."""
    redacted: Replaced
    warnings: list[Phrase]
    """Among them, the number of each row that was skipped, and why."""
    match: DocumentMatch | None
    """The document that this file resembles, if its sender gave no `documentId`."""
    removes_most: bool
    """True if approving it needs `confirmRemovals`."""
    outline: list[PlannedSection]
    """The document's sections as they would be, while it waits. For an owner or admin."""
    left_out: list[LeftOut]
    """What the file holds and no fact will: up to 200 places."""
    doubtful: int
    """How many rows are marked for a look."""
    sections: list[Section]
    """The Business page's sections that the file has. Only those that are empty here are filled."""
    keep: list[str]
    """The terms that approving would add to the keep list."""
    contacts: list[str]
    """The names that approving would add to Team and suppliers."""
    added: int
    undoable: bool
    """Of a document's editions, only the latest can be undone."""
    added_by: By
    created_at: datetime
    note: str


class Imports(Page):
    imports: list[Import]


class ListRows(ById, Paged):
    held_back: bool = False
    """Lists the rows that are held back, in place of the changes. Erased ones are never listed."""
    marked: bool = False
    """Lists only the changes that have a `doubt` or are `sensitive`."""


class ImportRow(Reply):
    id: str
    change: Literal["new", "changed", "removed", "none"]
    """`none` only among the rows that are held back."""
    text: str
    was: str | None
    """What the fact says now, for a row that would change or remove it."""
    place: str
    valid_until: date | None
    owner_change: OwnerChange | None
    """What the owner has done to this row's fact since it was added."""
    section_id: UUID | None
    visibility: Visibility
    """Who would know it."""
    is_note: bool
    doubt: Phrase
    """Why it should be checked against the file, if it should."""
    sensitive: str
    """The word that suggests wages, costs or secrets, if more than the owners would know it."""


class ImportRows(Page):
    rows: list[ImportRow]
    note: str


class Approval(ById):
    skip: list[str] = Field(default_factory=list)
    """The ids of rows to leave out. A new row stays out of later editions too, until it is included."""
    include: list[str] = Field(default_factory=list)
    """The ids of rows that were held back as `unticked`, to add after all."""
    sections: dict[Id, Visibility] = Field(default_factory=dict)
    """Who may know some sections, by their ids in `outline`."""
    confirm_removals: bool = False
    """The second yes, for an edition that removes most of its document's rows."""
    edits: dict[str, FactText] = Field(default_factory=dict, max_length=200)
    """Other words for some rows, by their ids."""


class PersonalDetail(Reply):
    kind: str
    text: str
    count: int
    example: str
    """Where it first comes, with some words on each side."""


class FilePreview(Reply):
    details: list[PersonalDetail]
    """The names and numbers that importing would replace, the most frequent first."""
    complete: bool
    """False when the file is so long that only its beginning was looked at."""


class Approved(Reply):
    result: Import
    sections: dict[str, Any]
    """For the gateway to pass on to the Business page."""


EXPORT = Call("fact-memory", "/export", StartExport, Export)
UPLOAD = Call("fact-memory", "/imports/upload", StartImport, Import, timeout=600)
UPLOAD_FETCHED = Call("fact-memory", "/imports/upload-fetched", StartFetchedImport, Import, timeout=600)
NOTE_FAILED_FETCH = Call("fact-memory", "/imports/failed-fetch", FailedFetch, Import)
REQUIRE_DOCUMENT = Call("fact-memory", "/imports/require-document", ById, Done)
PREVIEW = Call("fact-memory", "/imports/preview", Nothing, FilePreview, timeout=600)
LIST = Call("fact-memory", "/imports/list", ListImports, Imports)
GET = Call("fact-memory", "/imports/get", ById, Import)
ROWS = Call("fact-memory", "/imports/rows", ListRows, ImportRows)
CHOOSE_DOCUMENT = Call("fact-memory", "/imports/document", DocumentChoice, Import, timeout=180)
APPROVE = Call("fact-memory", "/imports/approve", Approval, Approved, timeout=180)
UNDO = Call("fact-memory", "/imports/undo", ById, Import, timeout=180)
FORGET_SECTIONS = Call("fact-memory", "/imports/forget-sections", ById, Done)
REJECT = Call("fact-memory", "/imports/reject", ById, Import, timeout=60)
