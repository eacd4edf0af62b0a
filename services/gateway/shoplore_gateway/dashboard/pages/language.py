"""Choosing the dashboard's language, signed in or not."""

from aiohttp import web

from shoplore_gateway.actions import profile
from shoplore_gateway.dashboard import reader_language
from shoplore_gateway.dashboard.controller import PageController
from shoplore_gateway.dashboard.page_request import PageRequest, local_path
from shoplore_gateway.translation import LANGUAGES

page = PageController("/language", public=True)


@page.view
async def show(request: PageRequest) -> web.Response:
    chosen = reader_language.chosen(request.http, request.context.optional_principal)
    return await request.render("language.html", languages=LANGUAGES, chosen=chosen, back=_way_back(request))


@page.action
async def choose(request: PageRequest) -> web.Response:
    code = request.form["language"] if request.form["language"] in LANGUAGES else None
    if request.context.optional_principal:
        await profile.choose_language(request.context, code)
    reply = request.redirect(_way_back(request))
    reader_language.keep_in_browser(reply, code)
    return reply


def _way_back(request: PageRequest) -> str:
    return local_path(request.http.query.get("next", "/"))
