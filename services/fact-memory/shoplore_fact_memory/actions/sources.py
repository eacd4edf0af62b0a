"""Reading, saving and deleting the interview and the brief. All of it works while facts are off."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from shoplore_common.contracts import sources as wire
from shoplore_common.contracts.activity import Action
from shoplore_common.contracts.base import NOTE, Done, Nothing
from shoplore_common.errors import Refusal
from shoplore_common.i18n import _
from shoplore_fact_memory.domain.sources import Answer, Brief, Interview, TypedSource
from shoplore_fact_memory.domain.starter_questions import STARTERS
from shoplore_fact_memory.runtime.redaction_queue import RawText, total_counts
from shoplore_fact_memory.runtime.scope import WorkspaceScope
from shoplore_fact_memory.steps import conflict_check, typed_sources
from shoplore_fact_memory.stores.transaction import Transaction
from shoplore_fact_memory.views import sources as views

_STARTER_QUESTIONS = [
    wire.Question(key=key, question=each.question, example=each.example) for key, each in STARTERS.items()
]


async def read(scope: WorkspaceScope, _request: Nothing) -> wire.Sources:
    async with scope.read_transaction(even_if_off=True, snapshot=True) as tx:
        return wire.Sources(**await _reply_fields(tx))


async def save_interview(scope: WorkspaceScope, request: wire.NewInterview) -> wire.SavedSources:
    fields = [f"answers.{place}." for place in range(len(request.answers))]
    answers, redacted = await _redact_answers(scope, request.answers, fields)
    chosen = {given.key: given.visibility for given in request.answers}

    def edit(current: TypedSource) -> Interview:
        before = {answer.key: answer.visibility for answer in _answers(current)}
        return Interview(
            tuple(replace(a, visibility=chosen[a.key] or before.get(a.key, "team")) for a in answers)
        )

    return wire.SavedSources(**await _save(scope, "interview", edit), redacted=redacted)


async def save_answer(scope: WorkspaceScope, request: wire.AnswerChange) -> wire.SavedSources:
    answers, redacted = await _redact_answers(scope, [request], [""])

    def edit(current: TypedSource) -> Interview:
        by_key = {answer.key: answer for answer in _answers(current)}
        before = by_key.get(request.key)
        _refuse_if_overtaken(
            scope, request.base_text, before.text if before else "", answers[0].text if answers else ""
        )
        if answers:
            visibility = request.visibility or (before.visibility if before else "team")
            by_key[request.key] = replace(answers[0], visibility=visibility)
        else:
            by_key.pop(request.key, None)
        if len(by_key) > wire.MAX_ANSWERS:
            raise Refusal.of_field(
                "key", _("The interview holds %(limit)s answers at most.", limit=wire.MAX_ANSWERS)
            )
        return Interview(tuple(by_key.values()))

    saved = await _save(scope, "interview", edit)
    return wire.SavedSources(**saved, redacted=redacted)


async def save_brief(scope: WorkspaceScope, request: wire.NewBrief) -> wire.SavedSources:
    redacted = await scope.redact("text", request.text)

    def edit(current: TypedSource) -> Brief:
        assert isinstance(current, Brief)
        _refuse_if_overtaken(scope, request.base_text, current.text, redacted.text)
        is_untouched = request.text == scope.fill_in(current.text)
        return Brief(
            current.text if is_untouched else redacted.text, request.visibility or current.visibility
        )

    saved = await _save(scope, "brief", edit)
    return wire.SavedSources(**saved, redacted=redacted.counts)


async def delete(scope: WorkspaceScope, request: wire.WhichSource) -> Done:
    empty = Interview() if request.kind == "interview" else Brief()
    await _save(scope, request.kind, lambda _current: empty, action="source.delete")
    return Done()


async def _redact_answers(
    scope: WorkspaceScope, given: Sequence[wire.NewAnswer], fields: Sequence[str]
) -> tuple[list[Answer], dict[str, int]]:
    """An answer that comes back as it was saved is not redacted again: the keep list may have changed."""
    async with scope.read_transaction(even_if_off=True) as tx:
        current = _answers((await typed_sources.read(tx, "interview")).saved.source)
    saved = {(each.key, scope.fill_in(each.question), scope.fill_in(each.text)): each for each in current}
    touched = [each for each in given if each.text and (each.key, each.question, each.text) not in saved]
    raw = [
        text
        for each in touched
        for text in (RawText(each.question), RawText(each.text, question=each.question))
    ]
    redacted = await scope.redact_many(raw)

    answers, remaining = list[Answer](), iter(redacted)
    for each, field in zip(given, fields, strict=True):
        if untouched := saved.get((each.key, each.question, each.text)):
            answers.append(untouched)
        elif each.text:
            question = next(remaining).refuse_records(f"{field}question")
            answers.append(
                Answer(each.key, question.text, next(remaining).refuse_records(f"{field}text").text)
            )
    return answers, total_counts(redacted)


async def _save(
    scope: WorkspaceScope,
    kind: wire.SourceKind,
    edit: Callable[[TypedSource], TypedSource],
    *,
    action: Action = "source.update",
) -> dict[str, Any]:
    """`edit` makes the new source from the one that is current under the lock."""
    indexes = await scope.indexes_for_conflicts()
    async with scope.write_transaction(even_if_off=True) as tx:
        current = await typed_sources.read(tx, kind)
        if (source := edit(current.saved.source)) != current.saved.source:
            live = await typed_sources.save(tx, current, source)
            await tx.record_event(action)
            await conflict_check.check(tx, indexes, live)
        return await _reply_fields(tx)


def _refuse_if_overtaken(scope: WorkspaceScope, base: str | None, current: str, new: str) -> None:
    if base is not None and current != new and base != scope.fill_in(current):
        raise Refusal.of_field("text", _("Someone has changed this since you opened it."), "conflict")


def _answers(source: TypedSource) -> Sequence[Answer]:
    assert isinstance(source, Interview)
    return source.answers


async def _reply_fields(tx: Transaction) -> dict[str, Any]:
    fields: dict[str, Any] = {"starter_questions": _STARTER_QUESTIONS, "note": NOTE}
    for kind in typed_sources.KINDS:
        fields |= views.source_field(tx, (await typed_sources.read(tx, kind)).saved)
    return fields
