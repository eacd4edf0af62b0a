"""The owner's inbox."""

from datetime import date, datetime
from typing import Annotated, Literal
from uuid import UUID

from pydantic import Field

from shoplore_common.contracts import page_lines as business_page
from shoplore_common.contracts.attribution import Author
from shoplore_common.contracts.base import ById, Call, Id, Nothing, Reply, Request, Text
from shoplore_common.contracts.contacts import Contact
from shoplore_common.contracts.facts import FACT_CAP, Fact, FactText, PageLine, Replaced
from shoplore_common.contracts.paging import Page, Paged
from shoplore_common.identity import Visibility

ItemKind = Literal["conflict", "proposal", "question", "publish", "page_line"]
ReviewAction = Literal["keep_new", "keep_old", "keep_both", "accept", "answer", "dismiss"]


class Proposal(ById):
    text: Annotated[str, Text(FACT_CAP, blank=True)] | None = None
    """The new words, which are required. With `withdraw`, an optional reason."""
    withdraw: bool = Field(False, strict=True)
    """Proposes to retire the fact, because it is no longer true."""


class NewQuestion(Request):
    text: FactText


class Item(Reply):
    id: UUID
    kind: ItemKind
    facts: list[Fact]
    """A conflict's old fact comes first, then its new one, then any that were said between the two."""
    text: str | None
    """A question, a proposal's words, or for a `page_line` the words that accepting writes."""
    withdraw: bool
    """For a proposal: accepting withdraws the fact, and `text` is the reason."""
    valid_from: date | None
    valid_until: date | None
    """For a proposal: the dates that accepting gives the fact."""
    added_by: Author
    created_at: datetime


class RaisedItem(Item):
    redacted: Replaced
    applied: bool
    """True when a trusted credential's proposal took effect at once, so that nothing waits."""


class OpenItem(Item):
    page_lines: list[PageLine]
    """For a `page_line`, its line. For other kinds, the lines that `pageChanges` would rewrite."""
    page_changes: list[business_page.LineChange]
    """How the Business page follows `accept` or `keep_new`. See `updatePage`."""
    outdated: Literal["page", "fact"] | None
    """For a `page_line`: which of the two is the older, and is rewritten by accepting."""
    visibility: Visibility | None
    """For a question: who may know the answer, unless the owner chooses otherwise."""
    contacts: list[Contact]
    """For `publish`: the contacts that accepting shows to customers."""
    old_remainder: str | None
    """For a conflict whose old fact says other things too: what `keep_new` leaves of it."""
    new_remainder: str | None
    """The same for the new fact and `keep_old`."""


class ListInbox(Paged):
    page: business_page.Page


class ReadItem(ById):
    page: business_page.Page


class Waiting(Reply):
    open: int
    waiting_imports: int


class Inbox(Page, Waiting):
    items: list[OpenItem]
    still_true: list[Fact]
    """A few facts with a price, time or count that nobody has touched for 180 days."""
    note: str


class Resolution(ById):
    action: ReviewAction
    text: FactText | None = None
    """The answer to a question, or other words than those proposed. With `keep_new` or `keep_old`, new
    words for the other fact, which is then corrected and not withdrawn."""
    visibility: Visibility | None = None
    """Who may know an answer, in place of the question's `visibility`. With `keep_new`, who may know the
    new fact, in place of those who knew the old."""
    fact_id: Id | None = None
    """With `keep_new`, in a conflict of more than two facts: the one to keep, if it is not the newest."""
    update_page: bool = Field(False, strict=True)
    """With `accept` or `keep_new`, also writes the item's `pageChanges`. Otherwise they wait in Review."""


class Resolve(Resolution):
    line: str | None = None
    """For a `page_line` whose fact is the older: the item's `text`, which comes from the page."""
    is_line_written: bool = False
    """For a `page_line` whose line is the older: the gateway has rewritten it."""


class Resolved(Reply):
    id: UUID
    action: ReviewAction
    fact: Fact | None
    """The fact that was kept, corrected or made."""
    redacted: Replaced


PROPOSE = Call("fact-memory", "/review/propose", Proposal, RaisedItem)
ASK = Call("fact-memory", "/review/ask", NewQuestion, RaisedItem)
LIST = Call("fact-memory", "/review/list", ListInbox, Inbox, timeout=30)
READ = Call("fact-memory", "/review/read", ReadItem, OpenItem, timeout=30)
COUNT = Call("fact-memory", "/review/count", Nothing, Waiting, timeout=5)
RESOLVE = Call("fact-memory", "/review/resolve", Resolve, Resolved)
