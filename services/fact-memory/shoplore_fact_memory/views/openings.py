"""What a wider audience for a document or a section would learn, for the owner to see first."""

from functools import partial

from shoplore_common import private_words
from shoplore_common.contracts import documents as wire
from shoplore_common.contracts.base import NOTE
from shoplore_fact_memory.domain import audiences
from shoplore_fact_memory.domain.plan import Plan
from shoplore_fact_memory.domain.visibility import is_wider
from shoplore_fact_memory.stores.transaction import Transaction

_MAX_ROWS = 200


def show(tx: Transaction, planned: Plan) -> wire.Opening:
    filled = partial(tx.directory.fill_in, clearance=tx.actor.clearance)
    opened = [(step.row.text, step.row.section) for step in planned.steps if step.action == "add"] + [
        (fact.text, step.row.section)
        for step in planned.steps
        for fact in step.own_facts
        if fact.is_live(tx.today) and is_wider(audiences.of_fact(step, fact)[0], fact.visibility)
    ]
    rows = [
        wire.OpenedRow(
            text=filled(text), section=filled(", ".join(path)), sensitive=private_words.find(text, path)
        )
        for text, path in opened
    ]
    return wire.Opening(
        total=len(rows),
        sensitive=sum(bool(row.sensitive) for row in rows),
        sections=list(dict.fromkeys(row.section for row in rows if row.section))[:_MAX_ROWS],
        rows=sorted(rows, key=lambda row: not row.sensitive)[:_MAX_ROWS],
        note=NOTE,
    )
