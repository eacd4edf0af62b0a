"""The days on which a change holds, where its own words give them: "From 1 March a haircut is £35"."""

import re
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from typing import NamedTuple

from dateutil.relativedelta import MO, relativedelta

from shoplore_fact_memory.text.conflicts import announces_change
from shoplore_fact_memory.text.lexical import Day, DayRange, Kind, Value, fold, sentences
from shoplore_fact_memory.text.lexical.tokenizer import language_of, load_tokenizer
from shoplore_fact_memory.text.lexical.tokens import Name, Token
from shoplore_fact_memory.text.lexical.values import read_values

from .statements import Reading, listed, read

# In a longer text, a date is about one of the several things that it says.
_MAX_CHARACTERS = 300
_CHANGING_KINDS = (Kind.MONEY, Kind.PERCENT, Kind.TIME)
# A longer run of days that names no year is a season, which comes round again.
_LONGEST_OFFER = timedelta(days=45)
_WORD = re.compile(r"\w+")
_START_OF_NEXT = {
    "week": relativedelta(days=1, weekday=MO),
    "month": relativedelta(months=1, day=1),
    "year": relativedelta(years=1, month=1, day=1),
}


class Days(NamedTuple):
    first: date | None = None
    last: date | None = None


class _Phrase(NamedTuple):
    """A stretch of the text that names days, such as "from 1 March" or "next month"."""

    start: int
    end: int
    days: Days


def stated_days(text: str, language: str | None, today: date, *, month_first: bool = False) -> Days:
    """Empty unless the text is one sentence that changes something, and its dates govern all of it."""
    if len(text) > _MAX_CHARACTERS:
        return Days()
    phrases = list(_Finder(text, language, today, month_first).phrases())
    if len(phrases) != 1 or len(sentences(text)) != 1:
        return Days()
    return phrases[0].days if _governs(phrases[0], read(text, language)) else Days()


def is_about_dates(text: str, language: str | None, today: date) -> bool:
    """Whether it gives a date that is more than its own start, as a season or a course does."""
    first, last = stated_days(text, language, today)
    return any(value.days for value in read(text, language).whole.values) and not (first and not last)


def _governs(phrase: _Phrase, reading: Reading) -> bool:
    """The date must open the sentence, end its only statement, or stand right before its first value.

    So it does not in "Cuts are £30, and £35 from 1 March", nor in "Flowers from April are £5".
    """
    whole = reading.whole
    values = [value for value in whole.values if value.kind in _CHANGING_KINDS]
    if not (values or whole.denies) or reading.is_row:
        return False
    starting = {word for words in listed("starting", reading.language) for word in words.split("_")}
    words = [start for _, start, end in whole.stems if fold(reading.text[start:end]) not in starting]
    others = [*words, *(value.start for value in values)]
    opens = all(start >= phrase.start for start in others)
    ends = all(start < phrase.end for start in others) and len(reading.statements) == 1
    before_value = bool(values) and reading.text[phrase.end : values[0].start].isspace()
    return opens or ends or before_value


class _Finder:
    def __init__(self, text: str, business_language: str | None, today: date, month_first: bool) -> None:
        self._text, self._business_language, self._today = text, business_language, today
        self._language = language_of(text, business_language)
        tokens = load_tokenizer(self._language).tokenize(text)
        self._values = {value.start: value for value in read_values(tokens, month_first=month_first)}
        self._has_price = any(value.kind == Kind.MONEY for value in self._values.values())
        # "From the 1st of March" is "from 1st of March".
        self._tokens = [token for token in tokens if token.name != Name.THE]

    def phrases(self) -> Iterator[_Phrase]:
        for at, token in enumerate(self._tokens):
            value = self._values.get(token.start)
            if value and value.days and token.name != Name.ALL_YEAR:
                yield _Phrase(self._lead_in(at), value.end, self._calendar_days(value, at))
            elif (phrase := self._relative_day(self._tokens[at : at + 2])) and self._follows_from(at):
                yield phrase._replace(start=self._lead_in(at))

    def _calendar_days(self, value: Value, at: int) -> Days:
        """Empty for "on 14 February", for a list of days and for a season."""
        days, *others = value.days
        is_date = value.kind == Kind.DATE
        if others:
            return Days()
        if days.first.month != days.last.month or (is_date and days.first != days.last):
            first, last = run = _next_run(days, self._today)
            is_season = first and last and not days.last.year and last - first > _LONGEST_OFFER
            return Days() if is_season else run
        if at and self._tokens[at - 1].name == Name.UNTIL:
            # "Until March" may mean its first day or its last.
            return Days(last=_next_run(days, self._today).last) if is_date else Days()
        # "Cuts go up to £35 on 1 March", but not "The 14 February dinner goes up to £60".
        may_be_a_rise = at > 0 and is_date and self._has_price
        if self._follows_from(at) or (
            may_be_a_rise and announces_change(self._text, self._business_language)
        ):
            nearby = _in_nearby_years(days.first, self._today)
            return Days(first=min(nearby, key=lambda day: abs(day - self._today)))
        return Days()

    def _relative_day(self, tokens: Sequence[Token]) -> _Phrase | None:
        """For "tomorrow", "Monday", "next Monday", "next month" and "le mois prochain"."""
        is_next = len(tokens) == 2 and Name.NEXT in (tokens[0].name, tokens[1].name)
        token = tokens[1] if is_next and tokens[0].name == Name.NEXT else tokens[0]
        value = self._values.get(token.start)
        if token.name == Name.RELATIVE_DAY:
            day = self._today + timedelta(token.amount)
        elif is_next and token.name == Name.PERIOD and token.unit in _START_OF_NEXT:
            day = self._today + _START_OF_NEXT[token.unit]
        elif value and value.kind == Kind.WEEKDAY and len(value.amounts) == 1 and self._has_price:
            # Without a price, "from Monday" may be about Monday's hours.
            day = self._today + relativedelta(days=1, weekday=int(value.amounts[0]))
        else:
            return None
        return _Phrase(tokens[0].start, tokens[is_next].end, Days(day))

    def _lead_in(self, at: int) -> int:
        """Where the token starts, or the "from" or "until" before it."""
        has_one = at > 0 and self._tokens[at - 1].name in (Name.FROM, Name.UNTIL)
        return self._tokens[at - has_one].start

    def _follows_from(self, at: int) -> bool:
        """Whether the token comes after "from", or after other words for it, such as "as of"."""
        if not at:
            return False
        before = "_".join(["", *_WORD.findall(fold(self._text[: self._tokens[at].start]))])
        endings = tuple(f"_{words}" for words in listed("starting", self._language))
        return self._tokens[at - 1].name == Name.FROM or before.endswith(endings)


def _next_run(days: DayRange, today: date) -> Days:
    """The one that is running or comes next. Empty if it is over for good."""
    last = min((day for day in _in_nearby_years(days.last, today) if day >= today), default=None)
    if last is None:
        return Days()
    return Days(max((day for day in _in_nearby_years(days.first, last) if day <= last), default=None), last)


def _in_nearby_years(day: Day, near: date) -> list[date]:
    """A day past the end of its month, as in "to February", is that month's last."""
    years = [day.year] if day.year else range(near.year - 1, near.year + 2)
    return [date(year, day.month, 1) + relativedelta(day=day.day) for year in years]
