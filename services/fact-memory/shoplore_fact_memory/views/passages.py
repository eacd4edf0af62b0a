"""The passages of a search: what stands around its hits in their documents."""

from collections.abc import Sequence

from shoplore_common.contracts import facts as wire
from shoplore_fact_memory.domain import passages
from shoplore_fact_memory.domain.fact import Fact
from shoplore_fact_memory.domain.passages import MAX_OUTER_ROWS, MAX_WHOLE_ROWS, NEIGHBOURS, Excerpt
from shoplore_fact_memory.domain.reading import PlacedFact
from shoplore_fact_memory.stores import placed_facts
from shoplore_fact_memory.stores.transaction import Transaction
from shoplore_fact_memory.views.entries import EntryWriter
from shoplore_fact_memory.views.notes import Notes

# The room is used up long before this, however many hits were asked for.
_MAX_HITS = 20


async def of_hits(
    tx: Transaction, hits: Sequence[Fact], excerpts: dict[int, Excerpt], *, inbox_is_empty: bool
) -> list[wire.Passage]:
    """`excerpts` holds those that earlier searches have read, by fact number. This adds to it."""
    wanted = {fact.number: fact for fact in hits[:_MAX_HITS] if fact.document_id and fact.document_name}
    for row in await placed_facts.by_numbers(tx, wanted.keys() - excerpts.keys()):
        hit = wanted[row.number]
        if row.document_id == hit.document_id and row.number not in excerpts:
            excerpts |= await _read_around(tx, row, hit.document_name or "", inbox_is_empty)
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
    tx: Transaction, hit: PlacedFact, document_name: str, inbox_is_empty: bool
) -> dict[int, Excerpt]:
    """The excerpt around a hit, under the number of each row for which it serves as well."""
    whole = await placed_facts.whole_section(tx, hit, MAX_WHOLE_ROWS)
    rows = whole or await placed_facts.around(tx, hit)
    notes = await Notes.load(tx, [hit.document_id])
    inner = await placed_facts.in_inner_sections(tx, hit, MAX_WHOLE_ROWS + 1)
    outer = await placed_facts.in_outer_section(tx, hit, MAX_OUTER_ROWS + 1)
    writer = await EntryWriter.load(tx, [hit, *rows, *notes, *inner, *outer], inbox_is_empty=inbox_is_empty)
    excerpt = Excerpt(
        document_id=hit.document_id,
        section_id=hit.section_id,
        title=(writer.titles(hit) or [writer.view.text(document_name)])[-1],
        rows=list(map(writer.in_document, rows)),
        notes=list(map(writer.in_document, notes.qualifying(hit, writer.sections))),
        is_whole=whole is not None,
        inner=list(map(writer.in_document, inner)) if len(inner) <= MAX_WHOLE_ROWS else None,
        outer=list(map(writer.in_document, outer)) if len(outer) <= MAX_OUTER_ROWS else (),
    )
    # A row at the edge of a longer section may have neighbours that were not read.
    served = rows if excerpt.is_whole else [*rows[NEIGHBOURS:-NEIGHBOURS], hit]
    return {row.number: excerpt for row in served if row.number in excerpt.indexes}
