"""Keeps the interview and the brief, the two sources that are typed, in agreement with their facts.

Correcting or withdrawing a fact does not touch its source's text. Instead, `read` looks those changes up each
time. Turning facts off deletes the facts, so `save_owners_changes` first stores the changes with the source,
and `refill` applies them when facts are turned on again.
"""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import get_args

from shoplore_common.contracts.sources import SourceKind
from shoplore_common.identity import Actor, Caller
from shoplore_fact_memory.domain import erasure_marks, pairing
from shoplore_fact_memory.domain.fact import Fact
from shoplore_fact_memory.domain.plan import Edition
from shoplore_fact_memory.domain.rows import Line, RedactedRow
from shoplore_fact_memory.domain.sources import Interview, OwnersChanges, TypedSource
from shoplore_fact_memory.domain.visibility import is_wider
from shoplore_fact_memory.steps import conflict_check
from shoplore_fact_memory.steps.editions.adopt import adopt_lines
from shoplore_fact_memory.steps.editions.apply import apply
from shoplore_fact_memory.steps.editions.plan import facts_of, plan
from shoplore_fact_memory.stores import facts, lines, sources
from shoplore_fact_memory.stores.sources import SavedSource
from shoplore_fact_memory.stores.transaction import Transaction, WriteTransaction
from shoplore_fact_memory.text.outline import normalized
from shoplore_fact_memory.text.redaction import RedactedText

KINDS: tuple[SourceKind, ...] = get_args(SourceKind)


@dataclass(frozen=True)
class CurrentSource:
    saved: SavedSource
    lines: Sequence[Line] = ()


async def read(tx: Transaction, kind: SourceKind) -> CurrentSource:
    saved, stored = await sources.read(tx, kind), await lines.read(tx, kind)
    if not stored:
        return CurrentSource(saved)
    said = {number: each[0] for number, each in (await facts_of(tx, stored)).items()}
    return await asyncio.to_thread(_with_owners_changes, saved, stored, said, tx.today)


async def save(tx: WriteTransaction, current: CurrentSource, source: TypedSource) -> list[Fact]:
    """Saves the source and, if facts are on, applies it as a new edition. Returns the facts whose words
    became live.
    """
    before, rows = current.saved.source, await asyncio.to_thread(source.rows)
    if not tx.state.facts_on:
        changes = await asyncio.to_thread(
            lambda: current.saved.changes.carried(before.rows(), rows, edited=True)
        )
        await sources.save(tx, SavedSource(source, tx.actor.id, changes))
        return []
    await sources.save(tx, SavedSource(source, tx.actor.id))
    edition = Edition(source.kind, rows, source.visibility, was=before.visibility)
    return (await apply(tx, await plan(tx, edition, current.lines))).live


async def save_owners_changes(tx: WriteTransaction) -> None:
    """Stores the owner's corrections and withdrawals with each source, before a turn-off
    deletes the facts.
    """
    for kind in KINDS:
        if (current := await read(tx, kind)).lines:
            await sources.save(tx, current.saved)


async def refill(tx: WriteTransaction) -> None:
    """Makes the sources' facts again after facts are turned on.

    They are credited to each source's author, not to the caller whose request set this off.
    """
    added: list[Fact] = []
    for kind in sorted(KINDS):
        saved = await sources.read(tx, kind)
        if saved.author:
            actor = Actor(kind="user", id=saved.author, holder=saved.author, role="admin")
            tx = replace(tx, caller=Caller(workspace=tx.caller.workspace, actor=actor))
            added += await _refill_from(tx, saved)
    if added:
        await tx.record_event("fact.add", count=len(added))
        await conflict_check.check(tx, {}, added)


async def adopt(
    tx: WriteTransaction,
    source: TypedSource,
    corrections: Mapping[str, RedactedText],
    imported: Sequence[Fact],
) -> None:
    """Saves a source from an export, and links its rows to the facts that were imported with it.

    It adds no facts. A row without one was withdrawn where the export came from, or was already known here.
    """
    rows = await asyncio.to_thread(source.rows)
    for row in rows if any(await facts.has_erasures(tx)) else ():
        if await facts.erased_among(tx, erasure_marks.of_row(tx.workspace, row)):
            source = source.without(row)
    rows = await asyncio.to_thread(source.rows)
    corrected = set(corrections.values())
    made = [fact for fact in imported if fact.source == source.kind or fact.text in corrected]
    as_said = [replace(row, text=corrections.get(normalized(row.text), row.text)) for row in rows]
    fact_of = await asyncio.to_thread(pairing.pair, [RedactedRow(0, fact.text) for fact in made], as_said)
    await sources.save(tx, SavedSource(source, tx.actor.id))
    linked = [
        Line(row, made[fact_of[index]].number, made=True) if index in fact_of else Line(row)
        for index, row in enumerate(rows)
    ]
    await adopt_lines(tx, source.kind, source.visibility, linked, {})


async def take_out(tx: WriteTransaction, kind: SourceKind, row: RedactedRow) -> None:
    """Removes an erased row from the source's text."""
    saved = await sources.read(tx, kind)
    await sources.save(tx, replace(saved, source=saved.source.without(row)))


async def _refill_from(tx: WriteTransaction, saved: SavedSource) -> list[Fact]:
    source, changes, rows = saved.source, saved.changes, await asyncio.to_thread(saved.source.rows)
    withdrawn = [Line(row) for row in rows if changes.overrides.get(normalized(row.text)) == "withdrawn"]
    planned = await plan(tx, Edition(source.kind, rows, source.visibility), withdrawn)
    for step in planned.steps:
        step.text = changes.corrections.get(words := normalized(step.row.text))
        if (limit := changes.overrides.get(words)) and limit != "withdrawn":
            step.restriction = limit
    await sources.save(tx, SavedSource(source, saved.author))
    return (await apply(tx, planned)).live


def _with_owners_changes(
    saved: SavedSource, stored: Sequence[Line], said: Mapping[int, Fact], today: date
) -> CurrentSource:
    source = saved.source
    if isinstance(source, Interview):
        source, stored = _answers_as_said(source, stored, said)
    current, changes = [line for line in stored if line.state == "current"], OwnersChanges()
    for line in current:
        fact, words = said.get(line.number or 0), normalized(line.row.text)
        if fact is None or not fact.is_live(today):
            changes.overrides[words] = "withdrawn"
        elif not isinstance(source, Interview):
            if fact.own_visibility not in (None, "public") or is_wider(line.visibility, fact.visibility):
                changes.overrides[words] = fact.visibility
            if normalized(fact.text) != words:
                changes.corrections[words] = fact.text
    if changes.overrides or changes.corrections:
        # The stored lines may have been split by an older release, so the changes are moved to today's rows.
        changes = changes.carried([line.row for line in current], source.rows(), edited=False)
    return CurrentSource(SavedSource(source, saved.author, changes), stored)


def _answers_as_said(
    interview: Interview, stored: Sequence[Line], said: Mapping[int, Fact]
) -> tuple[Interview, list[Line]]:
    """Returns the interview and its lines with each answer worded as its fact is now. An answer
    is one fact.
    """
    answers, current = {answer.key: answer for answer in interview.answers}, []
    for line in stored:
        fact, key = said.get(line.number or 0), line.row.id
        if fact and line.made and key in answers:
            answer = answers[key] if fact.text == line.row.text else answers[key].saying(fact.text)
            answers[key] = replace(answer, visibility=fact.visibility)
            line = replace(line, row=answers[key].as_row(), visibility=fact.visibility)
        current.append(line)
    return Interview(tuple(answers.values())), current
