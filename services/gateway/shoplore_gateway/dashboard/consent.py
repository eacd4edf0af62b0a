"""OAuth's authorization endpoint: a member decides whether an AI client may connect, and to what.

Its forms post back to the same address, so the client's request is checked afresh with every answer.
"""

from collections.abc import Awaitable, Callable
from functools import wraps
from uuid import UUID

from aiohttp import web

from shoplore_common.errors import Refusal
from shoplore_common.i18n import _
from shoplore_gateway import operations, request_auth
from shoplore_gateway.actions.oauth import authorize, clients
from shoplore_gateway.actions.oauth.authorize import AuthorizationRequest, RedirectTarget
from shoplore_gateway.dashboard import locale_choices
from shoplore_gateway.dashboard.controller import Handler, PageController
from shoplore_gateway.dashboard.page_request import Outcome, PageRequest
from shoplore_gateway.dashboard.pages import home
from shoplore_gateway.domain.oauth.issuer import AUTHORIZE, Issuer
from shoplore_gateway.domain.oauth.protocol import OAuthError, Parameters
from shoplore_gateway.runtime.context import Context

# Not resumable: only this page's CSP lets a form lead to the client, so a new sign-in shows it afresh.
page = PageController(AUTHORIZE, resumable=False)


def _with_authorization_request(
    handler: Callable[[PageRequest, AuthorizationRequest], Awaitable[web.Response]],
) -> Handler:
    @wraps(handler)
    async def check_first(request: PageRequest) -> web.Response:
        issuer = Issuer.for_host(request.http.host, request.context.gateway.settings.origin)
        parameters = Parameters(request.http.query.items())
        target = None
        try:
            target = await authorize.find_redirect_target(request.context, issuer, parameters)
            authorization = authorize.parse_request(target, parameters)
        except OAuthError as error:
            return await _show_error(request, target, error)
        return await handler(request, authorization)

    return check_first


@page.view
@_with_authorization_request
async def show(request: PageRequest, authorization: AuthorizationRequest) -> web.Response:
    me = await operations.accounts.ME(request.context)
    redirect = authorization.target.redirect
    return await request.render(
        "consent.html",
        # CSP's form-action also applies to every redirect after a form, the client's own ones included.
        form_action=["*", f"{redirect.uri.partition(':')[0]}:"],
        error=None,
        me=me,
        existing=await authorize.find_existing(request.context, authorization),
        suggested=await authorize.suggest_consent(request.context, authorization),
        choices=locale_choices.around(locale_choices.suggested(request.http, request.context.principal)),
        client=authorization.target.client,
        publisher=clients.publisher(authorization.target.client),
        redirect=redirect,
        wants_to_write=authorization.max_access == "full",
        has_facts=request.context.gateway.settings.facts == "on",
    )


@page.action
@_with_authorization_request
async def allow(request: PageRequest, authorization: AuthorizationRequest) -> web.Response:
    form = request.form
    member = await _member(request)
    choices = {
        "write": form["access"] == "full",
        "facts": form["facts"] == "yes",
        "sees": form["sees"] or "team",
        "trusted": form["trusted"] == "yes",
        "endOlder": form["endOlder"] == "yes",
    }
    allowed = await authorize.allow(member, authorization, authorize.Consent.parse(choices))
    request.outcome = Outcome(made=str(allowed.connector))
    return request.see_other(allowed.redirect_to)


@page.on_repeat(allow)
async def allow_again(request: PageRequest, outcome: Outcome) -> web.StreamResponse:
    """Gives the same connector a new code, since a second tap drops the reply that held the first one."""

    @_with_authorization_request
    async def reissue(request: PageRequest, authorization: AuthorizationRequest) -> web.Response:
        member = await _member(request)
        if to := await authorize.reissue_code(member, authorization, UUID(outcome.made)):
            return request.see_other(to)
        notice = _("You allowed that already. If the app is not listed here, connect it again.")
        return request.redirect(f"/w/{member.workspace.id}/connections", notice)

    return await reissue(request)


@page.action
@_with_authorization_request
async def deny(request: PageRequest, authorization: AuthorizationRequest) -> web.Response:
    return request.see_other(authorize.deny(authorization))


@page.action
async def create_business(request: PageRequest) -> web.Response:
    await home.create_from_form(request)
    return request.redirect_back()


async def _member(request: PageRequest) -> Context:
    """Authenticates the person as a member of the business that they chose."""
    if not (workspace := request.form["workspace"]):
        raise Refusal.of_field("workspace", _("Choose the business that this app may use."))
    return await request_auth.from_session_cookie(request.context.gateway, request.http, workspace)


async def _show_error(request: PageRequest, target: RedirectTarget | None, error: OAuthError) -> web.Response:
    # Anyone can register any site as a client, so redirecting an error there would be an open redirect.
    if target and target.redirect.kind == "loopback":
        return request.see_other(target.with_error(error))
    reply = await request.render("consent.html", error=error, target=target)
    reply.set_status(400)
    return reply
