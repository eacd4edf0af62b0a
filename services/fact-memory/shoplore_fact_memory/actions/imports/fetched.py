"""The rules for an edition that the gateway fetched from a web address, perhaps with nobody watching."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress

from shoplore_common.contracts import imports as wire
from shoplore_common.contracts.base import ById, Done
from shoplore_common.errors import Refusal
from shoplore_fact_memory.actions.imports import approval, filing
from shoplore_fact_memory.domain.imports import Import, Sending, StagedRow
from shoplore_fact_memory.domain.rows import RedactedRow
from shoplore_fact_memory.runtime.scope import WorkspaceScope
from shoplore_fact_memory.steps import import_status
from shoplore_fact_memory.stores import documents, import_rows, imports
from shoplore_fact_memory.text.lexical import PLACEHOLDER
from shoplore_fact_memory.views import imports as views

# An edition is approved unasked only if it removes at most this share of the rows, or this few.
_MAX_SHARE_REMOVED = 0.1
_FEW_REMOVALS = 2
# How far back to look for the last edition that did not fail.
_EDITIONS_SEARCHED = 50


async def file(
    sender: WorkspaceScope, request: wire.StartFetchedImport, import_: Import, rows: Sequence[RedactedRow]
) -> None:
    sending = import_.report.sending
    sending.is_partial = request.is_partial
    sending.fetched_digest = _digest(rows, sending)
    async with sender.read_transaction() as tx:
        earlier = await imports.newest(tx, import_.document_id, None, _EDITIONS_SEARCHED)
    last = next((each for each in earlier if each.status not in ("reading", "failed")), None)
    is_same = last is not None and last.report.sending.fetched_digest == sending.fetched_digest
    if is_same and request.is_daily:
        # Nothing has changed since the last fetch, so that edition stands, whether waiting, approved or
        # rejected.
        async with sender.write_transaction() as writing:
            await imports.delete(writing, import_.id)
        return
    if request.is_daily:
        async with sender.write_transaction() as writing:
            await writing.record_event("import.upload", import_.id)
    await filing.file(sender, import_, rows, by_content=False)
    # Only after an approved edition, or changes that the owner rejected or undid would come in with this one.
    if request.auto_apply and last and last.status == "approved" and not is_same:
        await _approve_if_routine(sender, import_)


async def require_document(scope: WorkspaceScope, request: ById) -> Done:
    async with scope.read_transaction() as tx:
        await documents.get(tx, request.id)
    return Done()


async def note_failure(scope: WorkspaceScope, request: wire.FailedFetch) -> wire.Import:
    async with scope.write_transaction() as tx:
        await documents.get(tx, request.document_id)
        if not (import_ := await imports.start(tx, request.document_id)):
            raise Refusal("conflict", request.reason)
        import_.report.warnings = [request.reason]
        return views.show(tx, await import_status.close(tx, import_, "failed"))


async def _approve_if_routine(scope: WorkspaceScope, import_: Import) -> None:
    async with scope.read_transaction(snapshot=True) as tx:
        import_ = await imports.get(tx, import_.id)
        staged = await import_rows.read_all(tx, import_.id)
    counts = import_.report.counts
    may_remove = max(_FEW_REMOVALS, _MAX_SHARE_REMOVED * (counts.known + counts.changed + counts.removed))
    removes_much = counts.removed > min(may_remove, counts.known + counts.changed)
    if import_.status == "pending" and not removes_much and not any(map(_needs_a_look, staged)):
        # If the owner got there first, or this is refused, it is left to the owner.
        with suppress(Refusal):
            await approval.approve(scope, wire.Approval(id=import_.id))


def _needs_a_look(staged: StagedRow) -> bool:
    """Whether a change is one that the owner must see first: doubtful, sensitive, or against
    their own edit.
    """
    if staged.change == "none":
        return False
    row = staged.row
    has_names = any(map(PLACEHOLDER.search, (row.text, *row.section)))
    return bool(staged.owner_change or (staged.in_file and (row.doubt or staged.sensitive or has_names)))


def _digest(rows: Sequence[RedactedRow], sending: Sending) -> str:
    """The same rows remove more once no page is missed, so that counts as a change."""
    said = [(row.section, row.text, row.valid_until) for row in rows]
    return hashlib.sha256(repr((said, sending.is_partial, bool(sending.missed_pages))).encode()).hexdigest()
