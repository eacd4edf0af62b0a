"""Facts as lines of a text: under their headings, in their document's order."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import takewhile
from uuid import UUID

from shoplore_common.identity import Visibility
from shoplore_fact_memory.text.outline import rendered


@dataclass(frozen=True, slots=True)
class PlacedFact:
    """A live fact, where it stands in one document."""

    number: int
    id: UUID
    text: str
    valid_from: date | None
    valid_until: date | None
    document_id: UUID
    section_id: UUID
    position: int
    is_note: bool
    # How its row's text starts: "Cats: " in "Cats: Booster: £68".
    headings: str


@dataclass(frozen=True, slots=True)
class SectionHeading:
    id: UUID
    parent_id: UUID | None
    title: str
    depth: int
    visibility: Visibility


class SectionTree:
    """Sections with their parents, in the order given."""

    def __init__(self, sections: Iterable[SectionHeading]) -> None:
        self._by_id = {section.id: section for section in sections}

    def __iter__(self) -> Iterator[SectionHeading]:
        return iter(self._by_id.values())

    def path(self, id_: UUID | None) -> list[SectionHeading]:
        """The section, after those that hold it."""
        path: list[SectionHeading] = []
        while id_ in self._by_id:
            path.insert(0, self._by_id[id_])
            id_ = path[0].parent_id
        return path

    def within(self, id_: UUID) -> list[UUID]:
        """The ids of the section and of all those within it."""
        return [each.id for each in self if any(outer.id == id_ for outer in self.path(each.id))]

    def with_inner_counts(self, own: Mapping[UUID, int]) -> Counter[UUID]:
        """Adds each section's count to those of the sections that hold it."""
        counts = Counter[UUID]()
        for id_, count in own.items():
            counts.update({outer.id: count for outer in self.path(id_)})
        return counts

    def is_qualified_by(self, id_: UUID, note_section: UUID, *, has_only_notes: bool) -> bool:
        """Whether a note speaks of this section's rows.

        It speaks of its own section and those within it. Under no heading, or under a heading that has
        nothing but notes ("Please note"), it speaks of all that stands beside it too.
        """
        *outer, own = self.path(note_section)
        scope = outer[-1:] if has_only_notes or not own.title else [own]
        return not scope or scope[0] in self.path(id_)


@dataclass(frozen=True, slots=True)
class Entry:
    """One fact, written for one reader."""

    number: int
    # The lines of its headings, outermost first.
    headings: tuple[str, ...]
    line: str
    position: int = 0
    document_id: UUID | None = None

    @property
    def order(self) -> tuple[int, int]:
        """Its place in its document. A fact that replaces a row comes after that row."""
        return self.position, self.number


def headings_between(before: Sequence[str], after: Sequence[str]) -> Sequence[str]:
    """The lines that lead from a fact under `before` to one under `after`."""
    shared = len(list(takewhile(lambda pair: pair[0] == pair[1], zip(before, after, strict=False))))
    if shared < len(after) or len(before) == len(after):
        return after[shared:]
    # Back out in an outer section. Without a line here, its rows would seem to be the inner one's.
    is_in_section = bool(after) and after[-1].startswith("#" * rendered.TOP_LEVEL)
    return after[-1:] if is_in_section else [rendered.END_OF_SECTIONS]


def as_markdown(entries: Iterable[Entry]) -> str:
    lines: list[str] = []
    above: Sequence[str] = ()
    for entry in entries:
        if entry.headings != above:
            lines += headings_between(above, entry.headings)
        lines.append(entry.line)
        above = entry.headings
    return "\n".join(lines)


def first_page(entries: Sequence[Entry], room: int) -> Sequence[Entry]:
    """As many entries as fit `room`, by `size_in_reply`, and always at least one."""
    above: Sequence[str] = ()
    for count, entry in enumerate(entries):
        room -= sum(map(size_in_reply, [*headings_between(above, entry.headings), entry.line]))
        if room < 0:
            return entries[: count or 1]
        above = entry.headings
    return entries


def size_in_reply(line: str) -> int:
    """A line's bytes within a JSON string, which is never less than its characters by any count."""
    return len(line.encode()) + line.count('"') + line.count("\\") + len("\\n")
