"""Making, renaming and deleting documents, and choosing who may know them. Their editions are imports."""

import asyncio
from collections.abc import Mapping
from dataclasses import replace
from uuid import UUID

from shoplore_common.contracts import documents as wire
from shoplore_common.contracts.base import NOTE, ById, Done
from shoplore_common.contracts.paging import NEWEST_FIRST, Paged
from shoplore_common.errors import Refusal
from shoplore_common.i18n import _
from shoplore_common.identity import Visibility
from shoplore_fact_memory.domain import visibility
from shoplore_fact_memory.domain.document import Document
from shoplore_fact_memory.domain.plan import Edition, Plan
from shoplore_fact_memory.domain.redacted import Redacted
from shoplore_fact_memory.runtime.scope import Indexes, WorkspaceScope
from shoplore_fact_memory.steps import conflict_check, import_status, replacements
from shoplore_fact_memory.steps.editions import staging
from shoplore_fact_memory.steps.editions.apply import apply, as_it_stands
from shoplore_fact_memory.steps.editions.plan import plan
from shoplore_fact_memory.stores import documents, fact_writes, facts, lines
from shoplore_fact_memory.stores.transaction import Transaction, WriteTransaction
from shoplore_fact_memory.text.outline import normalized
from shoplore_fact_memory.views import openings as opening_views


async def create(scope: WorkspaceScope, request: wire.NewDocument) -> wire.Document:
    visibility.require_may_choose(scope.actor, request.visibility)
    name = await scope.redact("name", request.name)
    async with scope.write_transaction() as tx:
        _refuse_taken(name, await documents.names(tx))
        document = await documents.insert(tx, name.text, request.visibility)
        await tx.record_event("document.create", document.id)
    return _show(scope, document)


async def list_documents(scope: WorkspaceScope, request: Paged) -> wire.Documents:
    before = NEWEST_FIRST.start(request)
    async with scope.read_transaction() as tx:
        page, cursor = NEWEST_FIRST.cut(await documents.newest(tx, before, request.limit + 1), request)
    return wire.Documents(documents=[_show(scope, each) for each in page], next_cursor=cursor, note=NOTE)


async def read(scope: WorkspaceScope, request: ById) -> wire.Document:
    async with scope.read_transaction() as tx:
        return _show(scope, await documents.get_readable(tx, request.id))


async def update(scope: WorkspaceScope, request: wire.DocumentChange) -> wire.Document:
    name = await scope.redact("name", request.name) if request.name else None
    indexes = await scope.indexes_for_conflicts()
    async with scope.write_transaction() as tx:
        document = before = await documents.get(tx, request.id)
        if name and request.name != scope.fill_in(before.name):
            _refuse_taken(
                name, {id_: text for id_, text in (await documents.names(tx)).items() if id_ != before.id}
            )
            document = replace(document, name=name.text)
        document = replace(document, visibility=request.visibility or before.visibility)
        if document != before:
            await documents.update(tx, document)
            await tx.record_event("document.update", document.id)
        if document.visibility != before.visibility:
            await _change_audience(tx, indexes, await _plan_audience(tx, before, document.visibility, {}))
            await fact_writes.narrow_former_rows(tx, document.id, document.visibility)
        return _show(scope, await documents.get(tx, request.id))


async def update_section(scope: WorkspaceScope, request: wire.SectionChange) -> wire.ChangedSection:
    indexes = await scope.indexes_for_conflicts()
    async with scope.write_transaction() as tx:
        document = await documents.get(tx, request.id)
        planned = await _plan_audience(
            tx, document, document.visibility, {request.section_id: request.visibility}
        )
        if planned.tree != planned.old_tree:
            await _change_audience(tx, indexes, planned)
            await documents.update(tx, document)
            await tx.record_event("document.update", document.id)
    [section] = (each for each in planned.tree.values() if each.id == request.section_id)
    return wire.ChangedSection(
        id=section.id, title=scope.fill_in(section.title), depth=section.depth, visibility=section.visibility
    )


async def preview_opening(scope: WorkspaceScope, request: wire.PlannedOpening) -> wire.Opening:
    async with scope.read_transaction(snapshot=True) as tx:
        document = await documents.get(tx, request.id)
        chosen = {request.section_id: request.visibility} if request.section_id else {}
        planned = await _plan_audience(
            tx, document, document.visibility if chosen else request.visibility, chosen
        )
    return await asyncio.to_thread(opening_views.show, tx, planned)


async def delete(scope: WorkspaceScope, request: ById) -> Done:
    indexes = await scope.indexes_for_conflicts()
    async with scope.write_transaction() as tx:
        source = str((await documents.get(tx, request.id)).id)
        await import_status.reject_open_editions(tx, request.id)
        applied = await apply(tx, await plan(tx, Edition(source, [])))
        # A fact that the owner restored after its row had gone has no line.
        restored = await replacements.withdraw(
            tx, await facts.numbers_in_document(tx, request.id), by_source=True
        )
        await documents.delete(tx, request.id)
        await tx.record_event("document.delete", request.id, count=applied.count("removed") + len(restored))
        await conflict_check.check(tx, indexes, applied.live)
    return Done()


async def _plan_audience(
    tx: Transaction, document: Document, visibility: Visibility, chosen: Mapping[UUID, Visibility | None]
) -> Plan:
    """A change of audience is the last edition again, with only that changed."""
    stored = await lines.read(tx, str(document.id))
    edition = await as_it_stands(tx, str(document.id), stored)
    planned = await plan(
        tx, replace(edition, visibility=visibility, was=document.visibility, chosen=chosen), stored
    )
    if not chosen.keys() <= {section.id for section in planned.old_tree.values()}:
        raise Refusal.not_found("section", _("That section is no longer in the document."))
    return planned


async def _change_audience(tx: WriteTransaction, indexes: Indexes, planned: Plan) -> None:
    assert planned.edition.document_id
    await conflict_check.check(tx, indexes, (await apply(tx, planned)).live)
    await staging.stage_again(tx, planned.edition.document_id)


def _refuse_taken(name: Redacted, names: dict[UUID, str]) -> None:
    """Allows names that are equal only after redaction, such as "Ann's notes" and "Bo's notes"."""
    if not name.spans and normalized(name.text) in map(normalized, names.values()):
        message = _("A document has that name already. Send the file to that one, or choose another name.")
        raise Refusal.of_field("name", message, "conflict")


def _show(scope: WorkspaceScope, document: Document) -> wire.Document:
    return wire.Document(
        id=document.id,
        name=scope.fill_in(document.name),
        visibility=document.visibility,
        facts=document.live_facts,
        created_at=document.created_at,
        updated_at=document.updated_at,
    )
