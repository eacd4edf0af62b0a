"""The token and revocation endpoints: exchanging a code or a refresh token, and revoking a token."""

from base64 import urlsafe_b64encode
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from typing import Any
from uuid import UUID

from shoplore_common import outbox
from shoplore_common.contracts.activity import Action, Detail
from shoplore_common.database import Connection
from shoplore_common.identity import SYSTEM, Actor, Caller, Workspace
from shoplore_gateway import stores
from shoplore_gateway.actions import credentials
from shoplore_gateway.actions.oauth import clients
from shoplore_gateway.domain.oauth.issuer import Issuer
from shoplore_gateway.domain.oauth.protocol import SCOPES, OAuthError, Parameters
from shoplore_gateway.domain.policy import Access
from shoplore_gateway.runtime.context import Context
from shoplore_gateway.stores.oauth import Kind, Ticket

_ACCESS_LIFETIME = timedelta(hours=1)
_IDLE_LIFETIME = timedelta(days=90)
# Longer than a connector's, because a client keeps its id and uses it to sign in again.
_CLIENT_LIFETIME = timedelta(days=366)
# A replaced refresh token still works this long, for parallel refreshes and retries of a lost reply.
_REFRESH_GRACE_PERIOD = timedelta(seconds=60)
# Until this long it is refused, but not treated as stolen. Each window of Claude Code or Codex keeps its own
# copy, and one window's stale copy must not sign out the others.
_STALE_COPY_PERIOD = timedelta(days=1)


async def exchange_for_tokens(context: Context, issuer: Issuer, parameters: Parameters) -> dict[str, Any]:
    kind, secret = _read_grant(parameters)
    client_id = parameters.required("client_id")
    issuer.check_audience(parameters)
    if not clients.is_url(client_id):
        # Told `invalid_client`, a client registers afresh. With any other error it would keep a dead id.
        await clients.get_registered(context, client_id)

    async with context.database.transaction() as connection:
        if not (found := await _lock_ticket(connection, kind, secret, client_id)):
            raise _invalid_grant(kind)
        ticket, connector = found
        if kind == "code":
            _check_pkce(ticket, parameters)
        if ticket.spent_for is None:
            await stores.oauth.spend_all(connection, ticket)
            if ticket.ends_older:
                await _end_older(connection, ticket.workspace_id, connector)
        if ticket.spent_for is None or (kind == "refresh" and ticket.spent_for < _REFRESH_GRACE_PERIOD):
            await context.gateway.rate_limit.count_request(str(ticket.connector_id))
            return await _issue_tokens(connection, ticket, connector["access"])
        if kind == "code" or ticket.spent_for >= _STALE_COPY_PERIOD:
            # Treated as stolen. Either holder could be the thief, so both lose access.
            await _revoke_connector(connection, ticket, SYSTEM, "token_reused")
        elif await stores.oauth.mark_reuse_reported(connection, secret):
            await _record(connection, ticket, SYSTEM, "connector.token_reused")
    # Raised outside the transaction, so that the revocation or the event is committed.
    raise _invalid_grant(kind)


async def revoke(context: Context, parameters: Parameters) -> None:
    """Revokes an access token, or a refresh token's whole connector (RFC 7009). Ignores any other token."""
    secret, client_id = parameters.required("token"), parameters.required("client_id")
    async with context.database.transaction() as connection:
        if found := await _lock_ticket(connection, "refresh", secret, client_id):
            ticket, _ = found
            await _revoke_connector(connection, ticket, Actor(kind="connector", id=ticket.connector_id))
        else:
            await stores.oauth.delete_access_token(connection, secret, client_id)


def _read_grant(parameters: Parameters) -> tuple[Kind, str]:
    match parameters.required("grant_type"):
        case "authorization_code":
            return "code", parameters.required("code")
        case "refresh_token":
            return "refresh", parameters.required("refresh_token")
    raise OAuthError("unsupported_grant_type", "grant_type must be authorization_code or refresh_token.")


async def _lock_ticket(
    connection: Connection, kind: Kind, secret: str, client_id: str
) -> tuple[Ticket, dict[str, Any]] | None:
    """Locks the ticket's workspace. Returns None unless the ticket is this client's and is not revoked."""
    seen = await stores.oauth.find_ticket(connection, kind, secret)
    if seen is None or seen.client_id != client_id:
        return None
    await stores.workspaces.lock(connection, seen.workspace_id)
    ticket = await stores.oauth.find_ticket(connection, kind, secret)
    connector = await stores.credentials.find(connection, seen.workspace_id, "connector", seen.connector_id)
    return (ticket, connector) if ticket and connector else None


def _check_pkce(code: Ticket, parameters: Parameters) -> None:
    digest = sha256(parameters.required("code_verifier").encode()).digest()
    if urlsafe_b64encode(digest).decode().rstrip("=") != code.challenge:
        raise OAuthError("invalid_grant", "code_verifier does not match the code's challenge.")
    if parameters.optional("redirect_uri") not in (None, code.redirect_uri):
        raise OAuthError("invalid_grant", "redirect_uri is not the one that the code was sent to.")


async def _issue_tokens(connection: Connection, ticket: Ticket, access: Access) -> dict[str, Any]:
    now, workspace, connector = datetime.now(UTC), ticket.workspace_id, ticket.connector_id
    # A cached metadata document keeps the lifetime that its publisher gave it.
    if not clients.is_url(ticket.client_id):
        await stores.oauth.extend_client(connection, ticket.client_id, _CLIENT_LIFETIME)
    await stores.oauth.extend_connector(connection, ticket, now + _IDLE_LIFETIME)
    token = await stores.credentials.issue_token(
        connection, workspace, "connector", connector, now + _ACCESS_LIFETIME
    )
    refresh = Ticket("refresh", workspace, connector, ticket.client_id)
    return {
        "access_token": token,
        "token_type": "Bearer",
        "expires_in": int(_ACCESS_LIFETIME.total_seconds()),
        "refresh_token": await stores.oauth.issue(connection, refresh, now + _IDLE_LIFETIME),
        "scope": SCOPES[access],
    }


async def _end_older(connection: Connection, workspace: UUID, connector: dict[str, Any]) -> None:
    """Waits until now, so that a sign-in that the client never finishes leaves it connected as it was."""
    holder = Caller(workspace=Workspace(id=workspace), actor=Actor(kind="user", id=connector["user_id"]))
    revoked = await stores.credentials.revoke_older(connection, workspace, connector)
    await credentials.record_revoked(connection, holder, revoked, "reconnected")


async def _revoke_connector(
    connection: Connection, ticket: Ticket, by: Actor, cause: Detail | None = None
) -> None:
    await stores.credentials.revoke(connection, ticket.workspace_id, ticket.connector_id)
    await _record(connection, ticket, by, "connector.revoke", cause)


async def _record(
    connection: Connection, ticket: Ticket, by: Actor, action: Action, detail: Detail | None = None
) -> None:
    caller = Caller(workspace=Workspace(id=ticket.workspace_id), actor=by)
    await outbox.record(connection, caller, action, target=ticket.connector_id, detail=detail)


def _invalid_grant(kind: Kind) -> OAuthError:
    name = "code" if kind == "code" else "refresh token"
    return OAuthError("invalid_grant", f"The {name} is wrong, used, expired or revoked. Sign in again.")
