"""Rows that expire: sessions, links, throttled attempts and unsent mail."""

from datetime import timedelta

from shoplore_common.database import Connection

_TOKEN_TABLES = ("sessions", "password_resets", "invites", "email_verifications")


async def count_attempt(connection: Connection, subject: bytes, window: timedelta) -> tuple[int, timedelta]:
    """Adds an attempt. Returns the count in the subject's window, and how long the window has left."""
    [row] = await connection.fetch(
        """
        INSERT INTO attempts AS a (subject, count, expires_at) VALUES ($1, 1, now() + $2)
        ON CONFLICT (subject) DO UPDATE SET
            count = CASE WHEN a.expires_at > now() THEN a.count + 1 ELSE 1 END,
            expires_at = CASE WHEN a.expires_at > now() THEN a.expires_at ELSE excluded.expires_at END
        RETURNING count, expires_at - now() AS time_left
        """,
        subject,
        window,
    )
    return row["count"], row["time_left"]


async def forget_attempts(connection: Connection, subject: bytes) -> None:
    await connection.execute("DELETE FROM attempts WHERE subject = $1", subject)


async def delete_expired(connection: Connection) -> None:
    for table in (*_TOKEN_TABLES, "attempts", "second_factor_setups", "mail_queue"):
        await connection.execute(f"DELETE FROM {table} WHERE expires_at < now()")


async def delete_all_tokens(connection: Connection) -> None:
    for table in _TOKEN_TABLES:
        await connection.execute(f"DELETE FROM {table}")
