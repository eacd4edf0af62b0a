"""Prometheus metrics. Labels come from the code, never from a request."""

import inspect
import math
from collections.abc import Awaitable, Callable

from prometheus_client import CollectorRegistry, Gauge, Histogram, ProcessCollector, generate_latest

from shoplore_common.errors import Refusal
from shoplore_common.streams import REDIS_OUTAGES

Reading = Callable[[], float | Awaitable[float]]


class Metrics:
    def __init__(self) -> None:
        self._registry = CollectorRegistry()
        self._gauges: list[tuple[Gauge, Reading]] = []
        ProcessCollector(registry=self._registry)
        self.requests = Histogram(
            "shoplore_request_seconds",
            "Time taken to answer, by route.",
            ["method", "route", "status"],
            buckets=[0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 30],
            registry=self._registry,
        )

    def gauge(self, name: str, description: str, read: Reading) -> None:
        """A value that is read at each scrape."""
        self._gauges.append((Gauge(f"shoplore_{name}", description, registry=self._registry), read))

    async def scrape(self) -> bytes:
        for gauge, read in self._gauges:
            try:
                value = read()
                gauge.set(await value if inspect.isawaitable(value) else value)
            except (Refusal, *REDIS_OUTAGES):
                gauge.set(math.nan)
        return generate_latest(self._registry)
