"""Finds the rows of an edition whose words the owner has erased."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import islice, takewhile
from uuid import UUID

from shoplore_common.i18n import _
from shoplore_fact_memory.domain import erasure_marks
from shoplore_fact_memory.domain.plan import Step
from shoplore_fact_memory.stores import facts
from shoplore_fact_memory.stores.transaction import Transaction

_BATCH = 50
# Guessing takes some milliseconds for each new row. If a file has more, it has changed, not just its reader.
_MAX_ROWS_GUESSED = 500
# How many new rows are unticked where one was erased. It may be read as two rows now.
_MAX_SUSPECTS = 2


async def mark(tx: Transaction, steps: Sequence[Step], *, guess: bool) -> None:
    """Sets `erased_as` on each step whose row the owner has erased.

    With `guess`, that includes rows which an older release worded differently when they were erased.
    """
    has_any, may_be_read_otherwise = await facts.has_erasures(tx)
    if has_any:
        wanting = [step for step in steps if step.action in ("add", "correct")]
        await _look_up(tx, wanting, lambda step: erasure_marks.of_row(tx.workspace, step.row))
    if guess and may_be_read_otherwise:
        sides = _earlier_headings(steps), _earlier_headings(steps[::-1])

        def guesses(step: Step) -> set[UUID]:
            headings = {side[step.index] for side in sides if step.index in side}
            return erasure_marks.of_earlier_readings(tx.workspace, step.row, headings)

        new = [step for step in steps if step.old is None and not step.erased_as]
        await _look_up(tx, new[:_MAX_ROWS_GUESSED], guesses)
        _untick_suspects(steps)


def _untick_suspects(steps: Sequence[Step]) -> None:
    """Unticks a new row that stands just where an erased one did. It is probably that row, in a wording that
    was not guessed.
    """
    for place, step in enumerate(steps):
        if step.old and step.old.precedes_erased:
            between = takewhile(
                lambda each: not each.old or each.index is None, islice(steps, place + 1, None)
            )
            new = [each for each in between if each.old is None]
            if not any(each.erased_as for each in new):
                for suspect in new[:_MAX_SUSPECTS]:
                    suspect.action, suspect.owner_change = "drop", "unticked"
                    suspect.row = replace(suspect.row, doubt=_("A row that you erased stood here."))


async def _look_up(tx: Transaction, steps: Sequence[Step], marks_of: Callable[[Step], set[UUID]]) -> None:
    for start in range(0, len(steps), _BATCH):
        batch = steps[start : start + _BATCH]
        marks = await asyncio.to_thread(list, map(marks_of, batch))
        erased = await facts.erased_among(tx, set[UUID]().union(*marks))
        for step, own in zip(batch, marks, strict=True):
            step.erased_as = min(own & erased, default=None)


def _earlier_headings(steps: Sequence[Step]) -> dict[int | None, str]:
    """Maps each row's index to the headings of the nearest old line before it in `steps`."""
    found, headings = {}, None
    for step in steps:
        headings = step.old.row.headings if step.old else headings
        if headings is not None:
            found[step.index] = headings
    return found
