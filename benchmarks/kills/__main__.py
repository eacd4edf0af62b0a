import random
import sys
import time
from argparse import ArgumentParser
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from threading import Event

from benchmarks.kills.document_ledgers import Audiences, Editions, FollowedSites, RowValues
from benchmarks.kills.ledger import GaveUp, Ledger
from benchmarks.kills.ledgers import (
    Contacts,
    Erasures,
    Facts,
    KeyedCounts,
    KeyedProjects,
    KeyedRestores,
    Mails,
    PageWrites,
    Replacements,
)
from benchmarks.kills.peers import Peers, running_peers
from tests.faults.outages import kill, wait_for_receipts, wait_for_recovery
from tests.harness.callers import Caller, sign_up, together
from tests.harness.stack import Stack

_PARTS = ("gateway", "business-memory", "fact-memory", "activity-log", "postgres", "redis")
_KINDS = (
    *(Facts, Replacements, Erasures, Contacts, PageWrites, Mails),
    *(KeyedProjects, KeyedCounts, KeyedRestores),
    *(Editions, RowValues, Audiences, FollowedSites),
)
# From a recovery to the next kill. Shorter, and nearly all kills meet a service that is still warming up.
_SECONDS_BETWEEN_KILLS = (0.5, 6)
_DELIVERY_TIMEOUT = 600


def main() -> None:
    parser = ArgumentParser("benchmarks.kills")
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()

    with running_peers() as peers:
        mail = {"SMTP_URL": peers.smtp_url, "MAIL_FROM": "shoplore@example.com"}
        loopback = {"WEBHOOK_ALLOW": "127.0.0.1/32", "FETCH_ALLOW": "127.0.0.1/32"}
        with Stack(mail | loopback | {"RATE_LIMIT": 0}) as stack:
            owner = sign_up(stack.url).new_business(facts=True)
            ledgers = [kind(owner, peers) for kind in _KINDS]
            owner.post("/api/webhooks", {"url": peers.webhook_url})
            wait_for_receipts(stack)
            earlier = _event_ids(owner)

            killed = _kill_under_load(stack, ledgers, options.kills, random.Random(options.seed))
            wait_for_receipts(stack)
            events = _event_ids(owner) - earlier
            faults = _faults_once_delivered(ledgers, peers, events)
            faults += [f"{type(each).__name__}: {fault}" for each in ledgers for fault in each.seen_faults]

    print("Killed:", ", ".join(f"{part} {times}" for part, times in killed.items()))
    print("Acknowledged:", ", ".join(f"{type(each).__name__} {len(each.acknowledged)}" for each in ledgers))
    slowest = max(ledgers, key=lambda each: each.longest_wait)
    print(f"Longest wait for a reply: {slowest.longest_wait:.0f} s, by {type(slowest).__name__}")
    print(f"Events: {len(events)}, of which the webhook got {len(events & peers.event_ids)}")
    print("\n".join(faults) or "Nothing is lost or doubled.")
    sys.exit(bool(faults))


def _kill_under_load(stack: Stack, ledgers: list[Ledger], kills: int, rng: random.Random) -> Counter[str]:
    done, killed = Event(), Counter[str]()

    def write(ledger: Ledger) -> None:
        for number in count(1):
            try:
                ledger.step(number)
            except GaveUp as error:
                ledger.note_fault(str(error))
                return
            if done.wait(ledger.pause):
                return

    with ThreadPoolExecutor(len(ledgers)) as threads:
        writers = [threads.submit(write, ledger) for ledger in ledgers]
        try:
            while (left := kills - killed.total()) and not any(w.done() and w.exception() for w in writers):
                time.sleep(rng.uniform(*_SECONDS_BETWEEN_KILLS))
                parts = rng.sample(_PARTS, min(rng.randint(1, 4), left))
                together(*(lambda part=part: kill(stack, part) for part in parts))
                killed.update(parts)
                wait_for_recovery(stack)
                steps = sum(len(ledger.acknowledged) for ledger in ledgers)
                print(f"{killed.total()} kills, {steps} steps acknowledged", file=sys.stderr)
        finally:
            done.set()
        for writer in writers:
            writer.result()
    return killed


def _faults_once_delivered(ledgers: list[Ledger], peers: Peers, events: set[str]) -> list[str]:
    """A mail or webhook that was being sent during a kill goes again once its lease ends."""
    deadline = time.monotonic() + _DELIVERY_TIMEOUT
    while True:
        faults = [f"{type(ledger).__name__}: {fault}" for ledger in ledgers for fault in ledger.faults()]
        if missing := events - peers.event_ids:
            faults.append(f"Webhook: {len(missing)} events did not arrive")
        if not faults or time.monotonic() > deadline:
            return faults
        time.sleep(10)


def _event_ids(owner: Caller) -> set[str]:
    return {event["id"] for event in owner.every("/api/activity", "events")}


main()
