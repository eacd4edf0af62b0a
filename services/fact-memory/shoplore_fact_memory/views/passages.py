"""The passages of a search: what stands around its hits in their documents."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from operator import attrgetter

from shoplore_common.contracts import facts as wire
from shoplore_fact_memory.domain import passages
from shoplore_fact_memory.domain.fact import Fact
from shoplore_fact_memory.domain.passages import MAX_OUTER_ROWS, MAX_WHOLE_ROWS, NEIGHBOURS, Excerpt
from shoplore_fact_memory.domain.reading import Entry, PlacedFact
from shoplore_fact_memory.stores import placed_facts
from shoplore_fact_memory.stores.transaction import Transaction
from shoplore_fact_memory.views.entries import EntryWriter
from shoplore_fact_memory.views.notes import Notes

# The room is used up long before this, however many hits were asked for.
_MAX_HITS = 20


@dataclass(frozen=True)
class _Run:
    """The rows of a hit's section: all of them, or those near the hit."""

    hit: PlacedFact
    rows: Sequence[PlacedFact]
    is_whole: bool

    @property
    def served(self) -> set[int]:
        """The facts whose neighbours it holds. One at the edge of a longer section has more beyond it."""
        read = {row.number for row in self.rows}
        if self.is_whole:
            return read
        return read & {row.number for row in (*self.rows[NEIGHBOURS:-NEIGHBOURS], self.hit)}


async def of_hits(
    tx: Transaction, hits: Sequence[Fact], excerpts: dict[int, Excerpt], *, inbox_is_empty: bool
) -> list[wire.Passage]:
    """`excerpts` holds those that earlier searches have read, by fact number. This adds to it."""
    wanted = {fact.number: fact for fact in hits[:_MAX_HITS] if fact.document_id and fact.document_name}
    unread = [
        row
        for row in await placed_facts.by_numbers(tx, wanted.keys() - excerpts.keys())
        if row.document_id == wanted[row.number].document_id
    ]
    if unread:
        excerpts |= await _read_around(tx, unread, wanted, inbox_is_empty)
    return [
        wire.Passage(
            document_id=passage.excerpt.document_id,
            section_id=passage.excerpt.section_id,
            title=passage.excerpt.title,
            text=passage.text,
            complete=passage.is_complete,
        )
        for passage in passages.choose(
            [(number, excerpts[number]) for number in wanted if number in excerpts]
        )
    ]


async def _read_around(
    tx: Transaction, hits: Sequence[PlacedFact], facts: Mapping[int, Fact], inbox_is_empty: bool
) -> dict[int, Excerpt]:
    """The excerpt around each hit, under the number of each row for which it serves as well."""
    runs = await _runs(tx, hits)
    inner = await placed_facts.in_inner_sections(tx, hits, MAX_WHOLE_ROWS + 1)
    outer = await placed_facts.in_outer_sections(tx, hits, MAX_OUTER_ROWS + 1)
    notes = {id_: await Notes.load(tx, [id_]) for id_ in {hit.document_id for hit in hits}}
    everything = chain(hits, *(run.rows for run in runs), *notes.values(), *inner.values(), *outer.values())
    writer = await EntryWriter.load(tx, list(everything), inbox_is_empty=inbox_is_empty)

    def written(rows: Iterable[PlacedFact]) -> list[Entry]:
        return list(map(writer.in_document, rows))

    excerpts: dict[int, Excerpt] = {}
    for run in runs:
        hit, within, above = run.hit, inner[run.hit.section_id], outer[run.hit.section_id]
        excerpt = Excerpt(
            document_id=hit.document_id,
            section_id=hit.section_id,
            title=(writer.titles(hit) or [writer.view.text(facts[hit.number].document_name or "")])[-1],
            rows=written(run.rows),
            notes=written(notes[hit.document_id].qualifying(hit, writer.sections)),
            is_whole=run.is_whole,
            inner=written(within) if len(within) <= MAX_WHOLE_ROWS else None,
            outer=written(above) if len(above) <= MAX_OUTER_ROWS else (),
        )
        excerpts |= dict.fromkeys(run.served, excerpt)
    return excerpts


async def _runs(tx: Transaction, hits: Sequence[PlacedFact]) -> list[_Run]:
    """A run for each hit that an earlier one's does not serve."""
    sections = await placed_facts.in_own_sections(tx, hits, MAX_WHOLE_ROWS + 1)
    runs, served = list[_Run](), set[int]()
    for hit in hits:
        if hit.number in served:
            continue
        if len(rows := sections[hit.section_id]) <= MAX_WHOLE_ROWS:
            runs.append(_Run(hit, sorted(rows, key=attrgetter("position", "number")), is_whole=True))
        else:
            runs.append(_Run(hit, await placed_facts.around(tx, hit), is_whole=False))
        served |= runs[-1].served
    return runs
