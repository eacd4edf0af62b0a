from datetime import date

import pytest

from shoplore_fact_memory.text.updates import stated_days

# A Thursday.
TODAY = date(2026, 12, 31)


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "From 1 March a haircut is £35."),
        ("en", "A haircut goes up from £30 to £35 from the 1st of March."),
        ("en", "From March 1st, dogs are £67 and cats £70."),
        ("en", "Haircuts are £35 from March."),
        ("en", "From 01/03/2027 a haircut is £35."),
        ("en", "As of 1 March a haircut is £35."),
        ("en", "Haircuts go up to £35 on 1 March."),
        ("en", "From 1 March we no longer take cash."),
        ("en", "From 1 March we open at 8am."),
        ("de", "Ein Haarschnitt kostet ab dem 1. März 35 €."),
        ("de", "Ab 1.3. kostet ein Haarschnitt 35 €."),
        ("es", "A partir del 1 de marzo el corte cuesta 35 €."),
        ("fr", "À compter du 1er mars, la coupe coûte 35 €."),
        ("it", "Dal 1° marzo il taglio costa 35 €."),
        ("pt", "A partir do dia 1º de março o corte custa 35 €."),
        ("nl", "Per 1 maart kost knippen € 35."),
    ],
)
def test_a_first_day_is_read_however_it_is_written(language, text):
    assert stated_days(text, language, TODAY) == (date(2027, 3, 1), None)


@pytest.mark.parametrize(
    ("when", "first", "last"),
    [
        ("from tomorrow", date(2027, 1, 1), None),
        ("from Thursday", date(2027, 1, 7), None),
        ("from next Monday", date(2027, 1, 4), None),
        ("from next week", date(2027, 1, 4), None),
        ("from next month", date(2027, 1, 1), None),
        ("from 1 December", date(2026, 12, 1), None),
        ("from 1 December 2027", date(2027, 12, 1), None),
        ("until 15 December", None, date(2027, 12, 15)),
        ("from 20 December until 2 January", date(2026, 12, 20), date(2027, 1, 2)),
        ("from 1 November 2026 to 28 February 2027", date(2026, 11, 1), date(2027, 2, 28)),
    ],
)
def test_days_are_counted_from_today(when, first, last):
    assert stated_days(f"A latte is £3.50 {when}.", "en", TODAY) == (first, last)
    assert stated_days(f"{when} a latte is £3.50.", "en", TODAY) == (first, last)


def test_a_business_that_writes_the_month_first_is_read_so():
    assert stated_days("From 03/01/2027 a cut is $35.", "en", TODAY, month_first=True).first == date(
        2027, 3, 1
    )


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "Cuts are £30, and £35 from 1 March."),
        ("en", "Haircut £30 (from 1 March £35)."),
        ("en", "Cuts are £30 until 1 March, then £35."),
        ("en", "A haircut is £30. From 1 March we close at 5pm."),
        ("en", "Lunch is £9 from Monday to Friday."),
        ("en", "Tickets for events from 1 June are on sale now."),
        ("en", "On 14 February dinner is £50."),
        ("en", "The 14 February dinner goes up to £60."),
        ("en", "Cuts went up to £35 in March."),
        ("en", "Flowers from April are £5."),
        ("en", "Orders from Saturday are delivered for £5."),
        ("en", "Rooms are £60 all year."),
        ("en", "From November to February rooms are £60."),
        ("en", "Rooms are £60 until 1 March 2020."),
        ("de", "Brot von gestern kostet 1 €."),
        ("de", "Die Rechnung vom 3. Januar beträgt 50 €."),
    ],
)
def test_a_date_that_does_not_say_when_the_whole_fact_holds_is_left_alone(language, text):
    assert stated_days(text, language, TODAY) == (None, None)
