"""What a site tells search engines about its business, in schema.org's JSON-LD or microdata."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from html import unescape
from itertools import groupby
from typing import Any

from babel.dates import format_date, get_day_names
from selectolax.lexbor import LexborHTMLParser

from shoplore_fact_memory.text.outline.shapes import squeezed

Thing = dict[str, Any]

_DAYS = ("mo", "tu", "we", "th", "fr", "sa", "su")
_DAY = rf"\b(?:{'|'.join(_DAYS)})[a-z]*"
_DAY_RANGE = re.compile(rf"({_DAY})(?: ?[-–] ?({_DAY}))?")
_CLOCK = re.compile(r"(\d{1,2}):(\d\d)")
_TIME_RANGE = r"\d{1,2}:\d\d ?[-–] ?\d{1,2}:\d\d"
# "Mo-We,Fr 09:00-12:00, 14:00-18:00"
_RULE = re.compile(rf"((?:{_DAY}[-–, ]*+){{1,14}}):? ?((?:{_TIME_RANGE}[, ]*+)++|closed|off)(?! ?[ap]m)")
_CLOSED = {
    "en": "closed",
    "de": "geschlossen",
    "es": "cerrado",
    "fr": "fermé",
    "it": "chiuso",
    "nl": "gesloten",
    "pt": "fechado",
}
_HOURS = ("openingHours", "openingHoursSpecification", "specialOpeningHoursSpecification")
_DETAILS = (*_HOURS, "address", "telephone", "email")
_ADDRESS_PARTS = ("streetAddress", "addressLocality", "addressRegion", "postalCode")
# Where the business itself may be nested. An event's venue or a review's author is someone else.
_HOLDERS = (
    "@graph",
    "mainEntity",
    "about",
    "publisher",
    "provider",
    "department",
    "subOrganization",
    "location",
)
_NOT_THE_BUSINESS = re.compile(r"Person|Event|Review|Product|JobPosting")


@dataclass(frozen=True)
class _Opening:
    days: tuple[int, ...]
    # Such as "09:00–17:00". Empty if it is closed.
    times: str
    first: date | None = None
    last: date | None = None


def businesses(page: LexborHTMLParser) -> Iterator[Thing]:
    for script in page.css("script[type='application/ld+json']"):
        with suppress(ValueError, RecursionError):
            yield from _businesses_in(json.loads(script.text(), strict=False))
    for scope in page.css("[itemscope][itemtype]:not([itemprop])"):
        found: Thing = {}
        for element in scope.css("[itemprop]"):
            given = element.attributes
            value = given.get("content") or given.get("datetime") or element.text(separator=" ")
            found.setdefault(given["itemprop"] or "", []).append(value)
        if "streetAddress" in found:
            found["address"] = {part: found.get(part) for part in _ADDRESS_PARTS}
        # A page's microdata gathers every description on it, such as those of its dishes.
        details = {name: found[name] for name in _DETAILS if name in found}
        yield from _businesses_in(details | {"@type": scope.attributes["itemtype"]})


def text(value: object) -> str:
    """A property's first value, if that is text."""
    first = next(iter(_each(value)), "")
    return squeezed(unescape(str(first))) if isinstance(first, str | int) else ""


def address(business: Thing) -> str:
    given = next(iter(_each(business.get("address"))), "")
    if not isinstance(given, dict):
        return text(given)
    street, town, region, code = (text(given.get(part)) for part in _ADDRESS_PARTS)
    # "12 Elm Street, Leeds, LS1 4AB", but "Kerkstraat 12, 1017 GL Amsterdam".
    code_leads = code[:1].isdigit() and not street[:1].isdigit()
    parts = [street, f"{code} {town}".strip(), region] if code_leads else [street, town, region, code]
    return ", ".join(dict.fromkeys(filter(None, parts))) if street else ""


def hours(business: Thing, language: str, today: date) -> tuple[list[str], list[str]]:
    """The lines of the usual week, and those of the dates that differ from it and have not passed."""
    usual = list(_specified(business.get("openingHoursSpecification")))
    special = list(_specified(business.get("specialOpeningHoursSpecification")))
    week = _week(usual) or _week(list(_written(business.get("openingHours"))))
    lines = []

    dated = [
        each for each in (*usual, *special) if (each.first or each.last) and (each.last or today) >= today
    ]
    for (first, last), same in groupby(sorted(dated, key=_period), key=_period):
        ends = (
            format_date(day, locale=language) if date.min < day < date.max else "…" for day in (first, last)
        )
        when, openings = " – ".join(dict.fromkeys(ends)), list(same)
        if first == last or not any(each.days for each in openings):
            lines.append(f"{when}: {_joined([each.times for each in openings]) or _CLOSED[language]}")
        else:
            days = _week([_Opening(each.days, each.times) for each in openings])
            lines.append(f"{when}: {'; '.join(_week_lines(days, language))}")
    return _week_lines(week | _week(special), language), lines


def _businesses_in(data: object) -> Iterator[Thing]:
    for thing in (each for each in _each(data) if isinstance(each, dict)):
        if any(map(thing.get, _DETAILS)) and not _NOT_THE_BUSINESS.search(str(thing.get("@type"))):
            yield thing
        is_other = _NOT_THE_BUSINESS.search(str(thing.get("@type")))
        for holder in (each for each in _HOLDERS if not (is_other and each == "location")):
            yield from _businesses_in(thing.get(holder))


def _each(value: object) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _specified(given: object) -> Iterator[_Opening]:
    for spec in (each for each in _each(given) if isinstance(each, dict)):
        names = [
            text(day.get("@id") if isinstance(day, dict) else day) for day in _each(spec.get("dayOfWeek"))
        ]
        days = _days(" ".join(name.rpartition("/")[2] for name in names).lower())
        written = f"{text(spec.get('opens'))} {text(spec.get('closes'))}".lower()
        clocks = [found for each in written.split() if (found := _CLOCK.match(each.lstrip("t")))]
        is_closed = not written.strip() or "closed" in written
        if is_closed or (len(clocks) == 2 and "m" not in written):
            times = "" if is_closed else _span(*(clock[0] for clock in clocks))
            yield _Opening(days, times, _day(spec.get("validFrom")), _day(spec.get("validThrough")))


def _written(given: object) -> Iterator[_Opening]:
    for days, times in _RULE.findall("; ".join(map(text, _each(given))).lower()):
        spans = [_span(*re.split(" ?[-–] ?", each)) for each in re.findall(_TIME_RANGE, times)]
        yield _Opening(_days(days), _joined(spans))


def _days(written: str) -> tuple[int, ...]:
    found: list[int] = []
    for start, end in _DAY_RANGE.findall(written):
        first, last = _DAYS.index(start[:2]), _DAYS.index((end or start)[:2])
        found += ((first + step) % 7 for step in range((last - first) % 7 + 1))
    return tuple(found)


def _span(opens: str, closes: str) -> str:
    """From 00:00 to 00:00 means closed. Open all day is 00:00 to 23:59."""
    span = f"{opens:0>5}–{closes:0>5}"
    return "" if span == "00:00–00:00" else span


def _day(value: object) -> date | None:
    with suppress(ValueError):
        return date.fromisoformat(text(value)[:10])
    return None


def _period(opening: _Opening) -> tuple[date, date]:
    return opening.first or date.min, opening.last or date.max


def _joined(spans: Sequence[str]) -> str:
    return ", ".join(sorted(set(filter(None, spans))))


def _week(openings: Sequence[_Opening]) -> dict[int, str]:
    """The times of each day that is named. One that is not named is not taken for closed."""
    weekly = [each for each in openings if not (each.first or each.last)]
    days = {day for each in weekly for day in each.days}
    return {day: _joined([each.times for each in weekly if day in each.days]) for day in days}


def _week_lines(week: dict[int, str], language: str) -> list[str]:
    names, lines = get_day_names(locale=language), []
    for times, run in groupby(range(7), key=week.get):
        first, *later = (names[day].capitalize() for day in run)
        if times is not None:
            lines.append(f"{'–'.join([first, *later[-1:]])}: {times or _CLOSED[language]}")
    return lines
