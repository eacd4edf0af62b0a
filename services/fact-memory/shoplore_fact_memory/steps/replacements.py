"""Keeps a replaced fact in step with its replacement, so that on any day exactly one of them holds.

"£7.50", replaced by "£7.90" from 1 February, ends on 31 January. If the new fact is postponed, that end moves
with it. If the new fact is withdrawn or erased before it starts, "£7.50" continues.
"""

from collections.abc import Collection
from datetime import date, timedelta

from shoplore_fact_memory.domain.fact import Fact
from shoplore_fact_memory.steps import conflict_check, conflict_items
from shoplore_fact_memory.stores import fact_writes, facts
from shoplore_fact_memory.stores.transaction import Transaction, WriteTransaction
from shoplore_fact_memory.text.redaction import RedactedText


async def replace(tx: WriteTransaction, old: Fact, new: Fact) -> Fact:
    """Withdraws `old`, or ends it on the eve of `new` if that starts on a later day. Returns `new` afresh."""
    # Either may have changed earlier in this transaction.
    old, new = await _reload(tx, old), await _reload(tx, new)
    planned = await planned_replacement(tx, old)
    if planned and planned.id != new.id:
        if not starts_before(tx, new.valid_from, planned):
            # By that day `old` has ended, so the real rival is its planned replacement.
            await conflict_check.flag(tx, planned, new)
            return new
        # "£7.70 from today" comes between "£7.50" and "£7.90 from 1 February".
        await replace(tx, new, planned)
    await _hand_over(tx, old, new)
    return await _reload(tx, new)


async def planned_replacement(tx: Transaction, fact: Fact) -> Fact | None:
    """The fact that takes over when this one ends."""
    planned = await facts.find(tx, fact.replacement_id) if fact.own_last_day and fact.replacement_id else None
    return planned if planned and planned.is_live(tx.today) and not planned.overlaps(fact) else None


def starts_before(tx: Transaction, first_day: date | None, planned: Fact) -> bool:
    return max(first_day or tx.today, tx.today) < (planned.valid_from or tx.today)


async def withdraw(
    tx: WriteTransaction,
    numbers: Collection[int],
    reason: RedactedText | None = None,
    *,
    by_source: bool = False,
) -> list[int]:
    """Returns the numbers of those that were not withdrawn already."""
    if withdrawn := await fact_writes.withdraw(tx, numbers, reason, by_source=by_source):
        await conflict_items.release(tx, withdrawn)
        for old in await facts.replaced_by(tx, withdrawn):
            # A price that has ended stays ended: withdrawing today's price does not bring back last year's.
            if old.own_last_day and old.valid_until and old.valid_until >= tx.today:
                await _continue(tx, old)
    return withdrawn


async def restore(tx: WriteTransaction, fact: Fact) -> Fact:
    """Brings a withdrawn fact back. What it was going to replace ends for it again."""
    fact = await fact_writes.restore(tx, fact)
    for old in await facts.formerly_replaced_by(tx, fact.number):
        if old.is_live(tx.today) and fact.is_live(tx.today):
            fact = await replace(tx, old, fact)
    return fact


async def follow_new_start(tx: WriteTransaction, moved: Fact) -> None:
    """Moves the end of each fact that `moved` replaces to the eve of its new first day."""
    if not moved.is_live(tx.today):
        return
    for old in await facts.replaced_by(tx, [moved.number]):
        if old.own_last_day:
            await _hand_over(tx, old, moved)
        elif _eve_to_end_on(tx, old, moved) and not old.withdrawn_by_source:
            # It was withdrawn for a replacement that now turns out to start later.
            await _hand_over(tx, await fact_writes.restore(tx, old), moved)


async def follow_new_end(tx: WriteTransaction, before: Fact, last_day: date | None) -> None:
    """The usual price comes back the day after an offer ends, wherever that end is moved to."""
    resumed = await planned_replacement(tx, before)
    interrupted = await facts.replaced_by(tx, [before.number]) if resumed else []
    if not (resumed and any(old.fingerprint == resumed.fingerprint for old in interrupted)):
        return
    if last_day and last_day < (resumed.valid_until or date.max):
        await fact_writes.set_dates(tx, resumed, last_day + timedelta(days=1), resumed.valid_until)
        await tx.record_event("fact.update", resumed.id, detail="dates")
    elif await withdraw(tx, [resumed.number]):
        await tx.record_event("fact.withdraw", resumed.id)


async def _hand_over(tx: WriteTransaction, old: Fact, new: Fact) -> None:
    own_last_day = old.own_last_day or old.valid_until or date.max
    if eve := _eve_to_end_on(tx, old, new):
        await fact_writes.plan_replacement(tx, old, new, min(eve, own_last_day), own_last_day)
        await conflict_items.close_pair(tx, old, new)
        await tx.record_event("fact.update", old.id, detail="dates")
    else:
        await fact_writes.set_replacement(tx, old, new)
        if await withdraw(tx, [old.number]):
            await tx.record_event("fact.withdraw", old.id)


def _eve_to_end_on(tx: Transaction, old: Fact, new: Fact) -> date | None:
    """The day before `new` starts. None if `old` has no day left before then, and is to be withdrawn."""
    has_ended = bool(old.own_last_day and old.valid_until and old.valid_until < tx.today)
    if new.valid_from is None or new.valid_from == date.min or (new.valid_from <= tx.today and not has_ended):
        return None
    eve = new.valid_from - timedelta(days=1)
    return eve if (old.valid_from or eve) <= eve else None


async def _continue(tx: WriteTransaction, old: Fact) -> None:
    """Gives `old` its own last day back, or hands it over to whatever was to come after its replacement."""
    following = await _next_in_line(tx, old)
    old = await fact_writes.call_off_replacement(tx, old)
    if following:
        await _hand_over(tx, old, following)
    else:
        await tx.record_event("fact.update", old.id, detail="dates")
    # It now holds on days on which it did not, and another price may have been added for those.
    await conflict_check.check(tx, {}, [await _reload(tx, old)])


async def _next_in_line(tx: Transaction, old: Fact) -> Fact | None:
    """Follows the replacements past those that are withdrawn."""
    seen, next_id = {old.id}, old.replacement_id
    while next_id and next_id not in seen and (fact := await facts.find(tx, next_id)):
        if fact.is_live(tx.today):
            return fact
        seen.add(next_id)
        next_id = fact.replacement_id
    return None


async def _reload(tx: Transaction, fact: Fact) -> Fact:
    return await facts.find(tx, fact.id) or fact
