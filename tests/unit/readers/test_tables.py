"""The layouts of price lists and other tables, which are the same in every format."""

import pytest

from tests.unit.readers.files import facts, parse

PRICES = ["Flat white. Price: $4.20", "Scone. Price: $3.00"]


@pytest.mark.parametrize(
    "text",
    [
        "Item,Price\nFlat white,$4.20\nScone,$3.00\n",
        "Item;Price\r\nFlat white;$4.20\r\n;\r\nScone;$3.00",
        "Item\tPrice\nFlat white\t$4.20\nScone\t$3.00",
        "Item|Price\nFlat white|$4.20\nScone|$3.00",
        "Item, Price\nFlat white, $4.20\nScone, $3.00",
        "sep=;\nItem;Price\nFlat white;$4.20\nScone;$3.00",
        "Price list 2027\n\nItem,Price\nFlat white,$4.20\nItem,Price\nScone,$3.00",
        ',Corner Cafe,,\n,Exported 3 May,,\n,,,\n,"Item","Price",\n,"Flat white","$4.20",\n,Scone,$3.00,',
    ],
)
def test_a_price_list_saved_any_way_gives_the_same_facts(text):
    assert (parse(text).format, facts(text)) == ("csv", PRICES)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        pytest.param(
            "Item,Takeaway,Eat in\nPASTRIES,,\nCroissant,3.20,3.80\nCruffin,,\n"
            "BREAD,,\nRye,6.80,\n,,\nPrices include VAT.,,",
            [
                "PASTRIES: Croissant. Takeaway: 3.20. Eat in: 3.80",
                "PASTRIES: Cruffin",
                "BREAD: Rye. Takeaway: 6.80",
                "Prices include VAT.",
            ],
            id="category rows and a note",
        ),
        pytest.param(
            "Item,Weekday,,Weekend,\n,Half,Full,Half,Full\nSaw,15,25,18,28\nDrill,5,9,6,11",
            [
                "Saw. Weekday Half: 15. Weekday Full: 25. Weekend Half: 18. Weekend Full: 28",
                "Drill. Weekday Half: 5. Weekday Full: 9. Weekend Half: 6. Weekend Full: 11",
            ],
            id="a header of two rows",
        ),
        pytest.param(
            ",Quantity,\nProduct,100,250\nCards,£18,£25\nFlyers,£22,£31",
            ["Cards. Quantity 100: £18. Quantity 250: £25", "Flyers. Quantity 100: £22. Quantity 250: £31"],
            id="a matrix",
        ),
        pytest.param(
            "Catégorie;Prestation;Durée;Tarif\nVisage;Éclat;30 min;35,00\n"
            "Corps;Massage;60 min;70,00\n;;90 min;95,00",
            [
                "Visage: Éclat. Durée: 30 min. Tarif: 35,00",
                "Corps: Massage. Durée: 60 min. Tarif: 70,00",
                "Corps: Massage. Durée: 90 min. Tarif: 95,00",
            ],
            id="names written once",
        ),
        pytest.param(
            "Rooms,,\nItem,Low,High\nDouble,80,110\n,,\nExtras,,\nItem,Price,\nDog,8,\n,,\n"
            "Hours,,\nMonday,Closed,\nTuesday,9-5,",
            [
                "Rooms: Double. Low: 80. High: 110",
                "Extras: Dog. Price: 8",
                "Hours: Monday: Closed",
                "Hours: Tuesday: 9-5",
            ],
            id="tables above each other",
        ),
        pytest.param(
            "Hot,,,Cold,\nItem,Price,,Item,Price\nTea,2.00,,Juice,3.00\nCocoa,3.10,,,",
            ["Hot: Tea. Price: 2.00", "Hot: Cocoa. Price: 3.10", "Cold: Juice. Price: 3.00"],
            id="tables side by side",
        ),
        pytest.param(
            "Dish,Gluten,Milk\nBrownie,x,x\nSorbet,,\nSoup,,x",
            ["Brownie. Gluten: x. Milk: x", "Sorbet", "Soup. Milk: x"],
            id="a chart with an empty row",
        ),
        pytest.param(
            "Item,Low,,High,\n,Mar-Jun,,Jul-Aug,\n,Day,Week,Day,Week\nTent,15,90,22,130",
            ["Tent. Low Mar-Jun Day: 15. Low Mar-Jun Week: 90. High Jul-Aug Day: 22. High Jul-Aug Week: 130"],
            id="a header of three rows",
        ),
        pytest.param("Haircut,25\nBeard trim,12", ["Haircut: 25", "Beard trim: 12"], id="no header"),
        pytest.param("Question,Answer\nDo you deliver?,No.", ["Do you deliver? No."], id="questions"),
        pytest.param(
            "Item,Price,Fact\nTea,2.00,Grown in Assam",
            ["Tea. Price: 2.00. Fact: Grown in Assam"],
            id="a column named Fact",
        ),
        pytest.param(
            "Not allowed,\nItem,Where\nVaping,Cabins",
            ["Not allowed: Vaping. Where: Cabins"],
            id="a title that changes the meaning",
        ),
    ],
)
def test_layouts(text, expected):
    assert facts(text) == expected


def test_useless_columns_are_left_out_and_named():
    header = "Token,Item Name,Category,Price,Sellable,Archived,Location,Colour code,Allergens\n"
    rows = (f"7QX2MZ4KD9PL3RT{n}A,Bun {n},Buns,2.50,Y,N,Main Street,,wheat\n" for n in range(5))
    contents = parse(header + "".join(rows))

    assert contents.rows[0].text == "Buns: Bun 0. Price: 2.50. Location: Main Street. Allergens: wheat"
    assert contents.notices[0].names == ("Token", "Sellable", "Archived", "Colour code")


def test_a_shop_export_gives_a_fact_for_each_variant():
    assert facts(
        "Handle,Title,Body (HTML),Option1 Name,Option1 Value,Variant Price\n"
        "fig,Fig Candle,<p>Soy &amp; fig.</p>,Size,Small,12.00\nfig,,,,Large,22.00\nfig,,,,,"
    ) == [
        "Fig Candle. Size: Small. Soy & fig. Variant Price: 12.00",
        "Fig Candle. Size: Large. Variant Price: 22.00",
    ]


def test_a_key_has_the_categories_name_and_size_but_no_value():
    def keys(first, second):
        rows = parse(f"Code,Item,Size,Price\nBREAD,,,\nB1,Rye,800g,{first}\nB2,Rye,400g,{second}").rows
        return [(row.text[: row.key_end], row.text[: row.bare_start], row.place_detail) for row in rows]

    expected = [
        ("BREAD: Rye. Size: 800g", "BREAD: ", "row 3"),
        ("BREAD: Rye. Size: 400g", "BREAD: ", "row 4"),
    ]
    assert keys("7.50", "4.20") == keys("8.00", "4.50") == expected


def test_a_long_row_becomes_several_facts_that_each_name_the_item():
    story = " ".join(f"Batch {number} rested for a whole night in the cold room." for number in range(20))
    found = facts(f"Item,Story,Price\nRye,{story},6.80\nBun,Short,2.00")[:-1]

    assert found[0].startswith("Rye. Price: 6.80")
    assert all(fact.startswith("Rye. ") and len(fact) < 600 for fact in found)
    assert all(f"Batch {number} " in " ".join(found) for number in range(20))
