"""Work that is broken off half way, by a process that dies or a client that leaves."""

import asyncio

import pytest
import requests

from shoplore_cli.databases import connected
from tests.faults.outages import (
    HANG,
    assert_unavailable,
    begin_request,
    frozen,
    gauge,
    in_flight,
    kill,
    seed_facts,
    wait_for_recovery,
)
from tests.harness.servers import query
from tests.harness.stack import wait_until

NOTES = b"We open at nine.\nWe close at five.\n"
# An export of this many facts, of 300 words each, is more than the sockets on the way can hold.
LARGE = 15_000


def imports(owner):
    return owner.every("/api/imports", "imports")


def wait_until_idle(stack):
    wait_until(lambda: not in_flight(stack, "gateway") and not in_flight(stack, "fact-memory"), "calm", HANG)
    wait_until(lambda: not gauge(stack, "fact-memory", "pool_in_use"), "connections to be given back", HANG)


def test_an_import_whose_process_dies_is_marked_failed(victim, owner):
    lines = "".join(f"Shelf {n} holds the flour.\n" for n in range(50_000))
    path = f"/api/imports/{owner.post('/api/imports', data=lines.encode(), expect=202)['id']}"
    kill(victim, "fact-memory")
    wait_for_recovery(victim)

    wait_until(lambda: owner.get(path)["status"] != "reading", "the import to be given up", 60)
    failed = owner.get(path)
    assert failed["status"] == "failed"
    assert "Send it again" in failed["warnings"][0]
    staged = "SELECT FROM import_rows WHERE workspace_id = $1"
    assert not query(victim.database_url("fact-memory"), staged, owner.workspace)
    assert owner.upload(NOTES)["counts"]["new"] == 2


def test_a_deletion_outlives_the_gateway_and_the_back_end_that_missed_it(victim, owner):
    owner.add("We open at nine.")
    owner.put("/api/business", {"sections": {"what": "A cafe"}})
    owner.events("fact.add")

    def left_in(service, table):
        rows = f"SELECT FROM {table} WHERE workspace_id = $1"
        return query(victim.database_url(service), rows, owner.workspace)

    with frozen(victim, "fact-memory"):
        owner.post("/api/workspace/delete", {"confirm": "DELETE"}, expect=204, timeout=HANG)
        owner.get("/api/facts", expect=404)
        assert left_in("fact-memory", "facts")
        kill(victim, "gateway")
        kill(victim, "fact-memory")
    wait_for_recovery(victim)

    wait_until(lambda: not left_in("gateway", "deliveries"), "the deletion to be finished", 60)
    assert not left_in("fact-memory", "facts")
    assert not left_in("business-memory", "versions")
    assert not left_in("activity-log", "events")


def test_a_client_that_leaves_mid_upload_can_upload_again(victim, owner):
    with begin_request(owner, "POST", "/api/imports", length=1_000_000, body=NOTES):
        wait_until(lambda: imports(owner), "the upload to begin", HANG)
    wait_until(lambda: not imports(owner), "half a file to be forgotten", HANG)
    wait_until_idle(victim)
    assert owner.upload(NOTES)["counts"]["new"] == 2


def test_clients_that_leave_mid_export_give_their_turns_back(victim, owner):
    seed_facts(victim, owner, LARGE, words=300)
    # One more than there are turns.
    for _ in range(5):
        with owner.send("GET", "/api/memory/export", stream=True) as download:
            assert download.ok
            assert next(download.iter_content(1000))
        wait_until_idle(victim)
    assert len(owner.get("/api/memory/export")["facts"]) == LARGE + 1


def test_half_an_export_does_not_look_like_a_whole_one(victim, owner):
    seed_facts(victim, owner, LARGE, words=300)
    with owner.send("GET", "/api/memory/export", stream=True) as download:
        kill(victim, "fact-memory")
        with pytest.raises(requests.exceptions.ChunkedEncodingError):
            download.json()


async def test_a_write_that_gives_up_on_a_lock_leaves_nothing_waiting(victim, owner):
    waiting = "SELECT FROM pg_stat_activity WHERE wait_event_type = 'Lock'"
    url = victim.database_url("fact-memory")
    async with connected(url) as connection, connection.transaction():
        await connection.execute("SELECT FROM memories WHERE workspace_id = $1 FOR UPDATE", owner.workspace)
        late = await asyncio.to_thread(owner.send, "POST", "/api/facts", {"text": "We open."}, timeout=HANG)
        assert_unavailable(late, "fact-memory")
        wait_until(lambda: not query(url, waiting), "the statement to be cancelled", HANG)
    assert owner.get("/api/facts")["facts"] == []
    assert owner.add("We open.")
