"""Facts shaped as documents and interviews yield them, and facts that refer to contacts."""

import pytest

from shoplore_fact_memory.text.conflicts import contradicts

CROISSANT = "Pastries: Croissant. Takeaway: £3.20. Eat in: £3.80"
CAKES = (
    "Our bestsellers are Victoria sponge at £24, carrot cake at £28 and lemon drizzle at £22. "
    "Bread: sourdough loaf £5.20, rye £4.60. We also make seasonal specials."
)
ANSWER = "We opened in 1998 as a family firm. Dogs are welcome. Most customers live within walking distance."

CONFLICTS = {
    "a row's price": (CROISSANT, "Croissants are £3.50 now"),
    "a row with empty cells": (
        "Jabs: Kennel cough. Dog: £44. Cat: n/a. Rabbit: n/a",
        "Kennel cough is £47 now.",
    ),
    "one cell of a row": (CROISSANT, "A croissant to take away costs £3.80."),
    "a row after a sentence": ("A croissant costs £2.90.", CROISSANT),
    "the same row, changed": (CROISSANT, "Pastries: Croissant. Takeaway: £3.40. Eat in: £3.80"),
    "a row's item dropped": (CROISSANT, "We no longer sell croissants."),
    "a row without a heading": ("Service: Beard trim. Price: $15. Time: 20 min", "A beard trim costs $18."),
    "a row about a day": ("Opening hours: Saturday. 8:00 to 14:00", "On Saturdays we close at 3pm."),
    "an entry under a heading": ("Prices: Croissant £3", "Prices: Croissant £3.50"),
    "a denial in a heading": ("Cabins, Not allowed: Vaping", "Vaping is allowed in the cabins."),
    "the first item of a list": (CAKES, "Victoria sponge costs £26."),
    "a later item": (CAKES, "Lemon drizzle is now £25."),
    "an item without its kind": (CAKES, "Sourdough is £5.60."),
    "a list after its item": ("Victoria sponge costs £26.", CAKES),
    "two lists": (CAKES, "Carrot cake is £30 and rye is £4.60."),
    "one sentence of an answer": (ANSWER, "Dogs are not allowed any more."),
    "a statement after a heading": (
        "Best sellers and their prices: A haircut costs $35.",
        "A haircut costs $30.",
    ),
    "a statement after a question": (
        "A haircut costs $30.",
        "What do you sell most, and at what price? A haircut costs $35.",
    ),
    "a question answered no": ("Do you deliver? No.", "We deliver."),
    "a question answered yes": ("Are dogs allowed? Yes.", "Dogs are not allowed."),
    "another person, as news": (
        "[person:aaaaaaaa] opens on Saturdays",
        "[person:bbbbbbbb] now opens on Saturdays",
    ),
    "another phone": ("For repairs call [phone:3fa9c2d1].", "For repairs call [phone:00000012]."),
    "another email": ("Orders go to [email:aaaaaaaa]", "Orders go to [email:bbbbbbbb]"),
    "another address": ("The depot is at [address:aaaaaaaa].", "The depot is at [address:bbbbbbbb]."),
    "another contact, reworded": (
        "[person:aaaaaaaa] does the rota.",
        "The rota is now done by [person:bbbbbbbb].",
    ),
    "another contact in a row": (
        "Suppliers: Flour. Contact: [person:aaaaaaaa]",
        "Suppliers: Flour. Contact: [person:bbbbbbbb]",
    ),
    "one person's pay": ("[person:aaaaaaaa] earns $18 an hour.", "[person:aaaaaaaa] earns $20 an hour."),
    "a reassignment": (
        "The trainee is assigned to the kitchen.",
        "The trainee has been reassigned to the bar.",
    ),
    "a transfer": ("The porter works at the depot.", "The porter was transferred to the showroom."),
}
COMPATIBLE = {
    "another row": (CROISSANT, "Pastries: Cinnamon bun. Takeaway: £3.40. Eat in: £4.00"),
    "only a column in common": ("Hydrotherapy. Dog: £48.00", "The annual booster for a dog is £67 now."),
    "only a heading in common": (
        "Vaccinations: Rabies. Dog: £85",
        "Kennel cough vaccination is £47 from today.",
    ),
    "a narrower row": (CROISSANT, "Pastries: Almond croissant. Takeaway: £3.70. Eat in: £4.30"),
    "a sentence about a narrower item": (CROISSANT, "Almond croissants are £3.70 now"),
    "a price that the row gives": (CROISSANT, "Croissants are £3.20."),
    "another table's row": (CROISSANT, "Allergens: Croissant. Contains: wheat, milk"),
    "another size's row": (
        "Cakes: Sponge. Size: 8 inch. Price: £24",
        "Cakes: Sponge. Size: 10 inch. Price: £32",
    ),
    "another numbered row": ("Rooms: Room 1. Price: £80", "Rooms: Room 2. Price: £95"),
    "another day's row": ("Opening hours: Friday. 7:00 to 16:00", "Opening hours: Saturday. 8:00 to 14:00"),
    "another day's contact": (
        "Rota: Monday. Opens: [person:aaaaaaaa]",
        "Rota: Friday. Opens: [person:bbbbbbbb]",
    ),
    "a heading that narrows": ("Children: A haircut costs $15.", "Seniors: A haircut costs $20."),
    "another entry": ("Cabins, Not allowed: Vaping", "Cabins, Not allowed: Candles"),
    "another priced entry": ("Prices: Wash £12", "Prices: Wash and wax £20"),
    "a row of labelled cells": ("Service: Cut, Price: $30", "Service: Cut and colour, Price: $80"),
    "an item's own price": (CAKES, "Victoria sponge costs £24."),
    "an item that is not listed": (CAKES, "Chocolate sponge costs £26."),
    "another kind of the item": (CAKES, "Carrot soup is £6."),
    "a question answered no, restated": ("Do you deliver? No.", "We don't deliver."),
    "two numbered things": ("Shelf 1 holds tins.", "Shelf 2 holds tins."),
    "two people on one day": ("[person:aaaaaaaa] opens on Saturdays", "[person:bbbbbbbb] opens on Saturdays"),
    "another person and day": ("[person:aaaaaaaa] opens on Saturdays", "[person:bbbbbbbb] opens on Sundays"),
    "another person's duty": ("[person:aaaaaaaa] does the rota.", "[person:bbbbbbbb] does the banking."),
    "another person's pay": (
        "[person:aaaaaaaa] earns $18 an hour.",
        "[person:bbbbbbbb] now earns $20 an hour.",
    ),
    "a second contact": (
        "For repairs call [phone:aaaaaaaa].",
        "For repairs you can also call [phone:bbbbbbbb].",
    ),
    "placeholders that hide nothing new": ("Follow [handle] for news.", "Born on [birthdate]."),
    "a workplace and a duty": (
        "The head barista works at the Leeds branch.",
        "The head barista manages the Instagram account.",
    ),
    "a posting and a duty": (
        "The junior is based at the Soho shop.",
        "The junior looks after the Etsy orders.",
    ),
}


@pytest.mark.parametrize(("old", "new"), CONFLICTS.values(), ids=CONFLICTS)
def test_flagged(old, new):
    assert contradicts(old, new)


@pytest.mark.parametrize(("old", "new"), COMPATIBLE.values(), ids=COMPATIBLE)
def test_not_flagged(old, new):
    assert not contradicts(old, new)
