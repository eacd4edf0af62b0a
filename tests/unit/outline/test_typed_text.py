import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shoplore_fact_memory.text.outline import Piece, normalized, split_text
from shoplore_fact_memory.text.outline.typed import without_fact

SENTENCES = [
    f"Shelf {number} by the window holds the teapots that Dr. Brew sells at $4.50." for number in range(9)
]
LINES = [
    *["", "", "# Hours", "## Winter", "We do not sell:", "Week 3:", "**Prices**", "---", "Do we deliver?"],
    *["- Gift cards", "- Sunday", "  - Closed", "1. Oat milk is free.", "Cash only", "We open at 9."],
    *["Orders for the weekend must reach the", "kitchen by noon on Friday.", "# of chairs is 24"],
    *["| Item | Price |", "|---|---|", "| Tea | $2 |", "[person]: opens up", "> Quoted", " ".join(SENTENCES)],
]
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=200)


def facts(text):
    return [piece.text for piece in split_text(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "# Hours\n\n- Open daily\n  * Closed at noon\n---\n2) Cash only",
            ["Hours, Open daily: Closed at noon", "Hours: Cash only"],
        ),
        ("Open daily. Cash only.", ["Open daily. Cash only."]),
        ("Open daily\nopen  daily.", ["Open daily"]),
        (" ".join(SENTENCES), SENTENCES),
        (
            "We do not sell:\n- Alcohol\n- Gift cards\nWe open at 9",
            ["We do not sell: Alcohol", "We do not sell: Gift cards", "We open at 9"],
        ),
        ("We do not sell:\nAlcohol\n\nCash only", ["We do not sell: Alcohol", "Cash only"]),
        ("We do not sell:\nAlcohol\nWe open at 9.", ["We do not sell: Alcohol", "We open at 9."]),
        ("Week 3:\n# of chairs is 24\nRye sold out", ["Week 3: # of chairs is 24", "Week 3: Rye sold out"]),
        ("Week 3:\nSales:\n- Up\nStaff:\n- Two new", ["Week 3, Sales: Up", "Week 3, Staff: Two new"]),
        ("Do we deliver?\nOnly on Fridays.\nCash only", ["Do we deliver? Only on Fridays.", "Cash only"]),
        (
            "Orders for the weekend must reach the\nkitchen by noon.",
            ["Orders for the weekend must reach the kitchen by noon."],
        ),
        ("Cash only\n# Closed on Mondays", ["Cash only", "Closed on Mondays"]),
    ],
)
def test_pieces(text, expected):
    assert facts(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "-5% on Mondays\n#1 seller is rye\n# of chairs is 24\n> 10 guests need a deposit",
        "24. Dezember geschlossen\n1. und 3. Samstag offen",
        "[person]: opens up\n[phone](mobile)\n[person:3fa9c2d1]: /keys\nAsk [person] <b>first</b>",
        "we sold out of rye before noon on saturday again\nthe new oven arrives on tuesday",
        "Boxes are 2*3*4 cm\nThe file is price_list_final",
    ],
)
def test_each_typed_line_is_a_fact_as_typed(text):
    assert facts(text) == text.split("\n")


def test_a_piece_says_where_its_headings_end():
    assert split_text("We do not sell:\n- Alcohol") == [Piece("We do not sell: Alcohol", 16, 16)]


@pytest.mark.parametrize("unit", ["word ", "字"])
def test_text_without_sentence_ends_is_cut_within_the_limit(unit):
    text = "".join(f"{unit}{number}" for number in range(2_000))
    pieces = facts(text)

    assert max(map(len, pieces)) <= 2_000
    assert "".join(pieces).replace(" ", "") == text.replace(" ", "")


@pytest.mark.parametrize(
    ("text", "fact", "expected"),
    [
        (
            "# Hours\n\n- Open daily\n- Cash only\n\nOpen  DAILY!",
            "hours: open daily",
            "# Hours\n\n- Cash only",
        ),
        ("Cash only\n\nWe do not sell:\n- Wine\n\nNo dogs", "We do not sell: Wine", "Cash only\n\nNo dogs"),
        ("Cash only", "No dogs", "Cash only"),
        ("Cash only. No dogs,\nno cats.", "No dogs, no cats.", "Cash only."),
    ],
)
def test_removing_a_fact_leaves_the_rest_as_typed(text, fact, expected):
    assert without_fact(text, fact, fact) == expected


@seeded
@given(st.lists(st.sampled_from([" ", " ", " ", "\n", "\n- "]), min_size=9, max_size=9), st.data())
def test_removing_pieces_one_by_one_never_changes_the_others(gaps, data):
    text = "".join(map(str.__add__, gaps, SENTENCES))

    while pieces := facts(text):
        gone = data.draw(st.sampled_from(pieces))
        text = without_fact(text, normalized(gone), gone)
        assert facts(text) == [piece for piece in pieces if piece != gone]


@seeded
@given(st.lists(st.sampled_from(LINES), max_size=12), st.data())
def test_removing_a_fact_from_any_text_leaves_the_others(lines, data):
    text = "\n".join(lines)
    if pieces := split_text(text):
        old = data.draw(st.sampled_from(pieces))
        expected = {normalized(piece.text) for piece in pieces if piece != old}
        assert (
            set(map(normalized, facts(without_fact(text, old.text, old.text[old.bare_start :])))) == expected
        )
