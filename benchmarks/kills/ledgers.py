"""Kinds of write. Each makes one change per step, notes what was acknowledged, and later checks the stack."""

import re
import time
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator
from typing import Any
from uuid import uuid4

import requests

from benchmarks.kills.peers import Peers
from tests.harness.callers import Caller

# Seconds. Several restarts in a row, on a busy machine, can take minutes.
_PATIENCE = 300


class Ledger(ABC):
    # Seconds between steps.
    pause = 0.5

    def __init__(self, owner: Caller, peers: Peers) -> None:
        self.owner, self.peers = owner.but(), peers
        self.acknowledged: list[Any] = []
        self._last_error = ""

    @abstractmethod
    def step(self, number: int) -> None: ...

    @abstractmethod
    def faults(self) -> Iterator[str]:
        """What is lost or doubled."""

    def attempt(self, method: str, path: str, body: object = None, **options: Any) -> Any:
        """The reply, or None if the request was refused or cut off."""
        try:
            response = (options.pop("caller", None) or self.owner).send(
                method, path, body, timeout=40, **options
            )
        except requests.RequestException:
            return None
        assert response.status_code != 500, f"{method} {path}: 500"
        if not response.ok:
            self._last_error = response.text
        return response.json() if response.ok else None

    def retry(self, method: str, path: str, body: object = None, **options: Any) -> Any:
        """As a careful client does. Only for requests that are harmless to repeat."""
        deadline = time.monotonic() + _PATIENCE
        while time.monotonic() < deadline:
            if (reply := self.attempt(method, path, body, **options)) is not None:
                return reply
            time.sleep(0.5)
        raise AssertionError(f"{method} {path} never succeeded: {self._last_error}")

    def retry_with_key(self, path: str, body: object) -> Any:
        """For a POST that is not harmless to repeat. It must get its reply in the end."""
        return self.retry("POST", path, body, headers={"Idempotency-Key": str(uuid4())})

    def lost_or_doubled(self, stored: list[Any]) -> Iterator[str]:
        yield from (f"lost: {each}" for each in set(self.acknowledged) - set(stored))
        yield from (f"doubled: {each}" for each, count in Counter(stored).items() if count > 1)

    def texts(self, beginning: str, **filters: str) -> list[str]:
        facts = self.owner.every("/api/facts", "facts", **filters)
        return [fact["text"] for fact in facts if fact["text"].startswith(beginning)]

    def event_targets(self, action: str) -> list[str]:
        return [event.get("targetId") for event in self.owner.every("/api/activity", "events", action=action)]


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
    def step(self, number: int) -> None:
        replaces = self.acknowledged[-1]["id"] if self.acknowledged else None
        body = {"text": f"A haircut costs ${number}.", "replaces": replaces}
        self.acknowledged.append(self.retry("POST", "/api/facts", body)["fact"])

    def faults(self) -> Iterator[str]:
        if (live := self.texts("A haircut")) != [self.acknowledged[-1]["text"]]:
            yield f"{len(live)} prices are live"


class Editions(Ledger):
    def __init__(self, owner: Caller, peers: Peers) -> None:
        super().__init__(owner, peers)
        self._query = {"documentId": owner.post("/api/documents", {"name": "Price list"})["id"]}

    def step(self, number: int) -> None:
        file = "Item,Price\n" + "".join(f"{item},${number}\n" for item in ("Soup", "Bread", "Coffee", "Cake"))
        if not (sent := self.attempt("POST", "/api/imports", data=file.encode(), params=self._query)):
            return
        path = f"/api/imports/{sent['id']}"
        while self.retry("GET", path)["status"] == "reading":
            time.sleep(0.2)
        if self.attempt("POST", f"{path}/approve"):
            self.acknowledged.append(number)

    def faults(self) -> Iterator[str]:
        prices = [int(price) for price in re.findall(r"\$(\d+)", " ".join(self.texts("", **self._query)))]
        if len(prices) != 4 or len(set(prices)) != 1 or prices[0] < self.acknowledged[-1]:
            yield f"the document's prices are {prices}, after edition {self.acknowledged[-1]}"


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


KINDS = (
    Facts,
    Replacements,
    Editions,
    Contacts,
    PageWrites,
    KeyedProjects,
    KeyedCounts,
    KeyedRestores,
    Mails,
)
