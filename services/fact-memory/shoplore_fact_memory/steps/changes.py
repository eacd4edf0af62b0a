"""The rules of adding, correcting and redating facts. `replacements` has replacing and withdrawing.

The action that calls these records the event, and passes facts with new live words to `conflict_check`.
"""

from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from uuid import UUID

from shoplore_common.contracts.facts import STARTS_AFTER_END
from shoplore_common.errors import Refusal
from shoplore_common.i18n import _
from shoplore_fact_memory.domain.fact import Draft, Fact, fingerprint
from shoplore_fact_memory.steps import replacements, waiting_items
from shoplore_fact_memory.steps.dedupe import Deduplicator
from shoplore_fact_memory.stores import fact_writes, facts
from shoplore_fact_memory.stores.fact_writes import MemoryFull
from shoplore_fact_memory.stores.transaction import Transaction, WriteTransaction
from shoplore_fact_memory.text.redaction import RedactedText


@dataclass(frozen=True)
class Saved:
    fact: Fact
    duplicate: bool


Outcome = Saved | Refusal


class Superseded(Refusal):
    def __init__(self) -> None:
        super().__init__(
            "superseded",
            _(
                "The owner has withdrawn or corrected those words. "
                "Search for what is true now, or ask the owner."
            ),
        )


async def add(tx: WriteTransaction, drafts: Sequence[Draft], *, imported: bool = False) -> list[Outcome]:
    """An outcome for each draft, in order. Words that the memory has give back the fact that has them."""
    known = await Deduplicator.load(tx, drafts)
    outcomes: dict[int, Outcome] = {}
    # Where each new wording first comes in `drafts`.
    first: dict[Hashable, int] = {}
    originals: dict[int, int] = {}
    for place, draft in enumerate(drafts):
        if twin := _duplicate_of(tx, known, draft):
            outcomes[place] = Saved(twin, duplicate=True)
        elif _is_superseded(known, draft) and not (tx.actor.is_owner_or_admin or draft.may_revive):
            outcomes[place] = Superseded()
        else:
            originals[place] = first.setdefault(_words_of(tx, draft), place)

    # Facts past the cap are refused one by one.
    fitting = list(first.values())[: await facts.room_left(tx) if len(first) > 1 else None]
    inserted: dict[int, Fact] = {}
    with suppress(MemoryFull):
        new = await fact_writes.insert(tx, [drafts[place] for place in fitting], imported=imported)
        inserted = dict(zip(fitting, new, strict=True))
    for place, original in originals.items():
        outcomes[place] = (
            Saved(inserted[original], original != place) if original in inserted else MemoryFull()
        )
    return [outcomes[place] for place in range(len(drafts))]


def _words_of(tx: Transaction, draft: Draft) -> Hashable:
    """Equal for two drafts that say the same of the same people."""
    return fingerprint(tx.workspace, draft.text), tuple(tx.directory.tokens_in(draft.text))


def saved_or_raise(outcome: Outcome) -> Saved:
    if isinstance(outcome, Refusal):
        raise outcome
    return outcome


def new_facts(outcomes: Sequence[Outcome]) -> list[Fact]:
    return [each.fact for each in outcomes if isinstance(each, Saved) and not each.duplicate]


async def get(tx: Transaction, id_: UUID) -> Fact:
    """To anyone but an owner or admin, a fact that is not live does not exist."""
    fact = await facts.find(tx, id_)
    if fact is None or not (fact.is_live(tx.today) or tx.actor.is_owner_or_admin):
        raise Refusal.not_found("fact", _("That fact is no longer in your memory."))
    return fact


async def has_live_twin(tx: Transaction, fact: Fact, text: RedactedText) -> bool:
    """Whether another live fact says `text` to the same audience."""
    draft = Draft(text, fact.source)
    return any(
        twin.id != fact.id and twin.visibility == fact.visibility and twin.is_live(tx.today)
        for twin in (await Deduplicator.load(tx, [draft])).twins(draft)
    )


async def refuse_twin(tx: Transaction, fact: Fact, text: RedactedText) -> None:
    if await has_live_twin(tx, fact, text):
        raise Refusal("conflict", _("Another fact already says exactly that. Withdraw one of the two."))


async def correct(tx: WriteTransaction, fact: Fact, text: RedactedText) -> Fact:
    if fact.withdrawn_at:
        raise Refusal("conflict", _("That fact is withdrawn. Restore it first, then correct it."))
    if text == fact.text:
        return fact
    await refuse_twin(tx, fact, text)
    return await reword(tx, fact, text)


async def reword(tx: WriteTransaction, fact: Fact, text: RedactedText) -> Fact:
    """`correct` without its checks. It closes the proposals and conflicts that the new words settle."""
    corrected = await fact_writes.correct(tx, fact, text)
    if tx.state.open_items:
        await waiting_items.carry_over(tx, fact, corrected)
    return corrected


async def set_dates(
    tx: WriteTransaction, fact: Fact, valid_from: date | None, valid_until: date | None
) -> Fact:
    if (valid_from, valid_until) == (fact.valid_from, fact.valid_until):
        return fact
    if valid_from and valid_until and valid_from > valid_until:
        raise Refusal.of_field("validFrom", STARTS_AFTER_END)
    if not fact.withdrawn_at and not fact.is_live(tx.today):
        await refuse_twin(tx, fact, fact.text)
    return await move_dates(tx, fact, valid_from, valid_until)


async def move_dates(
    tx: WriteTransaction, fact: Fact, valid_from: date | None, valid_until: date | None
) -> Fact:
    """`set_dates` without its checks. A fact that this one replaces ends on the eve of the new first day."""
    moved = await fact_writes.set_dates(tx, fact, valid_from, valid_until)
    if valid_until != fact.valid_until:
        await replacements.follow_new_end(tx, fact, valid_until)
    if valid_from != fact.valid_from:
        await replacements.follow_new_start(tx, moved)
    return moved


def _duplicate_of(tx: Transaction, known: Deduplicator, draft: Draft) -> Fact | None:
    twins = known.live_twins(draft)
    # A draft whose last day has passed is never live, so a retry would otherwise store it again.
    if draft.valid_until and draft.valid_until < tx.today:
        twins += [twin for twin in known.twins(draft) if not twin.withdrawn_at]
    return next(iter(twins), None)


def _is_superseded(known: Deduplicator, draft: Draft) -> bool:
    return any(twin.withdrawn_at for twin in known.twins(draft)) or bool(known.corrected_from(draft))
