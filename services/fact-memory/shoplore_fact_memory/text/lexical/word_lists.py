"""A language's `lexical.toml`, and its names of days and months from Babel."""

import tomllib
from dataclasses import dataclass
from functools import cache
from typing import Any

from babel import Locale, localedata
from babel.core import get_global

from shoplore_fact_memory.text.languages import LANGUAGES, data_file

from .folding import fold


@dataclass(frozen=True, slots=True)
class CalendarNames:
    """Names in lower case. Monday is 0 and January is 1, as in `datetime`."""

    weekdays: dict[str, int]
    short_weekdays: dict[str, int]
    months: dict[str, int]
    short_months: dict[str, int]
    # Whether 26 December is written "26.12.".
    dates_have_dots: bool


def entries(text: str) -> list[str]:
    return [entry for entry in map(str.strip, text.split(",")) if entry]


@cache
def word_lists(language: str) -> dict[str, Any]:
    return tomllib.loads(data_file(language, "lexical.toml").read_text(encoding="utf-8"))


@cache
def stop_words(language: str) -> frozenset[str]:
    """The language's small words, folded."""
    lists = tomllib.loads(data_file(language, "search.toml").read_text(encoding="utf-8"))
    return frozenset(fold(f"{lists['stop_words']} {lists['question_words']}").split())


@cache
def calendar_names(language: str) -> CalendarNames:
    locale = Locale(language)

    def names(from_babel: localedata.LocaleDataDict, table: str) -> dict[str, int]:
        found = {name.lower().rstrip("."): number for number, name in from_babel.items()}
        listed = word_lists(language).get(table, {})
        return found | {name: int(number) for number, text in listed.items() for name in entries(text)}

    days, months = locale.days["format"], locale.months["format"]
    # "Mondays", "montags", "sábados".
    plurals = {f"{name.lower()}s": number for number, name in days["wide"].items()}
    return CalendarNames(
        weekdays=plurals | names(days["wide"], "weekday"),
        short_weekdays=names(days["abbreviated"], "short_weekday"),
        months=names(months["wide"], "month"),
        short_months=names(months["abbreviated"], "short_month"),
        dates_have_dots="." in locale.date_formats["short"].pattern,
    )


@cache
def writes_month_first(language: str | None, country: str | None, timezone: str) -> bool:
    """Whether a business means 2 January by "01/02". Without a country, that of its time zone decides."""
    zone = get_global("zone_aliases").get(timezone, timezone)
    name = f"{language or 'en'}_{country or get_global('zone_territories').get(zone)}"
    return localedata.exists(name) and Locale.parse(name).date_formats["short"].pattern.startswith("M")


def warm_up() -> None:
    """Reads every language's day and month names, which their first use would otherwise do."""
    for load in (_all_weekdays, _full_weekdays, _all_months):
        load()


def weekday_named(word: str) -> int | None:
    """The weekday that a word names in any language, in full or as "Tue". Monday is 0."""
    return _all_weekdays().get(fold(word).rstrip("."))


def is_full_weekday(word: str) -> bool:
    """Whether a word is the whole name of a day. "Sam" and "Do" are more often other words."""
    return fold(word) in _full_weekdays()


def month_named(word: str) -> int | None:
    """The month that a word names in any language, in full or as "Okt". January is 1."""
    return _all_months().get(fold(word).rstrip("."))


@cache
def _all_weekdays() -> dict[str, int]:
    every = map(calendar_names, LANGUAGES)
    return {
        fold(name): day for names in every for name, day in (names.short_weekdays | names.weekdays).items()
    }


@cache
def _full_weekdays() -> frozenset[str]:
    return frozenset(fold(name) for language in LANGUAGES for name in calendar_names(language).weekdays)


@cache
def _all_months() -> dict[str, int]:
    every = map(calendar_names, LANGUAGES)
    return {
        fold(name): month for names in every for name, month in (names.short_months | names.months).items()
    }
