import pytest

from tests.harness.callers import together
from tests.harness.facts import (
    brief,
    bring_in,
    correct,
    day,
    erase,
    export,
    facts,
    look_up,
    restore,
    texts,
    withdraw,
)
from tests.harness.traces import tables_holding


def recalled(agent, word):
    """Whether search, the list and the context have the word; they must agree."""
    places = (agent.search(word), texts(agent), agent.post("/api/context", {"query": word})["text"])
    (answer,) = {word in str(place) for place in places}
    return answer


def test_a_correction_is_recalled_and_the_old_words_are_kept_for_the_owner(owner, agent):
    fact = agent.add("The soup is pumpkin.")
    correct(owner, fact, "The soup is lentil.")
    latest = correct(owner, fact, "The soup is tomato.")

    assert (latest["id"], latest["status"], latest["source"]) == (fact["id"], "corrected", "assistant")
    wordings = sorted(latest["earlierWordings"], key=lambda wording: wording["replacedAt"])
    assert [wording["text"] for wording in wordings] == ["The soup is pumpkin.", "The soup is lentil."]
    assert [recalled(agent, word) for word in ("pumpkin", "lentil", "tomato")] == [False, False, True]
    assert not {"earlierWordings", "withdrawnAt", "withdrawReason"} & look_up(agent, fact).keys()


def test_a_correction_to_the_same_words_changes_nothing(owner):
    fact = owner.add("The soup is pumpkin.")
    assert correct(owner, fact, fact["text"]) == fact


def test_a_correction_keeps_the_last_day_and_takes_no_dates(owner):
    fact = owner.add("The soup is pumpkin.", validUntil=day(5))

    assert correct(owner, fact, "The soup is lentil.")["validUntil"] == day(5)
    owner.post(f"/api/facts/{fact['id']}/correct", {"text": "No soup.", "validUntil": day(9)}, expect=422)


def test_parallel_corrections_lose_no_wording(owner):
    fact = owner.add("Soup number 0")
    together(*[lambda n=n: correct(owner, fact, f"Soup number {n}") for n in range(1, 9)])

    final = look_up(owner, fact)
    said = [final["text"], *(wording["text"] for wording in final["earlierWordings"])]
    assert sorted(said) == [f"Soup number {n}" for n in range(9)]


def test_no_change_leaves_two_live_facts_with_the_same_words(owner):
    withdrawn = withdraw(owner, owner.add("The soup is pumpkin."))
    owner.add("The soup is pumpkin.")
    other = owner.add("The bread is rye.")

    owner.post(f"/api/facts/{withdrawn['id']}/restore", expect=409)
    owner.post(f"/api/facts/{other['id']}/correct", {"text": "the soup is pumpkin"}, expect=409)
    assert texts(owner) == ["The bread is rye.", "The soup is pumpkin."]


def test_a_withdrawn_fact_is_gone_for_agents_until_it_is_restored(owner, agent):
    fact = correct(owner, agent.add("The soup is lentil."), "The soup is pumpkin.")
    gone = withdraw(owner, fact, reason="Maria Lopez said it sold badly.")

    assert (gone["status"], gone["withdrawReason"]) == ("withdrawn", "[person] said it sold badly.")
    assert not recalled(agent, "pumpkin")
    look_up(agent, fact, expect=404)
    agent.post(f"/api/facts/{fact['id']}/propose", {"text": "The soup is leek."}, expect=404)
    assert texts(owner, status="withdrawn") == [fact["text"]]

    back = restore(owner, fact)
    assert (back["status"], back["withdrawnAt"], back["withdrawReason"]) == ("corrected", None, None)
    assert recalled(agent, "pumpkin")


def test_a_repeated_change_is_harmless_and_logged_once(owner):
    fact = owner.add("The soup is pumpkin.")
    assert withdraw(owner, fact, reason="Out of season") == withdraw(owner, fact, reason="Out of season")
    assert restore(owner, fact) == restore(owner, fact)
    erase(owner, fact)

    owner.events("fact.erase")
    for action in ("fact.add", "fact.withdraw", "fact.restore", "fact.erase"):
        assert [event["targetId"] for event in owner.events(action)] == [fact["id"]]


def test_an_agent_can_change_and_delete_nothing(owner, agent):
    fact = agent.add("The soup is pumpkin.")
    path = f"/api/facts/{fact['id']}"

    agent.post(f"{path}/correct", {"text": "The soup is leek."}, expect=403)
    agent.post(f"{path}/withdraw", {}, expect=403)
    agent.post("/api/facts/withdraw-by", {"addedBy": agent.id}, expect=403)
    agent.delete(path, expect=403)
    assert look_up(agent, fact).items() >= fact.items()


def test_erasing_leaves_none_of_a_fact_in_any_table(stack, owner, agent):
    brief(owner, "The quillfish soup is hot.", "The bread is rye.")
    (fact,) = [fact for fact in facts(owner) if "soup" in fact["text"]]
    correct(owner, fact, "The quillfish soup is cold.")
    agent.post(f"/api/facts/{fact['id']}/propose", {"text": "The quillfish soup is warm."})
    withdraw(owner, fact, reason="No more quillfish")
    assert tables_holding(stack, "quillfish")

    erase(owner, fact)

    assert tables_holding(stack, "quillfish") == set()
    assert owner.get("/api/sources")["brief"]["text"] == "The bread is rye."
    look_up(owner, fact, expect=404)


def test_erasing_reaches_imports(stack, owner):
    lines = b"The snarkberry jam is sweet.\n"
    waiting = owner.upload(lines)
    bring_in(owner, lines)

    erase(owner, facts(owner)[0])

    assert tables_holding(stack, "snarkberry") == set()
    assert owner.post(f"/api/imports/{waiting['id']}/approve")["added"] == 0


def test_an_import_does_not_bring_back_an_erased_fact(owner):
    fact = owner.add("The soup is pumpkin.")
    before = export(owner)
    correct(owner, fact, "The soup is lentil.")
    erase(owner, fact)

    assert bring_in(owner, before) == 0
    assert bring_in(owner, b"The soup is pumpkin.\nThe soup is lentil.") == 0


def test_withdrawing_by_a_member_includes_their_tokens_and_nobody_else(owner, agent):
    intern = owner.invite("intern")
    token = intern.agent()
    intern.add("Shelf 1 holds cups.")
    intern.post("/api/checkins", {"text": "The oven was serviced."})
    token.add("The bread is rye.")
    agent.add("The soup is pumpkin.")
    owner.delete(f"/api/members/{intern.id}")

    assert owner.post("/api/facts/withdraw-by", {"addedBy": intern.id}) == {"withdrawn": 3}
    assert texts(agent) == ["The soup is pumpkin."]
    assert agent.search("bread") == []
    assert owner.post("/api/facts/withdraw-by", {"addedBy": intern.id}) == {"withdrawn": 0}
    assert owner.post("/api/facts/withdraw-by", {"addedBy": agent.id}) == {"withdrawn": 1}
    assert [event["count"] for event in owner.events("fact.withdraw", 2)] == [1, 3]


@pytest.mark.parametrize("action", ["correct", "withdraw", "restore", "propose"])
def test_a_fact_of_another_business_looks_missing(person, owner, action):
    theirs = person.new_business(facts=True).add("The soup is pumpkin.")
    body = {"text": "The soup is leek."} if action in ("correct", "propose") else {}

    for id in (theirs["id"], "not-an-id"):
        owner.post(f"/api/facts/{id}/{action}", body, expect=404)
        owner.get(f"/api/facts/{id}", expect=404)
        owner.delete(f"/api/facts/{id}", expect=404)
