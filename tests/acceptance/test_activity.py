"""Each committed change appears once, with who and when, and with nobody's text."""

import json
from datetime import datetime, timedelta

from tests.harness.business import write
from tests.harness.clock import from_now
from tests.harness.servers import query
from tests.harness.stack import wait_until


def settled(stack, owner):
    """Every event of the business, once no service has one left to send."""

    def waiting(service):
        return query(stack.database_url(service), "SELECT 1 FROM outbox LIMIT 1")

    wait_until(lambda: not any(map(waiting, ["gateway", "business-memory", "fact-memory"])), "receipts", 60)
    return owner.every("/api/activity", "events")


def test_each_change_is_logged_once_and_holds_no_text(stack, owner):
    owner.patch("/api/workspace", {"name": "Zebrafinch"})
    owner.post("/api/memory/on", {"agree": True})
    intern = owner.invite("intern")
    owner.patch(f"/api/members/{intern.id}", {"endsAt": from_now(days=9)})
    intern.delete(f"/api/agent-tokens/{intern.agent(name='Zebrafinch').id}")
    owner.delete(f"/api/members/{intern.id}")
    owner.delete(f"/api/invites/{owner.post('/api/invites', {'role': 'viewer'})['id']}")
    owner.delete(f"/api/projects/{owner.post('/api/projects', {'name': 'Zebrafinch'})['id']}")
    key = owner.key()
    owner.patch(f"/api/keys/{key.id}", {"facts": True})
    write(key, what="Zebrafinch", place={"address": "1 Zebrafinch Road"})
    key.add("We sell zebrafinch seed.")
    owner.post("/api/business/confirm")
    write(owner, what="A pet shop")
    owner.delete("/api/business/versions/1")
    owner.delete(f"/api/keys/{key.id}")
    owner.post("/api/memory/off", {"confirm": "DELETE"})

    events = settled(stack, owner)

    assert [event["action"] for event in reversed(events)] == [
        *("workspace.create", "workspace.update", "memory.on"),
        *("invite.create", "member.join", "member.update"),
        *("agent_token.create", "agent_token.revoke", "member.remove"),
        *("invite.create", "invite.cancel", "project.create", "project.delete"),
        *("key.create", "key.update", "business.update", "fact.add"),
        *("business.confirm", "business.update", "business.confirm"),
        *("business.erase_version", "key.revoke", "memory.off"),
    ]
    assert "zebrafinch" not in json.dumps(events).lower()


def test_an_event_says_who_and_when_even_after_a_revoke(owner):
    key = owner.key()
    page = write(key, notes="Busy", what="A cafe")
    owner.delete(f"/api/keys/{key.id}")

    (event,) = owner.events("business.update")

    assert event["actor"] == {"kind": "key", "id": key.id, "name": "A key"}
    assert event["sections"] == ["what", "notes"]
    late_by = datetime.fromisoformat(event["at"]) - datetime.fromisoformat(page["updatedAt"])
    assert abs(late_by) < timedelta(seconds=30)
    assert owner.events("key.revoke")[0]["targetId"] == key.id


def test_what_is_refused_or_changes_nothing_is_not_logged(stack, owner):
    owner.post("/api/memory/on", {"agree": True})
    key, viewer = owner.key(), owner.invite("viewer")
    write(owner, what="A cafe")
    write(owner, what="A tearoom")
    owner.delete("/api/business/versions/1")
    before = settled(stack, owner)

    owner.post("/api/memory/on", {"agree": True})
    owner.patch("/api/workspace", {"name": "Juniper Cafe"})
    owner.patch(f"/api/keys/{key.id}", {"facts": False})
    owner.patch(f"/api/members/{viewer.id}", {"role": "viewer"})
    owner.post("/api/business/confirm")
    owner.delete("/api/business/versions/1")
    owner.delete(f"/api/members/{owner.id}", expect=409)
    owner.put("/api/business", {"sections": {"what": "A bar"}, "baseVersion": 1}, expect=409)
    viewer.put("/api/business", {"sections": {"what": "A bar"}}, expect=403)

    assert settled(stack, owner) == before


def test_the_log_is_filtered_and_paged_within_one_business(stack, owner):
    write(owner.new_business("Alder Books"), what="A bookshop")
    for section in ("what", "offer", "goals"):
        write(owner, **{section: "Something"})
        owner.key()
    everything = settled(stack, owner)

    assert owner.every("/api/activity", "events", limit=2) == everything
    updates = owner.every("/api/activity", "events", limit=1, action="business.update")
    assert [event["sections"] for event in updates] == [["goals"], ["offer"], ["what"]]
