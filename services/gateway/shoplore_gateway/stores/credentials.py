"""Keys, connectors and agent tokens, and their bearer tokens."""

from collections.abc import Collection, Mapping
from dataclasses import fields
from datetime import datetime
from typing import Any
from uuid import UUID

from shoplore_common.contracts.paging import Paged
from shoplore_common.database import Connection
from shoplore_gateway.domain import tokens
from shoplore_gateway.domain.grants import Grant, Kind, Locks
from shoplore_gateway.stores import paging

# The kind of each credential that was revoked, by its id.
Revoked = dict[UUID, Kind]

# A key stays listed after it expires, so that the owner can see why an app stopped working.
_LISTED = """
    SELECT c.id, c.kind, c.name, c.user_id, c.access, c.facts, c.project_id, c.sections, c.sees, c.trusted,
           c.facts_locked, c.sees_locked, c.last_used_at, c.created_at,
           least(c.expires_at, m.ends_at) AS expires_at,
           m.role AS holder_role, person AS holder, person AS made_by
    FROM credentials c
    LEFT JOIN LATERAL (
        SELECT jsonb_build_object('id', id, 'name', name) AS person FROM users WHERE id = c.user_id
    ) AS u ON true
    LEFT JOIN members m ON (m.workspace_id, m.user_id) = (c.workspace_id, c.user_id) AND c.kind <> 'key'
    WHERE c.workspace_id = $1 AND c.kind = $2 AND c.revoked_at IS NULL
      AND (c.kind = 'key' OR m.role IS NOT NULL AND coalesce(c.expires_at > now(), true))
"""

# All of a member's connectors of one name, even those that were revoked, expired or never collected.
_SAME_APP = "workspace_id = $1 AND user_id = $2 AND kind = 'connector' AND name = $3"


def grant_of(row: Mapping[str, Any]) -> Grant:
    return Grant(**{field.name: row[field.name] for field in fields(Grant)})


async def create(connection: Connection, workspace: UUID, grant: Grant) -> UUID:
    created: UUID = await connection.fetchval(
        """
        INSERT INTO credentials (
            workspace_id, kind, name, user_id, access, facts, project_id, sections, expires_at,
            sees, trusted, facts_locked, sees_locked
        )
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13) RETURNING id
        """,
        *(workspace, grant.kind, grant.name, grant.user_id, grant.access, grant.facts),
        *(grant.project_id, grant.sections, grant.expires_at),
        *(grant.sees, grant.trusted, grant.facts_locked, grant.sees_locked),
    )
    return created


async def update(connection: Connection, workspace: UUID, id_: UUID, grant: Grant) -> None:
    """Saves the terms that can change after a credential is made."""
    await connection.execute(
        """
        UPDATE credentials SET facts = $3, sees = $4, trusted = $5, facts_locked = $6, sees_locked = $7
        WHERE workspace_id = $1 AND id = $2
        """,
        *(workspace, id_, grant.facts, grant.sees, grant.trusted, grant.facts_locked, grant.sees_locked),
    )


async def issue_token(
    connection: Connection, workspace: UUID, kind: Kind, credential: UUID, expires_at: datetime | None = None
) -> str:
    token = tokens.new(kind)
    await connection.execute(
        "INSERT INTO tokens (hash, workspace_id, credential_id, expires_at) VALUES ($1, $2, $3, $4)",
        *(tokens.digest(token), workspace, credential, expires_at),
    )
    return token


async def find(connection: Connection, workspace: UUID, kind: Kind, id_: UUID) -> dict[str, Any] | None:
    row = await connection.fetchrow(f"{_LISTED} AND c.id = $3", workspace, kind, id_)
    return dict(row) if row else None


async def of_user(connection: Connection, workspace: UUID, kind: Kind, user: UUID) -> dict[UUID, Grant]:
    """The keys that a member made, or the connectors or agent tokens that they hold, by id."""
    rows = await connection.fetch(f"{_LISTED} AND c.user_id = $3", workspace, kind, user)
    return {row["id"]: grant_of(dict(row)) for row in rows}


async def find_locks(connection: Connection, workspace: UUID, connector: Grant) -> Locks:
    """Returns each lock that is on any connector with this one's holder and name."""
    [row] = await connection.fetch(
        f"""
        SELECT coalesce(bool_or(facts_locked), false) AS facts, coalesce(bool_or(sees_locked), false) AS sees
        FROM credentials WHERE {_SAME_APP}
        """,
        *(workspace, connector.user_id, connector.name),
    )
    return Locks(**row)


async def clear_locks(connection: Connection, workspace: UUID, connector: Grant, locks: Locks) -> None:
    """Takes `locks` off every connector with this one's holder and name. Their terms stay as they are."""
    await connection.execute(
        f"""
        UPDATE credentials SET facts_locked = facts_locked AND NOT $4, sees_locked = sees_locked AND NOT $5
        WHERE {_SAME_APP} AND (facts_locked AND $4 OR sees_locked AND $5)
        """,
        *(workspace, connector.user_id, connector.name, locks.facts, locks.sees),
    )


async def page(
    connection: Connection,
    workspace: UUID,
    kind: Kind,
    holder: UUID | None,
    model: type[paging.Item],
    request: Paged,
) -> tuple[list[paging.Item], str | None]:
    query = f"{_LISTED} AND ($3::uuid IS NULL OR c.user_id = $3)"
    return await paging.page(connection, model, request, query, workspace, kind, holder)


async def revoke(connection: Connection, workspace: UUID, id_: UUID) -> None:
    await revoke_many(connection, workspace, [id_])


async def revoke_many(connection: Connection, workspace: UUID, ids: Collection[UUID]) -> Revoked:
    return await _revoke(connection, "workspace_id = $1 AND id = ANY ($2)", workspace, list(ids))


async def revoke_held_by(connection: Connection, workspace: UUID, user: UUID) -> Revoked:
    """Revokes a member's connectors and agent tokens."""
    return await _revoke(connection, "workspace_id = $1 AND user_id = $2 AND kind <> 'key'", workspace, user)


async def revoke_made_by(
    connection: Connection, workspace: UUID, user: UUID, keep: Collection[UUID]
) -> Revoked:
    condition = "workspace_id = $1 AND user_id = $2 AND kind = 'key' AND id <> ALL ($3)"
    return await _revoke(connection, condition, workspace, user, list(keep))


async def revoke_older(connection: Connection, workspace: UUID, connector: Mapping[str, Any]) -> Revoked:
    """Revokes the connectors that have this one's holder and name, and were made before it."""
    same_app = (workspace, connector["user_id"], connector["name"])
    return await _revoke(connection, f"{_SAME_APP} AND created_at < $4", *same_app, connector["created_at"])


async def revoke_project_keys(connection: Connection, workspace: UUID, project: UUID) -> Revoked:
    return await _revoke(connection, "workspace_id = $1 AND project_id = $2", workspace, project)


async def revoke_everything(connection: Connection) -> None:
    await _revoke(connection, "true")


async def revoke_fact_access(connection: Connection, workspace: UUID) -> Revoked:
    """Takes the facts grant from every key and connector, and revokes the agent tokens."""
    await connection.execute(
        "UPDATE credentials SET facts = false WHERE workspace_id = $1 AND facts", workspace
    )
    return await _revoke(connection, "workspace_id = $1 AND kind = 'agent'", workspace)


async def _revoke(connection: Connection, condition: str, *arguments: object) -> Revoked:
    """The result leaves out connectors and agent tokens that had expired, since no list still shows them."""
    rows = await connection.fetch(
        f"""
        UPDATE credentials SET revoked_at = now() WHERE revoked_at IS NULL AND {condition}
        RETURNING id, kind, kind = 'key' OR coalesce(expires_at > now(), true) AS was_listed
        """,
        *arguments,
    )
    return {row["id"]: row["kind"] for row in rows if row["was_listed"]}


async def update_last_used(connection: Connection, workspace: UUID, id_: UUID) -> None:
    await connection.execute(
        "UPDATE credentials SET last_used_at = now() WHERE workspace_id = $1 AND id = $2", workspace, id_
    )


async def delete_expired_tokens(connection: Connection) -> None:
    await connection.execute("DELETE FROM tokens WHERE expires_at < now()")
