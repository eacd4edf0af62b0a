import json
from concurrent.futures import ThreadPoolExecutor
from itertools import product

import pytest

from tests.harness.facts import (
    add_all,
    brief,
    bring_in,
    correct,
    day,
    facts,
    inbox,
    interview,
    look_up,
    resolve,
    restore,
    saying,
    texts,
    withdraw,
)
from tests.harness.locks import holding, wait_for_waiters
from tests.harness.stack import wait_until

OLD, NEW = "A haircut costs $30.", "A haircut costs $35."


def add(caller, text, *, expect=None, **terms):
    return caller.post("/api/facts", {"text": text} | terms, expect=expect)


def propose(caller, fact, **terms):
    return caller.post(f"/api/facts/{fact['id']}/propose", terms, expect=201)


def pairs(owner):
    return [[fact["text"] for fact in item["facts"]] for item in inbox(owner)]


@pytest.fixture
def trusted(owner):
    return owner.key(facts=True, trusted=True)


def test_an_add_shows_the_nearest_facts_and_the_pages_lines(owner, agent):
    owner.put(
        "/api/business", {"sections": {"offer": "Sourdough £7.50\nRye £6", "notes": "Sourdough costs us £2"}}
    )
    add_all(owner, [f"Sourdough is baked in oven {number}." for number in range(7)] + ["Dogs are welcome."])

    reply = add(owner.key(facts=True, sections=["offer"]), "Sourdough is £7.90 now.")

    assert [fact["text"][:9] for fact in reply["similar"]] == ["Sourdough"] * 5
    assert reply["pageLines"] == [{"section": "offer", "text": "Sourdough £7.50"}]
    assert len(add(agent, "Sourdough is £7.90 now.", expect=200)["similar"]) == 5


def test_an_owner_or_a_trusted_key_replaces_at_once_and_a_retry_is_harmless(owner, trusted):
    first = owner.add(OLD)
    second = add(trusted, NEW, replaces=first["id"])
    retry = add(trusted, NEW, replaces=first["id"], expect=200)

    assert second["replacement"] == retry["replacement"] == "applied"
    replaced = look_up(owner, first)
    assert (replaced["status"], replaced["replacedBy"]) == ("withdrawn", second["fact"]["id"])
    assert replaced["changedBy"] == {"kind": "key", "id": trusted.id}
    assert (texts(owner), inbox(owner)) == ([NEW], [])

    add(trusted, OLD, expect=409)
    add(trusted, OLD, replaces=second["fact"]["id"], expect=201)
    assert texts(owner) == [OLD]


def test_anyone_elses_replacement_waits_in_review_even_for_words_already_added(owner, agent):
    old = owner.add("Gift cards are on sale at the till.")
    agent.add("Vouchers have been discontinued.")

    reply = add(agent, "Vouchers have been discontinued.", replaces=old["id"], expect=200)

    assert (reply["replacement"], len(texts(owner))) == ("proposed", 2)
    (item,) = inbox(owner)
    resolve(owner, item, "keep_new")
    assert texts(owner) == ["Vouchers have been discontinued."]
    assert look_up(owner, old)["replacedBy"] == reply["fact"]["id"]


def test_a_replacement_keeps_its_audience_where_the_owner_decides(owner, agent):
    chatbot = owner.key(facts=True, sees="public")
    old = owner.add(OLD, visibility="public")
    owner.add(NEW, replaces=old["id"])
    assert texts(chatbot) == [NEW]

    agent.add("A haircut costs $40.")
    resolve(owner, inbox(owner)[0], "keep_new", visibility="public")

    assert texts(chatbot) == ["A haircut costs $40."]


def test_a_fact_that_starts_later_leaves_the_old_one_live_until_its_eve(owner, agent):
    old = owner.add(OLD)
    new = owner.add(NEW, validFrom=day(10), replaces=old["id"])

    assert (
        look_up(agent, old).items() >= {"validUntil": day(9), "replacedBy": new["id"], "pending": []}.items()
    )
    assert f"valid from {day(10)}" in agent.post("/api/context", {"query": "haircut"})["text"]
    assert inbox(owner) == []
    add(owner, "Closed.", validFrom=day(2), validUntil=day(1), expect=422)


def test_retiring_is_proposed_unless_the_caller_is_trusted(owner, agent, trusted):
    soup, bread = owner.add("We sell soup."), owner.add("We sell bread.")

    item = propose(agent, soup, withdraw=True, text="Out of season")
    assert propose(trusted, bread, withdraw=True)["applied"]

    assert (item["applied"], texts(agent)) == (False, ["We sell soup."])
    assert resolve(owner, item, "accept")["fact"]["withdrawReason"] == "Out of season"
    assert (texts(agent), inbox(owner)) == ([], [])


def test_a_trusted_key_corrects_at_once_but_cannot_erase_or_restore(owner, trusted):
    fact = owner.add(OLD)

    assert correct(trusted, fact, NEW)["text"] == NEW
    assert propose(trusted, fact, text="A haircut costs $40.")["facts"][0]["text"] == "A haircut costs $40."
    assert withdraw(trusted, fact)["status"] == "withdrawn"

    trusted.post(f"/api/facts/{fact['id']}/restore", expect=403)
    trusted.delete(f"/api/facts/{fact['id']}", expect=403)
    assert len(restore(owner, fact)["earlierWordings"]) == 2


def test_the_same_words_with_another_date_change_it_or_propose_it(owner, agent):
    fact = owner.add(OLD)

    assert add(owner, OLD, validUntil=day(5))["dateChange"] == "changed"
    assert add(agent, OLD, validUntil=day(9))["dateChange"] == "proposed"
    assert "dateChange" not in add(agent, OLD)

    assert look_up(owner, fact)["validUntil"] == day(5)
    assert resolve(owner, inbox(owner)[0], "accept")["fact"]["validUntil"] == day(9)


def test_a_fact_that_has_ended_says_so_and_is_stored_once(owner, agent):
    first, again = (add(agent, OLD, validUntil=day(-3)) for _ in range(2))

    assert "not recalled" in first["hint"]
    assert (again["duplicate"], len(facts(owner, status="all"))) == (True, 1)


def test_a_fact_that_grew_past_the_limit_can_be_redated(owner):
    fact = owner.add(("we sell soup " * 160)[:1_985] + " ask a@b.co now")
    assert len(fact["text"]) > 2_000
    assert owner.patch(f"/api/facts/{fact['id']}", {"validUntil": day(3)})["fact"]["validUntil"] == day(3)


def test_a_disputed_price_is_never_shown_as_settled(owner, agent):
    old = owner.add("A cappuccino is £3.00.")
    agent.add("A cappuccino is £3.90.")
    proposal = propose(agent, old, text="A cappuccino is £3.40.")
    assert look_up(agent, old)["pending"] == [
        {"kind": "conflict", "text": "A cappuccino is £3.90."},
        {"kind": "proposal", "text": "A cappuccino is £3.40."},
    ]

    resolve(owner, proposal, "accept")

    assert pairs(owner) == [["A cappuccino is £3.40.", "A cappuccino is £3.90."]]
    hits = agent.post("/api/facts/search", {"query": "cappuccino"})["facts"]
    assert (hits[0]["text"], len(hits[0]["pending"])) == ("A cappuccino is £3.40.", 1)
    assert agent.post("/api/context", {})["text"].count("Not settled") == 2


def test_search_and_context_say_what_day_it_is_and_what_matched_nothing(person):
    owner = person.new_business(facts=True, timezone="Asia/Tokyo")
    owner.add(OLD)
    today = {"today": day(zone="Asia/Tokyo"), "timezone": "Asia/Tokyo"}

    reply = owner.post("/api/facts/search", {"query": "haircut for a giraffe"})

    assert reply.items() >= (today | {"unmatched": ["giraffe"]}).items()
    assert owner.post("/api/context", {}).items() >= today.items()


def by_correcting(owner):
    correct(owner, owner.add("Parking is free."), NEW)


def by_restoring(owner):
    old = withdraw(owner, saying(owner, OLD))
    owner.add(NEW)
    restore(owner, old)


def by_editing_the_brief(owner):
    brief(owner, "A haircut takes an hour.")
    brief(owner, NEW)


def by_editing_the_interview(owner):
    interview(owner, bestsellers="Gift cards")
    interview(owner, bestsellers=NEW)


@pytest.mark.parametrize(
    "contradict", [by_correcting, by_restoring, by_editing_the_brief, by_editing_the_interview]
)
def test_every_change_is_checked(owner, contradict):
    owner.add(OLD)
    contradict(owner)
    assert [item["kind"] for item in inbox(owner)] == ["conflict"]


def test_two_adds_at_the_same_instant_are_checked_against_each_other(stack, owner, agent):
    url = stack.database_url("fact-memory")
    owner.put("/api/redaction/keep", {"terms": ["Rose Gold"]})
    owner.search("haircut")

    with ThreadPoolExecutor() as threads:
        # Both read the keep list, and then the index, before either has written.
        with holding(url, "LOCK keep_lists"):
            adds = [threads.submit(agent.add, text) for text in (OLD, NEW)]
            wait_for_waiters(url, 2)
        assert all(each.result() for each in adds)

    assert [sorted(pair) for pair in pairs(owner)] == [[OLD, NEW]]


def test_a_large_import_is_checked_in_the_background(owner):
    owner.add(OLD)
    fillers = ("".join(letters) for letters in product("bcdfghjk", repeat=3))
    rows = [{"text": text} for text in (*fillers, NEW)]

    bring_in(owner, json.dumps({"format": "shoplore-memory", "version": 1, "facts": rows}).encode())

    assert wait_until(lambda: pairs(owner), "the background check", 60) == [[OLD, NEW]]


def test_an_answer_is_found_by_its_question(owner, agent):
    item = agent.post("/api/questions", {"text": "Are dogs allowed?"})
    resolve(owner, item, "answer", text="Yes, but only on the terrace.")
    assert agent.search("dogs") == ["Are dogs allowed? Yes, but only on the terrace."]


def test_keeping_a_new_price_spares_the_other_prices_in_the_old_fact(owner, agent):
    interview(owner, bestsellers="Sourdough £7.50, Victoria sponge £24 and seeded rye £6.80.")
    owner.put("/api/business", {"sections": {"offer": "Victoria sponge costs £24.\nRye costs £6.80."}})
    agent.add("Victoria sponge costs £26.")
    (item,) = inbox(owner)
    assert item["pageLines"] == [{"section": "offer", "text": "Victoria sponge costs £24."}]

    resolve(owner, item, "keep_new")

    rest = "Best sellers and their prices: Sourdough £7.50 and seeded rye £6.80."
    assert (
        texts(agent)
        == [item["oldRemainder"], "Victoria sponge costs £26."]
        == [rest, "Victoria sponge costs £26."]
    )


def test_the_other_side_of_a_conflict_can_be_reworded_instead(owner):
    add_all(owner, [OLD, NEW])
    resolve(owner, inbox(owner)[0], "keep_new", text="A fringe trim is free.")
    assert (texts(owner), inbox(owner)) == (["A fringe trim is free.", NEW], [])


def test_old_numbers_are_asked_about_until_they_are_confirmed(owner):
    rows = [{"text": text, "createdAt": f"{day(-200)}T09:00:00Z"} for text in (OLD, "Dogs are welcome.")]
    bring_in(owner, json.dumps({"format": "shoplore-memory", "version": 1, "facts": rows}).encode())
    owner.add("A shave costs $10.")

    (stale,) = owner.get("/api/review")["stillTrue"]

    assert stale["text"] == OLD
    assert owner.post(f"/api/facts/{stale['id']}/confirm")["fact"]["confirmedAt"]
    assert owner.get("/api/review")["stillTrue"] == []


def test_a_price_can_be_set_to_go_up_and_come_back(owner):
    raised = owner.add(NEW, validFrom=day(10), replaces=owner.add(OLD)["id"])
    owner.add(OLD, validFrom=day(20), replaces=raised["id"])

    periods = [(fact["text"], fact["validFrom"], fact["validUntil"]) for fact in reversed(facts(owner))]
    assert periods == [(OLD, None, day(9)), (NEW, day(10), day(19)), (OLD, day(20), None)]


def test_mending_a_typo_does_not_close_a_conflict_that_a_writer_pointed_out(owner, agent):
    new = agent.add(
        "Vouchers have been discontinud.", replaces=owner.add("Gift cards are at the till.")["id"]
    )
    correct(owner, new, "Vouchers have been discontinued.")
    assert len(inbox(owner)) == 1
