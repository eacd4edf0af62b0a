"""The Memory page: the switch, the facts, and taking them away or bringing them in."""

from typing import Any

from aiohttp import web

from shoplore_common.contracts.base import By, as_id
from shoplore_common.errors import Refusal
from shoplore_common.i18n import _, join
from shoplore_gateway import operations, request_auth
from shoplore_gateway.dashboard import fact_listing, lookups, messages
from shoplore_gateway.dashboard.controller import PageController
from shoplore_gateway.dashboard.page_request import PageRequest
from shoplore_gateway.dashboard.pages import agents, facts
from shoplore_gateway.domain.files import as_stream
from shoplore_gateway.domain.policy import Permission

page = PageController("/w/{workspace}/memory")
page.action(agents.make_token)
page.action(agents.revoke_token)
page.action(facts.add)
page.action(facts.replace)
page.action(facts.correct)
page.action(facts.withdraw)
page.action(facts.withdraw_all)
page.action(facts.restore)
page.action(facts.erase)
page.action(facts.set_visibility)


@page.view
async def show(request: PageRequest) -> web.Response:
    context = request.context
    memory = await operations.memory_switch.READ_MEMORY(context)
    if memory.state != "on":
        return await request.render("memory_off.html", memory=memory)
    try:
        values = await _facts(request)
    except Refusal as refusal:
        # An owner must be able to revoke an agent, or turn everything off, while fact-memory is down.
        if refusal.problem.code != "unavailable":
            raise
        values = {"outage": messages.refusal_text(refusal)}
    tokens = await operations.credentials.LIST_AGENT_TOKENS(context, request.paging("agents"))
    return await request.render("memory.html", memory=memory, tokens=tokens, **values)


@page.action
async def search(request: PageRequest) -> web.Response:
    """Searches. It is a POST, to keep the words out of the browser's history and any proxy's log."""
    return await show(request)


@page.action
async def choose(request: PageRequest) -> web.Response:
    """Shows the same facts with tick boxes. It is a POST for the same reason, as it may carry a search."""
    return await show(request) if request.form["query"] else request.redirect_back(at="facts")


@page.action
async def turn_on(request: PageRequest) -> web.Response:
    operations.memory_switch.TURN_ON.authorize(request.context)
    filling = await _describe_filling(request)
    await operations.memory_switch.TURN_ON(request.context, {"agree": True})
    return request.redirect_back(join(_("Turned on."), filling))


@page.action
async def turn_off(request: PageRequest) -> web.Response:
    memory = await operations.memory_switch.TURN_OFF(
        request.context, {"confirm": request.form["confirm"].strip()}
    )
    return request.redirect(
        request.http.path, "" if memory.state == "deleting" else _("Your facts are deleted.")
    )


@page.action
async def export(request: PageRequest) -> web.StreamResponse:
    return await request_auth.send_download(request.http, await operations.imports.EXPORT(request.context))


@page.action
async def upload(request: PageRequest) -> web.Response:
    file = await anext(request.form.files) if request.form.files else None
    pasted = request.form["text"]
    if file and pasted.strip():
        raise Refusal("invalid", _("Choose a file or paste some text, but not both."))
    if not (file or pasted.strip()):
        raise Refusal("invalid", _("Choose a file or paste some text."))
    body = file.body if file else as_stream(pasted.encode())
    started = await operations.imports.UPLOAD_IMPORT(request.context, {"body": body})
    return request.redirect(f"{request.home}/review/imports/{started.id}")


async def _describe_filling(request: PageRequest) -> str:
    """Says what the first facts come from. Memory can be turned on while fact-memory is down, too."""
    try:
        sources = await operations.sources.READ_SOURCES(request.context)
    except Refusal:
        return ""
    if sources.interview.answers and sources.brief.text:
        return _("It is being filled from your interview and brief now.")
    if sources.interview.answers:
        return _("It is being filled from your interview now.")
    return _("It is being filled from your brief now.") if sources.brief.text else ""


async def _facts(request: PageRequest) -> dict[str, Any]:
    """Returns the template's values that come from fact-memory."""
    context = request.context
    listing = await fact_listing.read(request)
    shown, adder_id = listing.facts, listing.filters.get("addedBy")
    adder = By(kind="user", id=as_id(adder_id)) if adder_id and shown else None
    return {
        "listing": listing,
        "adder": adder,
        "names": await lookups.names_of(
            context, [*(fact.added_by for fact in shown), *filter(None, [adder])]
        ),
        "just_added": await facts.find_just_added(request),
        "left_by_erasure": await facts.find_left_by_erasure(request)
        if context.may(Permission.CURATE)
        else [],
    }
