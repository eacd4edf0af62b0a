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
    known: int = 0
    held_back: dict[OwnerChange, int] = {}
    removes_most: bool = False

    @property
    def has_changes(self) -> bool:
        return bool(self.new or self.changed or self.removed)


class Sending(BaseModel):
    """What the sender said of the file."""

    # Redacted. Empty if the file came with no name.
    name: str = ""
    visibility: Visibility | None = None
    # These three are as in `Edition`.
    sees: Visibility = "owners"
    is_read_back: bool = False
    is_partial: bool = False
    # Of its redacted rows, if it was fetched from a web address.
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
    warnings: list[str] = []
    match: DocumentMatch | None = None
    # The documents that were made for it.
    started: list[UUID] = []
    added: int = 0
    # False for an import that changed nothing, or was approved before approvals could be undone.
    undoable: bool = False
    # The sections that its approval opened, with what the owner had chosen for each before.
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
    # Set where `status` would tell the sender whether a row that is hidden from them has changed.
    senders_status: ImportStatus | None
    document_id: UUID | None
    report: Report
    # As the file has them. They belong to the Business page, where text is saved as typed.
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

    `linked` and `unlinked`: a row began or ceased to rely on someone else's fact. `lent`: another source
    had relied on words that this one took back, and was given this fact of its own.
    """

    number: int
    change: Literal["new", "changed", "removed", "linked", "unlinked", "lent"]
    # Of the words that it left the fact with.
    fingerprint: UUID
    old_text: StoredText | None = None
    old_line: Line | None = None
    old_position: int = 0
    redated: bool = False


# For refusing what cannot be done to an import, as from a page that was left open.
WHERE_IT_STANDS: dict[ImportStatus, str] = {
    "reading": "That import is still being read. Wait for its preview.",
    "pending": "That import still waits for approval.",
    "approved": "That import has been approved already.",
    "rejected": "That import was thrown away, or a newer file has taken its place.",
    "failed": "That import could not be read. Send the file again.",
    "undone": "That import was approved, and has been undone since.",
}
