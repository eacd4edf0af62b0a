"""The owner's yes or no to an import."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from shoplore_common.contracts import imports as wire
from shoplore_common.contracts.base import ById, Done
from shoplore_common.errors import Refusal
from shoplore_common.i18n import _
from shoplore_fact_memory.actions.imports import export_extras
from shoplore_fact_memory.domain import document_match
from shoplore_fact_memory.domain.imports import WHERE_IT_STANDS, Import, StagedRow
from shoplore_fact_memory.domain.plan import Plan, Step
from shoplore_fact_memory.domain.visibility import is_wider
from shoplore_fact_memory.runtime.redaction_queue import RawText
from shoplore_fact_memory.runtime.scope import Indexes, WorkspaceScope
from shoplore_fact_memory.steps import conflict_check, import_status
from shoplore_fact_memory.steps.editions import staging
from shoplore_fact_memory.steps.editions.apply import apply
from shoplore_fact_memory.steps.editions.plan import plan
from shoplore_fact_memory.stores import documents, import_effects, import_rows, imports
from shoplore_fact_memory.stores.transaction import WriteTransaction
from shoplore_fact_memory.text import merge
from shoplore_fact_memory.text.redaction import RedactedText
from shoplore_fact_memory.views import imports as views

Edits = Mapping[str, RedactedText]

_OUT_OF_DATE = _("This page is out of date. Open it again.")


async def approve(scope: WorkspaceScope, request: wire.Approval) -> wire.Approved:
    """One transaction, so all of its changes are made or none."""
    redacted = await scope.redact_many([RawText(text) for text in request.edits.values()])
    edits = {
        id_: text.refuse_records("edits").text for id_, text in zip(request.edits, redacted, strict=True)
    }
    indexes = await scope.indexes_for_conflicts()
    async with scope.write_transaction() as tx:
        import_ = await imports.get(tx, request.id)
        if import_.status == "pending":
            import_ = await _apply(tx, indexes, import_, request, edits)
        elif import_.senders_status == "pending":
            # It changed nothing, and was approved at once. Its sender was shown "pending", because the truth
            # would have told them what a hidden row says.
            import_ = await import_status.close(tx, replace(import_, senders_status=None), "approved")
        # The gateway saves an export's Business page afterwards. If that failed, approving again finishes it.
        elif not (import_.status == "approved" and import_.sections):
            raise _not_waiting(import_)
    return wire.Approved(result=views.show(tx, import_), sections=import_.sections)


async def forget_sections(scope: WorkspaceScope, request: ById) -> Done:
    async with scope.write_transaction() as tx:
        await imports.save(tx, replace(await imports.get(tx, request.id), sections={}))
    return Done()


async def reject(scope: WorkspaceScope, request: ById) -> wire.Import:
    async with scope.write_transaction() as tx:
        import_ = await imports.get(tx, request.id)
        if import_.senders_status == "pending":
            import_ = replace(import_, senders_status=None)
        elif import_.status not in ("reading", "pending"):
            raise _not_waiting(import_)
        await tx.record_event("import.reject", import_.id)
        return views.show(tx, await import_status.reject(tx, import_))


async def _apply(
    tx: WriteTransaction, indexes: Indexes, import_: Import, request: wire.Approval, edits: Edits
) -> Import:
    staged, report = await import_rows.read_all(tx, import_.id), import_.report
    _refuse_unknown_ids(import_, staged, request)
    tx = await export_extras.save_terms_and_contacts(tx, import_)
    planned = await _approved_plan(tx, import_, staged, request, edits)
    if planned.counts().removes_most and not request.confirm_removals:
        message = _(
            "This would remove most of the document's rows. Check that it is the right file, and confirm."
        )
        raise Refusal.of_field("confirmRemovals", message, "conflict")

    applied = await apply(tx, planned)
    live = await export_extras.save_sources(tx, import_, planned, applied, staged)
    await import_effects.insert(tx, import_.id, applied.effects)
    report.added = applied.count("new")
    report.opened = {
        old.id: old.own_visibility
        for old in planned.old_tree.values()
        if is_wider(planned.edition.chosen.get(old.id) or old.visibility, old.visibility)
    }
    report.undoable = bool(applied.effects or report.opened)
    if import_.document_id:
        await _note_new_edition(tx, import_)
    await tx.record_event("import.approve", import_.id, count=applied.count("new", "changed", "removed"))
    await conflict_check.check(tx, indexes, live)
    return await import_status.close(tx, import_, "approved")


async def _approved_plan(
    tx: WriteTransaction, import_: Import, staged: Sequence[StagedRow], request: wire.Approval, edits: Edits
) -> Plan:
    """Plans again, since the memory may have changed. Nothing is done that the owner was not shown."""
    rows = [each for each in staged if each.in_file and not each.row.placement]
    skip, include = set(request.skip), set(request.include)
    shown = {section.id: section.visibility for section in import_.extras.outline}
    edition = replace(
        await staging.edition_of(tx, import_, [each.row for each in rows]),
        # A form sends every section. One that is left as it was shown goes on following its document.
        chosen={id_: chosen for id_, chosen in request.sections.items() if chosen != shown[id_]},
        included={index for index, each in enumerate(rows) if each.id in include},
    )
    removable = {each.number for each in staged if each.change == "removed" and each.id not in skip}

    def as_approved(step: Step) -> Step:
        if step.kind == "none":
            return step
        if step.index is None:
            return step if step.fact and step.fact.number in removable else step.declined(for_good=False)
        row = rows[step.index]
        if row.id in skip or (row.change == "none" and row.id not in include):
            return step.declined(for_good=row.id in skip or row.owner_change == "unticked")
        if row.id in edits:
            return replace(step, text=edits[row.id], action="add" if step.action == "add" else "correct")
        return step.declined(for_good=False) if _overwrites_later_correction(step, import_) else step

    planned = await plan(tx, edition)
    return replace(planned, steps=list(map(as_approved, planned.steps)))


def _overwrites_later_correction(step: Step, import_: Import) -> bool:
    """Whether the step would overwrite a correction that the owner made after the file was sent.

    The file was sent with £1.60, and the owner has since corrected the fact to £1.75. Then £1.75 stays.
    """
    fact = step.fact
    if not (step.old and fact and step.owner_change == "corrected" and fact.updated_at > import_.created_at):
        return False
    return step.kind == "changed" and merge.merged(step.old.row.text, fact.text, step.row.text) is None


async def _note_new_edition(tx: WriteTransaction, import_: Import) -> None:
    """Marks the document as updated. "Prices January" is also renamed if the file is "Prices February"."""
    assert import_.document_id
    document, name = await documents.get(tx, import_.document_id), import_.report.sending.name
    is_free = name == document_match.unused_name(name, (await documents.names(tx)).values())
    if name and is_free and document_match.is_same_series(name, document.name):
        document = replace(document, name=RedactedText.stored(name))
    await documents.update(tx, document)


def _refuse_unknown_ids(import_: Import, staged: Sequence[StagedRow], request: wire.Approval) -> None:
    """A mistyped id must not let in the very row that it was meant to keep out."""
    change_of = {each.id: each.change for each in staged if each.change != "none"}
    unticked = {each.id for each in staged if each.owner_change == "unticked"}
    if not set(request.skip) <= change_of.keys() | unticked:
        raise Refusal.of_field("skip", _OUT_OF_DATE.for_programs("Give only the ids of this import's rows."))
    if not set(request.include) <= unticked:
        raise Refusal.of_field(
            "include", _OUT_OF_DATE.for_programs("Give only the ids of rows that were left out before.")
        )
    if any(
        change_of.get(id_) not in ("new", "changed") and id_ not in request.include for id_ in request.edits
    ):
        raise Refusal.of_field(
            "edits", _OUT_OF_DATE.for_programs("Give only the ids of this import's new and changed rows.")
        )
    if not request.sections.keys() <= {section.id for section in import_.extras.outline}:
        raise Refusal.of_field(
            "sections", _OUT_OF_DATE.for_programs("Give only the ids of this import's sections.")
        )


def _not_waiting(import_: Import) -> Refusal:
    return Refusal("conflict", WHERE_IT_STANDS[import_.status])
