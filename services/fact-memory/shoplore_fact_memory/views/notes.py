"""The notes that qualify a row, such as "All prices exclude VAT". They go wherever the row is given."""

from collections.abc import Collection, Iterator, Sequence, Set
from dataclasses import dataclass
from typing import Self
from uuid import UUID

from shoplore_fact_memory.domain.reading import PlacedFact, SectionTree
from shoplore_fact_memory.stores import placed_facts
from shoplore_fact_memory.stores.transaction import Transaction


@dataclass(frozen=True)
class Notes:
    notes: Sequence[PlacedFact]
    # Of the notes' sections, those that hold ordinary rows too.
    _among_rows: Set[UUID]

    @classmethod
    async def load(cls, tx: Transaction, documents: Collection[UUID]) -> Self:
        notes = await placed_facts.notes(tx, documents)
        return cls(notes, await placed_facts.sections_with_ordinary_rows(tx, notes))

    def __iter__(self) -> Iterator[PlacedFact]:
        return iter(self.notes)

    def qualifying(self, row: PlacedFact, sections: SectionTree) -> list[PlacedFact]:
        """Those of the row's own section come first, in case not all of them fit."""
        found = [
            note
            for note in self.notes
            if note.document_id == row.document_id
            and sections.is_qualified_by(
                row.section_id, note.section_id, has_only_notes=note.section_id not in self._among_rows
            )
        ]
        return sorted(found, key=lambda note: note.section_id != row.section_id)
