"""Shares something scarce between businesses, so that only the busy one waits or is refused."""

import asyncio
from collections import Counter, deque
from collections.abc import AsyncIterator, Hashable, Iterable
from contextlib import asynccontextmanager
from typing import TypeVar

from shoplore_common.errors import Refusal

T = TypeVar("T")


class FairLimiter:
    """A semaphore of `slots`, of which one key holds at most `slots_per_key`. Waiting keys take turns.

    Once `max_pending` callers hold or await a slot, a key is refused if it has more than an even share of
    them. At twice that number every key is refused. An empty key, for work of no business, has no share.
    A caller is also refused after waiting for `timeout` seconds.
    """

    def __init__(
        self, name: str, *, slots: int, slots_per_key: int, max_pending: int, timeout: float | None = None
    ) -> None:
        self._timeout = timeout
        self._name = name
        self._free = slots
        self._slots_per_key = slots_per_key
        self._max_pending = max_pending
        self._held = Counter[Hashable]()
        self._pending_by_key = Counter[Hashable]()
        # The key whose turn is next comes first.
        self._queues: dict[Hashable, deque[asyncio.Future[None]]] = {}
        self.pending = 0

    @asynccontextmanager
    async def slot(self, key: Hashable, *, never_refuse: bool = False) -> AsyncIterator[None]:
        """`never_refuse` is for background work, which must have a bound of its own."""
        if not never_refuse:
            self._refuse_if_over_share(key)
        self.pending += 1
        self._pending_by_key[key] += 1
        try:
            await self._acquire(key, None if never_refuse else self._timeout)
            try:
                yield
            finally:
                self._release(key)
        finally:
            self.pending -= 1
            _decrement(self._pending_by_key, key)

    def refuse_waiting(self, key: Hashable, refusal: Refusal) -> None:
        for turn in self._queues.pop(key, ()):
            if not turn.cancelled():
                turn.set_exception(refusal)

    def _refuse_if_over_share(self, key: Hashable) -> None:
        if self.pending < self._max_pending:
            return
        if key and self._pending_by_key[key] >= max(self._max_pending // len(self._pending_by_key), 1):
            raise Refusal.over_share(self._name)
        if not key or self.pending >= 2 * self._max_pending:
            raise Refusal.busy(self._name)

    async def _acquire(self, key: Hashable, timeout: float | None) -> None:
        if self._free and self._held[key] < self._slots_per_key:
            self._take(key)
            return
        turn = asyncio.get_running_loop().create_future()
        self._queues.setdefault(key, deque()).append(turn)
        try:
            async with asyncio.timeout(timeout):
                await turn
        except (asyncio.CancelledError, TimeoutError) as error:
            # The slot may have been handed over just before the wait ended.
            if not turn.cancelled() and not turn.exception():
                self._release(key)
            if isinstance(error, TimeoutError):
                raise (Refusal.over_share if self._held[key] else Refusal.busy)(self._name) from None
            raise

    def _take(self, key: Hashable) -> None:
        self._free -= 1
        self._held[key] += 1

    def _release(self, key: Hashable) -> None:
        self._free += 1
        _decrement(self._held, key)
        while self._free:
            ready = (waiting for waiting in self._queues if self._held[waiting] < self._slots_per_key)
            if (next_key := next(ready, None)) is None:
                return
            queue = self._queues.pop(next_key)
            turn = queue.popleft()
            if queue:
                self._queues[next_key] = queue
            if not turn.cancelled():
                self._take(next_key)
                turn.set_result(None)


async def taking_turns(items: Iterable[T]) -> AsyncIterator[T]:
    """For a loop whose steps use the CPU and await nothing. Other requests run between its steps."""
    for step, item in enumerate(items):
        if step:
            await asyncio.sleep(0)
        yield item


def _decrement(counts: Counter[Hashable], key: Hashable) -> None:
    counts[key] -= 1
    if not counts[key]:
        del counts[key]
