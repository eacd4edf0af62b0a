"""The inbox, and an import from its progress to its approval."""

from aiohttp import web

from shoplore_gateway import operations as ops
from shoplore_gateway.dashboard import lookups, replacing, wording
from shoplore_gateway.dashboard.page import Page
from shoplore_gateway.dashboard.visit import Visit
from shoplore_gateway.policy import Permission as May

page = Page("/w/{workspace}/review")
one_import = Page("/w/{workspace}/review/imports/{id}")

_NOTICES = {
    "keep_new": "Kept the new fact, and withdrew the old one.",
    "keep_old": "Kept the old fact, and withdrew the new one.",
    "keep_both": "Kept both.",
    "accept": "The fact is corrected.",
    "answer": "Your answer is now a fact.",
    "dismiss": "Dismissed.",
}


@page.view
async def show(visit: Visit) -> web.Response:
    context = visit.context
    context.require(May.CURATE)
    if not ops.LIST_REVIEW.admits(context):
        return await visit.render("waiting.html", title="Review", memory=await ops.READ_MEMORY(context))
    inbox = await ops.LIST_REVIEW(context, visit.paging())
    recent = (await ops.LIST_IMPORTS(context, {"limit": 200})).imports
    imports = [each for each in recent if each.status in ("reading", "pending")]
    actors = [*(item.added_by for item in inbox.items), *(each.added_by for each in imports)]
    return await visit.render(
        "review.html", inbox=inbox, imports=imports, names=await lookups.names_of(context, actors)
    )


@page.action
async def resolve(visit: Visit) -> web.Response:
    resolved = await ops.RESOLVE(visit.context, visit.form.pick("id", "action"))
    return visit.done(_NOTICES[resolved.action])


@page.action
async def answer(visit: Visit) -> web.Response:
    arguments = visit.form.pick("id", "text") | {"action": "answer"}
    replacing.check(visit, ops.RESOLVE, arguments)
    await replacing.look_first(visit, [(visit.form["question"], visit.form["text"])])
    resolved = await ops.RESOLVE(visit.context, arguments)
    return visit.done(_NOTICES["answer"] + wording.replaced(resolved.redacted))


@one_import.view
async def show_import(visit: Visit) -> web.Response:
    return await visit.render("import.html", upload=await ops.READ_IMPORT(visit.context, _which(visit)))


@one_import.action
async def approve(visit: Visit) -> web.Response:
    approved = await ops.APPROVE_IMPORT(visit.context, _which(visit))
    return visit.redirect(f"{visit.home}/memory", f"Imported {wording.counted(approved.added, 'fact')}.")


@one_import.action
async def reject(visit: Visit) -> web.Response:
    await ops.REJECT_IMPORT(visit.context, _which(visit))
    return visit.redirect(f"{visit.home}/review", "That import is thrown away. Nothing was added.")


def _which(visit: Visit) -> dict[str, str]:
    return {"id": visit.request.match_info["id"]}
