"""A write with a key happens once, whatever is killed while it is being made."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from uuid import uuid4

import pytest
import requests

from tests.faults.outages import kill, wait_for_recovery
from tests.harness.locks import holding, wait_for_waiters
from tests.harness.pages import Shown
from tests.harness.servers import query
from tests.harness.stack import wait_until

# By service: a write that is not harmless to repeat, and the list that shows how often it was made.
WRITES = {
    "gateway": ("/api/projects", {"name": "A site"}, "projects"),
    "fact-memory": ("/api/contacts", {"name": "Ines Baptiste", "role": "baker"}, "contacts"),
}
# Every write saves its event last, so holding this stops it with its change made and not yet committed.
OUTBOX = "LOCK outbox IN SHARE MODE"
WRITING = "SELECT FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND query LIKE 'INSERT INTO outbox%'"


def cut_off(victim, service, part, send):
    """Kills a part while `service` is in the middle of the write that `send` asks for."""
    url = victim.database_url(service)
    with ThreadPoolExecutor() as pool:
        with holding(url, OUTBOX):
            first = pool.submit(send)
            wait_until(lambda: query(url, WRITING), "the write")
            kill(victim, part)
        with suppress(requests.ConnectionError):
            first.result()
    wait_for_recovery(victim)


@pytest.mark.parametrize(
    ("service", "part"),
    [
        ("gateway", "gateway"),
        ("gateway", "postgres"),
        ("fact-memory", "gateway"),
        ("fact-memory", "postgres"),
    ],
)
def test_the_first_retry_after_a_kill_succeeds_and_doubles_nothing(victim, owner, service, part):
    path, body, things = WRITES[service]
    headers = {"Idempotency-Key": str(uuid4())}
    cut_off(victim, service, part, lambda: owner.send("POST", path, body, headers=headers))

    retried = owner.post(path, body, headers=headers, expect=201)

    assert [each["id"] for each in owner.get(path)[things]] == [retried["id"]]


def test_a_write_is_not_made_without_its_key(victim, owner):
    path, body, things = WRITES["fact-memory"]
    headers, url = {"Idempotency-Key": str(uuid4())}, victim.database_url("fact-memory")
    with ThreadPoolExecutor() as pool, holding(url, "LOCK idempotency_keys IN SHARE MODE"):
        first = pool.submit(owner.send, "POST", path, body, headers=headers)
        wait_for_waiters(url, 1)
        assert owner.get(path)[things] == []
        kill(victim, "fact-memory")
        assert first.result().status_code == 503
    wait_for_recovery(victim)

    assert owner.get(path)[things] == []
    owner.post(path, body, headers=headers, expect=201)


def test_a_form_sent_again_after_the_gateway_was_killed_is_not_done_twice(victim, owner):
    page, typed = Shown(owner, "contacts"), {"name": "Ines Baptiste", "role": "baker"}
    # Else the repeat would be stopped sooner, as a second contact with one name.
    typed["different"] = "yes"
    cut_off(victim, "fact-memory", "gateway", lambda: page.submit("add", typed))

    again = page.submit("add", typed)

    assert "That was sent before" in again.text
    assert len(owner.get("/api/contacts")["contacts"]) == 1
