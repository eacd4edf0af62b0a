"""What to give beside a search's hits, so that none is read without its notes and its neighbours."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter
from uuid import UUID

from shoplore_fact_memory.domain.reading import Entry, as_markdown

# Of all passages together, in characters.
MAX_LENGTH = 3000
# A section with more rows than this is never given whole.
MAX_WHOLE_ROWS = 60
# An outer section with more rows of its own than this is a list, and no introduction.
MAX_OUTER_ROWS = 4
# A longer section is given whole only if the other hits leave room for it.
_SHORT_SECTION = 1500
# The same for the sections within it, or the rows that introduce it.
_SHORT_RELATED = 500
# On real files, two neighbours on each side held most of the answers that a hit alone did not.
NEIGHBOURS = 2


@dataclass(frozen=True)
class Excerpt:
    """A run of one section's rows, and the notes that qualify them."""

    document_id: UUID
    section_id: UUID
    title: str
    rows: Sequence[Entry]
    notes: Sequence[Entry]
    is_whole: bool
    # The rows of the sections within it, such as "Exceptions" in "Cancellations". None if they are many.
    inner: Sequence[Entry] | None = ()
    # The rows that open the section around it, if they are few: the rule that its exceptions are to.
    outer: Sequence[Entry] = ()

    @cached_property
    def indexes(self) -> dict[int, int]:
        """Where each fact is in `rows`, by its number."""
        return {row.number: index for index, row in enumerate(self.rows)}

    @cached_property
    def text(self) -> str:
        """Of its own rows, which is what most passages are."""
        return _in_order({row.number: row for row in self.rows}.values())

    def around(self, number: int, neighbours: int) -> Sequence[Entry]:
        index = self.indexes[number]
        return self.rows[max(index - neighbours, 0) : index + neighbours + 1]


class Passage:
    """What has been chosen of one section, around the hits that lie in it."""

    def __init__(self, excerpt: Excerpt) -> None:
        self.excerpt = excerpt
        self.entries: dict[int, Entry] = {}
        self.text = ""
        # Whether it holds every row of the section and of those within it.
        self.is_complete = False


def choose(hits: Sequence[tuple[int, Excerpt]], room: int = MAX_LENGTH) -> list[Passage]:
    """`hits` are the facts' numbers, best first, each with the excerpt that holds it.

    Notes are served first, since a price without its note is wrong, where one without its neighbours is
    only narrow. But they leave half of the room, which the best hit's section may need.
    """
    chooser = _Chooser(hits, room)
    for number, excerpt in hits:
        chooser.add_notes(number, excerpt, leaving=room // 2)
    for number, excerpt in hits:
        if not (excerpt.is_whole and chooser.add(excerpt, excerpt.rows, at_most=_SHORT_SECTION)):
            chooser.add(excerpt, excerpt.around(number, NEIGHBOURS))
        chooser.add_notes(number, excerpt)
        chooser.add_related(excerpt, at_most=_SHORT_RELATED)
    for _, excerpt in hits:
        if excerpt.is_whole:
            chooser.add(excerpt, excerpt.rows)
        chooser.add_related(excerpt, at_most=room)
    return chooser.finish()


class _Chooser:
    def __init__(self, hits: Iterable[tuple[int, Excerpt]], room: int) -> None:
        self.passages = {excerpt.section_id: Passage(excerpt) for _, excerpt in hits}
        self._room = room
        self._given: set[int] = set()

    def add_notes(self, number: int, excerpt: Excerpt, leaving: int = 0) -> None:
        """A note of the whole document is given once, with its best hit."""
        for note in excerpt.notes:
            if note.number not in self._given:
                self.add(excerpt, [*excerpt.around(number, 0), note], at_most=self._room - leaving)

    def add_related(self, excerpt: Excerpt, at_most: int) -> None:
        if self.passages[excerpt.section_id].entries:
            for rows in filter(None, (excerpt.inner, excerpt.outer)):
                self.add(excerpt, rows, at_most=at_most)

    def finish(self) -> list[Passage]:
        for passage in self.passages.values():
            excerpt = passage.excerpt
            if excerpt.is_whole and excerpt.inner is not None:
                numbers = [row.number for row in (*excerpt.rows, *excerpt.inner)]
                passage.is_complete = all(number in passage.entries for number in numbers)
        return [passage for passage in self.passages.values() if passage.entries]

    def add(self, excerpt: Excerpt, entries: Iterable[Entry], *, at_most: int = MAX_LENGTH) -> bool:
        """Adds all of the entries to their section's passage, or none. Says which."""
        passage, allowance = self.passages[excerpt.section_id], min(self._room, at_most)
        new = {entry.number: entry for entry in entries if entry.number not in passage.entries}
        # A section that an outer one's passage has given already is not given again.
        if new.keys() <= self._given:
            return True
        if sum(len(entry.line) for entry in new.values()) > allowance:
            return False
        grown = passage.entries | new
        is_just_its_rows = grown.keys() == excerpt.indexes.keys()
        text = excerpt.text if is_just_its_rows else _in_order(grown.values())
        if (cost := len(text) - len(passage.text)) > allowance:
            return False
        passage.entries, passage.text = grown, text
        self._room -= cost
        self._given.update(new)
        return True


def _in_order(entries: Iterable[Entry]) -> str:
    return as_markdown(sorted(entries, key=attrgetter("order")))
