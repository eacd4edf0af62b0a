"""The owner's decision on an item in Review."""

from collections.abc import Sequence
from dataclasses import replace

from shoplore_common.contracts import review as wire
from shoplore_common.contracts.facts import FACT_CAP
from shoplore_common.errors import Refusal
from shoplore_common.i18n import _
from shoplore_common.identity import Visibility
from shoplore_fact_memory.domain.fact import Draft, Fact, source_of
from shoplore_fact_memory.domain.review import ALREADY_SETTLED, ReviewItem
from shoplore_fact_memory.runtime.scope import Indexes, WorkspaceScope
from shoplore_fact_memory.steps import audience, changes, conflict_check, inbox, page_comparison, superseding
from shoplore_fact_memory.stores import facts, page_lines, review
from shoplore_fact_memory.stores.transaction import Transaction, WriteTransaction
from shoplore_fact_memory.text.redaction import RedactedText
from shoplore_fact_memory.views.facts import FactView

_ACTIONS: dict[wire.ItemKind, tuple[wire.ReviewAction, ...]] = {
    "conflict": ("keep_new", "keep_old", "keep_both"),
    "proposal": ("accept", "dismiss"),
    "question": ("answer", "dismiss"),
    "publish": ("accept", "dismiss"),
    "page_line": ("accept", "dismiss"),
}
# An answer with fewer words, such as "Yes, always", makes no sense without its question.
_MIN_WORDS_ALONE = 4
# The same, for scripts that put no spaces between words.
_MIN_CHARACTERS_ALONE = 60


async def resolve(scope: WorkspaceScope, request: wire.Resolve) -> wire.Resolved:
    if request.action == "answer" and not request.text:
        raise Refusal.of_field("text", _("Write the answer."))
    async with scope.read_transaction() as reading:
        item = await _get(reading, request)
    question = scope.fill_in(item.text) if item.kind == "question" and item.text else ""
    words = request.text or request.line
    text = await scope.redact("text", words, question=question) if words else None
    indexes = await scope.indexes_for_conflicts()
    async with scope.write_transaction() as tx:
        # It may have been resolved, or its facts changed, while the text was being redacted.
        item = await _get(tx, request)
        await review.close(tx, [item.id])
        fact = await _act(tx, indexes, item, request, text.text if text else None)
        await tx.record_event("review.resolve", item.id)
        shown = (await FactView.load(tx, [fact])).show(fact) if fact else None
    return wire.Resolved(id=item.id, action=request.action, fact=shown, redacted=text.counts if text else {})


async def _get(tx: Transaction, request: wire.Resolve) -> ReviewItem:
    if not (item := await review.find(tx, request.id)):
        raise Refusal("not_found", ALREADY_SETTLED)
    if request.action not in _ACTIONS[item.kind]:
        raise Refusal.of_field(
            "action",
            _("This page is out of date. Open it again.").for_programs(
                f"A {item.kind} takes one of: {', '.join(_ACTIONS[item.kind])}."
            ),
        )
    return item


async def _act(
    tx: WriteTransaction, indexes: Indexes, item: ReviewItem, request: wire.Resolve, text: RedactedText | None
) -> Fact | None:
    """Returns the fact that was kept, corrected, published or made."""
    found = await facts.by_numbers(tx, item.facts)
    named = [found[number] for number in item.facts if number in found]
    match item.kind, request.action:
        case "conflict", "keep_new":
            return await _keep(tx, indexes, _chosen(named, request), named, text, request.visibility)
        case "conflict", "keep_old":
            return await _keep(tx, indexes, named[0], named[::-1], text, None, is_change=False)
        case "proposal", "accept":
            return await inbox.accept(tx, indexes, named[0], replace(item, text=text or item.text))
        case "question", "answer" if text and item.text:
            return await _add(
                tx, indexes, _as_fact(item.text, text), request.visibility or item.answer_visibility
            )
        case "publish", action:
            await audience.settle_request(tx, item, next(iter(named), None), accept=action == "accept")
            return await changes.get(tx, named[0].id) if named and action == "accept" else None
        case "page_line", "accept" if text and named and item.page_is_newer:
            return await inbox.accept(tx, indexes, named[0], replace(item, text=text))
        case "page_line", "accept" if request.is_line_written:
            return None
        case "page_line", "dismiss" if item.line_mark:
            histories = await page_comparison.histories(tx, named)
            await page_lines.dismiss(tx, item.line_mark, [each.last.fingerprint for each in histories])
        case "page_line", _other:
            raise Refusal("conflict", _("That line or its fact has changed. Look at Review again."))
    return None


def _chosen(named: Sequence[Fact], request: wire.Resolve) -> Fact:
    for fact in reversed(named):
        if request.fact_id in (None, fact.id):
            return fact
    raise Refusal.of_field(
        "factId",
        _("This page is out of date. Open it again.").for_programs(
            "That fact is not one of this conflict's."
        ),
    )


async def _keep(
    tx: WriteTransaction,
    indexes: Indexes,
    kept: Fact,
    named: Sequence[Fact],
    wording: RedactedText | None,
    visibility: Visibility | None,
    *,
    is_change: bool = True,
) -> Fact:
    """The others lose only what the kept fact contradicts. `wording` is for the first of them instead."""
    if not kept.is_live(tx.today):
        raise Refusal("conflict", _("That fact has ended, so keeping only it would leave neither."))
    others = [fact for fact in named if fact is not kept]
    replaced = others[1:] if wording else others
    if visibility:
        kept = await audience.choose(tx, kept, visibility)
    elif is_change:
        kept = await audience.inherit(tx, kept, replaced)
    if wording:
        await superseding.reword_beside(tx, indexes, others[0], kept, wording)
    kept = await superseding.supersede_all(tx, indexes, replaced, kept)
    if not visibility and any(fact.visibility == "public" for fact in others):
        # Customers have lost a value, and the kept fact could not simply take their audience.
        await audience.offer_to_customers(tx, kept)
    return kept


async def _add(tx: WriteTransaction, indexes: Indexes, text: RedactedText, visibility: Visibility) -> Fact:
    saved = changes.saved_or_raise((await changes.add(tx, [Draft(text, source_of(tx.actor), visibility)]))[0])
    if not saved.duplicate:
        await tx.record_event("fact.add", saved.fact.id)
        await conflict_check.check(tx, indexes, [saved.fact])
    elif visibility == "public":
        await audience.offer_to_customers(tx, saved.fact)
    return saved.fact


def _as_fact(question: RedactedText, answer: RedactedText) -> RedactedText:
    if len(both := RedactedText.joined([question, answer], " ")) <= FACT_CAP:
        return both
    if len(answer.split()) >= _MIN_WORDS_ALONE or len(answer) >= _MIN_CHARACTERS_ALONE:
        return answer
    raise Refusal.of_field("text", _("Answer in a full sentence: this question is too long to go with it."))
