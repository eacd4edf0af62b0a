"""Ledgers of single writes: to facts, contacts, the Business page and the gateway's own tables."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import partial

from benchmarks.kills.ledger import Ledger
from benchmarks.kills.peers import Peers
from tests.harness.callers import Caller


class Facts(Ledger):
    pause = 0.2

    def step(self, number: int) -> None:
        body = {"text": f"We sold {number} teas.", "visibility": ("public", "team", "owners")[number % 3]}
        self.acknowledged.append(self.retry("POST", "/api/facts", body)["fact"]["text"])

    def faults(self) -> Iterator[str]:
        yield from self.lost_or_doubled(self.texts("We sold"))
        stored = self.owner.every("/api/facts", "facts", status="all")
        facts = [fact for fact in stored if fact["source"] in ("owner", "system")]
        if Counter(self.event_targets("fact.add")) != Counter(fact["id"] for fact in facts):
            yield "the fact.add events are not one for each fact"


class Replacements(Ledger):
    """A replacement is harmless to repeat, so every other one goes without a key."""

    def step(self, number: int) -> None:
        replaces = self.acknowledged[-1]["id"] if self.acknowledged else None
        body = {"text": f"A haircut costs ${number}.", "replaces": replaces}
        send = self.retry_with_key if number % 2 else partial(self.retry, "POST")
        self.acknowledged.append(send("/api/facts", body)["fact"])

    def faults(self) -> Iterator[str]:
        if (live := self.texts("A haircut")) != [self.acknowledged[-1]["text"]]:
            yield f"{len(live)} prices are live"


class Erasures(Ledger):
    """In a business of its own, since erasing forgets the replies that are kept for retries."""

    def __init__(self, owner: Caller, peers: Peers) -> None:
        super().__init__(owner.new_business("Erasures", facts=True), peers)

    def step(self, number: int) -> None:
        fact = self.retry_with_key("/api/facts", {"text": f"Locker {number} holds aprons."})["fact"]
        self.expect(f"after adding {number}", self.found("aprons"), [fact["text"]])
        if number % 2:
            self.retry_with_key(f"/api/facts/{fact['id']}/withdraw", {})
        self.delete(f"/api/facts/{fact['id']}")
        self.acknowledged.append(fact["id"])
        self.expect(f"after erasing {number}", self.found("aprons"), [])

    def faults(self) -> Iterator[str]:
        if "aprons" in self.owner.send("GET", "/api/memory/export").text or self.texts("", status="all"):
            yield "an erased fact is back"
        yield from self.lost_or_doubled(self.event_targets("fact.erase"))


class Contacts(Ledger):
    pause = 5

    def step(self, number: int) -> None:
        made = self.retry_with_key("/api/contacts", {"name": f"Firm {number}", "role": "supplier"})
        self.acknowledged.append(made["name"])

    def faults(self) -> Iterator[str]:
        return self.lost_or_doubled([each["name"] for each in self.owner.every("/api/contacts", "contacts")])


class PageWrites(Ledger):
    def step(self, number: int) -> None:
        self.acknowledged.append(
            self.retry("PUT", "/api/business", {"sections": {"notes": f"{number}"}})["sections"]["notes"]
        )

    def faults(self) -> Iterator[str]:
        versions = self.owner.every("/api/business", "versions", view="history")
        yield from self.lost_or_doubled([version["sections"]["notes"] for version in versions])
        if len(self.event_targets("business.update")) != len(versions):
            yield "the business.update events are not one for each version"


class KeyedProjects(Ledger):
    """The gateway's own write."""

    pause = 0.1

    def step(self, number: int) -> None:
        self.acknowledged.append(self.retry_with_key("/api/projects", {"name": f"Project {number}"})["name"])

    def faults(self) -> Iterator[str]:
        return self.lost_or_doubled([each["name"] for each in self.owner.every("/api/projects", "projects")])


class KeyedCounts(Ledger):
    """fact-memory's write. Each one raises a count, so one that is lost or doubled shows in the total."""

    pause = 0.1

    def step(self, number: int) -> None:
        self.acknowledged.append(self.retry_with_key("/api/system-reads", {"system": "the till", "count": 2}))

    def faults(self) -> Iterator[str]:
        # There is a line for each day, and a run may pass midnight.
        counted = sum(int(n) for n in re.findall(r"(\d+) times", " ".join(self.texts("", source="system"))))
        if counted != 2 * len(self.acknowledged):
            yield f"{counted} reads are counted, and {2 * len(self.acknowledged)} were acknowledged"


class KeyedRestores(Ledger):
    """business-memory's write, in a business of its own. A reply says which version it made."""

    def __init__(self, owner: Caller, peers: Peers) -> None:
        super().__init__(owner.new_business("Next door"), peers)
        for notes in ("One", "Two"):
            self.owner.put("/api/business", {"sections": {"notes": notes}})

    def step(self, number: int) -> None:
        self.acknowledged.append(self.retry_with_key("/api/business/restore", {"version": 2 - number % 2}))

    def faults(self) -> Iterator[str]:
        for number, reply in enumerate(self.acknowledged, start=3):
            if (reply["version"], reply["changed"]) != (number, ["notes"]):
                yield f"the restore that made version {number} did not get its first reply"


class Mails(Ledger):
    pause = 4

    def __init__(self, owner: Caller, peers: Peers) -> None:
        super().__init__(owner, peers)
        # Each person may send only so many invites an hour.
        self._admins = [owner.invite("admin") for _ in range(6)]

    def step(self, number: int) -> None:
        body = {"role": "viewer", "email": f"guest{number}@example.com"}
        if self.attempt("POST", "/api/invites", body, caller=self._admins[number % len(self._admins)]):
            self.acknowledged.append(body["email"])

    def faults(self) -> Iterator[str]:
        return self.lost_or_doubled(list(self.peers.recipients))
