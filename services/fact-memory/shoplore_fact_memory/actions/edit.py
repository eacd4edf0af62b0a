"""Changing facts that are already there. The gateway lets only owners, admins and trusted credentials in."""

from shoplore_common import idempotency
from shoplore_common.contracts import facts as wire
from shoplore_common.contracts.activity import MADE_VISIBLE_TO
from shoplore_common.contracts.base import ById, Done, Nothing
from shoplore_common.errors import Refusal
from shoplore_common.i18n import _
from shoplore_fact_memory.domain.fact import Fact
from shoplore_fact_memory.runtime.scope import WorkspaceScope
from shoplore_fact_memory.steps import changes, conflict_check, erasing, replacements
from shoplore_fact_memory.stores import fact_writes, facts
from shoplore_fact_memory.stores.transaction import WriteTransaction
from shoplore_fact_memory.views import facts as views


async def correct(scope: WorkspaceScope, request: wire.Correction) -> wire.Changed:
    text = await scope.redact("text", request.text)
    indexes = await scope.indexes_for_conflicts()
    async with scope.write_transaction() as tx:
        before = await changes.get(tx, request.id)
        current = scope.fill_in(before.text)
        if request.base_text is not None and current not in (request.base_text, scope.fill_in(text.text)):
            raise Refusal.of_field(
                "text", _("Someone has changed this fact since you opened it."), "conflict"
            )
        # Words that come back untouched stay as they are, even if redaction would read them otherwise now.
        is_untouched = request.text == current
        fact = await changes.correct(tx, before, before.text if is_untouched else text.text)
        if fact != before:
            await tx.record_event("fact.correct", fact.id)
            await conflict_check.check(tx, indexes, [fact])
        return await views.changed(tx, fact, {} if is_untouched else text.counts)


async def update(scope: WorkspaceScope, request: wire.FactChange) -> wire.Changed:
    if request.visibility and not scope.actor.is_owner_or_admin:
        raise Refusal("forbidden", _("Only an owner or admin who is signed in can change who sees a fact."))
    indexes = await scope.indexes_for_conflicts()
    async with scope.write_transaction() as tx:
        before = await changes.get(tx, request.id)
        if request.visibility:
            await fact_writes.set_visibility(tx, [before.number], request.visibility)
        fact = await _set_dates(tx, await changes.get(tx, request.id), request)
        redated = (fact.valid_from, fact.valid_until) != (before.valid_from, before.valid_until)
        if fact != before:
            only_redated = redated and fact.visibility == before.visibility
            detail = "dates" if only_redated else MADE_VISIBLE_TO[fact.visibility]
            await tx.record_event("fact.update", fact.id, detail=detail)
        if redated:
            await conflict_check.check(tx, indexes, [fact])
        return await views.changed(tx, fact)


async def set_visibility(scope: WorkspaceScope, request: wire.VisibilityChange) -> wire.Updated:
    async with scope.write_transaction() as tx:
        numbers = [fact.number for fact in await facts.by_ids(tx, request.ids)]
        if count := len(await fact_writes.set_visibility(tx, numbers, request.visibility)):
            await tx.record_event("fact.update", count=count, detail=MADE_VISIBLE_TO[request.visibility])
    return wire.Updated(updated=count)


async def confirm(scope: WorkspaceScope, request: ById) -> wire.Changed:
    async with scope.write_transaction() as tx:
        fact = await changes.get(tx, request.id)
        if not fact.is_live(tx.today):
            raise Refusal("conflict", _("That fact is withdrawn or has ended, so it cannot be confirmed."))
        await tx.record_event("fact.confirm", fact.id)
        return await views.changed(tx, await fact_writes.confirm(tx, fact))


async def withdraw(scope: WorkspaceScope, request: wire.Withdrawal) -> wire.Changed:
    reason = await scope.redact("reason", request.reason) if request.reason else None
    async with scope.write_transaction() as tx:
        fact = await changes.get(tx, request.id)
        if await replacements.withdraw(tx, [fact.number], reason.text if reason else None):
            await tx.record_event("fact.withdraw", fact.id)
            [fact] = await facts.by_ids(tx, [fact.id])
        return await views.changed(tx, fact, reason.counts if reason else {})


async def withdraw_by(scope: WorkspaceScope, request: wire.WithdrawBy) -> wire.Withdrawn:
    async with scope.write_transaction() as tx:
        if count := len(await replacements.withdraw(tx, await facts.numbers_added_by(tx, request.added_by))):
            await tx.record_event("fact.withdraw", count=count)
    return wire.Withdrawn(withdrawn=count)


async def restore(scope: WorkspaceScope, request: ById) -> wire.Changed:
    indexes = await scope.indexes_for_conflicts()
    async with scope.write_transaction() as tx:
        fact = await changes.get(tx, request.id)
        if fact.withdrawn_at:
            await changes.refuse_twin(tx, fact, fact.text)
            fact = await replacements.restore(tx, fact)
            await tx.record_event("fact.restore", fact.id)
            await conflict_check.check(tx, indexes, [fact])
        return await views.changed(tx, fact)


async def erase(scope: WorkspaceScope, request: ById) -> wire.Erased:
    async with scope.write_transaction() as tx:
        related = await erasing.erase(tx, await changes.get(tx, request.id))
    return wire.Erased(related=[fact.id for fact in related])


async def forget_replies(scope: WorkspaceScope, _request: Nothing) -> Done:
    """Follows an erasure on the Business page, whose lines a saved reply may quote."""
    async with scope.write_transaction(even_if_off=True) as tx:
        await idempotency.forget_replies(tx.connection, tx.workspace)
    return Done()


async def _set_dates(tx: WriteTransaction, fact: Fact, request: wire.FactChange) -> Fact:
    given = request.model_fields_set
    first_day = request.valid_from if "valid_from" in given else fact.valid_from
    last_day = request.valid_until if "valid_until" in given else fact.valid_until
    return await changes.set_dates(tx, fact, first_day, last_day)
