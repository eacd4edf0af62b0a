"""The first run: from a named business to a connected AI. Each step is done when its result exists."""

from aiohttp import web

from shoplore_gateway import operations as ops
from shoplore_gateway.dashboard.page import Page
from shoplore_gateway.dashboard.pages import business, connections, memory
from shoplore_gateway.dashboard.visit import Visit
from shoplore_gateway.policy import Permission as May

page = Page("/w/{workspace}/start")
page.action(business.save)
page.action(memory.turn_on)
page.action(connections.make_key)


@page.view
async def show(visit: Visit) -> web.Response:
    context = visit.context
    context.require(May.OWN)
    written, switch = await ops.READ_BUSINESS(context), await ops.READ_MEMORY(context)
    done = {"describe": not written.empty}
    if ops.READ_SOURCES.admits(context):
        done["interview"] = bool((await ops.READ_SOURCES(context)).interview.answers)
        done["memory"] = switch.state == "on"
    keys, connectors = await ops.LIST_KEYS(context), await ops.LIST_CONNECTORS(context)
    done["connect"] = bool(keys.keys or connectors.connectors)
    return await visit.render(
        "start.html",
        done=done,
        current=next((step for step in done if not done[step]), None),
        business=written,
        what=business.texts(written.sections)["what"][0],
        memory=switch,
    )
