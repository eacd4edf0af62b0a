"""The owner's inbox."""

from datetime import datetime
from typing import Literal
from uuid import UUID

from shoplore_common.contracts.base import By, ById, Call, Reply, Request
from shoplore_common.contracts.facts import Fact, FactText, Replaced
from shoplore_common.contracts.paging import Page, Paged

ItemKind = Literal["conflict", "proposal", "question"]
ReviewAction = Literal["keep_new", "keep_old", "keep_both", "accept", "answer", "dismiss"]


class Proposal(ById):
    text: FactText


class NewQuestion(Request):
    text: FactText


class Item(Reply):
    id: UUID
    kind: ItemKind
    facts: list[Fact]
    """A conflict's old fact comes first."""
    text: str | None
    added_by: By
    created_at: datetime


class RaisedItem(Item):
    redacted: Replaced


class Inbox(Page):
    items: list[Item]
    open: int
    waiting_imports: int
    note: str


class Resolution(ById):
    action: ReviewAction
    text: FactText | None = None
    """The answer to a question, or other words than a proposal's."""


class Resolved(Reply):
    id: UUID
    action: ReviewAction
    fact: Fact | None
    """The fact that was kept, corrected or made."""
    redacted: Replaced


PROPOSE = Call("fact-memory", "/review/propose", Proposal, RaisedItem)
ASK = Call("fact-memory", "/review/ask", NewQuestion, RaisedItem)
LIST = Call("fact-memory", "/review/list", Paged, Inbox)
RESOLVE = Call("fact-memory", "/review/resolve", Resolution, Resolved)
