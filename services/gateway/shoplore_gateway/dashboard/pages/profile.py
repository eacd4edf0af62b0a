"""A person's name, email address and digest, and the pages that a mail's links open."""

from aiohttp import hdrs, web

from shoplore_common.errors import Refusal
from shoplore_common.i18n import _
from shoplore_gateway import operations, request_auth
from shoplore_gateway.actions import digests, profile
from shoplore_gateway.dashboard import forms
from shoplore_gateway.dashboard.controller import PageController
from shoplore_gateway.dashboard.page_request import PageRequest
from shoplore_gateway.domain.policy import Permission
from shoplore_gateway.runtime.context import Gateway

page = PageController("/w/{workspace}/settings/profile")
# The same page, for someone who has no business that they can open.
alone = PageController("/account/profile")
verify = PageController("/verify/{token}", public=True)


@page.view
@alone.view
async def show(request: PageRequest) -> web.Response:
    context = request.context
    gets_digest = "workspace" in request.http.match_info and context.may(Permission.MANAGE)
    return await request.render(
        "profile.html",
        account=await operations.profile.READ_ACCOUNT(context),
        digest=await operations.profile.READ_DIGEST(context) if gets_digest else None,
    )


@page.action
@alone.action
async def change_name(request: PageRequest) -> web.Response:
    if changes := request.form.changes({"name": request.context.principal.name}):
        await operations.profile.CHANGE_NAME(request.context, changes)
    return request.redirect_back(_("Saved.") if changes else _("Nothing was changed."))


@page.action
@alone.action
async def change_email(request: PageRequest) -> web.Response:
    forms.check_email("email", request.form["email"])
    await operations.profile.CHANGE_EMAIL(request.context, request.form.pick("email", "password"))
    return request.redirect_back(_("A link is on its way to the new address. Open it to finish."), at="email")


@page.action
@alone.action
async def keep_email(request: PageRequest) -> web.Response:
    await operations.profile.CANCEL_EMAIL_CHANGE(request.context)
    return request.redirect_back(_("Your address stays as it is."), at="email")


@page.action
@alone.action
async def send_verification(request: PageRequest) -> web.Response:
    await operations.profile.SEND_VERIFICATION(request.context)
    return request.redirect_back(_("A link is on its way. Open it to finish."), at="email")


@page.action
async def save_digest(request: PageRequest) -> web.Response:
    saved = await operations.profile.READ_DIGEST(request.context)
    if changes := request.form.changes({"frequency": saved.frequency}):
        await operations.profile.UPDATE_DIGEST(request.context, changes)
    return request.redirect_back(_("Saved.") if changes else _("Nothing was changed."), at="digest")


@verify.view
async def show_verify(request: PageRequest) -> web.Response:
    """Asks first, since mail scanners open links too."""
    address = await profile.find_address_to_verify(request.context, request.http.match_info["token"])
    return await request.render("verify.html", address=address)


@verify.action
async def verify_email(request: PageRequest) -> web.Response:
    await operations.profile.VERIFY_EMAIL(request.context, dict(request.http.match_info))
    return request.redirect(
        "/account/profile" if request.context.optional_principal else "/signin",
        _("Your address is verified."),
    )


def unsubscribe_routes(gateway: Gateway) -> list[web.RouteDef]:
    """GET asks, and any POST unsubscribes: a mail program's one click (RFC 8058) sends no form of ours."""

    async def handle(http_request: web.Request) -> web.Response:
        request = PageRequest(http_request, request_auth.anonymous(gateway, http_request), _show_unsubscribe)
        token = http_request.match_info["token"]
        try:
            digests.subscriber_of(gateway, token)
            if http_request.method == hdrs.METH_POST:
                await digests.unsubscribe(gateway, token)
        except Refusal as refusal:
            request.form.refusal = refusal
        return await _show_unsubscribe(request)

    return [web.get("/unsubscribe/{token}", handle), web.post("/unsubscribe/{token}", handle)]


async def _show_unsubscribe(request: PageRequest) -> web.Response:
    return await request.render("unsubscribe.html", done=request.http.method == hdrs.METH_POST)
