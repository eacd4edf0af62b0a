"""An import as the API shows it."""

from collections.abc import Mapping, Sequence

from shoplore_common.contracts import imports as wire
from shoplore_common.contracts.base import NOTE, By
from shoplore_common.contracts.business import SECTIONS
from shoplore_fact_memory.domain.fact import Fact
from shoplore_fact_memory.domain.imports import Import, StagedRow
from shoplore_fact_memory.stores.transaction import Transaction
from shoplore_fact_memory.text.contacts import Directory


def show(tx: Transaction, import_: Import, preview: Sequence[StagedRow] = ()) -> wire.Import:
    report, directory, clearance = import_.report, _directory(tx, import_), tx.actor.clearance
    return wire.Import(
        id=import_.id,
        status=import_.status,
        format=report.format,
        progress=report.progress,
        document_id=import_.document_id,
        counts=wire.Counts.model_validate(report, from_attributes=True),
        held_back=report.held_back,
        redacted=report.redacted,
        warnings=[directory.fill_in(warning, clearance) for warning in report.warnings],
        match=None,
        removes_most=False,
        outline=[],
        left_out=[],
        doubtful=0,
        sections=[name for name in SECTIONS if name in import_.sections],
        keep=import_.keep,
        contacts=[contact.name for contact in import_.extras.contacts],
        added=report.added,
        undoable=import_.status == "approved" and report.undoable,
        added_by=By(kind=import_.adder_kind, id=import_.adder_id),
        created_at=import_.created_at,
        note=NOTE,
    )


def rows(
    tx: Transaction, import_: Import, staged: Sequence[StagedRow], facts: Mapping[int, Fact]
) -> list[wire.ImportRow]:
    directory, clearance = _directory(tx, import_), tx.actor.clearance
    return [
        wire.ImportRow(
            id=row.id,
            change=row.change,
            text=directory.fill_in(row.draft.text, clearance),
            was=directory.fill_in(fact.text, clearance) if (fact := facts.get(row.number or 0)) else None,
            place=directory.fill_in(row.draft.place, clearance),
            valid_until=row.draft.valid_until,
            owner_change=row.owner_change,
            section_id=None,
            visibility=row.draft.visibility,
            is_note=False,
            doubt="",
            sensitive="",
        )
        for row in staged
    ]


def _directory(tx: Transaction, import_: Import) -> Directory:
    """An export's rows may refer to contacts that only its approval will add."""
    return tx.directory.extended(import_.extras.contacts)
