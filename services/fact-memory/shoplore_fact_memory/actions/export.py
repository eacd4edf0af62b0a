"""The whole memory as one JSON file, from one snapshot, written a few hundred facts at a time."""

from collections.abc import AsyncGenerator, AsyncIterator
from datetime import UTC, datetime
from functools import partial
from typing import Any

from shoplore_common.contracts import imports as wire
from shoplore_common.contracts.documents import MAX_DOCUMENTS
from shoplore_fact_memory.domain import export_signature
from shoplore_fact_memory.domain.document import Document
from shoplore_fact_memory.domain.fact import Fact
from shoplore_fact_memory.domain.rows import Line
from shoplore_fact_memory.runtime.scope import WorkspaceScope
from shoplore_fact_memory.steps import typed_sources
from shoplore_fact_memory.steps.editions.plan import facts_of
from shoplore_fact_memory.stores import documents, facts, keep_lists, lines
from shoplore_fact_memory.stores.transaction import Transaction
from shoplore_fact_memory.views import sources as source_views
from shoplore_fact_memory.views.facts import FactView

_BATCH = 200


async def export(scope: WorkspaceScope, request: wire.StartExport) -> AsyncGenerator[bytes, None]:
    async with scope.app.exports.slot(scope.workspace.id):
        # Logged first: a download that is broken off has still taken facts away.
        async with scope.read_transaction() as tx:
            await tx.record_event("memory.export")
        signed = export_signature.start(scope.app.secret)
        async with scope.read_transaction(snapshot=True) as tx:
            async for part in _parts(tx, request, inbox_is_empty=not scope.state.open_items):
                signed.update(data := part.encode())
                yield data
        yield export_signature.ending(signed) + b"\n"


async def _parts(tx: Transaction, request: wire.StartExport, *, inbox_is_empty: bool) -> AsyncIterator[str]:
    yield (await _without_facts(tx, request)).to_json().removesuffix('],"facts":[]}')
    for place, document in enumerate(reversed(await documents.newest(tx, None, MAX_DOCUMENTS))):
        yield ",\n" if place else "\n"
        async for part in _document(tx, document):
            yield part
    yield '],"facts":['
    separator = "\n"
    async for batch in facts.in_batches(tx, _BATCH):
        view = await FactView.load(tx, batch, inbox_is_empty=inbox_is_empty)
        yield separator + ",\n".join(_line(view, fact) for fact in batch)
        separator = ",\n"
    yield "\n]"


async def _document(tx: Transaction, document: Document) -> AsyncIterator[str]:
    filled = partial(tx.directory.fill_in, clearance=tx.actor.clearance)
    sections = [
        wire.ExportedSection(
            id=each.id,
            titles=list(map(filled, each.path)),
            visibility=each.visibility,
            own_visibility=each.own_visibility and each.visibility,
        )
        for each in (await lines.read_tree(tx, str(document.id))).values()
    ]
    without_rows = wire.ExportedDocument(
        id=document.id, name=filled(document.name), visibility=document.visibility, sections=sections, rows=[]
    )
    yield without_rows.to_json().removesuffix("]}")
    separator = "\n"
    async for batch in lines.in_batches(tx, str(document.id)):
        said = await facts_of(tx, batch)
        rows = (_row(tx, line, *said.get(line.number or 0, ())) for line in batch)
        yield separator + ",\n".join(row.model_dump_json(exclude_defaults=True) for row in rows)
        separator = ",\n"
    yield "]}"


def _row(tx: Transaction, line: Line, fact: Fact | None = None, *others: Fact) -> wire.ExportedRow:
    filled, row = partial(tx.directory.fill_in, clearance=tx.actor.clearance), line.row
    is_said = fact and fact.is_live(tx.today) and (fact.text, fact.valid_until) == (row.text, row.valid_until)
    own = fact.visibility if fact and line.made and fact.own_visibility else None
    return wire.ExportedRow(
        fact_id=fact.id if fact else None,
        other_fact_ids=[other.id for other in others],
        text=None if is_said else filled(row.text),
        valid_until=None if is_said else row.valid_until,
        key=filled(row.key),
        headings=filled(row.headings),
        section=list(map(filled, row.section)),
        place=filled(row.place),
        is_note=row.is_note,
        own_visibility=own if line.state == "current" else line.visibility,
        made=line.made,
        state=line.state,
    )


async def _without_facts(tx: Transaction, request: wire.StartExport) -> wire.Export:
    sources: dict[str, Any] = {}
    for kind in typed_sources.KINDS:
        sources |= source_views.source_field(tx, (await typed_sources.read(tx, kind)).saved)
    return wire.Export(
        format="shoplore-memory",
        version=wire.EXPORT_VERSION,
        business=wire.ExportedBusiness(id=tx.workspace, name=tx.caller.workspace.name),
        exported_at=datetime.now(UTC),
        sections=request.sections,
        **sources,
        keep=await keep_lists.read(tx),
        contacts=list(map(source_views.contact, tx.directory.visible(tx.actor.clearance))),
        documents=[],
        facts=[],
    )


def _line(view: FactView, fact: Fact) -> str:
    business, id_ = fact.origin_business, fact.origin_id
    origin = wire.Origin(business=business, id=id_) if business and id_ else None
    return wire.ExportedFact(**view.fields(fact), origin=origin).to_json()
