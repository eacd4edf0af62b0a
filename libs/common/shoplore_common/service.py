"""What every service has while it runs: a database, Redis, metrics, readiness checks and background loops."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import asynccontextmanager, suppress
from typing import Any, TypeVar

import asyncpg

from shoplore_common import idempotency, migrations, streams
from shoplore_common.database import Database
from shoplore_common.errors import Refusal, StartupError
from shoplore_common.logs import describe, describe_cause, log
from shoplore_common.metrics import Metrics
from shoplore_common.settings import Settings

T = TypeVar("T")
# One round of background work. It returns True when more is waiting, to go again without a pause.
Step = Callable[[], Awaitable[bool | None]]

_DATABASE_TRIES = 30
_PAUSE_AFTER_FAILURE = 1.0


class Service:
    def __init__(self, name: str, settings: Settings) -> None:
        self.name = name
        self.settings = settings
        self.database = Database(name, settings)
        self.redis = streams.connect(settings)
        self.metrics = Metrics()
        self.checks: dict[str, Callable[[], Awaitable[object]]] = {"database": self.database.ping}
        self._tasks: set[asyncio.Task[Any]] = set()

        pool = self.database.pool
        self.metrics.gauge("pool_size", "Most database connections allowed.", pool.get_max_size)
        self.metrics.gauge(
            "pool_in_use", "Database connections in use.", lambda: pool.get_size() - pool.get_idle_size()
        )

    @classmethod
    @asynccontextmanager
    async def running(cls, name: str, settings: Settings) -> AsyncIterator["Service"]:
        """Starts the service and migrates its database. On exit it cancels the background tasks."""
        service = cls(name, settings)
        await service.database.pool
        try:
            await service._migrate()
            service.repeat("keys.expire", lambda: idempotency.delete_expired(service.database), pause=300)
            yield service
        finally:
            await service._close()

    def spawn(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        """Starts a task that may outlive its request. It is cancelled when the service stops."""
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    def repeat(self, name: str, step: Step, *, pause: float) -> None:
        self.spawn(_repeat(name, step, pause))

    async def _migrate(self) -> None:
        own = migrations.of_service(self.name)
        for _ in range(_DATABASE_TRIES):
            try:
                return await migrations.migrate(self.database, own)
            except Refusal as refusal:
                log.warning("database.waiting", **describe_cause(refusal))
                await asyncio.sleep(1)
            except asyncpg.PostgresError as error:
                raise StartupError(
                    f"The database in SHOPLORE_DATABASE_URL cannot be used: {error}."
                ) from None
        raise SystemExit("The database in SHOPLORE_DATABASE_URL does not answer.")

    async def _close(self) -> None:
        for task in self._tasks:
            task.cancel()
        with suppress(TimeoutError, *streams.REDIS_OUTAGES):
            async with asyncio.timeout(3):
                await asyncio.gather(*self._tasks, return_exceptions=True)
                await self.database.pool.close()
                await self.redis.aclose()


async def _repeat(name: str, step: Step, pause: float) -> None:
    failing = False
    task = asyncio.current_task()
    # A client library may turn a cancellation into an error of its own, which must still end the loop.
    while task and not task.cancelling():
        try:
            more = await step()
        except Exception as error:
            if not failing:
                log.warning("task.failing", task=name, **describe(error))
            failing = True
            await asyncio.sleep(_PAUSE_AFTER_FAILURE)
        else:
            if failing:
                log.info("task.recovered", task=name)
            failing = False
            await asyncio.sleep(0 if more else pause)
