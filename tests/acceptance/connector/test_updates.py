"""Changing what the memory says through the tools, and who may know it."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from tests.harness.connecting import connect, rpc, tools_of, use
from tests.harness.facts import approve, document

OLD, NEW = "A sourdough loaf costs £7.50.", "Sourdough is £7.90 now."


@pytest.fixture
def trusted(owner):
    return connect(owner, trusted="yes")


def test_an_add_shows_what_it_may_outdate_and_a_second_call_replaces_it(owner, trusted):
    owner.put("/api/business", {"sections": {"offer": "Sourdough loaf £7.50\nCoffee £3"}})
    old = owner.add(OLD)
    added = use(trusted, "add_fact", text=NEW)
    assert old["id"] in [each["id"] for each in added["similar"] + added.get("conflicts", [])]
    assert added["pageLines"] == [{"section": "offer", "text": "Sourdough loaf £7.50"}]
    assert "`replaces`" in added["hint"]
    assert "Review offers the owner" in added["hint"]

    again = use(trusted, "add_fact", text=NEW, replaces=old["id"])
    assert (again["replacement"], again["fact"]["id"]) == ("applied", added["fact"]["id"])
    assert "call add_fact again" not in again["hint"]
    assert owner.search("sourdough") == [NEW]
    assert [item["text"] for item in owner.get("/api/review")["items"]] == ["Sourdough loaf £7.90"]


def test_an_untrusted_replacement_waits_and_both_facts_are_read_as_disputed(owner, ai):
    added = use(ai, "add_fact", text=NEW, replaces=owner.add(OLD)["id"])
    assert added["replacement"] == "proposed"
    assert "Review" in added["hint"]
    found = use(ai, "search_facts", query="sourdough")
    assert {hit["text"]: hit["pending"] for hit in found["facts"]} == {
        OLD: [{"kind": "conflict", "text": NEW}],
        NEW: [{"kind": "conflict", "text": OLD}],
    }
    assert "disputed" in found["hint"]


def test_a_replacement_from_a_later_day_leaves_the_old_fact_until_then(owner, trusted):
    use(trusted, "add_fact", text=NEW, replaces=owner.add(OLD)["id"], validFrom="2999-01-01")
    hits = {hit["text"]: hit for hit in use(trusted, "search_facts", query="sourdough")["facts"]}
    assert (hits[OLD]["validUntil"], hits[NEW]["validFrom"]) == ("2998-12-31", "2999-01-01")


def test_retiring_waits_for_the_owner(owner, ai):
    item = use(ai, "retire_fact", factId=owner.add(OLD)["id"], reason="We stopped baking it.")
    assert (item["applied"], owner.search("sourdough")) == (False, [OLD])
    owner.post(f"/api/review/{item['id']}/resolve", {"action": "accept"})
    assert owner.search("sourdough") == []


def test_a_trusted_connector_corrects_and_retires_at_once(owner, trusted):
    fact = owner.add(OLD)
    assert use(trusted, "propose_correction", factId=fact["id"], text=NEW)["applied"]
    assert owner.search("sourdough") == [NEW]
    assert use(trusted, "retire_fact", factId=fact["id"], reason="")["status"].startswith("Done")
    assert (owner.search("sourdough"), owner.get("/api/review")["items"]) == ([], [])
    assert tools_of(trusted)["retire_fact"]["annotations"]["destructiveHint"]


def test_search_and_context_give_the_day_and_search_the_words_that_it_missed(person):
    zone = "Pacific/Kiritimati"
    ai = person.new_business(facts=True, timezone=zone).key(facts=True)
    ai.add(OLD)
    before = datetime.now(ZoneInfo(zone)).date().isoformat()
    found, briefing = use(ai, "search_facts", query="sourdough zanzibar"), use(ai, "get_context")
    assert found["unmatched"] == ["zanzibar"]
    for result in (found, briefing):
        assert result["timezone"] == zone
        assert before <= result["today"] <= datetime.now(ZoneInfo(zone)).date().isoformat()


def test_a_hit_names_the_document_that_it_came_from(owner, ai):
    approve(owner, owner.upload(b"Item,Price\nScone,$2.80\nTea,$2.20", document(owner, "Price list")))
    [hit] = use(ai, "search_facts", query="scone")["facts"]
    assert hit["document"]["name"] == "Price list"
    assert "2" in hit["document"]["place"]


@pytest.mark.parametrize("tool", ["get_business_memory", "get_context"])
def test_only_an_owners_or_admins_connector_is_told_how_many_items_wait(owner, ai, tool):
    own = connect(owner, "read")
    assert (use(own, tool)["waiting"], "hint" in use(own, tool)) == (0, False)
    use(ai, "ask_owner", text="Do we open on public holidays?")
    assert (use(own, tool)["waiting"], "Review" in use(own, tool)["hint"]) == (1, True)
    for other in (ai, connect(owner.invite("developer")), connect(owner, sees="public")):
        assert "waiting" not in use(other, tool)


def test_only_a_connector_that_sees_owners_can_write_and_read_for_owners(owner, ai):
    private, wage = connect(owner, sees="owners"), "Baristas are paid $19 an hour."
    assert use(private, "add_fact", text=wage, visibility="Owners")["fact"]["visibility"] == "owners"
    assert len(use(private, "search_facts", query="baristas")["facts"]) == 1
    assert use(ai, "search_facts", query="baristas")["facts"] == []
    assert use(ai, "add_fact", text="Baristas are paid weekly.")["similar"] == []
    assert use(ai, "add_fact", text=OLD, visibility="owners", refused=True)["code"] == "forbidden"
    assert use(private, "add_fact", text=OLD, visibility="public")["fact"]["visibility"] == "team"


def test_a_customer_facing_key_reads_what_is_public_and_can_ask(owner):
    owner.add(OLD, visibility="public")
    owner.add("The sourdough starter is fed at six.")
    public = owner.key(facts=True, sees="public")
    assert [hit["text"] for hit in use(public, "search_facts", query="sourdough")["facts"]] == [OLD]
    assert use(public, "ask_owner", text="Do you sell rye?")["kind"] == "question"
    assert "history" not in tools_of(public)["get_business_memory"]["inputSchema"]["properties"]

    hello = {
        "protocolVersion": "2025-11-25",
        "capabilities": {},
        "clientInfo": {"name": "chat", "version": "1"},
    }
    assert "add_fact" not in rpc(public, "initialize", hello).json()["result"]["instructions"]
