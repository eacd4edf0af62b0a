"""A person's second factor and sign-ins, and whether the business requires a second factor."""

import segno
from aiohttp import web
from markupsafe import Markup

from shoplore_common.i18n import _
from shoplore_gateway import operations
from shoplore_gateway.actions import second_factor
from shoplore_gateway.dashboard.controller import PageController
from shoplore_gateway.dashboard.page_request import Outcome, PageRequest
from shoplore_gateway.domain.policy import Permission
from shoplore_gateway.domain.second_factor import RecoveryCodes

page = PageController("/w/{workspace}/settings/security")
# The same page, for someone who has no business, or whose business waits for their second factor.
alone = PageController("/account/security")


@page.view
@alone.view
async def show(request: PageRequest) -> web.Response:
    context, security = request.context, operations.security
    manages = "workspace" in request.http.match_info and context.may(Permission.MANAGE)
    setup = await second_factor.find_setup(context)
    return await request.render(
        "security.html",
        account=await operations.profile.READ_ACCOUNT(context),
        businesses=(await operations.accounts.ME(context)).workspaces,
        setup=setup,
        qr_code=_qr_code(setup.uri) if setup else None,
        sign_ins=await security.LIST_SIGN_INS(context, request.paging()),
        requirement=await security.READ_SECOND_FACTOR_REQUIREMENT(context) if manages else None,
    )


@page.action
@alone.action
async def start(request: PageRequest) -> web.Response:
    await operations.security.START_SECOND_FACTOR(request.context, request.form.pick("password"))
    return request.redirect_back(at="second-factor")


@page.action
@alone.action
async def confirm(request: PageRequest) -> web.Response:
    made = await operations.security.CONFIRM_SECOND_FACTOR(request.context, request.form.pick("code"))
    request.notice = _("Your second factor is on, and you are signed out everywhere else.")
    return await _show_recovery_codes(request, made)


@page.action
@alone.action
async def replace_recovery_codes(request: PageRequest) -> web.Response:
    proof = request.form.pick("password", "code")
    return await _show_recovery_codes(
        request, await operations.security.REPLACE_RECOVERY_CODES(request.context, proof)
    )


@page.action
@alone.action
async def remove(request: PageRequest) -> web.Response:
    await operations.security.REMOVE_SECOND_FACTOR(request.context, request.form.pick("password", "code"))
    account = await operations.profile.READ_ACCOUNT(request.context)
    # A business that requires one is closed to them now, and this page under it too.
    to = alone.path if account.second_factor_required_by else request.here
    return request.redirect(to, _("Your second factor is removed."))


@page.action
@alone.action
async def end_sign_in(request: PageRequest) -> web.Response:
    await operations.security.END_SIGN_IN(request.context, request.form.pick("id"))
    return request.redirect_back(_("That sign-in has ended."), at="sign-ins")


@page.action
@alone.action
async def end_others(request: PageRequest) -> web.Response:
    await operations.security.END_OTHER_SIGN_INS(request.context)
    return request.redirect_back(_("You are signed out everywhere else."), at="sign-ins")


@page.action
async def set_requirement(request: PageRequest) -> web.Response:
    required = request.form["required"] == "yes"
    await operations.security.SET_SECOND_FACTOR_REQUIREMENT(request.context, {"required": required})
    notice = _("Owners and admins now need a second factor.") if required else _("It is no longer required.")
    return request.redirect_back(notice, at="requirement")


async def _show_recovery_codes(request: PageRequest, made: RecoveryCodes) -> web.Response:
    notice = _("Your recovery codes are shown only once. If you did not save them, get new ones.")
    request.outcome = Outcome("#second-factor", notice)
    return await request.render("recovery_codes.html", codes=made.recovery_codes)


def _qr_code(uri: str) -> Markup:
    """Black on white in dark mode too, since some cameras cannot read it the other way round."""
    return Markup(segno.make_qr(uri).svg_inline(scale=4, dark="#000", light="#fff"))
