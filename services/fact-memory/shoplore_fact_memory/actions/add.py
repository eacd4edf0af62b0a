"""Adding facts: one, a batch, a check-in or a system read."""

import asyncio
from collections.abc import Sequence

from shoplore_common.contracts import facts as wire
from shoplore_common.errors import Refusal
from shoplore_common.i18n import _
from shoplore_fact_memory.domain import sources, system_reads
from shoplore_fact_memory.domain.fact import Draft
from shoplore_fact_memory.domain.redacted import Redacted
from shoplore_fact_memory.runtime.redaction_queue import RawText
from shoplore_fact_memory.runtime.scope import WorkspaceScope
from shoplore_fact_memory.steps import add_options, changes, conflict_check, page_lines
from shoplore_fact_memory.steps.changes import Saved
from shoplore_fact_memory.stores import fact_writes, facts
from shoplore_fact_memory.stores import system_reads as read_counts
from shoplore_fact_memory.stores.fact_writes import MemoryFull
from shoplore_fact_memory.views import additions as addition_views
from shoplore_fact_memory.views import facts as views


async def add(scope: WorkspaceScope, request: wire.AddOne) -> wire.Added:
    text = await scope.redact("text", request.text)
    [result] = await _add(scope, [(request, text)], request.page, as_batch=False)
    if isinstance(result, Refusal):
        raise result
    return result


async def add_batch(scope: WorkspaceScope, request: wire.Batch) -> wire.Results:
    texts = await scope.redact_many([RawText(new.text) for new in request.facts])
    results = await _add(scope, list(zip(request.facts, texts, strict=True)), request.page, as_batch=True)
    return wire.Results(
        results=[wire.NotAdded(error=each.problem) if isinstance(each, Refusal) else each for each in results]
    )


async def check_in(scope: WorkspaceScope, request: wire.CheckIn) -> wire.CheckedIn:
    text = await scope.redact("text", request.text)
    if not (rows := await asyncio.to_thread(sources.split, text.text)):
        raise Refusal.of_field("text", _("Write at least one line that is not a heading."))
    indexes = await scope.indexes_for_conflicts()
    async with scope.write_transaction() as tx:
        outcomes = await changes.add(tx, [Draft(row.text, "checkin") for row in rows])
        if any(isinstance(outcome, MemoryFull) for outcome in outcomes):
            raise MemoryFull
        if new := changes.new_facts(outcomes):
            await tx.record_event("fact.add", count=len(new), detail="checkin")
            await conflict_check.check(tx, indexes, new)
        said = [outcome.fact for outcome in outcomes if isinstance(outcome, Saved)]
        view = await views.FactView.load(tx, said)
    return wire.CheckedIn(
        facts=list(map(view.show, said)),
        added=len(new),
        redacted=text.counts,
        superseded=len(rows) - len(said),
    )


async def note_system_read(scope: WorkspaceScope, request: wire.SystemRead) -> wire.Changed:
    system = await scope.redact("system", " ".join(request.system.split()))
    async with scope.write_transaction() as tx:
        counted = await read_counts.increase(tx, system.text, request.count)
        if counted is None:
            line = system_reads.line(system.text, request.count, tx.today)
            [fact] = await fact_writes.insert(tx, [Draft(line, "system")])
            await read_counts.insert(tx, system.text, request.count, fact)
            await tx.record_event("fact.add", fact.id)
            return await views.changed(tx, fact, system.counts)
        found = (await facts.by_numbers(tx, [counted.number])).get(counted.number)
        if found is None or not found.is_live(tx.today):
            raise changes.Superseded
        if not found.corrected:
            found = await fact_writes.rewrite(
                tx, found, system_reads.line(counted.system, counted.count, tx.today)
            )
        return await views.changed(tx, found, system.counts)


async def _add(
    scope: WorkspaceScope,
    requests: Sequence[tuple[wire.NewFact, Redacted]],
    page: Sequence[wire.PageLine],
    *,
    as_batch: bool,
) -> list[wire.Added | Refusal]:
    indexes = await scope.indexes_for_conflicts()
    async with scope.write_transaction() as tx:
        results = await add_options.add(tx, indexes, requests)
        done = [result for result in results if not isinstance(result, Refusal)]
        if new := [each.fact for each in done if not each.duplicate]:
            await tx.record_event(
                "fact.add", None if as_batch else new[0].id, count=len(new) if as_batch else None
            )
        shown = [fact for each in done for fact in (each.fact, *each.conflicts, *each.similar)]
        is_calm = not tx.state.open_items and not any(each.conflicts or each.duplicate for each in done)
        view = await views.FactView.load(tx, shown, inbox_is_empty=is_calm)
    on_page = iter(
        await page_lines.same_subject(scope.workspace, [view.text(e.fact.text) for e in done], page)
    )
    return [
        result if isinstance(result, Refusal) else addition_views.show(view, result, next(on_page))
        for result in results
    ]
