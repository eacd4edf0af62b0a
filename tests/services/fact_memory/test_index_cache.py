import asyncio
import random
from contextlib import suppress
from datetime import date, timedelta

import pytest

from shoplore_common.contracts import base, facts, sources
from shoplore_common.errors import Refusal
from shoplore_common.idempotency import Attempt, Key
from shoplore_common.identity import Workspace
from shoplore_fact_memory.actions import switch
from shoplore_fact_memory.domain.fact import Draft
from shoplore_fact_memory.runtime.index_cache import IndexCache
from shoplore_fact_memory.stores import fact_writes
from shoplore_fact_memory.text.redaction import RedactedText

WORDS = ["soup", "bread", "cake", "delivery", "refund", "parking", "closed", "price", "sunday", "coffee"]


class Calendar:
    day = date(2030, 1, 1)


@pytest.fixture
def calendar(monkeypatch):
    calendar = Calendar()
    monkeypatch.setattr(Workspace, "today", lambda _: calendar.day)
    return calendar


async def index_of(business, indexes):
    scope = await switch.enter(business.state, business.caller)
    shared = await indexes.current(scope.workspace, scope.state, scope.directory, "owners")
    return await shared.use(lambda index: index, characters=0)


def answers(index):
    hits = [
        index.search(query, limit=100) for query in ("soup", "cake", "bread and coffee", "looked", "delivry")
    ]
    return len(index), set(index.words), [[(hit.key, hit.matched) for hit in each] for each in hits]


async def change_something(business, chance, calendar):
    """Gives the business as it is afterwards."""

    def text():
        return " ".join(chance.sample(WORDS, chance.randint(1, 4)))

    def last_day():
        return chance.choice([None, calendar.day + timedelta(chance.randint(-1, 2))])

    known = (await business(facts.LIST, status="all", limit=200)).facts
    fact = chance.choice(known) if known else await business.add(text())
    changes = [
        *[(facts.ADD, {"text": text(), "valid_until": last_day()})] * 4,
        (facts.ADD_BATCH, {"facts": [{"text": text()} for _ in range(3)]}),
        (facts.CORRECT, {"id": fact.id, "text": text()}),
        (facts.UPDATE, {"id": fact.id, "valid_until": last_day()}),
        *[(call, {"id": fact.id}) for call in (facts.WITHDRAW, facts.RESTORE, facts.ERASE)],
        (facts.NOTE_SYSTEM_READ, {"system": chance.choice(WORDS[:2])}),
        (sources.SAVE_BRIEF, {"text": "\n".join(text() for _ in range(chance.randint(0, 3)))}),
    ]
    match chance.choices(["change", "day", "withdraw all", "off and on"], [40, 6, 1, 1])[0]:
        case "change":
            call, arguments = chance.choice(changes)
            try:
                await business(call, **arguments)
            except Refusal as refusal:
                assert refusal.status == 409  # noqa: PT017
        case "day":
            # A change of time zone can take the day back.
            calendar.day += timedelta(chance.choice([-1, 1, 1, 3]))
        case "withdraw all":
            await business(facts.WITHDRAW_BY, added_by=business.caller.actor.id)
        case _:
            return business.flipped().flipped()
    return business


@pytest.mark.parametrize("seed", range(2))
async def test_after_any_changes_the_cached_index_answers_as_a_fresh_one(business, calendar, seed):
    chance, service = random.Random(seed), business.state.service
    seldom_used = IndexCache(service, 2**30)

    for _ in range(60):
        business = await change_something(business, chance, calendar)

        fresh = answers(await index_of(business, IndexCache(service, 2**30)))
        assert answers(await index_of(business, business.state.indexes)) == fresh
        if chance.random() < 0.15:
            assert answers(await index_of(business, seldom_used)) == fresh


async def test_an_add_that_is_rolled_back_never_reaches_the_index(business, start_replica):
    await business.add("The soup is pumpkin.")
    await business.search("soup")
    scope = await switch.enter(business.state, business.caller)

    async def add_then_fail():
        async with scope.write_transaction() as tx:
            await fact_writes.insert(tx, [Draft(RedactedText.stored("The cake is lemon."), "owner")])
        raise Refusal.unavailable("the database")

    key = Key(digest=b"cake", workspace=business.caller.workspace.id)
    # A keyed write's commit is put off until its reply is made, so the block has ended by the rollback.
    with pytest.raises(Refusal):
        await Attempt(business.state.service.database, key).run(add_then_fail, lambda _: None)
    # Another replica then takes the same version, and the same number for its fact.
    await business.on(await start_replica()).add("The bread is rye.")

    assert await business.search("cake") == []
    assert await business.search("bread") == ["The bread is rye."]


async def test_a_fact_leaves_the_index_when_its_last_day_ends(business, calendar):
    await business.add("The soup is pumpkin.", valid_until=calendar.day)
    assert await business.search("soup") == ["The soup is pumpkin."]

    calendar.day += timedelta(1)

    assert await business.search("soup") == []
    assert len(await index_of(business, business.state.indexes)) == 0


async def test_a_write_is_found_by_the_next_search_on_another_replica(business, start_replica):
    elsewhere = business.on(await start_replica())
    assert await elsewhere.search("soup") == []

    fact = await business.add("The soup is pumpkin.")
    assert await elsewhere.search("soup") == [fact.text]
    await business(facts.ERASE, id=fact.id)
    assert await elsewhere.search("soup") == []


async def test_searches_during_writes_never_miss_an_answered_write(business):
    async def write_and_find(word):
        for number in range(3):
            fact = await business.add(f"{word} {number}")
            assert fact.text in await business.search(word)

    await asyncio.gather(*map(write_and_find, WORDS))


async def test_the_cache_is_bounded_and_drops_the_least_recently_used(business):
    await business.add("The soup is pumpkin.")
    first = await index_of(business, business.state.indexes)
    indexes = IndexCache(business.state.service, max_bytes=3 * first.size)
    others = [business.another() for _ in range(6)]
    kept = await index_of(business, indexes)

    for other in others:
        await other.add("The soup is pumpkin.")
        await index_of(other, indexes)
        assert await index_of(business, indexes) is kept
        assert indexes.size() <= 3 * first.size

    assert len(indexes) == 3
    assert answers(await index_of(others[0], indexes)) == answers(first)


@pytest.mark.parametrize(
    "call", [facts.FOLLOW_SWITCH, base.delete_workspace("fact-memory")], ids=["off", "gone"]
)
async def test_a_deleted_memory_is_dropped_by_an_idle_replica_too(business, start_replica, call):
    idle = business.on(await start_replica())
    await business.add("The soup is pumpkin.")
    await idle.search("soup")
    await idle.another().search("soup")
    assert (len(business.state.indexes), len(idle.state.indexes)) == (1, 2)

    await business.flipped()(call)

    assert len(business.state.indexes) == 0
    with suppress(TimeoutError):
        async with asyncio.timeout(30):
            while len(idle.state.indexes) == 2:  # noqa: ASYNC110
                await asyncio.sleep(0.05)
    assert len(idle.state.indexes) == 1
