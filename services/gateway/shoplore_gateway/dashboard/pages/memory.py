"""The Memory page: the switch, the facts, and taking them away or bringing them in."""

from collections.abc import AsyncIterator, Sequence
from typing import Any

from aiohttp import web

from shoplore_common.contracts.base import By, as_id
from shoplore_common.contracts.facts import Fact
from shoplore_common.errors import Refusal
from shoplore_gateway import doorway
from shoplore_gateway import operations as ops
from shoplore_gateway.dashboard import lookups, replacing, wording
from shoplore_gateway.dashboard.forms import Form
from shoplore_gateway.dashboard.page import Page
from shoplore_gateway.dashboard.pages import agents
from shoplore_gateway.dashboard.visit import Visit

page = Page("/w/{workspace}/memory")
page.action(agents.make_token)
page.action(agents.revoke_token)

_SHOWN = 20


@page.view
async def show(visit: Visit) -> web.Response:
    context = visit.context
    memory = await ops.READ_MEMORY(context)
    if memory.state != "on":
        return await visit.render("memory_off.html", memory=memory)
    try:
        facts = await _facts(visit)
    except Refusal as refusal:
        # An owner must be able to revoke an agent, or turn everything off, while fact-memory is down.
        if refusal.problem.code != "unavailable":
            raise
        facts = {"outage": wording.refusal(refusal)}
    tokens = await ops.LIST_AGENT_TOKENS(context, visit.paging("agents"))
    return await visit.render("memory.html", memory=memory, tokens=tokens, **facts)


@page.action
async def search(visit: Visit) -> web.Response:
    """A POST, so that the words stay out of the address, the browser's history and any proxy's log."""
    return await show(visit)


@page.action
async def turn_on(visit: Visit) -> web.Response:
    await ops.TURN_ON(visit.context, {"agree": True})
    return visit.done("Turned on. Your interview and brief are filling it now.")


@page.action
async def turn_off(visit: Visit) -> web.Response:
    memory = await ops.TURN_OFF(visit.context, {"confirm": visit.form["confirm"].strip()})
    return visit.redirect(visit.request.path, "" if memory.state == "deleting" else "Your facts are deleted.")


@page.action
async def add(visit: Visit) -> web.Response:
    added = await replacing.save(visit, ops.ADD_FACT, _wording(visit.form))
    if added.duplicate:
        notice = added.hint or "Your memory already has that fact."
    else:
        clash = (
            " It seems to disagree with another fact, so it is waiting in Review." if added.conflicts else ""
        )
        notice = f"Added to memory.{wording.replaced(added.redacted)}{clash}"
    return visit.redirect(f"{visit.request.path}#fact-{added.fact.id}", notice)


@page.action
async def correct(visit: Visit) -> web.Response:
    changed = await replacing.save(visit, ops.CORRECT_FACT, visit.form.pick("id") | _wording(visit.form))
    return await _back_to_facts(visit, f"Corrected.{wording.replaced(changed.redacted)}", changed.fact)


@page.action
async def withdraw(visit: Visit) -> web.Response:
    changed = await replacing.save(visit, ops.WITHDRAW_FACT, visit.form.pick("id", "reason"), "reason")
    notice = "Withdrawn. To restore it, filter by “Withdrawn”."
    return await _back_to_facts(visit, notice + wording.replaced(changed.redacted))


@page.action
async def withdraw_all(visit: Visit) -> web.Response:
    reply = await ops.WITHDRAW_BY(visit.context, {"addedBy": visit.form["id"]})
    return visit.redirect(visit.request.path, f"{wording.counted(reply.withdrawn, 'fact')} withdrawn.")


@page.action
async def restore(visit: Visit) -> web.Response:
    changed = await ops.RESTORE_FACT(visit.context, visit.form.pick("id"))
    return await _back_to_facts(visit, "Restored.", changed.fact)


@page.action
async def erase(visit: Visit) -> web.Response:
    await ops.ERASE_FACT(visit.context, visit.form.pick("id"))
    return await _back_to_facts(visit, "Erased for good.")


@page.action
async def export(visit: Visit) -> web.StreamResponse:
    return await doorway.send_download(visit.request, await ops.EXPORT(visit.context))


@page.action
async def upload(visit: Visit) -> web.Response:
    file, pasted = visit.form.file, visit.form["text"]
    if bool(file) == bool(pasted.strip()):
        raise Refusal("invalid", "Choose a file or paste some text" + (", but not both." if file else "."))
    started = await ops.UPLOAD_IMPORT(visit.context, {"body": file or _as_file(pasted)})
    return visit.redirect(f"{visit.home}/review/imports/{started.id}")


async def _facts(visit: Visit) -> dict[str, Any]:
    """What a search found, or else one page of the list."""
    context, filters = visit.context, visit.query("status", "source", "addedBy")
    facts: Sequence[Fact]
    if query := "" if visit.form.error("query") else visit.form["query"].strip():
        facts, cursor = (await ops.SEARCH_FACTS(context, {"query": query, "limit": _SHOWN})).facts, None
    else:
        listed = await ops.LIST_FACTS(context, visit.paging(limit=_SHOWN) | filters)
        facts, cursor = listed.facts, listed.next_cursor
    adder = By(kind="user", id=as_id(filters["addedBy"])) if "addedBy" in filters and facts else None
    names = await lookups.names_of(context, [*(fact.added_by for fact in facts), *filter(None, [adder])])
    return {
        "facts": facts,
        "cursor": cursor,
        "query": query,
        "filters": filters,
        "adder": adder,
        "names": names,
    }


def _wording(form: Form) -> dict[str, str | None]:
    return {"text": form["text"], "validUntil": form["validUntil"] or None}


async def _as_file(text: str) -> AsyncIterator[bytes]:
    yield text.encode()


async def _back_to_facts(visit: Visit, notice: str, fact: Fact | None = None) -> web.Response:
    """A search has no address to go back to, so it is run again."""
    if query := visit.form["query"]:
        visit.form, visit.notice = Form([("query", query)]), notice
        return await show(visit)
    return visit.done(notice, at=f"fact-{fact.id}" if fact else "facts")
