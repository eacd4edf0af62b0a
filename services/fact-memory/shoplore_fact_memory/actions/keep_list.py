"""The owner's keep list, and seeing what redaction would do or has done."""

from collections.abc import Callable, Iterable

from shoplore_common.contracts import sources as wire
from shoplore_common.contracts.base import Nothing
from shoplore_common.errors import Refusal
from shoplore_common.i18n import _
from shoplore_fact_memory.domain.keep_list import distinct
from shoplore_fact_memory.runtime.redaction_queue import RawText
from shoplore_fact_memory.runtime.scope import WorkspaceScope
from shoplore_fact_memory.stores import keep_lists, replaced_details
from shoplore_fact_memory.text.redaction import is_card_number


async def read(scope: WorkspaceScope, _request: Nothing) -> wire.KeepList:
    async with scope.read_transaction(even_if_off=True) as tx:
        return wire.KeepList(terms=await keep_lists.read(tx))


async def save(scope: WorkspaceScope, request: wire.NewKeepList) -> wire.KeepList:
    return await _write(scope, "terms", lambda _: request.terms)


async def change(scope: WorkspaceScope, request: wire.KeepListChange) -> wire.KeepList:
    """Unlike `save`, it cannot lose a term that someone else adds at the same time."""
    removed = {term.casefold() for term in request.remove}
    return await _write(
        scope, "add", lambda terms: [*(t for t in terms if t.casefold() not in removed), *request.add]
    )


async def preview(scope: WorkspaceScope, request: wire.PreviewRedaction) -> wire.RedactionPreview:
    raw = RawText(request.text, question=request.question)
    redacted = await scope.app.redaction.one(raw, await scope.redaction_context())
    return wire.RedactionPreview(
        text=scope.fill_in(redacted.text),
        redacted=redacted.counts,
        replacements=[wire.Replacement(start=s.start, end=s.end, kind=s.kind) for s in redacted.spans],
    )


async def list_replaced(scope: WorkspaceScope, _request: Nothing) -> wire.DocumentsWithReplacements:
    async with scope.read_transaction(even_if_off=True) as tx:
        rows = await replaced_details.by_document(tx)
    return wire.DocumentsWithReplacements(
        documents=[
            wire.DocumentWithReplacements(id=row["id"], name=scope.fill_in(row["name"]), facts=row["facts"])
            for row in rows
        ]
    )


async def _write(
    scope: WorkspaceScope, field: str, edit: Callable[[list[str]], Iterable[str]]
) -> wire.KeepList:
    async with scope.write_transaction(even_if_off=True) as tx:
        before = await keep_lists.read(tx)
        terms = distinct(edit(before))
        if any(map(is_card_number, set(terms) - set(before))):
            raise Refusal.of_field(field, _("A card number cannot be kept. Leave it out."))
        if len(terms) > wire.MAX_KEEP_TERMS:
            raise Refusal.of_field(
                field, _("The keep list holds %(limit)s terms at most.", limit=wire.MAX_KEEP_TERMS)
            )
        if terms != before:
            await keep_lists.save(tx, terms)
            await tx.record_event("keep.update", count=len(terms))
    return wire.KeepList(terms=terms)
