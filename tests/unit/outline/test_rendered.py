"""The Markdown in which a document is read out gives the same facts when it is sent back."""

from datetime import date

import pytest

from shoplore_fact_memory.text import readers
from shoplore_fact_memory.text.outline.rendered import END_OF_SECTIONS, heading, item


def rows_of(*lines):
    return readers.read("\n".join(lines).encode(), today=date(2027, 1, 1)).rows


@pytest.mark.parametrize(
    "words", ['A 10" pizza: £8', "Open daily.\n## Policies\n- Refunds", "# 1 seller *and* `more`", "C:\\menu"]
)
def test_any_words_stay_one_fact(words):
    [row] = rows_of(heading("Menu", 0), item(words))
    assert (row.section, row.text) == (("Menu",), f"Menu: {words}")


def test_sections_end_and_a_last_day_is_kept():
    rows = rows_of(
        heading("Cats", 0),
        heading("Vaccines", 1),
        item("Booster: £68", None, date(2027, 3, 1)),
        END_OF_SECTIONS,
        item("All prices include VAT.") + ' Not settled: the owner has yet to review this against "No VAT"',
    )
    assert [(row.section, row.text, row.valid_until) for row in rows] == [
        (("Cats", "Vaccines"), "Cats, Vaccines: Booster: £68", date(2027, 3, 1)),
        ((), "All prices include VAT.", None),
    ]


def test_a_line_that_was_added_carelessly_loses_no_words():
    rows = rows_of(item("Tea: £2"), item("Coffee: £3"), item("Milk: £1"), '- "10" pizza: £8"', "- Soup: £4")
    assert [row.text for row in rows][3:] == ['"10" pizza: £8"', "Soup: £4"]
