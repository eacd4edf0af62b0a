"""OAuth's authorization endpoint: a member decides whether an AI client may connect, and to what.

Its forms post back to the same address, so the client's request is checked afresh with every answer.
"""

from collections.abc import Awaitable, Callable
from functools import wraps

from aiohttp import hdrs, web

from shoplore_common.errors import Refusal
from shoplore_gateway import doorway
from shoplore_gateway import operations as ops
from shoplore_gateway.dashboard.page import Handler, Page
from shoplore_gateway.dashboard.visit import Visit
from shoplore_gateway.oauth import authorizing, clients
from shoplore_gateway.oauth.authorizing import Asked, WayBack
from shoplore_gateway.oauth.issuer import AUTHORIZE, Issuer
from shoplore_gateway.oauth.protocol import OAuthError, Parameters

# No other page may send a form on to the client, so after a new sign-in this one is shown afresh.
page = Page(AUTHORIZE, resumable=False)


def _checked(handler: Callable[[Visit, Asked], Awaitable[web.Response]]) -> Handler:
    @wraps(handler)
    async def check_first(visit: Visit) -> web.Response:
        issuer = Issuer.reached_at(visit.request.host, visit.context.gateway.settings.origin)
        parameters = Parameters(visit.request.query.items())
        back = None
        try:
            back = await authorizing.way_back(visit.context, issuer, parameters)
            asked = authorizing.read(back, parameters)
        except OAuthError as error:
            return await _turn_away(visit, back, error)
        return await handler(visit, asked)

    return check_first


@page.view
@_checked
async def show(visit: Visit, asked: Asked) -> web.Response:
    me = await ops.ME(visit.context)
    redirect = asked.back.redirect
    return await visit.render(
        "consent.html",
        # A browser holds every redirect after a form to this rule, the client's own onward ones included.
        form_action=["*", f"{redirect.uri.partition(':')[0]}:"],
        error=None,
        me=me,
        client=asked.back.client,
        publisher=clients.publisher(asked.back.client),
        redirect=redirect,
        wants_to_write=asked.most_access == "full",
        has_facts=visit.context.gateway.settings.facts == "on",
    )


@page.action
@_checked
async def allow(visit: Visit, asked: Asked) -> web.Response:
    form = visit.form
    if not form["workspace"]:
        raise Refusal.of_field("workspace", "Choose the business that this app may use.")
    member = await doorway.as_person(visit.context.gateway, visit.request, form["workspace"])
    write, facts = form["access"] == "full", form["facts"] == "yes"
    return _leave(await authorizing.allow(member, asked, write=write, facts=facts))


@page.action
@_checked
async def deny(_visit: Visit, asked: Asked) -> web.Response:
    return _leave(authorizing.deny(asked))


@page.action
async def create_business(visit: Visit) -> web.Response:
    await ops.CREATE_WORKSPACE(visit.context, visit.form.pick("name"))
    return visit.done()


async def _turn_away(visit: Visit, back: WayBack | None, error: OAuthError) -> web.Response:
    # Anyone can register any site, so a faulty request must not carry a person there without a click.
    if back and back.redirect.kind == "loopback":
        return _leave(back.with_error(error))
    reply = await visit.render("consent.html", error=error, back=back)
    reply.set_status(400)
    return reply


def _leave(to: str) -> web.Response:
    return web.Response(status=303, headers={hdrs.LOCATION: to})
