"""Reads an iCalendar file. Each event is a fact in plain words, which holds until the event's last day."""

import re
from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta
from typing import Any

import icalendar
import recurring_ical_events
from babel.dates import get_day_names

from shoplore_common import places
from shoplore_common.i18n import _
from shoplore_fact_memory.text.outline import sentences
from shoplore_fact_memory.text.outline.nodes import Paragraph
from shoplore_fact_memory.text.outline.shapes import joined, squeezed
from shoplore_fact_memory.text.outline.tables.rows import plain_cell

from . import limits
from .contents import Skip
from .document import Document

# A repeating event gives a fact for each of its next dates: half a year of weekly ones, within a year.
_MAX_REPEATS = 26
_HORIZON = timedelta(days=366)
_SINGLE_HORIZON = timedelta(days=3_660)
# Spaces at a line's end, which an editor may leave after a date. Before a folded line, they are real text.
_SPACE_AT_END = re.compile(r"(?<! ) ++(?=\n(?![ \t]))")
_MAX_TITLE = 200
_PERIODS = {"DAILY": "day", "WEEKLY": "week", "MONTHLY": "month", "YEARLY": "year"}
_WEEKDAYS = {name[:2].upper(): name for name in get_day_names(locale="en").values()}
_NO_TIME_ZONE = _("The calendar gives this time in UTC and names no time zone. Check it against your clock.")
_LATER_DATES = _("Its later dates are not listed. Send the calendar again to add them.")


def read(text: str, today: date) -> Document:
    calendar = icalendar.Calendar.from_ical(_SPACE_AT_END.sub("", text))
    if len(zones := calendar.walk("VTIMEZONE")) == 1:
        calendar.setdefault("X-WR-TIMEZONE", zones[0]["TZID"])
    series: dict[str, list[Any]] = {}
    for count, event in enumerate(calendar.walk("VEVENT")):
        # A changed date of a repeating event is an event of its own, with the same id.
        series.setdefault(str(event.setdefault("UID", str(count))), []).append(event)
    limits.check_grid(len(series), 0)
    document = Document("ics", [])
    dated: list[tuple[datetime, list[Paragraph]]] = []
    for number, events in enumerate(series.values(), 1):
        own = icalendar.Calendar({key: calendar[key] for key in ("X-WR-TIMEZONE",) if key in calendar})
        own.subcomponents = events
        dated += _series(own, number, today, document)
    document.outline += (fact for _day, facts in sorted(dated, key=lambda each: each[0]) for fact in facts)
    if calendar.walk("VTODO") or calendar.walk("VJOURNAL"):
        document.skipped.append(
            Skip(0, _("Only events are read."), place_detail=_("the calendar's tasks and notes"))
        )
    return document


def _series(
    calendar: Any, number: int, today: date, document: Document
) -> Iterator[tuple[datetime, list[Paragraph]]]:
    def skip(reason: str) -> None:
        document.skipped.append(Skip(number, reason, place_detail=places.numbered("event", number)))

    first = next((event for event in calendar.subcomponents if "RRULE" in event), calendar.subcomponents[0])
    rule = first.get("RRULE") or {}
    if reason := _why_left_out(first):
        return skip(reason)
    if isinstance(rule, list) or (rule and rule["FREQ"][0] not in _PERIODS):
        return skip(_("It repeats in a way that cannot be read."))
    # Asked for "all after today", the library searches on to the year 9999.
    end = today + (_HORIZON if rule else _SINGLE_HORIZON)
    events = sorted(recurring_ical_events.of(calendar, skip_bad_series=True).between(today, end), key=_start)
    if not events:
        return skip(_("It is over.") if _start(first).date() < today else _LATER_DATES)
    if not rule and isinstance(first["DTSTART"].dt, datetime):
        document.appointments[number] = "ATTENDEE" in first
    listed = events[:_MAX_REPEATS]
    if len(listed) < len(events) or (rule and "COUNT" not in rule and "UNTIL" not in rule):
        skip(_LATER_DATES)
    if rule.get("FREQ") == ["WEEKLY"] and rule.get("INTERVAL", [1]) == [1] and "COUNT" not in rule:
        changed = [each["RECURRENCE-ID"].dt for each in calendar.subcomponents if "RECURRENCE-ID" in each]
        yield _start(events[0]), [_weekly(first, events, changed, number)]
    for event in listed:
        if reason := _why_left_out(event):
            skip(reason)
        else:
            yield _start(event), _facts(event, number)


def _why_left_out(event: Any) -> str:
    if str(event.get("CLASS", "")).upper() in ("PRIVATE", "CONFIDENTIAL"):
        return _("It is marked as private.")
    if str(event.get("STATUS", "")).upper() == "CANCELLED":
        return _("It is cancelled.")
    return "" if "DTSTART" in event and _field(event, "SUMMARY") else _("It has no title or no date.")


def _field(event: Any, name: str) -> str:
    return squeezed(plain_cell(str(event.get(name, ""))))


def _start(event: Any) -> datetime:
    start = event["DTSTART"].dt
    return start.replace(tzinfo=None) if isinstance(start, datetime) else datetime.combine(start, time())


def _day(day: date) -> str:
    return f"{day:%A} {day.day} {day:%B %Y}"


def _when(event: Any) -> tuple[str, str, date]:
    """Returns the event's days in words, its times if it is within one day, and its last day."""
    start, end = event["DTSTART"].dt, event["DTEND"].dt
    if not isinstance(start, datetime):
        # The end is the first day after the event.
        last = max(start, end - timedelta(days=1))
        return _day(start) if last == start else f"{_day(start)} to {_day(last)}", "", last
    end = end.astimezone(start.tzinfo) if start.tzinfo and end.tzinfo else end
    zone = " UTC" if _is_in_utc(event) else ""
    last = max(start, end - timedelta(seconds=1)).date()
    if last > start.date():
        return f"{_day(start)}, {start:%H:%M} to {_day(end)}, {end:%H:%M}{zone}", "", last
    return _day(start), f", {start:%H:%M}" + f"–{end:%H:%M}" * (end > start) + zone, last


def _is_in_utc(event: Any) -> bool:
    return str(getattr(event["DTSTART"].dt, "tzinfo", None)) == str(UTC)


def _facts(event: Any, number: int) -> list[Paragraph]:
    days, times, last = _when(event)
    title = _field(event, "SUMMARY")[:_MAX_TITLE]
    # The date is part of the name, because it tells one "Closed" from another.
    name = f"{title}: {days}"
    place = _field(event, "LOCATION")
    is_tentative = str(event.get("STATUS", "")).upper() == "TENTATIVE"
    details = ["Not confirmed" * is_tentative, place and f"Place: {place}", _field(event, "DESCRIPTION")]
    opening = name + times
    parts = sentences.packed(joined(list(filter(None, details))), len(opening) + 2)
    doubt = _NO_TIME_ZONE if _is_in_utc(event) else ""
    texts = [joined([opening, part]) if part else opening for part in parts]
    return [
        Paragraph(text, number, name_end=len(name), is_whole=True, until=last, doubt=doubt) for text in texts
    ]


def _weekly(first: Any, events: list[Any], changed: list[date], number: int) -> Paragraph:
    """Returns one fact for a weekly event, "Quiz: every Tuesday, 20:00–22:00, from…", which outlasts its
    listed dates.
    """
    rule = first["RRULE"]
    # The usual time is the one that most dates have. A single date may have been moved.
    times = [_when(event)[1] for event in events]
    days = [_WEEKDAYS[day[-2:]] for day in rule.get("BYDAY", [])] or [f"{_start(first):%A}"]
    until = rule.get("UNTIL", [None])[0]
    last = until.date() if isinstance(until, datetime) else until
    name = f"{_field(first, 'SUMMARY')[:_MAX_TITLE]}: every {', '.join(days)}"
    text = f"{name}{max(times, key=times.count)}, from {_day(_start(first))}" + (
        f" until {_day(last)}" if last else ""
    )
    exclusions = first.get("EXDATE", [])
    missed = [
        each.dt
        for group in (exclusions if isinstance(exclusions, list) else [exclusions])
        for each in group.dts
    ]
    missed += [
        day
        for day in changed
        if all(day.toordinal() != _start(each).toordinal() or _why_left_out(each) for each in events)
    ]
    if coming := [_day(day) for day in missed if day.toordinal() >= _start(events[0]).toordinal() - 6]:
        text += f". Not on {', '.join(coming[:8])}"
    doubt = _NO_TIME_ZONE if _is_in_utc(events[0]) else ""
    return Paragraph(text, number, name_end=len(name), is_whole=True, until=last, doubt=doubt)
