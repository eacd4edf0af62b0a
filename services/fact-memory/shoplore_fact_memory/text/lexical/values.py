"""Find a text's prices, times, days, dates and quantities, each with its place in the text."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from math import isclose, prod
from typing import Literal

from .dates import Day, DayRange, read_days
from .grammar import Kind, match_values
from .tokenizer import language_of, load_tokenizer
from .tokens import MINUTES, NUMBER_NAMES, Name, Token

EVERY_DAY = tuple(range(7))
_RANGE_NAMES = frozenset({Name.DASH, Name.TO, Name.UNTIL})
_PERIOD_NAMES = frozenset({Name.PERIOD, Name.HOUR_WORD, Name.DURATION, Name.FREQUENCY})
_HALF_A_DAY = 720
# Four weeks are a month, and ten miles are 16 km.
_ROUNDING = {Kind.DURATION: 0.07, Kind.FREQUENCY: 0.07, Kind.MEASURE: 0.02}
# The unit of a time that could be in the morning or the evening: "we close at 6".
_TWELVE_HOUR = "12h"


@dataclass(frozen=True, slots=True)
class Value:
    kind: Kind
    start: int
    end: int
    # One amount, or the two ends of "3 to 5 days". Money is in whole units. A time of day, a length of time,
    # an age and the gap between repeats are in minutes. Measures are in metres, grams or millilitres.
    # Weekdays are listed in full, Monday being 0, so "Tue-Thu" is (1, 2, 3).
    amounts: tuple[float, ...] = ()
    # A currency's sign, what a measure is in, or the period that a length of time was written in.
    unit: str = ""
    # "9am to 5pm" is two times, so that either can change alone.
    edge: Literal["from", "until"] | None = None
    # For a date or a month.
    days: tuple[DayRange, ...] = ()

    def written(self, text: str) -> str:
        return text[self.start : self.end]

    def as_time(self) -> "Value | None":
        """A plain number read as a time of day, if it can be one: "last orders 10.30"."""
        hour, minute = divmod(round(self.amounts[0] * 100), 100)
        if hour > 24 or minute >= 60:
            return None
        return Value(Kind.TIME, self.start, self.end, (hour * 60 + minute,), _TWELVE_HOUR)

    def same_as(self, other: "Value") -> bool:
        """Whether the two say the same, however they are written: "8am" and "08:00"."""
        if (
            self.kind != other.kind
            or len(self.amounts) != len(other.amounts)
            or len(self.days) != len(other.days)
        ):
            return False
        if self.days:
            pairs = zip(sum(self.days, ()), sum(other.days, ()), strict=True)
            return all(_same_day(one, another) for one, another in pairs)
        if self.kind == Kind.TIME:
            dial = _HALF_A_DAY if _TWELVE_HOUR in (self.unit, other.unit) else 2 * _HALF_A_DAY
            return (self.amounts[0] - other.amounts[0]) % dial == 0
        if self.kind == Kind.MEASURE and self.unit != other.unit:
            return False
        tolerance = (
            _ROUNDING.get(self.kind, 1e-9) if self.unit != other.unit or self.kind == Kind.MEASURE else 1e-9
        )
        amounts = zip(self.amounts, other.amounts, strict=True)
        return all(isclose(one, another, rel_tol=tolerance) for one, another in amounts)


def find_values(text: str, language: str | None = None, *, month_first: bool = False) -> list[Value]:
    """The values in order. The text may be in the business's language or in English.

    `month_first` reads "01/02/2027" as 2 January.
    """
    return read_values(load_tokenizer(language_of(text, language)).tokenize(text), month_first=month_first)


def read_values(tokens: Sequence[Token], *, month_first: bool = False) -> list[Value]:
    names = "".join(f"{token.name} " for token in tokens)
    values: list[Value] = []
    first = counted = 0
    for kind, start, end in match_values(names):
        first, counted = first + names.count(" ", counted, start), start
        run = tokens[first : first + names.count(" ", start, end)]
        for value in _read(kind, run, month_first):
            # "£40 an hour" is a rate, as "£40 per hour" is.
            is_rate = run[0].name == Name.ARTICLE and kind == Kind.DURATION and len(run) == 2
            following = tokens[first + len(run) : first + len(run) + 1]
            if kind == Kind.NUMBER and following and following[0].name == Name.PEOPLE:
                values.append(replace(value, unit="people"))
            elif is_rate and first and values and values[-1].end == tokens[first - 1].end:
                values.append(replace(value, kind=Kind.FREQUENCY))
            else:
                values.append(value)
    return values


def rewrite(text: str, replacements: Iterable[tuple[Value, str]]) -> str:
    """The text with other words in place of some of its values."""
    for value, written in sorted(replacements, key=lambda each: -each[0].start):
        text = text[: value.start] + written + text[value.end :]
    return text


def _same_day(one: Day, other: Day) -> bool:
    return one[:2] == other[:2] and (one.year == other.year or None in (one.year, other.year))


def _read(kind: Kind, run: Sequence[Token], month_first: bool) -> Iterator[Value]:
    value = Value(kind, run[0].start, run[-1].end)
    numbers = tuple(token.amount for token in run if token.name in NUMBER_NAMES)
    match kind:
        case Kind.TIME:
            yield from _times(run)
        case Kind.DATE:
            if days := read_days(run, month_first=month_first):
                yield replace(value, days=days)
        case Kind.MONTH:
            yield replace(value, days=(_months(run),))
        case Kind.WEEKDAY:
            yield replace(value, amounts=_weekdays(run))
        case Kind.DURATION | Kind.AGE:
            yield _duration(value, run, numbers)
        case Kind.FREQUENCY:
            yield _frequency(value, run)
        case Kind.MONEY:
            scale = 0.01 if run[-1].name == Name.CENT else 1
            unit = next((token.unit for token in run if token.name == Name.CURRENCY), "")
            yield replace(value, amounts=tuple(number * scale for number in numbers or (1,)), unit=unit)
        case Kind.MEASURE:
            if any(token.name == Name.SLASH for token in run):
                numbers = (numbers[0] / (numbers[1] or 1),)
            yield replace(
                value, amounts=tuple(number * run[-1].amount for number in numbers), unit=run[-1].unit
            )
        case Kind.PERCENT if not numbers:
            yield replace(value, amounts=(run[0].amount,), unit="in words")
        case _:
            yield replace(value, amounts=numbers or (run[0].amount,))


def _period(token: Token) -> tuple[float, str]:
    return (MINUTES["hour"], "hour") if token.name == Name.HOUR_WORD else (token.amount, token.unit)


def _duration(value: Value, run: Sequence[Token], numbers: tuple[float, ...]) -> Value:
    periods = [_period(token) for token in run if token.name in _PERIOD_NAMES] or [(MINUTES["year"], "year")]
    minutes, unit = periods[0]
    half = 0.5 * any(token.name == Name.AND_A_HALF for token in run)
    if len(numbers) == 2 and not (run[1].name in _RANGE_NAMES and run[2].name in NUMBER_NAMES):
        # "1 hour 30 minutes", or "1h30".
        total = numbers[0] * minutes + numbers[1] * (periods[1][0] if len(periods) > 1 else 1)
        return replace(value, amounts=(total,), unit=unit)
    return replace(value, amounts=tuple((number + half) * minutes for number in numbers or (1,)), unit=unit)


def _frequency(value: Value, run: Sequence[Token]) -> Value:
    is_counted = run[0].name in NUMBER_NAMES or run[0].name == Name.REPEATS
    times = run[0].amount if is_counted else 1
    every = [
        2 if token.name == Name.OTHER else token.amount
        for token in run[1:]
        if token.name in NUMBER_NAMES or token.name in (Name.OTHER, Name.ORDINAL)
    ]
    minutes, unit = _period(run[-1])
    return replace(value, amounts=(prod(every) * minutes / (times or 1),), unit=unit)


def _weekdays(run: Sequence[Token]) -> tuple[float, ...]:
    if run[0].name == Name.WEEKDAYS:
        days = list(map(int, run[0].unit.split("-")))
    else:
        days = [int(token.amount) for token in run if token.name in (Name.WEEKDAY, Name.SHORT_WEEKDAY)]
        if not any(token.name in _RANGE_NAMES for token in run):
            return tuple(sorted(days))
    first, last = days
    return tuple(sorted((first + step) % 7 for step in range((last - first) % 7 + 1)))


def _months(run: Sequence[Token]) -> DayRange:
    months = [int(token.amount) for token in run if token.name in (Name.MONTH, Name.SHORT_MONTH)]
    months = months or [1, 12]
    year = int(run[-1].amount) if run[-1].name == Name.YEAR_NUMBER else None
    # No month goes past its 31st.
    return DayRange(Day(months[0], 1, year), Day(months[-1], 31, year))


def _times(run: Sequence[Token]) -> Iterator[Value]:
    links = [
        at for at, token in enumerate(run) if token.name in _RANGE_NAMES or token.name in (Name.AT, Name.AND)
    ]
    if not links:
        yield _time(run)
        return
    opens, closes = _time(run[: links[0]]), _time(run[links[-1] + 1 :])
    yield replace(opens, edge="from")
    yield replace(closes, edge="until")


def _time(run: Sequence[Token]) -> Value:
    names = {token.name for token in run}
    minutes = 30.0 * (Name.AND_A_HALF in names)
    has_hour = False
    for token in run:
        if token.name in (Name.PAST, Name.CLOCK) or (has_hour and token.name in NUMBER_NAMES):
            minutes += token.amount
        elif not has_hour and (token.name in NUMBER_NAMES or token.name == Name.NAMED_TIME):
            # The number 9.30 is half past nine.
            minutes += int(token.amount) * 60 + round(token.amount % 1 * 100)
            has_hour = True
    if names & {Name.AM, Name.PM}:
        minutes = minutes % _HALF_A_DAY + _HALF_A_DAY * (Name.PM in names)
    is_sure = bool(names & {Name.AM, Name.PM, Name.NAMED_TIME}) or minutes >= _HALF_A_DAY + 60
    return Value(Kind.TIME, run[0].start, run[-1].end, (minutes,), "" if is_sure else _TWELVE_HOUR)
