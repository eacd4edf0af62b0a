"""Queries that name a day. Today is Thursday, 31 December 2026."""

from datetime import date

import pytest

from shoplore_fact_memory.text.search import Index

TODAY = date(2026, 12, 31)
WEEK = [
    "Opening hours: Mon 9am to 5pm",
    "Opening hours: Tue 9am to 5pm",
    "Opening hours: Wed-Fri 9am to 7pm",
    "Opening hours: Sat 10am to 2pm",
    "Sun Closed",
]
CLOSURES = ["Closed on 8 January for stocktaking", "Closed 24 February to 2 March", "Closed on Good Friday"]
OTHERS = ["Yoga is on Fridays at 6pm", "Yoga is on Mondays at 7pm", "A day pass is £26"]
FACTS = WEEK + CLOSURES + OTHERS


def found(facts, query, language=None, **options):
    index = Index.build(((key, text, False) for key, text in enumerate(facts)), language)
    return [facts[hit.key] for hit in index.search(query, today=TODAY, **options)]


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("are you open on Sunday", WEEK[4]),
        ("opening hours on Sunday", WEEK[4]),
        ("are you open tomorrow", WEEK[2]),
        ("what time do you close today", WEEK[2]),
        ("open the day after tomorrow?", WEEK[3]),
        ("are you open next Monday", WEEK[0]),
        ("are you open in 5 days", WEEK[1]),
        ("are you open on 10 January", WEEK[4]),
        ("are you open on January 8th", CLOSURES[0]),
        ("open 08/01/2027", CLOSURES[0]),
        ("are you open next Friday", CLOSURES[0]),
        ("can I come on 28 February", CLOSURES[1]),
        ("1 March", CLOSURES[1]),
        ("are you open on 26 March", CLOSURES[2]),
        ("is there yoga tomorrow", OTHERS[0]),
    ],
)
def test_the_fact_for_that_day_comes_first(query, first):
    assert found(FACTS, query)[0] == first


@pytest.mark.parametrize(
    ("language", "week", "sunday", "closure", "tomorrow", "in_the_closure"),
    [
        (
            "de",
            "Mo–Fr 9–18 Uhr",
            "Sonntags geschlossen",
            "Vom 6. bis 9. Januar Betriebsferien",
            "Habt ihr morgen offen?",
            "7. Januar",
        ),
        (
            "es",
            "De lunes a viernes de 9 a 18",
            "Domingos cerrado",
            "Cerrado del 6 al 9 de enero",
            "¿Abrís mañana?",
            "7 de enero",
        ),
        (
            "fr",
            "Du lundi au vendredi de 9h à 18h",
            "Fermé le dimanche",
            "Fermé du 6 au 9 janvier",
            "Ouvert demain ?",
            "jeudi prochain",
        ),
        (
            "it",
            "Dal lunedì al venerdì 9-18",
            "Domenica chiuso",
            "Chiusi dal 6 al 9 gennaio",
            "Siete aperti domani?",
            "il 7 gennaio",
        ),
        (
            "nl",
            "Ma t/m vr 9.00-18.00 uur",
            "Zondag gesloten",
            "Dicht van 6 t/m 9 januari",
            "Zijn jullie morgen open?",
            "7 januari",
        ),
        (
            "pt",
            "De segunda a sexta das 9h às 18h",
            "Domingo fechado",
            "Fechados de 6 a 9 de janeiro",
            "Abrem amanhã?",
            "7 de janeiro",
        ),
    ],
)
def test_days_are_understood_in_every_language(language, week, sunday, closure, tomorrow, in_the_closure):
    facts = [week, sunday, closure]
    for query in tomorrow, "are you open tomorrow":
        hits = found(facts, query, language)
        assert hits[0] == week
        assert closure in hits
    assert found(facts, in_the_closure, language)[0] == closure


def test_a_question_about_opening_brings_the_closures_of_the_next_fortnight():
    rooms = [f"Opening hours of room {number}: 9am to 5pm" for number in range(20)]
    prices = [f"Locker {number} costs £2" for number in range(80)]
    hits = found(CLOSURES + rooms + prices, "what are your opening hours")
    assert len(hits) == 10
    assert hits[0] in rooms
    assert [hit for hit in hits if hit in CLOSURES] == [CLOSURES[0]]
    assert CLOSURES[0] not in found(FACTS, "how much is a day pass")


def test_a_range_runs_over_new_year_and_a_year_is_respected():
    facts = ["Shut 24 December - 2 January", "Shut on 1 January 2026", "Shut on 1 January 2027"]
    assert set(found(facts, "tomorrow")) == {facts[0], facts[2]}


def test_dates_of_validity_cover_a_day(index_of):
    index = index_of("We are open 9 to 5", "We are open 8 to 6", "We are closed for painting")
    index.set_validity(1, None, date(2027, 1, 31))
    index.set_validity(2, date(2027, 2, 1), None)
    index.set_validity(3, date(2027, 3, 8), date(2027, 3, 10))
    for day, first in ("20 January", 1), ("3 February", 2), ("9 March", 3):
        assert index.search(f"are you open on {day}", today=TODAY)[0].key == first


def test_an_american_business_writes_the_month_first():
    index = Index.build([(1, "Closed 01/08/2027", False)], month_first=True)
    assert [hit.key for hit in index.search("next Friday", today=TODAY)] == [1]


def test_words_that_only_point_at_a_day_are_not_unmatched(index_of):
    assert index_of(*FACTS).unmatched("open tomorrow or next Monday, zebra", today=TODAY) == ["zebra"]


@pytest.mark.parametrize(
    "query", ["31 June", "29 February", "in 99999999999 days", "1 Jan 1900 to 9 May 2099"]
)
def test_odd_dates_are_harmless(query):
    assert set(found(FACTS, query)) <= set(FACTS)
