"""What an operator can see of each service."""

from uuid import uuid4

import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.harness.business import write
from tests.harness.callers import Caller

GAUGES = {
    "gateway": {"outbox_oldest_seconds", "deletions_owed"},
    "business-memory": {"outbox_oldest_seconds"},
    "fact-memory": {"outbox_oldest_seconds", "redaction_queue"},
    "activity-log": {"stream_lag"},
}


def operator_at(stack, service="gateway"):
    return Caller(stack.service_url(service), token=stack.operator_token)


@pytest.mark.parametrize("service", GAUGES)
def test_probes_are_open_and_logs_and_metrics_are_the_operators(stack, owner, service):
    url = stack.service_url(service)
    assert Caller(url).get("/healthz")["alive"]
    assert Caller(url).get("/readyz")["ready"]
    for path in ("/logs", "/metrics"):
        for caller in (Caller(url), Caller(url, token="é"), owner.but(url=url), owner.key().but(url=url)):
            caller.get(path, expect=401)


@pytest.mark.parametrize("service", GAUGES)
def test_metrics_cover_latency_the_pool_and_each_backlog(stack, service):
    operator = operator_at(stack, service)
    operator.get("/healthz")
    scraped = text_string_to_metric_families(operator.send("GET", "/metrics").text)
    families = {family.name.removeprefix("shoplore_"): family.samples for family in scraped}

    assert "/healthz" in {sample.labels["route"] for sample in families["request_seconds"]}
    for gauge in GAUGES[service] | {"pool_in_use", "pool_size"}:
        assert families[gauge][0].value >= 0


def test_ops_gathers_all_four_for_the_operator_alone(stack, owner):
    health = operator_at(stack).get("/ops/health")
    assert {name: part["ready"] for name, part in health["services"].items()} == dict.fromkeys(GAUGES, True)

    operator_at(stack).get("/ops/postgres/logs", expect=404)
    operator_at(stack).get("/api/business", expect=401)
    for caller in (Caller(stack.url), owner, owner.key()):
        caller.get("/ops/health", expect=401)
        caller.get("/ops/fact-memory/logs", expect=401)
        caller.post("/ops/invites", expect=401)
        caller.post("/ops/reset-links", {"email": owner.email}, expect=401)


def test_one_request_id_finds_a_requests_lines_in_every_service(stack, owner):
    owner.post("/api/memory/on", {"agree": True})
    write(owner, what="A cafe")

    def services_that_logged(response):
        wanted = {"requestId": response.headers["X-Request-Id"]}
        found = [operator_at(stack).get(f"/ops/{name}/logs", params=wanted)["lines"] for name in GAUGES]
        return [line["service"] for lines in found for line in lines if line["event"] == "request"]

    context = owner.send("POST", "/api/context", {"query": "hours"})
    assert set(services_that_logged(context)) == {"gateway", "business-memory", "fact-memory"}

    own_id = str(uuid4())
    activity = owner.send("GET", "/api/activity", headers={"X-Request-Id": own_id})
    assert activity.headers["X-Request-Id"] == own_id
    assert services_that_logged(activity) == ["gateway", "activity-log"]


def test_a_line_has_the_routes_template_and_lines_can_be_filtered(stack, owner):
    operator = operator_at(stack)
    refused = owner.send("DELETE", f"/api/keys/{uuid4()}", headers={"X-Request-Id": "Words"})
    path = f"/logs?requestId={refused.headers['X-Request-Id']}"

    [line] = operator.get(path)["lines"]

    assert line["requestId"] != "Words"
    assert (line["route"], line["status"], line["workspace"]) == ("/api/keys/{id}", 404, owner.workspace)
    assert operator.get(f"{path}&level=warning")["lines"] == []
    assert len(operator.get("/logs?limit=2")["lines"]) == 2
    operator.get("/ops/activity-log/logs?level=loud", expect=422)
