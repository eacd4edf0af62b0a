"""Which language a page is in: the account's choice, or a choice made in this browser, or the browser's."""

from collections.abc import Iterable
from datetime import timedelta

from aiohttp import hdrs, web
from aiohttp.typedefs import Handler

from shoplore_gateway import translation
from shoplore_gateway.actions import profile
from shoplore_gateway.runtime.context import Context

_COOKIE = "shoplore_language"
_COOKIE_LIFETIME = timedelta(days=365)


def routes(pages: Iterable[web.RouteDef]) -> list[web.RouteDef]:
    """Each route, answering in the browser's language until `follow_account` knows better."""
    return [web.route(page.method, page.path, _around(page.handler)) for page in pages]


async def follow_account(request: web.Request, context: Context) -> None:
    """Switches to the signed-in person's choice, and notes the language for their mail."""
    chosen = context.principal.language
    translation.switch_to(await _language_for(request, chosen))
    if request.method == hdrs.METH_GET and (chosen or hdrs.ACCEPT_LANGUAGE in request.headers):
        await profile.note_locale(context)


def chosen_in_browser(request: web.Request) -> str | None:
    return request.cookies.get(_COOKIE)


def keep_in_browser(reply: web.StreamResponse, code: str | None) -> None:
    """The cookie is for the pages that come before a sign-in."""
    if code:
        max_age = int(_COOKIE_LIFETIME.total_seconds())
        reply.set_cookie(_COOKIE, code, max_age=max_age, httponly=True, samesite="Lax")
    else:
        reply.del_cookie(_COOKIE)


def _around(handler: Handler) -> Handler:
    async def handle(request: web.Request) -> web.StreamResponse:
        with translation.speaking(await _language_for(request)):
            return await handler(request)

    return handle


async def _language_for(request: web.Request, chosen: str | None = None) -> translation.Language:
    wanted = request.headers.get(hdrs.ACCEPT_LANGUAGE, "")
    return await translation.load(translation.negotiate(wanted, chosen or chosen_in_browser(request)))
