"""A client's request to connect, and the member's answer to it."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from shoplore_common import outbox
from shoplore_gateway.accounts.locking import changing
from shoplore_gateway.context import Context
from shoplore_gateway.credentials import store as credentials
from shoplore_gateway.credentials.store import Grant
from shoplore_gateway.oauth import clients, redirects, store
from shoplore_gateway.oauth.issuer import Issuer
from shoplore_gateway.oauth.protocol import OAuthError, Parameters, most_access
from shoplore_gateway.oauth.redirects import Redirect
from shoplore_gateway.oauth.store import Client, Ticket
from shoplore_gateway.policy import Access, Permission

_CODE_LIFETIME = timedelta(minutes=5)
_S256_CHALLENGE = re.compile(r"[A-Za-z0-9_-]{43}")


@dataclass(frozen=True)
class WayBack:
    """A known client, and an address of its own. Until both are sure, nobody is redirected anywhere."""

    issuer: Issuer
    client: Client
    redirect: Redirect
    state: str | None

    def with_code(self, code: str) -> str:
        return self._carrying({"code": code})

    def with_error(self, error: OAuthError) -> str:
        return self._carrying(error.parameters)

    def _carrying(self, answer: dict[str, str]) -> str:
        state = {"state": self.state} if self.state else {}
        return self.redirect.carrying(answer | state | {"iss": self.issuer.origin})


@dataclass(frozen=True)
class Asked:
    back: WayBack
    challenge: str
    most_access: Access


async def way_back(context: Context, issuer: Issuer, parameters: Parameters) -> WayBack:
    client = await clients.find(context, parameters.required("client_id"))
    only = client.redirect_uris[0] if len(client.redirect_uris) == 1 else None
    uri = parameters.optional("redirect_uri") or only
    if uri is None or not redirects.is_registered(uri, client.redirect_uris):
        raise OAuthError(
            "invalid_request", "The app wants to send you to an address that it did not register."
        )
    try:
        return WayBack(issuer, client, Redirect.parse(uri), parameters.optional("state"))
    except ValueError as error:
        raise OAuthError("invalid_request", str(error)) from None


def read(back: WayBack, parameters: Parameters) -> Asked:
    if parameters.required("response_type") != "code":
        raise OAuthError("unsupported_response_type", "response_type must be code.")
    challenge = parameters.required("code_challenge")
    if parameters.optional("code_challenge_method") != "S256" or not _S256_CHALLENGE.fullmatch(challenge):
        raise OAuthError("invalid_request", "code_challenge must be made with code_challenge_method S256.")
    back.issuer.check_audience(parameters)
    return Asked(back, challenge, most_access(parameters.optional("scope")))


async def allow(context: Context, asked: Asked, *, write: bool, facts: bool) -> str:
    """Makes the connector, and gives the address that takes its code to the client.

    The connector expires with the code, so one that the client never collects goes away by itself.
    """
    context.require(Permission.BELONG)
    may_write = context.may(Permission.WRITE_SECTIONS) or context.may(Permission.ADD_FACTS)
    access = asked.most_access if write and may_write else "read"
    client, workspace = asked.back.client, context.workspace.id
    until = datetime.now(UTC) + _CODE_LIFETIME
    async with changing(context) as connection:
        grant = Grant("connector", client.name, context.actor.id, access, facts, expires_at=until)
        connector = await credentials.create(connection, workspace, grant)
        await outbox.record(connection, context.caller, "connector.create", target=connector)
        ticket = Ticket("code", workspace, connector, client.id, asked.back.redirect.uri, asked.challenge)
        return asked.back.with_code(await store.issue(connection, ticket, until))


def deny(asked: Asked) -> str:
    return asked.back.with_error(OAuthError("access_denied", "The member did not allow it."))
