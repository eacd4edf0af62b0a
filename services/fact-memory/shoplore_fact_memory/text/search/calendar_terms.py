"""Index the days that a fact covers: "Wednesday" finds "Tue-Fri", and "25 December" finds "24-26 Dec"."""

import re
from collections.abc import Iterator, Sequence

from shoplore_fact_memory.text.lexical import EVERY_DAY, MINUTES, Day, DayRange, Kind, Value, language_of
from shoplore_fact_memory.text.lexical.tokenizer import load_tokenizer
from shoplore_fact_memory.text.lexical.tokens import Name, Token
from shoplore_fact_memory.text.lexical.values import read_values

# A fact with a word for open or closed.
OPENING = "#opening"
# Any range of weekdays, or of months.
WEEKDAY_RANGE, MONTH_RANGE = "#weekdays", "#months"
_DAYS = "#days:"

_WEEKDAY_NAMES = frozenset({Name.WEEKDAY, Name.SHORT_WEEKDAY, Name.WEEKDAYS, Name.FREQUENCY})
_WORD = re.compile(r"[^\W_]+")


def weekday_term(weekday: int) -> str:
    return f"#weekday{weekday}"


def month_term(month: int) -> str:
    return f"#month{month}"


def easter_term(days_after_easter: int) -> str:
    return f"#easter{days_after_easter}"


def is_calendar_term(term: str) -> bool:
    return term.startswith(("#weekday", "#month", "#easter", _DAYS, OPENING))


def days_of_term(term: str) -> DayRange | None:
    if not term.startswith(_DAYS):
        return None
    numbers = list(map(int, term.removeprefix(_DAYS).split(",")))
    first, last = (Day(month, day, year or None) for month, day, year in (numbers[:3], numbers[3:]))
    return DayRange(first, last)


def calendar_entries(text: str, language: str | None, *, month_first: bool) -> Iterator[tuple[str, str]]:
    """The terms for a fact's days, each with a written word that stands for it."""
    tokens = load_tokenizer(language_of(text, language)).tokenize(text)
    is_about_opening = any(token.name in (Name.OPEN, Name.CLOSED) for token in tokens)
    for value in read_values(tokens, month_first=month_first):
        if value.kind == Kind.WEEKDAY:
            yield from _weekday_entries(text, value, tokens)
        elif value.kind == Kind.FREQUENCY and value.amounts == (MINUTES["day"],) and is_about_opening:
            # "Open daily".
            yield from ((weekday_term(day), _ends(text, value)[-1]) for day in EVERY_DAY)
        for days in value.days:
            terms = [_DAYS + ",".join(str(part or 0) for day in days for part in day)]
            if len(months := days.months()) > 1:
                terms += [MONTH_RANGE, *map(month_term, months[1:-1])]
            yield from ((term, word) for term in terms for word in _ends(text, value))
    for token in tokens:
        if token.name == Name.EASTER_DAY:
            yield from ((easter_term(int(token.amount)), word) for word in _ends(text, token))


def _weekday_entries(text: str, value: Value, tokens: Sequence[Token]) -> Iterator[tuple[str, str]]:
    names = [each for each in tokens if value.start <= each.start < value.end and each.name in _WEEKDAY_NAMES]
    written = {each.amount: _ends(text, each)[:1] for each in names if each.name != Name.WEEKDAYS}
    for day in value.amounts:
        yield from ((weekday_term(int(day)), word) for word in written.get(day) or _ends(text, value))
    if len(value.amounts) > len(names):
        yield from ((WEEKDAY_RANGE, word) for word in _ends(text, value))


def _ends(text: str, span: Value | Token) -> list[str]:
    words = _WORD.findall(text, span.start, span.end)
    return list(dict.fromkeys(words[:1] + words[-1:]))
