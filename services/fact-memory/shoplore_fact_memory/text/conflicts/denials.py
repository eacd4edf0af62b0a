"""Whether one statement plainly denies another, rather than making an exception to it."""

from .clauses import CALENDAR
from .differences import Change
from .statements import Statement
from .subjects import Pair, Side

# Denying one of these denies only itself: "no booking needed" forbids no booking.
_MODES = frozenset({"NEED", "ONLY", "INCLUDE"})


def is_denial(pair: Pair) -> bool:
    old, new = pair.old, pair.new
    if old.is_denied == new.is_denied:
        return False
    denying, affirming = (old, new) if old.is_denied else (new, old)
    no, yes = (pair.old_side, pair.new_side) if old.is_denied else (pair.new_side, pair.old_side)
    if not _denies_the_thing_itself(denying, affirming) or not _is_for_the_same_days(denying, affirming):
        return False
    # "Closed on Sundays and bank holidays" holds for each alone.
    if denying.marks >= {"OPEN", "AND"} and denying.kinds and not affirming.topics:
        return True
    if (old.is_prose or new.is_prose) and pair.has_own_topics:
        return False
    if pair.is_reworded and pair.subject:
        # What has ended takes its special cases with it, and what has begun ends a general "no".
        return not no.narrowing and not (denying is new and no.beside & denying.names)
    if not (pair.subject or no.shared - denying.names or "OPEN" in denying.marks) and yes.unshared:
        return False
    return not _is_an_exception(affirming, no, yes)


def _denies_the_thing_itself(denying: Statement, affirming: Statement) -> bool:
    # "We don't deliver beyond 10 miles" only sets a limit, and "not without a card" only a condition.
    if denying.kinds - CALENDAR or "WITHOUT" in denying.marks:
        return False
    if denying.marks & _MODES and not affirming.marks & _MODES:
        return False
    return not denying.contacts or denying.contacts == affirming.contacts


def _is_for_the_same_days(denying: Statement, affirming: Statement) -> bool:
    """Being closed on 8 January is an exception to the usual hours."""
    if not denying.kinds:
        is_general = bool(denying.topics) or "OPEN" not in denying.marks
        return is_general and (denying.is_news or affirming.is_news or not affirming.kinds & CALENDAR)
    return all(
        any(
            Change(one, other).shares_a_day
            for one in denying.values(kind)
            for other in affirming.values(kind)
        )
        for kind in denying.kinds
    )


def _is_an_exception(affirming: Statement, no: Side, yes: Side) -> bool:
    """True of "dogs are not allowed in the kitchen", and of "guide dogs are allowed"."""
    if no.own or (no.unshared and yes.unshared):
        return True
    # "We take cash and cards" holds for each alone.
    return bool(yes.narrowing if "AND" in affirming.marks else yes.beside)
