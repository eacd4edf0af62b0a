"""Open review items. One that is dealt with is deleted."""

from collections.abc import Collection, Mapping
from dataclasses import asdict, fields
from datetime import datetime
from uuid import UUID

from shoplore_common.contracts.base import By
from shoplore_common.contracts.review import ItemKind
from shoplore_fact_memory.domain.fact import Fact
from shoplore_fact_memory.domain.review import MAX_OPEN_ITEMS, NewItem, ReviewItem
from shoplore_fact_memory.stores import facts
from shoplore_fact_memory.stores.transaction import Transaction, WriteTransaction, as_json

_NAMES = [field.name for field in fields(ReviewItem)]
_COLUMNS = ", ".join(_NAMES)
# One subject is one item: while a fact is in a conflict, its audience and its page lines wait for that.
_DUE = """(kind NOT IN ('publish', 'page_line') OR declared OR NOT EXISTS (
    SELECT FROM review_items c WHERE c.workspace_id = $1 AND c.kind = 'conflict' AND c.facts @> r.facts
        AND r.facts <> '{}'
))"""
# A contact is offered together with a waiting fact that names them.
_STANDS_ALONE = """(contact_id IS NULL OR NOT EXISTS (
    SELECT FROM review_items p
    JOIN facts f ON (f.workspace_id, f.number) = (p.workspace_id, p.facts[1])
    JOIN contacts c ON (c.workspace_id, c.id) = (p.workspace_id, r.contact_id)
    WHERE p.workspace_id = $1 AND p.kind = 'publish' AND strpos(f.text, ':' || c.token || ']') > 0
))"""
_LISTED = f"{_DUE} AND {_STANDS_ALONE}"


async def insert(tx: WriteTransaction, item: NewItem, by: By | None = None) -> ReviewItem | None:
    """None when the inbox is full. `by` is whom Review names, if not the caller."""
    by = by or By.of(tx.actor)
    row = asdict(item) | {"adder_kind": by.kind, "adder_id": by.id}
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


async def update(tx: WriteTransaction, item: ReviewItem) -> None:
    """Saves what can change while an item waits."""
    await tx.execute(
        "UPDATE review_items SET facts = $3, text = $4, declared = $5 WHERE workspace_id = $1 AND id = $2",
        *(item.id, item.facts, item.text, item.declared),
    )


async def find(tx: Transaction, id_: UUID) -> ReviewItem | None:
    return next(iter(await _where(tx, "id = $2", id_)), None)


async def find_equal(tx: Transaction, item: NewItem, adder: UUID | None = None) -> ReviewItem | None:
    """An open item that says the same, from `adder` if given."""
    found = await _where(
        tx,
        """
        kind = $2 AND facts @> $3 AND facts <@ $3 AND ($8::uuid IS NULL OR adder_id = $8)
        AND (text, withdraw, valid_from, valid_until, contact_id)
            IS NOT DISTINCT FROM ($4::text, $5::boolean, $6::date, $7::date, $9::uuid)
        """,
        *(item.kind, item.facts, item.text, item.withdraw, item.valid_from, item.valid_until, adder),
        item.contact_id,
    )
    return next(iter(found), None)


async def about(tx: Transaction, numbers: Collection[int]) -> list[ReviewItem]:
    """The items that name any of these facts, oldest first."""
    return await _where(tx, "facts && $2 ORDER BY created_at", list(numbers)) if numbers else []


async def about_with_facts(
    tx: Transaction, known: Mapping[int, Fact]
) -> tuple[list[ReviewItem], dict[int, Fact]]:
    """As `about`. It also gives, by number, `known` and the items' other facts that the caller may see."""
    if not known:
        return [], {}
    rows = await tx.fetch(
        f"""
        SELECT {_COLUMNS}, ARRAY(SELECT other FROM (
            SELECT {facts.COLUMNS} FROM facts
            WHERE workspace_id = $1 AND number = ANY (r.facts) AND number <> ALL ($2)
        ) AS other)
        FROM review_items r WHERE workspace_id = $1 AND r.facts && $2 ORDER BY created_at
        """,
        list(known),
    )
    items, named = list[ReviewItem](), dict(known)
    for *columns, others in rows:
        items.append(ReviewItem(**dict(zip(_NAMES, columns, strict=True))))
        named |= {fact.number: fact for fact in map(Fact._make, others)}
    return items, named


async def of_kind(tx: Transaction, kind: ItemKind) -> list[ReviewItem]:
    return await _where(tx, "kind = $2 ORDER BY created_at", kind)


async def newest(tx: Transaction, before: tuple[datetime, UUID] | None, limit: int) -> list[ReviewItem]:
    return await _where(
        tx,
        f"""
        {_LISTED} AND ($2::timestamptz IS NULL OR (created_at, id) < ($2, $3))
        ORDER BY created_at DESC, id DESC LIMIT $4
        """,
        *(before or (None, None)),
        limit,
    )


async def count_visible(tx: Transaction) -> int:
    """Leaves out the items about a fact that the caller may not see."""
    return int(
        await tx.fetchval(
            f"""
            SELECT count(*) FROM review_items r
            WHERE workspace_id = $1 AND {_LISTED} AND cardinality(r.facts) = (
                SELECT count(*) FROM facts f WHERE f.workspace_id = $1 AND f.number = ANY (r.facts)
            )
            """
        )
    )


async def close(tx: WriteTransaction, ids: Collection[UUID]) -> None:
    if ids:
        await tx.execute("DELETE FROM review_items WHERE workspace_id = $1 AND id = ANY ($2)", list(ids))


async def close_about(tx: WriteTransaction, numbers: Collection[int]) -> None:
    """For facts that end. A conflict goes on while two of its facts are left, and a page line until the
    page is next compared."""
    await tx.execute(
        """
        WITH touched AS (
            SELECT id, ARRAY(SELECT n FROM unnest(facts) AS n WHERE n <> ALL ($2)) AS rest
            FROM review_items WHERE workspace_id = $1 AND facts && $2 AND kind <> 'page_line'
        ), shortened AS (
            UPDATE review_items r SET facts = rest FROM touched
            WHERE r.workspace_id = $1 AND r.id = touched.id AND cardinality(rest) > 1
        )
        DELETE FROM review_items r USING touched
        WHERE r.workspace_id = $1 AND r.id = touched.id AND cardinality(rest) < 2
        """,
        list(numbers),
    )


async def close_for_contact(tx: WriteTransaction, contact: UUID) -> None:
    await tx.execute("DELETE FROM review_items WHERE workspace_id = $1 AND contact_id = $2", contact)


async def close_saying(tx: WriteTransaction, text: str) -> None:
    await tx.execute("DELETE FROM review_items WHERE workspace_id = $1 AND lower(text) = lower($2)", text)


async def mark_conflicts_judged(tx: WriteTransaction) -> None:
    await tx.execute("UPDATE memories SET has_old_conflicts = false WHERE workspace_id = $1")


async def _where(tx: Transaction, condition: str, *arguments: object) -> list[ReviewItem]:
    statement = f"SELECT {_COLUMNS} FROM review_items r WHERE workspace_id = $1 AND {condition}"
    return [ReviewItem(**row) for row in await tx.fetch(statement, *arguments)]
