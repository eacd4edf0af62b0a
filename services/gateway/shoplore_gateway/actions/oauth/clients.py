"""OAuth clients: those that registered here, and those whose id is the address of a metadata document.

No client has a secret. PKCE and the member's consent protect a code.
"""

import time
from datetime import timedelta
from typing import Any
from urllib.parse import urlsplit

from pydantic import BaseModel, Field, ValidationError, field_validator

from shoplore_common import text
from shoplore_common.i18n import _
from shoplore_gateway import stores
from shoplore_gateway.actions.throttle import Throttle
from shoplore_gateway.domain import tokens
from shoplore_gateway.domain.oauth.issuer import GRANT_TYPES
from shoplore_gateway.domain.oauth.protocol import ErrorCode, OAuthError
from shoplore_gateway.domain.oauth.redirects import Redirect
from shoplore_gateway.runtime.client_metadata import Fetcher
from shoplore_gateway.runtime.context import Context
from shoplore_gateway.stores.oauth import Client

_UNUSED_LIFETIME = timedelta(days=7)
_MAX_NAME_LENGTH = 80
_REGISTRATIONS = Throttle("register", 100, timedelta(minutes=15))
_FETCHES = Throttle("client document", 60, timedelta(minutes=15))


class _Metadata(BaseModel):
    """The fields of RFC 7591's client metadata that Shoplore uses."""

    redirect_uris: list[str] = Field(min_length=1, max_length=10)
    client_name: str | None = None

    @field_validator("redirect_uris")
    @classmethod
    def _check_redirects(cls, uris: list[str]) -> list[str]:
        return [Redirect.parse(uri).uri for uri in uris]

    @field_validator("client_name")
    @classmethod
    def _clean_name(cls, name: str | None) -> str:
        return " ".join(text.clean(name or "").split())[:_MAX_NAME_LENGTH]

    def client(self, id_: str) -> Client:
        return Client(id_, self.client_name or "An AI app", self.redirect_uris)


class _MetadataDocument(_Metadata):
    client_id: str
    token_endpoint_auth_method: str = "none"
    # ChatGPT prefers a signed assertion, and says here that it can do without.
    token_endpoint_auth_methods_supported: list[str] = []


async def register(context: Context, body: bytes) -> dict[str, Any]:
    """Registers a client (RFC 7591). It gets no secret even if it asks for one, and the reply says so."""
    await _REGISTRATIONS.count(context)
    try:
        client = _Metadata.model_validate_json(body).client(tokens.new("client"))
    except ValidationError as error:
        about_redirects = error.errors()[0]["loc"][:1] == ("redirect_uris",)
        raise _metadata_error(
            "invalid_redirect_uri" if about_redirects else "invalid_client_metadata", error
        ) from None
    async with context.database.connection() as connection:
        await stores.oauth.save_client(connection, client, _UNUSED_LIFETIME)
    return {
        "client_id": client.id,
        "client_id_issued_at": int(time.time()),
        "client_name": client.name,
        "redirect_uris": client.redirect_uris,
        "grant_types": GRANT_TYPES,
        "response_types": ["code"],
        "token_endpoint_auth_method": "none",
    }


async def get(context: Context, id_: str) -> Client:
    """Returns a client, fetching its metadata document unless that is cached.

    Call it only for a signed-in person, so that a stranger cannot make the gateway fetch anything.
    """
    if not is_url(id_):
        return await get_registered(context, id_)
    if cached := await _find_saved(context, id_):
        return cached
    await _FETCHES.count(context, str(context.actor.id))
    fetched = await Fetcher().fetch(id_)
    # Checked before it is saved: the specification forbids caching an error or an invalid document.
    client = from_document(id_, fetched.body)
    async with context.database.connection() as connection:
        await stores.oauth.save_client(connection, client, fetched.cache_for)
    return client


async def get_registered(context: Context, id_: str) -> Client:
    if client := await _find_saved(context, id_):
        return client
    raise OAuthError("invalid_client", _("This app is not registered here, or no longer is."))


def from_document(address: str, body: bytes) -> Client:
    try:
        document = _MetadataDocument.model_validate_json(body)
    except ValidationError as error:
        raise _metadata_error("invalid_client", error) from None
    if document.client_id != address:
        raise OAuthError("invalid_client", "The app's metadata document names another client_id.")
    if "none" not in (document.token_endpoint_auth_method, *document.token_endpoint_auth_methods_supported):
        raise OAuthError("invalid_client", "The app must support the token endpoint auth method none.")
    return document.client(address)


def is_url(id_: str) -> bool:
    return "://" in id_


def publisher(client: Client) -> str | None:
    """The host of the client's metadata document. None for a registered client, whose name is unchecked."""
    return urlsplit(client.id).hostname


async def _find_saved(context: Context, id_: str) -> Client | None:
    async with context.database.connection() as connection:
        return await stores.oauth.find_client(connection, id_)


def _metadata_error(code: ErrorCode, error: ValidationError) -> OAuthError:
    first = error.errors()[0]
    field = first["loc"][0] if first["loc"] else "metadata"
    why = first["msg"].removeprefix("Value error, ") if first["type"] == "value_error" else ""
    return OAuthError(code, f"The app's {field} is missing or not valid. {why}".strip())
