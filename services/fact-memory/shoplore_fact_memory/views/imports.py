"""An import as the API shows it."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from shoplore_common import i18n
from shoplore_common.contracts import imports as wire
from shoplore_common.contracts.base import NOTE, By
from shoplore_common.contracts.business import SECTIONS
from shoplore_common.i18n import ngettext
from shoplore_fact_memory.domain.fact import Fact
from shoplore_fact_memory.domain.imports import Import, StagedRow
from shoplore_fact_memory.stores.transaction import Transaction

_HELD_BACK: dict[wire.OwnerChange, Callable[[int], str]] = {
    "corrected": lambda count: ngettext(
        "%(count)s row is held back, because its fact was corrected here.",
        "%(count)s rows are held back, because their facts were corrected here.",
        count,
    ),
    "withdrawn": lambda count: ngettext(
        "%(count)s row is held back, because its fact was withdrawn here.",
        "%(count)s rows are held back, because their facts were withdrawn here.",
        count,
    ),
    "erased": lambda count: ngettext(
        "%(count)s row is held back, because its fact was erased here.",
        "%(count)s rows are held back, because their facts were erased here.",
        count,
    ),
    "unticked": lambda count: ngettext(
        "%(count)s row is held back, because it was left out before.",
        "%(count)s rows are held back, because they were left out before.",
        count,
    ),
    "changed_at_origin": lambda count: ngettext(
        "%(count)s row is held back, because it was corrected where it came from.",
        "%(count)s rows are held back, because they were corrected where they came from.",
        count,
    ),
}


def show(tx: Transaction, import_: Import) -> wire.Import:
    """A sender who may not see everything is told what the file would do if that did not exist."""
    report, filled, is_curator = import_.report, _filler(tx, import_), tx.actor.is_owner_or_admin
    senders_counts = None if is_curator else report.senders_counts
    counts, match = senders_counts or report.counts, report.match
    status = (not is_curator and import_.senders_status) or import_.status
    held_back = [_HELD_BACK[why](count) for why, count in sorted(counts.held_back.items())]
    return wire.Import(
        id=import_.id,
        status=status,
        format=report.format,
        progress=report.progress,
        document_id=import_.document_id,
        counts=wire.Counts(
            new=counts.new,
            changed=counts.changed,
            removed=counts.removed,
            known=counts.known + report.repeated,
            skipped=report.skipped,
        ),
        held_back=counts.held_back,
        redacted=report.redacted,
        warnings=[*map(filled, report.warnings), *held_back],
        match=match and match.model_copy(update={"name": filled(match.name)}),
        removes_most=counts.removes_most,
        outline=[
            each.model_copy(update={"title": filled(each.title)})
            for each in import_.extras.outline
            if is_curator
        ],
        left_out=[each.model_copy(update={"place": filled(each.place)}) for each in report.left_out],
        doubtful=0 if senders_counts else report.doubtful,
        sections=[name for name in SECTIONS if name in import_.sections],
        keep=import_.keep,
        contacts=[contact.name for contact in import_.extras.contacts],
        added=counts.new * (status == "approved") if senders_counts else report.added,
        undoable=is_curator and status == "approved" and report.undoable and not import_.is_superseded,
        added_by=By(kind=import_.adder_kind, id=import_.adder_id),
        created_at=import_.created_at,
        note=NOTE,
    )


def rows(
    tx: Transaction, import_: Import, staged: Sequence[StagedRow], facts: Mapping[int, Fact]
) -> list[wire.ImportRow]:
    filled = _filler(tx, import_)
    return [
        wire.ImportRow(
            id=each.id,
            change=each.change,
            text=filled(each.wording or each.row.text),
            was=filled(fact.text) if (fact := facts.get(each.number or 0)) else None,
            place=filled(each.row.place),
            valid_until=each.row.valid_until,
            owner_change=each.owner_change,
            section_id=each.section_id,
            visibility=each.visibility,
            is_note=each.row.is_note,
            doubt=each.row.doubt,
            sensitive=each.sensitive,
        )
        for each in staged
    ]


def _filler(tx: Transaction, import_: Import) -> Callable[[str], str]:
    """An export's rows may refer to contacts that only its approval will add."""
    fill_in = partial(tx.directory.extended(import_.extras.contacts).fill_in, clearance=tx.actor.clearance)
    return partial(i18n.rewrite, change=fill_in)
