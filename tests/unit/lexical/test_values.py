from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shoplore_fact_memory.text.languages import LANGUAGES
from shoplore_fact_memory.text.lexical import find_values, fold, rewrite, sentences, writes_month_first


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "Takeaway: £3.20. Eat in: 380p", "money £3.20 | money 380p"),
        ("en", "AED 40 an hour", "money AED 40 | frequency an hour"),
        ("en", "Open Tue-Fri 9am to 5.30pm", "weekday Tue-Fri | time 9am | time 5.30pm"),
        ("en", "Sun Closed. Sun cream is £5", "weekday Sun | money £5"),
        ("en", "Shut Friday 8th January, you may ring", "date Friday 8th January"),
        ("en", "An A4 print takes 3-5 working days", "duration 3-5 working days"),
        ("en", "For under 12s, or 5 years old", "age 12 | age 5 years old"),
        ("de", "Mo–Fr 9–18 Uhr, 1.200,50 €", "weekday Mo–Fr | time 9 | time 18 Uhr | money 1.200,50 €"),
        ("de", "Vom 24. bis 26.12. zu", "date 24. bis 26.12."),
        ("de", "We are open at 9 on Mondays", "time 9 | weekday Mondays"),
        ("es", "De lunes a viernes de 9 a 14", "weekday lunes a viernes | time 9 | time 14"),
        ("fr", "De 9h à 18h30, dure 1h30", "time 9h | time 18h30 | duration 1h30"),
        ("it", "20 euro all'ora, chiude alle 19.30", "money 20 euro | frequency all'ora | time 19.30"),
        ("nl", "Om 18 uur, duurt 2 uur", "time 18 uur | duration 2 uur"),
        ("pt", "R$ 40,00 até 8 de janeiro de 2027", "money R$ 40,00 | date 8 de janeiro de 2027"),
    ],
)
def test_values_are_found_with_their_places(language, text, expected):
    assert (
        " | ".join(f"{value.kind} {value.written(text)}" for value in find_values(text, language)) == expected
    )


@pytest.mark.parametrize(
    ("language", "one", "same", "other"),
    [
        ("en", "$200", "two hundred dollars", "$2.00"),
        ("en", "8am", "08:00", "8pm"),
        ("en", "at 6", "18:00", "at 7"),
        ("en", "90 minutes", "1 hour 30 minutes", "1 hour"),
        ("en", "twice a year", "every six months", "every other year"),
        ("en", "weekdays", "Mon-Fri", "weekends"),
        ("en", "Boxing Day", "26/12/2027", "December 25"),
        ("de", "62 €", "zweiundsechzig Euro", "sechzig Euro"),
        ("fr", "75 €", "soixante-quinze euros", "soixante euros"),
        ("nl", "om half negen", "8:30", "9:30"),
    ],
)
def test_a_value_is_the_same_however_it_is_written(language, one, same, other):
    (one,), (same,), (other,) = (find_values(text, language) for text in (one, same, other))
    assert one.same_as(same)
    assert not one.same_as(other)


def test_a_range_of_days_may_run_over_new_year():
    [days] = find_values("24 Dec to 2 Jan 2027")[0].days
    assert days.covers(date(2026, 12, 31))
    assert not days.covers(date(2027, 12, 31))


def test_one_value_of_a_line_is_rewritten():
    line = "Saturday 9am–1pm, £4"
    closes = next(value for value in find_values(line) if value.edge == "until")
    assert rewrite(line, [(closes, "2pm")]) == "Saturday 9am–2pm, £4"


@pytest.mark.parametrize(
    ("place", "expected"),
    [
        ((None, None, "America/Chicago"), True),
        (("en", "GB", "America/Chicago"), False),
        ((None, None, "UTC"), False),
    ],
)
def test_the_country_or_else_the_time_zone_says_whether_the_month_comes_first(place, expected):
    assert writes_month_first(*place) is expected


def test_abbreviations_and_ordinals_end_no_sentence():
    text = "Ask Dr. Lee. Cat: n/a. Am 24. Dezember zu! 好。"
    assert sentences(text) == ["Ask Dr. Lee.", "Cat: n/a.", "Am 24. Dezember zu!", "好。"]


def test_folding_drops_case_and_accents():
    assert fold("Crème BRÛLÉE, Straße, Smørrebrød") == "creme brulee, strasse, smorrebrod"


PIECES = (
    "0 1 9 24 31 2027 9.30 9:30 26/12 1,5 ٣ ² £ € % - / . , : a h am to at from and of x May Mon Monday half"
)
PIECES += " past hour days a year every twice old under noon first Uhr bis à de hundred Christmas Eve km"


@settings(derandomize=True, max_examples=400, deadline=None, database=None)
@given(
    st.lists(st.sampled_from(PIECES.split()) | st.text(max_size=3), max_size=8), st.sampled_from(LANGUAGES)
)
def test_any_text_gives_values_in_order_that_equal_themselves(pieces, language):
    text, end = " ".join(pieces), 0
    for value in find_values(text, language):
        assert end <= value.start < value.end <= len(text)
        assert value.same_as(value)
        end = value.end
