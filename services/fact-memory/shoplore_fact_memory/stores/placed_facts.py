"""Reading documents in their order. The join to `facts` leaves out what the caller may not see."""

from collections.abc import Collection
from datetime import datetime
from uuid import UUID

from shoplore_fact_memory.domain.reading import PlacedFact, SectionHeading, SectionTree
from shoplore_fact_memory.stores.facts import LIVE
from shoplore_fact_memory.stores.transaction import Transaction

# OFFSET 0 makes PostgreSQL look each row's fact up by its key. Left free, it takes a business that its
# statistics have not seen for one row, and reads all of its facts again for each of its rows.
ROWS_WITH_FACTS = """
    placed_facts p, LATERAL (
        SELECT id, text, valid_from, valid_until, withdrawn_at FROM facts
        WHERE (facts.workspace_id, facts.number) = (p.workspace_id, p.number) OFFSET 0
    ) AS f
"""
_LIVE_ROWS = f"{ROWS_WITH_FACTS} WHERE p.workspace_id = $1 AND {LIVE}"
# In the order of the fields of a PlacedFact.
_COLUMNS = """
    number, f.id, f.text, f.valid_from, f.valid_until,
    p.source::uuid AS document_id, p.section_id, p.position, p.is_note, p.headings
"""
_SELECT = f"SELECT {_COLUMNS} FROM {_LIVE_ROWS}"
# The brief and the interview have rows too, but are not read as documents.
_READABLE_DOCUMENTS = "ARRAY(SELECT id::text FROM documents WHERE workspace_id = $1)"
_SECTION_COLUMNS = "id, parent_id, title, depth, visibility"
# Far more than could be given beside the rows that they qualify.
_MAX_NOTES = 1000
# In rows of the file. Enough to find a hit's neighbours among rows that have ended or are hidden.
_NEAR = 50

BySection = dict[UUID, list[PlacedFact]]


async def page(
    tx: Transaction, document: UUID, sections: Collection[UUID] | None, offset: int, limit: int
) -> list[PlacedFact]:
    return await _select(
        tx,
        f"""
        {_SELECT} AND p.source = $3 AND ($4::uuid[] IS NULL OR p.section_id = ANY ($4))
        ORDER BY p.position, number OFFSET $5 LIMIT $6
        """,
        *(str(document), None if sections is None else list(sections), offset, limit),
    )


async def by_numbers(tx: Transaction, numbers: Collection[int]) -> list[PlacedFact]:
    """One fact may stand in two documents, or in none."""
    statement = f"{_SELECT} AND number = ANY ($3) AND p.source = ANY ({_READABLE_DOCUMENTS})"
    return await _select(tx, statement, list(numbers)) if numbers else []


async def in_own_sections(tx: Transaction, placed: Collection[PlacedFact], limit: int) -> BySection:
    """For each of these facts' sections, up to `limit` of its rows, in no order."""
    return await _for_each_section(tx, placed, limit, "= wanted.id")


async def in_inner_sections(tx: Transaction, placed: Collection[PlacedFact], limit: int) -> BySection:
    """For each of these facts' sections, up to `limit` rows of the sections within it."""
    inner = """= ANY (ARRAY(
        WITH RECURSIVE inner_sections AS (
            SELECT id FROM sections WHERE (workspace_id, source, parent_id) = ($1, wanted.source, wanted.id)
            UNION ALL SELECT s.id FROM inner_sections JOIN sections s
                ON (s.workspace_id, s.source, s.parent_id) = ($1, wanted.source, inner_sections.id)
        )
        SELECT id FROM inner_sections
    ))"""
    return await _for_each_section(tx, placed, limit, inner)


async def in_outer_sections(tx: Transaction, placed: Collection[PlacedFact], limit: int) -> BySection:
    """For each of these facts' sections, up to `limit` rows that stand directly in the one that holds it."""
    outer = """= (
        SELECT parent_id FROM sections WHERE (workspace_id, source, id) = ($1, wanted.source, wanted.id)
    )"""
    return await _for_each_section(tx, placed, limit, outer)


async def around(tx: Transaction, row: PlacedFact) -> list[PlacedFact]:
    """The rows of this row's section that stand near it."""
    return await _select(
        tx,
        f"""
        {_SELECT} AND p.source = $3 AND p.section_id = $4 AND p.position BETWEEN $5 AND $6
        ORDER BY p.position, number
        """,
        *(str(row.document_id), row.section_id, row.position - _NEAR, row.position + _NEAR),
    )


async def notes(tx: Transaction, documents: Collection[UUID]) -> list[PlacedFact]:
    statement = (
        f"{_SELECT} AND p.source = ANY ($3) AND p.is_note ORDER BY p.position, number LIMIT {_MAX_NOTES}"
    )
    return await _select(tx, statement, list(map(str, documents))) if documents else []


async def sections_with_ordinary_rows(tx: Transaction, placed: Collection[PlacedFact]) -> set[UUID]:
    """Which of these facts' sections hold more than notes, themselves or in a section within them."""
    if not placed:
        return set()
    rows = await tx.fetch(
        f"""
        WITH RECURSIVE within (top, source, id) AS (
            SELECT id, source, id FROM unnest($3::text[], $4::uuid[]) AS wanted (source, id)
            UNION ALL SELECT top, s.source, s.id FROM within JOIN sections s
                ON (s.workspace_id, s.source, s.parent_id) = ($1, within.source, within.id)
        )
        SELECT top FROM within, LATERAL (
            SELECT FROM {_LIVE_ROWS} AND p.source = within.source AND p.section_id = within.id
            AND NOT p.is_note LIMIT 1
        ) AS any_row
        """,
        tx.today,
        *_section_keys(placed),
    )
    return {row["top"] for row in rows}


async def counts_by_section(tx: Transaction, document: UUID) -> dict[UUID, int]:
    statement = f"SELECT p.section_id, count(*) FROM {_LIVE_ROWS} AND p.source = $3 GROUP BY 1"
    return {row["section_id"]: row["count"] for row in await tx.fetch(statement, tx.today, str(document))}


async def count_in_documents(tx: Transaction) -> int:
    statement = f"SELECT count(DISTINCT number) FROM {_LIVE_ROWS} AND p.source = ANY ({_READABLE_DOCUMENTS})"
    return int(await tx.fetchval(statement, tx.today))


async def documents_with_rows(
    tx: Transaction, besides: Collection[int] = ()
) -> list[tuple[UUID, str, datetime]]:
    """Each document in which the caller can read a fact that is not one of `besides`, newest first: its id,
    its name and when it last changed."""
    rows = await tx.fetch(
        f"""
        SELECT d.id, d.name, d.updated_at FROM documents d, LATERAL (
            SELECT FROM {_LIVE_ROWS} AND p.source = d.id::text AND number <> ALL ($3) LIMIT 1
        ) AS any_row
        WHERE d.workspace_id = $1 ORDER BY d.created_at DESC, d.id DESC
        """,
        tx.today,
        list(besides),
    )
    return [(row["id"], row["name"], row["updated_at"]) for row in rows]


async def section_tree(tx: Transaction, document: UUID) -> SectionTree:
    """Every section, whoever may read it: show only those that hold a fact for the caller."""
    rows = await tx.fetch(
        f"SELECT {_SECTION_COLUMNS} FROM sections WHERE workspace_id = $1 AND source = $2 ORDER BY position",
        str(document),
    )
    return SectionTree(SectionHeading(**row) for row in rows)


async def sections_above(tx: Transaction, placed: Collection[PlacedFact]) -> SectionTree:
    """The sections of these facts, and those that hold them."""
    if not placed:
        return SectionTree([])
    rows = await tx.fetch(
        f"""
        WITH RECURSIVE above AS (
            SELECT s.* FROM unnest($2::text[], $3::uuid[]) AS wanted (source, id)
            JOIN sections s USING (source, id) WHERE s.workspace_id = $1
            UNION SELECT s.* FROM above JOIN sections s
                ON (s.workspace_id, s.source, s.id) = (above.workspace_id, above.source, above.parent_id)
        )
        SELECT {_SECTION_COLUMNS} FROM above
        """,
        *_section_keys(placed),
    )
    return SectionTree(SectionHeading(**row) for row in rows)


async def _for_each_section(
    tx: Transaction, placed: Collection[PlacedFact], limit: int, section_is: str
) -> BySection:
    """`section_is` is a condition on a row's section, in which `wanted` is that of one of `placed`."""
    # Unordered, so that PostgreSQL stops at the limit and does not sort a long section.
    rows = await tx.fetch(
        f"""
        SELECT wanted.id, found.* FROM unnest($3::text[], $4::uuid[]) AS wanted (source, id), LATERAL (
            {_SELECT} AND p.source = wanted.source AND p.section_id {section_is} LIMIT $5
        ) AS found
        """,
        *(tx.today, *_section_keys(placed), limit),
    )
    found: BySection = {row.section_id: [] for row in placed}
    for section, *columns in rows:
        found[section].append(PlacedFact(*columns))
    return found


def _section_keys(placed: Collection[PlacedFact]) -> tuple[list[str], list[UUID]]:
    sources = {row.section_id: str(row.document_id) for row in placed}
    return list(sources.values()), list(sources)


async def _select(tx: Transaction, statement: str, *arguments: object) -> list[PlacedFact]:
    return [PlacedFact(*row) for row in await tx.fetch(statement, tx.today, *arguments)]
