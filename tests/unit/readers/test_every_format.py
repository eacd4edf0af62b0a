"""Marks, ticks, hidden text and menus, which mean the same in every format that can have them."""

import pytest

from tests.unit.readers.files import facts, parse
from tests.unit.readers.writers import formats_with, written

PROSE = ["docx", "odt", "odp", "pptx", "rtf", "html", "markdown"]


def texts(*lines):
    return [("text", line) for line in lines]


def prices(*rows):
    return ("table", [["Item", "Price"], *map(list, rows)])


@pytest.mark.parametrize("name", formats_with("raised"))
def test_a_raised_mark_brings_its_note_and_raised_cents_stay_cents(name):
    table = prices(("Service", "£85{raised:1}"), ("Check", "£24{raised:99}"), ("Valve", "£9{raised:7}"))
    assert facts(written(name, table, *texts("{raised:1} Parts are extra."))) == [
        "Service. Price: £85 (Parts are extra)",
        "Check. Price: £24.99",
        "Valve. Price: £9 (7)",
    ]


@pytest.mark.parametrize("name", formats_with())
def test_a_footnote_and_a_legend_are_written_into_their_rows(name):
    table = prices(("Ravioli (1,3)", "£14"), ("Soup (V)*", "£6"), ("Bread", "£2"))
    notes = texts("* Not on Sundays.", "Allergens: 1 gluten, 3 egg", "V = vegetarian")
    rows = parse(written(name, table, *notes)).rows

    assert [row.text for row in rows if not row.is_note] == [
        "Ravioli. Price: £14. Allergens: gluten, egg",
        "Soup (V). Price: £6. vegetarian. Not on Sundays.",
        "Bread. Price: £2",
    ]
    assert [row.text[: row.key_end] for row in rows[:2]] == ["Ravioli", "Soup (V)"]


@pytest.mark.parametrize("name", formats_with("struck"))
def test_a_struck_out_name_takes_its_price_with_it(name):
    contents = parse(
        written(name, prices(("Day", "{struck:£18} £14"), ("{struck:Night}", "£25"), ("Rod", "£6")))
    )

    assert [row.text for row in contents.rows] == ["Day. Price: £14", "Rod. Price: £6"]
    assert [skip for skip in contents.skipped if "struck out" not in skip.reason] == [] != contents.skipped


@pytest.mark.parametrize("name", formats_with())
def test_ticks(name):
    chart = ("table", [["Item", "Stove", "View"], ["Loft", "☒", "☐"], ["Tower", "✗", "✓"]])
    lines = texts("Dogs: ☐ Yes ☒ No", "We accept:", "☒ Cash", "☐ Cheques")
    contents = parse(written(name, chart, *lines))

    assert [row.text for row in contents.rows] == [
        "Loft. Stove: Yes. View: No",
        "Tower. Stove: No. View: Yes",
        "Dogs: No",
        "We accept: Cash",
    ]
    assert "Its box is not ticked." in [skip.reason for skip in contents.skipped]


@pytest.mark.parametrize("name", PROSE)
def test_a_footer_about_prices_is_a_note_on_the_whole_document(name):
    blocks = [("heading", "Cuts"), *texts("Trim £12"), ("heading", "Colour"), *texts("Roots £40")]
    last = parse(written(name, *blocks, ("footer", "All prices exclude VAT"))).rows[-1]
    assert (last.text, last.section, last.is_note) == ("All prices exclude VAT", (), True)


@pytest.mark.parametrize("name", PROSE)
@pytest.mark.parametrize("order", ["{n}|{d}|{p}", "{n}|{p}|{d}"])
def test_a_list_of_names_descriptions_and_prices(name, order):
    dishes = [
        ("Truing", "Wobbly? We fix it.", "$25 per hour"),
        ("Bleeding", "New fluid.", "$40"),
        ("Rebuild", "All new.", "$180"),
    ]
    lines = [line for n, d, p in dishes for line in order.format(n=n, d=d, p=p).split("|")]
    rows = parse(written(name, ("heading", "Workshop"), *texts(*lines))).rows
    assert [(row.text, row.doubt) for row in rows] == [(f"Workshop: {n}: {p}. {d}", "") for n, d, p in dishes]


@pytest.mark.parametrize(
    "lines",
    [
        ["Tea", "Coffee", "Cocoa", "£2.00", "£3.00", "£3.50"],
        ["£2.00", "Tea", "£3.00", "Coffee", "£3.50"],
        ["Tea\t2.00\tSoup\t5.00", "Cocoa\t3.00\tStew\t7.00"],
    ],
)
def test_a_price_that_could_be_another_items_is_marked(lines):
    rows = parse(written("docx", ("heading", "Drinks"), *texts(*lines))).rows
    assert all(row.doubt for row in rows if ".00" in row.text or ".50" in row.text)
    assert any(row.doubt for row in rows)


@pytest.mark.parametrize("name", ["docx", "odt", "xlsx", "csv"])
def test_an_indented_row_keeps_the_row_above_it(name):
    assert facts(written(name, prices(("Spay", "£130"), ("  large dog", "£320"), ("Chip", "£25"))))[1:] == [
        "Spay, large dog. Price: £320",
        "Chip. Price: £25",
    ]


@pytest.mark.parametrize("name", ["docx", "xlsx", "csv"])
def test_names_and_prices_that_are_stacked_in_two_cells(name):
    assert facts(written(name, prices(("Cut\nColour\nPerm", "£20\n£45\n£60")))) == [
        "Cut. Price: £20",
        "Colour. Price: £45",
        "Perm. Price: £60",
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text", ["Tea £2", "Plat;Prix\nCrème brûlée;6,50 €\nThé;2 €", "<html><p>Café £3.20</p></html>"]
)
def test_an_encoding_makes_no_difference(encoding, text):
    assert facts(text.encode(encoding)) == facts(text) != []


def test_a_page_in_the_encoding_that_it_declares():
    assert facts('<html><meta charset="windows-1251"><p>Хлеб стоит 50</p>'.encode("cp1251")) == [
        "Хлеб стоит 50"
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("# Exported 3 May\n# by Tillpoint\nItem,Price\nTea,2.00", ["Tea. Price: 2.00"]),
        ("Item,Price\nTea_x000D_with milk,2.00\nBun,#REF!", ["Tea. with milk. Price: 2.00", "Bun"]),
        (
            "Tea,2.00,Soup,5.00\nCocoa,3.00,Stew,7.00",
            ["Tea: 2.00", "Cocoa: 3.00", "Soup: 5.00", "Stew: 7.00"],
        ),
        (
            "The hall is 40 m² and costs £80¹.\n\n¹ A day.\n\n² Unused.",
            ["The hall is 40 m² and costs £80 (A day).", "² Unused."],
        ),
        (
            "Spring rolls (2) £5\n\nAllergens: 1 gluten, 2 milk",
            ["Spring rolls (2) £5", "Allergens: 1 gluten, 2 milk"],
        ),
        (
            "Smoked trout with\nhorseradish 9.50\nSoup 6.00",
            ["Smoked trout with horseradish 9.50", "Soup 6.00"],
        ),
        ("Fact,Valid until\nAbierto.,31 de marzo de 2099\nAperto.,1 maggio 2099", ["Abierto.", "Aperto."]),
    ],
)
def test_text(text, expected):
    assert facts(text) == expected
