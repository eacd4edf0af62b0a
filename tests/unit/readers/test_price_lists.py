"""Each price of a menu stays with its own item, or its row is marked for a look."""

import random

import pytest

from tests.unit.readers.drawing import BOLD, ITALIC, PLAIN, Sheet
from tests.unit.readers.files import facts, parse

DISHES = [
    "Leek soup",
    "Smoked trout",
    "Fish pie",
    "Nut roast",
    "Lamb stew",
    "Plum tart",
    "Cheese board",
    "Rarebit",
]
SIDES = ["Served with chips", "Comes on rye bread", "Made fresh each day", "with a green salad"]


def draw_entry(sheet, x, y, place, name, description, price, bold):
    """Returns the baseline of its last line. `place` says where the price goes."""
    lines = [(name, 11, BOLD if bold else PLAIN), *([(description, 9, ITALIC)] if description else [])]
    if place in ("above", "below"):
        lines.insert(0 if place == "above" else len(lines), (price, 11, PLAIN))
    if place == "inline":
        lines[0] = (f"{name} {price}", *lines[0][1:])
    for at, (text, size, font) in enumerate(lines):
        sheet.write(x, y + 13 * at, text, size, font)
    last = y + 13 * (len(lines) - 1)
    if level := {"first": y, "last": last, "middle": (y + last) / 2}.get(place):
        sheet.write(x + 190, level, price, 11)
    return last


@pytest.mark.parametrize("place", ["first", "last", "middle", "inline", "above", "below"])
@pytest.mark.parametrize("seed", range(6))
def test_a_price_is_on_its_own_dish_wherever_the_menu_sets_it(place, seed):
    chance = random.Random(seed)
    sheet, wanted = Sheet(), []
    bold, gap = chance.random() < 0.5, chance.choice([20, 28])
    for x, heading in [(50, "Lunch"), (320, "Supper")][: 1 + seed % 2]:
        y = 150 + chance.randrange(2) * 7
        sheet.write(x, y, heading, 16, BOLD)
        for name in chance.sample(DISHES, 6):
            price, description = f"£{len(wanted) + 10}.50", chance.choice(["", *SIDES])
            y = draw_entry(sheet, x, y + gap, place, name, description, price, bold)
            wanted.append(f"{heading}: {name}: {price}. {description}".strip(". "))

    assert facts(sheet.pdf()) == wanted


def test_a_name_on_two_lines_goes_to_the_price_on_its_last():
    sheet = Sheet()
    for y, *cells in (
        (200, "Leek soup", "4.00"),
        (214, "Smoked trout from the valley"),
        (228, "with toast", "9.50"),
        (242, "Rarebit", "6.50"),
    ):
        sheet.row(y, *cells)

    assert facts(sheet.pdf()) == [
        "Leek soup: 4.00",
        "Smoked trout from the valley with toast: 9.50",
        "Rarebit: 6.50",
    ]


def test_a_price_halfway_between_two_items_is_marked():
    sheet = Sheet()
    for at, name in enumerate(DISHES[:4]):
        sheet.write(50, 200 + 14 * at, name)
        sheet.write(250, 206.5 + 14 * at, f"£{at + 4}.00")

    assert all(row.doubt for row in parse(sheet.pdf()).rows if "£" in row.text)


def test_sizes_beside_a_heading_name_the_prices_below():
    sheet = Sheet()
    sheet.write(50, 200, "Ciders", 14, BOLD)
    sheet.row(196, "", "Half", "Pint", size=8)
    for y, *cells in (
        (220, "Old Barn", "£2.40", "£4.60"),
        (232, "sharp and still"),
        (252, "Oak Aged", "", "£5.20"),
        (264, "deep and smoky"),
    ):
        sheet.row(y, *cells)

    assert facts(sheet.pdf()) == [
        "Ciders: Old Barn sharp and still. Half: £2.40. Pint: £4.60",
        "Ciders: Oak Aged deep and smoky. Pint: £5.20",
    ]


def test_a_heading_reaches_no_further_than_its_own_list():
    sheet = Sheet()
    for y, heading, size, *dishes in (
        (200, "Vegan", 17, "Lentil stew", "Bean burger"),
        (280, "Grill", 15, "Lamb chops", "Pork belly"),
    ):
        sheet.write(50, y, heading, size, BOLD)
        sheet.row(y + 20, dishes[0], "8.00", size=12)
        sheet.row(y + 38, dishes[1], "9.00", size=12)
    sheet.write(50, 370, "Allergies", 15, BOLD)
    sheet.write(50, 390, "Please ask our staff.", 12)
    sheet.turn_page()
    sheet.row(200, "Tea", "2.00", size=12)

    assert [row.section for row in parse(sheet.pdf()).rows] == [("Vegan",)] * 2 + [("Grill",)] * 2 + [
        ("Allergies",),
        (),
    ]


def test_numbered_dishes_in_two_columns_keep_their_bare_prices():
    sheet = Sheet()
    for at, name in enumerate(DISHES):
        x, y = 50 + 260 * (at // 4), 200 + 16 * (at % 4)
        sheet.row(y, str(at + 1), name, str(40 - 3 * at), xs=(x, x + 25, x + 215))

    assert facts(sheet.pdf()) == [f"{at + 1}. {name}: {40 - 3 * at}" for at, name in enumerate(DISHES)]


def test_a_size_or_an_extra_keeps_the_item_above_it():
    sheet = Sheet()
    rows = [
        ("Cola, 0.3 l", "£2.80"),
        ("0.5 l", "£3.20"),
        ("Burger", "£9.00"),
        ("Add egg", "£1.00"),
        ("Rarebit", "£7.00"),
        ("Add egg", "£1.50"),
    ]
    for at, cells in enumerate(rows):
        sheet.row(200 + 14 * at, *cells)

    assert facts(sheet.pdf())[1::2] == [
        "Cola, 0.5 l: £3.20",
        "Burger, Add egg: £1.00",
        "Rarebit, Add egg: £1.50",
    ]


@pytest.mark.parametrize("height", [16, 60])
def test_a_table_keeps_its_header_with_tall_rows_and_on_the_next_page(height):
    sheet = Sheet()
    sheet.row(200, "Item", "Day", "Week", font=BOLD)
    sheet.row(200 + height, "Floor sander", "$38", "$110")
    sheet.row(200 + 2 * height, "Tile cutter", "$21", "$64")
    sheet.turn_page()
    sheet.row(60, "Steamer", "$12", "$36")

    assert facts(sheet.pdf()) == [
        "Floor sander. Day: $38. Week: $110",
        "Tile cutter. Day: $21. Week: $64",
        "Steamer. Day: $12. Week: $36",
    ]


def test_a_notice_low_on_every_page_is_kept_once_as_a_note():
    sheet = Sheet()
    for dishes in (DISHES[:2], DISHES[2:4]):
        sheet.row(200, dishes[0], "8.00")
        sheet.row(216, dishes[1], "9.00")
        sheet.write(100, 740, "Gluten-free bases carry a")
        sheet.write(100, 752, "surcharge of 10%")
        sheet.turn_page()

    assert [(row.text, row.is_note) for row in parse(sheet.pdf()).rows[4:]] == [
        ("Gluten-free bases carry a surcharge of 10%", True)
    ]


@pytest.mark.parametrize("mark", ["*", "**", "†"])
@pytest.mark.parametrize("below", [1, 2], ids=["inside the list", "at its end"])
def test_a_footnote_goes_to_the_item_with_its_mark_and_not_to_the_one_above_it(mark, below):
    sheet, y = Sheet(), 200
    for at, cells in enumerate([(f"Leek soup{mark}", "£4.00"), ("Fish pie", "£9.50"), ("Rarebit", "£6.50")]):
        sheet.row(y := y + 16, *cells)
        if at == below:
            sheet.write(50, y := y + 16, f"{mark} Weekends only.", 9, ITALIC)

    assert facts(sheet.pdf()) == ["Leek soup: £4.00. Weekends only.", "Fish pie: £9.50", "Rarebit: £6.50"]
