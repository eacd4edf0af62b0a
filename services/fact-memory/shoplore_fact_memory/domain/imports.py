"""An import, and the redacted rows that wait for its approval."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal
from uuid import UUID

from pydantic import BaseModel

from shoplore_common.contracts.imports import (
    DocumentMatch,
    ImportStatus,
    LeftOut,
    OwnerChange,
    PlannedSection,
)
from shoplore_common.i18n import Phrase, _
from shoplore_common.identity import ActorKind, Visibility
from shoplore_fact_memory.domain.rows import Line, RedactedRow, StoredText
from shoplore_fact_memory.text.contacts import Contact
from shoplore_fact_memory.text.readers import ExportedDocument
from shoplore_fact_memory.text.redaction import RedactedText

ChangeKind = Literal["new", "changed", "removed", "none"]


class Counts(BaseModel):
    new: int = 0
    changed: int = 0
    removed: int = 0
    # Rows that change nothing, and how many of those are held back for each reason.
    known: int = 0
    held_back: dict[OwnerChange, int] = {}
    # Approving it needs a confirmation, since it may be the wrong file.
    removes_most: bool = False

    @property
    def has_changes(self) -> bool:
        return bool(self.new or self.changed or self.removed)


class Sending(BaseModel):
    """What the sender said of the file."""

    # Redacted. Empty if the file came with no name.
    name: str = ""
    visibility: Visibility | None = None
    # These four are as in `Edition`.
    sees: Visibility = "owners"
    is_read_back: bool = False
    is_partial: bool = False
    missed_pages: list[str] = []
    # A hash of its redacted rows, if it was fetched from a web address. It shows whether the site has
    # changed.
    fetched_digest: str = ""


class Report(BaseModel):
    format: str = ""
    progress: float = 0
    sending: Sending = Sending()
    counts: Counts = Counts()
    # The counts as they would be if all that is hidden from the sender did not exist.
    senders_counts: Counts | None = None
    repeated: int = 0
    skipped: int = 0
    doubtful: int = 0
    left_out: list[LeftOut] = []
    redacted: dict[str, int] = {}
    warnings: list[Phrase] = []
    match: DocumentMatch | None = None
    # The ids of the documents that were created for it.
    started: list[UUID] = []
    added: int = 0
    # False for an import that changed nothing, or was approved before approvals could be undone.
    undoable: bool = False
    # The sections whose visibility its approval widened, each with the owner's earlier choice, for an undo.
    opened: dict[UUID, Visibility | None] = {}


class Extras(BaseModel):
    """What waits for approval beside the rows, and goes when the import ends. All text in it is redacted."""

    outline: list[PlannedSection] = []
    # Only our own export has the rest.
    contacts: list[Contact] = []
    answers: list[dict[str, str]] = []
    brief: str = ""
    brief_visibility: Visibility = "team"
    # What a corrected line of the brief says now, by the line's words.
    brief_corrections: dict[str, StoredText] = {}
    documents: list[ExportedDocument] = []


@dataclass(frozen=True)
class Import:
    id: UUID
    status: ImportStatus
    # The status that the sender is shown, if the real one would tell them whether a row that is hidden from
    # them has changed.
    senders_status: ImportStatus | None
    document_id: UUID | None
    report: Report
    # An export's Business page. It is not redacted, because that page is saved as typed.
    sections: dict[str, Any]
    keep: list[str]
    extras: Extras
    adder_kind: ActorKind
    adder_id: UUID
    created_at: datetime
    # True if a later edition of one of its documents has been approved, and not undone.
    is_superseded: bool


@dataclass(frozen=True, slots=True)
class StagedRow:
    """One step of a plan, as the owner is shown it."""

    position: int
    row: RedactedRow
    change: ChangeKind
    # False for a row of the last edition that this one would remove.
    in_file: bool = True
    # The fact that it would change, remove or leave alone.
    number: int | None = None
    owner_change: OwnerChange | None = None
    section_id: UUID | None = None
    visibility: Visibility = "team"
    # What the fact would say, if the owner's corrections make that differ from the row.
    wording: RedactedText | None = None
    sensitive: str = ""

    @property
    def id(self) -> str:
        return str(self.position)


@dataclass(frozen=True, slots=True)
class Effect:
    """What an approval did to one fact, so that it can be undone.

    `linked`, `unlinked`: a row began or ceased to rely on a fact that its source did not make.
    `lent`: the approval changed or withdrew a fact on which another source's row relied, so that row was
    given this fact of its own.
    """

    number: int
    change: Literal["new", "changed", "removed", "linked", "unlinked", "lent"]
    # Of the fact's words after the approval. If they have changed since, an undo leaves the fact alone.
    fingerprint: UUID
    old_text: StoredText | None = None
    old_line: Line | None = None
    old_position: int = 0
    # The approval changed its last day.
    redated: bool = False


# The refusal for an action that the import's status rules out, as from a page that was left open.
WHERE_IT_STANDS: dict[ImportStatus, str] = {
    "reading": _("That import is still being read. Wait for its preview."),
    "pending": _("That import still waits for approval."),
    "approved": _("That import has been approved already."),
    "rejected": _("That import was thrown away, or a newer file has taken its place."),
    "failed": _("That import could not be read. Send the file again."),
    "undone": _("That import was approved, and has been undone since."),
}
