"""How time grows with the size of a memory."""

import time
from collections.abc import Iterator
from itertools import pairwise

from benchmarks.speed import calls, meter, seeding
from benchmarks.speed.result import Result, ratio
from benchmarks.speed.seeding import Shop
from tests.faults.outages import kill, wait_for_recovery
from tests.harness.stack import Stack

# A median needs fewer requests than a sum of CPU does.
_SEARCHES, _ADDS = 330, 110


def with_facts(stack: Stack) -> Iterator[Result]:
    # The largest leaves room for the facts that are added to it.
    shops = {size: seeding.shop(stack, min(size, 100_000 - _ADDS)) for size in (1000, 10_000, 100_000)}
    yield _context(stack, seeding.shop(stack, 2000), shops[100_000])

    kill(stack, "fact-memory")
    wait_for_recovery(stack)
    started = time.perf_counter()
    shops[100_000].key.search("mugs")
    yield Result(
        "First search after a restart, at 100,000 facts: seconds", time.perf_counter() - started, 4, "no 503"
    )

    searches = {size: calls.search(stack, shop, size, _SEARCHES).wait() for size, shop in shops.items()}
    adds = {size: calls.add(stack, shop, _ADDS).wait() for size, shop in shops.items()}
    for name, waits in (("Search", searches), ("Add", adds)):
        for small, large in pairwise(waits):
            yield ratio(f"{name}: time at {large:,} facts against {small:,}", waits[large], waits[small], 2)

    (small_time, _), (large_time, grown) = _export(stack, shops[10_000]), _export(stack, shops[100_000])
    yield ratio("Export: time at 100,000 facts against 10,000", large_time, small_time, 11)
    yield Result(
        "Export of 100,000 facts: MB more in memory", grown, 10, "gateway and fact-memory, at the peak"
    )


def _context(stack: Stack, small: Shop, large: Shop) -> Result:
    few, many = (
        meter.measure(calls.target(stack, shop, "/api/context"), [{}] * 220).wait() for shop in (small, large)
    )
    return ratio("Context with no query: time at 100,000 facts against 2,000", many, few, 1.5)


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
