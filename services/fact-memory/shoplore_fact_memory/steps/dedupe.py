"""Finds what the memory already has of some drafts' words."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Self
from uuid import UUID

from shoplore_fact_memory.domain.fact import Draft, Fact, fills_in_people, fingerprint, same_people
from shoplore_fact_memory.stores import facts
from shoplore_fact_memory.stores.transaction import Transaction
from shoplore_fact_memory.text.contacts import Directory


class Deduplicator:
    """Knows the facts that say, or once said, the words that it was loaded for."""

    def __init__(self, tx: Transaction, fingerprints: Mapping[str, UUID], found: Sequence[Fact]) -> None:
        self._tx = tx
        # Of each draft's text.
        self.fingerprints = fingerprints
        self._saying = defaultdict[UUID, list[tuple[str, Fact]]](list)
        self._once_saying = defaultdict[UUID, list[tuple[str, Fact]]](list)
        for fact in sorted(found, key=lambda fact: fact.number):
            self._saying[fact.fingerprint].append((fact.text, fact))
            for text, _ in fact.wordings or ():
                self._once_saying[fingerprint(tx.workspace, text)].append((text, fact))

    @classmethod
    async def load(cls, tx: Transaction, drafts: Sequence[Draft]) -> Self:
        fingerprints = {str(draft.text): fingerprint(tx.workspace, draft.text) for draft in drafts}
        marks = {*fingerprints.values(), *(alias for draft in drafts for alias in draft.aliases)}
        return cls(tx, fingerprints, await facts.by_fingerprints(tx, marks))

    def twins(self, draft: Draft) -> list[Fact]:
        """The facts with the draft's words, whether live or not."""
        return self._matching(self._saying, draft, same_people)

    def live_twins(self, draft: Draft) -> list[Fact]:
        """The live twins, and then the live facts that only lack a name that the draft has."""
        found = self.twins(draft) + self._matching(self._saying, draft, fills_in_people)
        # The same words for a later period, as when a price is to go back, are another fact.
        first_day = max(self._tx.today, draft.valid_from or self._tx.today)
        return [fact for fact in found if fact.is_live(first_day)]

    def corrected_from(self, draft: Draft) -> list[Fact]:
        """The facts that had the draft's words before a correction."""
        return self._matching(self._once_saying, draft, same_people)

    def _matching(
        self,
        by_fingerprint: Mapping[UUID, list[tuple[str, Fact]]],
        draft: Draft,
        people_match: Callable[[Directory, str, str], bool],
    ) -> list[Fact]:
        if not by_fingerprint:
            return []
        directory = self._tx.directory
        same_words = by_fingerprint.get(self.fingerprints[draft.text], [])
        found = [fact for text, fact in same_words if people_match(directory, text, draft.text)]
        named = {None, *directory.tokens_in(draft.text)}
        less_redacted = (each for alias in draft.aliases for each in by_fingerprint.get(alias, []))
        found += [fact for text, fact in less_redacted if named.issuperset(directory.tokens_in(text))]
        return found
