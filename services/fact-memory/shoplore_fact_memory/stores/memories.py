"""A workspace's row of counters, its lock, and which tables a turn-off empties."""

from collections.abc import Collection
from dataclasses import fields
from uuid import UUID

from shoplore_common.database import LONG_TIMEOUT, Connection
from shoplore_common.errors import StartupError
from shoplore_fact_memory.domain.memory import MemoryState
from shoplore_fact_memory.stores.transaction import Transaction, WriteTransaction

# Deleting facts writes to fact_counts, so that comes after them.
WIPED = (
    *("facts", "fact_counts", "wordings", "erasures", "system_reads", "review_items", "page_lines"),
    *("source_lines", "sections", "documents", "imports", "import_rows", "import_effects"),
)
# These outlive a turn-off, but not the workspace.
KEPT = ("sources", "keep_lists", "contacts", "idempotency_keys")

_COLUMNS = ", ".join(field.name for field in fields(MemoryState))


async def find(connection: Connection, workspace: UUID) -> MemoryState | None:
    row = await connection.fetchrow(f"SELECT {_COLUMNS} FROM memories WHERE workspace_id = $1", workspace)
    return MemoryState(**row) if row else None


async def epochs(connection: Connection, workspaces: Collection[UUID]) -> dict[UUID, UUID]:
    rows = await connection.fetch(
        "SELECT workspace_id, epoch FROM memories WHERE workspace_id = ANY ($1)", list(workspaces)
    )
    return {row["workspace_id"]: row["epoch"] for row in rows}


async def all_workspaces(connection: Connection) -> list[UUID]:
    rows = await connection.fetch("SELECT workspace_id FROM memories", timeout=LONG_TIMEOUT)
    return [row["workspace_id"] for row in rows]


async def lock(tx: Transaction) -> WriteTransaction:
    """Waits for the workspace's other writes, and raises its version."""
    [row] = await tx.fetch(
        f"""
        INSERT INTO memories (workspace_id) VALUES ($1)
        ON CONFLICT (workspace_id) DO UPDATE SET version = memories.version + 1 RETURNING {_COLUMNS}
        """
    )
    return WriteTransaction.of(tx, MemoryState(**row))


async def wipe(
    tx: WriteTransaction, generation: int, *, facts_on: bool, deleted: bool = False
) -> MemoryState:
    for table in WIPED + KEPT if deleted else WIPED:
        await tx.execute(f"DELETE FROM {table} WHERE workspace_id = $1", timeout=LONG_TIMEOUT)
    [row] = await tx.fetch(
        f"""
        UPDATE memories
        SET generation = $2, facts_on = $3, deleted = $4,
            epoch = DEFAULT, fact_count = 0, pending_check = NULL
        WHERE workspace_id = $1 RETURNING {_COLUMNS}
        """,
        generation,
        facts_on,
        deleted,
    )
    return MemoryState(**row)


async def renew_epoch(tx: Transaction) -> None:
    """Makes every replica drop what it has cached for the workspace."""
    await tx.execute("UPDATE memories SET epoch = DEFAULT WHERE workspace_id = $1")


async def refuse_privileged_role(connection: Connection) -> None:
    if not await connection.fetchval("SELECT row_security_active('facts')"):
        raise StartupError(
            "The role in SHOPLORE_DATABASE_URL bypasses row-level security: "
            "use one that is not a superuser and has no BYPASSRLS."
        )
