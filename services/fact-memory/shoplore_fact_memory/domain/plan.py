"""An edition of a source, and the steps that would bring the memory in line with it.

`steps.editions` explains the terms.
"""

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
# Removing most of a document's rows needs a confirmation, but only from this many: two of three is no sign
# that the wrong file was sent.
_FEWEST_REMOVALS_TO_CONFIRM = 3


@dataclass(frozen=True)
class Edition:
    # `interview`, `brief` or a document's id. None for an export or another memory's list of facts, which
    # only adds facts and keeps no lines.
    source: str | None
    rows: Sequence[RedactedRow]
    visibility: Visibility = "team"
    # The source's visibility until now, if this edition changes it.
    was: Visibility | None = None
    # The visibility that the owner chose for some sections, by their ids. None: follow the parent again.
    chosen: Mapping[UUID, Visibility | None] = field(default_factory=dict)
    # The indexes of rows that the owner unticked in an earlier edition, and has now ticked.
    included: Collection[int] = ()
    # The most private visibility that its writer could read. A row that was hidden from them is missing from
    # their text for that reason alone, so it is not removed.
    sees: Visibility = "owners"
    # True if it is the stored document's own text, read out and sent back with edits. See `read_back`.
    is_read_back: bool = False
    # True for a site of which some pages have just begun to fail. It removes no row.
    is_partial: bool = False
    # The marks of the pages that could not be fetched or read, whose rows stay as they are.
    missed_pages: Collection[str] = ()
    # True only when an uploaded file is first planned. Erased rows are then also looked for under the
    # wordings that an older reader may have given them. See `erasure_marks`.
    is_newly_read: bool = False
    # New sections get their ids from it, so planning twice gives the same ones.
    id: UUID = field(default_factory=uuid4)

    @property
    def is_typed(self) -> bool:
        return self.source in TYPED_SOURCES

    @property
    def document_id(self) -> UUID | None:
        return UUID(self.source) if self.source and not self.is_typed else None

    def has_missed(self, row: RedactedRow) -> bool:
        """Whether a row of the last edition may be on a missed page. One with no page may be on any."""
        return bool(self.missed_pages) and (not row.page or row.page in self.missed_pages)


@dataclass(slots=True)
class Step:
    """What will happen to one row of the edition, or to one old line that the edition no longer has."""

    # keep: the line and its fact stay as they are.
    # correct: the line's fact is reworded to `text`.
    # add: the row gets a new fact.
    # link: the row gets no fact of its own, because the existing fact `twin` already says the same.
    # drop: the row gets no fact.
    # With the last three, a fact that the old line had made is withdrawn.
    action: Literal["keep", "correct", "add", "link", "drop"]
    row: RedactedRow
    # Its place among the edition's rows. None for a line that is gone.
    index: int | None
    # The last edition's line that the row continues, and that line's index. None for a new row.
    old: Line | None = None
    old_position: int = 0
    # The old line's fact. There are several if they hold on different days, as today's price and next month's
    # do.
    facts: Sequence[Fact] = ()
    twin: Fact | None = None
    # The fact's words, if they are not just the row's: they may keep a correction by the owner.
    text: RedactedText | None = None
    # With `correct`: the facts after the first that change too, with their new words.
    others: Sequence[tuple[Fact, RedactedText]] = ()
    # What the owner has done to this row or its fact, such as withdrawing it.
    owner_change: OwnerChange | None = None
    # If the owner once erased this row, the erasure's mark that it matches.
    erased_as: UUID | None = None
    # The visibility of its section, and any stricter one that its fact must have as its own.
    inherited: Visibility = "team"
    restriction: Visibility | None = None

    @property
    def fact(self) -> Fact | None:
        return self.facts[0] if self.facts else None

    @property
    def own_facts(self) -> Sequence[Fact]:
        """The old line's facts if this source made them. A linked fact is not the source's to change."""
        return self.facts if self.old and self.old.made else ()

    @property
    def withdraws(self) -> list[Fact]:
        leaves_them = self.action in ("keep", "correct")
        return [] if leaves_them else [fact for fact in self.own_facts if not fact.withdrawn_at]

    @property
    def kind(self) -> ChangeKind:
        """The step as the preview names it to the owner."""
        if self.action == "correct":
            return "changed"
        if self.withdraws:
            return "removed" if self.action == "drop" else "changed"
        return "new" if self.action == "add" else "none"

    def declined(self, *, for_good: bool) -> Self:
        """Returns the step to take instead if the owner does not approve this one.

        With `for_good`, a new row is remembered as unticked, so the next edition does not add it either.
        """
        if self.kind == "new":
            return replace(self, action="drop", owner_change="unticked" if for_good else None)
        assert self.old
        row = replace(self.old.row, section=self.row.section)
        return replace(self, action="keep", row=row, twin=None, text=None, owner_change=None)


@dataclass(frozen=True)
class Plan:
    edition: Edition
    # In the order that the document will have.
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
