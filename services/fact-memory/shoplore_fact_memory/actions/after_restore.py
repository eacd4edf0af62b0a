"""After a restore, erases, deletes and hides again what had been since, through the usual actions."""

from shoplore_common import idempotency, restoring
from shoplore_common.contracts.base import ById
from shoplore_common.contracts.contacts import ContactChange
from shoplore_common.contracts.sources import WhichSource
from shoplore_common.database import Connection
from shoplore_common.http import MIB
from shoplore_common.identity import Workspace
from shoplore_common.service import Service
from shoplore_fact_memory.actions import contacts, documents, sources
from shoplore_fact_memory.domain.memory import system_caller
from shoplore_fact_memory.domain.visibility import most_private
from shoplore_fact_memory.runtime.app_state import AppState
from shoplore_fact_memory.runtime.scope import WorkspaceScope
from shoplore_fact_memory.steps import erasing, typed_sources
from shoplore_fact_memory.stores import contacts as contact_store
from shoplore_fact_memory.stores import fact_writes, facts, import_rows, memories, transaction
from shoplore_fact_memory.stores import restoring as restore_store
from shoplore_fact_memory.stores import sources as source_store
from shoplore_fact_memory.stores.transaction import Transaction
from shoplore_fact_memory.text.redaction import Redactor

_INDEX_CACHE_BYTES = 64 * MIB


async def run(service: Service, replaced: Connection | None) -> None:
    async with service.database.connection() as connection:
        ids = await memories.all_workspaces(connection)
    if replaced:
        async with service.database.connection() as connection:
            await restoring.copy_marks(replaced, connection)
        app = AppState(service, Redactor(), _INDEX_CACHE_BYTES, secret="")  # It signs no export.
        for id_ in ids:
            await _apply_again(app, await restore_store.turn_to(replaced, system_caller(Workspace(id=id_))))
    # Versions have gone back in time, so nothing that was cached before the restore can be trusted.
    for id_ in ids:
        async with transaction.begin(service.database, system_caller(Workspace(id=id_))) as tx:
            await memories.renew_epoch(tx)


async def _apply_again(app: AppState, replaced: Transaction) -> None:
    async with app.service.database.connection() as connection:
        ours = await memories.find(connection, replaced.workspace)
    theirs = await memories.find(replaced.connection, replaced.workspace)
    # The gateway deletes a business again, in all the services.
    if ours is None or theirs is None or ours.deleted or theirs.deleted:
        return
    caller = system_caller(
        Workspace(id=replaced.workspace, generation=ours.generation, facts_on=ours.facts_on)
    )
    scope = WorkspaceScope(app, caller, ours, await app.directories.current(caller, ours), in_background=True)
    if theirs.generation > ours.generation:
        await _turn_off_again(scope, replaced)
    else:
        if ours.facts_on:
            await _erase_again(scope, replaced)
            await _hide_facts_again(scope, replaced)
        for kind in typed_sources.KINDS:
            if await restore_store.was_deleted(replaced, kind):
                await sources.delete(scope, WhichSource(kind=kind))

    async with transaction.begin(app.service.database, scope.caller) as tx:
        deleted_documents = await restoring.marked(tx.connection, "documents")
        deleted_contacts = await restoring.marked(tx.connection, "contacts")
        # A saved reply may quote something that was erased from the Business page.
        await idempotency.forget_replies(tx.connection, tx.workspace)
    for id_ in deleted_documents:
        await documents.delete(scope, ById(id=id_))
    for id_ in deleted_contacts:
        await contacts.delete(scope, ById(id=id_))
    await _hide_contacts_again(scope, replaced)


async def _erase_again(scope: WorkspaceScope, replaced: Transaction) -> None:
    marks = await restore_store.erasure_marks(replaced)
    async with scope.write_transaction() as tx:
        for id_ in await restore_store.facts_marked(tx, marks):
            # Erasing an earlier one may have taken this one along, as a copy of its words.
            if fact := await facts.find(tx, id_):
                await erasing.erase(tx, fact)
        await import_rows.delete_erased(tx, restore_store.NO_FACT, marks)
        await restore_store.add_erasure_marks(tx, marks)


async def _hide_facts_again(scope: WorkspaceScope, replaced: Transaction) -> None:
    """A restore makes nothing more widely known than it last was."""
    async with scope.write_transaction() as tx:
        for visibility in ("team", "owners"):
            ids = await restore_store.ids_with(replaced, visibility)
            await fact_writes.set_visibility(
                tx, await restore_store.more_open(tx, ids, visibility), visibility
            )


async def _hide_contacts_again(scope: WorkspaceScope, replaced: Transaction) -> None:
    last = {contact.id: contact.visibility for contact in await contact_store.read_all(replaced)}
    async with scope.read_transaction(even_if_off=True) as tx:
        restored = await contact_store.read_all(tx)
    for contact in restored:
        visibility = most_private(contact.visibility, last.get(contact.id, "public"))
        if visibility != contact.visibility:
            await contacts.update(scope, ContactChange(id=contact.id, visibility=visibility))


async def _turn_off_again(scope: WorkspaceScope, replaced: Transaction) -> None:
    """The gateway then sends the switch as it last stood, and the interview and brief fill the memory again.

    Those two are taken as they last stood too: a turn-off leaves no mark of the lines that were erased.
    """
    async with scope.write_transaction(even_if_off=True) as tx:
        await memories.wipe(tx, tx.state.generation, facts_on=False)
        for kind in typed_sources.KINDS:
            await source_store.save(tx, await source_store.read(replaced, kind))
