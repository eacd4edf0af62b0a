from datetime import date

import pytest

from shoplore_fact_memory.text.readers import Unreadable
from shoplore_fact_memory.text.records import looks_like_records
from shoplore_fact_memory.text.redaction import Profile
from tests.unit.readers.files import parse


def calendar(*events, settings=""):
    """An event is its lines, with "|" between them. Today is Friday 15 January 2027."""
    body = "".join(f"BEGIN:VEVENT|{event}|END:VEVENT|" for event in events)
    return f"BEGIN:VCALENDAR|VERSION:2.0|{settings}{body}END:VCALENDAR|".replace("|", "\r\n")


def test_an_event_holds_until_its_last_day_and_has_local_time():
    contents = parse(
        calendar(
            "SUMMARY:Closed|DTSTART;VALUE=DATE:20270326|DTEND;VALUE=DATE:20270330",
            "SUMMARY:Tasting|DTSTART:20270701T170000Z|DTEND:20270701T190000Z|LOCATION:Cellar"
            "|DESCRIPTION:<b>£15</b> each|ATTENDEE;CN=Dana Whitlock:mailto:dana@example.com",
            settings="X-WR-TIMEZONE:Europe/London|",
        )
    )
    assert [(row.text, row.valid_until, row.doubt) for row in contents.rows] == [
        ("Closed: Friday 26 March 2027 to Monday 29 March 2027", date(2027, 3, 29), ""),
        ("Tasting: Thursday 1 July 2027, 18:00–20:00. Place: Cellar. £15 each", date(2027, 7, 1), ""),
    ]


def test_a_time_in_no_known_zone_is_marked():
    [row] = parse(calendar("SUMMARY:Tasting|DTSTART:20270701T170000Z")).rows
    assert (row.text, bool(row.doubt)) == ("Tasting: Thursday 1 July 2027, 17:00 UTC", True)


def test_a_repeating_event_follows_its_exceptions():
    zone = "TZID=Europe/Berlin"
    rows = parse(
        calendar(
            f"UID:y|SUMMARY:Yoga|DTSTART;{zone}:20270105T180000|DURATION:PT1H"
            f"|RRULE:FREQ=WEEKLY;UNTIL=20270210T000000Z|EXDATE;{zone}:20270126T180000",
            f"UID:y|SUMMARY:Yoga|RECURRENCE-ID;{zone}:20270202T180000|DTSTART;{zone}:20270203T190000|DURATION:PT1H",
        )
    ).rows
    assert [row.text for row in rows] == [
        "Yoga: every Tuesday, 18:00–19:00, from Tuesday 5 January 2027 until Wednesday 10 February 2027. "
        "Not on Tuesday 26 January 2027, Tuesday 2 February 2027",
        "Yoga: Tuesday 19 January 2027, 18:00–19:00",
        "Yoga: Wednesday 3 February 2027, 19:00–20:00",
        "Yoga: Tuesday 9 February 2027, 18:00–19:00",
    ]


def test_what_is_left_out_is_listed():
    contents = parse(
        calendar(
            "SUMMARY:Stocktake|DTSTART:20261201",
            "SUMMARY:Dentist|DTSTART:20270301|CLASS:PRIVATE",
            "SUMMARY:Quiz|DTSTART:20270301|STATUS:CANCELLED",
            "SUMMARY:Bread|DTSTART:20200101|RRULE:FREQ=DAILY",
        )
    )
    assert [skip.reason[:16] for skip in contents.skipped] == [
        "It is over.",
        "It is marked as ",
        "It is cancelled.",
        "Its later dates ",
    ]
    assert {row.text.partition(":")[0] for row in contents.rows} == {"Bread"}


def test_a_diary_of_appointments_is_records(redactor):
    def is_records(*titles):
        events = (f"SUMMARY:{title}|DTSTART:2027030{day}T090000" for day, title in enumerate(titles, 1))
        [block] = parse(calendar(*events)).blocks
        return bool(looks_like_records(block.sample, redactor.redact(block.sample, Profile("Juniper"))))

    assert is_records("Dana Whitlock - cut", "Colour for Priya Raman", "Luis Ortega", "Mrs Okafor, perm")
    assert not is_records("Staff training", "Wine tasting", "Quiz night", "Late opening")
    with pytest.raises(Unreadable, match="list of people"):
        parse(calendar(*["SUMMARY:Cut|DTSTART:20270301T090000|ATTENDEE:mailto:a@example.com"] * 5))
