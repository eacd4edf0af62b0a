"""Every page of the dashboard."""

from aiohttp import web

from shoplore_gateway.context import Gateway
from shoplore_gateway.dashboard import assets
from shoplore_gateway.dashboard.pages import entrance

_PAGES = [
    entrance.signin,
    entrance.signup,
    entrance.invite,
    entrance.reset,
    entrance.signout,
]


def routes(gateway: Gateway) -> list[web.RouteDef]:
    return [*assets.routes(), *(route for page in _PAGES for route in page.routes(gateway))]
