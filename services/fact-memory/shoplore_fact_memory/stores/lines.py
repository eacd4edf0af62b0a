"""The last edition of each source: its sections, and its rows with the fact that says each.

A source's name here is `interview`, `brief` or a document's id.
"""

from collections.abc import AsyncIterator, Collection, Sequence
from uuid import UUID

from asyncpg import Record

from shoplore_common.database import LONG_TIMEOUT
from shoplore_fact_memory.domain.fact import Fact
from shoplore_fact_memory.domain.rows import Line, RedactedRow
from shoplore_fact_memory.domain.sections import Path, Section, Tree
from shoplore_fact_memory.stores.transaction import Transaction, WriteTransaction
from shoplore_fact_memory.text.redaction import RedactedText

_COLUMNS = """
    source, section_id, key, text, bare_start, place, is_note, valid_until, number, made, visibility, state,
    precedes_erased, page
"""
_BATCH = 500


async def read_tree(tx: Transaction, source: str) -> Tree:
    rows = await tx.fetch(
        """
        SELECT id, path, visibility, own_visibility FROM sections
        WHERE workspace_id = $1 AND source = $2 ORDER BY position
        """,
        source,
    )
    sections = (Section(**{**row, "path": tuple(row["path"])}) for row in rows)
    return {section.path: section for section in sections}


async def read(tx: Transaction, source: str) -> list[Line]:
    return [line async for batch in in_batches(tx, source) for line in batch]


async def in_batches(tx: Transaction, source: str) -> AsyncIterator[list[Line]]:
    paths = {section.id: path for path, section in (await read_tree(tx, source)).items()}
    statement = (
        f"SELECT {_COLUMNS} FROM source_lines WHERE workspace_id = $1 AND source = $2 ORDER BY position"
    )
    cursor = await tx.connection.cursor(statement, tx.workspace, source)
    while rows := await cursor.fetch(_BATCH):
        yield [_line(row, paths.get(row["section_id"], ())) for row in rows]


async def save(tx: WriteTransaction, source: str, tree: Tree, lines: Sequence[Line]) -> None:
    for table in ("sections", "source_lines"):
        statement = f"DELETE FROM {table} WHERE workspace_id = $1 AND source = $2"
        await tx.execute(statement, source, timeout=LONG_TIMEOUT)
    sections = [
        {
            "source": source,
            "id": section.id,
            "parent_id": tree[path[:-1]].id if section.depth else None,
            "path": path,
            "title": section.title,
            "depth": section.depth,
            "position": position,
            "visibility": section.visibility,
            "own_visibility": section.own_visibility,
        }
        for position, (path, section) in enumerate(tree.items())
    ]
    await tx.insert("sections", sections)
    rows = [
        {
            "source": source,
            "position": position,
            "section_id": tree[line.row.section].id,
            "key": line.row.id if source == "interview" else line.row.key,
            "text": line.row.text,
            "bare_start": line.row.bare_start,
            "place": line.row.place,
            "is_note": line.row.is_note,
            "valid_until": line.row.valid_until,
            "number": line.number,
            "made": line.made,
            "visibility": line.visibility,
            "state": line.state,
            "precedes_erased": line.precedes_erased,
            "page": line.row.page,
        }
        for position, line in enumerate(lines)
    ]
    await tx.insert("source_lines", rows)


async def sources_leading_to(tx: Transaction, numbers: Collection[int], *, made: bool) -> list[str]:
    """The sources with a row that made one of these facts or, without `made`, relies on one."""
    rows = await tx.fetch(
        """
        SELECT DISTINCT source FROM source_lines WHERE workspace_id = $1 AND number = ANY ($2) AND made = $3
        """,
        list(numbers),
        made,
        timeout=LONG_TIMEOUT,
    )
    return sorted(row["source"] for row in rows)


async def leading_to(tx: Transaction, number: int) -> list[tuple[str, Line]]:
    """A fact's lines, each with its source. Their rows lack their sections."""
    rows = await tx.fetch(
        f"SELECT {_COLUMNS} FROM source_lines WHERE workspace_id = $1 AND number = $2", number
    )
    return [(row["source"], _line(row, ())) for row in rows]


async def delete_for_fact(tx: WriteTransaction, number: int) -> None:
    await tx.execute("DELETE FROM source_lines WHERE workspace_id = $1 AND number = $2", number)


async def hand_over(tx: WriteTransaction, number: int, successor: Fact) -> None:
    """Gives a fact's lines in documents to a fact that stands in for it, in that one's words."""
    await tx.execute(
        """
        WITH standing_in AS (
            UPDATE facts SET stands_in_for = nullif($3, number) WHERE workspace_id = $1 AND stands_in_for = $2
        )
        UPDATE source_lines SET number = $3, text = $4,
            key = CASE WHEN starts_with($4, key) THEN key ELSE '' END,
            bare_start = CASE WHEN starts_with($4, left(text, bare_start)) THEN bare_start ELSE 0 END
        WHERE workspace_id = $1 AND number = $2 AND source NOT IN ('interview', 'brief')
        """,
        *(number, successor.number, successor.text),
    )


async def delete_empty_sections(tx: WriteTransaction, source: str) -> None:
    await tx.execute(
        """
        DELETE FROM sections WHERE workspace_id = $1 AND source = $2 AND path NOT IN (
            SELECT s.path[:length] FROM sections s, generate_series(0, cardinality(s.path)) AS length
            WHERE s.workspace_id = $1 AND s.source = $2 AND (length > 0 OR s.path = '{}')
                AND s.id IN (SELECT section_id FROM source_lines WHERE workspace_id = $1 AND source = $2)
        )
        """,
        source,
    )


async def of_documents(tx: Transaction) -> list[tuple[UUID, str, str]]:
    """The document, own words and item of each row that the caller may see."""
    rows = await tx.fetch(
        """
        SELECT source::uuid, substr(text, bare_start + 1), substr(key, bare_start + 1) FROM source_lines
        WHERE workspace_id = $1 AND source NOT IN ('interview', 'brief') AND state = 'current'
            AND ($2 OR (made OR visibility = ANY (readable_visibilities())) AND (
                SELECT true FROM facts f WHERE (f.workspace_id, f.number) = ($1, source_lines.number)
            ))
        """,
        tx.actor.clearance == "owners",
        timeout=LONG_TIMEOUT,
    )
    return [(row[0], row[1], row[2]) for row in rows]


def _line(record: Record, path: Path) -> Line:
    is_answer = record["source"] == "interview"
    row = RedactedRow(
        number=0,
        text=RedactedText.stored(record["text"]),
        valid_until=record["valid_until"],
        id=record["key"] if is_answer else None,
        source="interview" if is_answer else None,
        key_end=0 if is_answer else len(record["key"]),
        bare_start=record["bare_start"],
        place_detail=record["place"],
        visibility=record["visibility"] if is_answer else None,
        section=path,
        is_note=record["is_note"],
        page=record["page"],
    )
    return Line(
        row, *(record[column] for column in ("number", "made", "visibility", "state", "precedes_erased"))
    )
