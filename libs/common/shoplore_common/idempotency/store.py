"""The `idempotency_keys` table, which every service has in its own database.

A row's `reply` is null while it is still to come, and `''` if it is not kept.
"""

from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from uuid import UUID

from shoplore_common.database import LONG_TIMEOUT, Connection, Database
from shoplore_common.idempotency.key import Key, Outcome


@dataclass(frozen=True)
class Saved:
    fingerprint: bytes
    audience: bytes
    reply: str | None
    subject: UUID | None


def transaction(database: Database, key: Key) -> AbstractAsyncContextManager[Connection]:
    """Names the workspace, for fact-memory's row-level security. A parsed UUID is safe to write in."""
    return database.transaction(f"BEGIN; SET LOCAL shoplore.workspace = '{key.workspace or ''}'")


async def find(connection: Connection, key: Key) -> Saved | None:
    row = await connection.fetchrow(
        """
        SELECT fingerprint, audience, reply, subject FROM idempotency_keys
        WHERE key = $1 AND expires_at > now()
        """,
        key.digest,
    )
    return Saved(**row) if row else None


async def insert(connection: Connection, key: Key, outcome: Outcome | None) -> bool:
    """Waits for any other transaction that is saving this key. False if the key is saved already."""
    inserted = await connection.fetchval(
        """
        INSERT INTO idempotency_keys AS earlier
            (key, workspace_id, fingerprint, audience, expires_at, reply, subject)
        VALUES ($1, $2, $3, $4, now() + $5, $6, $7)
        ON CONFLICT (key) DO UPDATE
            SET fingerprint = $3, audience = $4, expires_at = now() + $5, reply = $6, subject = $7
            WHERE earlier.expires_at <= now()
        RETURNING true
        """,
        *(key.digest, key.workspace, key.fingerprint, key.audience, key.lifetime),
        *((outcome.reply or "", outcome.subject) if outcome else (None, None)),
    )
    return bool(inserted)


async def add_outcome(connection: Connection, key: Key, outcome: Outcome) -> None:
    """If an erasure has forgotten the workspace's replies since the write, this one stays forgotten."""
    await connection.execute(
        "UPDATE idempotency_keys SET reply = coalesce(reply, $2), subject = $3 WHERE key = $1",
        *(key.digest, outcome.reply or "", outcome.subject),
    )


async def delete(connection: Connection, key: Key) -> None:
    await connection.execute("DELETE FROM idempotency_keys WHERE key = $1", key.digest)


async def forget_replies(connection: Connection, workspace: UUID) -> None:
    """For an erasure, since any reply may quote the erased text. The keys stay, so nothing is done twice."""
    await connection.execute(
        "UPDATE idempotency_keys SET reply = '' WHERE workspace_id = $1 AND reply IS DISTINCT FROM ''",
        workspace,
        timeout=LONG_TIMEOUT,
    )


async def delete_workspace(connection: Connection, workspace: UUID) -> None:
    await connection.execute(
        "DELETE FROM idempotency_keys WHERE workspace_id = $1", workspace, timeout=LONG_TIMEOUT
    )


async def delete_expired(database: Database) -> None:
    async with database.connection() as connection:
        await connection.execute(
            "DELETE FROM idempotency_keys WHERE expires_at < now()", timeout=LONG_TIMEOUT
        )
