"""A query that names a day, in the business's language and time zone."""

from datetime import date

import pytest
from babel.dates import format_date

from tests.harness.facts import add_all, day

# A day ahead of UTC for most of its hours, and a day behind.
ZONES = ["Pacific/Kiritimati", "Pacific/Pago_Pago"]


def written(offset, zone, pattern, language="en"):
    return format_date(date.fromisoformat(day(offset, zone)), pattern, locale=language)


@pytest.mark.parametrize("zone", ZONES)
def test_tomorrow_is_the_business_s_tomorrow(person, zone):
    owner = person.new_business(facts=True, timezone=zone)
    week = [f"Opening hours: {written(offset, zone, 'EEE')} 9am to {offset + 2}pm" for offset in range(7)]
    soon, later = (f"Closed on {written(offset, zone, 'd MMMM')}" for offset in (9, 40))
    add_all(owner, [*week, soon, later, "A day pass is £26"])

    hits = owner.search("Are you open tomorrow?")
    assert hits[0] == week[1]
    assert soon in hits
    assert later not in hits
    assert owner.search(f"Can I come on {written(40, zone, 'MMMM d')}?")[0] == later
    assert owner.post("/api/facts/search", {"query": "open tomorrow"})["unmatched"] == []


def test_a_fact_covers_a_day_by_its_dates_and_follows_their_change(person):
    owner = person.new_business(facts=True, language="es")
    add_all(owner, ["Abrimos todos los días de 9 a 14"])
    closure = {"text": "Cerrado por obras", "validFrom": day(20), "validUntil": day(22)}
    fact = owner.post("/api/facts", closure)["fact"]
    question = "¿Abrís el " + written(21, "UTC", "d 'de' MMMM", "es") + "?"
    assert owner.search(question)[0] == "Cerrado por obras"

    owner.patch(f"/api/facts/{fact['id']}", {"validFrom": day(22)})
    assert owner.search(question)[0] == "Abrimos todos los días de 9 a 14"
