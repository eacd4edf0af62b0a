"""The addresses that lead somewhere else, and the page that makes a business."""

from aiohttp import web

from shoplore_common.errors import Refusal
from shoplore_gateway import operations as ops
from shoplore_gateway.accounts import places
from shoplore_gateway.dashboard.page import Page
from shoplore_gateway.dashboard.visit import Visit
from shoplore_gateway.policy import Permission as May

root = Page("/")
new = Page("/new")
business = Page("/w/{workspace}")
nowhere = Page("/w/{workspace}/{rest:.*}")

_REGIONS = ("Africa", "America", "Asia", "Atlantic", "Australia", "Europe", "Indian", "Pacific")
_COUNTRIES = [("", "Not set"), *sorted(places.COUNTRIES.items(), key=lambda country: country[1])]


@root.view
async def to_first_business(visit: Visit) -> web.Response:
    businesses = (await ops.ME(visit.context)).workspaces
    return visit.redirect(f"/w/{businesses[0].id}" if businesses else "/new")


@business.view
async def to_first_page(visit: Visit) -> web.Response:
    return visit.redirect(f"{visit.home}/{'internship' if visit.context.may(May.CHECK_IN) else 'business'}")


@nowhere.view
async def not_found(_visit: Visit) -> web.Response:
    raise Refusal.not_found("page")


@new.view
async def show_new(visit: Visit) -> web.Response:
    first = not (await ops.ME(visit.context)).workspaces
    return await visit.render("new.html", first=first, places=place_choices("UTC"))


@new.action
async def create(visit: Visit) -> web.Response:
    made = await ops.CREATE_WORKSPACE(visit.context, details(visit))
    return visit.redirect(f"/w/{made.id}/start")


def details(visit: Visit) -> dict[str, str | None]:
    form = visit.form
    return {"name": form["name"], "timezone": form["timezone"] or None, "country": form["country"] or None}


def place_choices(current_zone: str) -> dict[str, list[tuple[str, str]]]:
    """Zones go by their city, so that typing a city's first letters finds it."""
    zones = {zone for zone in places.TIME_ZONES if zone.startswith(_REGIONS)} | {"UTC", current_zone}
    cities = sorted(((zone, _city(zone)) for zone in zones), key=lambda choice: choice[1])
    return {"zones": cities, "countries": _COUNTRIES}


def _city(zone: str) -> str:
    *regions, city = zone.replace("_", " ").split("/")
    return f"{city} ({regions[0]})" if regions else city
