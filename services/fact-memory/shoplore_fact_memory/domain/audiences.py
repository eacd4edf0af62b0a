"""Who may know each row of an edition. Nothing becomes more widely known unless the owner chooses that."""

from collections.abc import Mapping, Sequence

from shoplore_common.identity import Visibility
from shoplore_fact_memory.domain import sections
from shoplore_fact_memory.domain.fact import Fact
from shoplore_fact_memory.domain.plan import Edition, Step
from shoplore_fact_memory.domain.sections import Path, Tree
from shoplore_fact_memory.domain.visibility import following, is_wider, most_private


def place(edition: Edition, old_tree: Tree, steps: Sequence[Step]) -> Tree:
    """Works out the edition's sections, and sets each step's `inherited` and `restriction`."""
    was = edition.was or edition.visibility
    paths = [step.row.section for step in steps if step.index is not None]
    moves = [
        (step.old.row.section, step.row.section) for step in steps if step.old and step.index is not None
    ]
    old_path_of = sections.renamed(old_tree, paths, moves)
    new_path_of = {before: after for after, before in old_path_of.items()}
    for step in steps:
        if step.index is None and step.row.section in new_path_of:
            step.row = step.row.in_section(new_path_of[step.row.section])

    # A private row that goes may be among the new ones, reworded past recognition.
    lost = _private_rows_lost(was, steps)
    remaining = set(sections.with_parents(paths))
    in_new_sections = most_private("public", *(each for path, each in lost.items() if path not in remaining))
    every_path = [step.row.section for step in steps]
    tree = sections.next_tree(old_tree, every_path, old_path_of, was, in_new_sections, edition.id)
    tree = sections.with_audiences(tree, was, edition.visibility, edition.chosen)

    for step in steps:
        section = tree[step.row.section]
        step.inherited = step.row.visibility or section.visibility
        if step.row.visibility:
            continue
        limits: list[Visibility | None] = []
        if step.old is None:
            limits.append(lost.get(section.path))
        elif section.id not in edition.chosen:
            # A row that leaves a private section takes its privacy along.
            path = step.old.row.section
            came_from = (
                tree[new_path_of.get(path, path)].visibility if path in old_tree else step.old.visibility
            )
            limits.append(came_from if is_wider(section.visibility, came_from) else None)
        if step.action not in ("keep", "correct"):
            limits.append(_restriction_of(step))
        step.restriction = _strictest(limits)
    return tree


def of_fact(step: Step, fact: Fact | None = None) -> tuple[Visibility, Visibility | None]:
    """The visibility that a step's fact is to have, and its own one. Without `fact`, a new one is meant."""
    own, visibility = None, step.inherited
    # An answer of the interview has a visibility of its own, and choosing another one there decides.
    if fact and step.old and step.row.visibility in (None, step.old.visibility):
        # Only the owner can have made a fact differ from its section.
        own = fact.own_visibility or (fact.visibility if fact.visibility != step.old.visibility else None)
        visibility = following(own, fact.visibility, step.old.visibility, step.inherited)
    if step.restriction and not own:
        return most_private(visibility, step.restriction), step.restriction
    return visibility, own


def _restriction_of(step: Step) -> Visibility | None:
    """What the owner limited the row's last fact to, whether or not that fact is still there."""
    if step.own_facts:
        return _strictest([fact.own_visibility for fact in step.own_facts])
    return step.old.visibility if step.old and step.old.state == "absent" else None


def _private_rows_lost(was: Visibility, steps: Sequence[Step]) -> Mapping[Path, Visibility]:
    """For each section, the strictest limit among the rows that the edition takes out of it."""
    lost: dict[Path, Visibility] = {}
    remaining = {step.row.section for step in steps if step.index is not None}
    for step in steps:
        if step.index is None and step.action == "drop" and step.old and step.old.state == "current":
            path = step.row.section
            is_private_section = path not in remaining and is_wider(was, step.old.visibility)
            limits = [
                lost.get(path),
                _restriction_of(step),
                step.old.visibility if is_private_section else None,
            ]
            if strictest := _strictest(limits):
                lost[path] = strictest
    return lost


def _strictest(limits: Sequence[Visibility | None]) -> Visibility | None:
    strictest = most_private("public", *filter(None, limits))
    return None if strictest == "public" else strictest


def serves(twin: Fact, step: Step) -> bool:
    """Whether a row may rely on a fact with its words. One that the owner hid in a document hides it too."""
    return not is_wider(step.inherited, twin.visibility) or bool(twin.document_id and twin.own_visibility)
