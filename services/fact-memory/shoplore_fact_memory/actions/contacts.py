"""Team and suppliers. All of it works while facts are off."""

from dataclasses import replace
from uuid import UUID

from shoplore_common.contracts import contacts as wire
from shoplore_common.contracts.base import NOTE, ById, Done
from shoplore_common.contracts.paging import NEWEST_FIRST
from shoplore_common.errors import Refusal
from shoplore_common.i18n import _
from shoplore_fact_memory.domain import visibility
from shoplore_fact_memory.domain.contacts import checked, new_contact
from shoplore_fact_memory.runtime.scope import WorkspaceScope
from shoplore_fact_memory.steps import audience
from shoplore_fact_memory.stores import contacts, fact_writes, memories, review
from shoplore_fact_memory.stores.transaction import Transaction
from shoplore_fact_memory.text.contacts import Contact, Directory
from shoplore_fact_memory.text.lexical import fold
from shoplore_fact_memory.views import sources as views

_MAY_BE_EMPTIED = ("phone", "email", "address")
_SHARED_NAME = _(
    "Another contact has this name too, so a fact that uses it will say [person]. If they are one person, "
    "delete one of the two."
)


async def create(scope: WorkspaceScope, request: wire.NewContact) -> wire.SavedContact:
    """A trusted credential's `public` is a request: the contact is the team's until the owner accepts."""
    visibility.require_may_ask(scope.actor, request.visibility)
    contact = new_contact(request)
    is_request = contact.visibility == "public" and not scope.actor.is_owner_or_admin
    contact = replace(contact, visibility="team") if is_request else contact
    async with scope.write_transaction(even_if_off=True) as tx:
        existing = await contacts.read_all(tx)
        if not scope.actor.is_owner_or_admin:
            # An assistant cannot look the list up first, and two of one name could not be told apart.
            for known in Directory(existing).visible(scope.actor.clearance):
                if fold(known.name) == fold(contact.name):
                    return _saved(scope, known)
        if len(existing) >= wire.MAX_CONTACTS:
            message = _(
                "Team and suppliers holds %(limit)s entries at most. Delete one to make room.",
                limit=wire.MAX_CONTACTS,
            )
            raise Refusal("memory_full", message)
        await contacts.save(tx, [contact])
        await tx.record_event("contact.create", contact.id)
        if is_request and tx.state.facts_on:
            await audience.offer_contact(tx, contact)
    return _saved(scope, contact)


async def list_contacts(scope: WorkspaceScope, request: wire.ListContacts) -> wire.Contacts:
    before = NEWEST_FIRST.start(request)
    visible = reversed(scope.directory.visible(scope.actor.clearance))
    page, cursor = NEWEST_FIRST.cut(
        [c for c in visible if not before or (c.created_at, c.id) < before], request
    )
    return wire.Contacts(contacts=list(map(views.contact, page)), next_cursor=cursor, note=NOTE)


async def update(scope: WorkspaceScope, request: wire.ContactChange) -> wire.SavedContact:
    given = request.model_dump(by_alias=False, exclude_unset=True, exclude={"id"})
    values = {name: value for name, value in given.items() if value is not None or name in _MAY_BE_EMPTIED}
    async with scope.write_transaction(even_if_off=True) as tx:
        before = await _get(tx, request.id)
        if (contact := checked(replace(before, **values))) != before:
            await contacts.save(tx, [contact])
            await fact_writes.reindex_mentions(tx, contact.token)
            await tx.record_event("contact.update", contact.id)
        if contact.visibility != before.visibility:
            await review.close_for_contact(tx, contact.id)
    return _saved(scope, contact)


async def delete(scope: WorkspaceScope, request: ById) -> Done:
    """No other row holds the name: a reference to nobody reads as a placeholder. Indexes are dropped."""
    async with scope.write_transaction(even_if_off=True) as tx:
        await contacts.delete(tx, [(await _get(tx, request.id)).id])
        await review.close_for_contact(tx, request.id)
        await memories.renew_epoch(tx)
        await tx.record_event("contact.delete", request.id)
    scope.app.indexes.drop(scope.workspace.id)
    return Done()


def _saved(scope: WorkspaceScope, contact: Contact) -> wire.SavedContact:
    others = (each for each in scope.directory.visible(scope.actor.clearance) if each.id != contact.id)
    is_shared = any(_names(contact) & _names(other) for other in others)
    return wire.SavedContact(**dict(views.contact(contact)), warnings=[_SHARED_NAME] if is_shared else [])


def _names(contact: Contact) -> set[str]:
    return {fold(name) for name in (contact.name, *contact.other_names)}


async def _get(tx: Transaction, id_: UUID) -> Contact:
    for contact in await contacts.read_all(tx):
        if contact.id == id_:
            return contact
    raise Refusal.not_found("contact", _("That entry is no longer in Team and suppliers."))
