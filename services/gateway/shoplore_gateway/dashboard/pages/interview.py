"""The starter questions, the brief and the keep list."""

from collections import Counter
from dataclasses import dataclass

from aiohttp import web

from shoplore_common.contracts.sources import Sources
from shoplore_common.i18n import _, join
from shoplore_common.identity import Visibility
from shoplore_gateway import operations
from shoplore_gateway.dashboard import forms, messages, redaction_preview
from shoplore_gateway.dashboard.controller import PageController
from shoplore_gateway.dashboard.page_request import PageRequest
from shoplore_gateway.domain.policy import Permission
from shoplore_gateway.operations.base import AnyOperation
from shoplore_gateway.translation import translate

page = PageController("/w/{workspace}/interview")


@dataclass(frozen=True)
class Question:
    key: str
    question: str
    example: str
    answer: str = ""
    visibility: Visibility = "team"
    withdrawn: bool = False

    @property
    def wording_to_save(self) -> str:
        """The question becomes part of the fact, so it keeps the language in which it was first answered."""
        return str(self.question) if self.answer else translate(self.question)

    @property
    def field(self) -> str:
        return f"answers.{self.key}"

    @property
    def visibility_field(self) -> str:
        return f"visibility.{self.key}"


@dataclass(frozen=True)
class Edit:
    """One answer, or the brief, that the form changed."""

    field: str
    operation: AnyOperation
    arguments: dict[str, str]


@page.view
async def show(request: PageRequest) -> web.Response:
    context = request.context
    context.require(Permission.CURATE)
    if not operations.sources.READ_SOURCES.allows(context):
        return await request.render(
            "waiting.html", title=_("Interview"), memory=await operations.memory_switch.READ_MEMORY(context)
        )
    sources, kept = (
        await operations.sources.READ_SOURCES(context),
        await operations.sources.READ_KEEP_LIST(context),
    )
    to_repair = (await operations.sources.LIST_REPLACED(context)).documents if kept.terms else []
    return await request.render(
        "interview.html",
        sources=sources,
        questions=_questions(sources),
        terms=kept.terms,
        to_repair=to_repair,
    )


@page.action
async def save(request: PageRequest) -> web.Response:
    """Saves the edited answers and brief. They are one form, so that saving one cannot lose the other."""
    edits = _edits(request.form, await operations.sources.READ_SOURCES(request.context))
    for edit in edits:
        with forms.errors_at(edit.field):
            request.validate(edit.operation, edit.arguments)
    reworded = [edit.arguments for edit in edits if edit.arguments["text"] != edit.arguments["baseText"]]
    await redaction_preview.require_for_texts(
        request, [(each.get("question", ""), each["text"]) for each in reworded]
    )

    replaced = Counter[str]()
    for edit in edits:
        with forms.conflict_as_clash(edit.field):
            replaced.update((await edit.operation(request.context, edit.arguments)).redacted)
    notice = join(_("Saved."), messages.replaced(replaced)) if edits else _("Nothing was changed.")
    if request.query("start"):
        return request.redirect(f"{request.home}/start", notice)
    return request.redirect_back(notice)


@page.action
async def delete(request: PageRequest) -> web.Response:
    await operations.sources.DELETE_SOURCE(request.context, {"kind": request.form["id"]})
    return request.redirect_back(_("Deleted, and the facts made from it are withdrawn."))


@page.action
async def keep(request: PageRequest) -> web.Response:
    with forms.errors_at("term"):
        await operations.sources.CHANGE_KEEP_LIST(request.context, {"add": [request.form["term"]]})
    return request.redirect_back(_("Added to your keep list."), at="keep")


@page.action
async def stop_keeping(request: PageRequest) -> web.Response:
    await operations.sources.CHANGE_KEEP_LIST(request.context, {"remove": [request.form["term"]]})
    return request.redirect_back(_("Taken off your keep list."), at="keep")


def _questions(sources: Sources) -> list[Question]:
    """Lists the starter questions, then any others that were answered through the API."""
    questions = {
        each.key: Question(each.key, each.question, each.example) for each in sources.starter_questions
    }
    for saved in sources.interview.answers:
        starter = questions.get(saved.key, Question(saved.key, "", ""))
        questions[saved.key] = Question(
            saved.key,
            starter.question if saved.question in ("", starter.question) else saved.question,
            starter.example,
            saved.text,
            saved.visibility,
            saved.withdrawn,
        )
    return list(questions.values())


def _edits(form: forms.Form, saved: Sources) -> list[Edit]:
    questions = _questions(saved)
    changes = form.changes(
        {each.field: each.answer for each in questions}
        | {each.visibility_field: each.visibility for each in questions}
        | {"text": saved.brief.text, "visibility": saved.brief.visibility}
    )

    def changed(text_field: str, visibility_field: str, text: str) -> dict[str, str] | None:
        if text_field not in changes and not (text and visibility_field in changes):
            return None
        visibility = {"visibility": changes[visibility_field]} if visibility_field in changes else {}
        return {"text": changes.get(text_field, text), "baseText": text} | visibility

    edits = [
        Edit(
            each.field,
            operations.sources.SAVE_ANSWER,
            {"key": each.key, "question": each.wording_to_save} | answer,
        )
        for each in questions
        if (answer := changed(each.field, each.visibility_field, each.answer))
    ]
    if brief := changed("text", "visibility", saved.brief.text):
        edits.append(Edit("text", operations.sources.SAVE_BRIEF, brief))
    return edits
