"""Reading documents whole: their sections, their text, and the contents of the memory."""

from uuid import UUID

from pydantic import TypeAdapter

from shoplore_common.contracts import reading as wire
from shoplore_common.contracts.base import NOTE, ById
from shoplore_common.contracts.paging import Paged, Pager, Serial
from shoplore_common.errors import Refusal
from shoplore_common.i18n import _
from shoplore_common.text import quoted
from shoplore_fact_memory.domain import reading
from shoplore_fact_memory.domain.reading import Entry
from shoplore_fact_memory.runtime.scope import WorkspaceScope
from shoplore_fact_memory.stores import documents, facts, placed_facts
from shoplore_fact_memory.stores.transaction import Transaction
from shoplore_fact_memory.views.entries import EntryWriter
from shoplore_fact_memory.views.notes import Notes

# A page stays under 30,000 characters, also as a tool's result with its other fields.
_PAGE_SIZE = 28_000
_MAX_ROWS = 1000
# Of a page, what the notes from outside the section that was asked for may take.
_SIZE_OF_NOTES = 4000
# A page starts after this many of the rows that the caller may see, at the fact with this id. The id shows
# whether the rows before it have changed, which would otherwise make a row be skipped or repeated.
_CURSOR = Pager[tuple[int, UUID]](TypeAdapter(tuple[Serial, UUID]), lambda start: start)
_LINE_CURSOR = Pager[int](TypeAdapter(Serial), lambda start: start)


async def list_sections(scope: WorkspaceScope, request: ById) -> wire.DocumentSections:
    async with scope.read_transaction(snapshot=True) as tx:
        await documents.get_readable(tx, request.id)
        return wire.DocumentSections(sections=await _sections(scope, tx, request.id), note=NOTE)


async def read_text(scope: WorkspaceScope, request: wire.ReadText) -> wire.TextPage:
    offset, first_id = _CURSOR.start(Paged(cursor=request.cursor)) or (0, None)
    async with scope.read_transaction(snapshot=True) as tx:
        await documents.get_readable(tx, request.id)
        within = None
        if request.section:
            within = (await placed_facts.section_tree(tx, request.id)).within(request.section)
        rows = await placed_facts.page(tx, request.id, within, offset, _MAX_ROWS + 1)
        if first_id and [row.id for row in rows[:1]] != [first_id]:
            message = _("The document has changed since the page before. Read it again from its start.")
            raise Refusal.of_field("cursor", message, "conflict")
        if within is not None and not rows:
            raise Refusal.not_found("section", _("That section is no longer in the document."))
        notes = await Notes.load(tx, [request.id] if within and not offset else [])
        writer = await EntryWriter.load(tx, [*rows, *notes], inbox_is_empty=not scope.state.open_items)

    # A section that is read alone comes with the notes that speak of it from elsewhere.
    outside = [
        writer.in_document(note)
        for note in (notes.qualifying(rows[0], writer.sections) if rows else [])
        if note.section_id not in (within or ())
    ]
    outside = list(reading.first_page(outside, _SIZE_OF_NOTES))
    room = _PAGE_SIZE - reading.size_in_reply(reading.as_markdown(outside)) * 2
    page = reading.first_page([writer.in_document(row) for row in rows[:_MAX_ROWS]], room)
    following = rows[len(page) : len(page) + 1]
    return wire.TextPage(
        text=reading.as_markdown(sorted([*outside, *page], key=lambda entry: entry.order)),
        next_cursor=_CURSOR.cursor((offset + len(page), following[0].id)) if following else None,
        note=NOTE,
    )


async def read_contents(scope: WorkspaceScope, request: wire.ReadContents) -> wire.TextPage:
    offset = _LINE_CURSOR.start(Paged(cursor=request.cursor)) or 0
    lines: list[Entry] = []
    async with scope.read_transaction(snapshot=True) as tx:
        for id_, name, _updated_at in reversed(await placed_facts.documents_with_rows(tx)):
            sections = await _sections(scope, tx, id_)
            count = sum(section.facts for section in sections if not section.depth)
            heading = f"# {quoted(scope.fill_in(name))} (documentId {id_}, facts: {count})"
            listed = [_section_line(section) for section in sections if section.title]
            lines += [Entry(0, (heading,), line) for line in listed or ["It has no sections."]]
        others = await facts.count_live(tx) - await placed_facts.count_in_documents(tx)
    lines.append(Entry(0, ("# In no document",), f"Facts: {others}. A search or the context gives these."))
    page = reading.first_page(lines[offset:], _PAGE_SIZE)
    end = offset + len(page)
    cursor = _LINE_CURSOR.cursor(end) if end < len(lines) else None
    return wire.TextPage(text=reading.as_markdown(page), next_cursor=cursor, note=NOTE)


async def _sections(scope: WorkspaceScope, tx: Transaction, document: UUID) -> list[wire.DocumentSection]:
    tree = await placed_facts.section_tree(tx, document)
    counts = tree.with_inner_counts(await placed_facts.counts_by_section(tx, document))
    return [
        wire.DocumentSection(
            id=section.id,
            title=scope.fill_in(section.title),
            depth=section.depth,
            visibility=section.visibility,
            facts=counts[section.id],
        )
        for section in tree
        if counts[section.id]
    ]


def _section_line(section: wire.DocumentSection) -> str:
    return f"{'  ' * section.depth}- {quoted(section.title)} (section {section.id}, facts: {section.facts})"
