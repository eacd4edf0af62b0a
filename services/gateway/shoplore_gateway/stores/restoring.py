"""Comparing a restored database with the one that it replaces, and copying rows from that one."""

from collections.abc import Sequence
from uuid import UUID

from asyncpg import Record

from shoplore_common.database import LONG_TIMEOUT, Connection


async def stage(replaced: Connection, restored: Connection) -> None:
    """Copies what the queries below compare into `replaced_…` tables, which end with the transaction."""
    tables = ("users", "second_factors", "recovery_codes", "workspaces", "memberships", "former_members")
    for table in (*tables, "credentials"):
        rows = await replaced.fetchval(f"SELECT jsonb_agg(t) FROM {table} t", timeout=LONG_TIMEOUT)
        await restored.execute(f"CREATE TEMPORARY TABLE replaced_{table} (LIKE {table}) ON COMMIT DROP")
        await restored.execute(
            f"INSERT INTO replaced_{table} SELECT * FROM jsonb_populate_recordset(NULL::{table}, $1)",
            rows,
            timeout=LONG_TIMEOUT,
        )


async def delete_by_ids(connection: Connection, table: str, ids: Sequence[UUID]) -> None:
    await connection.execute(f"DELETE FROM {table} WHERE id = ANY ($1)", ids)


async def take_newer_sign_ins(connection: Connection) -> list[UUID]:
    """Gives each account the email and password that it had last. Returns those that had changed."""
    rows = await connection.fetch(
        """
        SELECT id FROM users u JOIN replaced_users r USING (id)
        WHERE r.changed_at > u.changed_at
           OR u.changed_at IS NULL AND (r.changed_at IS NOT NULL OR r.password_hash <> u.password_hash)
        """
    )
    ids = [row["id"] for row in rows]
    await connection.execute(
        """
        DELETE FROM sessions s USING users u JOIN replaced_users r USING (id)
        WHERE s.user_id = u.id AND u.id = ANY ($1) AND r.password_hash <> u.password_hash
        """,
        ids,
    )
    for table in ("password_resets", "email_verifications"):
        await connection.execute(f"DELETE FROM {table} WHERE user_id = ANY ($1)", ids)
    # In two steps, since one person may have taken the address that another gave up.
    await connection.execute("UPDATE users SET email = id WHERE id = ANY ($1)", ids)
    await connection.execute(
        """
        UPDATE users u SET email = r.email, email_verified = r.email_verified, password_hash = r.password_hash
        FROM replaced_users r WHERE r.id = u.id AND u.id = ANY ($1)
        """,
        ids,
    )
    return ids


async def take_second_factors(connection: Connection, users: Sequence[UUID]) -> None:
    await connection.execute("DELETE FROM second_factors WHERE user_id = ANY ($1)", users)
    for table in ("second_factors", "recovery_codes"):
        query = f"INSERT INTO {table} SELECT * FROM replaced_{table} WHERE user_id = ANY ($1)"
        await connection.execute(query, users)


async def ended_memberships(connection: Connection, closed_accounts: Sequence[UUID]) -> list[Record]:
    return await connection.fetch(
        """
        SELECT workspace_id, user_id, coalesce(f.reason, 'left') AS reason
        FROM memberships m LEFT JOIN replaced_former_members f USING (workspace_id, user_id)
        WHERE f.ended_at > m.created_at OR user_id = ANY ($1)
        """,
        closed_accounts,
    )


async def changed_memberships(connection: Connection) -> list[Record]:
    return await connection.fetch(
        """
        SELECT workspace_id, user_id, m.role AS old_role, r.role, r.ends_at
        FROM memberships m JOIN replaced_memberships r USING (workspace_id, user_id)
        WHERE (m.role, m.ends_at) IS DISTINCT FROM (r.role, r.ends_at)
          AND (m.changed_at IS NULL OR r.changed_at > m.changed_at)
        """
    )


async def take_missing_owners(connection: Connection) -> list[UUID]:
    """A business that was handed over gets its new owners, with their accounts. Returns those added."""
    await connection.execute(
        """
        CREATE TEMPORARY TABLE new_owners ON COMMIT DROP AS
        SELECT r.* FROM replaced_memberships r JOIN workspaces w ON w.id = r.workspace_id
        WHERE r.role = 'owner'
          AND NOT EXISTS (SELECT FROM memberships m WHERE m.workspace_id = w.id AND m.role = 'owner')
        """
    )
    added = await connection.fetch(
        """
        INSERT INTO users SELECT * FROM replaced_users WHERE id IN (SELECT user_id FROM new_owners)
        ON CONFLICT (id) DO NOTHING RETURNING id
        """
    )
    await connection.execute(
        """
        DELETE FROM former_members
        WHERE (workspace_id, user_id) IN (SELECT workspace_id, user_id FROM new_owners);
        INSERT INTO memberships TABLE new_owners
        ON CONFLICT (workspace_id, user_id) DO UPDATE SET role = 'owner', ends_at = NULL
        """
    )
    return [row["id"] for row in added]


async def take_former_members(connection: Connection) -> None:
    """So that a later restore, of a backup in which they are members, knows that they are not."""
    await connection.execute(
        """
        INSERT INTO former_members
        SELECT f.* FROM replaced_former_members f
        JOIN users u ON u.id = f.user_id JOIN workspaces w ON w.id = f.workspace_id
        WHERE (f.workspace_id, f.user_id) NOT IN (SELECT workspace_id, user_id FROM memberships)
        ON CONFLICT DO NOTHING
        """
    )


async def take_revocations(connection: Connection) -> None:
    """Revokes what was revoked, and takes away what was taken away. Nothing is granted."""
    await connection.execute(
        """
        UPDATE credentials c SET
            revoked_at = coalesce(c.revoked_at, r.revoked_at),
            facts = c.facts AND r.facts,
            trusted = c.trusted AND r.trusted,
            sees = CASE WHEN c.sees = 'owners' OR r.sees = 'public' THEN r.sees ELSE c.sees END,
            facts_locked = c.facts_locked OR r.facts_locked,
            sees_locked = c.sees_locked OR r.sees_locked
        FROM replaced_credentials r WHERE (r.workspace_id, r.id) = (c.workspace_id, c.id)
        """
    )


async def take_newer_switches(connection: Connection) -> list[Record]:
    """Returns each business whose facts have been turned on or off since the backup."""
    return await connection.fetch(
        """
        UPDATE workspaces w SET
            generation = r.generation, facts_on = r.facts_on, consent_version = r.consent_version,
            turned_on_at = r.turned_on_at, turned_on_by = r.turned_on_by
        FROM replaced_workspaces r WHERE r.id = w.id AND r.generation > w.generation
        RETURNING w.id, w.generation, w.facts_on
        """
    )


async def all_workspaces(connection: Connection) -> list[UUID]:
    return [row["id"] for row in await connection.fetch("SELECT id FROM workspaces")]
