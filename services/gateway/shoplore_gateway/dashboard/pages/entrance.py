"""The ways in and out: signing in, signing up, an invite, a password reset, signing out."""

from aiohttp import web

from shoplore_gateway import doorway
from shoplore_gateway import operations as ops
from shoplore_gateway.accounts.models import SignedIn
from shoplore_gateway.dashboard.forms import Form
from shoplore_gateway.dashboard.page import Page
from shoplore_gateway.dashboard.visit import Visit, within_site

signin = Page("/signin", public=True)
signup = Page("/signup", public=True)
invite = Page("/invite/{token}", public=True)
reset = Page("/reset/{token}", public=True)
signout = Page("/signout", public=True)


@signin.view
async def show_signin(visit: Visit) -> web.Response:
    next_ = _next(visit)
    if visit.context.identified and not visit.form.fields:
        return visit.redirect(next_)
    open_to_all = visit.context.gateway.settings.signup == "open"
    return await visit.render(
        "signin.html", next=next_, held=visit.form.under("held"), open_to_all=open_to_all
    )


@signin.action
async def sign_in(visit: Visit) -> web.Response:
    signed_in = await ops.SIGN_IN(visit.context, visit.form.pick("email", "password"))
    next_ = _next(visit)
    if held := visit.form.under("held"):
        # The sign-in ran out under a form. Its fields came along, and are offered for sending again.
        reply = await visit.render("resume.html", next=next_, held=Form(held))
        doorway.start_session(visit.request, reply, visit.context.gateway.settings, signed_in.session)
        return reply
    return _enter(visit, signed_in, next_)


@signup.view
async def show_signup(visit: Visit) -> web.Response:
    if visit.context.identified:
        return visit.redirect("/")
    open_to_all = visit.context.gateway.settings.signup == "open"
    return await visit.render("signup.html", invite=None, allowed=open_to_all)


@invite.view
async def show_invite(visit: Visit) -> web.Response:
    offer = await ops.PREVIEW_INVITE(visit.context, dict(visit.request.match_info))
    if visit.context.identified and not offer.business:
        return visit.redirect("/", "That link is for making an account, and you have one already.")
    return await visit.render("signup.html", invite=offer, allowed=True)


@signup.action
@invite.action
async def sign_up(visit: Visit) -> web.Response:
    details = visit.form.pick("name", "email", "password") | {"invite": visit.request.match_info.get("token")}
    return _enter(visit, await ops.SIGN_UP(visit.context, details), _next(visit))


@invite.action
async def accept(visit: Visit) -> web.Response:
    joined = await ops.ACCEPT_INVITE(visit.context, dict(visit.request.match_info))
    return visit.redirect(f"/w/{joined.id}", "You have joined. Welcome.")


@reset.view
async def show_reset(visit: Visit) -> web.Response:
    return await visit.render("reset.html")


@reset.action
async def reset_password(visit: Visit) -> web.Response:
    signed_in = await ops.RESET_PASSWORD(
        visit.context, {**visit.request.match_info, "new": visit.form["new"]}
    )
    return _enter(visit, signed_in, "/")


@signout.view
async def show_signout(visit: Visit) -> web.Response:
    return visit.redirect("/")


@signout.action
async def sign_out(visit: Visit) -> web.Response:
    if visit.context.identified:
        await ops.SIGN_OUT(visit.context)
    return leave(visit, "You are signed out.")


def leave(visit: Visit, notice: str) -> web.Response:
    reply = visit.redirect("/signin", notice)
    reply.del_cookie(doorway.SESSION_COOKIE)
    return reply


def _next(visit: Visit) -> str:
    return within_site(visit.request.query.get("next", "/"))


def _enter(visit: Visit, signed_in: SignedIn, to: str) -> web.Response:
    reply = visit.redirect(to)
    doorway.start_session(visit.request, reply, visit.context.gateway.settings, signed_in.session)
    return reply
