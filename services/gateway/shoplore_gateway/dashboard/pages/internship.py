"""The intern's home: their agent tokens, and the weekly check-in."""

from aiohttp import web

from shoplore_gateway import operations
from shoplore_gateway.dashboard import messages, redaction_preview
from shoplore_gateway.dashboard.controller import PageController
from shoplore_gateway.dashboard.page_request import PageRequest
from shoplore_gateway.dashboard.pages import agents
from shoplore_gateway.domain.policy import Permission

page = PageController("/w/{workspace}/internship")
page.action(agents.make_token)
page.action(agents.revoke_token)


@page.view
async def show(request: PageRequest) -> web.Response:
    context = request.context
    context.require(Permission.CHECK_IN)
    if not operations.facts.CHECK_IN.allows(context):
        return await request.render(
            "waiting.html", title="Internship", memory=await operations.memory_switch.READ_MEMORY(context)
        )
    recent = await operations.facts.LIST_FACTS(
        context, {"source": "checkin", "addedBy": context.actor.id, "limit": 10}
    )
    tokens = await operations.credentials.LIST_AGENT_TOKENS(context, request.paging("agents"))
    return await request.render("internship.html", recent=recent.facts, tokens=tokens)


@page.action
async def check_in(request: PageRequest) -> web.Response:
    saved = await redaction_preview.save(request, operations.facts.CHECK_IN, request.form.pick("text"))
    known = len(saved.facts) - saved.added
    notice = (
        f"Check-in saved as {messages.pluralize(saved.added, 'fact')}."
        if saved.added
        else "Nothing new was added."
    )
    if known:
        notice += f" The memory already had {messages.pluralize(known, 'line')}."
    notice = f"{notice} {messages.replaced(saved.redacted)}".strip()
    if saved.superseded:
        notice += f" We left out {messages.pluralize(saved.superseded, 'line')} that the owner took back."
    return request.redirect_back(notice)
