"""A service's own PostgreSQL database."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager, suppress
from contextvars import ContextVar
from typing import TYPE_CHECKING, Protocol, TypeAlias

import asyncpg
from asyncpg.pool import PoolConnectionProxy

from shoplore_common import database_url
from shoplore_common.errors import Refusal
from shoplore_common.settings import Settings

if TYPE_CHECKING:
    Connection: TypeAlias = PoolConnectionProxy[asyncpg.Record]
else:
    Connection = PoolConnectionProxy

# For the few statements whose work grows with a workspace, such as deleting all of it.
LONG_TIMEOUT = 120.0
_STATEMENT_TIMEOUT = 7.0
_ACQUIRE_TIMEOUT = 4.0
_CANCEL_TIMEOUT = 1.0
# Makes the server end the transaction of a frozen or disconnected replica, which frees its locks.
_SET_IDLE_TIMEOUT = "SET LOCAL idle_in_transaction_session_timeout = '45s'"

_OUTAGE_ERRORS = (
    OSError,
    asyncpg.InterfaceError,
    asyncpg.InternalClientError,
    asyncpg.PostgresConnectionError,
    asyncpg.OperatorInterventionError,
    asyncpg.InsufficientResourcesError,
    asyncpg.TransactionRollbackError,
    asyncpg.ReadOnlySQLTransactionError,
    asyncpg.IdleInTransactionSessionTimeoutError,
)


class Committer(Protocol):
    """Puts off a request's commit, to save more in the same transaction. `idempotency.Attempt` is one."""

    async def take_over(self, connection: Connection, transaction: AsyncExitStack) -> None:
        """Called as a transaction's block ends. It may keep the transaction open, with `pop_all`."""

    async def commit_now(self) -> None:
        """Called before any work that must see the write, or that could wait for its locks."""


COMMITTER = ContextVar[Committer | None]("committer", default=None)


class Database:
    def __init__(self, service: str, settings: Settings) -> None:
        self._name = f"the database of {service}"
        self.pool = asyncpg.create_pool(
            database_url.for_asyncpg(settings.database_url),
            min_size=0,
            max_size=settings.pool_size,
            timeout=_ACQUIRE_TIMEOUT,
            command_timeout=_STATEMENT_TIMEOUT,
            statement_cache_size=200 if settings.statement_cache else 0,
            init=_register_json_codec,
            reset=_skip_reset,
        )

    @asynccontextmanager
    async def connection(self) -> AsyncIterator[Connection]:
        """Lends a pooled connection. An outage at any point becomes a 503, with the error as its cause."""
        if committer := COMMITTER.get():
            await committer.commit_now()
        try:
            # The pool's own `timeout` would start a task for every request.
            async with asyncio.timeout(_ACQUIRE_TIMEOUT):
                connection = await self.pool.acquire()
            try:
                yield connection
            finally:
                # Releasing cancels a statement that is still running. If the server does not confirm that
                # in time, the pool closes the connection.
                with suppress(TimeoutError):
                    await self.pool.release(connection, timeout=_CANCEL_TIMEOUT)
        except _OUTAGE_ERRORS as error:
            raise Refusal.unavailable(self._name) from error

    def transaction(
        self, begin: str = "BEGIN", on_commit: Iterable[Callable[[], None]] = ()
    ) -> AbstractAsyncContextManager[Connection]:
        """Runs the block in a transaction. `begin` may also set an isolation level or local settings.

        The block may add to `on_commit`. With a `Committer`, those are called later than the block's end.
        """
        transaction, committer = self._transaction(begin, on_commit), COMMITTER.get()
        return _offered_to(committer, transaction) if committer else transaction

    @asynccontextmanager
    async def _transaction(
        self, begin: str, on_commit: Iterable[Callable[[], None]]
    ) -> AsyncIterator[Connection]:
        async with self.connection() as connection:
            await connection.execute(f"{begin}; {_SET_IDLE_TIMEOUT}")
            try:
                yield connection
            except TimeoutError:
                # A ROLLBACK might hang too. Leave it to the pool's release, which has a short timeout.
                raise
            except (Exception, GeneratorExit):
                # On a lost connection the ROLLBACK fails too, and its error would hide the real cause.
                with suppress(*_OUTAGE_ERRORS):
                    await connection.execute("ROLLBACK")
                raise
            # False if a statement failed, or a `Committer` rolled it back. COMMIT then saves nothing.
            will_commit = connection.is_in_transaction()
            await connection.execute("COMMIT")
            for callback in on_commit if will_commit else ():
                callback()

    async def ping(self) -> None:
        async with self.connection() as connection:
            await connection.execute("SELECT 1", timeout=2)


@asynccontextmanager
async def _offered_to(
    committer: Committer, transaction: AbstractAsyncContextManager[Connection]
) -> AsyncIterator[Connection]:
    async with AsyncExitStack() as stack:
        connection = await stack.enter_async_context(transaction)
        yield connection
        await committer.take_over(connection, stack)


async def _register_json_codec(connection: "asyncpg.Connection[asyncpg.Record]") -> None:
    await connection.set_type_codec("jsonb", schema="pg_catalog", encoder=json.dumps, decoder=json.loads)


async def _skip_reset(_connection: "asyncpg.Connection[asyncpg.Record]") -> None:
    """Replaces the pool's reset, which costs about 40% of a read. So use only transaction-local state."""
