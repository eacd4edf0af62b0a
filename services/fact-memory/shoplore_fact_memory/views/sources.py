"""The interview, the brief and contacts as replies and exports hold them."""

from typing import Any

from shoplore_common.contracts import contacts as wire_contacts
from shoplore_common.contracts import sources as wire
from shoplore_fact_memory.domain.sources import Brief
from shoplore_fact_memory.stores.sources import SavedSource
from shoplore_fact_memory.stores.transaction import Transaction
from shoplore_fact_memory.text.contacts import Contact
from shoplore_fact_memory.text.outline import normalized


def source_field(tx: Transaction, saved: SavedSource) -> dict[str, Any]:
    """The `interview` or the `brief` field of a reply."""

    def filled(text: str) -> str:
        return tx.directory.fill_in(text, tx.actor.clearance)

    source = saved.source
    withdrawn = {words for words, override in saved.changes.overrides.items() if override == "withdrawn"}
    if isinstance(source, Brief):
        brief, now = (
            wire.Brief(text=filled(source.text), visibility=source.visibility),
            saved.changes.corrections,
        )
        rows = {normalized(row.text): filled(row.text) for row in source.rows()} if withdrawn or now else {}
        if lines := [text for words, text in rows.items() if words in withdrawn]:
            brief.withdrawn_lines = lines
        if changed := [words for words in rows if words in now and words not in withdrawn]:
            brief.corrected_lines = [
                wire.CorrectedLine(text=rows[each], now=filled(now[each])) for each in changed
            ]
        return {"brief": brief}
    answers = []
    for each in source.answers:
        answer = wire.Answer(
            key=each.key, question=filled(each.question), text=filled(each.text), visibility=each.visibility
        )
        if normalized(each.as_row().text) in withdrawn:
            answer.withdrawn = True
        answers.append(answer)
    return {"interview": wire.Interview(answers=answers)}


def contact(stored: Contact) -> wire_contacts.Contact:
    return wire_contacts.Contact.model_validate(stored, from_attributes=True)
