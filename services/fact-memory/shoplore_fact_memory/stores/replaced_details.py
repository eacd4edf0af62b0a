"""Where documents have lost names and contact details to redaction."""

from asyncpg import Record

from shoplore_fact_memory.stores.facts import LIVE
from shoplore_fact_memory.stores.transaction import Transaction


async def by_document(tx: Transaction) -> list[Record]:
    """Each document's `id` and `name`, and how many live `facts` have such a placeholder. The most first."""
    return await tx.fetch(
        rf"""
        SELECT id, name, facts FROM documents JOIN (
            SELECT document_id AS id, count(*) AS facts FROM facts
            WHERE workspace_id = $1 AND {LIVE} AND text ~ '\[(person|phone|email|address)\]'
            GROUP BY document_id
        ) AS counted USING (id)
        WHERE workspace_id = $1 ORDER BY facts DESC, name
        """,
        tx.today,
    )
