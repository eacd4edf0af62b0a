"""Sending requests, and what they cost a set of processes."""

import asyncio
import platform
import re
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import aiohttp
import psutil

from tests.harness.stack import wait_until

# Many short turns, so that a slow moment of the machine falls on all that are compared.
_TURNS = 10
# Of one core. A stack at rest uses about a hundredth.
_IDLE_SHARE = 0.1


@dataclass(frozen=True)
class Target:
    # These processes and their descendants answer the requests.
    roots: Sequence[int]
    url: str
    token: str


@dataclass(frozen=True)
class Cost:
    # Seconds of CPU per request, over every process.
    cpu: float
    # Seconds that each request took, in rising order.
    waits: list[float]

    def wait(self, quantile: float = 0.5) -> float:
        return self.waits[int(quantile * (len(self.waits) - 1))]


def machine() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.+)", cpuinfo.read_text()) if cpuinfo.exists() else None
    processor = named[1] if named else platform.processor() or platform.machine()
    return f"{psutil.cpu_count()} cores of {processor}, with Python {platform.python_version()}"


def cpu_seconds(roots: Iterable[int]) -> float:
    """Of these processes and all their descendants, those that have ended included."""
    total = 0.0
    for process in _with_descendants(roots):
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])
    return total


def resident_mb(roots: Iterable[int]) -> float:
    """Of these processes and all their descendants."""
    total = 0
    for process in _with_descendants(roots):
        with suppress(psutil.NoSuchProcess):
            total += process.memory_info().rss
    return total / 1e6


def wait_until_idle(roots: Sequence[int]) -> None:
    def is_idle() -> bool:
        before = cpu_seconds(roots)
        # Longer than the pause between two rounds of a background job.
        time.sleep(1.5)
        return cpu_seconds(roots) - before < 1.5 * _IDLE_SHARE

    wait_until(is_idle, "background work to end")


def _with_descendants(roots: Iterable[int]) -> Iterator[psutil.Process]:
    for root in map(psutil.Process, roots):
        yield from [root, *root.children(recursive=True)]


async def _send(target: Target, bodies: Iterable[Any], *, at_once: int = 1) -> list[float]:
    """A POST for each body, or a GET for each None. Gives the waits, in rising order."""
    waits, todo = [], iter(bodies)

    async def client(session: aiohttp.ClientSession) -> None:
        for body in todo:
            started = time.perf_counter()
            async with session.request("GET" if body is None else "POST", target.url, json=body) as reply:
                await reply.read()
            waits.append(time.perf_counter() - started)

    async with aiohttp.ClientSession(
        headers={"Authorization": f"Bearer {target.token}"}, raise_for_status=True
    ) as session:
        await asyncio.gather(*(client(session) for _ in range(at_once)))
    return sorted(waits)


def measure(target: Target, bodies: Sequence[Any]) -> Cost:
    """The first tenth only warms up."""
    warm = len(bodies) // 10
    _cost(target, bodies[:warm])
    return _cost(target, bodies[warm:])


def cpu_in_turns(targets: Sequence[Target], bodies: Sequence[Any], *, at_once: int = 1) -> list[float]:
    """Each target's CPU per request. All get the same requests, and a first turn that only warms up."""
    size = len(bodies) // (_TURNS + 1)
    turns = [
        [_cost(target, bodies[turn * size : (turn + 1) * size], at_once).cpu for target in targets]
        for turn in range(_TURNS + 1)
    ]
    return [sum(costs) / _TURNS for costs in zip(*turns[1:], strict=True)]


def _cost(target: Target, bodies: Sequence[Any], at_once: int = 1) -> Cost:
    before = cpu_seconds(target.roots)
    waits = asyncio.run(_send(target, bodies, at_once=at_once))
    return Cost((cpu_seconds(target.roots) - before) / len(waits), waits)
