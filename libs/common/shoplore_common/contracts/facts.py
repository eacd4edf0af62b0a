"""Facts: adding, finding and changing them."""

from datetime import date, datetime
from typing import Annotated, Any, Literal, Self
from uuid import UUID

from pydantic import Field, WithJsonSchema, model_validator

from shoplore_common.contracts.attribution import Author
from shoplore_common.contracts.base import By, ById, Call, Day, Done, Id, Nothing, Reply, Request, Text
from shoplore_common.contracts.business import Section
from shoplore_common.contracts.paging import Page, Paged
from shoplore_common.errors import Problem
from shoplore_common.i18n import Phrase, _, pgettext
from shoplore_common.identity import Visibility

FACT_CAP = 2000
DOCUMENT_CAP = 20_000
QUERY_CAP = 1000
MAX_FACTS = 100_000

FactText = Annotated[str, Text(FACT_CAP)]
Source = Literal[
    "interview", "brief", "checkin", "system", "owner", "intern", "member", "assistant", "import"
]
Status = Literal["current", "corrected", "withdrawn"]
StatusFilter = Literal["live", "withdrawn", "expired", "all"]
# How many of each kind were replaced, such as `{"person": 1}`.
Replaced = dict[str, int]

SOURCE_LABELS: dict[Source, str] = {
    "interview": _("From your interview"),
    "brief": _("From the brief"),
    "checkin": _("From a weekly check-in"),
    "system": _("From your systems (read)"),
    "owner": _("Owner added"),
    "intern": _("Your intern added"),
    "member": _("Your team added"),
    "assistant": _("Your AI added"),
    "import": _("Imported"),
}
VISIBILITY_LABELS: dict[Visibility, str] = {
    "public": pgettext("who may know it", "Customers"),
    "team": pgettext("who may know it", "Team"),
    "owners": _("Owners only"),
}
STARTS_AFTER_END = _("The first day cannot be after the last day.")


class Wording(Reply):
    text: str
    replaced_at: datetime


class FactDocument(Reply):
    id: UUID
    name: str
    place: str
    """A sheet and row, a page or a heading."""


class Pending(Reply):
    """An open review item that disputes a fact."""

    kind: Literal["conflict", "proposal"]
    text: Phrase
    """The other fact of a conflict, or what is proposed."""


class PageLine(Reply):
    """One line of the Business page."""

    section: Section
    text: str


class Fact(Reply):
    id: UUID
    text: str
    source: Source
    source_label: Phrase
    status: Status
    visibility: Visibility
    added_by: Author
    changed_by: By | None
    """Who last corrected, withdrew, restored or redated it."""
    created_at: datetime
    updated_at: datetime
    confirmed_at: datetime | None
    """When an owner or admin last said that it is still true."""
    valid_from: date | None
    valid_until: date | None
    imported_at: datetime | None
    document: FactDocument | None
    replaced_by: UUID | None
    pending: list[Pending]
    """While this holds anything the fact is disputed, and must not be quoted as settled."""
    earlier_wordings: list[Wording] = Field(default_factory=list)
    """For an owner or admin only, as are the next two."""
    withdrawn_at: datetime | None = None
    withdraw_reason: str | None = None


class NewFact(Request):
    text: FactText
    valid_from: Day | None = None
    """The first day on which it holds. Until then it is recalled with this date."""
    valid_until: Day | None = None
    """The last day, in the workspace's time zone, on which the fact is recalled."""
    visibility: Visibility | None = None
    """Who may know it: by default `team`, or whoever knew the fact that it replaces. Unless the caller is a
    signed-in owner or admin, `public` saves it for the team and asks the owner."""
    replaces: Id | None = None
    """The id of a fact that this one makes out of date."""

    @model_validator(mode="after")
    def _starts_before_it_ends(self) -> Self:
        if self.valid_from and self.valid_until and self.valid_from > self.valid_until:
            raise ValueError(STARTS_AFTER_END)
        return self


class Added(Reply):
    fact: Fact
    redacted: Replaced
    duplicate: bool
    conflicts: list[Fact]
    """Live facts that the new one seems to contradict. The owner decides; nothing was changed."""
    similar: list[Fact]
    """The five nearest live facts. If one is now out of date, add the same words again with `replaces`."""
    page_lines: list[PageLine]
    """The lines of the Business page on the same subject."""
    replacement: Literal["applied", "proposed"] | None = None
    """With `replaces`: whether the old fact was replaced, or the pair waits in Review."""
    publication: Literal["proposed"] | None = None
    """Set if the fact is the team's until the owner accepts it for customers, in Review."""
    date_change: Literal["changed", "proposed"] | None = None
    """For a duplicate with other dates: whether they were changed, or wait in Review."""
    hint: Phrase | None = None


class NotAdded(Reply):
    error: Problem


class NewFacts(Request):
    # Each is checked on its own, so that one bad fact does not refuse the others.
    facts: list[Annotated[Any, WithJsonSchema(NewFact.model_json_schema())]] = Field(max_length=200)


class AddOne(NewFact):
    page: list[PageLine] = Field(default_factory=list)


class Batch(Request):
    facts: list[NewFact]
    page: list[PageLine] = Field(default_factory=list)


class Results(Reply):
    results: list[Added | NotAdded]


class ListFacts(Paged):
    status: StatusFilter = "live"
    """Anything but `live` is for an owner or admin."""
    source: Source | None = None
    added_by: Id | None = None
    """The id of a member, their tokens included, or of a credential."""
    visibility: Visibility | None = None
    document_id: Id | None = None
    section_id: Id | None = None
    """With `documentId`: only this section, and those within it."""
    in_document: bool | None = None
    """`false` lists the facts that come from no document."""
    replaced_by: Id | None = None
    """The id of a fact. With `status=all`, this lists every fact that it replaced."""
    order: Literal["newest", "oldest"] = "newest"
    groups: bool = False
    """Also count the facts that pass the filters: by document or source or, with `documentId`, by section."""

    @model_validator(mode="after")
    def _section_has_its_document(self) -> Self:
        if self.section_id and not self.document_id:
            raise ValueError("Give `documentId` with `sectionId`.")
        return self


class FactGroup(Reply):
    """A document, one of its sections, or the source of facts that come from no document."""

    title: Phrase
    """Empty for a document's rows under no heading."""
    facts: int
    """A section's count includes the sections within it."""
    document_id: UUID | None = None
    section_id: UUID | None = None
    depth: int = 0
    source: Source | None = None


class Facts(Page):
    facts: list[Fact]
    groups: list[FactGroup] | None = None
    note: str


class ShownFact(Fact):
    section_id: UUID | None
    """The section of its document that it stands in."""
    note: str


class Search(Request):
    query: Annotated[str, Text(QUERY_CAP)]
    """A word or a whole question."""
    also: list[Annotated[str, Text(100, blank=True)]] = Field([], max_length=50)
    """Other words that the fact might use."""
    limit: int = Field(10, ge=1, le=200, strict=True)


class Hit(Fact):
    matched: list[str]


class Passage(Reply):
    """What stands around a hit in its document, with the notes that qualify it."""

    document_id: UUID
    section_id: UUID
    title: str
    """The section's, or the document's name for rows under no heading."""
    text: str
    """Markdown, as a document's text is."""
    complete: bool
    """Whether this is every row of the section, and of the sections within it."""


class Hits(Reply):
    facts: list[Hit]
    total: int
    """How many facts match, also beyond `limit`."""
    passages: list[Passage]
    """For the best hits that come from documents. Their texts have at most 3,000 characters together."""
    unmatched: list[str]
    """The words of the query that matched nothing."""
    today: date
    timezone: str
    note: str


class Recall(Request):
    query: Annotated[str, Text(QUERY_CAP)] | None
    room_for_all: int
    """In bytes. If all the facts fit this, they are all given."""
    room: int
    """For the best of them otherwise."""


class Recalled(Reply):
    text: str = ""
    given: int = 0
    omitted: int = 0
    """How many did not fit, of those that match the query if there is one."""
    total: int = 0
    """How many the caller may see."""


class Correction(ById):
    text: FactText
    base_text: Annotated[str, Text(DOCUMENT_CAP, blank=True)] | None = None
    """The words that the writer saw. If the fact has others by now, the correction is refused."""


class FactChange(ById):
    valid_from: Day | None = None
    """Left as it is when absent. Null takes the start away."""
    valid_until: Day | None = None
    """Left as it is when absent. Null takes the end away."""
    visibility: Visibility | None = None
    """For a signed-in owner or admin."""


class VisibilityChange(Request):
    ids: list[Id] = Field(max_length=200)
    visibility: Visibility


class Updated(Reply):
    updated: int


class Withdrawal(ById):
    reason: Annotated[str, Text(FACT_CAP, blank=True)] | None = None


class Changed(Reply):
    fact: Fact
    redacted: Replaced


class Erased(Reply):
    related: list[UUID]
    """The facts that it replaced, and live ones with the same words. They were not erased."""


class WithdrawBy(Request):
    added_by: Id
    """The id of a member, their tokens included, or of a credential."""


class Withdrawn(Reply):
    withdrawn: int


class SystemRead(Request):
    system: Annotated[str, Text(80)]
    """The system's name, never what was read in it."""
    count: int = Field(1, ge=1, le=1_000_000, strict=True)


class CheckIn(Request):
    text: Annotated[str, Text(DOCUMENT_CAP)]


class CheckedIn(Reply):
    facts: list[Fact]
    """The fact that says each line, whether new or already known."""
    added: int
    """How many of them are new."""
    redacted: Replaced
    superseded: int
    """How many lines were left out because the owner has withdrawn or corrected those words."""


# Every call first applies the switch generation that it carries. This one does nothing else.
FOLLOW_SWITCH = Call("fact-memory", "/memory/follow-switch", Nothing, Done, timeout=5)
# The calls with 30 seconds may have to wait for a large index to load, or for their business's turn.
ADD = Call("fact-memory", "/facts/add", AddOne, Added, timeout=30)
ADD_BATCH = Call("fact-memory", "/facts/batch", Batch, Results, timeout=120)
LIST = Call("fact-memory", "/facts/list", ListFacts, Facts)
GET = Call("fact-memory", "/facts/get", ById, ShownFact)
SEARCH = Call("fact-memory", "/facts/search", Search, Hits, timeout=30)
RECALL = Call("fact-memory", "/facts/recall", Recall, Recalled, timeout=30)
CORRECT = Call("fact-memory", "/facts/correct", Correction, Changed)
UPDATE = Call("fact-memory", "/facts/update", FactChange, Changed)
SET_VISIBILITY = Call("fact-memory", "/facts/visibility", VisibilityChange, Updated)
CONFIRM = Call("fact-memory", "/facts/confirm", ById, Changed)
WITHDRAW = Call("fact-memory", "/facts/withdraw", Withdrawal, Changed)
RESTORE = Call("fact-memory", "/facts/restore", ById, Changed)
ERASE = Call("fact-memory", "/facts/erase", ById, Erased)
WITHDRAW_BY = Call("fact-memory", "/facts/withdraw-by", WithdrawBy, Withdrawn, timeout=60)
NOTE_SYSTEM_READ = Call("fact-memory", "/facts/system-read", SystemRead, Changed)
CHECK_IN = Call("fact-memory", "/facts/check-in", CheckIn, CheckedIn, timeout=60)
FORGET_REPLIES = Call("fact-memory", "/memory/forget-replies", Nothing, Done)
