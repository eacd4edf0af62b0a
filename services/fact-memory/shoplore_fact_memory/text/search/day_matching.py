"""Match the days that a query names, and the closures that a question about opening should bring."""

from array import array
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import NamedTuple

import numpy as np
from dateutil.easter import easter

from shoplore_fact_memory.text.lexical import Day, DayRange
from shoplore_fact_memory.text.lexical.named_days import NamedDays, named_days
from shoplore_fact_memory.text.lexical.tokens import NUMBER_NAMES, Name, Token

from .arrays import Ints
from .calendar_terms import OPENING, easter_term, weekday_term
from .inverted_index import InvertedIndex
from .matching import SAME_STEM, QueryTerm
from .tokenizer import tokenize

# Sets of facts that are worked out for one query, and scored as if they were indexed terms.
_VALID_BRIEFLY, _VALID_FOR_LONG = "#valid briefly", "#valid for long"
_HOURS_THAT_DAY, _TIMES_THAT_DAY, _CLOSURES = "#hours that day", "#times that day", "#closures"
# The indexed term whose words a hit shows as matched.
SHOWN_AS = {_HOURS_THAT_DAY: OPENING, _TIMES_THAT_DAY: "#time", _CLOSURES: OPENING}

# What holds on one date overrides the usual week, so it counts for more than the weekday.
_DATE_IMPORTANCE = 2.0
_WEEKDAY_IMPORTANCE = 1.0
# "I left my scarf yesterday" is about the scarf.
_WEEKDAY_IN_PASSING = 0.4
# The usual hours come first, and the coming closures after them.
_CLOSURE_IMPORTANCE = 0.01
# A season, or a fact that is valid for months, covers a day without being about it.
_MAX_DAYS_OF_AN_OCCASION = 31
_SEASON = 0.5
# "Fri 9-5" may be opening hours, or a class.
_ONLY_A_TIME = 0.45
_DAYS_OF_CLOSURES = 14
# What is left of the score of a fact that holds only on other days.
OTHER_DAYS = 0.5
# Only the newest facts of each set are read, which bounds the work.
_MAX_FACTS = 2_000


class Validity(NamedTuple):
    first: date | None
    last: date | None

    def covers_any(self, days: Iterable[date]) -> bool:
        return any((self.first or day) <= day <= (self.last or day) for day in days)

    def is_brief(self, today: date) -> bool:
        return self.last is not None and (self.last - (self.first or today)).days <= _MAX_DAYS_OF_AN_OCCASION


@dataclass
class DayMatches:
    """What a query's days add to its terms."""

    terms: list[QueryTerm] = field(default_factory=list)
    postings: dict[str, "array[int]"] = field(default_factory=dict)
    # What the query's words for opening also match: "Sun Closed" answers "are you open on Sunday".
    for_opening: dict[str, float] = field(default_factory=dict)
    # The slots of the facts that hold only on other days.
    on_other_days: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    # The slots of the closures of the next fortnight.
    closures: Sequence[int] = ()


class DayMatcher:
    def __init__(self, index: InvertedIndex, validity: Mapping[int, Validity], today: date | None) -> None:
        self._index, self._validity, self._today = index, validity, today
        self._found = DayMatches()

    def match(self, named: NamedDays, *, is_about_opening: bool) -> DayMatches:
        found = self._found
        if named.weekdays or named.dates:
            that_day = self._match_days(
                named, _WEEKDAY_IMPORTANCE if is_about_opening else _WEEKDAY_IN_PASSING
            )
            if is_about_opening:
                self._for_opening(_HOURS_THAT_DAY, that_day & self._slots([OPENING]), SAME_STEM)
                self._for_opening(_TIMES_THAT_DAY, that_day & self._slots(["#time"]), _ONLY_A_TIME)
        if is_about_opening and self._today:
            fortnight = [self._today + timedelta(days) for days in range(_DAYS_OF_CLOSURES + 1)]
            occasions = [term for term, strength in self._covering(fortnight).items() if strength > _SEASON]
            dated = self._slots(occasions) | self._valid_on(fortnight)[0]
            if dated and self._post(_CLOSURES, dated & self._slots([OPENING])):
                found.terms.append(QueryTerm(_CLOSURE_IMPORTANCE, (), {_CLOSURES: 1.0}))
                found.closures = found.postings[_CLOSURES]
        return found

    def _match_days(self, named: NamedDays, weekday_importance: float) -> set[int]:
        """Adds the terms for the dates and the weekdays. Returns the facts that hold on those days."""
        found, postings = self._found, self._index.postings
        on_dates = self._covering(named.dates)
        briefly, for_long = self._valid_on(named.dates)
        if self._post(_VALID_BRIEFLY, briefly):
            on_dates = {_VALID_BRIEFLY: 1.0} | on_dates
        occasions = {term: strength for term, strength in on_dates.items() if strength > _SEASON}
        seasons = on_dates.keys() - occasions | (
            {_VALID_FOR_LONG} if self._post(_VALID_FOR_LONG, for_long) else set()
        )
        weekdays = {
            term: SAME_STEM for day in sorted(named.weekdays) if (term := weekday_term(day)) in postings
        }
        for importance, strengths in (
            (_DATE_IMPORTANCE, occasions),
            (weekday_importance, occasions | weekdays if named.weekdays else {}),
            (weekday_importance, dict.fromkeys(sorted(seasons), _SEASON)),
        ):
            if strengths:
                found.terms.append(QueryTerm(importance, (), strengths))

        dated, on_weekdays = self._slots(on_dates), self._slots(weekdays)
        other = self._slots(["#day"]) - on_weekdays if named.weekdays else set()
        if named.dates:
            other |= self._slots(self._index.days)
        other -= dated
        other |= {
            slot
            for slot, valid in self._validity.items()
            if named.dates and not valid.covers_any(named.dates)
        }
        found.on_other_days = np.fromiter(other, np.int64, len(other))
        return (on_weekdays | self._slots(occasions)) - other

    def _covering(self, days: Sequence[date]) -> dict[str, float]:
        """The terms for the ranges in facts' texts that hold any of these days, strongest first."""
        asked = [Day(day.month, day.day, day.year) for day in days]
        months = {day.month for day in days}
        ranges = {
            term: self._index.days[term] for month in months for term in self._index.days_by_month[month]
        }
        found = {term: _strength(each) for term, each in ranges.items() if any(map(each.holds, asked))}
        found |= {
            term: 1.0
            for day in days
            if (term := easter_term((day - easter(day.year)).days)) in self._index.postings
        }
        return dict(sorted(found.items(), key=lambda item: (-item[1], item[0])))

    def _valid_on(self, days: Sequence[date]) -> tuple[set[int], set[int]]:
        """The facts whose dates of validity cover any of these days: briefly, and for longer."""
        if not (days and self._today and self._validity):
            return set(), set()
        # "Closed 26-29 March" is valid from now until then, and only its text says when it holds.
        slots = self._validity.keys() - self._slots(self._index.days)
        valid = {slot for slot in slots if self._validity[slot].covers_any(days)}
        briefly = {slot for slot in valid if self._validity[slot].is_brief(self._today)}
        return briefly, valid - briefly

    def _for_opening(self, term: str, slots: set[int], strength: float) -> None:
        if self._post(term, slots):
            self._found.for_opening[term] = strength

    def _post(self, term: str, slots: set[int]) -> bool:
        if slots:
            self._found.postings[term] = array("I", sorted(slots, key=self._index.key_of))
        return bool(slots)

    def _slots(self, terms: Iterable[str]) -> set[int]:
        lists = (self._found.postings.get(term) or self._index.postings.get(term) for term in terms)
        return {slot for slots in lists if slots for slot in slots[-_MAX_FACTS:]}


def _strength(days: DayRange) -> float:
    """Full for a day or a holiday, and less for "in August" or a longer range."""
    first, last = days
    length = (last.month - first.month) % 12 * 31 + last.day - first.day + 1
    return 1.0 if length < _MAX_DAYS_OF_AN_OCCASION else _SEASON


def opening_words(query: str, tokens: Sequence[Token]) -> set[str]:
    """The query's folded words that ask about opening: "open", "closed", and "hours" but not "48 hours"."""
    return {
        word
        for at, token in enumerate(tokens)
        if token.name in (Name.OPEN, Name.CLOSED)
        or (
            query[token.start : token.end].lower() == "hours"
            and not (at and tokens[at - 1].name in NUMBER_NAMES)
        )
        for word, _ in tokenize(query[token.start : token.end])
    }


def with_opening(terms: list[QueryTerm], words: set[str], matches: Mapping[str, float]) -> list[QueryTerm]:
    """The terms, of which those for these words have these matches too."""
    covered = {word for term in terms if len(term.words) == 1 for word in term.words}
    terms = terms + [QueryTerm(_WEEKDAY_IMPORTANCE, [word]) for word in sorted(words - covered)]
    for term in terms:
        if not words.isdisjoint(term.words):
            term.strengths = dict(sorted((term.strengths | dict(matches)).items(), key=lambda item: -item[1]))
    return terms


def hours_terms(tokens: Sequence[Token], index: InvertedIndex) -> list[QueryTerm]:
    """What makes "Closed at weekends" a neighbour of "Open on Saturdays", with which it shares no word."""
    if not any(token.name in (Name.OPEN, Name.CLOSED) for token in tokens):
        return []
    groups = [OPENING], map(weekday_term, sorted(named_days(tokens, None).weekdays))
    found = ({term: SAME_STEM for term in group if term in index.postings} for group in groups)
    return [QueryTerm(_WEEKDAY_IMPORTANCE, (), strengths) for strengths in found if strengths]
