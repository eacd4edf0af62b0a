"""Which values two statements both give, and give differently."""

from dataclasses import dataclass, replace
from math import inf
from typing import NamedTuple

from shoplore_fact_memory.text.lexical import MINUTES, Kind, Value

from .clauses import CALENDAR
from .statements import FREE, SOME_PRICE, Detail, Statement
from .topics import LIGHT

# What a number without its unit can stand for: "callout 110", "must be 18".
_UNSTATED_UNITS = {Kind.MONEY: 1, Kind.PERCENT: 1, Kind.AGE: MINUTES["year"]}
# A changed value is seldom further from the old one than this factor.
_NEAR = 2.5
# Periods go in bigger steps: a week becomes a month.
_NEAR_PERIOD = 4.5
_PERIODS = frozenset({Kind.AGE, Kind.DURATION, Kind.FREQUENCY})
_OPPOSITE_ROLES = ({"under", "over"}, {"from", "until"})
# A value with one of these is never the same as one without: a class "at 7" may "end at 8".
_FIRM_ROLES = frozenset({"until", "rate"})


class Change(NamedTuple):
    """Two values of one kind."""

    old: Value
    new: Value

    @property
    def kind(self) -> Kind:
        return self.old.kind

    @property
    def is_near(self) -> bool:
        """Whether one could be the other after a change, rather than the value of something else."""
        if self.kind in CALENDAR or self.kind == Kind.TIME:
            return True
        smaller, larger = sorted((max(self.old.amounts), max(self.new.amounts)))
        factor = _NEAR_PERIOD if self.kind in _PERIODS else _NEAR
        return smaller <= 0 or larger == inf or larger <= factor * smaller

    @property
    def shares_a_day(self) -> bool:
        if self.kind == Kind.WEEKDAY:
            return not set(self.old.amounts).isdisjoint(self.new.amounts)
        return any(one.overlaps(other) for one in self.old.days for other in self.new.days)


@dataclass(frozen=True, slots=True)
class Comparison:
    changes: list[Change]
    has_agreement: bool


def compare(old: Statement, new: Statement) -> Comparison:
    changes, has_agreement = [], False
    are_alone = len(old.details) == len(new.details) == 1 and "LAST" not in old.marks | new.marks
    old_details = _relevant(old, new)
    for detail in _relevant(new, old):
        rivals = [change for each in old_details if (change := _as_change(each, detail, are_alone=are_alone))]
        if any(_agree(*change) for change in rivals):
            has_agreement = True
        else:
            # Of "9 to 12 and 2 to 6", a new closing time is for the one that the new text does not repeat.
            changes += [
                each for each in rivals if not any(_agree(each.old, other.value) for other in new.details)
            ]
    return Comparison(changes, has_agreement)


def _relevant(one: Statement, other: Statement) -> list[Detail]:
    """Without the price of something included that the other does not speak of."""
    return [
        each for each in one.details if not (each.is_implied and each.counts) or each.counts in other.topics
    ]


def are_other_cases(old: Statement, new: Statement) -> bool:
    """True of "under £50" and "over £50", and of the rows for 400g and 800g, or for Monday and Friday."""
    for kind in old.kinds & new.kinds:
        mine, theirs = ([each for each in side.details if each.value.kind == kind] for side in (old, new))
        roles, other_roles = ({each.role for each in side} for side in (mine, theirs))
        if roles.isdisjoint(other_roles) and roles | other_roles in _OPPOSITE_ROLES:
            return True
        pairs = [Change(one.value, other.value) for one in mine if one.is_identity for other in theirs]
        if pairs and not any(each.shares_a_day if kind in CALENDAR else _agree(*each) for each in pairs):
            return True
    return False


def _as_change(old: Detail, new: Detail, *, are_alone: bool) -> Change | None:
    """None unless the two can play the same part. `are_alone` if neither statement has another value."""
    kind, value = old.value.kind, new.value
    roles = {old.role, new.role}
    # "£5" is not "over £50".
    if len(roles) > 1 and ("" not in roles or kind == Kind.MONEY or roles & _FIRM_ROLES):
        return None
    if kind == value.kind:
        has_other_unit = kind == Kind.MEASURE and old.value.unit != value.unit
        counts_other_things = len({old.counts, new.counts} - LIGHT - {""}) > 1
        return None if has_other_unit or counts_other_things else Change(old.value, value)
    # "No service charge" changes one of 10%.
    if kind == Kind.PERCENT and new.is_implied and value.amounts == FREE:
        return Change(old.value, replace(value, kind=kind))
    # "Every four weeks" and "on a six-week cycle".
    if {kind, value.kind} <= _PERIODS:
        change = Change(old.value, replace(value, kind=kind))
        return change if change.is_near and (Kind.FREQUENCY not in (kind, value.kind) or are_alone) else None
    if value.kind != Kind.NUMBER or new.counts or value.unit:
        return None
    if kind in _UNSTATED_UNITS:
        change = Change(
            old.value, replace(value, kind=kind, amounts=(value.amounts[0] * _UNSTATED_UNITS[kind],))
        )
        return change if change.is_near else None
    return None


def _agree(old: Value, new: Value) -> bool:
    if old.kind == new.kind == Kind.MONEY and SOME_PRICE in (old.amounts, new.amounts):
        return FREE not in (old.amounts, new.amounts)
    return old.same_as(new)
