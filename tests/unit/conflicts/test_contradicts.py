import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shoplore_fact_memory.text.conflicts import conflicting, contradicts

CONFLICTS = {
    "price": ("A haircut is $30.", "Haircuts cost $35."),
    "price without its unit": ("Call-outs for lockouts are $90.", "lockout callout 110"),
    "free, then charged": ("Parking is free.", "Guests pay for parking."),
    "included, then charged": ("Bike rentals include a helmet.", "Helmets cost $5 extra with a rental bike."),
    "percent": ("We take a 20% deposit on kitchens.", "Kitchens need half paid upfront."),
    "time": ("The deli opens at 7am.", "The deli opens at half past eight."),
    "time alone": ("We close at 6.", "We close at 19:00."),
    "time without its unit": ("Last orders are at 11pm.", "last orders 10.30"),
    "quarter to": ("The shuttle leaves at 8:15.", "The shuttle leaves at quarter to eight."),
    "always open, then not": ("The laundry is open around the clock.", "The laundry shuts at midnight."),
    "a small change of weight": ("The weight limit is 90 kg.", "The weight limit is 85 kg."),
    "seven days as a length": ("The trial lasts seven days.", "The trial lasts 14 days."),
    "hours": ("We're open Mon-Fri 9am-5pm.", "Opening hours: Monday to Friday, 9 to 6."),
    "length": ("Returns are accepted for 30 days.", "Customers have two weeks to return a purchase."),
    "frequency": ("The newsletter goes out weekly.", "We send the newsletter once a month."),
    "count": ("We have three vans.", "The fleet is five vans now."),
    "day": ("Bins are collected on Monday.", "Bin day is Wednesday."),
    "denial": ("We take cheques.", "We don’t take cheques."),
    "denial of a broader kind": ("Dogs are welcome.", "Pets are not allowed."),
    "closed": ("We are closed on Mondays.", "We open seven days a week."),
    "ended": ("Students get 10% off.", "The student discount has been discontinued."),
    "opposite idioms": ("Walk-ins are welcome.", "We are by appointment only."),
    "supplier": ("Parcels are sent with Royal Mail.", "All parcels go by DPD."),
    "one statement of two": ("Haircuts are $30 and colour is $80 and perms are $95.", "Haircuts are $75."),
    "placeholder": ("[person] earns $18 an hour.", "[person] now earns $20 an hour."),
    "capitals": ("A HAIRCUT IS $30", "a haircut is $35"),
    "German price": ("Ein Reifenwechsel kostet 29,50 €.", "Reifenwechsel jetzt 39 Euro."),
    "German compound": ("Der Versand ist kostenlos.", "Wir berechnen 4,90 € Versandkosten."),
    "German closed": ("Samstags haben wir bis 14 Uhr geöffnet.", "Samstags bleibt der Laden geschlossen."),
    "German supplier": ("Der Kaffee kommt von Dallmayr.", "Wir beziehen den Kaffee von Tchibo."),
}
COMPATIBLE = {
    "same price": ("A nail trim is $1,200.00.", "We charge 1200 dollars for a nail trim."),
    "same number in words": ("The hall seats 25.", "The hall seats twenty-five."),
    "before and after": ("Bowling is $5 before 5pm.", "Bowling is $8 after 5pm."),
    "news of another service": ("Shirts are dry cleaned for $5.", "Suits are now dry cleaned for $7."),
    "news of another matter": ("Deliveries need a signature.", "We now deliver flowers to hospitals."),
    "same hours": ("The cafe is open from 8am to 4pm.", "Cafe hours are 08:00-16:00."),
    "same length": ("Quotes are valid for four weeks.", "A quote expires after a month."),
    "same frequency": ("The van is serviced every six months.", "We service the van twice a year."),
    "same denial": ("We are cash only.", "We don't take cards."),
    "same limit": ("We deliver within 10 miles.", "We don't deliver further than ten miles."),
    "same length in two units": ("The tour lasts 90 minutes.", "The tour lasts 1 hour 30 minutes."),
    "same price in words": ("The minimum order is $200.", "The minimum order is two hundred dollars."),
    "only a word in common": ("Our margin on wholesale bread is 18%.", "The bread class takes eight people."),
    "a count and a price": (
        "Classes are capped at eight people.",
        "Private one-on-one tuition is $110 an hour.",
    ),
    "a count and a notice": ("Bread: Rye needs two days' notice.", "The bread class takes eight people."),
    "a goal and a lease": (
        "We want 40 wholesale accounts by June.",
        "The van lease is £310 a month until June.",
    ),
    "a closure and the usual hours": ("We are open every day, 9 to 5.", "Closed on 8 January."),
    "a dish's days and the usual hours": ("Open Monday to Saturday, 8 to 4.", "Roast: £14. Sundays only."),
    "the same under the business's name": (
        "Juniper Café: Open Monday to Saturday, 8:00 to 16:00.",
        "Juniper Café, PASTRIES: Cinnamon bun: £3.90. Weekends only.",
    ),
    "two closures": ("Closed on 8 January.", "Closed on 14 February."),
    "a rule that sounds like news": ("Bookings can be moved once.", "Bookings are made online."),
    "another service": ("Shirts are dry cleaned for $5.", "Suits are dry cleaned for $7."),
    "another branch": ("The Leeds branch closes at 5pm.", "The York branch closes at 6pm."),
    "another day": ("We open at 9am on Saturdays.", "We open at 11am on Sundays."),
    "another season": ("Summer hours are 8am to 8pm.", "In winter we open 9 to 5."),
    "another size": ("A 30-minute massage is $45.", "A 60-minute massage is $80."),
    "another number": ("Room 1 has a balcony.", "Room 2 has a balcony."),
    "another date": ("Sold 40 loaves on 2027-01-12.", "Sold 55 loaves on 2027-01-13."),
    "another person": ("[person] earns $18 an hour.", "[person] earns $22 an hour."),
    "another destination": ("We ship to Canada.", "We ship to Mexico."),
    "other side of a limit": ("Delivery within 5 miles is free.", "Delivery beyond 5 miles costs $10."),
    "opening and closing": ("The gym opens at 6am.", "The gym closes at 10pm."),
    "two closed days": ("We're closed on Sundays.", "We're closed on Mondays."),
    "a narrower price": ("Cakes cost $30.", "Wedding cakes cost $60."),
    "an exception": ("Dogs are allowed.", "Dogs are not allowed in the kitchen area of the Annex."),
    "an addition": ("Yoga is on Mondays.", "Yoga is also on Fridays."),
    "only the business's name": ("Archway House has a gym.", "Smoking is not allowed at Archway House."),
    "German other service": ("Ein Herrenschnitt kostet 24 €.", "Ein Damenschnitt kostet 46 €."),
    "German same length": (
        "Rechnungen sind binnen 14 Tagen fällig.",
        "Das Zahlungsziel beträgt zwei Wochen.",
    ),
}
FACTS = [text for pair in (CONFLICTS | COMPATIBLE).values() for text in pair]
WORDS = sorted(
    {word for text in FACTS for word in text.split()} | set("0²½٣:/-.,&ⅧǅİⒶ") | {"9" * 400, "1.2.3,4"}
)
texts = st.text() | st.sampled_from(FACTS) | st.lists(st.sampled_from(WORDS), max_size=8).map(" ".join)
seeded = settings(derandomize=True, max_examples=300, deadline=None, database=None)


def language_of(case):
    return "de" if case.startswith("German") else None


@pytest.mark.parametrize("case", CONFLICTS)
def test_flagged(case):
    assert contradicts(*CONFLICTS[case], language_of(case))


@pytest.mark.parametrize("case", COMPATIBLE)
def test_not_flagged(case):
    assert not contradicts(*COMPATIBLE[case], language_of(case))


def test_conflicting_gives_the_keys_in_order():
    candidates = {
        9: "A haircut is $30.",
        4: "Colour is $80.",
        2: "Haircuts cost $32.",
        7: "A haircut is $35.",
    }
    assert conflicting("Haircuts are $35.", candidates) == [9, 2]


@seeded
@given(texts)
def test_no_text_contradicts_itself(text):
    assert not contradicts(text, text)


@seeded
@given(texts, texts)
def test_both_calls_agree_on_any_text(old, new):
    assert conflicting(new, {1: old}) == ([1] if contradicts(old, new) else [])
