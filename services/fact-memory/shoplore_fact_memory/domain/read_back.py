"""An edition that is the document's own text, as someone read it and then changed it.

Its sender saw the facts, with the owner's corrections, and not the last file. So it is compared with those.
"""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from shoplore_common.identity import Visibility, readable_with
from shoplore_fact_memory.domain import pairing
from shoplore_fact_memory.domain.fact import Fact
from shoplore_fact_memory.domain.plan import Edition, Step
from shoplore_fact_memory.domain.rows import RedactedRow
from shoplore_fact_memory.text import merge
from shoplore_fact_memory.text.contacts import Directory
from shoplore_fact_memory.text.redaction import RedactedText


def continued(
    edition: Edition, last_edition: Sequence[Step], directory: Directory, today: date
) -> list[Step | None]:
    """For each row, the step that continues a line. A line that the sender could not read is set to stay."""
    clearance = edition.sees
    shown = [(step, fact) for step in last_edition for fact in readable(step, clearance, today)]
    for step in last_edition:
        step.action = "drop" if readable(step, clearance, today) else "keep"
    as_read = [_as_read(step.row, fact) for step, fact in shown]
    old_of = pairing.pair(as_read, edition.rows, same_layout=True)

    steps: list[Step | None] = []
    for index, row in enumerate(edition.rows):
        if index not in old_of:
            steps.append(None)
            continue
        (step, fact), old = shown[old_of[index]], as_read[old_of[index]]
        # The sender read "[dairy]" for a contact that is hidden from them. The fact keeps the contact.
        seen = directory.fill_in(old.own_words, clearance)
        words = merge.merged(seen, old.own_words, row.own_words) or row.own_words
        if directory.fill_in(row.own_words, clearance).split() == seen.split():
            words = old.own_words
        if row.section == old.section:
            text = RedactedText.rearranged(old.headings + words)
            row = replace(old, text=text, valid_until=row.valid_until)
        else:
            row = replace(row, text=RedactedText.rearranged(row.headings + words), is_note=old.is_note)
        if (row.text, row.valid_until) == (old.text, old.valid_until):
            # The line stays as the last file had it, so the owner's corrections outlast the next file too.
            steps.append(replace(step, action="keep", row=step.row.in_section(row.section), index=index))
        else:
            step = replace(step, action="correct" if step.own_facts else "add", facts=[fact])
            steps.append(replace(step, row=row, index=index, text=row.text))
    return steps


def readable(step: Step, clearance: Visibility, today: date) -> list[Fact]:
    """The facts of a line that someone with this clearance is shown."""
    allowed = readable_with(clearance)
    if not (step.old and (step.old.made or step.old.visibility in allowed)):
        return []
    return [fact for fact in step.facts if fact.is_live(today) and fact.visibility in allowed]


def _as_read(row: RedactedRow, fact: Fact) -> RedactedRow:
    return replace(
        row,
        text=fact.text,
        valid_until=fact.valid_until,
        key_end=row.key_end if fact.text.startswith(row.key) else 0,
        bare_start=row.bare_start if fact.text.startswith(row.headings) else 0,
    )
