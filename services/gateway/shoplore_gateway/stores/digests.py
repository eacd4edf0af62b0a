"""How often each owner and admin wants a digest, and when their next one is due."""

from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from shoplore_common.database import Connection
from shoplore_common.identity import Actor, Caller, Workspace
from shoplore_gateway.domain.mail import DigestFrequency

_SUBSCRIBERS = """
    memberships m JOIN users u ON u.id = m.user_id JOIN workspaces w ON w.id = m.workspace_id
    WHERE m.role IN ('owner', 'admin') AND m.digest <> 'never' AND u.email_verified
"""


@dataclass(frozen=True)
class Subscription:
    workspace_id: UUID
    user_id: UUID
    email: str
    frequency: DigestFrequency
    timezone: str
    # None until the first digest is scheduled.
    due_at: datetime | None


async def find_frequency(connection: Connection, workspace: UUID, user: UUID) -> DigestFrequency | None:
    query = "SELECT digest FROM memberships WHERE workspace_id = $1 AND user_id = $2"
    frequency: DigestFrequency | None = await connection.fetchval(query, workspace, user)
    return frequency


async def set_frequency(
    connection: Connection, workspace: UUID, user: UUID, frequency: DigestFrequency
) -> None:
    await connection.execute(
        """
        UPDATE memberships SET digest = $3, digest_due_at = NULL
        WHERE workspace_id = $1 AND user_id = $2 AND digest <> $3
        """,
        *(workspace, user, frequency),
    )


async def lock_due(connection: Connection, limit: int) -> list[Subscription]:
    """Locks subscriptions that are due or not yet scheduled, skipping those that another replica has."""
    rows = await connection.fetch(
        f"""
        SELECT m.workspace_id, m.user_id, u.email, m.digest AS frequency, w.timezone,
               m.digest_due_at AS due_at
        FROM {_SUBSCRIBERS} AND coalesce(m.digest_due_at <= now(), true)
        LIMIT $1 FOR NO KEY UPDATE OF m SKIP LOCKED FOR KEY SHARE OF u, w SKIP LOCKED
        """,
        limit,
    )
    return [Subscription(**row) for row in rows]


async def schedule(connection: Connection, workspace: UUID, user: UUID, due_at: datetime) -> None:
    query = "UPDATE memberships SET digest_due_at = $3 WHERE workspace_id = $1 AND user_id = $2"
    await connection.execute(query, workspace, user, due_at)


async def unschedule_all(connection: Connection, workspace: UUID) -> None:
    """Each is then scheduled afresh."""
    await connection.execute("UPDATE memberships SET digest_due_at = NULL WHERE workspace_id = $1", workspace)


async def find_subscriber(
    connection: Connection, workspace: UUID | None, user: UUID | None, email: str
) -> Caller | None:
    """Returns the member as a caller of the back ends, if a digest may still go to them at this address."""
    row = await connection.fetchrow(
        f"""
        SELECT m.role, m.user_id, w.id, w.name, w.timezone, w.country, w.language, w.generation, w.facts_on
        FROM {_SUBSCRIBERS} AND (w.id, u.id, u.email) = ($1, $2, $3)
        """,
        *(workspace, user, email),
    )
    if row is None:
        return None
    actor = Actor(kind="user", id=row["user_id"], holder=row["user_id"], role=row["role"])
    return Caller(workspace=Workspace.model_validate(dict(row)), actor=actor)
