"""Two facts conflict when they are about the same thing and disagree about it."""

from .claims import Claim, Fact
from .disagreement import CALENDAR, differing_kinds, near
from .overlap import APART, EITHER, LIGHT, Overlap, Side

_HOURS = frozenset({"OPEN", "END", "HOUR"})
# Marks that can be a fact's whole subject: "We close at 6", "The minimum is $20".
_TERMS = frozenset({"MINIMUM", "DUE", "NOTICE", "AREA", "OLD", "YEAR"})
_SUBJECTS = frozenset({"PLACE", "MAXIMUM"})
# Marks of a question with one answer: where it is, who supplies it, who does it.
_ONE_ANSWER = frozenset({"PLACE", "SOURCE", "ROLE", "USE", "FROM"})
_DEMANDS = frozenset({"NEED", "MINIMUM", "MAXIMUM", "NOTICE"})
_BOUNDS = ({"UNDER", "OVER"}, {"MINIMUM", "MAXIMUM"})
# Kinds of value that say when a fact holds, if only one of the two gives them.
_CONDITIONS = frozenset({"day", "month", "ordinal"})


def conflict(old: Fact, new: Fact) -> bool:
    if _Comparison(old.whole, new.whole).conflicts():
        return True
    # Statements are only set against a single one, which keeps the work linear. A statement has lost
    # the words around it, so it must have the very same topics.
    pairs = [] if new.parts else [(part, new.whole) for part in old.parts]
    pairs += [] if old.parts else [(old.whole, part) for part in new.parts]
    return any(one.topics == other.topics and _Comparison(one, other).conflicts() for one, other in pairs)


class _Comparison:
    def __init__(self, old: Claim, new: Claim) -> None:
        self.old, self.new = old, new
        self.overlap = Overlap(old, new)
        self.both = old.marks & new.marks
        self.announced = "CHANGE" in new.marks
        self.changed = self.announced or ("NOW" in new.marks and "ALSO" not in new.marks)

    def conflicts(self) -> bool:
        if not self._related():
            return False
        differing = differing_kinds(self.old, self.new)
        if self._set_apart(differing):
            return False
        old, new = self.overlap.old, self.overlap.new
        if self._denies(old, new, differing) or self._denies(new, old, differing):
            return True
        if differing - CALENDAR:
            return self._same_subject(differing)
        if "ALSO" in self.new.marks:
            return False
        return self._rescheduled(differing) if differing else self._replaced()

    def _related(self) -> bool:
        old, new, overlap = self.old, self.new, self.overlap
        if overlap.shared or (overlap.names and self.announced):
            return True
        if self.both & {"ROLE", "SOURCE"} or ("USE" in self.both and self.changed):
            return old.topics <= old.names and new.topics <= new.names
        if self.both & _TERMS and not (overlap.old.weighty and overlap.new.weighty):
            return True
        if overlap.extra or (overlap.old.own and overlap.new.own):
            return False
        return bool(self.both & _SUBJECTS or (old.marks & _HOURS and new.marks & _HOURS))

    def _set_apart(self, differing: set[str]) -> bool:
        """Summer and winter, under and over $50, or two values at once: 30 minutes at $45, 60 at $80."""
        if "label" in differing:
            return True
        if self.overlap.has_rivals(APART):
            return bool(differing) or not (self.announced or self._one_is_exclusive())
        old, new = self.old.marks - self.both, self.new.marks - self.both
        if any(old & bounds and new & bounds for bounds in _BOUNDS):
            return True
        other_days = self._other_days(differing)
        return len(differing - CALENDAR | other_days) > 1 and bool(other_days or not self.changed)

    def _other_days(self, differing: set[str]) -> set[str]:
        return {
            kind for kind in differing & CALENDAR if self.old.values[kind].isdisjoint(self.new.values[kind])
        }

    def _one_is_exclusive(self) -> bool:
        return "ONLY" in self.old.marks ^ self.new.marks and not (self.old.denied or self.new.denied)

    def _denies(self, denying: Side, affirming: Side, differing: set[str]) -> bool:
        """Whether one fact denies what the other affirms. A narrower denial is only an exception."""
        denier, other, overlap = denying.claim, affirming.claim, self.overlap
        about = overlap.common or (overlap.names if self.announced else frozenset({"OPEN"}))
        affirmed = other.affirmed | {"OPEN"} if other.affirmed & _HOURS else other.affirmed
        if not (about & denier.denied and about & affirmed) or about & denier.denied & other.denied:
            return False
        if self._other_days(differing) or (denier.values.keys() & CALENDAR) - other.values.keys():
            return False
        # "We don't go beyond 10 miles" only sets a limit, and "no booking needed" forbids nothing.
        if denier.values.keys() - CALENDAR and not differing and "CHANGE" not in denier.marks:
            return False
        if (
            "NEED" in denier.denied
            and not other.marks & {"NEED", "ONLY"}
            and (denying.own or other.marks & {"ALLOW", "OFFER"})
        ):
            return False
        if denier.denied & other.affirmed & _DEMANDS:
            return not (overlap.swapped or denying.narrowed) and overlap.extra <= 2 * len(overlap.shared) + 2

        shared = len(overlap.shared) or 1
        if not denying.own & denier.denied:
            return len(affirming.weighty) <= (0 if about <= LIGHT else 2 * shared) + 1 + self.changed
        if overlap.swapped or denying.narrowed or denying.own & denier.names or about <= LIGHT:
            return False
        return (self.changed or denying.leads_with_common) and overlap.extra <= shared + 1 + self.changed

    def _same_subject(self, differing: set[str]) -> bool:
        """Weighs the topics that they share against the signs that one is about something else."""
        overlap, old, new = self.overlap, self.overlap.old, self.overlap.new
        # Two facts that open with a redacted name are most often about two people.
        if self.old.outline[0][1] == self.new.outline[0][1] == "[person]" and not self.changed:
            return False
        narrowed = old.narrowed + new.narrowed
        if not self.announced and (overlap.swapped or (narrowed and old.frame() == new.frame())):
            return False
        doubt = overlap.extra + narrowed**2
        if "frequency" not in differing:
            doubt += 2 * bool((self.old.values.keys() ^ self.new.values.keys()) & _CONDITIONS)
        if doubt and overlap.shared <= LIGHT and not self.both & _TERMS:
            doubt += 2
        prices = self.old.values.get("money", {0}), self.new.values.get("money", {0})
        if doubt and min(map(max, prices)) > 0 and not near(*prices):
            doubt += 3
        # A business has many prices for things of like names, and few of any other value.
        return doubt <= 2 * len(overlap.shared) + (1 if "money" in differing else 3) + self.changed

    def _rescheduled(self, differing: set[str]) -> bool:
        # A shop can be closed on Sundays and on Mondays.
        if self.old.denied and self.new.denied:
            return self.changed and not (self.overlap.old.own or self.overlap.new.own)
        if not self.overlap.shared and len(self.old.values.get("day", ())) == 1:
            return self.changed or "ONLY" in self.new.marks
        return not (self.old.denied or self.new.denied) and self._same_subject(differing)

    def _replaced(self) -> bool:
        """Another supplier, tool, material or place for the same thing."""
        overlap, old, new = self.overlap, self.overlap.old, self.overlap.new
        shared = len(overlap.shared)
        if self.announced and overlap.names and new.own & self.new.names:
            return True
        if self.old.denied or self.new.denied or not (old.own and new.own):
            return False
        if overlap.has_rivals(EITHER) or overlap.has_rivals(APART):
            return overlap.extra <= shared + 3 and not (old.narrowed and new.narrowed and overlap.extra > 2)
        if self._renamed():
            return True
        one_answer = (
            self.changed or self.both & _ONE_ANSWER or (self.old.marks | self.new.marks) & {"ONLY", "ALL"}
        )
        same_start = all(side.weighty and side.leads_with_common for side in (old, new))
        return (
            bool(one_answer)
            and same_start
            and overlap.extra <= 2 * shared + 2
            and not overlap.shared <= LIGHT
        )

    def _renamed(self) -> bool:
        overlap, old, new = self.overlap, self.overlap.old, self.overlap.new
        named = bool(old.own & self.old.names), bool(new.own & self.new.names)
        if not all(named):
            return (
                any(named)
                and (new if named[0] else old).leads_alone
                and (old if named[0] else new).ends_with_agent
            )
        if (self.old.places or self.new.places) and not self.changed:
            return False
        # "The Leeds branch" and "the York branch" are two things, not two answers.
        if overlap.swapped and old.narrowed and new.narrowed and not self.both & {"ROLE", "SOURCE"}:
            return False
        rest_old, rest_new = old.weighty - self.old.names, new.weighty - self.new.names
        if rest_old and rest_new and overlap.swapped:
            return False
        return len(rest_old) + len(rest_new) <= len(overlap.shared) + 1
