import pytest

from tests.harness.callers import together
from tests.harness.facts import (
    brief,
    correct,
    day,
    erase,
    inbox,
    interview,
    look_up,
    resolve,
    texts,
    turn_on,
    withdraw,
)

OLD, NEW = "A haircut costs $30.", "A haircut costs $35."


def propose(caller, fact, text):
    return caller.post(f"/api/facts/{fact['id']}/propose", {"text": text}, expect=201)


@pytest.mark.parametrize("pair", [(OLD, NEW), ("We take cheques.", "We don't take cheques.")])
def test_a_conflict_is_raised_and_changes_nothing(owner, agent, pair):
    old = agent.add(pair[0])
    reply = agent.post("/api/facts", {"text": pair[1]}, expect=201)

    assert reply["conflicts"] == [old]
    (item,) = inbox(owner)
    assert (item["kind"], [fact["text"] for fact in item["facts"]]) == ("conflict", list(pair))
    assert texts(agent) == sorted(pair)


@pytest.mark.parametrize(
    "say",
    [
        lambda owner: owner.post("/api/facts/batch", {"facts": [{"text": NEW}]}),
        lambda owner: owner.invite("intern").post("/api/checkins", {"text": NEW}),
        lambda owner: brief(owner, NEW),
        lambda owner: resolve(owner, owner.post("/api/questions", {"text": "Price?"}), "answer", text=NEW),
    ],
    ids=["batch", "check-in", "brief", "answer"],
)
def test_every_way_of_saying_a_fact_can_raise_a_conflict(owner, say):
    owner.add(OLD)
    say(owner)
    assert [item["kind"] for item in inbox(owner)] == ["conflict"]


def test_a_conflict_inside_one_batch_is_raised_once(owner):
    owner.post("/api/facts/batch", {"facts": [{"text": OLD}, {"text": NEW}]})
    assert [[fact["text"] for fact in item["facts"]] for item in inbox(owner)] == [[OLD, NEW]]


def test_facts_that_are_merely_alike_raise_nothing(owner):
    withdraw(owner, owner.add(OLD))
    owner.add("A beard trim costs $15.")
    owner.add(NEW)
    assert inbox(owner) == []


@pytest.mark.parametrize(
    ("action", "left"), [("keep_new", [NEW]), ("keep_old", [OLD]), ("keep_both", [OLD, NEW])]
)
def test_settling_a_conflict(owner, agent, action, left):
    agent.add(OLD)
    agent.add(NEW)
    (item,) = inbox(owner)

    resolve(owner, item, action)

    assert (texts(agent), sorted(agent.search("haircut")), inbox(owner)) == (left, left, [])
    resolve(owner, item, action, expect=404)


def test_opposite_decisions_at_once_leave_one_fact(owner):
    owner.add(OLD)
    owner.add(NEW)
    path = f"/api/review/{inbox(owner)[0]['id']}/resolve"

    together(
        *[lambda a=action: owner.send("POST", path, {"action": a}) for action in ("keep_new", "keep_old")]
    )

    assert len(texts(owner)) == 1


@pytest.mark.parametrize("limit", [1, 10])
def test_in_a_conflict_the_owners_wording_comes_first_else_the_newer(owner, agent, limit):
    agent.add(OLD)
    agent.add("A haircut costs $35 now.")
    owner.add("Delivery costs $5 now.")
    agent.add("Delivery costs $7.")
    correct(owner, agent.add("Parking is free."), "Parking costs $2 now.")
    agent.add("Parking costs $3.")
    assert len(inbox(owner)) == 3

    assert agent.search("haircut $30", limit=limit)[0] == "A haircut costs $35 now."
    assert agent.search("delivery $7", limit=limit)[0] == "Delivery costs $5 now."
    assert agent.search("parking $3", limit=limit)[0] == "Parking costs $2 now."


def test_a_proposal_changes_nothing_until_it_is_accepted(owner, agent):
    fact = owner.add(OLD)
    dismissed = propose(agent, fact, "A haircut is free.")
    accepted = propose(agent, fact, "A haircut with Maria Lopez costs $35.")
    assert accepted["text"] == "A haircut with [person] costs $35."
    assert "earlierWordings" not in accepted["facts"][0]

    resolve(owner, dismissed, "dismiss")
    assert texts(agent) == [OLD]
    resolve(owner, accepted, "accept")

    assert look_up(owner, fact).items() >= {"text": accepted["text"], "status": "corrected"}.items()
    assert inbox(owner) == []


def test_an_answer_becomes_the_owners_fact(owner, agent):
    item = agent.post("/api/questions", {"text": "Do you sell gift cards?"}, expect=201)
    resolve(owner, item, "answer", expect=422)
    resolve(owner, item, "keep_new", expect=422)

    fact = resolve(owner, item, "answer", text="Yes, from $10.")["fact"]

    assert (fact["source"], inbox(owner)) == ("owner", [])
    assert agent.search("gift cards") == [fact["text"]]


def test_a_retried_question_or_proposal_is_one_item(owner, agent):
    fact = owner.add(OLD)
    for _ in range(2):
        agent.post("/api/questions", {"text": "Do you sell gift cards?"})
        agent.post(f"/api/facts/{fact['id']}/propose", {"text": NEW})
    assert len(inbox(owner)) == 2


@pytest.mark.parametrize(
    "change",
    [
        lambda owner, fact: correct(owner, fact, "A shave is free."),
        lambda owner, fact: owner.post("/api/facts/withdraw-by", {"addedBy": fact["addedBy"]["id"]}),
        withdraw,
        erase,
    ],
    ids=["correct", "withdraw-by", "withdraw", "erase"],
)
def test_an_item_closes_when_its_fact_changes(owner, agent, change):
    old = agent.add(OLD)
    owner.add(NEW)
    propose(agent, old, "A haircut costs $32.")
    agent.post("/api/questions", {"text": "Do you sell gift cards?"})
    assert len(inbox(owner)) == 3

    change(owner, old)

    assert [item["kind"] for item in inbox(owner)] == ["question"]


def test_sources_that_disagree_are_raised_at_turn_on(person):
    owner = person.new_business()
    brief(owner, OLD)
    interview(owner, bestsellers=NEW)
    turn_on(owner)
    assert [item["kind"] for item in inbox(owner)] == ["conflict"]


def test_an_answer_never_makes_a_fact_too_long_to_correct(owner):
    item = owner.post("/api/questions", {"text": "do we bake " * 181 + "bread?"})

    resolve(owner, item, "answer", text="Yes, daily.", expect=422)

    assert (
        resolve(owner, item, "answer", text="We bake bread daily.")["fact"]["text"] == "We bake bread daily."
    )


def test_a_fact_that_has_ended_cannot_be_kept_in_place_of_a_live_one(owner):
    owner.add(OLD)
    new = owner.add(NEW)
    owner.patch(f"/api/facts/{new['id']}", {"validUntil": day(-1)})
    (item,) = inbox(owner)

    assert resolve(owner, item, "keep_new", expect=409)["code"] == "conflict"

    assert (texts(owner), len(inbox(owner))) == ([OLD], 1)
