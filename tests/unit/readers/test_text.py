from datetime import date

import pytest

from shoplore_fact_memory.text.readers import read


def load(text):
    contents = read(text.encode(), today=date(2027, 1, 15))
    assert contents.format == "text"
    return contents


def texts(text):
    return [row.text for row in load(text).rows]


@pytest.mark.parametrize(
    "text",
    [
        "We sell tea, coffee and cake.\nWe take cash, cards and vouchers.",
        "tea, coffee\ncash, cards",
        "Kaffee 2,50\nTee 2,00",
        "Call, text, email\nWe sell tea, coffee, cake.",
        "Text, or call to book.\nTea, not coffee.",
        "We open at 9.\nText\nWe close at 5.",
        "[person] opens the shop.\n[phone](mobile) is on call.",
        "[[Hours]] are 9 to 5",
        "[2027-01-02] Prices went up",
        "[1] We open at 9",
        "{name} is filled in by the mailer",
        "#1 seller is rye\n-5°C is the freezer's limit\n> 10 guests need a deposit",
        "24. Dezember geschlossen\n1. und 3. Samstag offen",
    ],
)
def test_plain_lines_are_facts_as_typed(text):
    assert texts(text) == text.split("\n")


def test_a_tab_sets_a_price_apart():
    assert texts("Cut\t$30\nColour\t$80") == ["Cut: $30", "Colour: $80"]


def test_a_link_keeps_its_words_and_its_address():
    assert texts('["Best café"](https://example.com) award') == ['"Best café" (https://example.com) award']


def test_markdown_layout_is_not_a_fact():
    contents = load(
        "---\ntitle: Café\ntags:\n  - shop\n---\n"
        "Café\n====\n## Hours\n<!-- check -->\n"
        "* One\n  continued\n1. **Two**\n- [x] Three\n•\tFour\n> Five\n\n"
        "Six is a fact.\n---\n**Prices**\n+ Seven\n-\n"
    )
    assert [(row.number, row.text) for row in contents.rows] == [
        (10, "Café, Hours: One continued"),
        (12, "Café, Hours: Two"),
        (13, "Café, Hours: Three"),
        (14, "Café, Hours: Four"),
        (15, "Café, Hours: Five"),
        (17, "Café, Hours: Six is a fact."),
        (20, "Café, Hours, Prices: Seven"),
    ]
    assert [skip.place_detail for skip in contents.skipped] == ["line 1", "line 9"]


def test_a_lead_in_opens_each_of_its_bullets():
    assert texts("We don't take:\n- cheques\n- Amex\n# More\n- Hours:\n  - Mon 9-5\n- No dogs") == [
        "We don't take: cheques",
        "We don't take: Amex",
        "More, Hours: Mon 9-5",
        "More: No dogs",
    ]


def test_table_rows_carry_their_column_names():
    assert texts("| Service | Price |\n|---|--:|\n| Cut | $30 |\nNo dogs") == [
        "Cut. Price: $30",
        "No dogs",
    ]
    [row] = load("| Fact | Valid until |\n|-|-|\n| Sale on | 2099-05-31 |").rows
    assert (row.text, row.valid_until) == ("Sale on", date(2099, 5, 31))


def test_a_column_saved_without_a_header_loses_its_quoting():
    assert texts('We open at 9.\n"Oat milk, ""barista"" kind."') == [
        "We open at 9.",
        'Oat milk, "barista" kind.',
    ]


def test_bad_lines_are_reported_by_line():
    contents = load(f"We open at nine.\n\n{'x' * 2001}\nPadded\0")
    assert [skip.row for skip in contents.skipped] == [3, 4]


def test_no_break_spaces_become_spaces():
    assert texts("-\xa0We\xa0open\xa0at\xa09.") == ["We open at 9."]
