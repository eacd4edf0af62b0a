"""Which language a page is in: the account's choice, or a choice made in this browser, or the browser's."""

from collections.abc import Iterable
from datetime import timedelta

from aiohttp import hdrs, web
from aiohttp.typedefs import Handler

from shoplore_gateway import translation
from shoplore_gateway.actions import profile
from shoplore_gateway.domain.policy import Principal
from shoplore_gateway.runtime.context import Context

_COOKIE = "shoplore_language"
_COOKIE_LIFETIME = timedelta(days=365)


def routes(pages: Iterable[web.RouteDef]) -> list[web.RouteDef]:
    """Each route, answering in the browser's language until `follow_account` knows better."""
    return [web.route(page.method, page.path, _around(page.handler)) for page in pages]


async def follow_account(request: web.Request, context: Context) -> None:
    """Switches to the signed-in person's choice, and notes the language for their mail."""
    person = context.principal
    translation.switch_to(await _language_for(request, person))
    if request.method == hdrs.METH_GET and (person.language or hdrs.ACCEPT_LANGUAGE in request.headers):
        await profile.note_locale(context)


def chosen(request: web.Request, person: Principal | None) -> str | None:
    """The language that was chosen for this account or in this browser, if any."""
    code = (person and person.language) or request.cookies.get(_COOKIE)
    return code if code in translation.LANGUAGES else None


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


async def _language_for(request: web.Request, person: Principal | None = None) -> translation.Language:
    wanted = request.headers.get(hdrs.ACCEPT_LANGUAGE, "")
    return await translation.load(translation.negotiate(wanted, chosen(request, person)))
