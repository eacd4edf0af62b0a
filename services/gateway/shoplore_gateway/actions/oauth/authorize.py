"""A client's request to connect, and the member's answer to it."""

import re
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from uuid import UUID

from shoplore_common.contracts.base import Request
from shoplore_common.i18n import _
from shoplore_common.identity import Visibility
from shoplore_gateway import stores
from shoplore_gateway.actions import credentials
from shoplore_gateway.actions.locking import workspace_transaction
from shoplore_gateway.actions.oauth import clients
from shoplore_gateway.domain.grants import Grant
from shoplore_gateway.domain.oauth import redirects
from shoplore_gateway.domain.oauth.issuer import Issuer
from shoplore_gateway.domain.oauth.protocol import OAuthError, Parameters, max_access
from shoplore_gateway.domain.oauth.redirects import Redirect
from shoplore_gateway.domain.policy import Access, Permission
from shoplore_gateway.runtime.context import Context
from shoplore_gateway.stores.oauth import Client, ExistingConnector, Ticket

_CODE_LIFETIME = timedelta(minutes=5)
_LEAST_PRIVATE_FIRST = ("public", "team", "owners")
_S256_CHALLENGE = re.compile(r"[A-Za-z0-9_-]{43}")


@dataclass(frozen=True)
class RedirectTarget:
    """A known client and one of its registered redirects. No redirect is sent until both are checked."""

    issuer: Issuer
    client: Client
    redirect: Redirect
    state: str | None

    def with_code(self, code: str) -> str:
        return self._with_query({"code": code})

    def with_error(self, error: OAuthError) -> str:
        return self._with_query(error.parameters)

    def _with_query(self, answer: dict[str, str]) -> str:
        state = {"state": self.state} if self.state else {}
        return self.redirect.with_query(answer | state | {"iss": self.issuer.origin})


@dataclass(frozen=True)
class AuthorizationRequest:
    target: RedirectTarget
    challenge: str
    max_access: Access


class Consent(Request):
    """What the member chose on the consent page."""

    write: bool
    facts: bool
    sees: Visibility = "team"
    trusted: bool = False
    end_older: bool = False
    """Revokes the member's other connectors of the same name in this business, once this one has a token."""


@dataclass(frozen=True)
class Allowed:
    connector: UUID
    # The client's redirect, with the code.
    redirect_to: str


async def find_redirect_target(context: Context, issuer: Issuer, parameters: Parameters) -> RedirectTarget:
    client = await clients.get(context, parameters.required("client_id"))
    only = client.redirect_uris[0] if len(client.redirect_uris) == 1 else None
    uri = parameters.optional("redirect_uri") or only
    if uri is None or not redirects.is_registered(uri, client.redirect_uris):
        raise OAuthError(
            "invalid_request", _("The app wants to send you to an address that it did not register.")
        )
    try:
        return RedirectTarget(issuer, client, Redirect.parse(uri), parameters.optional("state"))
    except ValueError as error:
        raise OAuthError("invalid_request", str(error)) from None


def parse_request(target: RedirectTarget, parameters: Parameters) -> AuthorizationRequest:
    if parameters.required("response_type") != "code":
        raise OAuthError("unsupported_response_type", "response_type must be code.")
    challenge = parameters.required("code_challenge")
    if parameters.optional("code_challenge_method") != "S256" or not _S256_CHALLENGE.fullmatch(challenge):
        raise OAuthError("invalid_request", "code_challenge must be made with code_challenge_method S256.")
    target.issuer.check_audience(parameters)
    access = (
        "read" if target.issuer.is_for_knowledge(parameters) else max_access(parameters.optional("scope"))
    )
    return AuthorizationRequest(target, challenge, access)


async def find_existing(context: Context, authorization: AuthorizationRequest) -> list[ExistingConnector]:
    """Finds this person's live connections of the same AI, in all their businesses.

    They are matched by name, because many clients register under a new id each time that they sign in.
    """
    async with context.database.connection() as connection:
        return await stores.oauth.find_connectors(
            connection, context.actor.id, authorization.target.client.name
        )


async def suggest_consent(context: Context, authorization: AuthorizationRequest) -> Consent:
    """What the page preselects: what this AI had, and the least of it if it was in several businesses."""
    async with context.database.connection() as connection:
        had = await stores.oauth.find_last_grants(
            connection, context.actor.id, authorization.target.client.name
        )
    return Consent(
        write=all(grant.access == "full" for grant in had),
        facts=all(grant.facts for grant in had),
        sees=min((grant.sees for grant in had), key=_LEAST_PRIVATE_FIRST.index, default="team"),
        trusted=bool(had) and all(grant.trusted for grant in had),
    )


async def allow(context: Context, authorization: AuthorizationRequest, consent: Consent) -> Allowed:
    """Makes the connector and its code. It expires with the code, unless the client collects that."""
    context.require(Permission.BELONG)
    may_write = context.may(Permission.WRITE_SECTIONS) or context.may(Permission.ADD_FACTS)
    until = datetime.now(UTC) + _CODE_LIFETIME
    grant = Grant(
        "connector",
        authorization.target.client.name,
        context.actor.id,
        access=authorization.max_access if consent.write and may_write else "read",
        facts=consent.facts,
        expires_at=until,
        sees=consent.sees,
        trusted=consent.trusted,
    )
    async with workspace_transaction(context) as connection:
        connector = await credentials.create_connector(connection, context, grant)
        ticket = replace(_code_ticket(context, authorization, connector), ends_older=consent.end_older)
        code = await stores.oauth.issue(connection, ticket, until)
    return Allowed(connector, authorization.target.with_code(code))


async def reissue_code(context: Context, authorization: AuthorizationRequest, connector: UUID) -> str | None:
    """Replaces the code of a member's new connector, for when Allow is pressed twice.

    Returns the client's redirect with the new code, or None once the first was collected or has expired.
    """
    context.require(Permission.BELONG)
    ticket = _code_ticket(context, authorization, connector)
    async with workspace_transaction(context) as connection:
        found = await stores.credentials.find(connection, context.workspace.id, "connector", connector)
        if found is None or found["user_id"] != context.actor.id:
            return None
        code = await stores.oauth.replace_unused_code(connection, ticket)
    return authorization.target.with_code(code) if code else None


def deny(authorization: AuthorizationRequest) -> str:
    return authorization.target.with_error(OAuthError("access_denied", "The member did not allow it."))


def _code_ticket(context: Context, authorization: AuthorizationRequest, connector: UUID) -> Ticket:
    target = authorization.target
    return Ticket(
        "code",
        context.workspace.id,
        connector,
        target.client.id,
        redirect_uri=target.redirect.uri,
        challenge=authorization.challenge,
    )
