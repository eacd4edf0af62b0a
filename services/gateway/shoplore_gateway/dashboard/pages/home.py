"""The addresses that only redirect, and the page that makes a business."""

from http import HTTPStatus

from aiohttp import web

from shoplore_common.errors import Refusal
from shoplore_common.i18n import _
from shoplore_gateway import operations
from shoplore_gateway.actions import members
from shoplore_gateway.dashboard import locale_choices, messages
from shoplore_gateway.dashboard.controller import PageController
from shoplore_gateway.dashboard.page_request import Outcome, PageRequest
from shoplore_gateway.domain.accounts import WorkspaceDetails
from shoplore_gateway.domain.policy import Permission
from shoplore_gateway.domain.web import addresses

root = PageController("/")
new = PageController("/new")
business = PageController("/w/{workspace}")
fallback = PageController("/w/{workspace}/{rest:.*}")


@root.view
async def to_first_business(request: PageRequest) -> web.Response:
    if businesses := (await operations.accounts.ME(request.context)).workspaces:
        return request.redirect(f"/w/{businesses[0].id}")
    departures = await members.list_departures(request.context)
    if departures and departures[0].reason != "left":
        return await request.render("former_member.html", message=messages.departure(departures[0]))
    return request.redirect("/new")


@business.view
async def to_first_page(request: PageRequest) -> web.Response:
    first = "internship" if request.context.may(Permission.CHECK_IN) else "business"
    return request.redirect(f"{request.home}/{first}")


@fallback.view
async def not_found(_request: PageRequest) -> web.Response:
    raise Refusal.not_found("page", shown=_("There is no such page."))


@new.view
async def show_new(request: PageRequest) -> web.Response:
    first = not (await operations.accounts.ME(request.context)).workspaces
    choices = locale_choices.around(locale_choices.suggested(request.http, request.context.principal))
    reads_sites = request.context.gateway.settings.facts == "on"
    return await request.render("new.html", first=first, choices=choices, reads_sites=reads_sites)


@new.action
async def create(request: PageRequest) -> web.Response:
    """A business that gives only its website is called after the host, until the draft has its name."""
    if not (url := request.form["url"].strip()):
        made = await create_from_form(request)
        return request.redirect(f"/w/{made.id}/start")
    host = addresses.name_for(addresses.parse(url))
    is_unnamed = not request.form["name"].strip()
    made = await create_from_form(request, name=host if is_unnamed else "")
    to = f"/w/{made.id}/business/website?start=1{'&unnamed=1' if is_unnamed else ''}"
    return _with_the_form(request, request.redirect(to))


@new.on_repeat(create)
async def create_again(request: PageRequest, outcome: Outcome) -> web.Response:
    return _with_the_form(request, request.redirect_as_before(outcome))


def _with_the_form(request: PageRequest, redirect: web.Response) -> web.Response:
    """Has the browser send the address on. In a link, any site could make Shoplore fetch one."""
    if request.form["url"].strip():
        redirect.set_status(HTTPStatus.TEMPORARY_REDIRECT)
    return redirect


async def create_from_form(request: PageRequest, name: str = "") -> WorkspaceDetails:
    locale = {field: request.form[field] or None for field in ("timezone", "country", "language")}
    details = {"name": name or request.form["name"]} | locale
    return await operations.workspaces.CREATE_WORKSPACE(request.context, details)
