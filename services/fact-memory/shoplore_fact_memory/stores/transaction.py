"""The only way to a workspace's rows. Row-level security confines it to what its caller may see."""

from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from typing import Any, Self
from uuid import UUID

from asyncpg import Record
from pydantic_core import to_json

from shoplore_common import outbox
from shoplore_common.contracts.activity import Action, Detail
from shoplore_common.database import LONG_TIMEOUT, Connection, Database
from shoplore_common.identity import Actor, Caller, readable_with
from shoplore_fact_memory.domain.fact import Fact
from shoplore_fact_memory.domain.memory import MemoryState
from shoplore_fact_memory.text.contacts import Directory

_NO_CONTACTS = Directory()
_INSERT_BATCH = 1000
# From about this length, a list costs a saved plan more than it costs to plan the statement again.
_LONG_LIST = 200


@dataclass(frozen=True)
class Transaction:
    """In each statement, `$1` is the workspace's id."""

    connection: Connection
    caller: Caller
    today: date
    directory: Directory
    on_commit: list[Callable[[], None]] = field(default_factory=list, kw_only=True)

    @property
    def workspace(self) -> UUID:
        return self.caller.workspace.id

    @property
    def actor(self) -> Actor:
        return self.caller.actor

    async def fetch(self, statement: str, *arguments: object, timeout: float | None = None) -> list[Record]:
        await self._plan_for(arguments)
        return await self.connection.fetch(statement, self.workspace, *arguments, timeout=timeout)

    async def fetchval(self, statement: str, *arguments: object) -> Any:
        return await self.connection.fetchval(statement, self.workspace, *arguments)

    async def execute(self, statement: str, *arguments: object, timeout: float | None = None) -> None:
        await self._plan_for(arguments)
        await self.connection.execute(statement, self.workspace, *arguments, timeout=timeout)

    async def insert(self, table: str, rows: Sequence[Mapping[str, object]]) -> None:
        """Inserts rows whose keys are the table's column names."""
        for start in range(0, len(rows), _INSERT_BATCH):
            columns = ", ".join(rows[0])
            await self.execute(
                f"""
                INSERT INTO {table} (workspace_id, {columns})
                SELECT $1, {columns} FROM json_populate_recordset(NULL::{table}, $2)
                """,
                as_json(rows[start : start + _INSERT_BATCH]),
                timeout=LONG_TIMEOUT,
            )

    async def record_event(
        self,
        action: Action,
        target: UUID | None = None,
        *,
        count: int | None = None,
        detail: Detail | None = None,
    ) -> None:
        await outbox.record(self.connection, self.caller, action, target=target, count=count, detail=detail)

    async def _plan_for(self, arguments: Sequence[object]) -> None:
        """A saved plan of `= ANY ($2)` may compare every row with every item, which for a large edition
        takes seconds. A plan that is made for the list in hand hashes it."""
        if any(isinstance(each, list) and len(each) >= _LONG_LIST for each in arguments):
            await self.connection.execute("SET LOCAL plan_cache_mode = force_custom_plan")


@dataclass
class Written:
    """What a transaction has done to facts, as far as a search index must know."""

    inserted: list[Fact] = field(default_factory=list)
    has_changes: bool = False


@dataclass(frozen=True)
class WriteTransaction(Transaction):
    """A transaction that holds the workspace's lock."""

    # As it was when the lock was taken, with this transaction's version.
    state: MemoryState
    now: datetime
    written: Written = field(default_factory=Written)

    @classmethod
    def of(cls, tx: Transaction, state: MemoryState) -> Self:
        return cls(
            tx.connection, tx.caller, tx.today, tx.directory, state, datetime.now(UTC), on_commit=tx.on_commit
        )

    @property
    def version(self) -> int:
        return self.state.version

    def stamp_change(self) -> int:
        """The version to stamp on a fact that is changed or erased, by which search indexes find it."""
        self.written.has_changes = True
        return self.version


@asynccontextmanager
async def begin(
    database: Database, caller: Caller, directory: Directory = _NO_CONTACTS, *, snapshot: bool = False
) -> AsyncIterator[Transaction]:
    start = "BEGIN ISOLATION LEVEL REPEATABLE READ" if snapshot else "BEGIN"
    # Both values are safe to write into the statement: one is a parsed UUID, and the other our own words.
    settings = (
        f"SET LOCAL shoplore.workspace = '{caller.workspace.id}'; "
        f"SET LOCAL shoplore.readable = '{','.join(readable_with(caller.actor.clearance))}'"
    )
    on_commit: list[Callable[[], None]] = []
    async with database.transaction(f"{start}; {settings}", on_commit) as connection:
        yield Transaction(connection, caller, caller.workspace.today(), directory, on_commit=on_commit)


def as_json(rows: Sequence[Mapping[str, object]]) -> str:
    """Rows as one argument, for `json_populate_recordset`, which matches keys to columns by name."""
    return to_json(rows).decode()
