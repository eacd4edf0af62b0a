"""Workspaces."""

from uuid import UUID

from shoplore_common.database import Connection
from shoplore_gateway.domain.accounts import WorkspaceDetails

_DETAILS = "id, name, timezone, country, language"


async def create(
    connection: Connection, name: str, timezone: str, country: str | None, language: str | None
) -> WorkspaceDetails:
    [row] = await connection.fetch(
        f"""
        INSERT INTO workspaces (name, timezone, country, language) VALUES ($1, $2, $3, $4)
        RETURNING {_DETAILS}
        """,
        *(name, timezone, country, language),
    )
    return WorkspaceDetails(**row)


async def lock(connection: Connection, id_: UUID) -> None:
    """Locks the workspace's row, which orders changes to its members, credentials and switch."""
    await connection.execute("SELECT FROM workspaces WHERE id = $1 FOR NO KEY UPDATE", id_)


async def find(connection: Connection, id_: UUID) -> WorkspaceDetails | None:
    row = await connection.fetchrow(f"SELECT {_DETAILS} FROM workspaces WHERE id = $1", id_)
    return WorkspaceDetails(**row) if row else None


async def save(connection: Connection, details: WorkspaceDetails) -> None:
    await connection.execute(
        "UPDATE workspaces SET name = $2, timezone = $3, country = $4, language = $5 WHERE id = $1",
        *(details.id, details.name, details.timezone, details.country, details.language),
    )


async def delete(connection: Connection, id_: UUID) -> None:
    await connection.execute("DELETE FROM workspaces WHERE id = $1", id_)


async def count_page_change(connection: Connection, id_: UUID) -> None:
    await connection.execute("UPDATE workspaces SET page_changes = page_changes + 1 WHERE id = $1", id_)


async def expire_cached_names(connection: Connection, user: UUID) -> None:
    """Raises `departures`, which is part of every replica's key for cached names, in a user's workspaces."""
    await connection.execute(
        """
        UPDATE workspaces SET departures = departures + 1 WHERE id IN (
            SELECT id FROM workspaces WHERE id IN (SELECT workspace_id FROM memberships WHERE user_id = $1)
            ORDER BY id FOR NO KEY UPDATE
        )
        """,
        user,
    )
