"""Decides which document a file belongs to, and leaves it waiting there."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from shoplore_common.contracts import imports as wire
from shoplore_common.contracts.documents import MAX_DOCUMENTS
from shoplore_common.contracts.facts import VISIBILITY_LABELS
from shoplore_common.errors import Refusal
from shoplore_common.i18n import _
from shoplore_common.identity import Visibility
from shoplore_fact_memory.domain import document_match
from shoplore_fact_memory.domain.document import Document
from shoplore_fact_memory.domain.imports import Import
from shoplore_fact_memory.domain.rows import RedactedRow
from shoplore_fact_memory.runtime.scope import WorkspaceScope
from shoplore_fact_memory.steps import import_status
from shoplore_fact_memory.steps.editions import staging
from shoplore_fact_memory.steps.editions.apply import apply
from shoplore_fact_memory.steps.editions.plan import plan
from shoplore_fact_memory.stores import documents, import_rows, imports, lines
from shoplore_fact_memory.stores.transaction import Transaction, WriteTransaction
from shoplore_fact_memory.text.redaction import RedactedText
from shoplore_fact_memory.views import imports as views

# Lists of facts from another memory. Unless they are sent as a document, they only add.
_LISTS = ("shoplore", "mem0", "mcp-memory", "json")
_MAX_TITLE_AS_NAME = 80


class Stopped(Exception):
    """The import was rejected or deleted while it was being read."""


def seeing_everything(sender: WorkspaceScope) -> WorkspaceScope:
    """Returns the sender's scope with no facts hidden. A key's edition is staged for the owner, who sees them
    all.
    """
    actor = sender.actor.model_copy(update={"sees": "owners"})
    return replace(sender, caller=sender.caller.model_copy(update={"actor": actor}))


async def file(
    sender: WorkspaceScope, import_: Import, rows: Sequence[RedactedRow], *, by_content: bool
) -> None:
    """Leaves the import pending, or approved if it is an edition that changes nothing."""
    report = import_.report
    is_addressed = bool(import_.document_id or report.sending.name) and report.format != "shoplore"
    is_document = is_addressed or report.format not in _LISTS
    # With the sender's own clearance, so that the match and counts shown to them give nothing hidden away.
    async with sender.read_transaction(snapshot=True) as reading:
        known = await documents.newest(reading, None, MAX_DOCUMENTS)
        if is_document and not import_.document_id:
            import_ = await _matched(reading, import_, rows, known, by_content=by_content and is_addressed)
        if sender.actor.clearance != "owners":
            report.senders_counts = (
                await plan(reading, await staging.edition_of(reading, import_, rows))
            ).counts()

    async with seeing_everything(sender).write_transaction() as tx:
        saved = await imports.find(tx, import_.id)
        if saved is None or saved.status != "reading":
            raise Stopped
        tx = replace(tx, directory=tx.directory.extended(import_.extras.contacts))
        # A file with no name gets a document only if it adds something. Otherwise it was sent before.
        if is_document and not import_.document_id and (is_addressed or await _adds(tx, import_, rows)):
            import_ = await _start_document(tx, import_, rows, [each.name for each in known])
        if import_.document_id:
            await import_status.reject_open_editions(tx, import_.document_id, but=import_.id)
        planned = await staging.stage(tx, import_, rows)

        report.progress = 1
        # An owner's own file waits even with no changes if it has unticked rows, so that they can tick one
        # now.
        is_owners_file = sender.actor.is_owner_or_admin and not report.sending.fetched_digest
        may_tick = is_owners_file and "unticked" in report.counts.held_back
        waits = report.counts.has_changes or may_tick or not is_addressed
        if report.senders_counts and report.senders_counts.has_changes != waits:
            import_ = replace(import_, senders_status="approved" if waits else "pending")
        if waits:
            await imports.save(tx, replace(import_, status="pending"))
        else:
            # No fact's words change, but rows may have moved to other places or sections.
            await apply(tx, planned)
            await import_status.close(tx, import_, "approved")


async def choose_document(scope: WorkspaceScope, request: wire.DocumentChoice) -> wire.Import:
    """Moves a waiting file to the document that the owner chose for it, or to a new one."""
    async with scope.write_transaction() as tx:
        import_ = before = await imports.get(tx, request.id)
        report, was_started = import_.report, import_.document_id in import_.report.started
        if import_.status != "pending" or report.format == "shoplore":
            raise Refusal("conflict", _("Only a file that is waiting can be sent to another document."))
        if request.document_id == import_.document_id or (was_started and not request.document_id):
            return views.show(tx, import_)
        rows = [each.row for each in await import_rows.read_all(tx, import_.id) if each.in_file]
        if was_started and before.document_id and not await lines.read_tree(tx, str(before.document_id)):
            await documents.delete(tx, before.document_id)
        report.started = []
        if request.document_id:
            refuse_other_audience(await documents.get(tx, request.document_id), report.sending.visibility)
            await import_status.reject_open_editions(tx, request.document_id)
            import_ = replace(import_, document_id=request.document_id)
        else:
            import_ = await _start_document(tx, import_, rows, list((await documents.names(tx)).values()))
        if report.match:
            report.match.taken = report.match.document_id == import_.document_id
        await staging.stage(tx, import_, rows)
        await imports.save(tx, import_)
        return views.show(tx, import_)


def refuse_other_audience(document: Document, chosen: Visibility | None) -> None:
    if chosen not in (None, document.visibility):
        message = _(
            "That document is set to “%(audience)s”, and another audience was chosen for this file. "
            "Send it as a document of its own, or change that document first.",
            audience=VISIBILITY_LABELS[document.visibility],
        )
        raise Refusal.of_field("visibility", message, "conflict")


async def _matched(
    tx: Transaction,
    import_: Import,
    rows: Sequence[RedactedRow],
    known: Sequence[Document],
    *,
    by_content: bool,
) -> Import:
    stored, sending = await lines.of_documents(tx), import_.report.sending
    match = await asyncio.to_thread(document_match.find, sending, rows, known, stored, by_content=by_content)
    import_.report.match = match
    return replace(import_, document_id=match.document_id) if match and match.taken else import_


async def _adds(tx: Transaction, import_: Import, rows: Sequence[RedactedRow]) -> bool:
    edition = replace(await staging.edition_of(tx, import_, rows), source=str(import_.id))
    return (await plan(tx, edition)).counts().has_changes


async def _start_document(
    tx: WriteTransaction, import_: Import, rows: Sequence[RedactedRow], names: Sequence[str]
) -> Import:
    sending, titles = import_.report.sending, {row.section[:1] for row in rows}
    # A file with no name is called after the one heading that all of it stands under.
    title = "".join(titles.pop()) if len(titles) == 1 else ""
    wanted = sending.name or (title if 0 < len(title) <= _MAX_TITLE_AS_NAME else "Document")
    name = RedactedText.rearranged(document_match.unused_name(wanted, names))
    document = await documents.insert(tx, name, sending.visibility or "team")
    await tx.record_event("document.create", document.id)
    import_.report.started = [document.id]
    return replace(import_, document_id=document.id)
