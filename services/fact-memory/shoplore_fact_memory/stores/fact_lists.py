"""Listing and counting the facts that pass a list's filters."""

from collections.abc import Collection
from datetime import datetime
from uuid import UUID

from shoplore_common.contracts.facts import ListFacts, Source
from shoplore_fact_memory.domain.fact import Fact
from shoplore_fact_memory.stores.facts import COLUMNS, LIVE
from shoplore_fact_memory.stores.transaction import Transaction

_STATUS = f"CASE WHEN {LIVE} THEN 'live' WHEN withdrawn_at IS NULL THEN 'expired' ELSE 'withdrawn' END"
# Takes `_filters` as $2 to $9. To a caller, a fact is in no document if they may not see its document.
_WANTED = f"""
    facts WHERE workspace_id = $1 AND $3 IN ('all', {_STATUS})
    AND ($4::text IS NULL OR source = $4) AND ($5::uuid IS NULL OR $5 IN (adder_id, adder_member))
    AND ($6::text IS NULL OR visibility = $6)
    AND ($7::uuid IS NULL OR document_id = (SELECT id FROM documents WHERE workspace_id = $1 AND id = $7))
    AND ($8::boolean IS NULL OR
        $8 = coalesce(document_id IN (SELECT id FROM documents WHERE workspace_id = $1), false))
    AND ($9::uuid IS NULL OR replaced_by = (SELECT number FROM facts WHERE workspace_id = $1 AND id = $9))
"""
# Match these to facts with `IN (...) IS TRUE`, which PostgreSQL answers from one hash table. A plain IN is a
# join, and in a business that its statistics have not seen, it may read every fact again for each row.
_ROWS_OF_DOCUMENT = "placed_facts p WHERE p.workspace_id = $1 AND p.source = $7::uuid::text"


async def page(
    tx: Transaction, wanted: ListFacts, sections: Collection[UUID] | None, start: tuple[datetime, int] | None
) -> list[Fact]:
    """One fact more than the limit, from past `start`."""
    past, direction, edge = ("<", "DESC", "infinity") if wanted.order == "newest" else (">", "", "-infinity")
    rows = await tx.fetch(
        f"""
        SELECT {COLUMNS} FROM {_WANTED}
        AND ($10::uuid[] IS NULL OR
            number IN (SELECT p.number FROM {_ROWS_OF_DOCUMENT} AND p.section_id = ANY ($10)) IS TRUE)
        AND (created_at, number) {past} (coalesce($11::timestamptz, '{edge}'), coalesce($12::bigint, 0))
        ORDER BY created_at {direction}, number {direction} LIMIT $13
        """,
        *_filters(tx, wanted),
        None if sections is None else list(sections),
        *(start or (None, None)),
        wanted.limit + 1,
    )
    return [Fact._make(row) for row in rows]


async def counts_by_origin(tx: Transaction, wanted: ListFacts) -> dict[tuple[UUID | None, Source], int]:
    statement = f"SELECT document_id, source, count(*) FROM {_WANTED} GROUP BY 1, 2"
    rows = await tx.fetch(statement, *_filters(tx, wanted))
    return {(row["document_id"], row["source"]): row["count"] for row in rows}


async def counts_by_section(tx: Transaction, wanted: ListFacts) -> dict[UUID, int]:
    rows = await tx.fetch(
        f"""
        SELECT p.section_id, count(DISTINCT p.number) FROM {_ROWS_OF_DOCUMENT}
        AND p.number IN (SELECT number FROM {_WANTED}) IS TRUE GROUP BY 1
        """,
        *_filters(tx, wanted),
    )
    return {row["section_id"]: row["count"] for row in rows}


def _filters(tx: Transaction, wanted: ListFacts) -> tuple[object, ...]:
    return (
        *(tx.today, wanted.status, wanted.source, wanted.added_by, wanted.visibility),
        *(wanted.document_id, wanted.in_document, wanted.replaced_by),
    )
