"""Pages and their versions in PostgreSQL."""

from uuid import UUID

from asyncpg import Record

from shoplore_business_memory.domain.sections import Texts
from shoplore_business_memory.domain.versions import BusinessPage, Version
from shoplore_common.contracts.business import Section
from shoplore_common.database import LONG_TIMEOUT, Connection
from shoplore_common.identity import Actor

_COLUMNS = ("number", "texts", "changed", "writer_kind", "writer_id", "written_at")
_VERSION = ", ".join(_COLUMNS)


async def lock(connection: Connection, workspace: UUID) -> bool:
    """Locks the workspace's page, creating its row if needed. False if the workspace is deleted."""
    deleted = await connection.fetchval(
        """
        INSERT INTO pages (workspace_id) VALUES ($1)
        ON CONFLICT (workspace_id) DO UPDATE SET deleted = pages.deleted RETURNING deleted
        """,
        workspace,
    )
    return not deleted


async def all_workspaces(connection: Connection) -> list[UUID]:
    rows = await connection.fetch("SELECT workspace_id FROM pages WHERE version > 0", timeout=LONG_TIMEOUT)
    return [row["workspace_id"] for row in rows]


async def page(connection: Connection, workspace: UUID) -> BusinessPage:
    rows = await connection.fetch(
        f"""
        SELECT confirmed_version, {_VERSION} FROM pages JOIN versions USING (workspace_id)
        WHERE workspace_id = $1 AND number = ANY (ARRAY[version, confirmed_version])
        """,
        workspace,
    )
    if not rows:
        return BusinessPage()
    found = {row["number"]: _version(row) for row in rows}
    return BusinessPage(found[max(found)], found.get(rows[0]["confirmed_version"]))


async def save(connection: Connection, workspace: UUID, page: BusinessPage) -> None:
    await connection.execute(
        "UPDATE pages SET version = $2, confirmed_version = $3 WHERE workspace_id = $1",
        workspace,
        page.number,
        page.last_confirmed.number if page.last_confirmed else None,
    )


async def add_version(
    connection: Connection, workspace: UUID, number: int, texts: Texts, changed: list[Section], writer: Actor
) -> Version:
    [row] = await connection.fetch(
        f"""
        INSERT INTO versions (workspace_id, number, texts, changed, writer_kind, writer_id)
        VALUES ($1, $2, $3, $4, $5, $6) RETURNING {_VERSION}
        """,
        *(workspace, number, texts, changed, writer.kind, writer.id),
    )
    return _version(row)


async def find_version(connection: Connection, workspace: UUID, number: int) -> Version | None:
    row = await connection.fetchrow(
        f"SELECT {_VERSION} FROM versions WHERE workspace_id = $1 AND number = $2", workspace, number
    )
    return _version(row) if row else None


async def versions(connection: Connection, workspace: UUID, before: int | None, limit: int) -> list[Version]:
    rows = await connection.fetch(
        f"""
        SELECT {_VERSION} FROM versions
        WHERE workspace_id = $1 AND number < coalesce($2::bigint, 2147483647) ORDER BY number DESC LIMIT $3
        """,
        *(workspace, before, limit),
    )
    return [_version(row) for row in rows]


async def changed_since(connection: Connection, workspace: UUID, number: int) -> set[Section]:
    rows = await connection.fetch(
        "SELECT DISTINCT unnest(changed) AS section FROM versions WHERE workspace_id = $1 AND number > $2",
        workspace,
        number,
    )
    return {row["section"] for row in rows}


async def set_texts(connection: Connection, workspace: UUID, number: int, texts: Texts | None) -> None:
    """Overwrites a version's texts. None erases the whole version."""
    await connection.execute(
        "UPDATE versions SET texts = $3 WHERE workspace_id = $1 AND number = $2", workspace, number, texts
    )


async def delete_workspace(connection: Connection, workspace: UUID) -> None:
    await connection.execute("DELETE FROM versions WHERE workspace_id = $1", workspace, timeout=LONG_TIMEOUT)
    await connection.execute(
        "UPDATE pages SET deleted = true, version = 0, confirmed_version = NULL WHERE workspace_id = $1",
        workspace,
    )


def _version(row: Record) -> Version:
    return Version(**{column: row[column] for column in _COLUMNS})
