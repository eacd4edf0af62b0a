"""The starter questions, the brief and the keep list."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from aiohttp import web

from shoplore_common.contracts.sources import Sources
from shoplore_common.errors import Refusal
from shoplore_gateway import operations as ops
from shoplore_gateway.dashboard import replacing, wording
from shoplore_gateway.dashboard.page import Page
from shoplore_gateway.dashboard.visit import Visit
from shoplore_gateway.policy import Permission as May

page = Page("/w/{workspace}/interview")


@dataclass(frozen=True)
class Question:
    key: str
    question: str
    example: str
    answer: str

    @property
    def field(self) -> str:
        return f"answers.{self.key}"


@page.view
async def show(visit: Visit) -> web.Response:
    context = visit.context
    context.require(May.CURATE)
    if not ops.READ_SOURCES.admits(context):
        return await visit.render("waiting.html", title="Interview", memory=await ops.READ_MEMORY(context))
    sources, kept = await ops.READ_SOURCES(context), await ops.READ_KEEP_LIST(context)
    return await visit.render(
        "interview.html", sources=sources, questions=_questions(sources), terms=kept.terms
    )


@page.action
async def save(visit: Visit) -> web.Response:
    """The answers and the brief are one form, so saving one cannot lose what was typed into the other."""
    context, form = visit.context, visit.form
    saved = await ops.READ_SOURCES(context)
    if form.edited("text") and form.is_stale("text", saved.brief.text):
        message = "The brief was changed after you opened this page. Saving again replaces it with yours."
        raise Refusal.of_field("text", message, "conflict")
    questions = _questions(saved)
    texts = {each: form[each.field] if form.edited(each.field) else each.answer for each in questions}
    answered = [each for each in questions if texts[each].strip()]
    interview = {"answers": [{"key": q.key, "question": q.question, "text": texts[q]} for q in answered]}
    edited = [(each.question, texts[each]) for each in questions if form.edited(each.field)]
    brief = [("", form["text"])] if form.edited("text") else []

    replaced = ""
    with _naming_fields(answered):
        replacing.check(visit, ops.SAVE_INTERVIEW, interview)
        replacing.check(visit, ops.SAVE_BRIEF, form.pick("text"))
        await replacing.look_first(visit, edited + brief)
        if edited:
            replaced += wording.replaced((await ops.SAVE_INTERVIEW(context, interview)).redacted)
        if brief:
            replaced += wording.replaced((await ops.SAVE_BRIEF(context, form.pick("text"))).redacted)

    notice = f"Saved.{replaced}" if edited or brief else "Nothing was changed."
    return visit.redirect(f"{visit.home}/start", notice) if visit.query("start") else visit.done(notice)


@page.action
async def delete(visit: Visit) -> web.Response:
    await ops.DELETE_SOURCE(visit.context, {"kind": visit.form["id"]})
    return visit.done("Deleted, and the facts made from it are withdrawn.")


@page.action
async def keep(visit: Visit) -> web.Response:
    await replacing.keep(visit.context, visit.form["term"])
    return visit.done("Added to your keep list.", at="keep")


@page.action
async def stop_keeping(visit: Visit) -> web.Response:
    kept = await ops.READ_KEEP_LIST(visit.context)
    await ops.SAVE_KEEP_LIST(visit.context, {"terms": [t for t in kept.terms if t != visit.form["term"]]})
    return visit.done("Taken off your keep list.", at="keep")


def _questions(sources: Sources) -> list[Question]:
    """The starters, then any others that were answered through the API."""
    questions = {q.key: Question(q.key, q.question, q.example, "") for q in sources.starter_questions}
    for saved in sources.interview.answers:
        starter = questions.get(saved.key, Question(saved.key, "", "", ""))
        questions[saved.key] = Question(
            saved.key, saved.question or starter.question, starter.example, saved.text
        )
    return list(questions.values())


@contextmanager
def _naming_fields(answered: list[Question]) -> Iterator[None]:
    """The API names an answer by its place in the list, and the form by its key."""
    try:
        yield
    except Refusal as refusal:
        names = {f"answers.{place}.text": each.field for place, each in enumerate(answered)}
        for problem in refusal.problem.fields:
            problem.field = names.get(problem.field, problem.field)
        raise
