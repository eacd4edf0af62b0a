import random
from collections import Counter

import pytest

from shoplore_fact_memory.domain.pairing import pair
from shoplore_fact_memory.domain.rows import RedactedRow


def rows(*texts):
    """`|` marks where a row's key ends, and a `^` after it that its own words start there."""
    keys = [text.partition("|")[0] if "|" in text else "" for text in texts]
    return [
        RedactedRow(
            0,
            text.replace("|", "").replace("^", ""),
            key_end=len(key),
            bare_start=len(key) if "^" in text else 0,
        )
        for text, key in zip(texts, keys, strict=True)
    ]


def changes(old, new):
    old_of = pair(old, new)
    kinds = [
        "new" if index not in old_of else "none" if old[old_of[index]].text == row.text else "changed"
        for index, row in enumerate(new)
    ]
    return kinds + ["removed"] * (len(old) - len(old_of))


@pytest.mark.parametrize(
    ("old", "new", "kinds"),
    [
        ("Scone|. Price: £2.80", "Scone|. Price: on request", ["changed"]),
        ("Scone|. Price: £2.80. Eat in: £3", "Muffin|. Price: £2.80. Eat in: £3", ["new", "removed"]),
        ("Loaf. Size: 800g|. Price: £7", "Loaf. Size: 400g|. Price: £7", ["new", "removed"]),
        ("Cakes: Carrot cake|. £4", "Cakes: Lemon cake|. £4", ["new", "removed"]),
        ("Almond croissant|. £4", "Almond butter croissant|. £4.20", ["changed"]),
        ("Allowed: |^Dogs", "Not allowed: |^Dogs", ["changed"]),
        ("The soup costs $6.", "The soup of the day costs $7.", ["changed"]),
        ("Scones £3.00", "Muffins £3.00", ["new", "removed"]),
        ("[person] sandwich|. £5", "James Carter sandwich|. £5", ["changed"]),
        ("James Carter sandwich|. £5", "[person] sandwich|. £5", ["changed"]),
        ("[person]'s pie|. £5", "Shepherd's pie|. £6", ["changed"]),
        ("Call [phone].", "Call [phone:3fa9c2d1].", ["changed"]),
    ],
)
def test_a_row_is_changed_only_if_it_is_about_the_same_thing(old, new, kinds):
    others = ["Loaf. Size: 1kg|. Price: £9", "Tea|. Price: £2. Eat in: £3"]
    found = changes(rows(old, *others), rows(*others, new))
    assert [kind for kind in found if kind != "none"] == kinds


def test_bullets_are_not_paired_for_sharing_a_heading():
    old, new = (
        rows("We do not do: |Roofs", f"We do not do: |{job}") for job in ("Septic tanks", "Gas fires")
    )
    assert changes(old, new) == ["none", "new", "removed"]


@pytest.mark.parametrize("seed", range(20))
def test_any_edit_of_a_table_shows_as_just_that_edit(seed):
    rng = random.Random(seed)
    items = list({"".join(rng.choices("bcdfglmnrst", k=5)) for _ in range(60)})
    prices = {item: rng.randint(1, 4) for item in items[5:]}
    old = rows(*(f"Cakes: {item}|. Takeaway: £{price}. Eat in: £5" for item, price in prices.items()))
    removed, changed, added = rng.randint(0, 5), rng.randint(0, 9), rng.randint(0, 5)
    edition = {
        item: price + (place < changed) for place, (item, price) in enumerate(list(prices.items())[removed:])
    }
    edition |= dict.fromkeys(items[:added], 2)
    new = rows(*(f"Cakes: {item}|. Takeaway: £{price}. Eat in: £5" for item, price in edition.items()))
    rng.shuffle(new)

    counts = Counter(changes(old, new))

    assert (counts["removed"], counts["changed"], counts["new"]) == (removed, changed, added)
