"""API keys, agent tokens and connectors."""

from datetime import UTC, datetime, timedelta

import pytest

from tests.harness.business import write
from tests.harness.clock import from_now
from tests.harness.connecting import connect
from tests.harness.stack import wait_until


@pytest.fixture
def owner(owner):
    owner.post("/api/memory/on", {"agree": True})
    return owner


def test_a_secret_is_shown_once_and_use_is_noted(owner):
    for path, things, program in [
        ("keys", "keys", owner.key()),
        ("agent-tokens", "agentTokens", owner.agent()),
    ]:
        listed = owner.send("GET", f"/api/{path}")
        assert program.token not in listed.text
        assert listed.json()[things][0]["lastUsedAt"] is None

        assert program.get("/api/me")["kind"] == path.split("-")[0].removesuffix("s")
        assert owner.get(f"/api/{path}")[things][0]["lastUsedAt"] is not None


def test_revoking_is_immediate(owner):
    for path, program in [("/api/keys", owner.key()), ("/api/agent-tokens", owner.agent())]:
        program.get("/api/business")
        owner.delete(f"{path}/{program.id}", expect=204)
        assert program.get("/api/business", expect=401)["code"] == "unauthenticated"
        owner.delete(f"{path}/{program.id}", expect=404)
    assert owner.get("/api/keys")["keys"] == owner.get("/api/agent-tokens")["agentTokens"] == []


def test_a_credential_is_not_reached_through_the_routes_of_another_kind(owner):
    key, developer = owner.key(), owner.invite("developer")
    developer.delete(f"/api/agent-tokens/{key.id}", expect=404)
    developer.patch(f"/api/connectors/{key.id}", {"facts": True}, expect=404)
    owner.patch(f"/api/keys/{developer.agent().id}", {"facts": False}, expect=404)


def test_credentials_expire(owner):
    for program in [owner.key(expiresAt=from_now(seconds=4)), owner.agent(expiresAt=from_now(seconds=4))]:
        wait_until(lambda p=program: p.send("GET", "/api/business").status_code == 401, "the expiry", 30)
    owner.key(expiresAt=from_now(days=900)).get("/api/business")


def test_an_agent_token_lasts_thirty_days_or_up_to_a_year(owner):
    made = owner.post("/api/agent-tokens", {"name": "An agent", "expiresAt": None}, expect=201)
    lasts = datetime.fromisoformat(made["expiresAt"]) - datetime.now(UTC)
    assert abs(lasts - timedelta(days=30)) < timedelta(hours=2)
    assert made["holder"] == {"id": owner.id, "name": "Robin Owner"}

    owner.agent(expiresAt=from_now(days=365))
    for wrong in (from_now(days=368), from_now(days=-1), "9999-12-31T23:59:59-23:00", "soon", 5):
        error = owner.post("/api/agent-tokens", {"name": "An agent", "expiresAt": wrong}, expect=422)
        assert [problem["field"] for problem in error["fields"]] == ["expiresAt"]


def test_members_see_and_revoke_their_own_tokens_and_admins_anyones(owner):
    intern, admin = owner.invite("intern"), owner.invite("admin")
    own, other, owners = intern.agent(), intern.agent(), owner.agent()

    assert {token["id"] for token in intern.get("/api/agent-tokens")["agentTokens"]} == {own.id, other.id}
    assert len(admin.get("/api/agent-tokens")["agentTokens"]) == 3
    intern.delete(f"/api/agent-tokens/{owners.id}", expect=403)
    intern.delete(f"/api/agent-tokens/{own.id}", expect=204)
    admin.delete(f"/api/agent-tokens/{other.id}", expect=204)


def test_the_facts_grant_is_given_only_when_asked_for_and_can_be_changed(owner):
    key = owner.key()
    key.get("/api/facts", expect=403)
    assert owner.patch(f"/api/keys/{key.id}", {"facts": True})["facts"]
    key.get("/api/facts")
    owner.patch(f"/api/keys/{key.id}", {"facts": False})
    key.get("/api/facts", expect=403)


def test_a_connector_is_managed_by_its_holder_or_an_admin(owner):
    holder, other = owner.invite("developer"), owner.invite("developer")
    connector = connect(holder, facts=False)
    path = f"/api/connectors/{connector.id}"

    assert other.get("/api/connectors")["connectors"] == []
    other.patch(path, {"facts": True}, expect=403)
    other.delete(path, expect=403)
    holder.patch(path, {"facts": True})
    connector.get("/api/facts")
    owner.patch(path, {"facts": False})
    connector.get("/api/facts", expect=403)
    owner.delete(f"/api/members/{holder.id}")
    connector.get("/api/business", expect=401)


def test_turning_off_revokes_agent_tokens_and_grants_for_good(owner):
    key, agent, connector = owner.key(facts=True), owner.agent(), connect(owner)

    owner.post("/api/memory/off", {"confirm": "DELETE"})
    assert owner.post("/api/agent-tokens", {"name": "An agent"}, expect=409)["code"] == "memory_off"
    wait_until(lambda: owner.get("/api/memory")["state"] == "off", "the deletion")
    owner.post("/api/memory/on", {"agree": True})

    agent.get("/api/business", expect=401)
    for program in (key, connector):
        program.get("/api/facts", expect=403)
        program.get("/api/business")


def test_a_project_key_reads_its_own_project_only(owner):
    own, other = (owner.post("/api/projects", {"name": name})["id"] for name in ("Site", "App"))
    key = owner.key("full", projectId=own)

    assert key.get(f"/api/business?project={own}&view=confirmed")["empty"]
    key.get(f"/api/business?project={other}", expect=403)
    key.get(f"/api/projects/{other}/context", expect=403)


def test_a_project_key_can_hold_no_facts_grant(owner):
    project = owner.post("/api/projects", {"name": "Site"})["id"]
    body = {"name": "A key", "access": "read", "projectId": project, "facts": True}

    errors = [
        owner.post("/api/keys", body, expect=422),
        owner.patch(f"/api/keys/{owner.key(projectId=project).id}", {"facts": True}, expect=422),
    ]
    assert [problem["field"] for error in errors for problem in error["fields"]] == ["facts", "facts"]


def test_a_key_limited_to_sections_sees_no_other_by_text_or_name(owner):
    project = owner.post("/api/projects", {"name": "Site"})["id"]
    key = owner.key(sections=["what", "place"])
    write(owner, what="A cafe", goals="Sell up")
    write(owner.key(), what="A tearoom", notes="Rent is late")

    replies = [
        key.send("GET", "/api/business"),
        key.send("GET", "/api/business?view=confirmed"),
        key.send("GET", f"/api/projects/{project}/context"),
        key.send("POST", "/api/context", {}),
        key.send("PUT", "/api/business", {"sections": {"place": {"hours": "9 to 5"}}, "baseVersion": 1}),
    ]

    for reply in replies:
        assert reply.ok
        assert not any(word in reply.text.lower() for word in ("goals", "notes", "sell up", "rent is"))
    assert list(replies[0].json()["sections"]) == ["what", "place"]
    assert replies[0].json()["unconfirmedSections"] == ["what"]


@pytest.mark.parametrize("goals", ["Grow", "Sell up", None])
def test_a_key_limited_to_sections_cannot_write_or_guess_another(owner, goals):
    before = write(owner, goals="Sell up")
    owner.key(sections=["what"]).put("/api/business", {"sections": {"what": "A", "goals": goals}}, expect=403)
    assert owner.get("/api/business")["sections"] == before["sections"]


@pytest.mark.parametrize("sections", [[], ["prices"], "what"], ids=str)
def test_a_limit_to_sections_names_real_ones(owner, sections):
    error = owner.post("/api/keys", {"name": "A key", "access": "read", "sections": sections}, expect=422)
    assert error["fields"][0]["field"].startswith("sections")
