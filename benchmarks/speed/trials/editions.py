"""What approving and undoing an edition cost the database, and what readers and writers notice meanwhile."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import count
from statistics import fmean

from benchmarks.speed import meter, seeding, workload
from benchmarks.speed.result import Result, ratio
from benchmarks.speed.seeding import Shop
from tests.harness.stack import Stack

_SMALL, _LARGE = 300, 3000
# A small edition takes only a few ticks of the CPU clock, so one reading can be a third off.
_SMALL_EDITIONS = 5


@dataclass(frozen=True)
class _Cost:
    database_cpu: float
    longest_search: float
    refused_adds: int


def approval_and_undo(stack: Stack) -> Iterator[Result]:
    small = [_costs(stack, _SMALL, beside_others=False) for _ in range(_SMALL_EDITIONS)]
    for step, large in _costs(stack, _LARGE, beside_others=False).items():
        what = f"{step}: database CPU at {_LARGE:,} rows against {_SMALL}"
        yield ratio(what, large.database_cpu, fmean(costs[step].database_cpu for costs in small), 11)
    busy = _costs(stack, _LARGE, beside_others=True).values()
    longest = max(cost.longest_search for cost in busy)
    yield Result(f"Longest search during those, at {_LARGE:,} rows: seconds", longest, 1, "same business")
    yield Result("Adds refused meanwhile", sum(cost.refused_adds for cost in busy), 0, "same business")


def _costs(stack: Stack, rows: int, *, beside_others: bool) -> dict[str, _Cost]:
    shop, items, costs = seeding.shop(stack, 0), workload.items(rows), {}
    document = shop.owner.post("/api/documents", {"name": "Price list"})
    for step, cents in (("First approval", 50), ("Approval of changed prices", 75)):
        lines = (f"{item.replace(',', '')},${number % 90 + 4}.{cents}" for number, item in enumerate(items))
        waiting = shop.owner.upload("\n".join(["Item,Price", *lines]).encode(), document)
        costs[step] = _cost(stack, shop, f"/api/imports/{waiting['id']}/approve", beside_others)
    costs["Undo"] = _cost(stack, shop, f"/api/imports/{waiting['id']}/undo", beside_others)
    return costs


def _cost(stack: Stack, shop: Shop, path: str, beside_others: bool) -> _Cost:
    shop.key.search("mugs")
    database = [stack.pid("postgres")]
    with ThreadPoolExecutor(3) as threads:
        before = meter.cpu_seconds(database)
        call = threads.submit(shop.owner.post, path)

        def search() -> float:
            waits = [0.0]
            while beside_others and not call.done():
                started = time.perf_counter()
                shop.key.search("mugs")
                waits.append(time.perf_counter() - started)
                time.sleep(0.1)
            return max(waits)

        def add() -> int:
            refused, numbers = 0, count()
            while beside_others and not call.done():
                body = {"text": f"Shelf {next(numbers)} holds {path[-7:]} forms."}
                refused += not shop.key.send("POST", "/api/facts", json=body).ok
            return refused

        searching, adding = threads.submit(search), threads.submit(add)
        call.result()
        return _Cost(meter.cpu_seconds(database) - before, searching.result(), adding.result())
