"""Reading the database that a restore replaces, and copying its marks of erased facts."""

from uuid import UUID

from shoplore_common.contracts.sources import SourceKind
from shoplore_common.database import LONG_TIMEOUT, Connection
from shoplore_common.identity import VISIBILITIES, Caller, Visibility, readable_with
from shoplore_fact_memory.stores.transaction import Transaction
from shoplore_fact_memory.text.contacts import Directory

# Facts are numbered from 1.
NO_FACT = 0


async def turn_to(replaced: Connection, caller: Caller) -> Transaction:
    """Points the replaced database's one open transaction at a workspace."""
    await replaced.execute(
        "SELECT set_config('shoplore.workspace', $1, true), set_config('shoplore.readable', $2, true)",
        *(str(caller.workspace.id), ",".join(VISIBILITIES)),
    )
    return Transaction(replaced, caller, caller.workspace.today(), Directory())


async def erasure_marks(tx: Transaction) -> list[UUID]:
    rows = await tx.fetch("SELECT DISTINCT mark FROM erasures WHERE workspace_id = $1", timeout=LONG_TIMEOUT)
    return [row["mark"] for row in rows]


async def facts_marked(tx: Transaction, marks: list[UUID]) -> list[UUID]:
    """Goes by their origin. Their words would also find a fact that the owner has added again."""
    rows = await tx.fetch("SELECT id FROM facts WHERE workspace_id = $1 AND origin_mark = ANY ($2)", marks)
    return [row["id"] for row in rows]


async def add_erasure_marks(tx: Transaction, marks: list[UUID]) -> None:
    """For erased facts that the backup never held."""
    await tx.execute(
        """
        INSERT INTO erasures (workspace_id, mark, number, version)
        SELECT $1, mark, $3, 0 FROM (
            SELECT unnest($2::uuid[]) EXCEPT SELECT mark FROM erasures WHERE workspace_id = $1
        ) AS missing (mark)
        """,
        marks,
        NO_FACT,
    )


async def ids_with(tx: Transaction, visibility: Visibility) -> list[UUID]:
    query = "SELECT id FROM facts WHERE workspace_id = $1 AND visibility = $2"
    return [row["id"] for row in await tx.fetch(query, visibility, timeout=LONG_TIMEOUT)]


async def more_open(tx: Transaction, ids: list[UUID], than: Visibility) -> list[int]:
    """The numbers of those facts that more people may know than that."""
    query = "SELECT number FROM facts WHERE workspace_id = $1 AND id = ANY ($2) AND visibility = ANY ($3)"
    return [
        row["number"] for row in await tx.fetch(query, ids, readable_with(than)[:-1], timeout=LONG_TIMEOUT)
    ]


async def was_deleted(tx: Transaction, kind: SourceKind) -> bool:
    """Whether the interview or the brief was deleted, and has not been written again."""
    return bool(
        await tx.fetchval(
            """
            SELECT EXISTS (SELECT FROM deletion_marks WHERE mark = md5($1::uuid || $2::text)::uuid)
               AND NOT EXISTS (SELECT FROM sources WHERE workspace_id = $1 AND kind = $2)
            """,
            kind,
        )
    )
