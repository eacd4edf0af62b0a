"""Authenticates an HTTP request into a Context, and sets the session cookie. Every entry point uses it."""

import re
from contextlib import suppress
from ipaddress import ip_address

from aiohttp import hdrs, web
from structlog.contextvars import bind_contextvars

from shoplore_common import http
from shoplore_common.errors import Refusal
from shoplore_common.i18n import _
from shoplore_gateway.actions import authenticate
from shoplore_gateway.domain import tokens
from shoplore_gateway.domain.files import Download
from shoplore_gateway.domain.policy import Principal
from shoplore_gateway.runtime.context import Context, Gateway
from shoplore_gateway.settings import GatewaySettings

SESSION_COOKIE = "shoplore_session"
# Some proxies add the client's port, which would make each connection look like another client.
_WITH_PORT = re.compile(r"^(?:([\d.]+):\d+|\[(.+)\](?::\d+)?)$")


def anonymous(gateway: Gateway, request: web.Request) -> Context:
    return _context(gateway, request, None)


async def from_bearer_token(gateway: Gateway, request: web.Request, workspace: str | None = None) -> Context:
    """Authenticates a key, connector or agent token. The cookie is ignored."""
    return await _start_request(
        gateway, request, await authenticate.by_bearer_token(gateway, http.bearer(request), workspace)
    )


async def from_session_cookie(
    gateway: Gateway, request: web.Request, workspace: str | None = None
) -> Context:
    """Authenticates a signed-in person. A bearer token is ignored."""
    principal = await authenticate.by_session(gateway, request.cookies.get(SESSION_COOKIE), workspace)
    refuse_cross_site(request, gateway.settings)
    return await _start_request(gateway, request, principal)


async def _start_request(gateway: Gateway, request: web.Request, principal: Principal) -> Context:
    actor, workspace = principal.actor, principal.workspace
    bind_contextvars(actor=str(actor.id), workspace=workspace and str(workspace.id))
    await gateway.rate_limit.count_request(str(actor.id))
    return _context(gateway, request, principal)


def _context(gateway: Gateway, request: web.Request, principal: Principal | None) -> Context:
    user_agent = request.headers.get(hdrs.USER_AGENT, "")
    return Context(gateway, client_address(request, gateway.settings), principal, user_agent)


def refuse_cross_site(request: web.Request, settings: GatewaySettings) -> None:
    """Guards against CSRF: refuses a write that the browser says came from another site."""
    if request.method in (hdrs.METH_GET, hdrs.METH_HEAD):
        return
    site = request.headers.get("Sec-Fetch-Site", "none")
    origin = request.headers.get(hdrs.ORIGIN, settings.origin)
    own = (settings.origin, f"{_scheme(request, settings)}://{request.host}")
    if site not in ("same-origin", "none") or origin not in own:
        raise Refusal("forbidden", _("This came from another site. Open Shoplore itself, and try again."))


def client_address(request: web.Request, settings: GatewaySettings) -> str:
    """Returns the nearest hop that is not a trusted proxy. Earlier ones in X-Forwarded-For can be forged."""
    address = request.remote or ""
    hops = ",".join(request.headers.getall(hdrs.X_FORWARDED_FOR, ())).replace(",", " ").split()
    while hops and _is_proxy(address, settings):
        address = _WITH_PORT.sub(r"\1\2", hops.pop())
    return address


def is_https(request: web.Request, settings: GatewaySettings) -> bool:
    return settings.origin.startswith("https:") or _scheme(request, settings) == "https"


def start_session(
    request: web.Request, reply: web.StreamResponse, settings: GatewaySettings, token: str
) -> None:
    reply.set_cookie(
        SESSION_COOKIE,
        token,
        max_age=int(tokens.SESSION_LIFETIME.total_seconds()),
        httponly=True,
        samesite="Lax",
        secure=is_https(request, settings),
    )


async def send_download(request: web.Request, download: Download) -> web.StreamResponse:
    headers = {"Content-Disposition": f'attachment; filename="{download.filename}"'}
    return await http.stream_json(request, download.body, headers)


def _scheme(request: web.Request, settings: GatewaySettings) -> str:
    if _is_proxy(request.remote or "", settings):
        return request.headers.get(hdrs.X_FORWARDED_PROTO, request.scheme)
    return request.scheme


def _is_proxy(address: str, settings: GatewaySettings) -> bool:
    with suppress(ValueError):
        return any(ip_address(address) in network for network in settings.trusted_proxies)
    return False
