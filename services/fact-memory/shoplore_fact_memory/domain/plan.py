"""An edition of a source, and the steps that would bring the memory in line with it."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, Self
from uuid import UUID, uuid4

from shoplore_common.contracts.imports import OwnerChange
from shoplore_common.identity import Visibility
from shoplore_fact_memory.domain.fact import Fact
from shoplore_fact_memory.domain.imports import ChangeKind, Counts
from shoplore_fact_memory.domain.rows import Line, RedactedRow
from shoplore_fact_memory.domain.sections import Tree
from shoplore_fact_memory.text.redaction import RedactedText

TYPED_SOURCES = ("interview", "brief")
# Removing one row of two is no sign of the wrong file.
_FEWEST_REMOVALS_TO_CONFIRM = 3


@dataclass(frozen=True)
class Edition:
    # `interview`, `brief` or a document's id. None for an export or another memory's list, which only adds.
    source: str | None
    rows: Sequence[RedactedRow]
    visibility: Visibility = "team"
    # The source's visibility until now, if this edition changes it.
    was: Visibility | None = None
    # What the owner chooses for some sections, by their ids.
    chosen: Mapping[UUID, Visibility | None] = field(default_factory=dict)
    # The indexes of the rows that were unticked, and are to be added after all.
    included: Collection[int] = ()
    # How much of the document its writer could read. It removes no row that was hidden from them.
    sees: Visibility = "owners"
    # True for the document's own text, as someone read and edited it.
    is_read_back: bool = False
    # True for a site of which some pages could not be fetched. It removes no row.
    is_partial: bool = False
    # True when a file is first planned. Its rows may be read otherwise than when some were erased.
    is_newly_read: bool = False
    # New sections get their ids from it, so planning twice gives the same ones.
    id: UUID = field(default_factory=uuid4)

    @property
    def is_typed(self) -> bool:
        return self.source in TYPED_SOURCES

    @property
    def document_id(self) -> UUID | None:
        return UUID(self.source) if self.source and not self.is_typed else None


@dataclass(slots=True)
class Step:
    """What will happen to one row of the edition, or to one line that it no longer has."""

    # `keep`: the line and its fact stay. `correct`: its fact gets `text`. `add`: the row gets a new fact.
    # `link`: the row relies on `twin`, which has its words. `drop`: there will be no fact for it.
    action: Literal["keep", "correct", "add", "link", "drop"]
    row: RedactedRow
    # Its place among the edition's rows. None for a line that is gone.
    index: int | None
    old: Line | None = None
    old_position: int = 0
    # The facts that say the old line: one, or several that hold on different days.
    facts: Sequence[Fact] = ()
    twin: Fact | None = None
    text: RedactedText | None = None
    # With `correct`: the facts after the first that change too, with their new words.
    others: Sequence[tuple[Fact, RedactedText]] = ()
    owner_change: OwnerChange | None = None
    # The mark by which the row is known for one that was erased.
    erased_as: UUID | None = None
    # The visibility of its section, and one that the fact is to have as its own.
    inherited: Visibility = "team"
    restriction: Visibility | None = None

    @property
    def fact(self) -> Fact | None:
        return self.facts[0] if self.facts else None

    @property
    def own_facts(self) -> Sequence[Fact]:
        return self.facts if self.old and self.old.made else ()

    @property
    def withdraws(self) -> list[Fact]:
        leaves_them = self.action in ("keep", "correct")
        return [] if leaves_them else [fact for fact in self.own_facts if not fact.withdrawn_at]

    @property
    def kind(self) -> ChangeKind:
        """As the owner is shown it."""
        if self.action == "correct":
            return "changed"
        if self.withdraws:
            return "removed" if self.action == "drop" else "changed"
        return "new" if self.action == "add" else "none"

    def declined(self, *, for_good: bool) -> Self:
        """What happens instead if the owner does not approve it."""
        if self.kind == "new":
            return replace(self, action="drop", owner_change="unticked" if for_good else None)
        assert self.old
        row = replace(self.old.row, section=self.row.section)
        return replace(self, action="keep", row=row, twin=None, text=None, owner_change=None)


@dataclass(frozen=True)
class Plan:
    edition: Edition
    # In the order of the document that they would leave.
    steps: Sequence[Step]
    tree: Tree
    old_tree: Tree

    def counts(self) -> Counts:
        kinds = Counter(step.kind for step in self.steps if step.index is not None or step.withdraws)
        held = (step.owner_change for step in self.steps if step.kind == "none" and step.index is not None)
        live = sum(any(not fact.withdrawn_at for fact in step.facts) for step in self.steps)
        return Counts(
            new=kinds["new"],
            changed=kinds["changed"],
            removed=kinds["removed"],
            known=kinds["none"],
            held_back=Counter(reason for reason in held if reason),
            removes_most=kinds["removed"] >= _FEWEST_REMOVALS_TO_CONFIRM and 2 * kinds["removed"] > live,
        )
