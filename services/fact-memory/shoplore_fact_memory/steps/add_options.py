"""Adding what a caller asked for, with its options: `visibility`, `replaces`, and dates on a duplicate."""

import asyncio
from collections.abc import Mapping, Sequence
from uuid import UUID

from shoplore_common.contracts.activity import MADE_VISIBLE_TO
from shoplore_common.contracts.facts import NewFact
from shoplore_common.errors import Refusal
from shoplore_common.fairness import taking_turns
from shoplore_common.i18n import _
from shoplore_fact_memory.domain import visibility
from shoplore_fact_memory.domain.addition import Addition
from shoplore_fact_memory.domain.fact import Draft, Fact, source_of
from shoplore_fact_memory.domain.redacted import Redacted
from shoplore_fact_memory.domain.review import NewItem
from shoplore_fact_memory.runtime.scope import Indexes
from shoplore_fact_memory.steps import audience, changes, conflict_check, inbox, replacements, superseding
from shoplore_fact_memory.stores import fact_writes, facts
from shoplore_fact_memory.stores.transaction import WriteTransaction
from shoplore_fact_memory.text import updates
from shoplore_fact_memory.text.lexical import writes_month_first
from shoplore_fact_memory.text.redaction import RedactedText

_UNCLEAR = _(
    "That fact holds several prices, and the new words do not say which one changes. "
    "Name it as the fact does, or correct the whole fact."
)


async def add(
    tx: WriteTransaction, indexes: Indexes, requests: Sequence[tuple[NewFact, Redacted]]
) -> list[Addition | Refusal]:
    """A result for each request, in order. One that is refused changes nothing, and stops no other."""
    olds = {
        old.id: old
        for old in await facts.by_ids(tx, {new.replaces for new, _words in requests if new.replaces})
    }
    requests = [
        (_with_stated_days(tx, request, text.text, olds), text)
        async for request, text in taking_turns(requests)
    ]
    drafts = [await _draft_or_refusal(tx, request, text, olds) for request, text in requests]
    _refuse_second_replacements([request for request, _words in requests], drafts)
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
        old = olds[request.replaces] if request.replaces else None
        if old and old.id != addition.fact.id:
            await _replace(tx, indexes, addition, old, inherits=request.visibility in (None, "public"))
        if _is_for_customers(tx, request, addition, old):
            addition.publication_proposed = await audience.offer_to_customers(tx, addition.fact)
        results.append(addition)

    await _find_neighbours(tx, indexes, [each for each in results if isinstance(each, Addition)])
    return results


def _with_stated_days(
    tx: WriteTransaction, request: NewFact, text: str, olds: Mapping[UUID, Fact]
) -> NewFact:
    """Fills in the dates that the words give, so that "£35 from 1 March" does not become today's price."""
    workspace, old = tx.caller.workspace, olds.get(request.replaces) if request.replaces else None
    month_first = writes_month_first(workspace.language, workspace.country, workspace.timezone)
    first, last = updates.stated_days(text, workspace.language, tx.today, month_first=month_first)
    if old is None:
        # A fact that ends may be a season, which comes round again and must not expire.
        applies = first is not None and first > tx.today and last is None
    else:
        applies = bool(first or last) and not updates.is_about_dates(old.text, workspace.language, tx.today)
    first, last = request.valid_from or first, request.valid_until or last
    if not applies or (first and last and first > last):
        return request
    return request.model_copy(update={"valid_from": first, "valid_until": last})


async def _draft_or_refusal(
    tx: WriteTransaction, request: NewFact, text: Redacted, olds: Mapping[UUID, Fact]
) -> Draft | Refusal:
    try:
        visibility.require_may_ask(tx.actor, request.visibility)
        text.refuse_records("text")
        old = olds.get(request.replaces) if request.replaces else None
        words = await _as_replacement(tx, request, text.text, old) if request.replaces else text.text
    except Refusal as refusal:
        return refusal
    return Draft(
        text=words,
        source=source_of(tx.actor),
        visibility=visibility.of_new_fact(tx.actor, request.visibility, old.visibility if old else None),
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
            drafts[place] = Refusal("conflict", _("An earlier fact in this batch already replaces that one."))


async def _as_replacement(
    tx: WriteTransaction, request: NewFact, words: RedactedText, old: Fact | None
) -> RedactedText:
    """Refuses a replacement that cannot be made. A retry gets the words that its first try was saved with."""
    if request.valid_until and request.valid_until < tx.today:
        raise Refusal.of_field("validUntil", _("A fact whose last day has passed cannot replace another."))
    replacement = await facts.find(tx, old.replacement_id) if old and old.replacement_id else None
    if replacement and replacement.is_live(tx.today) and _was_added_as(tx, replacement, words, old):
        return replacement.text
    if old and not old.is_live(tx.today) and tx.actor.is_owner_or_admin:
        raise Refusal(
            "conflict",
            _("The fact to replace is withdrawn or has ended. Add this as a new fact.").for_programs(
                "The fact to replace is withdrawn or has ended. Add this without `replaces`."
            ),
        )
    if not (old and old.is_live(tx.today)):
        raise Refusal.not_found("fact to replace", _("The fact to replace is no longer in your memory."))
    planned = await replacements.planned_replacement(tx, old)
    if planned and not replacements.starts_before(tx, request.valid_from, planned):
        raise Refusal(
            "conflict",
            _(
                "From %(day)s another fact replaces that one. Replace the other instead.",
                day=planned.valid_from or tx.today,
            ).for_programs(
                f"From {planned.valid_from} another fact replaces that one. Replace the other instead."
            ),
        )
    if superseding.is_row(old) and await asyncio.to_thread(
        updates.is_unclear, old.text, words, tx.caller.workspace.language
    ):
        raise Refusal.of_field("text", _UNCLEAR)
    return words


def _was_added_as(tx: WriteTransaction, replacement: Fact, words: str, old: Fact | None) -> bool:
    """A fact that changed one value of a row took the whole row's words, and has its own as a wording."""
    if replacement.text == words:
        return True
    if old is None or [text for text, _at in replacement.wordings or ()] != [words]:
        return False
    language = tx.caller.workspace.language
    return superseding.whole_row(old, words, language, is_dated=replacement.is_dated) == replacement.text


async def _fill_in_names(tx: WriteTransaction, addition: Addition, text: Redacted) -> None:
    """A fact from before its contact was added gets the reference, or Review is asked to allow that."""
    fact, count_named = addition.fact, tx.directory.count_named
    if count_named(text.text) <= count_named(fact.text):
        return
    if tx.actor.may_correct or tx.actor.id == fact.adder_id:
        addition.fact = await fact_writes.rewrite(tx, fact, text.text)
        await tx.record_event("fact.update", fact.id, detail="relinked")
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
        detail = "dates" if fact.visibility == before.visibility else MADE_VISIBLE_TO[fact.visibility]
        await tx.record_event("fact.update", fact.id, detail=detail)


async def _replace(
    tx: WriteTransaction, indexes: Indexes, addition: Addition, old: Fact, *, inherits: bool
) -> None:
    if old.replacement_id == addition.fact.id:
        addition.replacement = "applied"
    elif tx.actor.may_correct:
        # Words that were added first, and now come again with `replaces`, still have the default audience.
        new = await audience.inherit(tx, addition.fact, [old]) if inherits else addition.fact
        addition.fact = await superseding.supersede(tx, indexes, old, new)
        addition.replacement = "applied"
        addition.visibility_ignored &= not inherits
    else:
        await conflict_check.flag(tx, old, addition.fact)
        addition.replacement, addition.conflicts = "proposed", [old]


def _is_for_customers(tx: WriteTransaction, request: NewFact, addition: Addition, old: Fact | None) -> bool:
    """Whether to ask the owner to publish the fact, if it is the team's."""
    if tx.actor.is_owner_or_admin:
        return False
    if old and old.visibility == "public":
        # Keeping a proposed replacement publishes it anyway.
        return addition.replacement == "applied" and old.replacement_id != addition.fact.id
    if request.visibility or addition.duplicate or old or not tx.state.has_public:
        return request.visibility == "public"
    # Customers who are told the hours must hear of "Closed on 8 January", even if the writer forgets them.
    return updates.is_about_opening(addition.fact.text, tx.caller.workspace.language)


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
