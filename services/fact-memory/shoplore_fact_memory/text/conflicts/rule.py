"""The rule: a conflict is the same thing with another value of the same kind, or its plain denial."""

from collections.abc import Sequence

from shoplore_fact_memory.text.lexical import Kind

from .answers import gives_another_answer
from .denials import is_denial
from .differences import are_other_cases, compare
from .other_values import changed_values
from .statements import Statement
from .subjects import Pair


def is_conflict(old: Sequence[Statement], new: Sequence[Statement]) -> bool:
    return not _are_other_rows(old, new) and any(_contradicts(old, statement) for statement in new)


def _contradicts(old: Sequence[Statement], new: Statement) -> bool:
    pairs = [pair for each in old if (pair := Pair(each, new)).is_related and not are_other_cases(each, new)]
    if any(map(_restates, pairs)):
        return False
    return _has_another_value(pairs) or any(map(is_denial, pairs)) or any(map(gives_another_answer, pairs))


def _has_another_value(pairs: Sequence[Pair]) -> bool:
    """Only the old statements that the new one names best count, and agreeing with one of those is enough."""
    named = [
        (len(pair.new_side.shared), changes)
        for pair in pairs
        if (changes := changed_values(pair)) is not None
    ]
    best = max((shared for shared, _ in named), default=0)
    return bool(named) and all(changes for shared, changes in named if shared == best)


def _restates(pair: Pair) -> bool:
    old, new = pair.old, pair.new
    if (old.is_denied, old.topics, old.contacts, old.kinds) != (
        new.is_denied,
        new.topics,
        new.contacts,
        new.kinds,
    ):
        return False
    comparison = compare(old, new)
    return not comparison.changes and (comparison.has_agreement or not new.details)


def _are_other_rows(old: Sequence[Statement], new: Sequence[Statement]) -> bool:
    """Rows with the same item are two variants if a column's words differ, or two kinds of value do."""
    old_cells, new_cells = ({each.label: each for each in reversed(row) if each.label} for row in (old, new))
    kinds: set[Kind] = set()
    for label in old_cells.keys() & new_cells.keys():
        one, other = old_cells[label], new_cells[label]
        if one.topics != other.topics:
            return True
        kinds |= {change.kind for change in compare(one, other).changes}
    return len(kinds) > 1
