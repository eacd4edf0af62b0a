"""The facts that wait for the background check for conflicts, and the workspaces that have some."""

from collections.abc import Collection

from shoplore_common.database import LONG_TIMEOUT, Connection
from shoplore_common.identity import Visibility, Workspace
from shoplore_fact_memory.domain.fact import Fact
from shoplore_fact_memory.stores import facts
from shoplore_fact_memory.stores.transaction import WriteTransaction


async def add(tx: WriteTransaction, waiting: Collection[Fact], tier: Visibility) -> None:
    """They are to be checked against the facts of this visibility, and of any more private one."""
    await _mark(tx, waiting, tier, has_more=True)


async def take(tx: WriteTransaction, limit: int) -> list[Fact]:
    """The oldest that wait, as they were before this took their marks off."""
    taken = await facts.unchecked(tx, limit)
    await _mark(tx, taken, None, has_more=len(taken) == limit)
    return taken


async def workspaces(connection: Connection, limit: int) -> list[Workspace]:
    rows = await connection.fetch(
        """
        SELECT workspace_id, generation, facts_on, pending_check FROM memories
        WHERE pending_check IS NOT NULL ORDER BY random() LIMIT $1
        """,
        limit,
    )
    return [
        Workspace(
            id=row["workspace_id"],
            generation=row["generation"],
            facts_on=row["facts_on"],
            **row["pending_check"],
        )
        for row in rows
    ]


async def _mark(
    tx: WriteTransaction, marked: Collection[Fact], tier: Visibility | None, *, has_more: bool
) -> None:
    """The search index does not care about a mark, so no version is stamped."""
    # The background check has no request to tell it the time zone and language, so they are saved here.
    details = tx.caller.workspace.model_dump(include={"timezone", "language"}) if has_more else None
    await tx.execute(
        """
        WITH marked AS (UPDATE facts SET unchecked_from = $3 WHERE workspace_id = $1 AND number = ANY ($2))
        UPDATE memories SET pending_check = $4 WHERE workspace_id = $1
        """,
        *([fact.number for fact in marked], tier, details),
        timeout=LONG_TIMEOUT,
    )
