"""The reply to an add, with a hint that says in words what else happened."""

from collections.abc import Iterator, Sequence

from shoplore_common.contracts import facts as wire
from shoplore_common.i18n import _, join
from shoplore_fact_memory.domain.addition import Addition
from shoplore_fact_memory.views.facts import FactView


def show(view: FactView, addition: Addition, page_lines: Sequence[wire.PageLine]) -> wire.Added:
    added = wire.Added(
        fact=view.show(addition.fact),
        redacted=addition.redacted,
        duplicate=addition.duplicate,
        conflicts=[view.show(rival, apart_from=addition.fact) for rival in addition.conflicts],
        similar=list(map(view.show, addition.similar)),
        page_lines=list(page_lines),
    )
    if addition.replacement:
        added.replacement = addition.replacement
    if addition.date_change:
        added.date_change = addition.date_change
    if addition.publication_proposed:
        added.publication = "proposed"
    if hint := join(*_hints(view, addition)):
        added.hint = hint
    return added


def _hints(view: FactView, addition: Addition) -> Iterator[str]:
    fact = addition.fact
    if addition.duplicate and addition.redacted:
        yield (
            _(
                "Once personal details are replaced, this says the same as a fact that is already here. "
                "If it is about someone else, name their role, such as “the senior stylist”, "
                "in place of their name."
            )
        )
    if addition.date_change == "changed":
        yield _("That fact was already here, and its dates are changed.")
    if addition.date_change == "proposed":
        yield _("That fact was already here. The new dates are proposed to the owner, and wait in Review.")
    if addition.visibility_ignored and not addition.publication_proposed:
        yield _("That fact was already here. Only an owner or admin can change who sees it.")
    if not fact.is_live(view.tx.today):
        yield _(
            "Its last day, %(day)s, has passed, so your AI does not use it.",
            day=fact.valid_until or view.tx.today,
        ).for_programs(f"Its last day, {fact.valid_until}, has passed, so it is not recalled.")
    if addition.replacement == "proposed":
        yield _("Both facts stay live until the owner decides in Review.")
    if addition.publication_proposed:
        yield _("The team has it now. Customers get it once the owner accepts it in Review.")
