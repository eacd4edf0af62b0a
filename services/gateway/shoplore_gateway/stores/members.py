"""Memberships. The `members` view leaves out internships that have ended."""

from datetime import datetime
from uuid import UUID

from shoplore_common.contracts.paging import Paged
from shoplore_common.database import Connection
from shoplore_common.identity import Role
from shoplore_gateway.domain.accounts import AffectedBusiness, Departure, DepartureReason, Member, Membership
from shoplore_gateway.stores import paging

_MEMBERS = """
    SELECT u.id, u.name, u.email, m.role, m.ends_at, m.created_at
    FROM members m JOIN users u ON u.id = m.user_id WHERE m.workspace_id = $1
"""


async def save(
    connection: Connection, workspace: UUID, user: UUID, role: Role, ends_at: datetime | None
) -> None:
    await connection.execute(
        """
        INSERT INTO memberships (workspace_id, user_id, role, ends_at) VALUES ($1, $2, $3, $4)
        ON CONFLICT (workspace_id, user_id) DO UPDATE SET role = $3, ends_at = $4
        """,
        *(workspace, user, role, ends_at),
    )
    await connection.execute(
        "DELETE FROM former_members WHERE workspace_id = $1 AND user_id = $2", workspace, user
    )


async def find(connection: Connection, workspace: UUID, user: UUID) -> Member | None:
    row = await connection.fetchrow(f"{_MEMBERS} AND u.id = $2", workspace, user)
    return Member(**row) if row else None


async def page(connection: Connection, workspace: UUID, request: Paged) -> tuple[list[Member], str | None]:
    return await paging.page(connection, Member, request, _MEMBERS, workspace)


async def of_user(connection: Connection, user: UUID) -> list[Membership]:
    """A person's memberships, in the order joined."""
    rows = await connection.fetch(
        """
        SELECT w.id, w.name, m.role, m.ends_at FROM members m JOIN workspaces w ON w.id = m.workspace_id
        WHERE m.user_id = $1 ORDER BY m.created_at
        """,
        user,
    )
    return [Membership.of(**row) for row in rows]


async def affected_by_closing(connection: Connection, user: UUID) -> list[AffectedBusiness]:
    rows = await connection.fetch(
        """
        SELECT w.name, me.role = 'owner' AND bool_or(other.role = 'owner') IS NOT TRUE AS deleted,
               array_remove(array_agg(u.name ORDER BY u.name), NULL) AS other_members
        FROM members me JOIN workspaces w ON w.id = me.workspace_id
        LEFT JOIN members other ON other.workspace_id = w.id AND other.user_id <> $1
        LEFT JOIN users u ON u.id = other.user_id
        WHERE me.user_id = $1 GROUP BY w.id, me.role ORDER BY deleted DESC, w.name
        """,
        user,
    )
    return [AffectedBusiness(**row) for row in rows]


async def owners(connection: Connection, workspace: UUID) -> list[UUID]:
    rows = await connection.fetch(
        "SELECT user_id FROM members WHERE workspace_id = $1 AND role = 'owner'", workspace
    )
    return [row["user_id"] for row in rows]


async def delete(connection: Connection, workspace: UUID, user: UUID, reason: DepartureReason) -> bool:
    """Ends a membership and records why. False if there was none."""
    deleted = await connection.fetchval(
        """
        WITH gone AS (DELETE FROM memberships WHERE workspace_id = $1 AND user_id = $2 RETURNING ends_at),
        counted AS (
            UPDATE workspaces SET departures = departures + 1 FROM gone WHERE id = $1 RETURNING name, ends_at
        )
        INSERT INTO former_members (workspace_id, user_id, reason, workspace_name, ended_at)
        SELECT $1, $2, $3, name, least(ends_at, now()) FROM counted RETURNING true
        """,
        *(workspace, user, reason),
    )
    return bool(deleted)


async def departures(connection: Connection, user: UUID) -> list[Departure]:
    """A person's ended memberships, newest first, with internships that have not been swept yet."""
    rows = await connection.fetch(
        """
        SELECT workspace_id AS id, workspace_name AS name, reason, ended_at FROM former_members
        WHERE user_id = $1
        UNION ALL
        SELECT w.id, w.name, 'internship_ended', m.ends_at
        FROM memberships m JOIN workspaces w ON w.id = m.workspace_id
        WHERE m.user_id = $1 AND m.ends_at <= now()
        ORDER BY ended_at DESC
        """,
        user,
    )
    return [Departure(**row) for row in rows]


async def ended_internships(connection: Connection, limit: int) -> list[tuple[UUID, UUID]]:
    """Workspaces and users of internships that are over."""
    rows = await connection.fetch(
        "SELECT workspace_id, user_id FROM memberships WHERE ends_at <= now() LIMIT $1", limit
    )
    return [(row["workspace_id"], row["user_id"]) for row in rows]
