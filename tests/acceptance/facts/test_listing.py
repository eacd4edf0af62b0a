import json

import pytest

from tests.harness.facts import add_all, bring_in, erase, export, facts, texts, withdraw
from tests.harness.servers import query


def test_facts_are_listed_newest_first_with_a_note(owner, agent):
    lines = ["The soup is pumpkin.", "The bread is rye.", "Shelf 1 holds cups."]
    owner.add(lines[0])
    add_all(owner, lines[1:])

    page = agent.get("/api/facts")

    assert [fact["text"] for fact in page["facts"]] == lines[::-1]
    assert page["nextCursor"] is None
    assert "instruction" in page["note"]


def test_filters(owner, agent):
    owner.add("The soup is pumpkin.")
    agent.add("The bread is rye.")
    withdraw(owner, agent.add("We sell ice cream."))

    assert texts(owner, source="owner") == ["The soup is pumpkin."]
    assert texts(owner, addedBy=agent.id) == ["The bread is rye."]
    assert texts(owner, addedBy=agent.id, status="withdrawn") == ["We sell ice cream."]
    assert texts(owner, addedBy="nobody") == []
    assert len(facts(owner, status="all")) == 3
    for status in ("withdrawn", "expired", "all"):
        agent.get("/api/facts", params={"status": status}, expect=403)


@pytest.mark.parametrize("bad", [{"limit": 0}, {"limit": 201}, {"cursor": "abc"}, {"cursor": "9" * 30}])
def test_bad_paging_is_refused(owner, bad):
    assert owner.get("/api/facts", params=bad, expect=422)["code"] == "invalid"


def test_a_page_follows_on_when_facts_come_and_go(owner):
    add_all(owner, [f"We keep {number} cups." for number in range(4)])
    first = owner.get("/api/facts", params={"limit": 2})
    erase(owner, first["facts"][-1])
    owner.add("The bread is rye.")

    second = owner.get("/api/facts", params={"limit": 2, "cursor": first["nextCursor"]})

    assert [fact["text"] for fact in second["facts"]] == ["We keep 1 cups.", "We keep 0 cups."]
    assert second["nextCursor"] is None


def test_over_a_thousand_facts_with_one_timestamp_page_and_export_once_each(stack, owner):
    lines = sorted(f"We keep {number} cups in stock." for number in range(1_050))
    bring_in(owner, "\n".join(lines).encode())
    same_time = "UPDATE facts SET created_at = now(), updated_at = now() WHERE workspace_id = $1"
    query(stack.database_url("fact-memory"), same_time, owner.workspace)

    assert len(owner.get("/api/facts")["facts"]) == 50
    assert texts(owner) == lines
    assert sorted(fact["text"] for fact in json.loads(export(owner))["facts"]) == lines
