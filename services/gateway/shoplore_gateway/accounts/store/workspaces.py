"""Workspaces and their projects."""

from collections.abc import Collection
from uuid import UUID

from shoplore_common.contracts.paging import Paged
from shoplore_common.database import Connection
from shoplore_gateway import listing
from shoplore_gateway.accounts.models import Project, WorkspaceDetails

_DETAILS = "id, name, timezone, country"


async def create(connection: Connection, name: str, timezone: str, country: str | None) -> WorkspaceDetails:
    [row] = await connection.fetch(
        f"INSERT INTO workspaces (name, timezone, country) VALUES ($1, $2, $3) RETURNING {_DETAILS}",
        *(name, timezone, country),
    )
    return WorkspaceDetails(**row)


async def lock(connection: Connection, id_: UUID) -> None:
    """Waits for the workspace's other changes to members, credentials and the switch."""
    await connection.execute("SELECT FROM workspaces WHERE id = $1 FOR NO KEY UPDATE", id_)


async def details(connection: Connection, id_: UUID) -> WorkspaceDetails:
    [row] = await connection.fetch(f"SELECT {_DETAILS} FROM workspaces WHERE id = $1", id_)
    return WorkspaceDetails(**row)


async def save(connection: Connection, details: WorkspaceDetails) -> None:
    await connection.execute(
        "UPDATE workspaces SET name = $2, timezone = $3, country = $4 WHERE id = $1",
        *(details.id, details.name, details.timezone, details.country),
    )


async def delete(connection: Connection, id_: UUID) -> None:
    await connection.execute("DELETE FROM workspaces WHERE id = $1", id_)


async def names(
    connection: Connection, workspace: UUID, ids: Collection[UUID]
) -> list[tuple[UUID, str, bool]]:
    """Of the people and credentials among these ids, each with whether it belongs here with no set end."""
    rows = await connection.fetch(
        """
        SELECT id, name, EXISTS (
            SELECT FROM members WHERE workspace_id = $1 AND user_id = users.id AND ends_at IS NULL
        )
        FROM users WHERE id = ANY ($2)
        UNION ALL SELECT id, name, true FROM credentials WHERE workspace_id = $1 AND id = ANY ($2)
        """,
        workspace,
        list(ids),
    )
    return [(id_, name, belongs) for id_, name, belongs in rows]


async def create_project(connection: Connection, workspace: UUID, name: str) -> Project:
    [row] = await connection.fetch(
        "INSERT INTO projects (workspace_id, name) VALUES ($1, $2) RETURNING *", workspace, name
    )
    return Project(**row)


async def project(connection: Connection, workspace: UUID, id_: UUID) -> Project | None:
    row = await connection.fetchrow(
        "SELECT * FROM projects WHERE workspace_id = $1 AND id = $2", workspace, id_
    )
    return Project(**row) if row else None


async def projects(
    connection: Connection, workspace: UUID, only: UUID | None, request: Paged
) -> tuple[list[Project], str | None]:
    query = "SELECT * FROM projects WHERE workspace_id = $1 AND id = coalesce($2, id)"
    return await listing.page(connection, Project, request, query, workspace, only)


async def delete_project(connection: Connection, workspace: UUID, id_: UUID) -> None:
    await connection.execute("DELETE FROM projects WHERE workspace_id = $1 AND id = $2", workspace, id_)
