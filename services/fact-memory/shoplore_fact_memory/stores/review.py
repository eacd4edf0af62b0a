"""Open review items. One that is dealt with is deleted."""

from collections.abc import Collection
from dataclasses import asdict, fields
from datetime import datetime
from uuid import UUID

from shoplore_fact_memory.domain.review import MAX_OPEN_ITEMS, NewItem, ReviewItem
from shoplore_fact_memory.stores.transaction import Transaction, WriteTransaction, as_json

_COLUMNS = ", ".join(field.name for field in fields(ReviewItem))
_ABOUT = "(facts[1] = ANY ($2) OR facts[2] = ANY ($2))"


async def insert(tx: WriteTransaction, item: NewItem) -> ReviewItem | None:
    """None when the inbox is full."""
    row = asdict(item) | {"adder_kind": tx.actor.kind, "adder_id": tx.actor.id}
    columns = ", ".join(row)
    rows = await tx.fetch(
        f"""
        INSERT INTO review_items (workspace_id, {columns})
        SELECT $1, {columns} FROM json_populate_recordset(NULL::review_items, $2)
        WHERE (SELECT open_items FROM memories WHERE workspace_id = $1) < {MAX_OPEN_ITEMS}
        RETURNING {_COLUMNS}
        """,
        as_json([row]),
    )
    return next((ReviewItem(**row) for row in rows), None)


async def find(tx: Transaction, id_: UUID) -> ReviewItem | None:
    return next(iter(await _where(tx, "id = $2", id_)), None)


async def find_equal(tx: Transaction, item: NewItem, adder: UUID | None = None) -> ReviewItem | None:
    """An open item that says the same, from `adder` if given. A conflict may be either way round."""
    found = await _where(
        tx,
        """
        kind = $2 AND facts @> $3 AND facts <@ $3 AND ($8::uuid IS NULL OR adder_id = $8)
        AND (text, withdraw, valid_from, valid_until)
            IS NOT DISTINCT FROM ($4::text, $5::boolean, $6::date, $7::date)
        """,
        *(item.kind, item.facts, item.text, item.withdraw, item.valid_from, item.valid_until, adder),
    )
    return next(iter(found), None)


async def about(tx: Transaction, numbers: Collection[int]) -> list[ReviewItem]:
    """The conflicts and proposals that name any of these facts, oldest first."""
    return await _where(tx, f"{_ABOUT} ORDER BY created_at", list(numbers)) if numbers else []


async def newest(tx: Transaction, before: tuple[datetime, UUID] | None, limit: int) -> list[ReviewItem]:
    return await _where(
        tx,
        "($2::timestamptz IS NULL OR (created_at, id) < ($2, $3)) ORDER BY created_at DESC, id DESC LIMIT $4",
        *(before or (None, None)),
        limit,
    )


async def count_visible(tx: Transaction) -> int:
    """Leaves out the items about a fact that the caller may not see."""
    return int(
        await tx.fetchval(
            """
            SELECT count(*) FROM review_items r WHERE workspace_id = $1 AND cardinality(r.facts) = (
                SELECT count(*) FROM facts f WHERE f.workspace_id = $1 AND f.number = ANY (r.facts)
            )
            """
        )
    )


async def close(tx: WriteTransaction, ids: Collection[UUID]) -> None:
    if ids:
        await tx.execute("DELETE FROM review_items WHERE workspace_id = $1 AND id = ANY ($2)", list(ids))


async def close_about(tx: WriteTransaction, numbers: Collection[int]) -> None:
    await tx.execute(f"DELETE FROM review_items WHERE workspace_id = $1 AND {_ABOUT}", list(numbers))


async def close_saying(tx: WriteTransaction, text: str) -> None:
    await tx.execute("DELETE FROM review_items WHERE workspace_id = $1 AND lower(text) = lower($2)", text)


async def close_proposals(tx: WriteTransaction, number: int) -> None:
    await tx.execute(
        "DELETE FROM review_items WHERE workspace_id = $1 AND kind = 'proposal' AND facts[1] = $2", number
    )


async def _where(tx: Transaction, condition: str, *arguments: object) -> list[ReviewItem]:
    statement = f"SELECT {_COLUMNS} FROM review_items WHERE workspace_id = $1 AND {condition}"
    return [ReviewItem(**row) for row in await tx.fetch(statement, *arguments)]
