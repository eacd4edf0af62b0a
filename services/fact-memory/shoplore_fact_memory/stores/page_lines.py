"""The last comparison of the Business page with the facts, and the facts that have changed since."""

from collections.abc import Collection
from dataclasses import asdict
from uuid import UUID

from shoplore_common.identity import Visibility
from shoplore_fact_memory.domain.fact import Fact
from shoplore_fact_memory.domain.page import LastCheck, SeenLine
from shoplore_fact_memory.stores.facts import COLUMNS, LIVE
from shoplore_fact_memory.stores.transaction import Transaction, WriteTransaction


async def last_check(tx: Transaction) -> LastCheck:
    [(version, day)] = await tx.fetch(
        "SELECT page_checked_version, page_checked_on FROM memories WHERE workspace_id = $1"
    )
    rows = await tx.fetch("SELECT mark, written_at, dismissed FROM page_lines WHERE workspace_id = $1")
    return LastCheck(version, day, {row["mark"]: SeenLine(**row) for row in rows})


async def save_check(tx: WriteTransaction, check: LastCheck) -> None:
    await tx.execute(
        """
        WITH forgotten AS (DELETE FROM page_lines WHERE workspace_id = $1)
        UPDATE memories SET page_checked_version = $2, page_checked_on = $3 WHERE workspace_id = $1
        """,
        check.version,
        check.day,
    )
    await tx.insert("page_lines", [asdict(line) for line in check.lines.values()])


async def dismiss(tx: WriteTransaction, mark: UUID, fingerprints: Collection[UUID]) -> None:
    await tx.execute(
        "UPDATE page_lines SET dismissed = dismissed || $3::uuid[] WHERE workspace_id = $1 AND mark = $2",
        mark,
        list(fingerprints),
    )


async def document_rows(tx: Transaction, visibility: Visibility, limit: int) -> list[Fact]:
    """The live facts of documents that have just this visibility, each document's in its own order."""
    rows = await tx.fetch(
        f"""
        SELECT {COLUMNS} FROM facts JOIN (
            SELECT number, min(position) AS in_document FROM placed_facts WHERE workspace_id = $1 GROUP BY 1
        ) AS placed USING (number)
        WHERE workspace_id = $1 AND {LIVE} AND visibility = $3 AND document_id IS NOT NULL
        ORDER BY document_id, in_document LIMIT $4
        """,
        *(tx.today, visibility, limit),
    )
    return [Fact._make(row) for row in rows]


async def changed_since(tx: Transaction, check: LastCheck, limit: int) -> list[Fact]:
    """The facts that were corrected or have ended since then, by any route, the latest first."""
    has_expired = "valid_until < $3"
    # Only a new day needs the search by date, which no index serves.
    is_new = (
        "version > $2" if check.day == tx.today else f"(version > $2 OR {has_expired} AND valid_until >= $5)"
    )
    rows = await tx.fetch(
        f"""
        SELECT {COLUMNS} FROM facts
        WHERE workspace_id = $1 AND {is_new} AND source <> 'system' AND $5::date IS NOT NULL
            AND (corrected OR withdrawn_at IS NOT NULL OR {has_expired})
        ORDER BY version DESC LIMIT $4
        """,
        *(check.version, tx.today, limit, check.day),
    )
    return [Fact._make(row) for row in rows]
