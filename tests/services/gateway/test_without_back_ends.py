import pytest

from tests.acceptance.who_may import GUARDED

FACTS_LAYER = ("facts", "sources", "redaction", "review", "questions", "imports", "system-reads")


@pytest.mark.parametrize(
    ("route", "part"),
    [
        ("GET /api/business", "business-memory"),
        ("GET /api/sources", "fact-memory"),
        ("GET /api/activity", "activity-log"),
    ],
)
async def test_a_missing_back_end_is_named(anyone, route, part):
    response = await (await anyone.new_owner()).send(route)
    error = (await response.json())["error"]

    assert (response.status, error["code"]) == (503, "unavailable")
    assert part in error["message"]
    assert int(response.headers["Retry-After"]) > 0


async def test_the_gateway_is_ready_but_the_whole_is_not(anyone):
    await anyone("GET /readyz")
    response = await anyone.bearing().send("GET /ops/health")

    assert response.status == 503
    assert [name for name, part in (await response.json())["services"].items() if part["ready"]] == [
        "gateway"
    ]
    await anyone.bearing()("GET /ops/fact-memory/logs", expect=503)


async def test_turning_off_cuts_agents_off_at_once_and_stays_owed(anyone):
    owner = await anyone.new_owner()
    await owner("POST /api/memory/on", {"agree": True})
    agent = anyone.bearing((await owner("POST /api/agent-tokens", {"name": "An agent"}))["token"])

    assert (await owner("POST /api/memory/off", {"confirm": "DELETE"}, expect=202))["state"] == "deleting"

    await agent("GET /api/me", expect=401)
    await owner("POST /api/memory/on", {"agree": True}, expect=409)
    assert "shoplore_deletions_owed 1.0" in await (await anyone.bearing().send("GET /metrics")).text()


async def test_an_operator_can_withhold_facts(anyone, start_gateway):
    owner = await anyone.new_owner()
    await owner("POST /api/memory/on", {"agree": True})
    token = (await owner("POST /api/agent-tokens", {"name": "An agent"}))["token"]

    owner = (await start_gateway(facts="off", data_location="Leeds")).sending(owner.headers)

    memory = await owner("GET /api/memory")
    assert (memory["state"], memory["location"]) == ("unavailable", "Leeds")
    await owner.bearing(token)("GET /api/me", expect=401)
    others = ("POST /api/memory/on", "GET /api/memory/export", "POST /api/agent-tokens")
    for route in GUARDED:
        if route.name in others or route.path().split("?")[0].split("/")[2] in FACTS_LAYER:
            error = await owner(f"{route.method} {route.path()}", route.body, expect=409)
            assert error["code"] == "memory_unavailable"
