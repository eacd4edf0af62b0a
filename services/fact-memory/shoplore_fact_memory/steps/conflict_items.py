"""Conflicts in Review. One subject is one item, however many values were given for it."""

import asyncio
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar

from shoplore_common.contracts.base import By
from shoplore_common.fairness import taking_turns
from shoplore_common.identity import Visibility
from shoplore_fact_memory.domain.fact import Fact
from shoplore_fact_memory.domain.review import MAX_FACTS_IN_CONFLICT, NewItem, ReviewItem
from shoplore_fact_memory.domain.visibility import most_private
from shoplore_fact_memory.stores import facts, review
from shoplore_fact_memory.stores.transaction import Transaction, WriteTransaction
from shoplore_fact_memory.text import updates
from shoplore_fact_memory.text.conflicts import conflicting

T = TypeVar("T")

# Comparing more text than this could hold up the event loop.
_MAX_INLINE_CHARACTERS = 1500
# A newcomer to a conflict is compared with this many of its latest facts.
_COMPARED_MEMBERS = 3


def share_a_source(one: Fact, other: Fact) -> bool:
    """The rows of one file, or the lines of the brief, were written together, so they never conflict.

    A row and what stands in for part of it were not.
    """
    if (one.stands_in_for or one.number) == (other.stands_in_for or other.number):
        return False
    return (
        one.source == other.source == "brief"
        or (one.peer_group is not None and one.peer_group == other.peer_group)
        or (one.document_id is not None and one.document_id == other.document_id)
    )


async def rivals(tx: Transaction, fact: Fact, candidates: Sequence[Fact]) -> list[Fact]:
    """Those that the fact contradicts, in their order."""
    others = {
        other.number: other
        for other in candidates
        if other.number != fact.number and other.overlaps(fact) and not share_a_source(fact, other)
    }
    if not others:
        return []
    texts = {number: other.text for number, other in others.items()}
    compare = partial(conflicting, fact.text, texts, tx.caller.workspace.language)
    return [others[number] for number in await _compare(compare, [fact, *others.values()])]


async def raise_pair(
    tx: WriteTransaction, old: Fact, new: Fact, *, declared: bool = False, reopens: ReviewItem | None = None
) -> ReviewItem | None:
    """Returns the item that now holds both. None if it held them already, or the inbox is full."""
    items, found = await review.about_with_facts(tx, {old.number: old, new.number: new})
    # Only items for the same readers are joined. Otherwise a hidden fact would link two that are not.
    audience = most_private(old.visibility, new.visibility)
    items = [item for item in items if item.kind == "conflict" and _audience_of(item, found) == audience]
    for item in items:
        if old.number in item.facts and new.number in item.facts:
            if declared and not item.declared:
                await review.update(tx, replace(item, declared=True))
            return None
    if not (
        on_subject := [
            item
            async for item in taking_turns(items)
            if await _is_on_subject(tx, item, found, old, new, declared=declared)
        ]
    ):
        if reopens:
            return await review.insert(tx, reopens, By(kind=reopens.adder_kind, id=reopens.adder_id))
        return await review.insert(tx, NewItem("conflict", [old.number, new.number], declared=declared))

    members = {number: found[number] for item in on_subject for number in item.facts}
    members |= {old.number: old, new.number: new}
    joined = replace(
        on_subject[0],
        facts=sorted(members, key=lambda number: (members[number].updated_at, number)),
        declared=declared or any(item.declared for item in on_subject),
    )
    await review.update(tx, joined)
    await review.close(tx, [item.id for item in on_subject[1:]])
    return joined


async def recheck(tx: WriteTransaction, numbers: Sequence[int]) -> None:
    """Judges again the conflicts that name these facts, and lets go of each fact that contradicts no other.

    A conflict that a writer pointed out stays, since the check may never have seen it.
    """
    for item in await review.about(tx, numbers):
        if item.kind != "conflict" or item.declared:
            continue
        found = await facts.by_numbers(tx, item.facts)
        if len(found) == len(item.facts):
            disputed = await _disputed(tx, list(found.values()))
            await _keep_only(tx, item, [number for number in item.facts if number in disputed])


async def release(tx: WriteTransaction, ended: Sequence[int]) -> None:
    """Closes what waits about these facts. The others in their conflicts may then all agree."""
    others = {number for item in await review.about(tx, ended) for number in item.facts} - set(ended)
    await review.close_about(tx, ended)
    await recheck(tx, list(others))


async def close_pair(tx: WriteTransaction, old: Fact, new: Fact) -> None:
    """For `old` that ends before `new` starts: it is no longer a rival."""
    for item in await review.about(tx, [old.number]):
        if item.kind == "conflict" and new.number in item.facts:
            await _keep_only(tx, item, [number for number in item.facts if number != old.number])


async def judge_again(tx: WriteTransaction) -> None:
    """Holds an earlier release's pairs to today's rule, and joins those that are on one subject."""
    items = await review.of_kind(tx, "conflict")
    found = await facts.by_numbers(tx, {number for item in items for number in item.facts})
    await review.close(tx, [item.id for item in items])
    async for item in taking_turns(items):
        old, new = (found[number] for number in item.facts)
        if item.declared or await rivals(tx, new, [old]):
            await raise_pair(tx, old, new, declared=item.declared, reopens=item)


def _audience_of(item: ReviewItem, found: Mapping[int, Fact]) -> Visibility | None:
    """Who may see all of its facts. None if the caller may not."""
    visible = [found[number].visibility for number in item.facts if number in found]
    return most_private(*visible) if len(visible) == len(item.facts) else None


async def _is_on_subject(
    tx: Transaction, item: ReviewItem, found: Mapping[int, Fact], old: Fact, new: Fact, *, declared: bool
) -> bool:
    """For an item that holds one of the pair: whether the other is on the subject of a second of its facts.

    One link is not enough. A row's two prices are two subjects, and keeping one fact withdraws all the
    others, so a single wrong guess must not bring a stranger in.
    """
    if len(item.facts) >= MAX_FACTS_IN_CONFLICT:
        return False
    inside, outside = (old, new) if old.number in item.facts else (new, old)
    language = tx.caller.workspace.language
    if declared and item.declared and not updates.says_several_things(inside.text, language):
        return True
    others = [found[number] for number in item.facts if number != inside.number][-_COMPARED_MEMBERS:]
    return bool(await rivals(tx, outside, others)) or await _compare(
        lambda: any(updates.repeats(outside.text, other.text, language) for other in others),
        [outside, *others],
    )


async def _compare(comparison: Callable[[], T], compared: Iterable[Fact]) -> T:
    is_quick = sum(len(fact.text) for fact in compared) <= _MAX_INLINE_CHARACTERS
    return comparison() if is_quick else await asyncio.to_thread(comparison)


async def _disputed(tx: Transaction, members: Sequence[Fact]) -> set[int]:
    disputed: set[int] = set()
    async for fact in taking_turns(members):
        if fact.number not in disputed and (found := await rivals(tx, fact, members)):
            disputed |= {fact.number, *(rival.number for rival in found)}
    return disputed


async def _keep_only(tx: WriteTransaction, item: ReviewItem, numbers: list[int]) -> None:
    if len(numbers) < 2:
        await review.close(tx, [item.id])
    elif numbers != item.facts:
        await review.update(tx, replace(item, facts=numbers))
