"""Reading facts: by id, as a list, and by search."""

from collections.abc import Sequence
from datetime import datetime

from pydantic import TypeAdapter

from shoplore_common.contracts import facts as wire
from shoplore_common.contracts.base import NOTE, ById
from shoplore_common.contracts.paging import Instant, Pager, Serial
from shoplore_fact_memory.domain import precedence
from shoplore_fact_memory.domain.fact import Fact
from shoplore_fact_memory.runtime.scope import WorkspaceScope
from shoplore_fact_memory.steps import changes
from shoplore_fact_memory.stores import fact_lists, facts, placed_facts
from shoplore_fact_memory.stores.transaction import Transaction
from shoplore_fact_memory.text.search import Hits, Index
from shoplore_fact_memory.views import groups, passages
from shoplore_fact_memory.views.facts import FactView

_BY_ARRIVAL = Pager[tuple[datetime, int]](
    TypeAdapter(tuple[Instant, Serial]), lambda fact: (fact.created_at, fact.number)
)
# Hits past the limit that are read too, in case one takes precedence over a hit within it.
_SPARE_HITS = 10


async def get(scope: WorkspaceScope, request: ById) -> wire.ShownFact:
    async with scope.read_transaction() as tx:
        fact = await changes.get(tx, request.id)
        view = await _view(scope, tx, [fact])
        placed = await placed_facts.by_numbers(tx, [fact.number] if fact.document_id else [])
    section = next((row.section_id for row in placed if row.document_id == fact.document_id), None)
    return wire.ShownFact(**view.fields(fact), section_id=section, note=NOTE)


async def list_facts(scope: WorkspaceScope, request: wire.ListFacts) -> wire.Facts:
    start = _BY_ARRIVAL.start(request)
    async with scope.read_transaction() as tx:
        sections = None
        if request.document_id and request.section_id:
            sections = (await placed_facts.section_tree(tx, request.document_id)).within(request.section_id)
        page, cursor = _BY_ARRIVAL.cut(await fact_lists.page(tx, request, sections, start), request)
        view = await _view(scope, tx, page)
        counted = await groups.of_list(tx, request) if request.groups else None
    listed = wire.Facts(facts=list(map(view.show, page)), next_cursor=cursor, note=NOTE)
    if counted is not None:
        listed.groups = counted
    return listed


async def search(scope: WorkspaceScope, request: wire.Search) -> wire.Hits:
    needed = request.limit + _SPARE_HITS if scope.state.open_items else request.limit
    today = scope.workspace.today()

    def find(index: Index) -> tuple[Hits, list[str]]:
        hits = index.search(request.query, also=request.also, limit=needed, today=today)
        return hits, index.unmatched(request.query, today=today)

    shared = await scope.index()
    # Taken before the facts are read, so that nothing is put into it that is older than its index.
    excerpts = shared.excerpts(scope.actor.clearance)
    characters = len(request.query) + sum(map(len, request.also))
    hits, unmatched = await shared.use(find, characters=characters)
    matched = {hit.key: list(hit.matched) for hit in hits}
    shown, around = list[dict[str, object]](), list[wire.Passage]()
    if hits:
        async with scope.read_transaction() as tx:
            found = await facts.live_by_numbers(tx, list(matched))
            view = await _view(scope, tx, found)
            ranked = precedence.settle(found, view.conflicts)[: request.limit]
            around = await passages.of_hits(tx, ranked, excerpts, inbox_is_empty=not scope.state.open_items)
        shown = [view.fields(fact) | {"matched": matched[fact.number]} for fact in ranked]
    return wire.Hits(
        facts=shown,
        total=hits.total,
        passages=around,
        unmatched=unmatched,
        today=today,
        timezone=scope.workspace.timezone,
        note=NOTE,
    )


async def _view(scope: WorkspaceScope, tx: Transaction, shown: Sequence[Fact]) -> FactView:
    return await FactView.load(tx, shown, inbox_is_empty=not scope.state.open_items)
