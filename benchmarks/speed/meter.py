"""Sending requests, and what they cost a set of processes."""

import asyncio
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import aiohttp
import psutil


@dataclass(frozen=True)
class Cost:
    # Seconds of CPU per request, over every process.
    cpu: float
    # Seconds that each request took, in rising order.
    waits: list[float]

    def wait(self, quantile: float = 0.5) -> float:
        return self.waits[int(quantile * (len(self.waits) - 1))]


def cpu_seconds(roots: Iterable[int]) -> float:
    """Of these processes and all their descendants, those that have ended included."""
    total = 0.0
    for root in map(psutil.Process, roots):
        for process in [root, *root.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                total += sum(process.cpu_times()[:4])
    return total


def resident_mb(pids: Iterable[int]) -> float:
    return sum(psutil.Process(pid).memory_info().rss for pid in pids) / 1e6


async def send(url: str, token: str, bodies: Iterable[Any], *, at_once: int = 1) -> list[float]:
    """A POST for each body, or a GET for each None. Gives the waits, in rising order."""
    waits, todo = [], iter(bodies)

    async def client(session: aiohttp.ClientSession) -> None:
        for body in todo:
            started = time.perf_counter()
            async with session.request("GET" if body is None else "POST", url, json=body) as reply:
                await reply.read()
            waits.append(time.perf_counter() - started)

    async with aiohttp.ClientSession(
        headers={"Authorization": f"Bearer {token}"}, raise_for_status=True
    ) as session:
        await asyncio.gather(*(client(session) for _ in range(at_once)))
    return sorted(waits)


def measure(roots: Sequence[int], url: str, token: str, bodies: Sequence[Any], *, at_once: int = 1) -> Cost:
    """The first tenth only warms up."""
    warm = len(bodies) // 10
    asyncio.run(send(url, token, bodies[:warm], at_once=at_once))
    before = cpu_seconds(roots)
    waits = asyncio.run(send(url, token, bodies[warm:], at_once=at_once))
    return Cost((cpu_seconds(roots) - before) / len(waits), waits)
