"""Ending an import."""

from dataclasses import replace
from uuid import UUID

from shoplore_common.contracts.imports import ImportStatus
from shoplore_common.i18n import _
from shoplore_fact_memory.domain.imports import Extras, Import
from shoplore_fact_memory.stores import documents, import_rows, imports
from shoplore_fact_memory.stores.transaction import WriteTransaction


async def close(tx: WriteTransaction, import_: Import, status: ImportStatus) -> Import:
    """Deletes what was waiting in it. An approved one keeps its sections until business-memory has them."""
    sections = import_.sections if status == "approved" else {}
    closed = replace(import_, status=status, sections=sections, keep=[], extras=Extras())
    await import_rows.clear(tx, import_.id)
    await imports.save(tx, closed)
    return closed


async def reject(tx: WriteTransaction, import_: Import) -> Import:
    """Throwing a file away leaves no empty document behind, if that was started for it."""
    rejected = await close(tx, import_, "rejected")
    if import_.document_id and await imports.is_abandoned_document(tx, import_.document_id):
        await documents.delete(tx, import_.document_id)
        rejected = replace(rejected, document_id=None)
        await imports.save(tx, rejected)
    return rejected


async def reject_open_editions(tx: WriteTransaction, document: UUID, *, but: UUID | None = None) -> None:
    """Their differences were worked out against a state of the document that is about to pass."""
    for edition in await imports.open_editions(tx, document):
        if edition.id != but:
            if edition.senders_status == "pending":
                edition = replace(edition, senders_status=None)
            if not edition.senders_status:
                edition.report.warnings = [
                    _("The document changed while this edition waited, so it was set aside.")
                ]
            await close(tx, edition, "rejected")
