"""Proposing a change, and leaving a question."""

import asyncio
from uuid import uuid4

from shoplore_common.contracts import review as wire
from shoplore_common.errors import Refusal
from shoplore_common.i18n import _
from shoplore_fact_memory.domain.review import NewItem, ReviewItem
from shoplore_fact_memory.runtime.scope import Indexes, WorkspaceScope
from shoplore_fact_memory.steps import changes, inbox, superseding
from shoplore_fact_memory.stores.transaction import WriteTransaction
from shoplore_fact_memory.views import review as views
from shoplore_fact_memory.views.facts import FactView


async def propose(scope: WorkspaceScope, request: wire.Proposal) -> wire.RaisedItem:
    """A trusted credential's proposal is accepted at once."""
    if not request.text and not request.withdraw:
        raise Refusal.of_field(
            "text",
            _("This cannot be empty.").for_programs(
                "Give the new words, or set `withdraw` to retire the fact."
            ),
        )
    text = await scope.redact("text", request.text) if request.text else None
    applies = scope.actor.trusted
    indexes: Indexes = await scope.indexes_for_conflicts() if applies else {}
    async with scope.write_transaction() as tx:
        fact = await changes.get(tx, request.id)
        if fact.withdrawn_at:
            raise Refusal("conflict", _("That fact is withdrawn, so there is nothing to correct."))
        words = text.text if text else None
        if words and not request.withdraw:
            # A writer who gives one price of a row does not mean the others to go.
            row = await asyncio.to_thread(superseding.whole_row, fact, words, scope.workspace.language)
            words = row if row and row != fact.text else words
        new = NewItem("proposal", [fact.number], words, withdraw=request.withdraw)
        if applies:
            fact = await inbox.accept(tx, indexes, fact, new)
            item = ReviewItem(
                **vars(new), id=uuid4(), adder_kind=tx.actor.kind, adder_id=tx.actor.id, created_at=tx.now
            )
        else:
            item = await _open(tx, new)
        view = await FactView.load(tx, [fact])
    fields = views.item_fields(view, item, [fact])
    return wire.RaisedItem(**fields, redacted=text.counts if text else {}, applied=applies)


async def ask(scope: WorkspaceScope, request: wire.NewQuestion) -> wire.RaisedItem:
    text = await scope.redact("text", request.text)
    async with scope.write_transaction() as tx:
        item = await _open(
            tx, NewItem("question", [], text.text, from_customer=tx.actor.clearance == "public")
        )
        view = await FactView.load(tx, [])
    return wire.RaisedItem(**views.item_fields(view, item, []), redacted=text.counts, applied=False)


async def _open(tx: WriteTransaction, new: NewItem) -> ReviewItem:
    if not (item := await inbox.open_item(tx, new)):
        raise Refusal("memory_full", _("Too many items are waiting for the owner. Try again later."))
    return item
