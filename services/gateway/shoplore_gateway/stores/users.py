"""Users and their reset links."""

from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID

from asyncpg import UniqueViolationError

from shoplore_common.database import Connection
from shoplore_gateway.domain import tokens

_USER = "id, email, name, password_hash, email_verified"


@dataclass(frozen=True)
class User:
    id: UUID
    email: str
    name: str
    password_hash: str
    email_verified: bool


async def create(
    connection: Connection, email: str, name: str, password_hash: str, locale: str
) -> User | None:
    """None if the email is taken."""
    row = await connection.fetchrow(
        f"""
        INSERT INTO users (email, name, password_hash, locale) VALUES ($1, $2, $3, $4)
        ON CONFLICT (email) DO NOTHING RETURNING {_USER}
        """,
        *(email, name, password_hash, locale),
    )
    return User(**row) if row else None


async def by_email(connection: Connection, email: str) -> User | None:
    row = await connection.fetchrow(f"SELECT {_USER} FROM users WHERE email = $1", email)
    return User(**row) if row else None


async def by_id(connection: Connection, id_: UUID) -> User | None:
    row = await connection.fetchrow(f"SELECT {_USER} FROM users WHERE id = $1", id_)
    return User(**row) if row else None


async def lock(connection: Connection, id_: UUID) -> User | None:
    """Locks the user's row, which orders their sign-ins, joins and password changes."""
    row = await connection.fetchrow(f"SELECT {_USER} FROM users WHERE id = $1 FOR NO KEY UPDATE", id_)
    return User(**row) if row else None


async def any_exists(connection: Connection) -> bool:
    return bool(await connection.fetchval("SELECT EXISTS (SELECT FROM users)"))


async def delete(connection: Connection, id_: UUID) -> None:
    await connection.execute("DELETE FROM users WHERE id = $1", id_)


async def set_password(connection: Connection, id_: UUID, password_hash: str) -> None:
    await connection.execute("UPDATE users SET password_hash = $2 WHERE id = $1", id_, password_hash)


async def set_name(connection: Connection, id_: UUID, name: str) -> None:
    await connection.execute("UPDATE users SET name = $2 WHERE id = $1", id_, name)


async def set_language(connection: Connection, id_: UUID, language: str | None) -> None:
    await connection.execute("UPDATE users SET language = $2 WHERE id = $1", id_, language)


async def set_locale(connection: Connection, id_: UUID, locale: str) -> None:
    await connection.execute("UPDATE users SET locale = $2 WHERE id = $1", id_, locale)


async def set_verified_email(connection: Connection, id_: UUID, email: str) -> bool:
    """Returns False if another account has the address. The transaction can then only be rolled back."""
    try:
        await connection.execute(
            "UPDATE users SET email = $2, email_verified = true WHERE id = $1", id_, email
        )
    except UniqueViolationError:
        return False
    return True


async def start_reset(connection: Connection, user: UUID, lifetime: timedelta) -> str:
    token = tokens.new("reset")
    await connection.execute(
        """
        INSERT INTO password_resets (user_id, hash, expires_at) VALUES ($1, $2, now() + $3)
        ON CONFLICT (user_id) DO UPDATE SET hash = excluded.hash, expires_at = excluded.expires_at
        """,
        *(user, tokens.digest(token), lifetime),
    )
    return token


async def by_reset_token(connection: Connection, token: str) -> User | None:
    row = await connection.fetchrow(
        f"""
        SELECT {_USER} FROM password_resets JOIN users ON id = user_id
        WHERE hash = $1 AND expires_at > now()
        """,
        tokens.digest(token),
    )
    return User(**row) if row else None


async def end_reset(connection: Connection, user: UUID) -> None:
    await connection.execute("DELETE FROM password_resets WHERE user_id = $1", user)
