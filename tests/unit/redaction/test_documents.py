"""A file's rows are read in the light of each other, and what is spared opens no leak."""

import asyncio
from datetime import date
from itertools import product
from uuid import uuid4

import pytest

from shoplore_fact_memory.runtime.redaction_queue import RawText, RedactionContext, RedactionQueue
from shoplore_fact_memory.text import readers
from shoplore_fact_memory.text.contacts import Linker
from shoplore_fact_memory.text.redaction import Profile, Redaction, Repeats, offers
from shoplore_fact_memory.text.redaction.tagger import Tagger

CAKES = "Item,Price\nLemon drizzle,£24\nCarrot cake,£26\nBrownie tray,£18\nFruit loaf,£14\nCheesecake,£28\n"
SALON = "# Prices\n\nDry cut £25\n\nWash and cut £35\n\nFringe trim £8\n\nFull colour £70\n\nBlow-dry £22\n\n"
MENU = ["Pizzas: Margherita. Price: £9", "Cakes: Charlotte £34", "Rooms: The Victoria. Sleeps: 2"]


def context(facts=()):
    async def products_among(names):
        return {name for name in names if any(offers(fact, name) for fact in facts)}

    return RedactionContext(uuid4(), Profile("Juniper"), Linker([]), "", products_among)


@pytest.fixture
def read(redactor):
    def run(file):
        rows = readers.read(file.encode(), today=date(2027, 1, 4)).rows
        return asyncio.run(RedactionQueue(redactor).document(rows, context()))

    return run


@pytest.fixture
def saved(read):
    return lambda file: "\n".join(row.text for row in read(file).rows)


@pytest.fixture
def later(redactor):
    """Redacts one text for a business that has approved the menu."""
    return lambda text, facts=MENU: (
        asyncio.run(RedactionQueue(redactor).one(RawText(text), context(facts))).text
    )


@pytest.mark.parametrize("item", ["Charlotte", "Madeleine", "Victoria", "Dolly Varden slice", "Amandine"])
def test_the_item_of_a_price_list_is_a_product(saved, item):
    assert item in saved(f"{CAKES}{item},£30\n")


@pytest.mark.parametrize(
    ("row", "name"),
    [
        ("Cut with Marisol £40", "Marisol"),
        ("Balayage by Keisha £120", "Keisha"),
        ("Cut and finish (Imogen) £48", "Imogen"),
        ("Restyle - Tariq £55", "Tariq"),
        ("Senior stylist Bronwyn £52", "Bronwyn"),
        ("Mrs Okafor's usual £30", "Okafor"),
        ("Daniel Whitcombe £35", "Whitcombe"),
        ("Niamh owes £15", "Niamh"),
        ("Wedding hair from £90, ask Sunita", "Sunita"),
        ("Marisol's signature cut £60", "Marisol"),
        ("Home visit, 27 Larch Grove £45", "Larch"),
    ],
)
def test_a_person_in_a_price_list_still_goes(saved, row, name):
    assert name not in saved(SALON + row)


@pytest.mark.parametrize(
    ("file", "names"),
    [
        (
            "Day,Early,Late\nMon,Priya,Tom\nTue,Hope,Megan\nWed,Callum,Summer\nThu,Aisha,Owen\nFri,Dev,Closed\n",
            ["Priya", "Tom", "Hope", "Megan", "Callum", "Summer", "Aisha", "Owen", "Dev"],
        ),
        (
            "# Saturday\n\n10:00 Harriet, cut £35\n\n11:00 Olive, colour £70\n\n12:30 Yusuf, trim £12\n\n"
            "14:00 Charlotte, cut £35\n\n15:00 Mei, blow-dry £22\n\n16:00 Rosa, cut £35\n",
            ["Harriet", "Olive", "Yusuf", "Charlotte", "Mei", "Rosa"],
        ),
        (
            "Class,Led by,Price\nYoga,Anneka,£9\nPilates,Joy,£10\nSpin,Marcus,£8\nBarre,Ingrid,£9\n"
            "Boxing,Kofi,£8\n",
            ["Anneka", "Joy", "Marcus", "Ingrid", "Kofi"],
        ),
        (SALON + "# Deposits held\n\nMarisol £40\n\nGraham £20\n", ["Marisol", "Graham"]),
        (SALON + "# With Farida\n\nThreading £9\n\nLash lift £40\n\nBrow tint £12\n", ["Farida"]),
    ],
    ids=["a rota", "a booking list", "a column of staff", "sums owed", "a stylist's heading"],
)
def test_people_beside_prices_and_in_columns_still_go(saved, file, names):
    text = saved(file)

    assert [name for name in names if name in text] == []


def test_a_word_in_a_column_of_people_that_is_no_name_stays(saved):
    text = saved("Day,Late\nMon,Priya\nTue,Megan\nWed,Closed\nThu,Callum\nFri,TBC\nSat,Owen\nSun,Aisha\n")

    assert (text.count("[person]"), "Closed" in text, "TBC" in text) == (5, True, True)


def test_a_customer_who_shares_a_products_name_goes_and_the_product_stays(saved):
    cakes = [*CAKES.replace(",", " ").splitlines()[1:], "Charlotte £30"]

    text = saved("\n\n".join(["# Cakes", *cakes, "# Notes", "Charlotte Webb collects on Friday."]))

    assert ("Charlotte £30" in text, text.count("Charlotte"), "Webb" in text) == (True, 1, False)


def test_a_name_found_once_goes_from_every_row_but_not_as_a_month_or_a_firm(saved):
    notes = [
        "June Becker keeps the diary.",
        "Pass all bookings to June.",
        "We close for a week in June.",
        "The roof was done by Becker Roofing Ltd.",
    ]

    assert saved("\n\n".join(notes)).split("\n") == [
        "[person] keeps the diary.",
        "Pass all bookings to [person].",
        *notes[2:],
    ]


def test_a_sections_title_reads_as_it_does_in_its_rows(read):
    document = read(SALON + "# Farida Haddad\n\nThreading £9\n\nLash lift £40\n")

    assert [document.titles[title].text for title in ("Prices", "Farida Haddad")] == ["Prices", "[person]"]


@pytest.mark.parametrize(
    "text",
    [
        "We are out of Margherita",
        "Charlotte is sold out today.",
        "Two Charlottes for Saturday.",
    ],
)
def test_an_approved_product_or_room_stays_in_later_text(later, text):
    assert later(text) == text


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Margherita Rossi called", "Margherita"),
        ("Margherita called to cancel.", "Margherita"),
        ("Give the spare key to Charlotte.", "Charlotte"),
        ("Charlotte is our new apprentice.", "Charlotte"),
        ("Mrs Victoria prefers the window seat.", "Victoria"),
        ("Victoria 07700 900321", "Victoria"),
        ("Charlotte has a nut allergy.", "Charlotte"),
    ],
)
def test_a_customer_who_shares_an_approved_products_name_goes(later, text, name):
    assert name not in later(text)


@pytest.mark.parametrize("fact", ["Nights: Hope", "Cut with Hope £40", "Stylist: Hope. Price: £40"])
def test_a_name_that_was_missed_once_is_no_product(fact):
    assert not offers(fact, "Hope")


@pytest.fixture
def read_by_model(monkeypatch):
    texts, tag = [], Tagger.tag
    monkeypatch.setattr(Tagger, "tag", lambda self, text: texts.append(text) or tag(self, text))
    return texts


def test_a_long_tables_headings_and_labels_are_read_only_a_few_times(saved, read_by_model):
    rows = [f"Bolt M{number},£{number}.50,Box,In stock" for number in range(10, 90)]
    rows[60] = "Bolt M70,£70.50,Box,Held for Sarah Miller"

    text = saved("\n".join(["Item,Price,Unit,Status", *rows]))

    assert ("Miller" in text, text.count("Unit: Box")) == (False, 80)
    assert sum("Unit: Box" in each for each in read_by_model) < 20


def catalogue(*more):
    """Every colour, size and thing with every other, and then the `more` lines."""
    colours, sizes = ("Rose pink", "Dark Brown", "Black", "Olive Green"), ("small", "medium", "large", "tall")
    things = ("mug", "vase", "bowl", "jug", "plate", "teapot", "planter", "lamp", "dish", "beaker")
    items = map(" ".join, product(colours, sizes, things))
    return "\n".join(["Item,Price,Status", *(f"{item},£12.50,In stock" for item in items), *more])


def test_a_row_that_only_combines_what_was_found_plain_is_not_read(read, read_by_model):
    rows = read(catalogue()).rows

    assert len(read_by_model) < len(rows) / 2
    assert not any(row.spans for row in rows)


@pytest.mark.parametrize(
    ("line", "is_repeat"),
    [
        ("Rose pink large jug,£47.25,In stock", True),
        ("Rose Brown large jug,£12.50,In stock", False),
        ("Black small mug,£12.50,Olive Green", False),
        ("Black small mug,£12.50,In stock 900412", False),
    ],
)
def test_plain_words_in_a_new_order_or_column_are_no_repeat(line, is_repeat):
    *rows, last = readers.read(catalogue(line).encode(), today=date(2027, 1, 4)).rows
    repeats = Repeats()
    for row in rows:
        repeats.learn(row, Redaction.of(row.text, []))

    assert (last in repeats) == is_repeat


def test_a_column_of_people_is_always_read(saved, read_by_model):
    saved(
        "\n".join(["Service,Stylist,Price", *(f"Cut {number},Anyone,£{number}" for number in range(10, 50))])
    )

    assert sum("Anyone" in text for text in read_by_model) == 40


def test_what_one_file_showed_is_not_kept_for_the_next(read, read_by_model):
    read(catalogue())
    first = len(read_by_model)
    read(catalogue())

    assert len(read_by_model) == 2 * first


def test_a_websites_word_in_small_letters_is_no_name(redactor):
    lines = [
        "Me desplazo con todo el material necesario —camilla incluida si hace falta— y trabajo en tu casa.",
        "Cakes are by Sarah Miller. Her friend sarah miller bakes too.",
        "ring tom baker about the oven",
    ]
    rows = [readers.Row(1, line, page="mark") for line in lines]
    read = asyncio.run(RedactionQueue(redactor).document(rows, context()))
    assert [row.text for row in read.rows] == [
        lines[0],
        "Cakes are by [person]. Her friend [person] bakes too.",
        "ring [person] about the oven",
    ]
