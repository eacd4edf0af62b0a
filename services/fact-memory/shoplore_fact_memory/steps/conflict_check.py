"""The one check for conflicts, run whenever a fact's words become live. It changes no fact.

A pair is looked for in the index of its more private fact. So what a caller sees flagged never depends on
facts that are hidden from it. What cannot be checked now is marked, for `actions/background_check`.
"""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from uuid import UUID

from shoplore_common import private_words
from shoplore_common.fairness import taking_turns
from shoplore_common.identity import VISIBILITIES, Visibility, readable_with
from shoplore_fact_memory.domain.fact import Fact
from shoplore_fact_memory.domain.review import ReviewItem
from shoplore_fact_memory.domain.visibility import most_private
from shoplore_fact_memory.runtime.index_cache import SharedIndex
from shoplore_fact_memory.runtime.scope import Indexes
from shoplore_fact_memory.steps import conflict_items
from shoplore_fact_memory.stores import facts, pending_checks
from shoplore_fact_memory.stores.transaction import WriteTransaction
from shoplore_fact_memory.text.search import Index

_SIMILAR = 5
# A document's own rows are the nearest to each of them, so more are needed to get past those.
_NEIGHBOURS_OF_A_ROW = 15
# So that one new fact cannot fill the inbox.
_MAX_RIVALS = 3
# More than these would hold the workspace's lock for too long.
_MAX_CHECKED_NOW = 500
_MAX_UNINDEXED = 200


@dataclass
class Findings:
    # The nearest live facts, best first.
    similar: list[Fact] = field(default_factory=list)
    conflicts: list[Fact] = field(default_factory=list)


async def check(tx: WriteTransaction, indexes: Indexes, changed: Sequence[Fact]) -> dict[int, Findings]:
    """Opens a review item for each conflict. Returns what was found for each fact, by its number."""
    findings, opened = defaultdict[int, Findings](Findings), dict[UUID, ReviewItem]()
    waiting = [fact for fact in changed if _can_conflict(tx, fact)]
    for tier in VISIBILITIES:
        if not (due := [fact for fact in waiting if _is_due(tx, fact, tier)]):
            continue
        neighbours = await _neighbours(tx, indexes.get(tier), tier, due)
        if neighbours is None:
            await pending_checks.add(tx, due, tier)
            deferred = {fact.number for fact in due}
            waiting = [fact for fact in waiting if fact.number not in deferred]
            continue
        async for fact, near in taking_turns(zip(due, neighbours, strict=True)):
            candidates = [
                other
                for other in near
                if most_private(fact.visibility, other.visibility) == tier
                and not _are_cost_and_price(fact, other)
            ]
            rivals = (await conflict_items.rivals(tx, fact, candidates))[:_MAX_RIVALS]
            findings[fact.number].similar = near[:_SIMILAR]
            findings[fact.number].conflicts += rivals
            for rival in rivals:
                if item := await conflict_items.raise_pair(tx, rival, fact):
                    opened[item.id] = item
    await _record(tx, list(opened.values()))
    return findings


async def similar_to(tx: WriteTransaction, indexes: Indexes, known: Sequence[Fact]) -> dict[int, Findings]:
    """The nearest live facts alone, for facts that were there already."""
    tier = tx.actor.clearance
    neighbours = await _neighbours(tx, indexes.get(tier), tier, known) if known else None
    return {
        fact.number: Findings(near[:_SIMILAR]) for fact, near in zip(known, neighbours or (), strict=False)
    }


async def flag(tx: WriteTransaction, old: Fact, new: Fact) -> None:
    """Opens a conflict that a writer has pointed out."""
    if item := await conflict_items.raise_pair(tx, old, new, declared=True):
        await _record(tx, [item])


def _can_conflict(tx: WriteTransaction, fact: Fact) -> bool:
    return fact.source != "system" and fact.is_live(tx.today)


def _are_cost_and_price(one: Fact, other: Fact) -> bool:
    """ "An oil change costs us £23", for owners, is no rival of the £60 that customers are told."""
    wider, narrower = sorted((one, other), key=lambda fact: VISIBILITIES.index(fact.visibility))
    if wider.visibility == narrower.visibility:
        return False
    return bool(private_words.find(narrower.text)) and not private_words.find(wider.text)


def _is_due(tx: WriteTransaction, fact: Fact, tier: Visibility) -> bool:
    """Whether the fact has to be checked against the facts of this visibility."""
    first = most_private(fact.visibility, fact.unchecked_from or "public")
    return tier == first or (first in readable_with(tier) and tx.state.index_tier(tier) == tier)


async def _neighbours(
    tx: WriteTransaction, shared: SharedIndex | None, tier: Visibility, due: Sequence[Fact]
) -> list[list[Fact]] | None:
    """For each fact, the few live ones that are most like it. None if they cannot be found now."""
    if tier not in readable_with(tx.actor.clearance) or len(due) > _MAX_CHECKED_NOW:
        return None
    # The index lacks what was written between its last update and this transaction's lock.
    indexed, unindexed = shared.version if shared else -1, list[Fact]()
    if indexed < tx.version - 1:
        unindexed = await facts.live_between(tx, indexed, tx.version, _MAX_UNINDEXED + 1)
    if len(unindexed) > _MAX_UNINDEXED:
        return None

    texts = [tx.directory.searchable(fact.text, tier) for fact in due]
    numbers: list[list[int]] = []
    async for fact, text in taking_turns(zip(due, texts, strict=True)):
        # One more than is needed, since a fact that is in the index finds itself.
        search = partial(
            Index.neighbours, text=text, limit=_NEIGHBOURS_OF_A_ROW if fact.peer_group else _SIMILAR + 1
        )
        numbers.append(await shared.use(search, characters=len(text)) if shared else [])
    if all(fact.unchecked_from for fact in due):
        # They waited for this check, so nobody is shown what is similar, and only a rival matters.
        unindexed = [f for f in unindexed if tier in (f.visibility, *(fact.visibility for fact in due))]
    # A file's rows are no rivals of each other, and those that waited are in the index or in `unindexed`.
    if unindexed or (len(due) > 1 and not all(fact.peer_group or fact.unchecked_from for fact in due)):
        others = {f.number: tx.directory.searchable(f.text, tier) for f in unindexed if _is_in(tier, f)}
        recent = await asyncio.to_thread(_recent_neighbours, tx, others, due, texts)
    else:
        recent = [[] for _ in due]

    found = await facts.by_numbers(tx, {number for each in (*numbers, *recent) for number in each})
    return [
        _usable(tx, fact, tier, [found[n] for n in older if n in found])[:_SIMILAR]
        + _usable(tx, fact, tier, [found[n] for n in newer if n in found and n not in older])
        for fact, older, newer in zip(due, numbers, recent, strict=True)
    ]


def _recent_neighbours(
    tx: WriteTransaction, unindexed: dict[int, str], due: Sequence[Fact], texts: Sequence[str]
) -> list[list[int]]:
    """The shared index must not hear of uncommitted facts, so they get an index of their own."""
    entries = ((number, text, False) for number, text in unindexed.items())
    index, neighbours = Index.build(entries, tx.caller.workspace.language), []
    for fact, text in zip(due, texts, strict=True):
        neighbours.append(index.neighbours(text, limit=_SIMILAR))
        index.put(fact.number, text)
    return neighbours


def _usable(tx: WriteTransaction, fact: Fact, tier: Visibility, near: Sequence[Fact]) -> list[Fact]:
    return [
        other
        for other in near
        if other.number != fact.number
        and not conflict_items.share_a_source(fact, other)
        and _can_conflict(tx, other)
        and _is_in(tier, other)
    ]


def _is_in(tier: Visibility, fact: Fact) -> bool:
    return fact.visibility in readable_with(tier)


async def _record(tx: WriteTransaction, opened: Sequence[ReviewItem]) -> None:
    if len(opened) == 1:
        await tx.record_event("review.conflict", opened[0].id)
    elif opened:
        await tx.record_event("review.conflict", count=len(opened))
