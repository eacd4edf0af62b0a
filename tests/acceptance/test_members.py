"""Invites, roles, owners and the end of a membership."""

from datetime import UTC, datetime, timedelta

import pytest

from tests.harness.callers import PASSWORD, Caller, sign_up, together
from tests.harness.clock import from_now
from tests.harness.stack import wait_until


def roles(owner):
    return {member["id"]: member["role"] for member in owner.every("/api/members", "members")}


def accept(person, invite):
    return person.send("POST", "/api/invites/accept", {"token": invite["token"]}).status_code


def test_an_invite_lasts_a_week_and_its_secret_is_shown_once(owner):
    invite = owner.post("/api/invites", {"role": "developer"}, expect=201)

    assert invite["url"].startswith(owner.url)
    assert invite["url"].endswith(invite["token"])
    lasts = datetime.fromisoformat(invite["expiresAt"]) - datetime.now(UTC)
    assert abs(lasts - timedelta(days=7)) < timedelta(hours=2)
    assert invite["token"] not in owner.send("GET", "/api/invites").text
    preview = Caller(owner.url).post("/api/invites/preview", {"token": invite["token"]})
    assert preview == {"business": "Juniper Cafe", "role": "developer"}


def test_an_invite_works_once(owner):
    invite = owner.post("/api/invites", {"role": "developer"})
    people = [sign_up(owner.url) for _ in range(3)]

    assert sorted(together(*[lambda p=p: accept(p, invite) for p in people])) == [200, 404, 404]
    assert sorted(roles(owner).values()) == ["developer", "owner"]
    assert owner.get("/api/invites")["invites"] == []


def test_a_cancelled_invite_makes_no_account(owner):
    invite = owner.post("/api/invites", {"role": "viewer"})
    owner.delete(f"/api/invites/{invite['id']}", expect=204)
    body = {"email": f"{invite['id']}@example.com", "password": PASSWORD}

    Caller(owner.url).post("/api/auth/signup", body | {"name": "A", "invite": invite["token"]}, expect=403)
    Caller(owner.url).post("/api/auth/signin", body, expect=401)


def test_a_failed_use_does_not_spend_an_invite(owner):
    invite = owner.post("/api/invites", {"role": "viewer"})
    taken = {"email": owner.email, "password": PASSWORD, "name": "A", "invite": invite["token"]}

    Caller(owner.url).post("/api/auth/signup", taken, expect=409)
    assert accept(owner, invite) == 409

    assert roles(owner) == {owner.id: "owner"}
    assert accept(sign_up(owner.url), invite) == 200


def test_only_an_owner_makes_demotes_or_removes_an_owner(owner):
    admin, viewer, partner = owner.invite("admin"), owner.invite("viewer"), owner.invite("owner")

    admin.post("/api/invites", {"role": "owner"}, expect=403)
    admin.patch(f"/api/members/{viewer.id}", {"role": "owner"}, expect=403)
    admin.patch(f"/api/members/{admin.id}", {"role": "owner"}, expect=403)
    admin.patch(f"/api/members/{partner.id}", {"role": "viewer"}, expect=403)
    admin.delete(f"/api/members/{partner.id}", expect=403)

    admin.patch(f"/api/members/{viewer.id}", {"role": "admin"})
    owner.patch(f"/api/members/{admin.id}", {"role": "owner"})
    owner.delete(f"/api/members/{partner.id}", expect=204)
    assert roles(owner) == {owner.id: "owner", admin.id: "owner", viewer.id: "admin"}


def test_a_business_keeps_an_owner(owner):
    owner.patch(f"/api/members/{owner.id}", {"role": "admin"}, expect=409)
    owner.delete(f"/api/members/{owner.id}", expect=409)
    owner.post("/api/workspace/leave", expect=409)
    assert roles(owner) == {owner.id: "owner"}


def test_two_owners_demoting_each_other_leave_one(owner):
    partner = owner.invite("owner")
    together(
        lambda: owner.send("PATCH", f"/api/members/{partner.id}", {"role": "admin"}),
        lambda: partner.send("PATCH", f"/api/members/{owner.id}", {"role": "admin"}),
    )
    assert sorted(roles(owner).values()) == ["admin", "owner"]


@pytest.mark.parametrize("how", ["removed", "leaves"])
def test_what_a_member_held_or_made_ends_with_the_membership(owner, how):
    owner.post("/api/memory/on", {"agree": True})
    admin = owner.invite("admin")
    key, agent, invite = admin.key(), admin.agent(), admin.post("/api/invites", {"role": "admin"})

    if how == "removed":
        owner.delete(f"/api/members/{admin.id}")
    else:
        admin.post("/api/workspace/leave", expect=204)

    admin.get("/api/business", expect=404)
    agent.get("/api/business", expect=401)
    assert accept(admin, invite) == 404
    key.get("/api/business", expect=401)
    assert owner.get("/api/keys")["keys"] == []

    assert accept(admin, owner.post("/api/invites", {"role": "admin"})) == 200
    agent.get("/api/business", expect=401)


def test_demotion_cancels_a_members_invites_and_promotion_does_not(owner):
    member = owner.invite("admin")
    invite = member.post("/api/invites", {"role": "viewer"})

    owner.patch(f"/api/members/{member.id}", {"role": "owner"})
    assert [listed["id"] for listed in owner.get("/api/invites")["invites"]] == [invite["id"]]
    owner.patch(f"/api/members/{member.id}", {"role": "admin"})
    assert owner.get("/api/invites")["invites"] == []


def test_only_an_internship_has_an_end_and_it_lies_ahead(owner):
    for role, days in [("developer", 30), ("owner", 30), ("intern", -1)]:
        error = owner.post("/api/invites", {"role": role, "endsAt": from_now(days=days)}, expect=422)
        assert [problem["field"] for problem in error["fields"]] == ["endsAt"]
    owner.patch(f"/api/members/{owner.id}", {"endsAt": from_now(days=30)}, expect=422)


def test_an_end_date_can_be_moved_or_lifted_and_goes_with_the_role(owner):
    june, july = from_now(days=30), from_now(days=60)
    member = f"/api/members/{owner.invite('intern', endsAt=june).id}"

    assert owner.patch(member, {"role": "intern"})["endsAt"] == june
    assert owner.patch(member, {"endsAt": None})["endsAt"] is None
    assert owner.patch(member, {"endsAt": july})["endsAt"] == july
    assert owner.patch(member, {"role": "developer"})["endsAt"] is None


def test_an_internship_ends_by_itself(owner):
    owner.post("/api/memory/on", {"agree": True})
    intern = owner.invite("intern")
    agent = intern.agent()
    agent.add("We open at nine.")

    owner.patch(f"/api/members/{intern.id}", {"endsAt": from_now(seconds=4)})
    wait_until(lambda: intern.send("GET", "/api/business").status_code == 404, "the internship to end", 30)

    agent.get("/api/business", expect=401)
    assert intern.get("/api/me")["workspaces"] == []
    assert roles(owner) == {owner.id: "owner"}
    assert owner.get("/api/agent-tokens")["agentTokens"] == []
    assert owner.search("open") == ["We open at nine."]

    assert accept(intern, owner.post("/api/invites", {"role": "intern"})) == 200
    intern.get("/api/business")
    agent.get("/api/business", expect=401)
