"""What a quiet business waits for while a busy one, within every limit, does its worst."""

import json
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from itertools import count, cycle
from multiprocessing import get_context
from statistics import median

from benchmarks.speed import calls, files, seeding, workload
from benchmarks.speed.result import Result
from benchmarks.speed.seeding import Shop
from tests.harness.callers import together
from tests.harness.sites import Site
from tests.harness.stack import Stack

_PAUSE = 0.05
_MIB = 1024 * 1024


class _Prober:
    """Adds and searches as the quiet business, in turn."""

    def __init__(self, shop: Shop) -> None:
        self._key = shop.key
        self._facts = iter(workload.facts(20_000, seed=3))
        self._questions = cycle(workload.questions(200, 1000))
        self.refusals = 0

    def waits_until(self, is_done: Callable[[], bool]) -> dict[str, list[float]]:
        waits: dict[str, list[float]] = {"add": [], "search": []}
        while not (waits["add"] and is_done()):
            waits["add"].append(self._time("/api/facts", {"text": next(self._facts)}))
            waits["search"].append(self._time("/api/facts/search", {"query": next(self._questions)}))
        return waits

    def _time(self, path: str, body: dict[str, str]) -> float:
        time.sleep(_PAUSE)
        started = time.perf_counter()
        self.refusals += not self._key.send("POST", path, body).ok
        return time.perf_counter() - started


def beside_a_busy_business(stack: Stack) -> Iterator[Result]:
    prober, rounds = _Prober(seeding.shop(stack, 1000)), count()
    usual = {name: median(waits) for name, waits in prober.waits_until(lambda: next(rounds) > 40).items()}
    # The load is sent from another process, so that it does not hold up the prober in this one.
    with ProcessPoolExecutor(1, get_context("spawn")) as other:
        other.submit(_prepare).result()
        for name, load in _LOADS.items():
            busy = seeding.shop(stack, 1000)
            busy.key.search("mugs")
            running = other.submit(load, busy)
            slowest = {call: max(waits) for call, waits in prober.waits_until(running.done).items()}
            detail = ", ".join(
                f"{call} {wait * 1000:.0f} ms against {usual[call] * 1000:.0f}"
                for call, wait in slowest.items()
            )
            refused = sum(number for status, number in running.result().items() if status >= 400)
            worst = max(wait / usual[call] for call, wait in slowest.items())
            yield Result(
                f"Slowest add or search beside {name}", worst, 10, f"{detail}; {refused} of its own refused"
            )
    yield Result("Refusals to the quiet business", prober.refusals, 0, "over all of these")


def _at_once(shop: Shop, path: str, bodies: list[dict[str, object]]) -> Counter[int]:
    replies = together(*(partial(shop.key.send, "POST", path, body) for body in bodies))
    return Counter(reply.status_code for reply in replies)


def _long_text(characters: int, seed: int, separator: str = " ") -> str:
    return separator.join(workload.facts(characters // 60 + 1, seed))[:characters].strip()


def _approval_among_agents(shop: Shop) -> Counter[int]:
    waiting = shop.owner.upload(json.dumps({"facts": workload.facts(480, seed=4)}).encode())

    def agent(seed: int) -> list[int]:
        statuses = []
        for text in workload.facts(4, seed):
            statuses.append(shop.key.send("POST", "/api/facts", {"text": text}).status_code)
            time.sleep(1)
        return statuses

    def approve() -> list[int]:
        return [shop.owner.send("POST", f"/api/imports/{waiting['id']}/approve").status_code]

    answers = together(approve, *(partial(agent, seed) for seed in range(10, 22)))
    return Counter(status for statuses in answers for status in statuses)


def _long_adds(shop: Shop) -> Counter[int]:
    return _at_once(shop, "/api/facts", [{"text": _long_text(2000, seed)} for seed in range(50)])


def _brief(shop: Shop) -> Counter[int]:
    return Counter(
        [shop.owner.send("PUT", "/api/sources/brief", {"text": _long_text(20_000, 5, "\n")}).status_code]
    )


def _many_adds(shop: Shop) -> Counter[int]:
    return _at_once(shop, "/api/facts", [{"text": text} for text in workload.facts(120, seed=6)])


def _largest_searches(shop: Shop) -> Counter[int]:
    also = [_long_text(100, seed) for seed in range(50)]
    bodies: list[dict[str, object]] = [
        {"query": _long_text(1000, seed), "also": also, "limit": 200} for seed in range(50)
    ]
    return _at_once(shop, "/api/facts/search", bodies)


def _large_import(shop: Shop) -> Counter[int]:
    """It is rejected after a few seconds of redaction, which would otherwise go on for an hour."""
    row = json.dumps({"text": _long_text(1250, 7)})
    file = ('{"facts": [' + ",".join([row] * (120 * _MIB // (len(row) + 1))) + "]}").encode()
    started = shop.owner.send("POST", "/api/imports", data=file)
    if started.ok:
        time.sleep(5)
        shop.owner.post(f"/api/imports/{started.json()['id']}/reject")
    return Counter([started.status_code])


def _photos(shop: Shop) -> Counter[int]:
    """A business may have one file imported and another previewed at once."""
    first, second = _photo_files()
    imported, _ = together(
        partial(shop.owner.upload, first), partial(shop.owner.post, "/api/imports/preview", data=second)
    )
    assert imported["status"] == "pending"
    return Counter()


@cache
def _photo_files() -> list[bytes]:
    return [files.photos(2, seed) for seed in range(2)]


def _site(shop: Shop) -> Counter[int]:
    with Site(files.site()) as site:
        calls.follow_site(shop, site.url)
    return Counter()


def _prepare() -> None:
    """Starts the other process, and makes what would take its CPU during a load."""
    _photo_files()


_LOADS: dict[str, Callable[[Shop], Counter[int]]] = {
    "a 480-fact approval among 12 agents": _approval_among_agents,
    "50 adds of 2,000 characters": _long_adds,
    "a 20,000-character brief": _brief,
    "120 adds at once": _many_adds,
    "50 of the largest searches": _largest_searches,
    "4 photos being read": _photos,
    "a site of 50 pages being fetched and read": _site,
    "a 120 MiB import": _large_import,
}
