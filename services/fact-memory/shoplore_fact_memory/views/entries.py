"""Writes facts as lines for one reader: with contacts filled in, and with their dates and disputes."""

from collections.abc import Collection, Mapping, Sequence
from zoneinfo import ZoneInfo

from shoplore_common.text import quoted
from shoplore_fact_memory.domain.fact import Fact
from shoplore_fact_memory.domain.reading import Entry, PlacedFact, SectionTree
from shoplore_fact_memory.stores import facts, placed_facts, review
from shoplore_fact_memory.stores.transaction import Transaction
from shoplore_fact_memory.text.outline import rendered
from shoplore_fact_memory.views.facts import FactView

_DISPUTES = {
    "conflict": "the owner has yet to review this against",
    "proposal": "the owner has yet to review the proposed change",
}
_MAX_DISPUTES = 3


class EntryWriter:
    """Made inside a transaction by `load`. It runs no query after that."""

    def __init__(self, view: FactView, sections: SectionTree, disputed: Mapping[int, Fact]) -> None:
        self.view, self.sections, self._disputed = view, sections, disputed

    @classmethod
    async def load(
        cls,
        tx: Transaction,
        placed: Collection[PlacedFact],
        loose: Sequence[Fact] = (),
        *,
        inbox_is_empty: bool,
    ) -> "EntryWriter":
        numbers = {row.number for row in placed} | {fact.number for fact in loose}
        items = [] if inbox_is_empty else await review.about(tx, numbers)
        disputed = await facts.by_numbers(tx, numbers & {number for item in items for number in item.facts})
        view = await FactView.load(tx, disputed.values())
        return cls(view, await placed_facts.sections_above(tx, placed), disputed)

    def in_document(self, row: PlacedFact) -> Entry:
        titles = self.titles(row)
        words = self.view.text(row.text.removeprefix(row.headings) or row.text)
        line = rendered.item(words, row.valid_from, row.valid_until) + self._disputes(row.number)
        headings = tuple(rendered.heading(title, depth) for depth, title in enumerate(titles))
        return Entry(row.number, headings, line, row.position, row.document_id)

    def on_its_own(self, fact: Fact) -> Entry:
        """With its source and date, which a document's heading gives for all of its rows."""
        day = fact.updated_at.astimezone(ZoneInfo(self.view.tx.caller.workspace.timezone)).date()
        details = self.view.source_label(fact), str(day)
        line = rendered.item(self.view.text(fact.text), fact.valid_from, fact.valid_until, *details)
        return Entry(fact.number, (), line + self._disputes(fact.number))

    def titles(self, row: PlacedFact) -> list[str]:
        return [self.view.text(each.title) for each in self.sections.path(row.section_id) if each.title]

    def _disputes(self, number: int) -> str:
        if number not in self._disputed:
            return ""
        pending = self.view.show(self._disputed[number]).pending[:_MAX_DISPUTES]
        return "".join(
            f" {rendered.NOT_SETTLED} {_DISPUTES[each.kind]} {quoted(each.text)}" for each in pending
        )
