"""Requests per credential and minute, shared by all replicas through Redis.

A replica leases a hundredth of the minute's allowance at a time, so most requests cost no round trip. While
Redis is down, each replica counts alone.
"""

import asyncio
import math
import time
from dataclasses import dataclass, field
from typing import Any

from redis.asyncio import Redis

from shoplore_common.errors import Refusal
from shoplore_common.i18n import _
from shoplore_common.streams import REDIS_OUTAGES

_TOO_MANY = _("That is too many requests. Try again in a minute.")
_MINUTE = 60
_REDIS_TIMEOUT = 0.5
_RETRY_REDIS_AFTER = 5
_LEASE_SCRIPT = """
    local taken = redis.call('INCRBY', KEYS[1], ARGV[1])
    if redis.call('PTTL', KEYS[1]) < 0 then redis.call('EXPIRE', KEYS[1], ARGV[2]) end
    return {taken, redis.call('PTTL', KEYS[1])}
"""


@dataclass
class _Window:
    ends: float
    taken: int = 0
    left: int = 0
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)


class RateLimit:
    def __init__(self, redis: Redis, prefix: str, per_minute: int) -> None:
        self._redis: Any = redis
        self._prefix = prefix
        self._limit = per_minute
        self._lease = max(1, per_minute // 100)
        self._windows: dict[str, _Window] = {}
        self._skip_redis_until = 0.0

    async def count_request(self, credential: str) -> None:
        if not self._limit:
            return
        window = self._windows.get(credential)
        if window is None or window.ends <= time.monotonic():
            window = self._windows[credential] = _Window(ends=time.monotonic() + _MINUTE)
        async with window.lock:
            if not window.left and window.taken < self._limit:
                await self._renew(credential, window)
            if not window.left:
                wait = max(1, math.ceil(window.ends - time.monotonic()))
                message = f"That is over {self._limit:,} requests a minute. Try again in {wait} seconds."
                raise Refusal("rate_limited", _TOO_MANY.for_programs(message), retry_after=wait)
            window.left -= 1

    def forget_idle(self) -> None:
        now = time.monotonic()
        self._windows = {name: window for name, window in self._windows.items() if window.ends > now}

    async def _renew(self, credential: str, window: _Window) -> None:
        window.taken += self._lease
        if time.monotonic() >= self._skip_redis_until:
            try:
                async with asyncio.timeout(_REDIS_TIMEOUT):
                    key = f"{self._prefix}:rate:{credential}"
                    taken, milliseconds = await self._redis.eval(_LEASE_SCRIPT, 1, key, self._lease, _MINUTE)
                window.taken = max(window.taken, taken)
                window.ends = min(window.ends, time.monotonic() + milliseconds / 1000)
            except REDIS_OUTAGES:
                self._skip_redis_until = time.monotonic() + _RETRY_REDIS_AFTER
        window.left = max(0, self._lease - max(0, window.taken - self._limit))
