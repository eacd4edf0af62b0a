"""Looks up the caller behind a bearer token or a session."""

from uuid import UUID

from asyncpg import Record

from shoplore_common.database import Connection

_WORKSPACE = """
    w.id AS workspace_id, w.name AS workspace_name, w.timezone, w.country, w.language,
    w.generation, w.facts_on, w.departures, w.page_changes
"""


async def by_token(connection: Connection, digest: bytes) -> Record | None:
    """Finds a live credential, checking expiry, revocation and membership in one indexed query."""
    return await connection.fetchrow(
        f"""
        SELECT c.id, c.kind, c.name, c.access, c.facts, c.project_id, c.sections, c.sees, c.trusted,
               m.user_id, m.role, m.ends_at, {_WORKSPACE},
               coalesce(c.last_used_at < now() - interval '1 minute', true) AS long_unused
        FROM tokens t
        JOIN credentials c ON (c.workspace_id, c.id) = (t.workspace_id, t.credential_id)
        JOIN workspaces w ON w.id = c.workspace_id
        LEFT JOIN members m ON (m.workspace_id, m.user_id) = (c.workspace_id, c.user_id) AND c.kind <> 'key'
        WHERE t.hash = $1 AND c.revoked_at IS NULL
          AND coalesce(least(t.expires_at, c.expires_at) > now(), true)
          AND (c.kind = 'key' OR m.role IS NOT NULL)
        """,
        digest,
    )


async def by_session(connection: Connection, digest: bytes, workspace: UUID | None) -> list[Record]:
    """Returns a row for each matching membership, two at most, or one with no workspace if none matches."""
    return await connection.fetch(
        f"""
        SELECT u.id, u.name, u.language AS own_language, u.locale, m.role, m.ends_at, {_WORKSPACE},
               s.last_used_at < now() - interval '5 minutes' AS long_unused,
               w.requires_second_factor AND m.role IN ('owner', 'admin')
                   AND NOT EXISTS (SELECT FROM second_factors WHERE user_id = u.id) AS needs_second_factor
        FROM sessions s
        JOIN users u ON u.id = s.user_id
        LEFT JOIN members m ON m.user_id = u.id AND ($2::uuid IS NULL OR m.workspace_id = $2)
        LEFT JOIN workspaces w ON w.id = m.workspace_id
        WHERE s.hash = $1 AND s.expires_at > now() LIMIT 2
        """,
        digest,
        workspace,
    )
