"""Plans an edition that is a stored document's own text, which someone read, edited and sent back.

Say the file had "Scone: £2.80" and the owner corrected that to £3.00. The sender read £3.00, so sending £3.00
back changes nothing. Their text is therefore compared with the facts, and not with the last file.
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
    """Returns for each row the step that continues an old line, or None if the row is new.

    It also sets each step of `last_edition` to what happens if no row continues it: `drop`, or `keep` if the
    sender could not read that line.
    """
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
        # For a contact that is hidden from them, the sender read only a label such as "[dairy]". Merging
        # their edits into the stored words keeps the fact's reference to that contact.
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
            # Unchanged. The line keeps the file's words, so the next file still sees the owner's correction
            # as one.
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
    """Returns the row as the sender read it: with its fact's words and last day."""
    return replace(
        row,
        text=fact.text,
        valid_until=fact.valid_until,
        key_end=row.key_end if fact.text.startswith(row.key) else 0,
        bare_start=row.bare_start if fact.text.startswith(row.headings) else 0,
    )
