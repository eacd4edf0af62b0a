"""The business's details and people, and the person's own account."""

from aiohttp import web

from shoplore_common.contracts.base import as_id
from shoplore_common.errors import Refusal
from shoplore_gateway import operations as ops
from shoplore_gateway.credentials.models import Key
from shoplore_gateway.dashboard import lookups, times, wording
from shoplore_gateway.dashboard.page import Page
from shoplore_gateway.dashboard.pages import entrance, home
from shoplore_gateway.dashboard.visit import Visit
from shoplore_gateway.policy import Permission as May

page = Page("/w/{workspace}/settings")
member = Page("/w/{workspace}/settings/members/{id}")
# For someone who belongs to no business, and so has no Settings.
account = Page("/account")


@page.view
async def show(visit: Visit) -> web.Response:
    context = visit.context
    manages = context.may(May.MANAGE)
    return await visit.render(
        "settings.html",
        me=await ops.ME(context),
        places=home.place_choices(context.workspace.timezone),
        members=await ops.LIST_MEMBERS(context, visit.paging("members")) if manages else None,
        invites=await ops.LIST_INVITES(context, visit.paging("invites")) if manages else None,
    )


@page.action
async def save_details(visit: Visit) -> web.Response:
    await ops.UPDATE_WORKSPACE(visit.context, home.details(visit))
    return visit.done("Saved.")


@page.action
async def invite(visit: Visit) -> web.Response:
    return await visit.render("invited.html", invite=await ops.CREATE_INVITE(visit.context, _terms(visit)))


@page.action
async def cancel_invite(visit: Visit) -> web.Response:
    await ops.CANCEL_INVITE(visit.context, visit.form.pick("id"))
    return visit.done("That invite link no longer works.", at="people")


@page.action
async def leave(visit: Visit) -> web.Response:
    await ops.LEAVE_WORKSPACE(visit.context)
    return visit.redirect("/", "You have left that business.")


@page.action
async def delete_business(visit: Visit) -> web.Response:
    await ops.DELETE_WORKSPACE(visit.context, {"confirm": visit.form["confirm"].strip()})
    return visit.redirect("/", "That business is deleted.")


@member.view
async def show_member(visit: Visit) -> web.Response:
    wanted = as_id(visit.request.match_info["id"])
    for each in await lookups.every(visit.context, ops.LIST_MEMBERS, "members"):
        if each.id == wanted:
            return await visit.render("member.html", member=each, keys=await _keys_made(visit))
    raise Refusal.not_found("member")


@member.action
async def change_role(visit: Visit) -> web.Response:
    await ops.UPDATE_MEMBER(visit.context, {"id": visit.request.match_info["id"]} | _terms(visit))
    return visit.redirect(f"{visit.home}/settings#people", "Saved.")


@member.action
async def remove(visit: Visit) -> web.Response:
    context, who = visit.context, as_id(visit.request.match_info["id"])
    if who == context.actor.id:
        raise Refusal("conflict", "To remove yourself, leave the business, under Settings.")
    chosen = [key for key in await _keys_made(visit) if str(key.id) in visit.form.every("revoke")]
    # The member goes first: if that is refused, their keys must still work.
    await ops.REMOVE_MEMBER(context, {"id": who})
    for key in chosen:
        await ops.REVOKE_KEY(context, {"id": key.id})
    revoked = f", and {wording.counted(len(chosen), 'key')} revoked" if chosen else ""
    return visit.redirect(f"{visit.home}/settings#people", f"Removed{revoked}.")


@account.view
async def show_account(visit: Visit) -> web.Response:
    return await visit.render("account.html", me=await ops.ME(visit.context))


@page.action
@account.action
async def change_password(visit: Visit) -> web.Response:
    await ops.CHANGE_PASSWORD(visit.context, visit.form.pick("current", "new"))
    return visit.done("Your password is changed, and you are signed out everywhere else.")


@page.action
@account.action
async def close_account(visit: Visit) -> web.Response:
    await ops.CLOSE_ACCOUNT(
        visit.context, {"password": visit.form["password"], "confirm": visit.form["confirm"].strip()}
    )
    return entrance.leave(visit, "Your account is closed.")


def _terms(visit: Visit) -> dict[str, object]:
    """The end date is an intern's. For another role the form hides it, and whatever it held is dropped."""
    role = visit.form["role"]
    ends = visit.form["endsAt"] if role == "intern" else ""
    return {"role": role, "endsAt": times.end_of(visit.context, "endsAt", ends)}


async def _keys_made(visit: Visit) -> list[Key]:
    maker = as_id(visit.request.match_info["id"])
    keys = await lookups.every(visit.context, ops.LIST_KEYS, "keys")
    return [key for key in keys if key.made_by and key.made_by.id == maker]
