"""The intern's home: their agent tokens, and the weekly check-in."""

from aiohttp import web

from shoplore_gateway import operations as ops
from shoplore_gateway.dashboard import replacing, wording
from shoplore_gateway.dashboard.page import Page
from shoplore_gateway.dashboard.pages import agents
from shoplore_gateway.dashboard.visit import Visit
from shoplore_gateway.policy import Permission as May

page = Page("/w/{workspace}/internship")
page.action(agents.make_token)
page.action(agents.revoke_token)


@page.view
async def show(visit: Visit) -> web.Response:
    context = visit.context
    context.require(May.CHECK_IN)
    if not ops.CHECK_IN.admits(context):
        return await visit.render("waiting.html", title="Internship", memory=await ops.READ_MEMORY(context))
    recent = await ops.LIST_FACTS(context, {"source": "checkin", "addedBy": context.actor.id, "limit": 10})
    tokens = await ops.LIST_AGENT_TOKENS(context, visit.paging("agents"))
    return await visit.render("internship.html", recent=recent.facts, tokens=tokens)


@page.action
async def check_in(visit: Visit) -> web.Response:
    saved = await replacing.save(visit, ops.CHECK_IN, visit.form.pick("text"))
    notice = (
        f"Check-in saved as {wording.counted(len(saved.facts), 'fact')}.{wording.replaced(saved.redacted)}"
    )
    if saved.superseded:
        notice += f" We left out {wording.counted(saved.superseded, 'line')} that the owner took back."
    return visit.done(notice)
