"""Carries a plan out, with a few SQL statements for every few hundred rows."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from typing import cast
from uuid import UUID

from shoplore_common.contracts.facts import Source
from shoplore_common.identity import Visibility
from shoplore_fact_memory.domain import audiences, sections
from shoplore_fact_memory.domain.fact import Draft, Fact, fingerprint
from shoplore_fact_memory.domain.imports import Effect
from shoplore_fact_memory.domain.plan import TYPED_SOURCES, Edition, Plan, Step
from shoplore_fact_memory.domain.rows import Line
from shoplore_fact_memory.domain.visibility import is_wider
from shoplore_fact_memory.steps import replacements, waiting_items
from shoplore_fact_memory.steps.editions.plan import plan
from shoplore_fact_memory.stores import documents, fact_writes, lines, review, sources
from shoplore_fact_memory.stores.transaction import Transaction, WriteTransaction
from shoplore_fact_memory.text.redaction import RedactedText

_BATCH = 500


@dataclass
class Applied:
    # The facts whose words became live, for the conflict check.
    live: list[Fact] = field(default_factory=list)
    effects: list[Effect] = field(default_factory=list)
    # The fact that was added for a row, by the row's index.
    added: dict[int | None, Fact] = field(default_factory=dict)

    def count(self, *kinds: str) -> int:
        return sum(effect.change in kinds for effect in self.effects)


async def apply(tx: WriteTransaction, planned: Plan) -> Applied:
    applied, edition, steps = Applied(), planned.edition, planned.steps
    await replacements.withdraw(
        tx, [fact.number for step in steps for fact in step.withdraws], by_source=True
    )
    for start in range(0, len(steps), _BATCH):
        batch = steps[start : start + _BATCH]
        applied.effects += [effect for step in batch for effect in _effects(tx, step)]
        applied.live += await _correct(tx, [step for step in batch if step.action == "correct"])
        adding = [step for step in batch if step.action == "add"]
        new = await fact_writes.insert(
            tx, [_draft(edition, s) for s in adding], imported=not edition.is_typed
        )
        applied.added |= zip((step.index for step in adding), new, strict=True)
        applied.live += new
        applied.effects += [Effect(fact.number, "new", fact.fingerprint) for fact in new]
    if edition.source is None:
        return applied

    narrowed = await _follow_sections(tx, planned)
    # Keyed by the old position, because two steps can share a line: a read-back has a row for today's price
    # and another for next month's. New rows get negative keys.
    kept = {
        step.old_position if step.old else -1 - place: line
        for place, step in enumerate(steps)
        if (line := _line(edition, step, applied))
    }
    tree = sections.in_use(planned.tree, (line.row.section for line in kept.values()))
    await lines.save(tx, edition.source, tree, list(kept.values()))

    # Other sources' rows may be linked to the facts that this edition changed, withdrew or made more private.
    taken_back = [
        fact.number
        for step in steps
        if step.kind != "none" and not step.owner_change
        for fact in step.own_facts
    ]
    lent = await release_borrowers(tx, [*taken_back, *narrowed])
    applied.live += lent
    applied.effects += [Effect(fact.number, "lent", fact.fingerprint) for fact in lent]
    return applied


async def release_borrowers(
    tx: WriteTransaction, numbers: Collection[int], *, made: bool = False
) -> list[Fact]:
    """Plans again each source that has a row linked to one of these facts. Returns the facts that this adds.

    Two menus say "Tea: £2", and share the first one's fact. When the first changes to £2.20, the second must
    still say £2, so its row finds another twin or gets a fact of its own. With `made`, it is the rows that
    made these facts which are planned again, as an undo needs.
    """
    new: list[Fact] = []
    released = set(numbers)
    for source in await lines.sources_leading_to(tx, released, made=made) if released else []:
        stored = await lines.read(tx, source)
        others = [line for line in stored if not (line.number in released and line.made == made)]
        new += (await apply(tx, await plan(tx, await as_it_stands(tx, source, stored), others))).live
    return new


async def as_it_stands(tx: Transaction, source: str, stored: Sequence[Line]) -> Edition:
    """Returns the source's stored lines as an edition, so that it can be planned again after some other
    change.
    """
    visibility: Visibility
    if source in TYPED_SOURCES:
        visibility = (await sources.read(tx, "brief")).source.visibility
    else:
        visibility = (await documents.get(tx, UUID(source))).visibility
    return Edition(source, [line.row for line in stored if line.state == "current"], visibility)


async def _correct(tx: WriteTransaction, steps: Sequence[Step]) -> list[Fact]:
    wanted = [
        (
            step.fact,
            step.text or step.row.text,
            step.row.valid_until if _redates(step) else step.fact.valid_until,
        )
        for step in steps
        if step.fact
    ]
    wanted += [(fact, text, fact.valid_until) for step in steps for fact, text in step.others]
    return await reword(tx, wanted)


async def reword(
    tx: WriteTransaction, wanted: Sequence[tuple[Fact, RedactedText, date | None]]
) -> list[Fact]:
    """Gives each fact its words and last day, and brings what waits about it in Review up to date."""
    disputed = set[int]()
    if tx.state.open_items:
        disputed = {
            n for item in await review.about(tx, [fact.number for fact, *_ in wanted]) for n in item.facts
        }
    corrected = await fact_writes.correct_for_source(tx, wanted)
    before = {fact.number: fact for fact, *_ in wanted}
    for fact in corrected:
        if fact.number in disputed:
            await waiting_items.carry_over(tx, before[fact.number], fact)
    return corrected


async def _follow_sections(tx: WriteTransaction, planned: Plan) -> list[int]:
    """Gives each fact that stays its row's place and visibility. Returns the numbers of those made more
    private.
    """
    moved, narrowed, document = dict[int, Mapping[str, object]](), list[int](), planned.edition.document_id
    for step in planned.steps:
        is_absent = step.index is None and step.old and step.old.state == "absent"
        for fact in step.own_facts if step.action in ("keep", "correct") and not is_absent else ():
            visibility, own = audiences.of_fact(step, fact)
            values: dict[str, object] = {
                "visibility": visibility,
                "own_visibility": own,
                "place": step.row.place,
            }
            values |= {"document_id": document, "peer_group": document or fact.peer_group}
            if any(getattr(fact, column) != value for column, value in values.items()):
                moved[fact.number] = values
            if is_wider(fact.visibility, visibility):
                narrowed.append(fact.number)
    await fact_writes.update_each(tx, moved)
    return narrowed


def _line(edition: Edition, step: Step, applied: Applied) -> Line | None:
    """Returns the line to store for a step, or None if nothing of its row needs remembering."""
    row, old, visibility = step.row, step.old, step.inherited
    if step.action == "add":
        return Line(row, applied.added[step.index].number, True, visibility)
    if step.action == "link" and step.twin:
        # The twin may be this document's own fact, which the owner restored after its row had gone.
        is_own = bool(edition.document_id) and step.twin.document_id == edition.document_id
        return Line(row, step.twin.stands_in_for or step.twin.number, is_own, visibility)
    if step.action in ("keep", "correct") and old:
        if step.index is None and old.state != "current":
            return replace(old, row=row)
        return Line(
            row, old.number, old.made, visibility, precedes_erased=old.precedes_erased and row is old.row
        )
    if step.owner_change == "unticked":
        return Line(row, None, False, step.restriction or visibility, "unticked")
    # A private row that has gone is remembered as `absent`, so that it is still private if it comes back.
    if old and not row.visibility and (step.restriction or is_wider(edition.visibility, old.visibility)):
        return Line(
            old.row.in_section(row.section), old.number, old.made, step.restriction or visibility, "absent"
        )
    return None


def _effects(tx: Transaction, step: Step) -> list[Effect]:
    old, fact, position = step.old, step.fact, step.old_position
    effects = [
        Effect(each.number, "removed", each.fingerprint, None, old, position) for each in step.withdraws
    ]
    if fact and step.action == "correct":
        mark = fingerprint(tx.workspace, step.text or step.row.text)
        effects.append(Effect(fact.number, "changed", mark, fact.text, old, position, _redates(step)))
        effects += [
            Effect(other.number, "changed", fingerprint(tx.workspace, text), other.text, old, position)
            for other, text in step.others
        ]
    elif fact and step.action != "keep" and not step.own_facts and step.twin != fact:
        effects.append(Effect(fact.number, "unlinked", fact.fingerprint, None, old, position))
    if step.twin and step.action == "link" and step.twin != fact:
        effects.append(Effect(step.twin.number, "linked", step.twin.fingerprint))
    return effects


def _redates(step: Step) -> bool:
    return bool(step.old and step.old.row.valid_until != step.row.valid_until)


def _draft(edition: Edition, step: Step) -> Draft:
    row, (visibility, own) = step.row, audiences.of_fact(step)
    business, id_ = row.origin_ids or (None, None)
    return Draft(
        text=step.text or row.text,
        source=cast(Source, edition.source if edition.is_typed else row.source or "import"),
        visibility=visibility,
        own_visibility=own,
        valid_from=row.valid_from,
        valid_until=row.valid_until,
        document_id=edition.document_id,
        place=row.place,
        peer_group=edition.document_id,
        created_at=row.created_at,
        origin_business=business,
        origin_id=id_,
    )
