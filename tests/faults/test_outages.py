"""Under steady writes, each part is killed, emptied or frozen in turn."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count
from threading import Event

import pytest
import requests
from redis import Redis

from tests.faults.outages import HANG, assert_unavailable, frozen, kill, wait_for_receipts, wait_for_recovery
from tests.harness.callers import together
from tests.harness.stack import wait_until

# A change for each service that has an outbox. The number makes it unlike every other.
WRITES = {
    "gateway": lambda n: ("POST", "/api/projects", {"name": f"Project {n}"}),
    "business-memory": lambda n: ("PUT", "/api/business", {"sections": {"notes": f"Note {n}"}}),
    "fact-memory": lambda n: ("POST", "/api/facts", {"text": f"Shelf {n} holds the flour."}),
}


class Writer:
    def __init__(self, owner, service):
        self.owner, self.service = owner, service
        self.acknowledged, self.refused, self.cut_off = [], [], 0

    def write_until(self, done):
        for n in count(1):
            try:
                response = self.owner.send(*WRITES[self.service](n), timeout=HANG)
            except (requests.ConnectionError, requests.exceptions.ChunkedEncodingError):
                self.cut_off += 1
            else:
                (self.acknowledged if response.ok else self.refused).append(response)
            if done.wait(0.1):
                return


@contextmanager
def steady_writes(owner):
    """Each service has acknowledged writes before the block, and does again after it."""
    writers, done = {service: Writer(owner, service) for service in WRITES}, Event()
    with ThreadPoolExecutor(len(writers)) as threads:
        running = [threads.submit(writer.write_until, done) for writer in writers.values()]
        try:
            wait_for_more(*writers.values())
            yield writers
            wait_for_more(*writers.values())
        finally:
            done.set()
            for each in running:
                each.result()


def wait_for_more(*writers):
    wanted = {writer: len(writer.acknowledged) + 3 for writer in writers}
    wait_until(lambda: all(len(w.acknowledged) >= n for w, n in wanted.items()), "more writes", 120)


def assert_nothing_lost_or_doubled(stack, owner, writers):
    """What was committed may be more than what was acknowledged, and the log must match the former."""
    wait_for_recovery(stack)
    wait_for_receipts(stack)
    replies = {name: [each.json() for each in writer.acknowledged] for name, writer in writers.items()}
    projects = {project["id"] for project in owner.every("/api/projects", "projects")}
    facts = {fact["id"] for fact in owner.every("/api/facts", "facts")}
    versions = {v["version"]: v["sections"] for v in owner.every("/api/business", "versions", view="history")}
    assert {reply["id"] for reply in replies["gateway"]} <= projects
    assert {reply["fact"]["id"] for reply in replies["fact-memory"]} <= facts
    assert all(versions[reply["version"]] == reply["sections"] for reply in replies["business-memory"])

    def logged(action):
        return owner.every("/api/activity", "events", action=action)

    assert Counter(event["targetId"] for event in logged("project.create")) == Counter(projects)
    assert Counter(event["targetId"] for event in logged("fact.add")) == Counter(facts)
    assert len(logged("business.update")) == len(versions)


def assert_only_refused_for(writers, part):
    for service, writer in writers.items():
        assert part == "gateway" or not writer.cut_off
        assert part in (service, "postgres") or not writer.refused, writer.refused[0].text
        for response in writer.refused:
            assert_unavailable(response, service, "database")


@pytest.mark.parametrize(
    "part", ["gateway", "business-memory", "fact-memory", "activity-log", "redis", "postgres"]
)
def test_a_killed_part_loses_nothing_and_comes_back(victim, owner, part):
    with steady_writes(owner) as writers:
        kill(victim, part)
        wait_for_recovery(victim)
    assert_only_refused_for(writers, part)
    if part in writers:
        assert writers[part].refused or writers[part].cut_off
    assert_nothing_lost_or_doubled(victim, owner, writers)


def test_events_that_an_emptied_redis_held_are_sent_again(victim, owner):
    # With their reader stopped, events are sure to be in Redis when it is emptied.
    with steady_writes(owner) as writers, frozen(victim, "activity-log"):
        assert_unavailable(owner.send("GET", "/api/activity", timeout=HANG), "activity-log")
        wait_for_more(*writers.values())
        with Redis.from_url(victim.redis_url) as redis:
            redis.flushall()
    assert_only_refused_for(writers, "redis")
    assert_nothing_lost_or_doubled(victim, owner, writers)


def test_writes_go_on_while_redis_is_frozen(victim, owner):
    with steady_writes(owner) as writers, frozen(victim, "redis"):
        # A new credential has no allowance in hand, so its first request asks Redis.
        assert owner.key().get("/api/business", timeout=HANG)
        wait_until(lambda: not requests.get(f"{victim.service_url('activity-log')}/readyz").ok, "a timeout")
        wait_for_more(*writers.values())
    assert_only_refused_for(writers, "redis")
    assert_nothing_lost_or_doubled(victim, owner, writers)


def test_a_frozen_back_end_holds_up_no_call_however_long_it_may_take(victim, owner):
    calls = [
        lambda: owner.send("POST", "/api/facts/search", {"query": "flour"}, timeout=HANG),
        lambda: owner.send("PUT", "/api/sources/brief", {"text": ""}, timeout=HANG),
        lambda: owner.send("POST", "/api/facts/batch", {"facts": []}, timeout=HANG),
        lambda: owner.send("GET", "/api/memory/export", timeout=HANG),
        # More than the sockets on the way can hold.
        lambda: owner.send("POST", "/api/imports", data=b" " * 30_000_000, timeout=HANG),
    ]
    with steady_writes(owner) as writers, frozen(victim, "fact-memory"):
        for response in together(*calls):
            assert_unavailable(response, "fact-memory")
        wait_for_more(writers["gateway"], writers["business-memory"])
    assert_only_refused_for(writers, "fact-memory")
    assert_nothing_lost_or_doubled(victim, owner, writers)


def test_a_frozen_postgres_gives_503_until_it_thaws(victim, owner):
    with steady_writes(owner) as writers, frozen(victim, "postgres"):
        # More than the pool holds, so that some wait for a statement and some for a connection.
        *responses, ready, alive = together(
            *[lambda: owner.send("GET", "/api/business", timeout=HANG)] * 15,
            lambda: owner.send("GET", "/readyz", timeout=HANG),
            lambda: owner.send("GET", "/healthz", timeout=HANG),
        )
        wait_until(lambda: all(writer.refused for writer in writers.values()), "refusals", HANG)
    for response in responses:
        assert_unavailable(response, "the database of gateway")
    assert (ready.status_code, ready.json()["checks"], alive.status_code) == (
        503,
        {"database": "failing"},
        200,
    )
    assert_only_refused_for(writers, "postgres")
    assert_nothing_lost_or_doubled(victim, owner, writers)
