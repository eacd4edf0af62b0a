"""The intern's home: their agent tokens, and the weekly check-in."""

from aiohttp import web

from shoplore_common.i18n import _, join, ngettext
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
            "waiting.html", title=_("Internship"), memory=await operations.memory_switch.READ_MEMORY(context)
        )
    recent = await operations.facts.LIST_FACTS(
        context, {"source": "checkin", "addedBy": context.actor.id, "limit": 10}
    )
    tokens = await operations.credentials.LIST_AGENT_TOKENS(context, request.paging("agents"))
    return await request.render("internship.html", recent=recent.facts, tokens=tokens)


@page.action
async def check_in(request: PageRequest) -> web.Response:
    saved = await redaction_preview.save(request, operations.facts.CHECK_IN, request.form.pick("text"))
    added, known, left_out = saved.added, len(saved.facts) - saved.added, saved.superseded
    sentences: list[str] = [
        ngettext("Check-in saved as %(count)s fact.", "Check-in saved as %(count)s facts.", added)
        if added
        else _("Nothing new was added.")
    ]
    if known:
        sentences.append(
            ngettext(
                "The memory already had %(count)s line.", "The memory already had %(count)s lines.", known
            )
        )
    sentences.append(messages.replaced(saved.redacted))
    if left_out:
        sentences.append(
            ngettext(
                "We left out %(count)s line that the owner took back.",
                "We left out %(count)s lines that the owner took back.",
                left_out,
            )
        )
    return request.redirect_back(join(*sentences))
