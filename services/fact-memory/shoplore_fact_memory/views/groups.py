"""A list's facts, counted by where they come from."""

from collections import Counter
from uuid import UUID

from shoplore_common.contracts.facts import SOURCE_LABELS, FactGroup, ListFacts, Source
from shoplore_fact_memory.stores import documents, fact_lists, placed_facts
from shoplore_fact_memory.stores.transaction import Transaction


async def of_list(tx: Transaction, wanted: ListFacts) -> list[FactGroup]:
    if wanted.document_id:
        return await _sections(tx, wanted, wanted.document_id)
    return await _documents_and_sources(tx, wanted)


async def _documents_and_sources(tx: Transaction, wanted: ListFacts) -> list[FactGroup]:
    """The documents by name, then the sources."""
    names = await documents.names(tx)
    in_documents, others = Counter[UUID](), Counter[Source]()
    for (document, source), count in (await fact_lists.counts_by_origin(tx, wanted)).items():
        if document and document in names:
            in_documents[document] += count
        else:
            others[source] += count
    named = [
        FactGroup(title=_filled_in(tx, names[id_]), facts=count, document_id=id_)
        for id_, count in in_documents.items()
    ]
    return sorted(named, key=lambda group: group.title.casefold()) + [
        FactGroup(title=label, facts=others[source], source=source)
        for source, label in SOURCE_LABELS.items()
        if others[source]
    ]


async def _sections(tx: Transaction, wanted: ListFacts, document: UUID) -> list[FactGroup]:
    tree = await placed_facts.section_tree(tx, document)
    counts = tree.with_inner_counts(await fact_lists.counts_by_section(tx, wanted))
    return [
        FactGroup(
            title=_filled_in(tx, section.title),
            facts=counts[section.id],
            document_id=document,
            section_id=section.id,
            depth=section.depth,
        )
        for section in tree
        if counts[section.id]
    ]


def _filled_in(tx: Transaction, stored: str) -> str:
    return tx.directory.fill_in(stored, tx.actor.clearance)
