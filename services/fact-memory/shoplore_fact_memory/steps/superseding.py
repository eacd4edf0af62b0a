"""Putting a new fact in an old one's place, so that all else that the old one said lives on.

"A takeaway bun is £4.10" takes one price out of "Bun. Takeaway: £3.90. Eat in: £4.50". "Closed on 8 January"
takes one day out of the opening hours.
"""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from shoplore_fact_memory.domain.fact import Draft, Fact, source_of
from shoplore_fact_memory.runtime.scope import Indexes
from shoplore_fact_memory.steps import changes, conflict_check, conflict_items, replacements, waiting_items
from shoplore_fact_memory.stores import fact_writes
from shoplore_fact_memory.stores.transaction import WriteTransaction
from shoplore_fact_memory.text import merge, updates
from shoplore_fact_memory.text.redaction import RedactedText


@dataclass(frozen=True)
class Plan:
    """With neither, nothing of the old fact is left."""

    # The old row with the new value in it. The new fact takes these words.
    row: RedactedText | None = None
    # The old fact without what is out of date. It stays beside the new one.
    rest: RedactedText | None = None


def plan(old: Fact, new: Fact, language: str | None, *, may_take_row: bool = True) -> Plan:
    # A row's other values must reach the readers whom they had, and no others.
    may_take_row &= new.document_id is None and new.visibility == old.visibility
    if may_take_row and (row := whole_row(old, new.text, language, is_dated=new.is_dated)):
        return Plan(row=row)
    rest = updates.remainder(old.text, new.text, language)
    return Plan(rest=RedactedText.rearranged(rest) if rest else None)


def is_row(fact: Fact) -> bool:
    return fact.document_id is not None or updates.is_row(fact.text)


def whole_row(old: Fact, words: str, language: str | None, *, is_dated: bool = False) -> RedactedText | None:
    """For words that only change a value of a row that says more: the row as it should now read."""
    row = updates.revised(old.text, words, language, is_dated=is_dated) if is_row(old) else None
    return RedactedText.rearranged(row) if row else None


async def supersede(tx: WriteTransaction, indexes: Indexes, old: Fact, new: Fact) -> Fact:
    """Returns the fact that has the new value afterwards."""
    if await asyncio.to_thread(_was_cut_for, old, new, tx.caller.workspace.language):
        return new
    return await supersede_all(tx, indexes, [old], new)


async def supersede_all(tx: WriteTransaction, indexes: Indexes, olds: Sequence[Fact], new: Fact) -> Fact:
    plans = await asyncio.to_thread(_plans, olds, new, tx.caller.workspace.language)
    for old, planned in zip(olds, plans, strict=True):
        new = await _carry_out(tx, indexes, old, new, planned)
    return new


def _plans(olds: Sequence[Fact], new: Fact, language: str | None) -> list[Plan]:
    """The new fact can take the words of one row only."""
    plans: list[Plan] = []
    for old in olds:
        plans.append(plan(old, new, language, may_take_row=not any(each.row for each in plans)))
    return plans


async def _carry_out(tx: WriteTransaction, indexes: Indexes, old: Fact, new: Fact, planned: Plan) -> Fact:
    starts_later = new.valid_from is not None and new.valid_from > tx.today
    if planned.row == old.text:
        # The row has that value already.
        return await replacements.replace(tx, new, old)
    if _outlasts(old, new):
        return await _interrupt(tx, old, new, planned)
    if planned.row:
        new = await _take_row(tx, old, new, planned.row, starts_later=starts_later)
    elif planned.rest and starts_later:
        new = await replacements.replace(tx, old, new)
        await _carry_on(tx, old, planned.rest, new.valid_from, _own_last_day(old))
        return new
    elif planned.rest and not await changes.has_live_twin(tx, old, planned.rest):
        await reword_beside(tx, indexes, old, new, planned.rest)
        return new
    return await replacements.replace(tx, old, new)


async def reword_beside(
    tx: WriteTransaction, indexes: Indexes, old: Fact, new: Fact, words: RedactedText
) -> None:
    """Keeps both facts, and gives the old one words that no longer dispute the new one."""
    await conflict_items.close_pair(tx, old, new)
    await fact_writes.take_place(tx, old, new)
    corrected = await changes.correct(tx, old, words)
    await tx.record_event("fact.correct", old.id)
    await conflict_check.check(tx, indexes, [corrected])


def _was_cut_for(old: Fact, new: Fact, language: str | None) -> bool:
    """A retry must not go on to replace what the first try left of the old fact."""
    if not old.wordings:
        return False
    previous, _ = old.wordings[-1]
    return updates.remainder(previous, new.text, language) == old.text


async def _take_row(
    tx: WriteTransaction, old: Fact, new: Fact, row: RedactedText, *, starts_later: bool
) -> Fact:
    new = await changes.reword(tx, new, row) if row != new.text else new
    if not starts_later:
        await waiting_items.carry_over(tx, old, new)
    # Next quarter's row was copied from the old one, and must not bring the old value back.
    if later := await replacements.planned_replacement(tx, old):
        words = merge.merged(old.text, later.text, row)
        if words and words not in (later.text, row):
            await fact_writes.correct(tx, later, RedactedText.rearranged(words))
    return new


def _outlasts(old: Fact, new: Fact) -> bool:
    """Whether a fact with no end is replaced by one with an end, as a price is by a week's offer."""
    return _own_last_day(old) is None and old.replacement_id is None and _own_last_day(new) is not None


async def _interrupt(tx: WriteTransaction, old: Fact, new: Fact, planned: Plan) -> Fact:
    if planned.row:
        new = await changes.reword(tx, new, planned.row)
    new = await replacements.replace(tx, old, new)
    assert new.valid_until
    if planned.rest:
        await _carry_on(tx, old, planned.rest, new.valid_from, new.valid_until)
    resumed = await _carry_on(tx, old, old.text, new.valid_until + timedelta(days=1), None)
    await replacements.replace(tx, new, resumed)
    return await changes.get(tx, new.id)


async def _carry_on(
    tx: WriteTransaction, old: Fact, text: RedactedText, first_day: date | None, last_day: date | None
) -> Fact:
    draft = Draft(text, source_of(tx.actor), old.visibility, first_day, last_day, may_revive=True)
    carried = changes.saved_or_raise((await changes.add(tx, [draft]))[0]).fact
    # It is still that row's, so it is hidden, dropped or deleted with it.
    await fact_writes.take_place(tx, old, carried)
    return await changes.get(tx, carried.id)


def _own_last_day(fact: Fact) -> date | None:
    last_day = fact.own_last_day or fact.valid_until
    return None if last_day == date.max else last_day
