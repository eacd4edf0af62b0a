"""Stores an import's plan as the owner is shown it, until they approve or reject it."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from uuid import UUID

from shoplore_common import private_words
from shoplore_common.contracts.imports import PlannedSection
from shoplore_fact_memory.domain import audiences, sections
from shoplore_fact_memory.domain.fact import fingerprint
from shoplore_fact_memory.domain.imports import Import, StagedRow
from shoplore_fact_memory.domain.plan import Edition, Plan, Step
from shoplore_fact_memory.domain.rows import RedactedRow
from shoplore_fact_memory.steps.editions.plan import plan
from shoplore_fact_memory.stores import documents, fact_writes, facts, import_rows, imports
from shoplore_fact_memory.stores.transaction import Transaction, WriteTransaction

_MAX_SECTIONS_SHOWN = 500


async def edition_of(tx: Transaction, import_: Import, rows: Sequence[RedactedRow]) -> Edition:
    sending, said = import_.report.sending, [row for row in rows if not row.placement]
    if import_.document_id is None:
        return Edition(None, said, sending.visibility or "team", id=import_.id)
    document = await documents.get(tx, import_.document_id)
    return Edition(
        str(document.id),
        said,
        document.visibility,
        sees=sending.sees,
        is_read_back=sending.is_read_back,
        is_partial=sending.is_partial,
        missed_pages=set(sending.missed_pages),
        id=import_.id,
    )


async def stage(tx: WriteTransaction, import_: Import, rows: Sequence[RedactedRow]) -> Plan:
    """Plans the import, stores its rows, and fills in its counts and outline. The caller saves it."""
    planned = await plan(
        tx, replace(await edition_of(tx, import_, rows), is_newly_read=import_.status == "reading")
    )
    for step in planned.steps:
        if step.erased_as and step.action == "drop":
            # It may have been recognised by its old headings, which this edition replaces. So mark its new
            # words too.
            await fact_writes.mark_erased_too(tx, step.erased_as, step.row.text)
    staged = await asyncio.to_thread(_staged, planned)
    # An export's document lines add no fact. They are staged all the same, so that erasing a fact meanwhile
    # removes them too.
    exported = {row: fingerprint(tx.workspace, row.text) for row in rows if row.placement}
    erased = await facts.erased_among(
        tx, {*exported.values(), *filter(None, (r.origin_mark for r in exported))}
    )
    staged += [
        StagedRow(position, replace(row, aliases=()), "none")
        for position, (row, mark) in enumerate(exported.items(), len(planned.steps))
        if erased.isdisjoint((mark, row.origin_mark))
    ]
    await import_rows.clear(tx, import_.id)
    await import_rows.insert(tx, import_.id, staged)
    import_.report.counts = planned.counts()
    import_.report.doubtful = sum(
        bool(each.row.doubt) and each.change in ("new", "changed") for each in staged
    )
    import_.extras.outline = _outline(planned, staged) if import_.document_id else []
    return planned


async def stage_again(tx: WriteTransaction, document: UUID) -> None:
    """Stages a document's waiting edition anew after a change of audience, to show who would know each row
    now.
    """
    for edition in await imports.open_editions(tx, document):
        if edition.status == "pending":
            await stage(tx, edition, [s.row for s in await import_rows.read_all(tx, edition.id) if s.in_file])
            await imports.save(tx, edition)


def _staged(planned: Plan) -> list[StagedRow]:
    staged = []
    for position, step in enumerate(planned.steps):
        if step.owner_change == "erased":
            # Its words must not be stored again, not even to show why they are held back.
            step = replace(step, row=step.old.row if step.old else step.row, index=None, text=None)
        if step.index is not None or step.withdraws:
            staged.append(_as_shown(planned, position, step))
    return staged


def _as_shown(planned: Plan, position: int, step: Step) -> StagedRow:
    fact = None if step.kind == "new" else step.twin if step.twin and step.kind == "none" else step.fact
    visibility, _ = audiences.of_fact(step, step.fact if step.own_facts and step.action != "add" else None)
    section = planned.tree.get(step.row.section) if planned.edition.source else None
    return StagedRow(
        position,
        # Approval plans again, and needs this one alias to find the same twin. The others are hashes of less
        # redacted text, and could give a name away.
        replace(step.row, aliases=(step.twin.fingerprint,) if step.twin and step.row.aliases else ()),
        step.kind,
        in_file=step.index is not None,
        number=fact.number if fact else None,
        owner_change=step.owner_change,
        section_id=section.id if section else None,
        visibility=visibility,
        wording=step.text if step.text != step.row.text else None,
        sensitive="" if visibility == "owners" else private_words.find(step.row.text, step.row.section),
    )


def _outline(planned: Plan, staged: Sequence[StagedRow]) -> list[PlannedSection]:
    rows = [each for each in staged if each.in_file]
    counts = Counter(each.row.section for each in rows)
    sensitive = {each.row.section: each.sensitive for each in rows if each.sensitive}
    return [
        PlannedSection(
            id=section.id,
            title=section.title,
            depth=section.depth,
            visibility=section.visibility,
            rows=counts[section.path],
            sensitive=sensitive.get(section.path) or private_words.find("", section.path[-1:]),
        )
        for section in (planned.tree[path] for path in sections.with_parents(counts)[:_MAX_SECTIONS_SHOWN])
    ]
