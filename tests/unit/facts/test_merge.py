import pytest

from shoplore_fact_memory.text.merge import with_corrections

ROW = "Soup. Eat in: £6.00. Takeaway: £5.00"


@pytest.mark.parametrize(
    ("corrected", "new", "expected"),
    [
        (
            "Soup. Eat in: £6.20. Takeaway: £5.00",
            "Soup. Eat in: £6.00. Takeaway: £5.50",
            "£6.20. Takeaway: £5.50",
        ),
        (
            "Soup. Eat in: £6.20. Takeaway: £5.00",
            "Soup. Eat in: £6.50. Takeaway: £5.00",
            "£6.50. Takeaway: £5.00",
        ),
        (
            "Soup. Eat in: £6.20. Takeaway: £5.20",
            "Soup. Eat in: £6.00. Takeaway: £5.50",
            "£6.20. Takeaway: £5.50",
        ),
        ("Soup. Eat in: £6.20. Takeaway: £5.00", f"{ROW}. Vegan: yes", "£6.20. Takeaway: £5.00. Vegan: yes"),
        (
            "Soup is £6.20 here and £5.00 to go",
            "Soup. Eat in: £6.00. Takeaway: £5.50",
            "£6.20 here and £5.50 to go",
        ),
    ],
    ids=["another cell", "the same cell", "both cells", "a new cell", "a rewritten row"],
)
def test_a_correction_lasts_until_the_file_changes_that_very_value(corrected, new, expected):
    assert with_corrections(ROW, corrected, new).endswith(expected)
