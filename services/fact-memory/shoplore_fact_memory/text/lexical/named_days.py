"""The days that a question names, as dates: "tomorrow", "next Monday", "26 December", "this weekend"."""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from itertools import islice
from typing import NamedTuple

from dateutil.easter import easter

from .dates import DayRange
from .grammar import Kind
from .tokens import MINUTES, Name, Token
from .values import EVERY_DAY, Value, read_values

# A question about a longer time is about its start.
_MAX_DAYS = 31
# 29 February comes round within this many years.
_YEARS_AHEAD = 5
_POINTERS = frozenset({Name.NEXT, Name.THIS, Name.LAST})


class NamedDays(NamedTuple):
    # Empty if today is not known.
    dates: list[date]
    # Monday is 0.
    weekdays: set[int]
    # The tokens that only point at a day, such as "tomorrow" and "next". No fact needs to hold them.
    pointers: list[Token]


def named_days(tokens: Sequence[Token], today: date | None, *, month_first: bool = False) -> NamedDays:
    named = NamedDays([], set(), [])
    positions = {token.start: at for at, token in enumerate(tokens)}
    values = read_values(tokens, month_first=month_first)
    dated = {
        at for at, token in enumerate(tokens) for value in values if value.start <= token.start < value.end
    }
    for value in values:
        first = positions[value.start]
        after = next((token for token in tokens[first:] if token.start >= value.end), None)
        pointer = _pointer(tokens[first - 1] if first else None, after)
        if value.kind == Kind.WEEKDAY and value.amounts != EVERY_DAY:
            named.weekdays.update(map(int, value.amounts))
            named.pointers.extend(filter(None, [pointer]))
            named.dates.extend(_weekday_dates(value, pointer, today) if today else ())
        elif today and first and tokens[first - 1].name == Name.WITHIN and value.unit in ("day", "week"):
            # "In three days".
            days = min(int(value.amounts[0] // MINUTES["day"]), 366)
            _add(named, [today + timedelta(days)] if value.kind == Kind.DURATION else [])
        elif today and value.kind == Kind.DATE:
            _add(named, [day for days in value.days for day in _next_days(days, today)])
    for at, token in enumerate(tokens):
        if today and at not in dated:
            _read_word(
                named, token, tokens[at - 1] if at else None, next(iter(tokens[at + 1 :]), None), today
            )
    return named


def _read_word(
    named: NamedDays, token: Token, before: Token | None, after: Token | None, today: date
) -> None:
    if token.name == Name.RELATIVE_DAY:
        named.pointers.append(token)
        _add(named, [today + timedelta(token.amount)])
    elif token.name == Name.EASTER_DAY:
        days = (easter(year) + timedelta(token.amount) for year in (today.year, today.year + 1))
        _add(named, [next(day for day in days if day >= today)])
    elif (
        token.name == Name.PERIOD and token.amount == MINUTES["week"] and (pointer := _pointer(before, after))
    ):
        weeks = {Name.LAST: -1, Name.THIS: 0, Name.NEXT: 1}[pointer.name]
        monday = today + timedelta(7 * weeks - today.weekday())
        named.pointers.extend((pointer, token))
        named.dates.extend(day for n in range(7) if (day := monday + timedelta(n)) >= today or weeks < 0)


def _add(named: NamedDays, days: Sequence[date]) -> None:
    named.dates.extend(days[:_MAX_DAYS])
    named.weekdays.update(day.weekday() for day in days)


def _pointer(before: Token | None, after: Token | None) -> Token | None:
    """The "next" of "next Monday", or the "prochain" of "lundi prochain"."""
    return next((token for token in (before, after) if token and token.name in _POINTERS), None)


def _weekday_dates(value: Value, pointer: Token | None, today: date) -> Iterator[date]:
    for weekday in map(int, value.amounts):
        coming = today + timedelta((weekday - today.weekday()) % 7)
        if pointer is None or pointer.name == Name.THIS:
            yield coming
        elif pointer.name == Name.LAST:
            yield coming - timedelta(7)
        else:
            if coming != today:
                yield coming
            # Said on a Thursday, "next Saturday" is in two days to some people and in nine to others.
            if weekday >= today.weekday():
                yield coming + timedelta(7)


def _next_days(days: DayRange, today: date) -> list[date]:
    """The range's days. Without a year, it is the one that is running or comes next."""
    for year in range(today.year - 1, today.year + _YEARS_AHEAD):
        first = days.first.in_year(year)
        last = days.last.in_year(year + (days.last[:2] < days.first[:2]))
        if first and last and (last >= today or days.first.year):
            every = (first + timedelta(n) for n in range((last - first).days + 1))
            return list(islice(every, _MAX_DAYS))
    return []
