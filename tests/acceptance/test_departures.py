"""What ends with a membership or a project, and what the activity log says about it."""

from datetime import datetime

import pytest

from tests.harness.business import write
from tests.harness.callers import PASSWORD
from tests.harness.clock import from_now
from tests.harness.connecting import connect
from tests.harness.pages import Shown


def works(program):
    return program.send("GET", "/api/me").ok


def details(owner, action, count):
    """Oldest first."""
    return [(event.get("targetId"), event.get("detail")) for event in reversed(owner.events(action, count))]


def enabled(owner, webhook):
    return owner.get(f"/api/webhooks/{webhook['id']}")["enabled"]


def add_webhook(member):
    """For an action that these tests never cause, so nothing is sent."""
    return member.post("/api/webhooks", {"url": "https://hooks.example/", "actions": ["document.delete"]})


DEPARTURES = {
    "removed": lambda owner, admin: owner.delete(f"/api/members/{admin.id}"),
    "demoted": lambda owner, admin: owner.patch(f"/api/members/{admin.id}", {"role": "developer"}),
    "left": lambda owner, admin: admin.post("/api/workspace/leave"),
    "closed": lambda owner, admin: admin.post("/api/me/close", {"password": PASSWORD, "confirm": "DELETE"}),
}


@pytest.mark.parametrize("how", DEPARTURES)
def test_an_admins_keys_and_webhooks_end_with_their_access(owner, how):
    admin = owner.invite("admin")
    elsewhere = admin.new_business()
    elsewhere.invite("owner")
    key, webhook = admin.key(facts=True, sees="owners"), add_webhook(admin)
    owners_key, owners_webhook, other_key = owner.key(), add_webhook(owner), elsewhere.key()

    DEPARTURES[how](owner, admin)

    assert [works(each) for each in (key, owners_key, other_key)] == [False, True, how != "closed"]
    assert [enabled(owner, each) for each in (webhook, owners_webhook)] == [False, True]
    cause = "role_changed" if how == "demoted" else "member_left"
    assert details(owner, "key.revoke", 1) == [(key.id, cause)]
    assert details(owner, "webhook.switch_off", 1) == [(webhook["id"], cause)]


def test_an_owner_names_those_to_keep(owner):
    demoted, removed = owner.invite("admin"), owner.invite("admin")
    keys = [each.key() for each in (demoted, demoted, removed, removed, removed, removed)]
    webhooks = [add_webhook(each) for each in (demoted, demoted, removed, removed)]

    kept = {"keepKeys": [keys[0].id], "keepWebhooks": [webhooks[0]["id"]]}
    owner.patch(f"/api/members/{demoted.id}", {"role": "viewer"} | kept)
    owner.patch(f"/api/members/{demoted.id}", {"role": "developer"})
    kept = {"keepKeys": [f"{keys[2].id},{keys[3].id}", keys[4].id], "keepWebhooks": webhooks[2]["id"]}
    owner.delete(f"/api/members/{removed.id}", params=kept)

    assert [works(key) for key in keys] == [True, False, True, True, True, False]
    assert [enabled(owner, each) for each in webhooks] == [True, False, True, False]


def test_only_an_owner_keeps_any_and_a_wrong_id_changes_nothing(owner):
    admin = owner.invite("admin")
    key, webhook, path = admin.key(), add_webhook(admin), f"/api/members/{admin.id}"

    admin.post("/api/workspace/leave", {"keepKeys": [key.id]}, expect=403)
    admin.patch(path, {"role": "viewer", "keepWebhooks": [webhook["id"]]}, expect=403)
    owner.delete(path, params={"keepKeys": owner.key().id}, expect=422)
    owner.delete(path, params={"keepWebhooks": key.id}, expect=422)

    assert works(key)
    assert enabled(admin, webhook)


def test_an_owner_who_becomes_an_admin_keeps_theirs(owner):
    other = owner.invite("owner")
    key, webhook = other.key(), add_webhook(other)

    owner.patch(f"/api/members/{other.id}", {"role": "admin"})

    assert works(key)
    assert enabled(owner, webhook)


def test_a_webhook_goes_with_whoever_last_gave_its_address_or_took_it_over(owner):
    first, second = owner.invite("admin"), owner.invite("admin")
    webhook = add_webhook(owner)
    path = f"/api/webhooks/{webhook['id']}"

    first.patch(path, {"url": "https://mine.example/"})
    first.post("/api/workspace/leave")
    assert (
        "whoever added it is no longer an owner" in Shown(owner, f"connections/webhooks/{webhook['id']}").text
    )
    assert second.patch(path, {"enabled": True})["madeBy"]["id"] == second.id
    second.post("/api/workspace/leave")

    assert not enabled(owner, webhook)


def test_the_dashboard_ends_them_unless_the_owner_ticks_one(owner):
    admin = owner.invite("admin")
    kept, other, webhook = admin.key(name="Website"), admin.key(), add_webhook(admin)
    assert "Only an owner can keep them." in Shown(admin, "settings").text

    page = Shown(owner, f"settings/members/{admin.id}")
    assert "Keep the key “Website”" in page.text
    assert "Keep the webhook to https://hooks.example/" in page.text
    page.submit("remove", {"keepKeys": kept.id}).follow()

    assert [works(kept), works(other), enabled(owner, webhook)] == [True, False, False]


def test_each_credential_that_ends_with_something_else_gets_its_own_event(owner):
    owner.post("/api/memory/on", {"agree": True})
    project = owner.post("/api/projects", {"name": "The website"})["id"]
    intern = owner.invite("intern")
    key, agent, connector, own = owner.key(projectId=project), intern.agent(), connect(intern), owner.agent()

    owner.delete(f"/api/projects/{project}")
    owner.delete(f"/api/members/{intern.id}")
    owner.post("/api/memory/off", {"confirm": "DELETE"})

    assert details(owner, "key.revoke", 1) == [(key.id, "project_deleted")]
    assert details(owner, "connector.revoke", 1) == [(connector.id, "member_left")]
    assert details(owner, "agent_token.revoke", 2) == [(agent.id, "member_left"), (own.id, "memory_off")]
    owner.delete(f"/api/projects/{project}", expect=404)
    assert owner.get("/api/projects")["projects"] == []


def test_events_say_which_role_and_what_changed(owner):
    member, key = owner.invite("viewer"), owner.key()
    owner.patch(f"/api/members/{member.id}", {"role": "intern"})
    owner.patch(f"/api/members/{member.id}", {"endsAt": from_now(days=3)})
    owner.patch(f"/api/keys/{key.id}", {"facts": True, "trusted": True})
    owner.patch(f"/api/keys/{key.id}", {"facts": False, "sees": "public"})

    assert [detail for _, detail in details(owner, "invite.create", 1)] == ["viewer"]
    assert [detail for _, detail in details(owner, "member", 3)] == ["viewer", "intern", "end_date"]
    assert [detail for _, detail in details(owner, "key.update", 5)] == [
        *("facts_allowed", "trusted"),
        *("facts_stopped", "sees_public", "untrusted"),
    ]


def test_a_connector_is_shown_with_its_holder_until_they_close_their_account(owner):
    developer = owner.invite("developer")
    holder = {"id": developer.id, "name": "The developer"}

    assert write(connect(developer), what="A cafe")["writtenBy"]["holder"] == holder
    assert owner.events("business.update")[0]["actor"]["holder"] == holder

    developer.post("/api/workspace/leave")
    assert owner.events("business.update")[0]["actor"]["holder"] == holder
    developer.post("/api/me/close", {"password": PASSWORD, "confirm": "DELETE"})
    assert "holder" not in owner.events("business.update")[0]["actor"]


def test_an_intern_is_told_their_end_and_no_token_is_shown_to_outlast_it(owner):
    owner.post("/api/memory/on", {"agree": True})
    end, later = from_now(days=3), from_now(days=60)
    token = owner.post("/api/invites", {"role": "intern", "endsAt": end})["token"]
    assert owner.post("/api/invites/preview", {"token": token})["endsAt"] == end
    intern = owner.invite("intern", endsAt=end)
    connect(intern)

    assert intern.get("/api/me")["workspaces"][0]["endsAt"] == end
    assert intern.post("/api/agent-tokens", {"name": "An agent"})["expiresAt"] == end
    assert intern.get("/api/connectors")["connectors"][0]["expiresAt"] == end

    owner.patch(f"/api/members/{intern.id}", {"endsAt": later})
    shown = intern.get("/api/agent-tokens")["agentTokens"][0]["expiresAt"]
    assert datetime.fromisoformat(end) < datetime.fromisoformat(shown) < datetime.fromisoformat(later)
