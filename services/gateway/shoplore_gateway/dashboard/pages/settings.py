"""The business's details and people, and the person's own account."""

from contextlib import suppress
from dataclasses import dataclass
from uuid import UUID

from aiohttp import web

from shoplore_common.contracts.base import as_id
from shoplore_common.contracts.webhooks import Webhook
from shoplore_common.errors import Refusal
from shoplore_common.i18n import _
from shoplore_gateway import operations
from shoplore_gateway.actions import members
from shoplore_gateway.dashboard import forms, locale_choices, lookups, times
from shoplore_gateway.dashboard.controller import PageController
from shoplore_gateway.dashboard.locale_choices import Locale
from shoplore_gateway.dashboard.page_request import PageRequest
from shoplore_gateway.dashboard.pages import auth
from shoplore_gateway.domain.accounts import Member
from shoplore_gateway.domain.credentials import Key
from shoplore_gateway.domain.policy import Permission

page = PageController("/w/{workspace}/settings")
member = PageController("/w/{workspace}/settings/members/{id}")
# For someone who belongs to no business, and so has no Settings.
account = PageController("/account")

_SHOWN_BEFORE = _(
    "That invite link was made already, and is shown only once. "
    "If you did not copy it, cancel it and make another."
)


@dataclass(frozen=True)
class _Made:
    """What ends when its maker stops being an owner or admin."""

    keys: list[Key]
    # None while activity-log is down, which must not keep anyone from removing a member.
    webhooks: list[Webhook] | None


@page.view
async def show(request: PageRequest) -> web.Response:
    context = request.context
    business, manages = context.workspace, context.may(Permission.MANAGE)
    return await request.render(
        "settings.html",
        account=await operations.profile.READ_ACCOUNT(context),
        affected=await members.affected_by_closing(context),
        choices=locale_choices.around(Locale(business.timezone, business.country, business.language)),
        made=await _made_by(request, context.actor.id) if manages else None,
        members=await operations.members.LIST_MEMBERS(context, request.paging("members"))
        if manages
        else None,
        invites=await operations.members.LIST_INVITES(context, request.paging("invites"))
        if manages
        else None,
    )


@page.action
async def save_details(request: PageRequest) -> web.Response:
    operations.workspaces.UPDATE_WORKSPACE.authorize(request.context)
    saved = await operations.workspaces.READ_WORKSPACE(request.context)
    changes = request.form.changes(saved.model_dump(exclude={"id"}))
    await operations.workspaces.UPDATE_WORKSPACE(
        request.context, {name: value if name == "name" else value or None for name, value in changes.items()}
    )
    return request.redirect_back(_("Saved.") if changes else _("Nothing was changed."))


@page.action
async def invite(request: PageRequest) -> web.Response:
    role = request.form["role"]
    # The form hides the end date for other roles, so whatever it holds is dropped.
    ends = times.end_of(request.context, "endsAt", request.form["endsAt"]) if role == "intern" else None
    if email := request.form["email"].strip():
        forms.check_email("email", email)
    made = await operations.members.CREATE_INVITE(
        request.context, {"role": role, "endsAt": ends, "email": email or None}
    )
    return await request.show_secret("invited.html", _SHOWN_BEFORE, at="people", invite=made)


@page.action
async def cancel_invite(request: PageRequest) -> web.Response:
    await operations.members.CANCEL_INVITE(request.context, request.form.pick("id"))
    return request.redirect_back(_("That invite link no longer works."), at="people")


@page.action
async def leave(request: PageRequest) -> web.Response:
    await operations.workspaces.LEAVE_WORKSPACE(request.context, _kept(request))
    return request.redirect("/", _("You have left that business."))


@page.action
async def delete_business(request: PageRequest) -> web.Response:
    await operations.workspaces.DELETE_WORKSPACE(
        request.context, {"confirm": request.form["confirm"].strip()}
    )
    return request.redirect("/", _("That business is deleted."))


@member.view
async def show_member(request: PageRequest) -> web.Response:
    shown = await _member(request)
    return await request.render("member.html", member=shown, made=await _made_by(request, shown.id))


@member.action
async def change_role(request: PageRequest) -> web.Response:
    context, form, saved = request.context, request.form, await _member(request)
    changes = form.changes({"role": saved.role, "endsAt": times.day_of(context, saved.ends_at)})
    role = changes.get("role", saved.role)
    if saved.id == context.actor.id and saved.role == "owner" != role and "stepDown" not in form:
        raise Refusal.of_field("stepDown", _("Tick this to confirm that you are stepping down."))

    arguments: dict[str, object] = {"role": role} if "role" in changes else {}
    if role == "intern" and "endsAt" in changes:
        arguments["endsAt"] = times.end_of(context, "endsAt", changes["endsAt"])
    if not arguments:
        return request.redirect(f"{request.home}/settings#people", _("Nothing was changed."))
    await operations.members.UPDATE_MEMBER(context, {"id": saved.id, **arguments, **_kept(request)})
    return request.redirect(f"{request.home}/settings#people", _("Saved."))


@member.action
async def remove(request: PageRequest) -> web.Response:
    who = as_id(request.http.match_info["id"])
    if who == request.context.actor.id:
        raise Refusal("conflict", _("To remove yourself, leave the business, under Settings."))
    await operations.members.REMOVE_MEMBER(request.context, {"id": who, **_kept(request)})
    return request.redirect(f"{request.home}/settings#people", _("Removed."))


@account.view
async def show_account(request: PageRequest) -> web.Response:
    return await request.render(
        "account.html",
        me=await operations.accounts.ME(request.context),
        affected=await members.affected_by_closing(request.context),
    )


@page.action
@account.action
async def change_password(request: PageRequest) -> web.Response:
    await operations.accounts.CHANGE_PASSWORD(request.context, request.form.pick("current", "new"))
    return request.redirect_back(_("Your password is changed, and you are signed out everywhere else."))


@page.action
@account.action
async def close_account(request: PageRequest) -> web.Response:
    await operations.accounts.CLOSE_ACCOUNT(
        request.context, {"password": request.form["password"], "confirm": request.form["confirm"].strip()}
    )
    return auth.end_session(request, _("Your account is closed."))


async def _member(request: PageRequest) -> Member:
    listing, id_ = operations.members.LIST_MEMBERS, request.http.match_info["id"]
    found: Member = await lookups.get_listed(request.context, listing, "members", id_)
    return found


async def _made_by(request: PageRequest, maker: UUID) -> _Made:
    keys = await lookups.all_pages(request.context, operations.credentials.LIST_KEYS, "keys")
    keys = [
        key for key in keys if key.made_by and key.made_by.id == maker and not times.is_past(key.expires_at)
    ]
    with suppress(Refusal):
        webhooks = (await operations.webhooks.LIST_WEBHOOKS(request.context)).webhooks
        return _Made(keys, [each for each in webhooks if each.made_by and each.made_by.id == maker])
    return _Made(keys, None)


def _kept(request: PageRequest) -> dict[str, list[str]]:
    return {name: request.form.get_all(name) for name in ("keepKeys", "keepWebhooks")}
