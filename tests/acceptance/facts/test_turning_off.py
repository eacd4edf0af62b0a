import os
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from shoplore_cli.probes import service_ready
from tests.harness.callers import sign_up
from tests.harness.facts import brief, bring_in, facts, fill, inbox, texts, turn_off, turn_on, withdraw
from tests.harness.locks import holding, wait_for_waiters
from tests.harness.stack import wait_until
from tests.harness.traces import tables_holding

BREAD = "All bread is baked here."
WORKSPACE_LOCK = "SELECT FROM memories WHERE workspace_id = $1 FOR UPDATE"
NEED_THE_SWITCH = [
    *("GET /api/facts", "GET /api/facts/1", "DELETE /api/facts/1", "GET /api/review", "GET /api/imports"),
    *("GET /api/memory/export", "POST /api/facts", "POST /api/facts/batch", "POST /api/facts/search"),
    *("POST /api/facts/1/correct", "POST /api/facts/withdraw-by", "POST /api/system-reads"),
    *("POST /api/questions", "POST /api/imports", "POST /api/imports/1/approve", "POST /api/agent-tokens"),
]


def codes(caller, routes):
    return {caller.call(*route.split(), expect=409)["code"] for route in routes}


def test_facts_are_off_until_the_owner_agrees(person):
    owner = person.new_business()
    assert owner.get("/api/memory").items() >= {"state": "off", "turnedOnAt": None}.items()
    assert codes(owner, NEED_THE_SWITCH) == {"memory_off"}
    owner.post("/api/memory/on", {"agree": False}, expect=422)

    state = turn_on(owner)

    assert (state["state"], state["turnedOnBy"]["id"], state["consentVersion"]) == ("on", owner.id, 3)
    assert state["location"] in " ".join(state["consent"])
    owner.add(BREAD)
    assert turn_on(owner) == state
    assert texts(owner) == [BREAD]


def test_turning_off_needs_the_word(owner):
    owner.add(BREAD)
    owner.post("/api/memory/off", {"confirm": "delete"}, expect=422)
    assert texts(owner) == [BREAD]


def test_turning_off_leaves_no_word_of_a_fact_and_spares_the_other_business(stack, person, owner, agent):
    other = person.new_business(facts=True)
    fill(other, "blinkwort")
    before = facts(other, status="all"), inbox(other), other.get("/api/imports")
    fill(owner, "gribblenut")
    assert agent.search("gribblenut")

    turn_off(owner)

    assert tables_holding(stack, "gribblenut") == set()
    agent.get("/api/facts", expect=401)
    turn_on(owner)
    assert owner.search("gribblenut") == facts(owner, status="all") == inbox(owner) == []
    assert (facts(other, status="all"), inbox(other), other.get("/api/imports")) == before
    assert other.search("blinkwort")


def test_turning_on_again_brings_back_only_what_the_sources_say(owner):
    owner.put("/api/business", {"sections": {"what": "A cafe"}})
    owner.put("/api/redaction/keep", {"terms": ["Rose Gold"]})
    brief(owner, BREAD)
    withdraw(owner, owner.add("We sell ice cream."))
    owner.add("The soup is pumpkin.")

    turn_off(owner)
    turn_on(owner)

    assert texts(owner, status="all") == [BREAD]
    assert owner.get("/api/business")["sections"]["what"] == "A cafe"
    assert owner.get("/api/redaction/keep")["terms"] == ["Rose Gold"]
    assert [len(owner.events(action)) for action in ("memory.off", "fact.withdraw")] == [1, 1]
    assert owner.agent().add("We sell ice cream.")["status"] == "current"


def test_a_write_held_just_after_its_lock_is_wiped(stack, owner, agent):
    url = stack.database_url("fact-memory")
    owner.search("bread")

    with ThreadPoolExecutor() as threads:
        with holding(url, "LOCK facts IN SHARE MODE"):
            write = threads.submit(agent.send, "POST", "/api/facts", {"text": "We sell flumpberry tea."})
            wait_for_waiters(url, 1)
            deletion = threads.submit(turn_off, owner)
            wait_for_waiters(url, 2)
        deletion.result()

    assert write.result().status_code == 201
    assert tables_holding(stack, "flumpberry") == set()
    turn_on(owner)
    assert owner.search("flumpberry") == []


@pytest.mark.parametrize("on_again", [False, True])
@pytest.mark.parametrize("path", ["/api/facts", "/api/questions"])
def test_a_write_held_just_before_its_lock_is_refused(stack, owner, agent, path, on_again):
    url = stack.database_url("fact-memory")
    owner.put("/api/redaction/keep", {"terms": ["Rose Gold"]})

    with ThreadPoolExecutor() as threads:
        # A write reads the keep list before it takes the lock, and a turn-off leaves that table alone.
        with holding(url, "LOCK keep_lists"):
            write = threads.submit(agent.post, path, {"text": "We sell drizzlecorn."}, expect=409)
            wait_for_waiters(url, 1)
            turn_off(owner)
            if on_again:
                turn_on(owner)
        assert write.result()["code"] == "memory_off"

    assert tables_holding(stack, "drizzlecorn") == set()


def test_an_import_being_read_during_off_then_on_leaves_nothing(stack, owner):
    url, file = stack.database_url("fact-memory"), b'{"facts": ["We sell puddlewick tea."]}'

    with holding(url, "LOCK keep_lists"):
        path = f"/api/imports/{owner.post('/api/imports', data=file, expect=202)['id']}"
        wait_for_waiters(url, 1)
        owner.post("/api/imports", data=file, expect=409)
        turn_off(owner)
        turn_on(owner)

    assert bring_in(owner, BREAD.encode()) == 1
    owner.get(path, expect=404)
    assert tables_holding(stack, "puddlewick") == set()


def test_nothing_is_written_or_turned_on_while_the_deletion_waits(stack, owner):
    url = stack.database_url("fact-memory")

    with holding(url, WORKSPACE_LOCK, owner.workspace):
        assert owner.post("/api/memory/off", {"confirm": "DELETE"}, expect=202)["state"] == "deleting"
        owner.post("/api/memory/on", {"agree": True}, expect=409)
        assert owner.post("/api/facts", {"text": BREAD}, expect=409)["code"] == "memory_off"

    wait_until(lambda: owner.get("/api/memory")["state"] == "off", "the deletion")


def test_with_fact_memory_stopped_agents_are_cut_off_at_once_and_deleting_finishes_later(stack, owner, agent):
    key = owner.key(facts=True)
    agent.add("We sell thistlegum.")

    pid, service_url = stack.pid("fact-memory"), stack.service_url("fact-memory")
    os.kill(pid, signal.SIGSTOP)
    try:
        assert owner.post("/api/memory/off", {"confirm": "DELETE"}, expect=202)["state"] == "deleting"
        agent.get("/api/facts", expect=401)
        key.get("/api/facts", expect=403)
        assert owner.get("/api/memory")["state"] == "deleting"
        assert tables_holding(stack, "thistlegum") == {"fact-memory.facts"}
    finally:
        # Killed, so that it never sees the call that reached it while it was stopped.
        os.kill(pid, signal.SIGKILL)
        wait_until(lambda: stack.pid("fact-memory") != pid and service_ready(service_url), "the restart")

    wait_until(lambda: owner.get("/api/memory")["state"] == "off", "the deletion")
    assert tables_holding(stack, "thistlegum") == set()


def test_an_operator_can_withhold_the_layer_and_deletions_still_arrive(stack):
    person = sign_up(stack.url)
    owner, leaving = person.new_business(facts=True), person.new_business(facts=True)
    agent = owner.agent()
    agent.add("We sell mizzlebean soup.")
    brief(leaving, "We sell mizzlebean pie.")

    with stack.replica("gateway", SHOPLORE_FACTS="off") as gateway:
        owner = owner.but(url=gateway.url)
        always = ["GET /api/sources", "PUT /api/sources/brief", "POST /api/redaction/preview"]
        assert codes(owner, [*NEED_THE_SWITCH, *always, "POST /api/memory/on"]) == {"memory_unavailable"}
        assert owner.get("/api/memory")["state"] == "unavailable"
        agent.but(url=gateway.url).get("/api/business", expect=401)
        owner.put("/api/business", {"sections": {"what": "A small cafe"}})
        context = owner.post("/api/context", {})
        assert ("A small cafe" in context["text"], context["factsIncluded"]) == (True, False)

        owner.post("/api/memory/off", {"confirm": "DELETE"})
        leaving.but(url=gateway.url).post("/api/workspace/delete", {"confirm": "DELETE"})
        wait_until(lambda: not tables_holding(stack, "mizzlebean"), "the deletions", 60)
