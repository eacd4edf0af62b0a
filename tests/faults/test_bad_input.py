"""Whatever is sent, the answer is one that the OpenAPI document describes, and never a 5xx."""

import json
from itertools import count
from pathlib import Path

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from tests.faults.outages import HANG
from tests.harness.callers import sign_up
from tests.harness.stack import wait_until

CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]
# Each of these may end the sign-in, the business or its facts, so it gets an owner of its own.
ENDINGS = {"sign_out", "close_account", "delete_workspace", "leave_workspace", "turn_off"}
SAMPLES = [path.read_bytes() for path in sorted(Path(__file__).parents[1].glob("samples/*.*"))]
NUMBERS = count()
NOT_TEXT = ["\0", "\ud800", "a\udfffb"]
SPOILED = ["\0", None, True, -1, 2**64, 0.5, "", "x" * 3000, [[]], {"a": {}}]


def seeded(examples):
    return settings(
        derandomize=True,
        max_examples=examples,
        phases=[Phase.generate],
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
    )


def real_id(owner, path):
    """Of a new thing of the kind that the path names. A made-up id would get no further than a 404."""
    makers = {
        "facts": lambda: owner.add(f"Shelf {len(owner.get('/api/facts')['facts'])} holds the flour.")["id"],
        "review": lambda: owner.post("/api/questions", {"text": "Do we open on Sundays?"})["id"],
        "imports": lambda: owner.upload(b"We close at five.")["id"],
        "documents": lambda: owner.post("/api/documents", {"name": f"List {next(NUMBERS)}"})["id"],
        "contacts": lambda: owner.post("/api/contacts", {"name": "Holt Farm", "role": "dairy"})["id"],
        "webhooks": lambda: owner.post("/api/webhooks", {"url": owner.url})["id"],
        "projects": lambda: owner.post("/api/projects", {"name": "A website"})["id"],
        "invites": lambda: owner.post("/api/invites", {"role": "viewer"})["id"],
        "members": lambda: owner.invite("viewer").id,
        "keys": lambda: owner.key().id,
        "agent-tokens": lambda: owner.agent().id,
    }
    return makers.get(path.split("/")[2], str)() if "{id}" in path else None


def fuzz(operation, owner):
    """The statuses of requests that keep to the schema, each sent again with one value spoiled."""
    known, statuses = real_id(owner, operation.path), []

    def send(case):
        headers = {"X-Workspace": owner.workspace}
        response = case.call(headers=headers, cookies=owner.cookies, timeout=60, allow_redirects=False)
        case.validate_response(response, checks=CHECKS)
        statuses.append(response.status_code)

    @seeded(4)
    @given(operation.as_strategy(generation_mode=GenerationMode.POSITIVE), st.data())
    def call(case, data):
        if known:
            case.path_parameters["id"] = known
        if isinstance(case.body, dict) and "url" in case.body:
            # A webhook or a followed address must never point at anything but this test's own stack.
            case.body["url"] = owner.url
        send(case)
        if values := case.body if isinstance(case.body, dict) else case.query:
            values[data.draw(st.sampled_from(sorted(values)))] = data.draw(st.sampled_from(SPOILED))
            send(case)

    call()
    return statuses


def test_every_operation_keeps_to_the_document(victim, owner):
    schema = schemathesis.openapi.from_url(f"{victim.url}/openapi.json")
    schema.config.generation.update(with_security_parameters=False)
    succeeded = []
    for operation in (result.ok() for result in schema.get_all_operations()):
        ending = operation.definition.raw["operationId"] in ENDINGS
        caller = sign_up(victim.url).new_business(facts=True) if ending else owner
        succeeded.append(min(fuzz(operation, caller)) < 300)
    assert sum(succeeded) > 0.75 * len(succeeded), "too few calls got past the checks to prove much"
    assert owner.get("/api/memory")["state"] == "on"


@pytest.mark.parametrize(
    "data",
    [
        *(json.dumps({"text": text}).encode() for text in NOT_TEXT),
        *(json.dumps({text: "We open at nine."}).encode() for text in NOT_TEXT),
        b'{"text": ' + b"[" * 100_000,
        b'{"text": ' + b"[" * 900 + b"]" * 900 + b"}",
        b'{"text": ' + b"9" * 10_000 + b"}",
        b'{"text": NaN}',
        b'{"text": "caf\xe9"}',
        b"[]",
    ],
    ids=lambda data: repr(data[:14]),
)
def test_a_body_that_is_no_fact_is_refused(owner, data):
    assert owner.send("POST", "/api/facts", data=data).status_code in (400, 422)
    batch = owner.send("POST", "/api/facts/batch", data=b'{"facts": [' + data + b"]}")
    assert batch.status_code in (400, 422) or "error" in batch.json()["results"][0]


def test_a_damaged_file_is_read_or_refused(owner):
    pieces = [b"", b"\0", b"\xff", b"\\u0000", b"\\ud800", b'"', b"\n", b",", b"[", b"null", b"9999-99-99"]

    @seeded(40)
    @given(st.sampled_from(SAMPLES), st.integers(0, 900), st.integers(0, 20), st.sampled_from(pieces))
    def upload(sample, at, removed, piece):
        response = owner.send("POST", "/api/imports", data=sample[:at] + piece + sample[at + removed :])
        assert response.status_code in (202, 422), response.text
        if response.ok:
            path = f"/api/imports/{response.json()['id']}"
            wait_until(lambda: owner.get(path)["status"] != "reading", "the import", HANG)
            assert owner.post(f"{path}/approve")["status"] == "approved"

    upload()
    assert owner.get("/api/facts")["facts"]
