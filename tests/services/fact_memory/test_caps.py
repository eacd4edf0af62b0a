import asyncio
from dataclasses import replace
from uuid import uuid4

import pytest

from shoplore_common.contracts import facts, imports, review, sources
from shoplore_common.errors import Refusal
from shoplore_common.identity import Actor
from tests.harness.servers import query

QUESTIONS = """
    INSERT INTO review_items (workspace_id, kind, facts, text, adder_kind, adder_id)
    SELECT $1, 'question', '{}', 'Question ' || n, 'agent', $1 FROM generate_series(1, $2) n
"""


@pytest.fixture
async def nearly_full(business, database):
    """It has one fact, and room for one more."""
    await business.add("The soup is pumpkin.")
    counted = "UPDATE memories SET fact_count = $2 WHERE workspace_id = $1"
    query(database.administrator_url, counted, business.id, facts.MAX_FACTS - 1)
    return business


async def outcomes(business, *texts):
    results = (await business(facts.ADD_BATCH, facts=[{"text": text} for text in texts])).results
    return [each.error.code if isinstance(each, facts.NotAdded) else "saved" for each in results]


async def test_a_batch_fills_the_last_place_and_answers_each_fact_after_that(nearly_full):
    assert await outcomes(nearly_full, "The bread is rye.", "We sell tea.") == ["saved", "memory_full"]
    assert await outcomes(nearly_full, "The bread is rye.", "We sell tea.") == ["saved", "memory_full"]


async def test_erasing_makes_room_and_withdrawing_does_not(nearly_full):
    fact = await nearly_full.add("The bread is rye.")
    await nearly_full(facts.WITHDRAW, id=fact.id)
    with pytest.raises(Refusal, match="memory_full"):
        await nearly_full.add("We sell tea.")

    await nearly_full(facts.ERASE, id=fact.id)

    assert (await nearly_full.add("We sell tea.")).status == "current"


@pytest.mark.parametrize("call", [facts.CHECK_IN, sources.SAVE_BRIEF], ids=["check-in", "brief"])
async def test_a_document_that_does_not_fit_adds_nothing(nearly_full, call):
    with pytest.raises(Refusal, match="memory_full"):
        await nearly_full(call, text="The bread is rye.\nWe sell tea.")
    assert len((await nearly_full(facts.LIST)).facts) == 1


async def test_an_import_that_does_not_fit_adds_nothing_and_still_waits(nearly_full):
    id_ = (await nearly_full(imports.UPLOAD, b"The bread is rye.\nWe sell tea.")).id
    async with asyncio.timeout(60):
        while (await nearly_full(imports.GET, id=id_)).status == "reading":  # noqa: ASYNC110
            await asyncio.sleep(0.05)

    with pytest.raises(Refusal, match="memory_full"):
        await nearly_full(imports.APPROVE, id=id_)

    assert len((await nearly_full(facts.LIST)).facts) == 1
    assert (await nearly_full(imports.GET, id=id_)).status == "pending"


async def test_past_a_thousand_open_items_a_fact_is_saved_without_one(business, database):
    await business.add("A haircut costs $30.")
    query(database.administrator_url, QUESTIONS, business.id, 999)

    await business.add("A haircut costs $35.")
    await business.add("A haircut costs $40.")

    assert len(await business.search("haircut")) == 3
    assert (await business(review.LIST, page={"lines": []})).open == 1_000
    with pytest.raises(Refusal, match="memory_full"):
        await business(review.ASK, text="Do you sell gift cards?")


async def test_customers_questions_cannot_fill_the_inbox(business, database):
    await business.add("A haircut costs $30.")
    query(database.administrator_url, QUESTIONS, business.id, 500)
    key = Actor(kind="key", id=uuid4(), sees="public")
    chatbot = replace(business, caller=business.caller.model_copy(update={"actor": key}))

    with pytest.raises(Refusal, match="memory_full"):
        await chatbot(review.ASK, text="Do you sell gift cards?")
    assert await business(review.ASK, text="Do you sell gift cards?")
