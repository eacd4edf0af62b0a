"""Checks an edition's new words against the facts that the memory has, or once had."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self
from uuid import UUID

from shoplore_common.contracts.imports import OwnerChange
from shoplore_fact_memory.domain import audiences
from shoplore_fact_memory.domain.fact import Draft, Fact
from shoplore_fact_memory.domain.plan import Edition, Step
from shoplore_fact_memory.domain.visibility import most_private
from shoplore_fact_memory.steps.dedupe import Deduplicator
from shoplore_fact_memory.stores import facts
from shoplore_fact_memory.stores.transaction import Transaction


@dataclass(frozen=True)
class KnownWords:
    _tx: Transaction
    _edition: Edition
    _memory: Deduplicator
    # The facts that belong to another row already. "Mon: Ann" and "Mon: Bo" both read "Mon: [person]" once
    # redacted, and each needs a fact of its own.
    _taken: set[int]
    # For an export: the origin marks of its facts that have been imported here before.
    _origins_here: set[UUID]
    # Pairs of a fact's number and the fingerprint of an old wording that a person, not an edition, replaced.
    _corrected_by_hand: set[tuple[int, UUID]]

    @classmethod
    async def load(cls, tx: Transaction, edition: Edition, steps: Sequence[Step], taken: set[int]) -> Self:
        drafts = [_draft(step) for step in steps]
        memory = await Deduplicator.load(tx, drafts)
        marks = list(memory.fingerprints.values())
        origins = [step.row.origin_mark for step in steps if step.row.origin_mark]
        return cls(
            tx,
            edition,
            memory,
            taken,
            await facts.origin_marks_among(tx, origins) if origins else set(),
            await facts.corrected_by_hand(tx, marks + [alias for d in drafts for alias in d.aliases]),
        )

    def settle(self, step: Step) -> None:
        """Settles the step's action.

        If a live fact has the row's words, the row is linked to it. If the owner took those words away, the
        row is held back. Otherwise it adds a fact, or corrects its own.
        """
        draft = _draft(step)
        twins, corrected = self._memory.twins(draft), self._memory.corrected_from(draft)
        if twin := next(filter(lambda each: self._may_rely_on(each, step), self._live(draft)), None):
            step.action, step.twin = "link", twin
            self._taken.add(twin.number)
        elif held := self._held_back(step, draft, twins, corrected):
            step.owner_change, step.twin = held
            if step.action == "correct" and step.old:
                # Its new words were erased, so the fact keeps those that it has.
                step.action, step.row, step.text = "keep", step.old.row.in_section(step.row.section), None
            else:
                step.action = "drop"
        elif step.action != "correct":
            step.action = "add"
            # If the owner once made a document's fact with these words private, the new fact is private too.
            for fact in (*twins, *corrected):
                if fact.document_id and fact.own_visibility not in (None, "public"):
                    step.restriction = most_private(step.restriction or "public", fact.visibility)

    def _live(self, draft: Draft) -> list[Fact]:
        # An imported list cannot later change a fact's last day. So an expired twin counts too, or each
        # import of that list would add the fact again.
        ended = [] if self._edition.source else [f for f in self._memory.twins(draft) if not f.withdrawn_at]
        return self._memory.live_twins(draft) + ended

    def _may_rely_on(self, twin: Fact, step: Step) -> bool:
        if twin.number in self._taken:
            return False
        return not self._edition.source or audiences.serves(twin, step)

    def _held_back(
        self, step: Step, draft: Draft, twins: Sequence[Fact], corrected: Sequence[Fact]
    ) -> tuple[OwnerChange, Fact | None] | None:
        """Returns why the row must add nothing, with the fact concerned, or None.

        A file never brings back what the owner took away. What the owner types may.
        """
        if self._edition.is_typed:
            return None
        if step.erased_as:
            return "erased", None
        if step.action == "correct":
            return None
        for fact in twins:
            if fact.withdrawn_at and not fact.withdrawn_by_source and self._may_rely_on(fact, step):
                return "withdrawn", fact
        marks = (self._memory.fingerprints[draft.text], *draft.aliases)
        for fact in corrected:
            is_by_hand = any((fact.number, mark) in self._corrected_by_hand for mark in marks)
            if is_by_hand and not fact.withdrawn_by_source and self._may_rely_on(fact, step):
                return "corrected", fact
        return ("changed_at_origin", None) if step.row.origin_mark in self._origins_here else None


def _draft(step: Step) -> Draft:
    row = step.row
    return Draft(step.text or row.text, "import", valid_from=row.valid_from, aliases=row.aliases)
