"""The facts of a prompt: all that the caller may see if they fit, else the best, and where the rest is."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from uuid import UUID
from zoneinfo import ZoneInfo

from shoplore_common.contracts import facts as wire
from shoplore_fact_memory.domain import precedence, prompt
from shoplore_fact_memory.domain.fact import Fact
from shoplore_fact_memory.domain.reading import Entry
from shoplore_fact_memory.runtime.scope import WorkspaceScope
from shoplore_fact_memory.stores import facts, placed_facts
from shoplore_fact_memory.stores.transaction import Transaction
from shoplore_fact_memory.text.search import Hits, Index
from shoplore_fact_memory.views.entries import EntryWriter
from shoplore_fact_memory.views.notes import Notes

_MAX_FACTS = 10_000
# The bytes of a line such as `- "Tea: £2"`, which bounds how many facts could fit.
_SHORTEST_LINE = 12
# Few lines are shorter than this. It bounds how many are tried when they cannot all fit.
_SHORT_LINE = 30
# Of the room, what the list of documents that are not given whole may take.
_SHARE_FOR_MISSING = 0.15


async def recall(scope: WorkspaceScope, request: wire.Recall) -> wire.Recalled:
    limit = min(request.room // _SHORT_LINE + 1, _MAX_FACTS)
    async with scope.read_transaction(snapshot=True) as tx:
        total = await facts.count_live(tx)
        may_all_fit = total <= min(request.room_for_all // _SHORTEST_LINE, _MAX_FACTS)
        if may_all_fit or not request.query:
            labels = await _labels(scope, tx)
            newest = await _entries(scope, tx, await facts.newest_live(tx, limit))
            # If the newest alone are too long, the others need not be read.
            if may_all_fit and prompt.size(fact.line for fact, *_ in newest) <= request.room_for_all + 1:
                every = newest
                if total > limit:
                    every = await _entries(scope, tx, await facts.newest_live(tx, total))
                text = prompt.write(_oldest_document_first(every, list(labels)), labels)
                if len(text.encode()) <= request.room_for_all:
                    return wire.Recalled(text=text, given=total, omitted=0, total=total)
            if not request.query:
                text, given = await _best(tx, newest, labels, request.room)
                return wire.Recalled(text=text, given=len(given), omitted=total - len(given), total=total)
    return await _recall_by_search(scope, request, limit)


async def _recall_by_search(scope: WorkspaceScope, request: wire.Recall, limit: int) -> wire.Recalled:
    # Outside a transaction, since loading an index takes a connection of its own.
    hits = await _search(scope, request.query or "", limit)
    numbers = [hit.key for hit in hits]
    async with scope.read_transaction(snapshot=True) as tx:
        total, labels = await facts.count_live(tx), await _labels(scope, tx)
        ranked = await _entries(scope, tx, await facts.live_by_numbers(tx, numbers))
        text, given = await _best(tx, ranked, labels, request.room)
    omitted = hits.total - len(given.intersection(numbers))
    return wire.Recalled(text=text, given=len(given), omitted=omitted, total=total)


async def _best(
    tx: Transaction, ranked: Sequence[Sequence[Entry]], labels: prompt.Labels, room: int
) -> tuple[str, set[int]]:
    """The text of those that fit, and their numbers."""
    reserved = prompt.size(prompt.missing(labels, labels, int(room * _SHARE_FOR_MISSING)))
    chosen = prompt.fit(ranked, labels, room - reserved)
    given = {entry.number for entry in chosen}
    unfinished = await placed_facts.documents_with_rows(tx, besides=given) if labels else []
    in_part = [id_ for id_, _, _ in unfinished]
    # Those of which something is given are named first, since they could be taken for whole.
    begun = {entry.document_id for entry in chosen}
    missing = prompt.missing(sorted(in_part, key=lambda id_: id_ not in begun), labels, reserved)
    return "\n".join(filter(None, [prompt.write(chosen, labels, in_part), *missing])), given


async def _search(scope: WorkspaceScope, query: str, limit: int) -> Hits:
    search = partial(Index.search, query=query, limit=limit, today=scope.workspace.today())
    return await (await scope.index()).use(search, characters=len(query))


async def _labels(scope: WorkspaceScope, tx: Transaction) -> prompt.Labels:
    zone = ZoneInfo(scope.workspace.timezone)
    return {
        id_: prompt.DocumentLabel(scope.fill_in(name), updated_at.astimezone(zone).date())
        for id_, name, updated_at in await placed_facts.documents_with_rows(tx)
    }


async def _entries(scope: WorkspaceScope, tx: Transaction, ranked: Sequence[Fact]) -> list[list[Entry]]:
    """Each fact's line, once for each document that it stands in, followed by the notes that qualify it."""
    placed = await placed_facts.by_numbers(tx, [fact.number for fact in ranked])
    notes = await Notes.load(tx, {row.document_id for row in placed})
    writer = await EntryWriter.load(tx, [*placed, *notes], ranked, inbox_is_empty=not scope.state.open_items)
    by_number: defaultdict[int, list[list[Entry]]] = defaultdict(list)
    notes_by_section: dict[UUID, list[Entry]] = {}
    for row in placed:
        if row.section_id not in notes_by_section:
            qualifying = notes.qualifying(row, writer.sections)
            notes_by_section[row.section_id] = list(map(writer.in_document, qualifying))
        by_number[row.number].append([writer.in_document(row), *notes_by_section[row.section_id]])
    return [
        group
        for fact in precedence.settle(ranked, writer.view.conflicts)
        for group in by_number[fact.number] or [[writer.on_its_own(fact)]]
    ]


def _oldest_document_first(groups: Sequence[Sequence[Entry]], newest_first: Sequence[UUID]) -> list[Entry]:
    rank: dict[UUID | None, int] = {id_: place for place, id_ in enumerate(newest_first)}
    # A note is a fact too, and has a group of its own.
    return sorted((fact for fact, *_ in groups), key=lambda entry: -rank.get(entry.document_id, 0))
