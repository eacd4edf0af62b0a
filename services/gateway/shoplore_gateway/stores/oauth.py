"""OAuth clients, authorization codes and refresh tokens."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal
from uuid import UUID

from shoplore_common.database import Connection
from shoplore_gateway.domain import tokens
from shoplore_gateway.domain.grants import Grant
from shoplore_gateway.domain.policy import Access
from shoplore_gateway.stores import credentials

Kind = Literal["code", "refresh"]


@dataclass(frozen=True)
class Client:
    id: str
    name: str
    redirect_uris: list[str]


@dataclass(frozen=True)
class Ticket:
    """An authorization code or a refresh token: what a client exchanges for new tokens."""

    kind: Kind
    workspace_id: UUID
    connector_id: UUID
    client_id: str
    redirect_uri: str | None = None
    challenge: str | None = None
    # For a code: collecting it revokes the member's older connectors of the same name.
    ends_older: bool = False
    # How long ago it was first exchanged. None while it is unused.
    spent_for: timedelta | None = None


@dataclass(frozen=True)
class ExistingConnector:
    workspace_id: UUID
    id: UUID
    access: Access
    created_at: datetime
    last_used_at: datetime | None


async def save_client(connection: Connection, client: Client, lifetime: timedelta) -> None:
    """Saves a client that registered, or caches one whose id is the address of its metadata document."""
    await connection.execute(
        """
        INSERT INTO oauth_clients (id, name, redirect_uris, expires_at) VALUES ($1, $2, $3, now() + $4)
        ON CONFLICT (id) DO UPDATE SET
            name = excluded.name, redirect_uris = excluded.redirect_uris, expires_at = excluded.expires_at
        """,
        *(client.id, client.name, client.redirect_uris, lifetime),
    )


async def find_client(connection: Connection, id_: str) -> Client | None:
    row = await connection.fetchrow(
        "SELECT id, name, redirect_uris FROM oauth_clients WHERE id = $1 AND expires_at > now()", id_
    )
    return Client(**row) if row else None


async def extend_client(connection: Connection, id_: str, lifetime: timedelta) -> None:
    await connection.execute("UPDATE oauth_clients SET expires_at = now() + $2 WHERE id = $1", id_, lifetime)


async def find_connectors(connection: Connection, user: UUID, name: str) -> list[ExistingConnector]:
    """A person's live connectors of this name, in all their businesses, newest first."""
    rows = await connection.fetch(
        """
        SELECT c.workspace_id, c.id, c.access, c.created_at, c.last_used_at
        FROM members m JOIN credentials c USING (workspace_id, user_id)
        WHERE m.user_id = $1 AND c.kind = 'connector' AND c.name = $2
          AND c.revoked_at IS NULL AND c.expires_at > now()
        ORDER BY c.created_at DESC
        """,
        user,
        name,
    )
    return [ExistingConnector(**row) for row in rows]


async def find_last_grants(connection: Connection, user: UUID, name: str) -> list[Grant]:
    """The terms of a person's newest connector of this name in each business, even if it has ended since."""
    rows = await connection.fetch(
        """
        SELECT DISTINCT ON (workspace_id) c.* FROM members m JOIN credentials c USING (workspace_id, user_id)
        WHERE m.user_id = $1 AND c.kind = 'connector' AND c.name = $2
        ORDER BY workspace_id, c.created_at DESC
        """,
        *(user, name),
    )
    return [credentials.grant_of(dict(row)) for row in rows]


async def extend_connector(connection: Connection, ticket: Ticket, until: datetime) -> None:
    await connection.execute(
        "UPDATE credentials SET expires_at = $3 WHERE workspace_id = $1 AND id = $2",
        *(ticket.workspace_id, ticket.connector_id, until),
    )


async def issue(connection: Connection, ticket: Ticket, until: datetime) -> str:
    """Saves the ticket under a new secret, and returns the secret."""
    secret = tokens.new(ticket.kind)
    await connection.execute(
        """
        INSERT INTO oauth_tickets
            (hash, kind, workspace_id, connector_id, client_id, redirect_uri, challenge, ends_older,
             expires_at)
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)
        """,
        *(tokens.digest(secret), ticket.kind, ticket.workspace_id, ticket.connector_id),
        *(ticket.client_id, ticket.redirect_uri, ticket.challenge, ticket.ends_older, until),
    )
    return secret


async def find_ticket(connection: Connection, kind: Kind, secret: str) -> Ticket | None:
    row = await connection.fetchrow(
        """
        SELECT kind, workspace_id, connector_id, client_id, redirect_uri, challenge, ends_older,
               now() - spent_at AS spent_for
        FROM oauth_tickets WHERE hash = $1 AND kind = $2 AND expires_at > now()
        """,
        tokens.digest(secret),
        kind,
    )
    return Ticket(**row) if row else None


async def spend_all(connection: Connection, ticket: Ticket) -> None:
    """Spends every unused ticket of the connector, so that parallel refreshes cannot start two chains."""
    await connection.execute(
        """
        UPDATE oauth_tickets SET spent_at = now()
        WHERE workspace_id = $1 AND connector_id = $2 AND spent_at IS NULL
        """,
        ticket.workspace_id,
        ticket.connector_id,
    )


async def mark_reuse_reported(connection: Connection, secret: str) -> bool:
    """Returns False if this token's reuse was reported before."""
    marked = await connection.fetchval(
        "UPDATE oauth_tickets SET reuse_reported = true WHERE hash = $1 AND NOT reuse_reported RETURNING 1",
        tokens.digest(secret),
    )
    return bool(marked)


async def replace_unused_code(connection: Connection, code: Ticket) -> str | None:
    """Gives the connector's uncollected code for this same request a new secret, and returns that."""
    secret = tokens.new("code")
    replaced = await connection.fetchval(
        """
        UPDATE oauth_tickets SET hash = $5, redirect_uri = $6
        WHERE workspace_id = $1 AND connector_id = $2 AND kind = 'code' AND client_id = $3 AND challenge = $4
          AND spent_at IS NULL AND expires_at > now()
        RETURNING true
        """,
        *(code.workspace_id, code.connector_id, code.client_id, code.challenge),
        *(tokens.digest(secret), code.redirect_uri),
    )
    return secret if replaced else None


async def delete_access_token(connection: Connection, secret: str, client_id: str) -> None:
    """Deletes one of this client's access tokens. The join leaves out keys and agent tokens."""
    await connection.execute(
        """
        DELETE FROM tokens t USING oauth_tickets o
        WHERE t.hash = $1 AND o.client_id = $2
          AND (o.workspace_id, o.connector_id) = (t.workspace_id, t.credential_id)
        """,
        tokens.digest(secret),
        client_id,
    )


async def delete_expired(connection: Connection) -> None:
    for table in ("oauth_clients", "oauth_tickets"):
        await connection.execute(f"DELETE FROM {table} WHERE expires_at < now()")


async def delete_codes(connection: Connection) -> None:
    await connection.execute("DELETE FROM oauth_tickets WHERE kind = 'code'")
