"""Keeps the sign-in cookie from the other programs on the computer that runs Shoplore.

A browser sends a host's cookies to all of its ports, such as an AI client's callback on 127.0.0.1. It does
keep to a cookie's path. So a sign-in on loopback gets a cookie for a random path, `/s/3fa9…`. Every page is
served under such paths too. Another port would have to know the path to be sent the cookie.

The path is stored nowhere and grants nothing. Pages know nothing of it either: it is taken off each request
here, and put on each redirect and link. `static/private_path.js` leads a plain address back to it.
"""

import re
import secrets
from collections.abc import Iterable
from contextlib import suppress

from aiohttp import hdrs, web
from aiohttp.typedefs import Handler

from shoplore_gateway.dashboard.templating import is_loopback
from shoplore_gateway.request_auth import SESSION_COOKIE

_RANDOM_BYTES = 16
_PATTERN = "/s/{private_path:[0-9a-f]{32}}"
# Where a link or a form names one of our pages. Users' text cannot match, since its quotes are escaped.
_PAGE_ADDRESS = re.compile(rb'(?:href|action)="(?=/(?!/|static/|openapi\.json))')
_FORGET_HOST_WIDE_COOKIE = f"{SESSION_COOKIE}=; Max-Age=0; Path=/"


def routes(pages: Iterable[web.RouteDef]) -> list[web.RouteDef]:
    """Each route as it is, and under a private path."""
    return [
        web.route(page.method, prefix + page.path, _around(page.handler))
        for page in pages
        for prefix in ("", _PATTERN)
    ]


def _around(handler: Handler) -> Handler:
    async def handle(request: web.Request) -> web.StreamResponse:
        prefix = ""
        if name := request.match_info.pop("private_path", None):
            prefix = f"/s/{name}"
            plain_path = request.rel_url.raw_path.removeprefix(prefix)
            request = request.clone(
                rel_url=request.rel_url.with_path(plain_path, encoded=True, keep_query=True)
            )
        reply = await handler(request)

        cookie = reply.cookies.get(SESSION_COOKIE)
        if cookie is not None and cookie.value:
            # Never the path that the form was sent to, which another program could have chosen.
            prefix = f"/s/{secrets.token_hex(_RANDOM_BYTES)}" if _from_local_browser(request) else ""
        if prefix and isinstance(reply, web.Response):
            _move_under(prefix, reply)
        return reply

    return handle


def _from_local_browser(request: web.Request) -> bool:
    """Goes by the address that the browser shows, since a proxy may reach us on loopback too."""
    with suppress(ValueError):
        return is_loopback(request.headers.get(hdrs.ORIGIN, ""))
    return False


def _move_under(prefix: str, reply: web.Response) -> None:
    if (cookie := reply.cookies.get(SESSION_COOKIE)) is not None:
        cookie["path"] = prefix
        reply.headers.add(hdrs.SET_COOKIE, _FORGET_HOST_WIDE_COOKIE)
    if (location := reply.headers.get(hdrs.LOCATION, "")).startswith("/"):
        reply.headers[hdrs.LOCATION] = prefix + location
    if reply.content_type == "text/html" and isinstance(reply.body, bytes):
        reply.body = _PAGE_ADDRESS.sub(rb"\g<0>" + prefix.encode(), reply.body)
