"""Works out what an edition would change. It writes nothing."""

import asyncio
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from shoplore_common.contracts.imports import OwnerChange
from shoplore_common.identity import readable_with
from shoplore_fact_memory.domain import audiences, likeness, pairing, read_back
from shoplore_fact_memory.domain.fact import Fact
from shoplore_fact_memory.domain.plan import Edition, Plan, Step
from shoplore_fact_memory.domain.rows import Line, RedactedRow
from shoplore_fact_memory.steps.editions import erased_rows
from shoplore_fact_memory.steps.editions.known_words import KnownWords
from shoplore_fact_memory.stores import facts, lines
from shoplore_fact_memory.stores.transaction import Transaction
from shoplore_fact_memory.text import merge
from shoplore_fact_memory.text.outline import normalized
from shoplore_fact_memory.text.redaction import RedactedText

_BATCH = 500
# These are settled on the event loop, which other businesses get back between two batches.
_ROWS_SETTLED_AT_ONCE = 100


async def plan(tx: Transaction, edition: Edition, old: Sequence[Line] | None = None) -> Plan:
    """Plans the edition against its source's stored lines, or against `old` if that is given.

    Lines that the caller may not see are treated as if they did not exist.
    """
    old_tree = await lines.read_tree(tx, edition.source) if edition.source else {}
    if old is None:
        old = await lines.read(tx, edition.source) if edition.source else []
    said = await facts_of(tx, old)
    # Each old line starts as dropped, until a row is found to continue it.
    last_edition = [
        Step("drop", line.row, None, line, position, said.get(line.number or 0, ()))
        for position, line in enumerate(old)
        if _may_see(tx, line, said)
    ]
    steps = await asyncio.to_thread(_paired, tx, edition, last_edition)
    if edition.document_id and any(step.old is None for step in steps):
        loose = await facts.imported_without_document(tx)
        await asyncio.to_thread(_claim_loose_facts, tx, edition, steps, loose, len(old))
    tree = await asyncio.to_thread(audiences.place, edition, old_tree, steps)

    # A line stays if its page could not be fetched, or if the edition's writer could not read it.
    for step in steps:
        if step.index is None and _was_out_of_reach(tx, edition, step):
            step.action = "keep"
    # Typed text may bring erased words back. And a caller who cannot see everything must not learn what was
    # erased.
    if not edition.is_typed and tx.actor.clearance == "owners":
        await erased_rows.mark(tx, steps, guess=edition.is_newly_read)
    taken = {
        fact.number for step in steps for fact in (step.facts if step.action == "keep" else step.own_facts)
    }
    needing = [
        step for step in steps if step.action in ("add", "correct") or _is_linked_to_hidden_fact(tx, step)
    ]
    for start in range(0, len(needing), _ROWS_SETTLED_AT_ONCE):
        batch = needing[start : start + _ROWS_SETTLED_AT_ONCE]
        known = await KnownWords.load(tx, edition, batch, taken)
        for step in batch:
            known.settle(step)
    return Plan(edition, steps, tree, old_tree)


async def facts_of(tx: Transaction, old: Sequence[Line]) -> Mapping[int, Sequence[Fact]]:
    """Maps each line's fact number to its live facts, earliest first, or to its last fact if none is live.

    A line has several when a replacement, such as next month's price, stands in for its fact.
    """
    numbers, found = sorted({line.number for line in old if line.number}), defaultdict[int, list[Fact]](list)
    for start in range(0, len(numbers), _BATCH):
        batch = set(numbers[start : start + _BATCH])
        for fact in await facts.with_stand_ins(tx, batch):
            for number in batch & {fact.number, fact.stands_in_for}:
                found[number].append(fact)
    return {
        number: sorted((f for f in each if f.is_live(tx.today)), key=lambda f: f.valid_from or tx.today)
        or each[-1:]
        for number, each in found.items()
    }


def owner_change(line: Line, fact: Fact | None) -> OwnerChange | None:
    """Returns what the owner has done to a line's fact since the source last spoke, if anything."""
    if line.state != "current":
        return "unticked" if line.state == "unticked" else None
    if fact is None or fact.withdrawn_at:
        return "withdrawn"
    return "corrected" if normalized(fact.text) != normalized(line.row.text) else None


def _may_see(tx: Transaction, line: Line, said: Mapping[int, Sequence[Fact]]) -> bool:
    clearance = tx.actor.clearance
    is_readable = line.number in said and (line.made or line.visibility in readable_with(clearance))
    return clearance == "owners" or (line.state == "current" and is_readable)


def _was_out_of_reach(tx: Transaction, edition: Edition, step: Step) -> bool:
    """Whether a row may be missing only because its page failed, or its editor could not read it."""
    if edition.is_partial or edition.has_missed(step.row):
        return True
    return edition.sees != "owners" and not read_back.readable(step, edition.sees, tx.today)


def _open_to_change(edition: Edition, last_edition: Sequence[Step]) -> Sequence[Step]:
    """While the lunch page fails, a new "Soup £7" on the dinner page does not correct its "Soup £5"."""
    if not edition.missed_pages:
        return last_edition
    said = {normalized(row.own_words) for row in edition.rows}
    return [
        step
        for step in last_edition
        if step.row.page not in edition.missed_pages or normalized(step.row.own_words) in said
    ]


def _paired(tx: Transaction, edition: Edition, last_edition: Sequence[Step]) -> list[Step]:
    """Returns a step for each row, and one for each line that is gone, placed after the row
    that it followed.
    """
    if edition.is_read_back:
        continued = read_back.continued(edition, last_edition, tx.directory, tx.today)
    else:
        changeable = _open_to_change(edition, last_edition)
        old_of = pairing.pair([step.row for step in changeable], edition.rows)
        continued = [
            replace(changeable[old_of[index]], row=row, index=index) if index in old_of else None
            for index, row in enumerate(edition.rows)
        ]
        for step in filter(None, continued):
            _compare(tx, edition, step)

    after = defaultdict[int | None, list[Step]](list)
    index_of, previous = {step.old_position: step.index for step in continued if step}, None
    for step in last_edition:
        if step.old_position in index_of:
            previous = index_of[step.old_position]
            continue
        if step.old and step.old.state != "current":
            step.action = "keep"
        elif step.old:
            step.owner_change = owner_change(step.old, step.fact)
        after[previous].append(step)
    steps = after[None]
    for index, (row, paired) in enumerate(zip(edition.rows, continued, strict=True)):
        steps += [paired or Step("add", row, index), *after.get(index, ())]
    return steps


def _claim_loose_facts(
    tx: Transaction, edition: Edition, steps: Sequence[Step], loose: Sequence[Fact], after: int
) -> None:
    """Lets new rows claim the `loose` facts that an earlier release imported from a file with no document.

    If the same file is read a little differently now, its row corrects the old fact instead of adding a near
    copy. `after` is the first position that no stored line has.
    """
    new = [step for step in steps if step.old is None] if loose else []
    imported = [RedactedRow(0, fact.wordings[0][0] if fact.wordings else fact.text) for fact in loose]
    for index, found in pairing.pair(imported, [step.row for step in new]).items():
        step, old = new[index], imported[found].in_section(new[index].row.section)
        if old.text != step.row.text and likeness.is_read_again(old, step.row):
            trial = replace(step, old=Line(old, loose[found].number, made=True), facts=[loose[found]])
            _compare(tx, edition, trial)
            if trial.action == "correct" or trial.owner_change:
                step.old, step.old_position, step.facts = trial.old, after + found, trial.facts
                _compare(tx, edition, step)


def _compare(tx: Transaction, edition: Edition, step: Step) -> None:
    """Decides the action for a row that continues a line."""
    line, row = step.old, step.row
    assert line
    # A line may have several facts, as with this week's offer. The one that still has the file's words goes
    # first.
    step.facts = sorted(step.facts, key=lambda each: each.text != line.row.text)
    fact = step.fact
    step.owner_change = owner_change(line, fact)
    is_redated = line.row.valid_until != row.valid_until
    if line.state == "unticked":
        step.action = "add" if step.index in edition.included else "drop"
    elif line.state == "absent" and not (fact and fact.is_live(tx.today)):
        step.action = "add"
    elif not is_redated and _says_nothing_new(edition, step, line):
        step.action = "keep"
    elif line.made and fact and not fact.withdrawn_at and (fact.is_live(tx.today) or is_redated):
        # A three-way merge. If the owner corrected the price to eat in, and the file changes only the price
        # to take away, the fact gets both.
        step.text = RedactedText.rearranged(merge.with_corrections(line.row.text, fact.text, row.text))
        merges = ((each, merge.merged(line.row.text, each.text, row.text)) for each in step.facts[1:])
        step.others = [
            (each, RedactedText.rearranged(text)) for each, text in merges if text and text != each.text
        ]
        is_said = any(each.text == step.text for each in step.facts)
        step.action = "keep" if is_said and not is_redated else "correct"
    else:
        step.action = "add"


def _says_nothing_new(edition: Edition, step: Step, line: Line) -> bool:
    """Whether the row's fact should stay as it is. If it says the new words already, `owner_change` is
    cleared.
    """
    old, new = line.row, step.row
    if old.text == new.text:
        return True
    if any(fact.text == new.text and not fact.withdrawn_at for fact in step.facts):
        step.owner_change = None
        return True
    if not step.owner_change:
        return False
    # A change of letter case must not undo the owner's correction. A withdrawal also outlasts a renamed
    # heading or column, and a newer reader's wording.
    if step.owner_change != "withdrawn":
        return normalized(old.text) == normalized(new.text)
    if normalized(old.without_columns) == normalized(new.without_columns):
        return True
    return not edition.is_typed and likeness.is_read_again(old, new)


def _is_linked_to_hidden_fact(tx: Transaction, step: Step) -> bool:
    """Whether a row is linked to a fact that has become too private for the row's own readers."""
    fact = step.fact
    if step.action != "keep" or step.index is None or step.own_facts or not (fact and fact.is_live(tx.today)):
        return False
    return not step.owner_change and not audiences.serves(fact, step)
