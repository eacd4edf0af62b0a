"""The Review page: the items that wait for the owner, waiting imports, and facts that may be out of date."""

from aiohttp import web

from shoplore_common.contracts.business import PRIVATE_SECTIONS
from shoplore_common.contracts.review import ReviewAction
from shoplore_common.errors import Refusal
from shoplore_common.i18n import _, join
from shoplore_gateway import operations
from shoplore_gateway.dashboard import lookups, messages, redaction_preview
from shoplore_gateway.dashboard.controller import PageController
from shoplore_gateway.dashboard.page_request import PageRequest
from shoplore_gateway.dashboard.pages import facts
from shoplore_gateway.domain.policy import Permission

page = PageController("/w/{workspace}/review")
page.action(facts.correct)
page.action(facts.withdraw)

_NOTICES = {
    "keep_new": _("Kept the new fact. What it contradicted is no longer used."),
    "keep_old": _("Kept the old fact. What contradicted it is no longer used."),
    "keep_both": _("Kept both."),
    "accept": _("Accepted."),
    "answer": _("Your answer is now a fact."),
    "dismiss": _("Dismissed."),
}


@page.view
async def show(request: PageRequest) -> web.Response:
    context = request.context
    context.require(Permission.CURATE)
    if not operations.review.LIST_REVIEW.allows(context):
        return await request.render(
            "waiting.html", title=_("Review"), memory=await operations.memory_switch.READ_MEMORY(context)
        )
    inbox = await operations.review.LIST_REVIEW(context, request.paging())
    # A line that publishing a fact would rewrite needs no card of its own.
    covered = [change for item in inbox.items if item.kind == "publish" for change in item.page_changes]
    inbox.items = [i for i in inbox.items if not (i.outdated == "page" and i.page_changes[0] in covered)]
    imports = await lookups.waiting_imports(context)
    document_names = await lookups.document_names(context) if imports else {}
    actors = [*(item.added_by for item in inbox.items), *(each.added_by for each in imports)]
    return await request.render(
        "review.html",
        inbox=inbox,
        PRIVATE_SECTIONS=PRIVATE_SECTIONS,
        imports=imports,
        document_names=document_names,
        names=await lookups.names_of(context, actors),
    )


@page.action
async def resolve(request: PageRequest) -> web.Response:
    form = request.form
    choices = {"updatePage": "updatePage" in form, "factId": form["factId"] or None}
    if form["action"] == "keep_new":
        # An unticked box keeps the audience that the new fact has.
        choices["visibility"] = "public" if "public" in form else form["audience"] or None
    resolved = await operations.review.RESOLVE(request.context, form.pick("id", "action") | choices)
    return request.redirect_back(_NOTICES[resolved.action])


@page.action
async def accept_lines(request: PageRequest) -> web.Response:
    """Accepts the `page_line` items that were shown. One that has changed since has a new id, and stays."""
    for id_ in request.form.get_all("ids"):
        try:
            await operations.review.RESOLVE(request.context, {"id": id_, "action": "accept"})
        except Refusal as refusal:
            if refusal.problem.code != "not_found":
                raise
    return request.redirect_back(_("Your Business page is changed."))


@page.action
async def reword_old(request: PageRequest) -> web.Response:
    return await _reword(request, "keep_new", _("Kept the new fact, and corrected the old one."))


@page.action
async def reword_new(request: PageRequest) -> web.Response:
    return await _reword(request, "keep_old", _("Kept the old fact, and corrected the new one."))


@page.action
async def answer(request: PageRequest) -> web.Response:
    form = request.form
    arguments = form.pick("id", "text") | {"action": "answer", "visibility": form["visibility"] or None}
    request.validate(operations.review.RESOLVE, arguments)
    await redaction_preview.require_for_texts(request, [(form["question"], form["text"])])
    resolved = await operations.review.RESOLVE(request.context, arguments)
    return request.redirect_back(join(_NOTICES["answer"], messages.replaced(resolved.redacted)))


@page.action
async def still_true(request: PageRequest) -> web.Response:
    await operations.facts.CONFIRM_FACT(request.context, request.form.pick("id"))
    return request.redirect_back(_("Thank you. We will ask again in six months."), at="still-true")


async def _reword(request: PageRequest, action: ReviewAction, notice: str) -> web.Response:
    """Keeps one side of a conflict, and gives the other new words instead of withdrawing it."""
    fact = await operations.facts.READ_FACT(request.context, {"id": request.form["fact"]})
    if not request.form.changes({"text": fact.text}):
        raise Refusal.of_field(
            "text", _("Change the wording first. If both are right as they are, press “Both are true”.")
        )
    arguments = request.form.pick("id", "text") | {"action": action}
    resolved = await redaction_preview.save(request, operations.review.RESOLVE, arguments)
    return request.redirect_back(join(notice, messages.replaced(resolved.redacted)))
