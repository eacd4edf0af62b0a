"""Whatever happens to a planned price, each day has exactly one."""

import random
from itertools import pairwise

import pytest

from tests.harness.facts import (
    FIRST_ZONE,
    LAST_ZONE,
    day,
    erase,
    facts,
    inbox,
    look_up,
    resolve,
    restore,
    withdraw,
)

OLD, BETWEEN, NEW, LATER = (f"A sourdough loaf costs £{price}." for price in ("7.50", "7.70", "7.90", "8.20"))


def periods(caller):
    live = [(fact["text"], fact["validFrom"], fact["validUntil"]) for fact in facts(caller)]
    return sorted(live, key=lambda period: period[1] or "")


def redate(caller, fact, **dates):
    return caller.patch(f"/api/facts/{fact['id']}", dates)


@pytest.fixture
def old(owner):
    return owner.add(OLD)


@pytest.fixture
def new(owner, old):
    return owner.add(NEW, validFrom=day(10), replaces=old["id"])


@pytest.mark.parametrize("call_off", [withdraw, erase])
@pytest.mark.parametrize("own_end", [None, day(30)])
def test_the_old_price_continues_to_its_own_end_when_the_new_one_is_called_off(owner, call_off, own_end):
    old = owner.add(OLD, validUntil=own_end)
    call_off(owner, owner.add(NEW, validFrom=day(10), replaces=old["id"]))

    assert periods(owner) == [(OLD, None, own_end)]
    assert look_up(owner, old)["replacedBy"] is None
    assert owner.post("/api/facts/search", {"query": "sourdough"})["facts"][0]["validUntil"] == own_end


def test_retiring_the_new_price_or_all_that_its_writer_added_lets_the_old_one_continue(owner, old):
    trusted = owner.key(facts=True, trusted=True)
    first = trusted.add(NEW, validFrom=day(10), replaces=old["id"])
    trusted.post(f"/api/facts/{first['id']}/propose", {"withdraw": True})
    assert periods(owner) == [(OLD, None, None)]

    second = trusted.add(BETWEEN, validFrom=day(10), replaces=old["id"])
    trusted.add(LATER, validFrom=day(20), replaces=second["id"])
    owner.post("/api/facts/withdraw-by", {"addedBy": trusted.id})
    assert periods(owner) == [(OLD, None, None)]


def test_the_old_price_ends_on_the_eve_of_wherever_the_new_one_is_moved(owner, new):
    redate(owner, new, validFrom=day(20))
    assert periods(owner) == [(OLD, None, day(19)), (NEW, day(20), None)]

    owner.post("/api/facts", {"text": NEW, "validFrom": day(5)}, expect=200)
    assert periods(owner) == [(OLD, None, day(4)), (NEW, day(5), None)]

    redate(owner, new, validFrom=None)
    assert periods(owner) == [(NEW, None, None)]

    redate(owner, new, validFrom=day(3))
    assert (periods(owner), inbox(owner)) == ([(OLD, None, day(2)), (NEW, day(3), None)], [])


def test_restoring_the_new_price_ends_the_old_one_again(owner, new):
    later = owner.add(LATER, validFrom=day(20), replaces=new["id"])
    withdraw(owner, new)
    assert periods(owner) == [(OLD, None, day(19)), (LATER, day(20), None)]

    restore(owner, new)
    assert periods(owner) == [(OLD, None, day(9)), (NEW, day(10), day(19)), (LATER, day(20), None)]

    withdraw(owner, later)
    assert (periods(owner), inbox(owner)) == ([(OLD, None, day(9)), (NEW, day(10), None)], [])


def test_an_end_that_the_owner_chose_meanwhile_is_kept(owner, old, new):
    redate(owner, old, validUntil=day(4))
    withdraw(owner, new)
    assert periods(owner) == [(OLD, None, day(4))]


def test_once_the_new_price_has_started_only_postponing_it_brings_the_old_one_back(owner, old):
    owner.patch("/api/workspace", {"timezone": LAST_ZONE})
    new = owner.add(NEW, validFrom=day(1, LAST_ZONE), replaces=old["id"])
    owner.patch("/api/workspace", {"timezone": FIRST_ZONE})

    withdraw(owner, new)
    assert periods(owner) == []

    restore(owner, new)
    redate(owner, new, validFrom=day(10))
    assert periods(owner) == [(OLD, None, day(9)), (NEW, day(10), None)]


def test_replacing_the_planned_price_moves_the_old_ones_end(owner, new):
    owner.add(LATER, validFrom=day(5), replaces=new["id"])
    assert periods(owner) == [(OLD, None, day(4)), (LATER, day(5), None)]


def test_the_old_price_can_replace_its_own_replacement(owner, new):
    owner.post("/api/facts", {"text": OLD, "replaces": new["id"]}, expect=200)
    assert periods(owner) == [(OLD, None, None)]


@pytest.mark.parametrize("first_day", [None, day(5)])
def test_an_earlier_replacement_comes_between_the_two(owner, old, new, first_day):
    between = owner.add(BETWEEN, validFrom=first_day, replaces=old["id"])

    assert (between["validUntil"], between["replacedBy"]) == (day(9), new["id"])
    before = [(OLD, None, day(4))] if first_day else []
    assert periods(owner) == [*before, (BETWEEN, first_day, day(9)), (NEW, day(10), None)]
    assert inbox(owner) == []


@pytest.mark.parametrize("days", [10, 20])
def test_a_second_replacement_for_a_day_on_which_the_fact_has_ended_is_refused(owner, old, new, days):
    again = {"text": LATER, "validFrom": day(days), "replaces": old["id"]}

    assert day(10) in owner.post("/api/facts", again, expect=409)["message"]

    owner.post("/api/facts", again | {"text": NEW, "validFrom": day(10)}, expect=200)
    assert periods(owner) == [(OLD, None, day(9)), (NEW, day(10), None)]


def test_a_batch_replaces_a_fact_once(owner, old):
    batch = {"facts": [{"text": text, "replaces": old["id"]} for text in (NEW, LATER)]}
    for _ in ("first", "retry"):
        first, second = owner.post("/api/facts/batch", batch)["results"]
        assert (first["replacement"], second["error"]["code"]) == ("applied", "conflict")
    assert periods(owner) == [(NEW, None, None)]


def test_a_price_that_continues_is_checked_against_one_added_meanwhile(owner, new):
    owner.add(LATER, validFrom=day(10))
    withdraw(owner, new)

    (item,) = inbox(owner)
    assert sorted(fact["text"] for fact in item["facts"]) == [OLD, LATER]


def test_keeping_a_rival_of_the_planned_price_in_review_hands_the_old_one_over_to_it(owner, new):
    owner.add(LATER, validFrom=day(10))
    resolve(owner, inbox(owner)[0], "keep_new")
    assert periods(owner) == [(OLD, None, day(9)), (LATER, day(10), None)]


def test_the_usual_price_gives_way_to_an_offer_wherever_that_is_moved(owner, old):
    offer = owner.add(NEW, validFrom=day(10), validUntil=day(15), replaces=old["id"])

    redate(owner, offer, validFrom=day(20), validUntil=day(25))
    assert periods(owner) == [(OLD, None, day(19)), (NEW, day(20), day(25)), (OLD, day(26), None)]

    redate(owner, offer, validUntil=day(22))
    assert periods(owner) == [(OLD, None, day(19)), (NEW, day(20), day(22)), (OLD, day(23), None)]

    redate(owner, offer, validUntil=None)
    assert (periods(owner), inbox(owner)) == ([(OLD, None, day(19)), (NEW, day(20), None)], [])


def test_each_of_a_run_of_replacements_can_be_sent_twice(owner):
    latest = {"id": None}
    for price in range(1, 25):
        body = {"text": f"A haircut costs ${price}.", "replaces": latest["id"]}
        latest = owner.post("/api/facts", body, expect=201)["fact"]
        assert owner.post("/api/facts", body, expect=200)["fact"]["id"] == latest["id"]
    assert periods(owner) == [("A haircut costs $24.", None, None)]


@pytest.mark.parametrize("seed", range(4))
def test_random_changes_of_plan_leave_one_price_on_every_day(owner, old, seed):
    chance, eve_of = random.Random(seed), {day(n): day(n - 1) for n in range(1, 31)}
    for step in range(30):
        live = sorted(facts(owner), key=lambda fact: fact["text"])
        planned = [fact for fact in live if fact["validFrom"]]
        first_day = chance.choice([None, *eve_of] if chance.random() < 0.8 else [None])
        match chance.choice(["replace", "replace", "move", "call off"]) if planned else "replace":
            case "replace":
                body = {"text": f"A sourdough loaf costs £{step + 10}.00.", "validFrom": first_day}
                reply = owner.send("POST", "/api/facts", body | {"replaces": chance.choice(live)["id"]})
                assert reply.status_code in (201, 409), reply.text
            case "move":
                path = f"/api/facts/{chance.choice(planned)['id']}"
                assert owner.send("PATCH", path, {"validFrom": first_day}).status_code in (200, 422)
            case _:
                chance.choice([withdraw, erase])(owner, chance.choice(planned))

        spans = periods(owner)
        assert (spans[0][1], spans[-1][2]) == (None, None), (step, spans)
        assert all(one[2] == eve_of[other[1]] for one, other in pairwise(spans)), (step, spans)
