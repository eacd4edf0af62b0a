"""Erasing a fact, with the copies of its words that are no longer in use."""

from shoplore_fact_memory.domain import erasure_marks
from shoplore_fact_memory.domain.fact import Draft, Fact
from shoplore_fact_memory.steps import replacements, typed_sources
from shoplore_fact_memory.steps.dedupe import Deduplicator
from shoplore_fact_memory.stores import fact_writes, facts, import_effects, import_rows, lines, review
from shoplore_fact_memory.stores.transaction import Transaction, WriteTransaction

# As many as the owner can look through on one page. Erasing one of them offers those before it.
_MAX_OFFERED = 20


async def erase(tx: WriteTransaction, fact: Fact) -> list[Fact]:
    """Returns the facts to offer next: live ones with the same words, and those that it replaced."""
    # First, so that a price which this one was going to replace continues.
    await replacements.withdraw(tx, [fact.number])

    wordings = [Draft(text, fact.source) for text in (fact.text, *(text for text, _ in fact.wordings or ()))]
    known = await Deduplicator.load(tx, wordings)
    twins = {twin.number: twin for wording in wordings for twin in known.twins(wording)}
    doomed = {number: twin for number, twin in twins.items() if not twin.is_live(tx.today)}
    doomed[fact.number] = fact
    offered = [twin for number, twin in twins.items() if number not in doomed]
    offered += await _replaced_by(tx, set(doomed))

    for each in doomed.values():
        await _erase_one(tx, each)
    for wording in wordings:
        for corrected in known.corrected_from(wording):
            if corrected.number not in doomed:
                await fact_writes.erase_wording(tx, corrected, wording.text)
                await import_effects.delete_for_fact(tx, corrected.number)
        await review.close_saying(tx, wording.text)
    return list({each.number: each for each in offered}.values())[:_MAX_OFFERED]


async def _erase_one(tx: WriteTransaction, fact: Fact) -> None:
    await review.close_about(tx, [fact.number])
    row_texts = await _erase_rows(tx, fact)
    await import_effects.delete_for_fact(tx, fact.number)
    await import_rows.delete_erased(tx, fact.number, await fact_writes.erase(tx, fact, row_texts))
    await tx.record_event("fact.erase", fact.id)


async def _erase_rows(tx: WriteTransaction, fact: Fact) -> list[str]:
    """Takes the fact's rows out of every source, with titles that only they had. Returns the rows' texts."""
    stand_ins = [each for each in await facts.with_stand_ins(tx, [fact.number]) if each.is_live(tx.today)]
    erased = await lines.leading_to(tx, fact.number)
    if stand_ins:
        await lines.hand_over(tx, fact.number, stand_ins[0])
    await lines.delete_for_fact(tx, fact.number)
    for source, line in erased:
        await lines.delete_empty_sections(tx, source)
        for kind in typed_sources.KINDS:
            if source == kind and line.state == "current":
                await typed_sources.take_out(tx, kind, line.row)
    return [text for _, line in erased for text in erasure_marks.to_keep(line.row)]


async def _replaced_by(tx: Transaction, numbers: set[int]) -> list[Fact]:
    """The facts that these replaced, and those that they replaced in turn, newest first."""
    found: list[Fact] = []
    seen = set(numbers)
    while numbers and len(found) < _MAX_OFFERED:
        earlier = [fact for fact in await facts.replaced_by(tx, numbers) if fact.number not in seen]
        numbers = {fact.number for fact in earlier}
        found += earlier
        seen |= numbers
    return found
