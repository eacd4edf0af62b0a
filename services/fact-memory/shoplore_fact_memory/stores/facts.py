"""Reading facts. Row-level security leaves out those that the caller may not see."""

from collections.abc import AsyncIterator, Collection, Sequence
from datetime import datetime
from uuid import UUID

from shoplore_common.contracts.facts import MAX_FACTS
from shoplore_common.database import LONG_TIMEOUT
from shoplore_fact_memory.domain.fact import Fact
from shoplore_fact_memory.stores.transaction import Transaction

# In a statement that uses this, `$2` is today.
LIVE = "(withdrawn_at IS NULL AND coalesce(valid_until >= $2, true))"

# The fields of a Fact that come from other rows. Each CASE spares most facts the look-up.
_JOINED = {
    "wordings": """CASE WHEN corrected THEN ARRAY(
        SELECT (w.text, w.replaced_at) FROM wordings w
        WHERE (w.workspace_id, w.number) = (facts.workspace_id, facts.number) ORDER BY w.position
    ) END""",
    "document_name": """CASE WHEN document_id IS NOT NULL THEN (
        SELECT d.name FROM documents d WHERE (d.workspace_id, d.id) = (facts.workspace_id, facts.document_id)
    ) END""",
    "replacement_id": """CASE WHEN replaced_by IS NOT NULL THEN (
        SELECT r.id FROM facts r WHERE (r.workspace_id, r.number) = (facts.workspace_id, facts.replaced_by)
    ) END""",
}
COLUMNS = ", ".join(f"{_JOINED[name]} AS {name}" if name in _JOINED else name for name in Fact._fields)
_SELECT = f"SELECT {COLUMNS} FROM facts WHERE workspace_id = $1"


async def find(tx: Transaction, id_: UUID) -> Fact | None:
    return next(iter(await _where(tx, "id = $2", id_)), None)


async def by_ids(tx: Transaction, ids: Collection[UUID]) -> list[Fact]:
    return await _where(tx, "id = ANY ($2)", list(ids)) if ids else []


async def by_numbers(tx: Transaction, numbers: Collection[int]) -> dict[int, Fact]:
    found = await _where(tx, "number = ANY ($2)", list(numbers)) if numbers else []
    return {fact.number: fact for fact in found}


async def with_stand_ins(tx: Transaction, numbers: Collection[int]) -> list[Fact]:
    """These facts, and those that have replaced them in their rows, in order of arrival."""
    return await _where(
        tx,
        """number = ANY ($2::bigint[] || ARRAY(
            SELECT number FROM facts WHERE workspace_id = $1 AND stands_in_for = ANY ($2)
        )) ORDER BY number""",
        list(numbers),
    )


async def imported_without_document(tx: Transaction) -> list[Fact]:
    """The facts from files that were sent before every file became a document."""
    return await _where(
        tx,
        """
        source = 'import' AND document_id IS NULL AND NOT withdrawn_by_source AND created_at < (
            SELECT applied_at FROM migrations WHERE name = '0101_editions.sql'
        ) AND origin_id IS NULL
        """,
    )


async def corrected_by_hand(tx: Transaction, fingerprints: Collection[UUID]) -> set[tuple[int, UUID]]:
    """The earlier wordings among these that a person replaced, each with its fact's number."""
    rows = await tx.fetch(
        """
        SELECT number, fingerprint FROM wordings
        WHERE workspace_id = $1 AND fingerprint = ANY ($2) AND NOT by_source
        """,
        list(fingerprints),
    )
    return {(row["number"], row["fingerprint"]) for row in rows}


async def by_fingerprints(tx: Transaction, fingerprints: Collection[UUID]) -> list[Fact]:
    """The facts that have these words now, or had them before a correction."""
    # One look-up for each. With `= ANY`, PostgreSQL reads all facts of a business that it thinks small.
    # The inner SELECT hides the list's length from it, so that it keeps one plan for every length.
    return await _where(
        tx,
        """number = ANY (ARRAY(
            SELECT DISTINCT number FROM unnest((SELECT $2::uuid[])) AS wanted, LATERAL (
                SELECT number FROM facts WHERE workspace_id = $1 AND fingerprint = wanted
                UNION ALL SELECT number FROM wordings WHERE workspace_id = $1 AND fingerprint = wanted
                OFFSET 0
            ) AS found
        ))""",
        list(fingerprints),
    )


async def replaced_by(tx: Transaction, numbers: Collection[int]) -> list[Fact]:
    """The facts that any of these has replaced, or is going to."""
    return await _where(tx, "replaced_by = ANY ($2) ORDER BY number DESC", list(numbers))


async def formerly_replaced_by(tx: Transaction, number: int) -> list[Fact]:
    """The facts that this one was going to replace when it was withdrawn."""
    return await _where(tx, "former_replacement = $2 ORDER BY number", number)


async def origin_marks_among(tx: Transaction, marks: Collection[UUID]) -> set[UUID]:
    rows = await tx.fetch(
        "SELECT origin_mark FROM facts WHERE workspace_id = $1 AND origin_mark = ANY ($2)", list(marks)
    )
    return {row["origin_mark"] for row in rows}


async def has_erasures(tx: Transaction) -> tuple[bool, bool]:
    """Whether any fact was erased, and whether the row of one may be read otherwise now."""
    otherwise = await tx.fetchval("SELECT bool_or(may_read_otherwise) FROM erasures WHERE workspace_id = $1")
    return otherwise is not None, bool(otherwise)


async def erased_among(tx: Transaction, marks: Collection[UUID]) -> set[UUID]:
    """Which of these fingerprints and origin marks are those of an erased fact."""
    rows = await tx.fetch(
        "SELECT mark FROM erasures WHERE workspace_id = $1 AND mark = ANY ($2)", list(marks)
    )
    return {row["mark"] for row in rows}


async def newest_live(tx: Transaction, limit: int) -> list[Fact]:
    # PostgreSQL takes a business that its statistics have not seen for one row, and would sort all of its
    # facts. Forbidden to sort, it reads the first few from the index.
    await tx.connection.execute("SET LOCAL enable_sort = off")
    newest = await _where(tx, f"{LIVE} ORDER BY created_at DESC, number DESC LIMIT $3", tx.today, limit)
    await tx.connection.execute("SET LOCAL enable_sort = DEFAULT")
    return newest


async def live_by_numbers(tx: Transaction, numbers: Sequence[int]) -> list[Fact]:
    """In the order given. A fact may have been withdrawn or hidden since an index gave its number."""
    found = await by_numbers(tx, numbers)
    return [found[number] for number in numbers if number in found and found[number].is_live(tx.today)]


async def live_between(tx: Transaction, after_version: int, before_version: int, limit: int) -> list[Fact]:
    return await _where(
        tx,
        f"{LIVE} AND version > $3 AND version < $4 LIMIT $5",
        tx.today,
        after_version,
        before_version,
        limit,
    )


async def unchecked(tx: Transaction, limit: int) -> list[Fact]:
    return await _where(tx, "unchecked_from IS NOT NULL ORDER BY number LIMIT $2", limit)


async def untouched_since(tx: Transaction, moment: datetime, limit: int) -> list[Fact]:
    """The oldest live facts with a digit in them. The digits of a contact's token do not count."""
    return await _where(
        tx,
        rf"""
        {LIVE} AND source <> 'system' AND created_at < $3 AND greatest(updated_at, confirmed_at) < $3
        AND regexp_replace(text, '\[\w+:\w+\]', '', 'g') ~ '\d'
        ORDER BY created_at, number LIMIT $4
        """,
        tx.today,
        moment,
        limit,
    )


async def count_live(tx: Transaction) -> int:
    total = "SELECT coalesce(sum(count), 0) FROM fact_counts WHERE workspace_id = $1 AND last_day >= $2"
    return int(await tx.fetchval(total, tx.today))


async def room_left(tx: Transaction) -> int:
    return MAX_FACTS - int(await tx.fetchval("SELECT fact_count FROM memories WHERE workspace_id = $1"))


async def in_batches(tx: Transaction, size: int) -> AsyncIterator[list[Fact]]:
    """Every fact, in order of arrival."""
    cursor = await tx.connection.cursor(f"{_SELECT} ORDER BY number", tx.workspace)
    while rows := await cursor.fetch(size):
        yield [Fact._make(row) for row in rows]


async def numbers_added_by(tx: Transaction, adder: UUID) -> list[int]:
    return await _numbers(tx, "$2 IN (adder_id, adder_member) AND withdrawn_at IS NULL", adder)


async def numbers_in_document(tx: Transaction, document: UUID) -> list[int]:
    return await _numbers(tx, "document_id = $2", document)


async def _where(tx: Transaction, condition: str, *arguments: object) -> list[Fact]:
    return [Fact._make(row) for row in await tx.fetch(f"{_SELECT} AND {condition}", *arguments)]


async def _numbers(tx: Transaction, condition: str, *arguments: object) -> list[int]:
    statement = f"SELECT number FROM facts WHERE workspace_id = $1 AND {condition}"
    return [row["number"] for row in await tx.fetch(statement, *arguments, timeout=LONG_TIMEOUT)]
