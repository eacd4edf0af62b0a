"""Who hears of a change: those who knew the old value, and customers once the owner agrees."""

from collections.abc import Sequence
from dataclasses import replace

from shoplore_common.contracts.activity import MADE_VISIBLE_TO
from shoplore_common.identity import Visibility
from shoplore_fact_memory.domain.fact import Fact
from shoplore_fact_memory.domain.review import NewItem, ReviewItem
from shoplore_fact_memory.stores import contacts, fact_writes, review
from shoplore_fact_memory.stores.transaction import Transaction, WriteTransaction
from shoplore_fact_memory.text.contacts import Contact


def as_heir(new: Fact, olds: Sequence[Fact]) -> Fact:
    """The fact as it is once it replaces these. If it had the default audience, it takes theirs.

    A document's row keeps its own, which the owner chose when they approved it.
    """
    theirs = {old.visibility for old in olds}
    if new.visibility != "team" or new.document_id or theirs <= {"team"}:
        return new
    return new._replace(visibility="owners" if "owners" in theirs else "public")


async def inherit(tx: WriteTransaction, new: Fact, olds: Sequence[Fact]) -> Fact:
    return await choose(tx, new, as_heir(new, olds).visibility)


async def choose(tx: WriteTransaction, fact: Fact, visibility: Visibility) -> Fact:
    if visibility != fact.visibility and await fact_writes.set_visibility(tx, [fact.number], visibility):
        await tx.record_event("fact.update", fact.id, detail=MADE_VISIBLE_TO[visibility])
    return fact._replace(visibility=visibility)


async def offer_to_customers(tx: WriteTransaction, fact: Fact) -> bool:
    """Asks the owner to publish a fact of the team's. Returns whether that now waits in Review."""
    if fact.visibility != "team" or not fact.is_live(tx.today):
        return False
    return await _request(tx, NewItem("publish", [fact.number]))


async def offer_contact(tx: WriteTransaction, contact: Contact) -> bool:
    return contact.visibility == "team" and await _request(tx, NewItem("publish", [], contact_id=contact.id))


def contacts_offered(
    tx: Transaction, item: ReviewItem, fact: Fact | None, requests: Sequence[ReviewItem]
) -> list[Contact]:
    """Whom accepting shows to customers: the item's own contact, or the waiting ones that its fact names."""
    waiting = {request.contact_id for request in requests}
    named = tx.directory.tokens_in(fact.text) if fact else []
    return [
        contact
        for contact in tx.directory.visible(tx.actor.clearance)
        if contact.id == item.contact_id or (contact.id in waiting and contact.token in named)
    ]


async def settle_request(tx: WriteTransaction, item: ReviewItem, fact: Fact | None, *, accept: bool) -> None:
    """For an item of kind `publish`. The contacts that were offered with it share its answer."""
    for contact in contacts_offered(tx, item, fact, await review.of_kind(tx, "publish")):
        await review.close_for_contact(tx, contact.id)
        if accept:
            await contacts.save(tx, [replace(contact, visibility="public")])
            await fact_writes.reindex_mentions(tx, contact.token)
            await tx.record_event("contact.update", contact.id)
    if fact and accept:
        await choose(tx, fact, "public")


async def _request(tx: WriteTransaction, new: NewItem) -> bool:
    if await review.find_equal(tx, new):
        return True
    if item := await review.insert(tx, new):
        await tx.record_event("review.publish", item.id)
    return item is not None
