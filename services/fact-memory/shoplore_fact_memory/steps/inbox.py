"""Opening a proposal or a question, and carrying a proposal out."""

from shoplore_fact_memory.domain.fact import Fact
from shoplore_fact_memory.domain.review import MAX_OPEN_ITEMS_FOR_PUBLIC, NewItem, ReviewItem
from shoplore_fact_memory.runtime.scope import Indexes
from shoplore_fact_memory.steps import changes, conflict_check, replacements
from shoplore_fact_memory.stores import facts, review
from shoplore_fact_memory.stores.transaction import WriteTransaction


async def open_item(tx: WriteTransaction, new: NewItem) -> ReviewItem | None:
    """The same thing again gives back the item that is waiting. None when the inbox is full."""
    # A customer-facing caller must not learn what anyone else has asked.
    only_own = tx.actor.id if tx.actor.clearance == "public" else None
    if item := await review.find_equal(tx, new, only_own):
        return item
    if only_own and tx.state.open_items >= MAX_OPEN_ITEMS_FOR_PUBLIC:
        return None
    if item := await review.insert(tx, new):
        await tx.record_event("review.propose" if new.kind == "proposal" else "review.ask", item.id)
    return item


async def accept(tx: WriteTransaction, indexes: Indexes, fact: Fact, proposal: NewItem) -> Fact:
    """Does what a proposal says, and returns the fact as it is afterwards."""
    if proposal.withdraw:
        await replacements.withdraw(tx, [fact.number], proposal.text)
        await tx.record_event("fact.withdraw", fact.id)
        [withdrawn] = await facts.by_ids(tx, [fact.id])
        return withdrawn
    changed = await changes.correct(tx, fact, proposal.text or fact.text)
    if proposal.valid_from or proposal.valid_until:
        changed = await changes.set_dates(tx, changed, proposal.valid_from, proposal.valid_until)
    if changed != fact:
        await tx.record_event("fact.correct", fact.id)
        await conflict_check.check(tx, indexes, [changed])
    return changed
