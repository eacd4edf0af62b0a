"""Signing in, up and out, accepting an invite, and resetting a password."""

from contextlib import suppress
from datetime import timedelta
from uuid import UUID

from aiohttp import web
from cryptography.fernet import InvalidToken

from shoplore_common.errors import Refusal
from shoplore_common.i18n import _
from shoplore_gateway import operations, request_auth
from shoplore_gateway.actions import accounts
from shoplore_gateway.dashboard import forms
from shoplore_gateway.dashboard.controller import PageController
from shoplore_gateway.dashboard.forms import Form
from shoplore_gateway.dashboard.page_request import Outcome, PageRequest, local_path
from shoplore_gateway.domain.accounts import SignedIn
from shoplore_gateway.domain.second_factor import CodeNeeded

_HOLD_PASSWORD_FOR = timedelta(minutes=30)

signin = PageController("/signin", public=True)
signup = PageController("/signup", public=True)
invite = PageController("/invite/{token}", public=True)
forgot = PageController("/forgot", public=True)
reset = PageController("/reset/{token}", public=True)
signout = PageController("/signout", public=True)


@signin.view
async def show_signin(request: PageRequest) -> web.Response:
    if request.context.optional_principal and not request.form.fields:
        return request.redirect(_next(request))
    return await _render_signin(request, request.form["ticket"])


@signin.action
async def sign_in(request: PageRequest) -> web.Response:
    try:
        signed_in = await operations.accounts.SIGN_IN(request.context, request.form.pick("email", "password"))
    except CodeNeeded as needed:
        return await _render_signin(request, needed.ticket)
    return await _go_on(request, signed_in)


@signin.action
async def enter_code(request: PageRequest) -> web.Response:
    form = request.form
    if signed_in := await accounts.sign_in_with_ticket(request.context, form["ticket"], form["code"]):
        reply = await _go_on(request, signed_in)
        notice = _("That code has signed you in already. If you are signed out now, sign in again.")
        request.outcome = Outcome(notice=notice, made=str(signed_in.session_id))
        return reply
    request.notice = _("That took too long. Sign in again.")
    return await _render_signin(request, ticket="")


@signin.on_repeat(enter_code)
async def enter_code_again(request: PageRequest, outcome: Outcome) -> web.Response:
    """Gives the same session a new token, since a second tap drops the reply that held the cookie."""
    signed_in = await accounts.reissue_session(request.context, request.form["ticket"], UUID(outcome.made))
    return await _go_on(request, signed_in) if signed_in else request.redirect_as_before(outcome)


async def _render_signin(request: PageRequest, ticket: str) -> web.Response:
    """Asks for the password or, with the ticket that a right password earns, for the second factor's code."""
    return await request.render(
        "signin_code.html" if ticket else "signin.html",
        ticket=ticket,
        next=_next(request),
        held=request.form.with_prefix("held"),
        open_to_all=request.context.gateway.settings.signup == "open",
    )


async def _go_on(request: PageRequest, signed_in: SignedIn) -> web.Response:
    next_ = _next(request)
    if held := request.form.with_prefix("held"):
        # A form was sent after the session had expired. Offer its fields for sending again.
        reply = await request.render("resume.html", next=next_, held=Form(held))
        request_auth.start_session(request.http, reply, request.context.gateway.settings, signed_in.session)
        return reply
    return _start_session(request, signed_in, next_)


@signup.view
async def show_signup(request: PageRequest) -> web.Response:
    if request.context.optional_principal:
        return request.redirect("/")
    open_to_all = request.context.gateway.settings.signup == "open"
    return await request.render("signup.html", invite=None, allowed=open_to_all)


@invite.view
async def show_invite(request: PageRequest) -> web.Response:
    offer = await operations.members.PREVIEW_INVITE(request.context, dict(request.http.match_info))
    if request.context.optional_principal and not offer.business:
        return request.redirect("/", _("That link is for making an account, and you have one already."))
    return await request.render("signup.html", invite=offer, allowed=True)


@signup.action
@invite.action
async def sign_up(request: PageRequest) -> web.Response:
    forms.check_email("email", request.form["email"])
    details = request.form.pick("name", "email", "password") | {
        "invite": request.http.match_info.get("token")
    }
    reply = _start_session(
        request, await operations.accounts.SIGN_UP(request.context, details), _next(request)
    )
    request.outcome = Outcome("/signin", _("Your account is made."))
    return reply


@signup.on_repeat(sign_up)
@invite.on_repeat(sign_up)
async def sign_in_after_sign_up(request: PageRequest, outcome: Outcome) -> web.Response:
    """Signs in with the form's password, since a second tap drops the reply that held the cookie."""
    try:
        return await sign_in(request)
    except Refusal:
        return request.redirect_as_before(outcome)


@invite.action
async def accept(request: PageRequest) -> web.Response:
    joined = await operations.members.ACCEPT_INVITE(request.context, dict(request.http.match_info))
    return request.redirect(f"/w/{joined.id}", _("You have joined. Welcome."))


@invite.action
async def switch_account(request: PageRequest) -> web.Response:
    """Signs out, and comes back to the invite."""
    if request.context.optional_principal:
        await operations.accounts.SIGN_OUT(request.context)
    return end_session(request, _("You are signed out."), to=request.here)


@forgot.view
async def show_forgot(request: PageRequest) -> web.Response:
    mail_on = request.context.gateway.settings.mail_on
    return await request.render("forgot.html", mail_on=mail_on, asked="asked" in request.http.query)


@forgot.action
async def send_reset_link(request: PageRequest) -> web.Response:
    await operations.profile.FORGOT_PASSWORD(request.context, request.form.pick("email"))
    return request.redirect("/forgot?asked")


@reset.view
async def show_reset(request: PageRequest) -> web.Response:
    state = await accounts.reset_link_state(request.context, request.http.match_info["token"])
    held = ""
    if request.form.error("code") and not request.form.error("new"):
        # No page is sent a password back. Sealed, it need not be typed again after a wrong code.
        held = request.context.gateway.sealer.seal("new password", _new_password(request))
    return await request.render(
        "reset.html", works=state != "ended", needs_code=state == "needs_code", held=held
    )


@reset.action
async def reset_password(request: PageRequest) -> web.Response:
    signed_in = await operations.accounts.RESET_PASSWORD(
        request.context,
        {**request.http.match_info, "new": _new_password(request), "code": request.form["code"]},
    )
    reply = _start_session(request, signed_in, "/")
    request.outcome = Outcome("/signin", _("Your password is changed."))
    return reply


@signout.view
async def show_signout(request: PageRequest) -> web.Response:
    return request.redirect("/")


@signout.action
async def sign_out(request: PageRequest) -> web.Response:
    if request.context.optional_principal:
        await operations.accounts.SIGN_OUT(request.context)
    return end_session(request, _("You are signed out."))


def end_session(request: PageRequest, notice: str, *, to: str = "/signin") -> web.Response:
    reply = request.redirect(to, notice)
    reply.del_cookie(request_auth.SESSION_COOKIE)
    return reply


def _new_password(request: PageRequest) -> str:
    with suppress(InvalidToken):
        return request.context.gateway.sealer.unseal(
            "new password", request.form["heldPassword"], _HOLD_PASSWORD_FOR
        )
    return request.form["new"]


def _next(request: PageRequest) -> str:
    return local_path(request.http.query.get("next", "/"))


def _start_session(request: PageRequest, signed_in: SignedIn, to: str) -> web.Response:
    reply = request.redirect(to)
    # Do not store this redirect: a repeat needs a cookie of its own, and `to` may hold an invite's token.
    request.outcome = None
    request_auth.start_session(request.http, reply, request.context.gateway.settings, signed_in.session)
    return reply
