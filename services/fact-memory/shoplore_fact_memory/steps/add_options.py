"""Adding what a caller asked for, with its options: `visibility`, `replaces`, and dates on a duplicate."""

from collections.abc import Mapping, Sequence
from uuid import UUID

from shoplore_common.contracts.facts import NewFact
from shoplore_common.errors import Refusal
from shoplore_fact_memory.domain import visibility
from shoplore_fact_memory.domain.addition import Addition
from shoplore_fact_memory.domain.fact import Draft, Fact, source_of
from shoplore_fact_memory.domain.redacted import Redacted
from shoplore_fact_memory.domain.review import NewItem
from shoplore_fact_memory.runtime.scope import Indexes
from shoplore_fact_memory.steps import changes, conflict_check, inbox, replacements
from shoplore_fact_memory.stores import fact_writes, facts
from shoplore_fact_memory.stores.transaction import WriteTransaction


async def add(
    tx: WriteTransaction, indexes: Indexes, requests: Sequence[tuple[NewFact, Redacted]]
) -> list[Addition | Refusal]:
    """A result for each request, in order. One that is refused changes nothing, and stops no other."""
    olds = {
        old.id: old for old in await facts.by_ids(tx, {new.replaces for new, _ in requests if new.replaces})
    }
    drafts = [await _draft_or_refusal(tx, request, text, olds) for request, text in requests]
    _refuse_second_replacements([request for request, _ in requests], drafts)
    outcomes = iter(await changes.add(tx, [draft for draft in drafts if isinstance(draft, Draft)]))

    results: list[Addition | Refusal] = []
    for (request, text), draft in zip(requests, drafts, strict=True):
        outcome = draft if isinstance(draft, Refusal) else next(outcomes)
        if isinstance(outcome, Refusal):
            results.append(outcome)
            continue
        addition = Addition(outcome.fact, outcome.duplicate, text.counts)
        if outcome.duplicate:
            await _fill_in_names(tx, addition, text)
            await _update_duplicate(tx, addition, request)
        if request.replaces and request.replaces != addition.fact.id:
            await _replace(tx, addition, olds[request.replaces])
        results.append(addition)

    await _find_neighbours(tx, indexes, [each for each in results if isinstance(each, Addition)])
    return results


async def _draft_or_refusal(
    tx: WriteTransaction, request: NewFact, text: Redacted, olds: Mapping[UUID, Fact]
) -> Draft | Refusal:
    try:
        visibility.require_may_choose(tx.actor, request.visibility)
        text.refuse_records("text")
        old = await _replaceable(tx, request, text, olds.get(request.replaces)) if request.replaces else None
    except Refusal as refusal:
        return refusal
    return Draft(
        text=text.text,
        source=source_of(tx.actor),
        visibility=request.visibility or (visibility.inherited(tx.actor, old.visibility) if old else "team"),
        valid_from=request.valid_from,
        valid_until=request.valid_until,
        aliases=text.aliases,
        may_revive=old is not None and tx.actor.may_correct,
    )


def _refuse_second_replacements(requests: Sequence[NewFact], drafts: list[Draft | Refusal]) -> None:
    """Two new prices for one old one would both be live, so only the first in a batch is taken."""
    first_words: dict[UUID, str] = {}
    for place, (request, draft) in enumerate(zip(requests, drafts, strict=True)):
        if not (request.replaces and isinstance(draft, Draft)):
            continue
        if first_words.setdefault(request.replaces, draft.text) != draft.text:
            drafts[place] = Refusal("conflict", "An earlier fact in this batch already replaces that one.")


async def _replaceable(tx: WriteTransaction, request: NewFact, text: Redacted, old: Fact | None) -> Fact:
    if request.valid_until and request.valid_until < tx.today:
        raise Refusal.of_field("validUntil", "A fact whose last day has passed cannot replace another.")
    if old and old.is_live(tx.today):
        planned = await replacements.planned_replacement(tx, old)
        is_retry = planned and planned.text == text.text
        if planned and not is_retry and not replacements.starts_before(tx, request.valid_from, planned):
            raise Refusal(
                "conflict",
                f"From {planned.valid_from} another fact replaces that one. Replace the other instead.",
            )
        return old
    # A retry finds the old fact replaced by these very words already.
    replacement = await facts.find(tx, old.replacement_id) if old and old.replacement_id else None
    if old and replacement and replacement.is_live(tx.today) and replacement.text == text.text:
        return old
    if old and tx.actor.is_owner_or_admin:
        raise Refusal(
            "conflict", "The fact to replace is withdrawn or has ended. Add this without `replaces`."
        )
    raise Refusal.not_found("fact to replace")


async def _fill_in_names(tx: WriteTransaction, addition: Addition, text: Redacted) -> None:
    """A fact from before its contact was added gets the reference, or Review is asked to allow that."""
    fact, count_named = addition.fact, tx.directory.count_named
    if count_named(text.text) <= count_named(fact.text):
        return
    if tx.actor.may_correct or tx.actor.id == fact.adder_id:
        addition.fact = await fact_writes.rewrite(tx, fact, text.text)
        await tx.record_event("fact.update", fact.id)
    else:
        await inbox.open_item(tx, NewItem("proposal", [fact.number], text.text))


async def _update_duplicate(tx: WriteTransaction, addition: Addition, request: NewFact) -> None:
    fact = before = addition.fact
    last_day = request.valid_until or fact.valid_until
    # A fact that holds already is not put off by words that say so again for later.
    has_begun = (fact.valid_from or tx.today) <= tx.today
    first_day = fact.valid_from if has_begun else request.valid_from or fact.valid_from
    if first_day and last_day and first_day > last_day:
        # The date that was asked for wins over the one that the fact had.
        first_day, last_day = request.valid_from, request.valid_until
    if (first_day, last_day) != (fact.valid_from, fact.valid_until):
        if tx.actor.may_correct:
            fact = await changes.move_dates(tx, fact, first_day, last_day)
            addition.date_change = "changed"
        elif fact.is_live(tx.today):
            proposal = NewItem(
                "proposal", [fact.number], fact.text, valid_from=first_day, valid_until=last_day
            )
            addition.date_change = "proposed" if await inbox.open_item(tx, proposal) else None
    is_other_audience = request.visibility not in (None, fact.visibility)
    addition.visibility_ignored = is_other_audience and not tx.actor.is_owner_or_admin
    if request.visibility and is_other_audience and tx.actor.is_owner_or_admin:
        await fact_writes.set_visibility(tx, [fact.number], request.visibility)
        fact = await changes.get(tx, fact.id)
    if fact != before:
        addition.fact = fact
        await tx.record_event("fact.update", fact.id)


async def _replace(tx: WriteTransaction, addition: Addition, old: Fact) -> None:
    addition.replaced = old
    if old.replacement_id == addition.fact.id:
        addition.replacement = "applied"
    elif tx.actor.may_correct:
        addition.fact = await changes.replace(tx, old, addition.fact)
        addition.replacement = "applied"
    else:
        await conflict_check.flag(tx, old, addition.fact)
        addition.replacement, addition.conflicts = "proposed", [old]


async def _find_neighbours(tx: WriteTransaction, indexes: Indexes, additions: Sequence[Addition]) -> None:
    changed = [each.fact for each in additions if not each.duplicate or each.date_change == "changed"]
    repeated = [each.fact for each in additions if each.duplicate]
    checked = await conflict_check.check(tx, indexes, changed)
    nearest = await conflict_check.similar_to(tx, indexes, repeated)
    for each in additions:
        if found := (nearest if each.duplicate else checked).get(each.fact.number):
            declared = {fact.number for fact in each.conflicts}
            each.conflicts += [rival for rival in found.conflicts if rival.number not in declared]
            each.similar = found.similar
