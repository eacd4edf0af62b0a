"""Days of the year as a text gives them, often without their year."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from typing import NamedTuple

from .tokens import Name, Token

_DAY_NAMES = frozenset({Name.SMALL_NUMBER, Name.HOUR_NUMBER, Name.TWO_DIGITS, Name.ORDINAL})
_MONTH_NAMES = frozenset({Name.MONTH, Name.SHORT_MONTH})
_RANGE_NAMES = frozenset({Name.DASH, Name.TO, Name.UNTIL})
# It has a 29 February.
_LEAP_YEAR = 2000


class Day(NamedTuple):
    month: int
    day: int
    year: int | None = None

    def in_year(self, year: int) -> date | None:
        try:
            return date(self.year or year, self.month, self.day)
        except ValueError:
            return None


class DayRange(NamedTuple):
    """Both ends are included. Without years it comes round each year, and may run over New Year."""

    first: Day
    last: Day

    def covers(self, day: date) -> bool:
        return self.holds(Day(day.month, day.day, day.year))

    def overlaps(self, other: "DayRange") -> bool:
        return self.holds(other.first) or other.holds(self.first)

    def months(self) -> list[int]:
        """The months that it touches, in order."""
        first, last = self
        count = (last.month - first.month) % 12 + 1
        if first.year and last.year:
            count = min((last.year - first.year) * 12 + last.month - first.month + 1, 12)
        elif count == 1 and first.day > last.day:
            count = 12
        return [(first.month + step - 1) % 12 + 1 for step in range(count)]

    def holds(self, day: Day) -> bool:
        first, last, asked = self.first[:2], self.last[:2], day[:2]
        if self.first.year and self.last.year and day.year:
            return (self.first.year, *first) <= (day.year, *asked) <= (self.last.year, *last)
        return first <= asked <= last if first <= last else asked >= first or asked <= last


def read_days(tokens: Sequence[Token], *, month_first: bool) -> tuple[DayRange, ...]:
    """The days of a DATE value: one range for "24-26 Dec", two for "24 and 26 Dec", none for "31 June"."""
    parts = list(_parts(tokens, month_first))
    ranges: list[DayRange] = []
    for at, (is_range_end, written) in enumerate(parts):
        # "24-26 December" and "December 24-26" name their month once.
        nearest = [day for _, day in (*parts[at:], *reversed(parts[:at]))]
        month = next((day.month for day in nearest if day.month), 0)
        day = Day(month, written.day, next((day.year for day in nearest if day.year), None))
        if day.in_year(_LEAP_YEAR) is None:
            return ()
        if is_range_end and ranges:
            ranges[-1] = _range(ranges[-1].first, day, has_own_year=bool(written.year))
        else:
            ranges.append(DayRange(day, day))
    return tuple(ranges)


def _range(first: Day, last: Day, *, has_own_year: bool) -> DayRange:
    """In "24 Dec to 2 Jan 2027" the first day is in 2026."""
    if first.year and first.year == last.year and first[:2] > last[:2]:
        if has_own_year:
            return DayRange(first._replace(year=first.year - 1), last)
        return DayRange(first, last._replace(year=first.year + 1))
    return DayRange(first, last)


def _parts(tokens: Sequence[Token], month_first: bool) -> Iterator[tuple[bool, Day]]:
    """Each day as written, with 0 for a missing month, and whether a word such as "to" leads up to it."""
    is_range_end, month, day, year = False, 0, 0, None
    for token, following in zip(tokens, [*tokens[1:], None], strict=True):
        # The dashes of "26-Dec-2027" span nothing.
        is_link = token.name in _RANGE_NAMES and (
            month or not following or following.name not in _MONTH_NAMES
        )
        starts_another = (token.name in _DAY_NAMES or token.name in (Name.DIGIT_DATE, Name.HOLIDAY)) and day
        if day and (is_link or starts_another):
            yield is_range_end, Day(month, day, year)
            is_range_end, month, day, year = bool(is_link), 0, 0, None
        if token.name == Name.DIGIT_DATE:
            month, day, year = _digit_date(token.unit, month_first)
        elif token.name == Name.HOLIDAY:
            month, day = map(int, token.unit.split("-"))
        elif token.name in _MONTH_NAMES:
            month = int(token.amount)
        elif token.name in _DAY_NAMES:
            day = int(token.amount)
        elif token.name == Name.YEAR_NUMBER:
            year = int(token.amount)
    yield is_range_end, Day(month, day, year)


def _digit_date(written: str, month_first: bool) -> Day:
    first, second, *rest = map(int, re.findall(r"\d+", written))
    if first > 31:
        return Day(second, rest[0], first)
    year = rest[0] % 2000 + 2000 if rest else None
    # The countries that write dates with dots put the day first.
    if second > 12 or (month_first and first <= 12 and "." not in written):
        return Day(first, second, year)
    return Day(second, first, year)
