"""One kind of write. It makes a change per step, notes what was acknowledged, and later checks the stack."""

import sys
import time
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Collection, Iterator
from typing import Any
from uuid import uuid4

import requests

from benchmarks.kills.peers import Peers
from tests.harness.callers import Caller

# Seconds. On a busy machine, a write can wait behind others until the next kill, many times in a row.
_PATIENCE = 600
# Too many requests, or a part is down. A conflict passes too if it is with an import that a kill cut off.
_PASSING = (409, 429, 503)


class GaveUp(Exception):
    """A request was refused for good, or for too long."""


class Ledger(ABC):
    # Seconds between steps.
    pause = 0.5

    def __init__(self, owner: Caller, peers: Peers) -> None:
        self.owner, self.peers = owner.but(), peers
        self.acknowledged: list[Any] = []
        # What was wrong along the way, and a later step might hide.
        self.seen_faults: list[str] = []
        self.longest_wait = 0.0

    @abstractmethod
    def step(self, number: int) -> None: ...

    @abstractmethod
    def faults(self) -> Iterator[str]:
        """What is lost or doubled."""

    def note_fault(self, fault: str) -> None:
        self.seen_faults.append(fault)
        print(f"{type(self).__name__}: {fault}", file=sys.stderr)

    def expect(self, when: str, found: object, wanted: object) -> None:
        if found != wanted:
            self.note_fault(f"{when}, {found} and not {wanted}")

    def attempt(self, method: str, path: str, body: object = None, **options: Any) -> Any:
        """The reply, or None if the request was refused or cut off."""
        response = self._send(method, path, body, **options)
        return response.json() if response is not None and response.ok else None

    def retry(
        self, method: str, path: str, body: object = None, *, settled: Collection[int] = (), **options: Any
    ) -> Any:
        """As a careful client does. Only for requests that are harmless to repeat.

        Gives None if the reply has no content, or has one of the statuses in `settled`.
        """
        started, answers = time.monotonic(), Counter[str]()
        while (waited := time.monotonic() - started) < _PATIENCE:
            self.longest_wait = max(self.longest_wait, waited)
            response = self._send(method, path, body, **options)
            if response is not None and (response.ok or response.status_code in settled):
                return response.json() if response.ok and response.content else None
            answers["no answer" if response is None else response.text] += 1
            if response is not None and (response.status_code not in _PASSING or "already" in response.text):
                break
            time.sleep(0.5)
        raise GaveUp(f"{method} {path} never succeeded: {dict(answers)}")

    def retry_with_key(self, path: str, body: object = None, **options: Any) -> Any:
        """For a POST that is not harmless to repeat. It must get its reply in the end."""
        return self.retry("POST", path, body, headers={"Idempotency-Key": str(uuid4())}, **options)

    def delete(self, path: str) -> None:
        """A 404 means that an earlier try did it."""
        self.retry("DELETE", path, settled=[404])

    def found(self, query: str, caller: Caller | None = None) -> list[str]:
        """By search, so from the index in fact-memory's process and not from the database alone."""
        hits = self.retry("POST", "/api/facts/search", {"query": query}, caller=caller)["facts"]
        return sorted(hit["text"] for hit in hits)

    def lost_or_doubled(self, stored: list[Any]) -> Iterator[str]:
        yield from (f"lost: {each}" for each in set(self.acknowledged) - set(stored))
        yield from (f"doubled: {each}" for each, count in Counter(stored).items() if count > 1)

    def texts(self, beginning: str, **filters: str) -> list[str]:
        facts = self.owner.every("/api/facts", "facts", **filters)
        return [fact["text"] for fact in facts if fact["text"].startswith(beginning)]

    def event_targets(self, action: str) -> list[str]:
        return [event.get("targetId") for event in self.owner.every("/api/activity", "events", action=action)]

    def _send(
        self, method: str, path: str, body: object, *, caller: Caller | None = None, **options: Any
    ) -> requests.Response | None:
        try:
            response: requests.Response = (caller or self.owner).send(
                method, path, body, timeout=40, **options
            )
        except requests.RequestException:
            return None
        if response.status_code == 500:
            raise GaveUp(f"{method} {path}: 500")
        return response
