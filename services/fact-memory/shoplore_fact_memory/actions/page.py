"""Keeps the Business page and the facts in step, by raising a `page_line` item wherever they differ.

No route has to report its change. Every write stamps its facts with a version, so a comparison finds what has
changed since the last one. The gateway asks for one before it shows Review or a prompt, and after it writes
the page.
"""

import asyncio
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from uuid import UUID

from shoplore_common.contracts import page_lines as wire
from shoplore_common.contracts.base import By, Done
from shoplore_fact_memory.domain.memory import system_caller
from shoplore_fact_memory.domain.page import History, LastCheck, SeenLine, line_mark
from shoplore_fact_memory.domain.review import NewItem
from shoplore_fact_memory.runtime.scope import WorkspaceScope
from shoplore_fact_memory.steps import page_comparison
from shoplore_fact_memory.steps.page_comparison import Comparison, Disagreement
from shoplore_fact_memory.stores import facts, page_lines, review
from shoplore_fact_memory.stores.transaction import WriteTransaction

# In a larger change the rest are still found, if they are among the nearest facts to a line.
_MAX_CHANGED_FACTS = 1000


@dataclass(frozen=True)
class _Evidence:
    comparison: Comparison
    # By the number of its first fact.
    histories: dict[int, History]
    # The facts that have changed since the last comparison, or that an open item says are ahead of the page.
    ahead_of_page: Collection[int]
    in_conflict: Collection[int]


async def follow(scope: WorkspaceScope, page: wire.Page) -> Done:
    """Opens and closes `page_line` items until they are those that the page and the facts call for."""
    async with scope.app.page_comparisons.slot(scope.workspace.id):
        return await _compare(replace(scope, caller=system_caller(scope.workspace)), page)


async def _compare(scope: WorkspaceScope, page: wire.Page) -> Done:
    marks = {line_mark(scope.workspace.id, line): line for line in page.all_lines}
    async with scope.read_transaction() as reading:
        last = await page_lines.last_check(reading)
    if marks.keys() == last.lines.keys() and (not marks or _is_current(scope, last)):
        return Done()

    written_at = page.written_at or datetime.now(UTC)
    seen = {mark: last.lines.get(mark) or SeenLine(mark, written_at, []) for mark in marks}
    evidence = await _gather(scope, marks.values(), last)
    wanted = await asyncio.to_thread(
        lambda: [
            found
            for mark, line in marks.items()
            for found in _items_for(line, seen[mark], evidence, is_superseded=line in page.superseded)
        ]
    )
    async with scope.write_transaction() as tx:
        if await page_lines.last_check(tx) != last:
            # Another comparison or a dismissal came between. The next request compares again, if need be.
            return Done()
        await _save_items(tx, wanted)
        # Taking the lock raised the version, which is no change to compare again for.
        version = tx.version if tx.version == scope.state.version + 1 else scope.state.version
        await page_lines.save_check(tx, LastCheck(version, tx.today, seen))
    return Done()


async def outdated(scope: WorkspaceScope, page: wire.Page) -> wire.Outdated:
    """Which of the lines that the caller reads are in question, going by the facts that it may see."""
    marks = {line_mark(scope.workspace.id, line): line for line in page.lines}
    async with scope.read_transaction() as tx:
        last = await page_lines.last_check(tx)
        is_checked = _is_current(scope, last) and marks.keys() <= last.lines.keys()
        items = await review.of_kind(tx, "page_line") if scope.state.open_items else []
        about = [(marks[item.line_mark], item) for item in items if item.line_mark in marks]
        named = await facts.by_numbers(tx, {number for _, item in about for number in item.facts})
        histories = {each.first.number: each for each in await page_comparison.histories(tx, named.values())}

    ahead = [line for line, item in about if item.page_is_newer and item.facts[0] in named]
    behind = {
        line: causes
        for line, item in about
        if not item.page_is_newer and (causes := [histories[n] for n in item.facts if n in histories])
    }
    comparison = await Comparison.load(scope, behind)
    changes = [await asyncio.to_thread(comparison.change, line, causes) for line, causes in behind.items()]
    return wire.Outdated(changes=list(filter(None, changes)), ahead_of_facts=ahead, is_checked=is_checked)


def _is_current(scope: WorkspaceScope, last: LastCheck) -> bool:
    return last.version >= scope.state.version and last.day == scope.workspace.today()


async def _gather(scope: WorkspaceScope, lines: Collection[wire.Line], last: LastCheck) -> _Evidence:
    comparison = await Comparison.load(scope, lines)
    async with scope.read_transaction(snapshot=True) as tx:
        changed = await page_lines.changed_since(tx, last, _MAX_CHANGED_FACTS) if lines else []
        items = await review.of_kind(tx, "page_line")
        waiting = await facts.by_numbers(tx, {number for item in items for number in item.facts})
        near = (fact for each in comparison.near.values() for fact in each)
        starts = {fact.number: fact for fact in (*near, *waiting.values(), *changed)}
        histories = await page_comparison.histories(tx, starts.values())
        conflicts = await review.of_kind(tx, "conflict")
    ahead = {number for item in items if not item.page_is_newer for number in item.facts}
    # On a page that is seen for the first time, all changes look recent. Their dates decide instead.
    ahead |= {fact.number for fact in changed if last.lines}
    in_conflict = {number for item in conflicts for number in item.facts}
    return _Evidence(comparison, {each.first.number: each for each in histories}, ahead, in_conflict)


def _items_for(
    line: wire.Line, seen: SeenLine, evidence: _Evidence, *, is_superseded: bool
) -> Iterator[tuple[NewItem, History]]:
    """One item for all that the line is behind, and one for each fact that it is ahead of."""
    comparison = evidence.comparison
    candidates = [
        history
        for history in comparison.most_like(line, evidence.histories.values())
        if history.last.fingerprint not in seen.dismissed
    ]
    behind: list[Disagreement] = []
    for found in comparison.disagreements(line, candidates):
        history = found.history
        is_recent = found.is_known and history.first.number in evidence.ahead_of_page
        if any(each.history.last.number == history.last.number and not found.is_known for each in behind):
            continue
        if is_recent or is_superseded or history.changed_at(comparison.today) >= seen.written_at:
            behind.append(found)
        elif history.first is history.last and history.current:
            yield (
                NewItem("page_line", [history.last.number], line_mark=seen.mark, page_is_newer=True),
                history,
            )

    # A disputed value is not written into the page beside a settled one. Of several, the latest counts.
    settled = [
        each for each in behind if each.is_known or each.history.last.number not in evidence.in_conflict
    ]
    if causes := settled or behind[-1:]:
        numbers = [each.history.first.number for each in causes]
        item = NewItem("page_line", numbers, line_mark=seen.mark, declared=causes[0].is_known)
        yield item, causes[0].history


async def _save_items(tx: WriteTransaction, wanted: Sequence[tuple[NewItem, History]]) -> None:
    """An item that is still called for keeps its id. One whose facts differ gets a new one, so that
    accepting never writes what the owner was not shown."""

    def key(item: NewItem) -> tuple[UUID | None, bool, tuple[int, ...]]:
        return item.line_mark, item.page_is_newer, tuple(item.facts)

    existing = {key(item): item for item in await review.of_kind(tx, "page_line")}
    keys = {key(item) for item, _ in wanted}
    await review.close(tx, [item.id for each, item in existing.items() if each not in keys])
    for item, history in wanted:
        if key(item) not in existing:
            fact = history.last
            by = By(kind=fact.changer_kind or fact.adder_kind, id=fact.changer_id or fact.adder_id)
            await review.insert(tx, item, by)
