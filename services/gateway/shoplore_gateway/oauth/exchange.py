"""Trading a code or a refresh token for tokens, and handing tokens back."""

from base64 import urlsafe_b64encode
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from typing import Any

from shoplore_common import outbox
from shoplore_common.database import Connection
from shoplore_common.identity import SYSTEM, Actor, Caller, Workspace
from shoplore_gateway.accounts.store import workspaces
from shoplore_gateway.context import Context
from shoplore_gateway.credentials import store as credentials
from shoplore_gateway.oauth import clients, store
from shoplore_gateway.oauth.issuer import Issuer
from shoplore_gateway.oauth.protocol import SCOPES, OAuthError, Parameters
from shoplore_gateway.oauth.store import Kind, Ticket
from shoplore_gateway.policy import Access

_ACCESS_LIFETIME = timedelta(hours=1)
_IDLE_LIFETIME = timedelta(days=90)
# Longer than its connectors', since a client keeps its id and comes back with it to sign in again.
_CLIENT_LIFETIME = timedelta(days=366)
# A client with several calls under way refreshes once for each, and one whose reply was lost tries again.
_GRACE = timedelta(seconds=60)


async def trade(context: Context, issuer: Issuer, parameters: Parameters) -> dict[str, Any]:
    kind, secret = _presented(parameters)
    client_id = parameters.required("client_id")
    issuer.check_audience(parameters)
    if not clients.is_address(client_id):
        # Told `invalid_client`, a client registers afresh. With any other error it would keep a dead id.
        await clients.registered(context, client_id)

    async with context.database.transaction() as connection:
        if not (found := await _lock(connection, kind, secret, client_id)):
            raise _not_valid(kind)
        ticket, access = found
        if kind == "code":
            _check_proof(ticket, parameters)
        if ticket.spent_for is None:
            await store.spend_all(connection, ticket)
        if ticket.spent_for is None or (kind == "refresh" and ticket.spent_for < _GRACE):
            await context.gateway.rate_limit.spend(str(ticket.connector_id))
            return await _issue(connection, ticket, access)
        # Two parties hold it, and there is no telling which is the thief.
        await _end_connector(connection, ticket, SYSTEM)
    raise _not_valid(kind)


async def revoke(context: Context, parameters: Parameters) -> None:
    """RFC 7009. A refresh token takes its connector with it. A token that is not this client's is ignored."""
    secret, client_id = parameters.required("token"), parameters.required("client_id")
    async with context.database.transaction() as connection:
        if found := await _lock(connection, "refresh", secret, client_id):
            ticket, _ = found
            await _end_connector(connection, ticket, Actor(kind="connector", id=ticket.connector_id))
        else:
            await store.delete_access_token(connection, secret, client_id)


def _presented(parameters: Parameters) -> tuple[Kind, str]:
    match parameters.required("grant_type"):
        case "authorization_code":
            return "code", parameters.required("code")
        case "refresh_token":
            return "refresh", parameters.required("refresh_token")
    raise OAuthError("unsupported_grant_type", "grant_type must be authorization_code or refresh_token.")


async def _lock(
    connection: Connection, kind: Kind, secret: str, client_id: str
) -> tuple[Ticket, Access] | None:
    """The client's ticket, if its connector still stands, with the workspace's other changes held off."""
    seen = await store.ticket(connection, kind, secret)
    if seen is None or seen.client_id != client_id:
        return None
    await workspaces.lock(connection, seen.workspace_id)
    ticket = await store.ticket(connection, kind, secret)
    connector = await credentials.find(connection, seen.workspace_id, "connector", seen.connector_id)
    return (ticket, connector["access"]) if ticket and connector else None


def _check_proof(code: Ticket, parameters: Parameters) -> None:
    digest = sha256(parameters.required("code_verifier").encode()).digest()
    if urlsafe_b64encode(digest).decode().rstrip("=") != code.challenge:
        raise OAuthError("invalid_grant", "code_verifier does not match the code's challenge.")
    if parameters.optional("redirect_uri") not in (None, code.redirect_uri):
        raise OAuthError("invalid_grant", "redirect_uri is not the one that the code was sent to.")


async def _issue(connection: Connection, ticket: Ticket, access: Access) -> dict[str, Any]:
    now, workspace, connector = datetime.now(UTC), ticket.workspace_id, ticket.connector_id
    await store.keep_client(connection, ticket.client_id, _CLIENT_LIFETIME)
    await store.keep_connector(connection, ticket, now + _IDLE_LIFETIME)
    token = await credentials.issue_token(
        connection, workspace, "connector", connector, now + _ACCESS_LIFETIME
    )
    following = Ticket("refresh", workspace, connector, ticket.client_id)
    return {
        "access_token": token,
        "token_type": "Bearer",
        "expires_in": int(_ACCESS_LIFETIME.total_seconds()),
        "refresh_token": await store.issue(connection, following, now + _IDLE_LIFETIME),
        "scope": SCOPES[access],
    }


async def _end_connector(connection: Connection, ticket: Ticket, by: Actor) -> None:
    await credentials.revoke(connection, ticket.workspace_id, ticket.connector_id)
    caller = Caller(workspace=Workspace(id=ticket.workspace_id), actor=by)
    await outbox.record(connection, caller, "connector.revoke", target=ticket.connector_id)


def _not_valid(kind: Kind) -> OAuthError:
    name = "code" if kind == "code" else "refresh token"
    return OAuthError("invalid_grant", f"The {name} is wrong, used, expired or revoked. Sign in again.")
