"""What a search index is built from, and kept up to date with."""

from datetime import date

from asyncpg import Record

from shoplore_common.database import LONG_TIMEOUT
from shoplore_common.identity import Visibility, readable_with
from shoplore_fact_memory.stores.facts import LIVE
from shoplore_fact_memory.stores.transaction import Transaction

# Each row has a number, a text that is null if the fact must not be in the index, is_system_read, and
# its first and last day.
_INDEXED = f"({LIVE} AND visibility = ANY ($3))"
_SELECT = f"""
    SELECT number, CASE WHEN {_INDEXED} THEN text END AS text, source = 'system' AS is_system_read,
        valid_from, valid_until
    FROM facts WHERE workspace_id = $1
"""


async def everything(tx: Transaction, tier: Visibility) -> list[Record]:
    statement = f"{_SELECT} AND {_INDEXED} ORDER BY number"
    return await tx.fetch(statement, tx.today, readable_with(tier), timeout=LONG_TIMEOUT)


async def changed_since(tx: Transaction, tier: Visibility, version: int, day: date) -> list[Record]:
    """The facts that were written after `version`, or whose last day is between `day` and today."""
    rows = await tx.fetch(
        f"""
        {_SELECT} AND version > $4
        UNION ALL
        SELECT number, NULL, false, NULL, NULL FROM erasures WHERE workspace_id = $1 AND version > $4
        """,
        *(tx.today, readable_with(tier), version),
        timeout=LONG_TIMEOUT,
    )
    if day != tx.today:
        ended = f"{_SELECT} AND valid_until BETWEEN SYMMETRIC $2 AND $4"
        rows += await tx.fetch(ended, tx.today, readable_with(tier), day)
    return rows
