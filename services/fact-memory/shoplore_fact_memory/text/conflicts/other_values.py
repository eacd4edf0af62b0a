"""Whether a new value takes the place of an old one, or holds beside it for another case."""

from collections.abc import Sequence

from shoplore_fact_memory.text.lexical import Kind

from .clauses import CALENDAR
from .differences import Change, compare
from .statements import FREE, Statement
from .subjects import Pair

# Two days' notice is not two days' wait.
_RIVAL_MARKS = ({"MINIMUM", "MAXIMUM"}, {"NOTICE", "LAST"}, {"NOTICE", "DUE"}, {"OPEN", "END"})
_CONDITIONS = CALENDAR | {Kind.YEAR, Kind.AGE}
# "Tuesday to Saturday" may become "Wednesday to Saturday". Days that differ by more are two timetables.
_MAX_DAYS_MOVED = 2


def changed_values(pair: Pair) -> list[Change] | None:
    """What changes, which may be nothing. None if the two are about other things, or other cases of one."""
    old, new = pair.old, pair.new
    if old.is_denied != new.is_denied or not pair.is_same_thing:
        return None
    if _ask_different_things(old, new) or _are_about_two_people(old, new):
        return None
    comparison = compare(old, new)
    days = [change for change in comparison.changes if change.kind in CALENDAR]
    others = [change for change in comparison.changes if change.kind not in CALENDAR]
    if not comparison.changes:
        # Being about the same day is no agreement on its hours.
        amounts = new.kinds - CALENDAR
        return [] if comparison.has_agreement and (not amounts or amounts & old.kinds) else None
    if not others:
        return days if _moves_the_day(pair, days[0]) else None
    if not all(change.shares_a_day for change in days):
        # "Saturdays at 9" and "Sundays at 11" both hold, unless something "has moved".
        return comparison.changes if "CHANGE" in new.marks and "OPEN" not in new.marks else None
    return None if _is_another_offer(pair, others) else others


def _ask_different_things(old: Statement, new: Statement) -> bool:
    one, other = old.marks - new.marks, new.marks - old.marks
    if Kind.MONEY in old.kinds & new.kinds and (one | other) & {"MINIMUM", "MAXIMUM"}:
        return True
    return Kind.TIME not in new.kinds and any(one & rivals and other & rivals for rivals in _RIVAL_MARKS)


def _are_about_two_people(old: Statement, new: Statement) -> bool:
    """A plain "[person]" in each is most often two people."""
    if not (old.contacts and new.contacts):
        return False
    return old.contacts != new.contacts or not (":" in old.contacts[0] or new.is_news)


def _moves_the_day(pair: Pair, change: Change) -> bool:
    """Whether other days take the place of the old ones, rather than adding to them."""
    old, new = pair.old, pair.new
    if "ALSO" in new.marks:
        return False
    if "ONLY" in old.marks | new.marks and not old.is_denied:
        return True
    if not change.shares_a_day:
        # A shop can be closed on Sundays and on Mondays, and have the same hours on two days.
        if "OPEN" in old.marks or old.is_denied:
            return new.is_news and change.kind == Kind.WEEKDAY and Kind.TIME not in new.kinds
        # Who works on Tuesdays may work on Fridays too.
        is_one_event = not pair.has_own_topics or "day" in old.topics | new.topics
        return new.is_news or (bool(old.topics - old.names) and is_one_event and new.kinds <= old.kinds)
    if change.kind != Kind.WEEKDAY:
        # One day inside a longer closure only repeats it.
        return all(value.days[0].first != value.days[0].last for value in change)
    one, other = set(change.old.amounts), set(change.new.amounts)
    return min(len(one), len(other)) > 1 and (new.is_news or len(one ^ other) <= _MAX_DAYS_MOVED)


def _is_another_offer(pair: Pair, changes: Sequence[Change]) -> bool:
    """Whether the other value belongs to a variant or a special case of the thing."""
    old, new = pair.old, pair.new
    if _has_own_condition(new, old, changes):
        return True
    # "Quotes are valid for 30 days" and "Quotes are sent within 2 days".
    is_reworded = pair.has_own_topics or (not new.is_news and "LAST" in old.marks ^ new.marks)
    if is_reworded and not all(change.is_near for change in changes):
        return True
    if new.is_news:
        return False
    # Many things are free or included, so that needs closer words.
    details = (*old.details, *new.details)
    is_loose = (pair.old_side.own and pair.new_side.own) or pair.old_side.beside or pair.new_side.beside
    if (
        pair.has_own_topics
        and not pair.shares_much
        and any(each.is_implied or (is_loose and each.value.amounts == FREE) for each in details)
    ):
        return True
    # "30 minutes for $45" and "60 minutes for $80".
    changes_twice = len({(change.kind, change.old.amounts == FREE) for change in changes}) > 1
    return changes_twice or _has_own_condition(old, new, changes)


def _has_own_condition(one: Statement, other: Statement, changes: Sequence[Change]) -> bool:
    """Whether only the first says when it holds: "on Sundays", "free on orders over £50"."""
    changed = {change.kind for change in changes}
    conditions = (one.kinds - other.kinds - changed) & _CONDITIONS
    # The day of a weekly meeting is no condition of its time.
    if conditions and not (
        conditions == {Kind.WEEKDAY} and changed == {Kind.TIME} and "OPEN" not in one.marks
    ):
        return True
    is_free = any(detail.value.amounts == FREE for detail in one.details)
    return is_free and bool(_limits(one) - _limits(other))


def _limits(statement: Statement) -> set[tuple[Kind, str]]:
    return {(each.value.kind, each.role) for each in statement.details if each.role not in ("", "rate")}
