"""Keeps what waits in Review valid when its fact changes, so that settling one item discards no other."""

from dataclasses import replace

from shoplore_fact_memory.domain.fact import Fact
from shoplore_fact_memory.domain.review import ReviewItem
from shoplore_fact_memory.steps import conflict_items
from shoplore_fact_memory.stores import review
from shoplore_fact_memory.stores.transaction import WriteTransaction
from shoplore_fact_memory.text import merge
from shoplore_fact_memory.text.redaction import RedactedText


async def carry_over(tx: WriteTransaction, before: Fact, after: Fact) -> None:
    """`after` is the same fact with new words, or the one that takes its place with one value changed."""
    for item in await review.about(tx, [before.number]):
        if item.kind == "proposal":
            await _carry_proposal(tx, item, before, after)
        elif item.kind == "conflict" and after.number not in item.facts:
            numbers = [after.number if number == before.number else number for number in item.facts]
            await review.update(tx, replace(item, facts=numbers))
    await conflict_items.recheck(tx, [after.number])


async def _carry_proposal(tx: WriteTransaction, item: ReviewItem, before: Fact, after: Fact) -> None:
    """A proposed eat-in price outlives a new takeaway price. One whose own words were changed is settled."""
    if item.withdraw:
        await review.update(tx, replace(item, facts=[after.number]))
        return
    words = merge.merged(before.text, after.text, item.text or before.text)
    if words is None or (words == after.text and not (item.valid_from or item.valid_until)):
        await review.close(tx, [item.id])
    else:
        await review.update(tx, replace(item, facts=[after.number], text=RedactedText.rearranged(words)))
