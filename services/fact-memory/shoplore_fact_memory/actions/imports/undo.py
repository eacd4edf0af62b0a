"""Reverses an approval, except for the facts that have changed since."""

from collections.abc import Sequence
from dataclasses import replace

from shoplore_common.contracts import imports as wire
from shoplore_common.contracts.base import ById
from shoplore_common.errors import Refusal
from shoplore_common.i18n import _, join
from shoplore_fact_memory.domain.fact import Fact
from shoplore_fact_memory.domain.imports import WHERE_IT_STANDS, Effect, Import
from shoplore_fact_memory.domain.rows import Line
from shoplore_fact_memory.runtime.scope import WorkspaceScope
from shoplore_fact_memory.steps import conflict_check, import_status, replacements
from shoplore_fact_memory.steps.editions.apply import apply, as_it_stands, release_borrowers, reword
from shoplore_fact_memory.steps.editions.plan import plan
from shoplore_fact_memory.stores import documents, fact_writes, facts, import_effects, imports, lines
from shoplore_fact_memory.stores.transaction import WriteTransaction
from shoplore_fact_memory.views import imports as views

_BATCH = 500
_CHANGES_TO_FACTS = ("new", "changed", "removed")


async def undo(scope: WorkspaceScope, request: ById) -> wire.Import:
    indexes = await scope.indexes_for_conflicts()
    async with scope.write_transaction() as tx:
        import_ = await imports.get(tx, request.id)
        await _require_undoable(tx, import_)
        effects, undone, back = await import_effects.take(tx, import_.id), list[Effect](), list[Fact]()
        for start in range(0, len(effects), _BATCH):
            batch = effects[start : start + _BATCH]
            found = await facts.by_numbers(tx, [each.number for each in batch])
            untouched = [each for each in batch if _is_as_left(each, found.get(each.number))]
            back += await _reverse(tx, [(each, found[each.number]) for each in untouched])
            undone += untouched

        if import_.document_id:
            back += await _put_lines_back(tx, import_, undone)
        else:
            # An export's documents go. Its interview and brief stay, with their lines shown as withdrawn.
            for document in import_.report.started:
                await documents.delete(tx, document)
        back += await release_borrowers(tx, _numbers(undone, "new", "changed"))
        back += await release_borrowers(tx, _numbers(undone, "lent"), made=True)

        count = len(_numbers(undone, *_CHANGES_TO_FACTS))
        if left := len(_numbers(effects, *_CHANGES_TO_FACTS)) - count:
            import_.report.warnings.append(
                _("Left as they are, because they have changed since: %(number)s of its facts.", number=left)
            )
        await tx.record_event("import.undo", import_.id, count=count)
        await conflict_check.check(tx, indexes, back)
        return views.show(tx, await import_status.close(tx, import_, "undone"))


async def _require_undoable(tx: WriteTransaction, import_: Import) -> None:
    if import_.status != "approved":
        raise Refusal(
            "conflict", join(_("Only an approved import can be undone."), WHERE_IT_STANDS[import_.status])
        )
    if not import_.report.undoable:
        raise Refusal(
            "conflict", _("That import changed nothing, or was approved before imports could be undone.")
        )
    if import_.is_superseded:
        raise Refusal(
            "conflict", _("A later edition has been approved since. Only the latest can be undone.")
        )
    if import_.document_id and import_.document_id not in await documents.names(tx):
        raise Refusal("conflict", _("That import's document has been deleted."))


def _is_as_left(effect: Effect, fact: Fact | None) -> bool:
    """Whether the fact is still as the approval left it, so that undoing loses no later change."""
    if fact is None or effect.change in ("linked", "unlinked"):
        return fact is not None
    if fact.fingerprint != effect.fingerprint or (fact.own_last_day and effect.change != "removed"):
        return False
    return fact.withdrawn_by_source if effect.change == "removed" else not fact.withdrawn_at


async def _reverse(tx: WriteTransaction, effects: Sequence[tuple[Effect, Fact]]) -> list[Fact]:
    """Returns the facts whose old words are live again."""
    added = [fact.number for each, fact in effects if each.change in ("new", "lent")]
    await replacements.withdraw(tx, added, by_source=True)
    await fact_writes.forget_origins(tx, added)
    earlier = [
        (fact, each.old_text, each.old_line.row.valid_until if each.redated else fact.valid_until)
        for each, fact in effects
        if each.old_text and each.old_line
    ]
    removed = [fact.number for each, fact in effects if each.change == "removed"]
    return await reword(tx, earlier) + await fact_writes.restore_for_source(tx, removed)


async def _put_lines_back(tx: WriteTransaction, import_: Import, undone: Sequence[Effect]) -> list[Fact]:
    """Restores the document's lines to the edition before this one. Returns any facts that this
    had to add.
    """
    assert import_.document_id
    source, gone = str(import_.document_id), _numbers(undone, "new", "linked")
    changed = {e.old_line.number: e.old_line for e in undone if e.old_line and e.change == "changed"}
    removed = {
        e.old_position: e.old_line for e in undone if e.old_line and e.change in ("removed", "unlinked")
    }
    restored = {line.number for line in removed.values()}

    # `previous` is the earlier edition's lines. It is planned against `stored`: the lines as they stand now
    # that `_reverse` has put the facts' old words back.
    previous, stored = list[Line](), [line for line in removed.values() if line.made]
    for line in await lines.read(tx, source):
        earlier = changed.get(line.number, line)
        if line.state == "current" and line.number not in gone:
            previous.append(earlier)
        if line.number not in restored:
            stored.append(replace(line, row=earlier.row.in_section(line.row.section)))
    for position, line in sorted(removed.items()):
        previous.insert(position, replace(line, state="current"))

    edition = replace(await as_it_stands(tx, source, previous), chosen=import_.report.opened)
    await import_status.reject_open_editions(tx, import_.document_id)
    await documents.update(tx, await documents.get(tx, import_.document_id))
    return (await apply(tx, await plan(tx, edition, stored))).live


def _numbers(effects: Sequence[Effect], *kinds: str) -> set[int]:
    return {each.number for each in effects if each.change in kinds}
