import pytest

from tests.harness.callers import together
from tests.harness.facts import FIRST_ZONE, LAST_ZONE, correct, day, facts, look_up, texts, withdraw

CLOSED = "We are closed on Mondays."


def test_a_new_fact_is_shown_as_saved(owner):
    reply = owner.post("/api/facts", {"text": f"  {CLOSED}\r\n"}, expect=201)

    assert (reply["redacted"], reply["duplicate"], reply["conflicts"]) == ({}, False, [])
    expected = {"text": CLOSED, "status": "current", "validUntil": None, "earlierWordings": []}
    assert reply["fact"].items() >= expected.items()
    assert reply["fact"]["addedBy"] == {"kind": "user", "id": owner.id}
    assert look_up(owner, reply["fact"]).items() >= reply["fact"].items()


def test_the_source_comes_from_the_credential(owner):
    intern, developer = owner.invite("intern"), owner.invite("developer")
    writers = [
        (owner, "owner", "You added"),
        (owner.invite("admin"), "member", "Your team added"),
        (developer, "member", "Your team added"),
        (intern, "intern", "Your intern added"),
        (intern.agent(), "intern", "Your intern added"),
        (developer.agent(), "assistant", "Your AI added"),
        (owner.agent(), "assistant", "Your AI added"),
        (owner.key(facts=True), "assistant", "Your AI added"),
    ]
    for number, (writer, source, label) in enumerate(writers):
        fact = look_up(owner, writer.add(f"Shelf {number} holds the teapots."))
        assert (fact["source"], fact["sourceLabel"]) == (source, label)

    assert facts(intern, source="owner")[0]["sourceLabel"] == "Owner added"
    assert intern.post("/api/facts", {"text": CLOSED, "source": "owner"}, expect=422)["code"] == "invalid"


@pytest.mark.parametrize(
    "again", [CLOSED, "we are CLOSED on mondays", "We  are closed\non Mondays!", "We are closed on Mondays ."]
)
def test_the_same_words_give_back_the_same_fact(owner, agent, again):
    first = owner.add(CLOSED)
    reply = agent.post("/api/facts", {"text": again}, expect=200)

    assert (reply["duplicate"], reply["fact"]["id"], reply.get("hint")) == (True, first["id"], None)
    assert texts(owner) == [CLOSED]


@pytest.mark.parametrize(
    "pair",
    [
        ("A scone costs 3.50", "A scone costs 350"),
        ("The deposit is 10%", "The deposit is 10"),
        ("The deposit is 10€", "The deposit is 10$"),
        ("We teach C#", "We teach C"),
    ],
)
def test_a_sign_that_changes_the_meaning_makes_another_fact(owner, pair):
    assert owner.add(pair[0])["id"] != owner.add(pair[1])["id"]


def test_twenty_parallel_adds_make_one_fact(owner, agent):
    replies = together(*[lambda: agent.post("/api/facts", {"text": CLOSED})] * 20)

    assert sorted(reply["duplicate"] for reply in replies) == [False] + [True] * 19
    assert {reply["fact"]["id"] for reply in replies} == {fact["id"] for fact in facts(owner)}
    assert len(owner.events("fact.add")) == 1


def test_words_equal_only_after_redaction_get_advice(owner):
    first = owner.post("/api/facts", {"text": "Ask Maria Lopez about the rota."})
    second = owner.post("/api/facts", {"text": "Ask James Carter about the rota."}, expect=200)

    assert (first["fact"]["text"], first["redacted"]) == ("Ask [person] about the rota.", {"person": 1})
    assert second["duplicate"]
    assert "role" in second["hint"]


@pytest.mark.parametrize("supersede", [withdraw, lambda owner, fact: correct(owner, fact, "Open daily.")])
def test_only_an_owner_or_admin_may_say_superseded_words_again(owner, agent, supersede):
    old = agent.add(CLOSED)
    supersede(owner, old)

    for other in (agent, owner.key(facts=True), owner.invite("developer")):
        assert other.post("/api/facts", {"text": CLOSED.upper()}, expect=409)["code"] == "superseded"
    new = owner.post("/api/facts", {"text": CLOSED}, expect=201)["fact"]
    assert new["id"] != old["id"]
    assert agent.add(CLOSED)["id"] == new["id"]


def test_a_fact_is_recalled_through_its_last_day_in_the_business_time_zone(person):
    owner = person.new_business(facts=True, timezone=LAST_ZONE)
    agent = owner.agent()
    fact = agent.add("Mulled wine is on offer.", validUntil=day(zone=LAST_ZONE))
    assert agent.search("wine") == texts(agent) == [fact["text"]]

    owner.patch("/api/workspace", {"timezone": FIRST_ZONE})

    assert agent.search("wine") == texts(agent) == []
    assert "wine" not in agent.post("/api/context", {})["text"]
    look_up(agent, fact, expect=404)
    assert texts(owner, status="expired") == [fact["text"]]
    assert agent.post("/api/facts", {"text": fact["text"]}, expect=201)["fact"]["id"] != fact["id"]


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"text": " \n"}, "text"),
        ({"text": "\u202e\U000e0041"}, "text"),
        ({"text": "ab " * 667 + "c"}, "text"),
        ({"text": "a\0b"}, "text"),
        ({"text": "a\ud800"}, "text"),
        ({"text": CLOSED, "validUntil": "2027-02-30"}, "validUntil"),
        ({"text": CLOSED, "validUntil": 0}, "validUntil"),
    ],
)
def test_a_bad_fact_is_refused(owner, body, field):
    response = owner.send("POST", "/api/facts", body)

    assert response.status_code in (400, 422)
    assert [one["field"] for one in response.json()["error"]["fields"]] in ([field], [])
    assert texts(owner, status="all") == []


def test_invisible_characters_are_dropped(owner):
    assert owner.add("We are \u202eclosed\U000e0041 on Mondays.")["text"] == CLOSED


def test_a_batch_answers_each_fact_in_order(owner, agent):
    withdraw(owner, owner.add("We sell ice cream."))
    lines = [CLOSED, "", "We sell ice cream.", CLOSED.lower(), "Write to maria@example.com for cakes."]

    results = agent.post("/api/facts/batch", {"facts": [{"text": line} for line in lines]}, expect=200)
    new, blank, superseded, repeated, redacted = results["results"]

    assert (blank["error"]["code"], superseded["error"]["code"]) == ("invalid", "superseded")
    assert (repeated["duplicate"], repeated["fact"]["id"]) == (True, new["fact"]["id"])
    assert redacted["redacted"] == {"email": 1}
    assert texts(agent) == [CLOSED, "Write to [email] for cakes."]
    assert owner.events("fact.add", 2)[0]["count"] == 2


def test_a_batch_past_its_limit_adds_nothing(owner):
    owner.post("/api/facts/batch", {"facts": [{"text": f"Shelf {n}"} for n in range(201)]}, expect=422)
    assert texts(owner) == []
