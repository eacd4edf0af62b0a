"""Each trial measures two things in one run, and gives their ratio."""

import asyncio
import json
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import cycle, islice, pairwise, takewhile
from pathlib import Path

from benchmarks.speed import floor, meter, seeding, workload
from benchmarks.speed.seeding import Shop
from shoplore_cli.ports import reserved_port
from tests.harness.servers import Servers
from tests.harness.stack import Stack, end, launch, wait_until

SERVICES = ("gateway", "business-memory", "fact-memory", "activity-log")
_ADDS = 330
_SEARCHES = 1100


@dataclass(frozen=True)
class Result:
    what: str
    value: float
    most: float
    detail: str


def footprint(stack: Stack) -> Iterator[Result]:
    """Taken first, while this is all that the services have done."""
    shop = seeding.shop(stack, 10_000)
    _search(stack, shop, 10_000)
    _add(stack, shop)
    each = {name: meter.resident_mb([stack.pid(name)]) for name in SERVICES}
    detail = ", ".join(f"{name} {size:.0f}" for name, size in each.items())
    yield Result("MB in the four services, with 10,000 facts", sum(each.values()), 500, detail)


def against_floor(stack: Stack) -> Iterator[Result]:
    shop = seeding.shop(stack, 0)
    sections = {
        name: " ".join(workload.facts(6, seed)) for seed, name in enumerate(("what", "offer", "policies"))
    }
    page = json.dumps(shop.owner.put("/api/business", {"sections": sections})["sections"])
    database = Servers(stack.status()["postgres"]["url"], stack.redis_url).fresh_database()
    reads, ours, bare = [None] * 1650, [], []
    with reserved_port() as port:
        output = stack.home.parent / "floor.log"
        process = launch(
            [sys.executable, "-u", "-m", floor.__name__, str(port), database.url, page], None, output
        )
        try:
            wait_until(lambda: "Running on" in output.read_text(), "the floor to start")
            for _ in range(3):
                url, roots = f"http://127.0.0.1:{port}/api/business", [process.pid, stack.pid("postgres")]
                bare.append(meter.measure(roots, url, floor.TOKEN, reads, at_once=8).cpu)
                url = f"{stack.url}/api/business"
                ours.append(meter.measure([stack.process.pid], url, shop.token, reads, at_once=8).cpu)
        finally:
            end(process)
    yield _ratio("`GET /api/business`: CPU against the floor", sum(ours) / 3, sum(bare) / 3, 3.5)


def against_mem0(stack: Stack, python: str) -> Iterator[Result]:
    given = {
        "facts": workload.facts(1000),
        "added": workload.facts(_ADDS, seed=1),
        "questions": workload.questions(200, 1000),
    }
    script = Path(__file__).with_name("mem0_costs.py")
    ran = subprocess.run(
        [python, script], input=json.dumps(given), stdout=subprocess.PIPE, text=True, check=True
    )
    theirs, shop = json.loads(ran.stdout.splitlines()[-1]), seeding.shop(stack, 1000)
    yield _ratio(
        "Search in 1,000 facts: CPU against mem0", _search(stack, shop, 1000).cpu, theirs["search"], 0.2
    )
    yield _ratio("Adding a fact: CPU against mem0", _add(stack, shop).cpu, theirs["add"], 0.67)


def growth(stack: Stack) -> Iterator[Result]:
    # The largest leaves room for the facts that are added to it.
    shops = {size: seeding.shop(stack, min(size, 100_000 - _ADDS)) for size in (1000, 10_000, 100_000)}
    searches = {size: _search(stack, shop, size).wait() for size, shop in shops.items()}
    adds = {size: _add(stack, shop).wait() for size, shop in shops.items()}
    for name, waits in (("Search", searches), ("Add", adds)):
        for small, large in pairwise(waits):
            yield _ratio(f"{name}: time at {large:,} facts against {small:,}", waits[large], waits[small], 2)

    (small_time, _), (large_time, grown) = _export(stack, shops[10_000]), _export(stack, shops[100_000])
    yield _ratio("Export: time at 100,000 facts against 10,000", large_time, small_time, 11)
    yield Result(
        "Export of 100,000 facts: MB more in memory", grown, 10, "gateway and fact-memory, at the peak"
    )


def importing(stack: Stack) -> Iterator[Result]:
    small, large = (min(_import(seeding.shop(stack, 0), size) for _ in range(2)) for size in (1000, 10_000))
    yield _ratio("Import: time at 10,000 facts against 1,000", large, small, 11)

    searcher, importer = seeding.shop(stack, 1000), seeding.shop(stack, 0)
    quiet = _search(stack, searcher, 1000).wait(0.99)
    with ThreadPoolExecutor(1) as threads:
        running = threads.submit(_import, importer, 10_000)
        bodies = takewhile(lambda _: not running.done(), cycle(_queries(1000)))
        busy = asyncio.run(
            meter.send(f"{stack.url}/api/facts/search", searcher.token, islice(bodies, 100_000))
        )
        running.result()
    yield _ratio("Search p99 beside another business's import", meter.Cost(0, busy).wait(0.99), quiet, 3)


def _queries(size: int) -> list[dict[str, str]]:
    return [{"query": question} for question in workload.questions(_SEARCHES, size)]


def _search(stack: Stack, shop: Shop, size: int) -> meter.Cost:
    # The first search loads the index, which may take longer than the gateway waits.
    wait_until(lambda: shop.owner.send("POST", "/api/facts/search", {"query": "mugs"}).ok, "the index")
    return meter.measure([stack.process.pid], f"{stack.url}/api/facts/search", shop.token, _queries(size))


def _add(stack: Stack, shop: Shop) -> meter.Cost:
    bodies = [{"text": text} for text in workload.facts(_ADDS, seed=1)]
    return meter.measure([stack.process.pid], f"{stack.url}/api/facts", shop.token, bodies)


def _export(stack: Stack, shop: Shop) -> tuple[float, float]:
    """Seconds taken, and how far memory rose."""
    pids = [stack.pid("gateway"), stack.pid("fact-memory")]
    before = peak = meter.resident_mb(pids)
    started = time.perf_counter()
    with shop.owner.send("GET", "/api/memory/export", stream=True) as reply:
        reply.raise_for_status()
        for _ in reply.iter_content(1 << 20):
            peak = max(peak, meter.resident_mb(pids))
    return time.perf_counter() - started, peak - before


def _import(shop: Shop, size: int) -> float:
    """Seconds from the upload to the end of the approval."""
    data = json.dumps({"facts": [{"text": text} for text in workload.facts(size, seed=2)]}).encode()
    started = time.perf_counter()
    shop.owner.post(f"/api/imports/{shop.owner.upload(data)['id']}/approve")
    return time.perf_counter() - started


def _ratio(what: str, seconds: float, against: float, most: float) -> Result:
    return Result(what, seconds / against, most, f"{seconds * 1000:,.2f} ms and {against * 1000:,.2f} ms")
