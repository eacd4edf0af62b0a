import pytest

from tests.harness.facts import (
    approve,
    bring_in,
    contact,
    correct,
    document,
    erase,
    facts,
    inbox,
    look_up,
    saying,
    texts,
    withdraw,
)
from tests.harness.imports import changes, rows_of, undo
from tests.harness.traces import tables_holding

FIRST = ["Flat white,£3.50", "Scone,£2.80", "Brownie,£3.60", "Soup,£6.00", "Toastie,£5.50", "Tea,£2.20"]
# Two changed, one removed, one added and two moved.
SECOND = ["Tea,£2.20", "Flat white,£3.70", "Toastie,£5.50", "Muffin,£2.80", "Brownie,£3.60", "Soup,£6.50"]


def price_list(rows):
    return "\n".join(["Item,Price", *rows]).encode()


def send(owner, prices, rows):
    return owner.upload(price_list(rows), prices)


def row_about(owner, waiting, words):
    (row,) = [row for row in rows_of(owner, waiting) if words in row["text"]]
    return row


@pytest.fixture
def prices(owner):
    made = document(owner)
    approve(owner, send(owner, made, FIRST))
    return made


def test_each_row_becomes_a_fact_that_knows_its_place(owner, agent, prices):
    fact = saying(agent, "Scone")

    assert "£2.80" in fact["text"]
    assert fact["document"] == {"id": prices["id"], "name": "Price list", "place": "row 3"}
    assert [(each["name"], each["facts"]) for each in owner.get("/api/documents")["documents"]] == [
        ("Price list", 6)
    ]
    assert inbox(owner) == []


def test_the_next_edition_shows_just_its_changes_and_leaves_no_old_value_live(owner, prices):
    coffee, tea = saying(owner, "Flat white"), saying(owner, "Tea")

    waiting = send(owner, prices, SECOND)

    assert changes(waiting) == (1, 2, 1)
    assert sorted(row["change"] for row in rows_of(owner, waiting)) == [
        "changed",
        "changed",
        "new",
        "removed",
    ]
    assert row_about(owner, waiting, "Flat white")["was"] == coffee["text"]
    assert "£3.50" in str(texts(owner))

    approve(owner, waiting)

    assert not any(old in str(texts(owner)) for old in ("£3.50", "£6.00", "Scone"))
    assert saying(owner, "£3.70")["id"] == coffee["id"]
    assert look_up(owner, tea)["document"]["place"] == "row 2"
    assert (len(texts(owner)), inbox(owner)) == (6, [])


def test_an_edition_with_no_change_asks_for_nothing(owner, prices):
    same = send(owner, prices, FIRST[::-1])

    assert (same["status"], changes(same), same["counts"]["known"]) == ("approved", (0, 0, 0), 6)
    assert owner.get("/api/review")["waitingImports"] == 0


def test_a_newer_edition_takes_the_place_of_one_that_waits(owner, prices):
    older = send(owner, prices, SECOND)
    send(owner, prices, FIRST[1:])

    owner.post(f"/api/imports/{older['id']}/approve", expect=409)
    assert owner.get("/api/review")["waitingImports"] == 1


def test_prices_and_items_can_come_back(owner, prices):
    before = texts(owner)
    for rows in (SECOND, FIRST):
        approve(owner, send(owner, prices, rows))
    assert texts(owner) == before


def test_rows_can_be_unticked_or_reworded(owner, prices):
    waiting = send(owner, prices, SECOND)
    skip = [row_about(owner, waiting, words)["id"] for words in ("Soup", "Scone")]
    edits = {row_about(owner, waiting, "Muffin")["id"]: "Muffins are £2.80. Ask maria@example.com."}
    owner.post(f"/api/imports/{waiting['id']}/approve", {"skip": ["nothing"]}, expect=422)

    approve(owner, waiting, skip=skip, edits=edits)

    assert all(
        kept in str(texts(owner)) for kept in ("£6.00", "Scone", "£3.70", "Muffins are £2.80. Ask [email].")
    )
    assert changes(send(owner, prices, SECOND)) == (0, 1, 1)


def test_what_the_owner_changed_is_left_alone_unless_its_row_changed_too(owner, prices):
    correct(owner, saying(owner, "Tea"), "Tea is £2.40.")
    correct(owner, saying(owner, "Soup"), "Soup is £6.20.")
    withdraw(owner, saying(owner, "Brownie"))

    waiting = send(owner, prices, SECOND)

    assert (
        row_about(owner, waiting, "Soup").items()
        >= {"was": "Soup is £6.20.", "ownerChange": "corrected"}.items()
    )
    assert waiting["heldBack"] == {"corrected": 1, "withdrawn": 1}
    assert {row["ownerChange"] for row in rows_of(owner, waiting, heldBack=True)} == {
        "corrected",
        "withdrawn",
    }
    approve(owner, waiting)
    live = str(texts(owner))
    assert ("Tea is £2.40." in live, "£6.50" in live, "Brownie" in live) == (True, True, False)


def test_an_erased_row_is_never_stored_again(stack, owner):
    rows, menu = ["Zorblefruit tart,£4.00", "Scone,£2.80"], document(owner)
    approve(owner, send(owner, menu, rows))
    approve(owner, send(owner, menu, ["Zorblefruit tart,£4.50", rows[1]]))
    erase(owner, saying(owner, "Zorblefruit"))

    waiting = send(owner, menu, [*rows, "Tea,£2.20"])

    assert (changes(waiting), waiting["heldBack"]) == ((1, 0, 0), {"erased": 1})
    assert tables_holding(stack, "zorblefruit") == set()


def test_erased_and_withdrawn_rows_stay_out_when_their_column_is_renamed(owner):
    menu, file = document(owner), b"Item,Price\nScone,2.80\nTea,2.20\nSafe,4471\n"
    approve(owner, owner.upload(file, menu))
    erase(owner, saying(owner, "4471"))
    withdraw(owner, saying(owner, "Tea"))

    assert owner.upload(file.replace(b"Price", b"Amount"), menu)["heldBack"] == {"erased": 1, "withdrawn": 1}


def test_a_document_changes_only_facts_that_it_made(owner, agent):
    fact, notes = agent.add("Parking is free."), document(owner, "Notes")
    approve(owner, owner.upload(b"Parking is free.\nDogs are welcome.", notes))

    approve(owner, owner.upload(b"The oven is new.", notes))

    assert texts(owner) == [fact["text"], "The oven is new."]


def test_an_edition_is_checked_against_the_rest_of_the_memory_but_not_itself(owner):
    owner.add("A haircut costs $30.")
    approve(owner, owner.upload(b"A haircut costs $35.\nA haircut costs $40.", document(owner)))

    assert sorted(item["facts"][1]["text"] for item in inbox(owner)) == [
        "A haircut costs $35.",
        "A haircut costs $40.",
    ]


def test_undo_reverses_an_approval_except_for_what_has_changed_since(owner, prices):
    before = texts(owner)
    approved = approve(owner, send(owner, prices, SECOND))
    soup = saying(owner, "Soup")
    correct(owner, soup, "Soup is £7.00.")

    assert undo(owner, approved)["status"] == "undone"

    assert texts(owner) == sorted([*(text for text in before if "Soup" not in text), "Soup is £7.00."])
    undo(owner, approved, expect=409)
    assert changes(send(owner, prices, SECOND)) == (1, 1, 1)


def test_an_import_with_no_document_can_be_undone_and_sent_again(owner):
    undo(owner, approve(owner, owner.upload(price_list(FIRST))))
    assert texts(owner) == []
    assert bring_in(owner, price_list(FIRST)) == 6


def test_deleting_a_document_withdraws_its_facts_and_rejects_what_waits(owner, prices):
    waiting = send(owner, prices, SECOND)

    owner.delete(f"/api/documents/{prices['id']}", expect=204)

    assert (texts(owner), len(texts(owner, status="withdrawn"))) == ([], 6)
    assert owner.get(f"/api/imports/{waiting['id']}")["status"] == "rejected"
    assert changes(send(owner, document(owner), FIRST)) == (6, 0, 0)


def test_a_key_may_send_an_edition_that_only_the_owner_approves(owner, prices):
    key, hidden = owner.key(facts=True), document(owner, "Wages", visibility="owners")

    waiting = send(key, prices, SECOND)

    key.post(f"/api/imports/{waiting['id']}/approve", expect=403)
    key.post("/api/imports", data=price_list(FIRST), expect=403)
    key.post("/api/imports", data=price_list(FIRST), params={"documentId": hidden["id"]}, expect=404)
    assert [each["name"] for each in key.get("/api/documents")["documents"]] == ["Price list"]
    assert approve(owner, waiting)["added"] == 1


def test_a_name_is_taken_once_and_redacted(owner, prices):
    owner.post("/api/documents", {"name": "price list"}, expect=409)
    assert (
        owner.patch(f"/api/documents/{prices['id']}", {"name": "For a@example.com"})["name"] == "For [email]"
    )


def test_names_are_shown_first_and_sending_again_repairs_what_was_replaced(stack, owner):
    file = b"For oven faults call Denise Okafor on 07700 900456.\nOrders go to shop@example.com."
    handbook = document(owner, "Handbook")

    found = owner.post("/api/imports/preview", data=file)["details"]

    assert {each["text"] for each in found} == {"Denise Okafor", "07700 900456", "shop@example.com"}
    assert owner.get("/api/imports")["imports"] == []
    approve(owner, owner.upload(file, handbook))
    ids = {fact["id"] for fact in facts(owner)}

    contact(owner, "Denise Okafor", "oven engineer", phone="+44 7700 900456")
    owner.patch("/api/redaction/keep", {"add": ["shop@example.com"]})
    approve(owner, owner.upload(file, handbook))

    assert texts(owner) == [
        "For oven faults call Denise Okafor on +44 7700 900456.",
        "Orders go to shop@example.com.",
    ]
    assert {fact["id"] for fact in facts(owner)} == ids


def test_a_keys_edition_reaches_facts_and_contacts_that_are_hidden_from_the_key(owner, agent):
    contact(owner, "Holt Farm", "dairy", visibility="owners")
    notes, key = document(owner, "Notes"), owner.key(facts=True)
    approve(owner, owner.upload(b"Milk comes from Holt Farm.\nA scone costs us 40p.", notes))
    owner.patch(f"/api/facts/{saying(owner, 'scone')['id']}", {"visibility": "owners"})

    waiting = key.upload(b"Milk comes from Holt Farm.", notes)

    assert changes(owner.get(f"/api/imports/{waiting['id']}")) == (0, 0, 1)
    approve(owner, waiting)
    approve(owner, key.upload(b"Milk comes from Holt Farm.\nA scone costs us 40p.", notes))
    assert (texts(agent), len(texts(owner))) == (["Milk comes from [dairy]."], 2)


def test_a_row_relies_only_on_a_fact_that_its_readers_can_see(owner, agent):
    owner.add("Parking is free.", visibility="owners")
    agent.add("Dogs are welcome.")
    notes = document(owner, "Notes")
    approve(owner, owner.upload(b"Parking is free.\nDogs are welcome.", notes))
    assert texts(agent) == ["Dogs are welcome.", "Parking is free."]

    owner.patch(f"/api/documents/{notes['id']}", {"visibility": "public"})

    assert texts(owner.key(facts=True, sees="public")) == ["Dogs are welcome.", "Parking is free."]


def test_a_row_that_changes_after_its_fact_was_replaced_corrects_the_replacement(owner, prices):
    broth = owner.add("Broth is now seven pounds a bowl.", replaces=saying(owner, "Soup")["id"])

    waiting = send(owner, prices, SECOND)

    assert (
        row_about(owner, waiting, "Soup").items()
        >= {"was": broth["text"], "ownerChange": "corrected"}.items()
    )
    approve(owner, waiting)
    assert (saying(owner, "£6.50")["id"], inbox(owner)) == (broth["id"], [])
