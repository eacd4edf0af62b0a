"""What an owner or admin does to facts that are already there."""

from shoplore_common.contracts import facts as wire
from shoplore_common.contracts.base import ById, Done
from shoplore_fact_memory.facts import changes, store
from shoplore_fact_memory.facts.views import show
from shoplore_fact_memory.memory import Memory
from shoplore_fact_memory.review import store as review
from shoplore_fact_memory.sources import following
from shoplore_fact_memory.transfer import store as imports


async def correct(memory: Memory, request: wire.Correction) -> wire.Changed:
    text, redacted = await memory.redact("text", request.text)
    async with memory.changing() as tx:
        before = await changes.find(tx, request.id)
        fact = await changes.correct(tx, before, text)
        if "valid_until" in request.model_fields_set and request.valid_until != fact.valid_until:
            await changes.refuse_twin(tx, fact, text)
            fact = await store.set_end(tx, fact, request.valid_until)
        if fact != before:
            await changes.record(tx, "fact.correct", fact.id)
    return wire.Changed(fact=show(fact, memory.actor), redacted=redacted)


async def withdraw(memory: Memory, request: wire.Withdrawal) -> wire.Changed:
    reason, redacted = await memory.redact("reason", request.reason) if request.reason else (None, {})
    async with memory.changing() as tx:
        fact = await changes.find(tx, request.id)
        if await changes.withdraw(tx, [fact.number], reason):
            await changes.record(tx, "fact.withdraw", fact.id)
            fact = await changes.find(tx, request.id)
    return wire.Changed(fact=show(fact, memory.actor), redacted=redacted)


async def withdraw_by(memory: Memory, request: wire.WithdrawBy) -> wire.Withdrawn:
    async with memory.changing() as tx:
        if count := await changes.withdraw(tx, await store.added_by(tx, request.added_by)):
            await changes.record(tx, "fact.withdraw", count=count)
    return wire.Withdrawn(withdrawn=count)


async def restore(memory: Memory, request: ById) -> wire.Changed:
    async with memory.changing() as tx:
        fact = await changes.find(tx, request.id)
        if fact.withdrawn_at:
            await changes.refuse_twin(tx, fact, fact.text)
            fact = await store.restore(tx, fact)
            await changes.record(tx, "fact.restore", fact.id)
    return wire.Changed(fact=show(fact, memory.actor), redacted={})


async def erase(memory: Memory, request: ById) -> Done:
    async with memory.changing() as tx:
        fact = await changes.find(tx, request.id)
        await review.close_about(tx, [fact.number])
        await following.erase_lines(tx, fact)
        await imports.unstage(tx, await store.erase(tx, fact))
        await changes.record(tx, "fact.erase", fact.id)
    return Done()
