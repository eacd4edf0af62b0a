"""An edition whose rows are unchanged, but are now redacted otherwise than when they were saved."""

import pytest

from tests.harness.facts import approve, contact, document, erase, facts, saying, texts
from tests.harness.imports import changes, edition

# Each row as the file has it, and as an earlier model stored it. A file with placeholders stores the same.
READINGS = {
    "Shepherd's pie £9": "[person]'s pie £9",
    "flatbread + house harissa + baby arugula $9": "flatbread + house [person] + baby [person] $9",
    "Comté, confiture de figue maison 8": "Comté, [address]",
    "Ebi Maki (8): R$ 40": "[person] (8): R$ 40",
    "Tako Sashimi (5): R$ 44": "[person] (5): R$ 44",
    "Salmão com shitake e nirá: R$ 52": "Salmão com [person] e [person]: R$ 52",
    "Soup of the day £6": "Soup of the day £6",
}


def menu(rows):
    return "\n\n".join(["# Lunch", *rows]).encode()


@pytest.fixture
def lunch(owner):
    made = document(owner, "Lunch")
    edition(owner, made, menu(READINGS.values()))
    return made


def test_the_same_file_repairs_its_facts_and_makes_no_twins(owner, lunch):
    before = {fact["id"] for fact in facts(owner)}

    waiting = owner.upload(menu(READINGS), lunch)
    approve(owner, waiting)

    assert changes(waiting) == (0, 6, 0)
    assert {fact["id"] for fact in facts(owner, status="all")} == before
    assert set(texts(owner)) == {f"Lunch: {row}" for row in READINGS}


def test_rows_that_were_erased_as_they_read_before_do_not_come_back(owner, lunch):
    for fact in facts(owner):
        if "[" in fact["text"]:
            erase(owner, fact)

    edition(owner, lunch, menu([*READINGS, "Tea £2"]))

    assert set(texts(owner)) == {"Lunch: Soup of the day £6", "Lunch: Tea £2"}


def test_sending_a_file_again_puts_back_a_new_contact_and_a_kept_term(owner):
    notes, file = (
        document(owner, "Notes"),
        b"Sarah Miller opens on Saturdays.\n\nEggs come from Robert Taylor.",
    )
    edition(owner, notes, file)
    opens = saying(owner, "[person] opens")
    assert [each["facts"] for each in owner.get("/api/redaction/replaced")["documents"]] == [2]
    contact(owner, "Sarah Miller", "baker")
    owner.patch("/api/redaction/keep", {"add": ["Robert Taylor"]})

    edition(owner, notes, file)

    assert set(texts(owner, status="all")) == set(file.decode().split("\n\n"))
    assert saying(owner, "Sarah Miller")["id"] == opens["id"]
    assert owner.get("/api/redaction/replaced")["documents"] == []
