"""The queue of mail that is owed."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Literal
from uuid import UUID

from shoplore_common.database import Connection

Notice = Literal["email_changed", "second_factor_added", "second_factor_removed"]
Kind = Literal["invite", "verification", "password_reset", "digest", Notice]

_LIFETIME = timedelta(days=7)


@dataclass(frozen=True)
class Mail:
    kind: Kind
    recipient: str
    user_id: UUID | None = None
    workspace_id: UUID | None = None
    invite_id: UUID | None = None


@dataclass(frozen=True)
class Claimed:
    id: UUID
    attempts: int
    refusals: int
    mail: Mail


async def enqueue(connection: Connection, mail: Mail) -> None:
    """Queues a mail, unless the same one is waiting to be tried again. That one is made due instead."""
    await connection.execute(
        """
        WITH waiting AS (
            UPDATE mail_queue SET due_at = now(), expires_at = now() + $6
            WHERE (kind, recipient) = ($1, $2) AND NOT sending
              AND (user_id, workspace_id, invite_id) IS NOT DISTINCT FROM ($3::uuid, $4::uuid, $5::uuid)
            RETURNING id
        )
        INSERT INTO mail_queue (kind, recipient, user_id, workspace_id, invite_id, expires_at)
        SELECT $1, $2, $3, $4, $5, now() + $6 WHERE NOT EXISTS (SELECT FROM waiting)
        """,
        *(mail.kind, mail.recipient, mail.user_id, mail.workspace_id, mail.invite_id, _LIFETIME),
    )


async def claim_next(connection: Connection, lease: timedelta) -> Claimed | None:
    """Takes the mail that is due first. Digests go last, since nobody is waiting for one."""
    row = await connection.fetchrow(
        """
        UPDATE mail_queue SET due_at = now() + $1, attempts = attempts + 1, sending = true
        WHERE id = (
            SELECT id FROM mail_queue WHERE due_at <= now() AND expires_at > now()
            ORDER BY kind = 'digest', due_at LIMIT 1 FOR UPDATE SKIP LOCKED
        )
        RETURNING id, attempts, refusals, kind, recipient, user_id, workspace_id, invite_id
        """,
        lease,
    )
    if row is None:
        return None
    fields = dict(row)
    return Claimed(fields.pop("id"), fields.pop("attempts"), fields.pop("refusals"), Mail(**fields))


async def find_locale(connection: Connection, mail: Mail) -> str | None:
    """Returns the reader's locale or, for an invite to someone who has no account, the inviter's."""
    locale: str | None = await connection.fetchval(
        """
        SELECT coalesce(
            (SELECT locale FROM users WHERE id = $1),
            (SELECT locale FROM users WHERE email = $2),
            (SELECT locale FROM invites JOIN users ON users.id = made_by
             WHERE (workspace_id, invites.id) = ($3, $4))
        )
        """,
        *(mail.user_id, mail.recipient, mail.workspace_id, mail.invite_id),
    )
    return locale


async def postpone(connection: Connection, id_: UUID, pause: timedelta) -> None:
    query = "UPDATE mail_queue SET due_at = now() + $2, sending = false WHERE id = $1"
    await connection.execute(query, id_, pause)


async def record_refusal(connection: Connection, id_: UUID, reply: str, pause: timedelta) -> None:
    await connection.execute(
        """
        UPDATE mail_queue SET due_at = now() + $2, sending = false, refusal = $3, refusals = refusals + 1
        WHERE id = $1
        """,
        *(id_, pause, reply),
    )


async def make_refused_due(connection: Connection) -> None:
    await connection.execute("UPDATE mail_queue SET due_at = now() WHERE refusal IS NOT NULL AND NOT sending")


async def count_refusals(connection: Connection) -> dict[str, int]:
    """How many waiting mails got each of the server's replies, the commonest first."""
    rows = await connection.fetch(
        "SELECT refusal, count(*) FROM mail_queue WHERE refusal IS NOT NULL GROUP BY 1 ORDER BY 2 DESC"
    )
    return {row["refusal"]: row["count"] for row in rows}


async def delete(connection: Connection, id_: UUID) -> None:
    await connection.execute("DELETE FROM mail_queue WHERE id = $1", id_)


async def is_queued(connection: Connection, id_: UUID) -> bool:
    return bool(await connection.fetchval("SELECT EXISTS (SELECT FROM mail_queue WHERE id = $1)", id_))


async def delete_password_resets(connection: Connection, user: UUID) -> None:
    """Deletes the reset mail that is queued for a user's address. Hold the user's lock."""
    await connection.execute(
        """
        DELETE FROM mail_queue
        WHERE kind = 'password_reset' AND recipient = (SELECT email FROM users WHERE id = $1)
        """,
        user,
    )


async def count(connection: Connection) -> int:
    return int(await connection.fetchval("SELECT count(*) FROM mail_queue"))
