"""Getting started: from a named business to a connected AI. A step is done when its result exists."""

from aiohttp import web

from shoplore_gateway import operations
from shoplore_gateway.dashboard import lookups
from shoplore_gateway.dashboard.controller import PageController
from shoplore_gateway.dashboard.page_request import PageRequest
from shoplore_gateway.dashboard.pages import business, connections, documents, memory, profile
from shoplore_gateway.domain.policy import Permission

page = PageController("/w/{workspace}/start")
page.action(business.save)
page.action(memory.turn_on)
page.action(documents.send)
page.action(connections.make_key)
page.action(profile.send_verification)


@page.view
async def show(request: PageRequest) -> web.Response:
    context = request.context
    context.require(Permission.OWN)
    written, switch = (
        await operations.business.READ_BUSINESS(context),
        await operations.memory_switch.READ_MEMORY(context),
    )
    done = {"describe": not written.empty}
    if operations.sources.READ_SOURCES.allows(context):
        done["memory"] = switch.state == "on"
        done["fill"] = done["memory"] and bool(
            (await operations.facts.LIST_FACTS(context, {"limit": 1})).facts
        )
    keys, connectors = (
        await operations.credentials.LIST_KEYS(context),
        await operations.credentials.LIST_CONNECTORS(context),
    )
    done["connect"] = bool(keys.keys or connectors.connectors)
    account = await operations.profile.READ_ACCOUNT(context)
    if account.mail_on:
        done["verify"] = account.email_verified
    return await request.render(
        "start.html",
        done=done,
        account=account,
        current=next((step for step in done if not done[step]), None),
        business=written,
        what=business.texts(written.sections)["what"][0],
        memory=switch,
        reads_sites=operations.business.DRAFT_FROM_SITE.allows(context),
        waiting=await lookups.waiting_imports(context) if done.get("memory") else [],
    )
