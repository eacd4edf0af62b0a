"""Which document a file belongs to, and what its preview says."""

import json

from tests.harness.facts import approve, bring_in, contact, export, texts
from tests.harness.imports import changes, table

JANUARY = ["Scone,£2.80", "Tea,£2.20", "Soup,£6.00", "Mince pie,£1.50"]
FEBRUARY = ["Scone,£3.00", "Tea,£2.40", "Soup,£6.00", "Pancake,£4.00"]


def names(owner):
    return sorted(each["name"] for each in owner.get("/api/documents")["documents"])


def test_next_months_file_is_the_next_edition_and_gives_the_document_its_name(owner):
    january = approve(owner, owner.upload(table(*JANUARY), filename="Prices January.csv"))

    waiting = owner.key(facts=True).upload(table(*FEBRUARY), filename="prices-february.csv")

    assert waiting["match"] == {
        "documentId": january["documentId"],
        "name": "Prices January",
        "shared": 3,
        "rows": 4,
        "taken": True,
    }
    approve(owner, waiting)
    assert not any(old in str(texts(owner)) for old in ("£2.80", "Mince pie"))
    assert names(owner) == ["Prices february"]


def test_a_dated_name_is_followed_when_every_price_has_changed(owner):
    notes = "Delivery is £5.\nGift wrap is £2."
    first = approve(owner, owner.upload(notes.encode(), filename="Fees Oct26 FINAL v2.txt"))

    waiting = owner.upload(notes.replace("£", "£1").encode(), filename="Fees Jan27.txt")

    assert (waiting["documentId"], changes(waiting)) == (first["documentId"], (0, 2, 0))


def test_a_list_with_the_same_items_and_another_name_is_only_asked_about(owner):
    shop = approve(owner, owner.upload(table(*JANUARY), filename="Shop.csv"))
    waiting = owner.upload(table(*FEBRUARY), filename="Market stall.csv")
    assert (waiting["match"]["taken"], names(owner)) == (False, ["Market stall", "Shop"])
    path = f"/api/imports/{waiting['id']}/document"

    yes = owner.post(path, {"documentId": shop["documentId"]})
    assert (changes(yes), yes["match"]["taken"], names(owner)) == ((1, 2, 1), True, ["Shop"])

    no = owner.post(path, {"documentId": None})
    assert (changes(no), names(owner)) == ((3, 0, 0), ["Market stall", "Shop"])


def test_names_that_redact_alike_are_told_apart_by_content(owner):
    sarahs = b"The oven is new.\nParking is free.\nDogs are welcome."
    first = approve(owner, owner.upload(sarahs, filename="Sarah Jones's notes.txt"))

    davids = approve(owner, owner.upload(b"The till is slow.", filename="David Miller's notes.txt"))
    again = owner.upload(sarahs.replace(b"free", b"dear"), filename="Sarah Jones's notes.txt")

    assert len(texts(owner)) == 4
    assert again["documentId"] == first["documentId"] != davids["documentId"]


def test_a_hidden_document_is_never_matched_for_a_key(owner):
    approve(owner, owner.upload(table(*JANUARY), filename="Costs.csv", visibility="owners"))

    sent = owner.key(facts=True).upload(table(*JANUARY), filename="Costs.csv")

    assert (sent["match"], changes(sent)) == (None, (4, 0, 0))


def test_throwing_a_first_file_away_leaves_no_document(owner):
    owner.upload(table(*JANUARY), name="Prices")
    waiting = owner.upload(table(*FEBRUARY), name="Prices")
    assert names(owner) == ["Prices"]

    owner.post(f"/api/imports/{waiting['id']}/reject")

    assert names(owner) == []


def test_what_is_left_out_is_listed_with_its_place_and_reason(owner):
    waiting = owner.upload(b"Fact,Valid until\nThe soup is leek.,\nMulled wine is on offer.,2001-01-31")
    assert waiting["leftOut"] == [{"place": "row 3", "reason": "It has expired."}]


def test_only_our_own_unchanged_export_skips_the_name_model(person, owner):
    owner.put("/api/redaction/keep", {"terms": ["Maria Lopez"]})
    owner.add("Ask Maria Lopez about cakes.")
    owner.put("/api/redaction/keep", {"terms": []})
    contact(owner, "Aisha Khan", "head baker")
    owner.add("Aisha Khan bakes the bread.")
    signed = export(owner)
    changed = signed.replace(b"cakes", b"tarts")
    unsigned = json.dumps({key: value for key, value in json.loads(signed).items() if key != "signature"})

    second = person.new_business(facts=True)
    assert second.post("/api/imports/preview", data=signed)["details"] == []
    bring_in(second, signed)
    assert texts(second) == texts(owner)

    for file in (changed, unsigned.encode()):
        other = person.new_business(facts=True)
        assert [each["text"] for each in other.post("/api/imports/preview", data=file)["details"]] == [
            "Maria Lopez"
        ]
        bring_in(other, file)
        assert ("Maria" in str(texts(other)), "Aisha Khan" in str(texts(other))) == (False, True)
