import pytest

from shoplore_common.contracts import base, facts, sources
from shoplore_common.errors import Refusal


async def test_a_newer_generation_wipes_even_if_the_turn_off_never_arrived(business):
    await business.add("The soup is pumpkin.")
    assert await business.flipped().flipped().search("soup") == []


async def test_an_older_generation_is_refused_and_a_late_delivery_wipes_nothing(business):
    off, on_again = business.flipped(), business.flipped().flipped()
    await on_again.add("The soup is pumpkin.")

    await off(facts.FOLLOW_SWITCH)
    await on_again(facts.FOLLOW_SWITCH)

    for late in (business.add, business.search):
        with pytest.raises(Refusal, match="memory_off"):
            await late("soup")
    assert await on_again.search("soup") == ["The soup is pumpkin."]


async def test_a_deleted_business_takes_no_late_write(business):
    for _ in range(2):
        await business(base.delete_workspace("fact-memory"))

    for late in (business, business.flipped().flipped()):
        for call in (facts.ADD, sources.SAVE_BRIEF):
            with pytest.raises(Refusal, match="not_found"):
                await late(call, text="The soup is pumpkin.")
