import random

import pytest

from shoplore_common.contracts.page_lines import lines_of
from shoplore_fact_memory.text.merge import merged
from shoplore_fact_memory.text.updates import (
    PageReader,
    is_about_opening,
    is_unclear,
    remainder,
    revised,
)

ROW = "Pastries: Cinnamon bun. Takeaway: £3.90. Eat in: £4.50. Allergens: wheat, milk"
BOOSTER = "Fees, VACCINATIONS: Annual booster. Dog: £64.00. Cat: £68.00. Rabbit: £79.00"
CONSULT = "Fees: First consult (15 min). Dog: £52.00. Cat: £52.00. Rabbit: £42.00"
HYDRO = "Fees, OTHER: Hydrotherapy session. Dog: £48.00. Notes: 30 min"
WEEKDAYS = "Contact us, Opening hours: Mon - Fri: 8.30am - 6.30pm"


@pytest.mark.parametrize(
    ("old", "new", "left"),
    [
        (
            "Prices: Sponge £24, rye £6.80 and buns £2.",
            "A sponge costs £26.",
            "Prices: rye £6.80 and buns £2.",
        ),
        ("We sell rye for £6. A sponge is £24.", "A sponge is £26.", "We sell rye for £6."),
        (
            ROW,
            "A takeaway cinnamon bun is £4.10.",
            "Pastries: Cinnamon bun. Eat in: £4.50. Allergens: wheat, milk",
        ),
        (ROW, "Cinnamon buns are £4.10 now.", "Pastries: Cinnamon bun. Allergens: wheat, milk"),
        (
            "Delivery costs £5. It is free over £40.",
            "Delivery is £6.",
            "Delivery costs £6. It is free over £40.",
        ),
        ("We open at 9am and close at 5pm.", "We open at 8am.", "We open at 8am and close at 5pm."),
        ("We make wedding cakes. They start at £200.", "We do not make wedding cakes.", None),
        (ROW, "Cinnamon buns are discontinued.", None),
        ("Scones, buns and rolls are £2.", "Buns are £3.", None),
        ("Pastries: Scone. Price: £2.80", "A scone is £3.", None),
        ("Scone. Price: £2.80", "A scone is £3.", None),
        ("Dog booster £64, cat £68.", "A dog booster is £67.", "Dog booster £67, cat £68."),
        (WEEKDAYS, "We close on Mondays now.", WEEKDAYS.replace("Mon", "Tue")),
        (
            "Open Monday to Friday, 9 to 5.",
            "Closed on Wednesdays.",
            "Open Monday, Tuesday, Thursday, Friday, 9 to 5.",
        ),
        ("Open Mon-Fri 9-5, Sat 10-2.", "Saturdays are 10am to 4pm.", "Open Mon-Fri 9-5."),
        ("Mon-Fri 9am-5pm", "We close at 8pm on Fridays.", "Mon-Thu 9am-5pm. Fri 9am-8pm"),
        (
            "We open every day from 8am to 4pm.",
            "Closed on Sundays.",
            "We open Monday–Saturday from 8am to 4pm.",
        ),
        ("We are closed on Sundays.", "We are closed on Mondays.", None),
        ("Saturday. Hours: 9am - 1pm", "Closed on Saturdays.", None),
        (
            "Mon - Fri. Opens: 9:00. Closes: 17:00",
            "Closed on Mondays.",
            "Tue - Fri. Opens: 9:00. Closes: 17:00",
        ),
        ("We take cards, cash and cheques.", "We don't take cash any more.", "We take cards and cheques."),
        ("A taster is £35 (members £30).", "Members get the taster for £32.", "A taster is £35."),
        ("A taster is £35 (members £30).", "A taster is £38.", "A taster is £38 (members £30)."),
        ("We accept checks, cash and cards.", "We no longer accept checks.", "We accept cash and cards."),
        ("Our vets are Priya, Tom and Aoife.", "Tom has left.", "Our vets are Priya and Aoife."),
    ],
)
def test_only_the_outdated_statement_goes(old, new, left):
    assert remainder(old, new) == left


@pytest.mark.parametrize(
    ("old", "new", "changed"),
    [
        (ROW, "A takeaway cinnamon bun is £4.10 now.", ("3.90", "4.10")),
        (ROW, "Cinnamon buns go up from £4.50 to £4.80.", ("4.50", "4.80")),
        (BOOSTER, "A cat booster is £64.", ("68.00", "64.00")),
        (CONSULT, "A first consultation for dogs and cats costs £55.", ("52.00", "55.00")),
        ("Microchip. Dog: £25.00. Cat: £25.00", "Microchipping is £28.", ("25.00", "28.00")),
        ("Nail clip. Dog: £16.00. Cat: £14.00", "Nail clipping for dogs is £18.", ("16.00", "18.00")),
        (ROW, "A cinnamon bun has gone up to £4.10 to take away.", ("3.90", "4.10")),
        ("Do you deliver? Only orders over £40. It costs £5.", "Delivery costs £6.", ("£5", "£6")),
        (
            "Taster. Length: 2 hours. Price: £35. Members: £30",
            "A taster is £38 (members still pay £30).",
            ("35", "38"),
        ),
        ("Saturday. Opens: 9:00. Closes: 13:00", "We close at 15:00 on Saturdays.", ("13", "15")),
        (HYDRO, "Hydrotherapy is £52.", ("48.00", "52.00")),
        ("Opening hours: Saturday: 9am - 12.30pm", "We close at 2pm on Saturdays.", ("12.30pm", "2pm")),
    ],
)
def test_a_row_takes_one_new_value_and_keeps_the_others(old, new, changed):
    assert revised(old, new, "en") == old.replace(*changed)
    assert not is_unclear(old, new, "en")


def test_a_row_drops_a_changes_date_only_if_the_fact_carries_it():
    new = "The price of a dog booster goes up to £67 from 1 February."
    assert revised(BOOSTER, new, "en", is_dated=True) == BOOSTER.replace("64.00", "67.00")
    assert revised(BOOSTER, new, "en") == f"{BOOSTER}. {new}"


def test_a_row_in_another_language_takes_a_new_value():
    row = "Corte. Señora: 24,00 €. Caballero: 16,00 €"
    assert revised(row, "El corte de caballero ahora cuesta 18 €.", "es") == row.replace("16", "18")


@pytest.mark.parametrize(
    "new",
    [
        "A takeaway cinnamon bun is £4.10 plus VAT.",
        "Pastries: Cinnamon bun. Takeaway: £4.10. Eat in: £4.50. Allergens: wheat",
        "We no longer sell cinnamon buns.",
    ],
)
def test_words_that_say_more_than_a_value_are_not_swallowed_by_the_row(new):
    assert revised(ROW, new, "en") is None


@pytest.mark.parametrize("new", ["Closed on Saturdays.", "Saturdays are by appointment."])
def test_naming_a_rows_day_does_not_repeat_the_row(new):
    assert revised("Saturday. Hours: 9am - 1pm", new, "en") is None


def test_one_price_for_a_row_with_several_is_unclear():
    assert is_unclear(BOOSTER, "The booster is £67 now.", "en")


def test_two_edits_are_joined_unless_they_clash():
    takeaway, eat_in = ROW.replace("3.90", "4.10"), ROW.replace("4.50", "4.80")
    assert merged(ROW, takeaway, eat_in) == takeaway.replace("4.50", "4.80")
    assert merged(ROW, takeaway, takeaway) == takeaway
    assert merged(ROW, takeaway, ROW.replace("3.90", "4.00")) is None


DEARER = BOOSTER.replace("64", "67")
DOGS_ONLY = CONSULT.replace("Dog: £52", "Dog: £55")


@pytest.mark.parametrize(
    ("line", "former", "current", "rewritten"),
    [
        ("Dog booster £64, cat booster £68", BOOSTER, DEARER, "Dog booster £67, cat booster £68"),
        ("Boosters from £64. Microchips £25.", BOOSTER, DEARER, "Boosters from £67. Microchips £25."),
        ("£64 booster (£68 for cats)", BOOSTER, DEARER, "£67 booster (£68 for cats)"),
        (
            "Flour is from Wren Mill.",
            "Flour: Comes from Wren Mill.",
            "Flour: Comes from Holt Mill.",
            "Flour is from Holt Mill.",
        ),
        (
            "Late cancelling costs $45.",
            "Can I cancel? Yes. Later it is $45.",
            "Can I cancel? Yes. Later it is $60.",
            "Late cancelling costs $60.",
        ),
        ("Dog grooming £64", BOOSTER, DEARER, "Dog grooming £64"),
        ("Consultations: dogs £52, cats £52", CONSULT, DOGS_ONLY, "Consultations: dogs £55, cats £52"),
        ("Hydrotherapy £48 for 30 minutes", HYDRO, None, ""),
        (
            "Boosters £64, hydrotherapy £48, dentals from £260.",
            HYDRO,
            None,
            "Boosters £64, dentals from £260.",
        ),
        ("We do boosters, dentals and hydrotherapy.", HYDRO, None, "We do boosters and dentals."),
        ("We offer hydrotherapy, boosters and dentals.", HYDRO, None, "We offer boosters and dentals."),
        ("We treat dogs, cats and rabbits.", HYDRO, None, "We treat dogs, cats and rabbits."),
        ("Hydrotherapy £48. Dentals £260.", HYDRO, "We no longer do hydrotherapy.", "Dentals £260."),
        (
            "Our vets are Priya, Tom and Aoife.",
            "Tom sees the rabbits.",
            None,
            "Our vets are Priya and Aoife.",
        ),
        (
            "Delivery is £5. Cards only.",
            "We deliver for £5.",
            "Delivery is free.",
            "Delivery is free. Cards only.",
        ),
        (
            "We sell croissants and rolls.",
            "Croissants are baked at 6am.",
            None,
            "We sell croissants and rolls.",
        ),
        (
            "Mon-Fri 8.30-6.30, Sat 9-12.30",
            WEEKDAYS,
            WEEKDAYS.replace("Mon", "Tue"),
            "Tue-Fri 8.30-6.30, Sat 9-12.30",
        ),
        (
            "Mon-Fri 8.30-6.30, Sat 9-12.30",
            "Saturday: 9am - 12.30pm",
            "Saturday: 9am - 2pm",
            "Mon-Fri 8.30-6.30, Sat 9-2pm",
        ),
        (
            "Open 9 to 5. Closed Sundays.",
            "We close on Sundays.",
            "We close on Mondays.",
            "Open 9 to 5. Closed Mondays.",
        ),
        ("Open 9am to 5pm", "We open at 9am.", "We open at 8am.", "Open 8am to 5pm"),
        (
            "Cancel with 24 hours' notice.",
            "Cancelling needs 24 hours.",
            "Cancelling needs 48 hours.",
            "Cancel with 48 hours' notice.",
        ),
    ],
)
def test_a_line_follows_its_fact(line, former, current, rewritten):
    assert PageReader("en").follow(line, "", former, [], [], current=current) == rewritten


def test_a_line_stays_while_another_fact_accounts_for_it():
    almond, plain = "Almond croissant. Takeaway: £3.20", "Croissant. Takeaway: £3.20"
    line = "We bake croissants and rolls."
    assert PageReader("en").follow(line, "", almond, [], [plain], current=None) == line


def test_a_heading_says_which_cell_a_line_repeats():
    follow = PageReader("en").follow
    assert follow("- Consult £52", "Dogs", CONSULT, [], [], current=DOGS_ONLY) == "- Consult £55"
    assert follow("- Consult £52", "Cats", CONSULT, [], [], current=DOGS_ONLY) == "- Consult £52"


def test_a_price_that_was_retired_and_told_again_is_a_change():
    told = ["A dog booster is £67."]
    assert (
        PageReader("en").follow("Dog booster £64", "", BOOSTER, told, [], current=None) == "Dog booster £67"
    )


@pytest.mark.parametrize(
    ("line", "fact", "rewritten"),
    [
        ("Rye £6, sourdough £7.50", "Sourdough costs £7.90.", "Rye £6, sourdough £7.90"),
        ("Mon-Sat 9-5", "We are closed on Mondays.", "Tue-Sat 9-5. We are closed on Mondays"),
        ("Dog booster £64, cat £70", BOOSTER, "Dog booster £64, cat £68"),
        ("Boosters from £64. Microchips £25.", BOOSTER, "Boosters from £64. Microchips £25."),
        ("Kennel cough £44; rabies £85.", "Kennel cough is £47.", "Kennel cough £47; rabies £85."),
        ("We take cheques. Dogs welcome.", "We do not take cheques.", "Dogs welcome."),
        ("A cinnamon bun is £4.60 to take away.", ROW, "A cinnamon bun is £3.90 to take away."),
        ("No dogs, even in the yard.", "No dogs, even in the yard.", "No dogs, even in the yard."),
        ("Mon-Sat 9-5", "The kitchen is closed on Mondays.", "Mon-Sat 9-5"),
        ("Mon-Sat 9-5", "Puppy parties are on Wednesdays at 7pm.", "Mon-Sat 9-5"),
        ("We sell bread, soup and cakes.", "We no longer sell soup.", "We sell bread and cakes."),
        ("We sell bread, soup and cakes.", "We do not deliver soup.", "We sell bread, soup and cakes."),
    ],
)
def test_a_line_gives_way_to_a_fact_that_contradicts_it(line, fact, rewritten):
    assert PageReader("en").agree(line, "", fact, []) == rewritten


def test_a_line_may_mean_the_cell_that_was_cut_from_a_row():
    rest, told = "Highlights. Medium: £58. Long: £70", "Highlights on short hair are £52."
    assert PageReader("en").agree("Highlights from £52", "", rest, [], [told]) == "Highlights from £52"


def test_a_line_may_mean_the_cell_that_was_cut_from_a_row_of_two():
    rest, told = "Tinte. Corto: 35 €", "El tinte largo cuesta ahora 52 €."
    assert PageReader(None).agree("Tinte largo 52 €", "", rest, [], [told]) == "Tinte largo 52 €"


@pytest.mark.parametrize(
    ("line", "rewritten"),
    [
        ("Vinyasa and Yin $18 drop-in. Mats $2.", "Vinyasa $18 drop-in, Yin $20 drop-in. Mats $2."),
        ("Classes: Yin, Hatha and Vinyasa are $18.", "Classes: Yin are $20, Hatha and Vinyasa are $18."),
        ("Hatha, Yin and Vinyasa $18", "Hatha and Vinyasa $18, Yin $20"),
        ("Yin and tea $18", "Yin and tea $20"),
    ],
)
def test_items_that_shared_a_price_keep_it_when_one_of_them_changes(line, rewritten):
    yin, other = "Yin. Drop-in: $18. Ten pack: $140", "Vinyasa. Drop-in: $18. Ten pack: $150"
    assert PageReader("en").follow(line, "", yin, [], [other], current=yin.replace("18", "20")) == rewritten


def test_a_heading_covers_only_its_own_group():
    lines = lines_of({"offer": "Cats:\n\nBooster £68\n\nWe also sell food."})
    assert [line.heading for line in lines] == ["", "Cats:", ""]


def test_a_fact_takes_only_its_own_value_from_a_line():
    assert PageReader("en").fact_after("Dog booster £67, dog microchip £25", "", BOOSTER) == DEARER


@pytest.mark.parametrize(
    ("text", "is_for_customers"),
    [
        ("Closed on 8 January for staff training.", True),
        ("The surgery is closed on Friday 8 January.", True),
        ("The payroll closes on 20 January.", False),
        ("Last one out closes the shutters.", False),
    ],
)
def test_news_of_opening_is_told_from_other_closings(text, is_for_customers):
    assert is_about_opening(text, "en") == is_for_customers


PIECES = [
    *("Mon-Fri", "Sat", "Mondays", "every day", "weekends", "closed", "open", "9am-5pm", "at 8", "8 January"),
    *("£3", "£4.50", "€", "2 hours", "50%", "over", "per hour"),
    *("no longer", "soup", "Tom", "booster", "Dog:", "cat", "It", "and", "[person:0123abcd]"),
    *"(),.:;?\n-•",
]


def test_no_text_makes_an_update_fail():
    rng = random.Random(1)
    for _ in range(400):
        one, other = (" ".join(rng.choices(PIECES, k=rng.randint(1, 9))).strip() or "x" for _ in range(2))
        reader = PageReader("en")
        results = [
            remainder(one, other, "en"),
            revised(one, other, "en"),
            reader.fact_after(one, "", other),
        ]
        # None means "leave it", and an empty fact cannot be saved.
        assert "" not in results, (one, other)
        assert reader.follow(one, "", other, [], [], current=other) == one, (one, other)
        reader.follow(one, "Cats", other, [one], [], current=None)
        reader.agree(one, "", other, [])
