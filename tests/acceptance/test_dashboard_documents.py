"""The Documents page: sending files, choosing what happens to names, approving row by row, and undoing."""

import re

import pytest

from tests.harness.callers import sign_up
from tests.harness.facts import facts, texts, withdraw
from tests.harness.pages import Shown
from tests.harness.stack import wait_until
from tests.harness.traces import tables_holding
from tests.unit.readers.drawing import board, encoded

PRICES = "Item,Price\nCroissant,£3.20\nBaguette,£2.10\nScone,£2.80\n"


@pytest.fixture
def owner(stack):
    return sign_up(stack.url).new_business(facts=True, country="GB")


def send(page, files, typed=None):
    return page.submit("send", typed, files=[("file", each) for each in files.items()])


def once_read(sent):
    return wait_until(lambda: "Reading your file" not in (page := sent.follow()).text and page, "the rows")


def approved(owner, files):
    return once_read(send(Shown(owner, "documents"), files)).submit("approve").follow()


def prices(owner):
    return sorted(text.rpartition("£")[2].rstrip(".") for text in texts(owner))


def test_a_second_version_shows_its_differences_and_is_undone(owner):
    approved(owner, {"bakery-prices.csv": PRICES})
    second = PRICES.replace("£3.20", "£3.50").replace("Scone,£2.80", "Muffin,£2.60")
    rows = once_read(send(Shown(owner, "documents"), {"bakery-prices (1).csv": second}))
    assert "New1 Changed1 Removed1" in rows.text
    assert "<del>£3.20</del><ins>£3.50</ins>" in rows.response.text
    assert prices(owner) == ["2.10", "2.80", "3.20"]

    done = rows.submit("approve").follow()
    assert prices(owner) == ["2.10", "2.60", "3.50"]
    assert [each["name"] for each in owner.get("/api/documents")["documents"]] == ["Bakery prices"]
    assert "Undone" in done.submit("undo").follow().text
    assert prices(owner) == ["2.10", "2.80", "3.20"]


def test_unticked_and_reworded_rows_are_remembered_across_pages(owner):
    table = "Item,Price\n" + "".join(f"Tin {number},£{number}.50\n" for number in range(1, 104))
    first = once_read(send(Shown(owner, "documents"), {"tins.csv": table}))
    rows, [next_page] = first.form("approve")["row"], first.buttons["turnTo"]
    choices = {"take": rows[1:], f"edits.{rows[1]}": "Jars cost £9.", "turnTo": next_page}
    second = first.submit("approve", choices)
    assert len(second.form("approve")["row"]) == 3
    assert (
        "You left out 2 rows."
        in second.submit("approve", {"take": second.form("approve")["row"][1:]}).follow().text
    )
    assert len(texts(owner)) == 101
    assert "Jars cost £9." in texts(owner)


def test_a_held_back_row_says_why(owner):
    approved(owner, {"prices.csv": PRICES})
    withdraw(owner, next(fact for fact in facts(owner) if "Scone" in fact["text"]))
    rows = once_read(send(Shown(owner, "documents"), {"prices.csv": PRICES + "Muffin,£2.60\n"}))
    assert "Already here2 Held back1" in rows.text
    assert "You withdrew this fact" in rows.text


def test_names_and_numbers_are_chosen_before_anything_is_staged(stack, owner):
    notes = {"notes.txt": "Sarah Miller opens on Saturdays.\n\nFor oven faults, call 020 7946 0321.\n"}
    asked = send(Shown(owner, "documents"), notes)
    assert ("Sarah Miller opens on Saturdays." in asked.text, "020 7946 0321" in asked.text) == (True, True)
    assert owner.get("/api/imports")["imports"] == []
    assert tables_holding(stack, "7946 0321") == set()

    choices = {"choice.Sarah Miller": "add", "choice.020 7946 0321": "add", "whose.020 7946 0321": "Ovenfix"}
    asked = send(asked, notes, choices | {"role.020 7946 0321": "oven repairs"})
    assert "Say what they do" in asked.text
    assert owner.get("/api/contacts")["contacts"] == []
    once_read(send(asked, notes, {"role.Sarah Miller": "head baker"})).submit("approve").follow()
    assert set(texts(owner)) == {"Sarah Miller opens on Saturdays.", "For oven faults, call 020 7946 0321."}


def test_several_files_are_approved_in_turn_and_a_rejected_one_leaves_nothing(owner):
    first = once_read(send(Shown(owner, "documents"), {"prices.csv": PRICES, "rules.txt": "No dogs inside."}))
    second = once_read(first.submit("approve"))
    assert "No dogs inside." in second.text
    second.submit("reject").follow()
    assert [each["name"] for each in owner.get("/api/documents")["documents"]] == ["Prices"]


def test_photos_that_are_chosen_together_are_one_document(owner):
    pages = [("file", ("image.jpg", encoded(board(heading), "JPEG"))) for heading in ("Lunch", "Supper")]
    once_read(Shown(owner, "documents").submit("send", None, files=pages)).submit("approve").follow()

    [document] = owner.get("/api/documents")["documents"]
    assert re.fullmatch(r"Photo of \d+ \w+ \d{4} at [\d:]+ UTC", document["name"])
    assert document["facts"] == 6
    assert "Supper: Fish pie: £11.00" in texts(owner)


def test_one_unreadable_file_is_named_and_stages_none(owner):
    refused = send(Shown(owner, "documents"), {"prices.csv": PRICES, "logo.png": b"\x89PNG\r\n\x1a\n\0\0"})
    assert (refused.status, "logo.png: " in refused.text) == (422, True)
    assert owner.get("/api/documents")["documents"] == []


def test_a_documents_facts_follow_its_visibility_and_its_deletion(owner):
    approved(owner, {"prices.csv": PRICES})
    [document] = owner.get("/api/documents")["documents"]
    page = Shown(owner, f"documents/{document['id']}").submit("save", {"visibility": "public"})
    page = page.submit("save").follow()
    assert "Croissant" in Shown(owner, "business/preview?sees=public").text
    page.submit("delete").follow()
    assert texts(owner) == []


HANDBOOK = "## Prices\n\n- Scone: £2.80\n- Tea: £2\n\n## Staff pay\n\n- Barista wage: £12.60 an hour\n"


def test_the_owner_sees_what_customers_would_learn_before_it_is_opened(owner):
    approved(owner, {"handbook.md": HANDBOOK})
    [document] = owner.get("/api/documents")["documents"]
    page, chatbot = Shown(owner, f"documents/{document['id']}"), owner.key(facts=True, sees="public")

    asked = page.submit("save", {"visibility": "public"})
    assert asked.text.index("wages, costs") < asked.text.index("£12.60") < asked.text.index("Scone")
    asked = page.submit("save_section", {"visibility": "public"})
    assert ("Scone" in asked.text, "£12.60" in asked.text, texts(chatbot)) == (True, False, [])
    asked.submit("save_section").follow()

    as_read = {
        sees: Shown(owner, f"documents/{document['id']}/text?sees={sees}") for sees in ("public", "team")
    }
    assert ["£12.60" in each.text for each in as_read.values()] == [False, True]
    assert all("Scone: £2.80" in each.text for each in as_read.values())


def test_each_section_gets_its_audience_at_approval(owner):
    rows = once_read(send(Shown(owner, "documents"), {"handbook.md": HANDBOOK}))
    prices, pay = (name for name in rows.form("approve") if name.startswith("audience."))

    asked = rows.submit("approve", {prices: "public", pay: "owners"})
    assert ("Not approved yet." in asked.text, texts(owner)) == (True, [])
    asked.submit("approve").follow()

    assert [len(texts(owner, visibility=each)) for each in ("public", "team", "owners")] == [2, 0, 1]


def test_next_months_file_waits_as_the_next_version_unless_the_owner_says_no(owner):
    approved(owner, {"Prices January.csv": PRICES})
    rows = once_read(send(Shown(owner, "documents"), {"Prices February.csv": PRICES.replace("3.20", "3.50")}))
    assert "3 of these 3 rows are in “Prices January”" in rows.text

    apart = rows.submit("choose_document").follow()
    assert "Is this its next version?" in apart.text
    apart.submit("choose_document").follow().submit("approve").follow()

    assert prices(owner) == ["2.10", "2.80", "3.50"]
    assert len(owner.get("/api/documents")["documents"]) == 1


def test_removing_most_rows_needs_a_second_yes(owner):
    approved(owner, {"prices.csv": PRICES + "Muffin,£2.60\nBagel,£1.90\nTart,£4.10\n"})
    rows = once_read(send(Shown(owner, "documents"), {"prices.csv": "Item,Price\nCroissant,£3.20\n"}))

    refused = rows.submit("approve")
    assert (refused.status, len(texts(owner))) == (409, 6)
    refused.submit("approve", {"confirmRemovals": "yes"}).follow()
    assert prices(owner) == ["3.20"]


def test_a_row_that_was_left_out_stays_out_until_it_is_ticked(owner):
    rows = once_read(send(Shown(owner, "documents"), {"prices.csv": PRICES}))
    rows.submit("approve", {"take": rows.form("approve")["row"][1:]}).follow()
    approved(owner, {"prices.csv": PRICES.replace("2.10", "2.20")})
    assert prices(owner) == ["2.20", "2.80"]

    rows = once_read(send(Shown(owner, "documents"), {"prices.csv": PRICES}))
    [left_out] = re.findall(r'name="include" value="([^"]+)"', rows.response.text)
    rows.submit("approve", {"include": left_out}).follow()
    assert prices(owner) == ["2.10", "2.80", "3.20"]


def test_a_column_of_costs_is_pointed_out_before_approval(owner):
    table = "Item,Price,Our cost\nCroissant,£3.20,£0.71\nScone,£2.80,£0.55\n"
    rows = once_read(send(Shown(owner, "documents"), {"prices.csv": table}, {"visibility": "public"}))
    assert "It mentions “Our cost”. If customers should not know" in rows.text


def test_a_preview_that_leaves_some_details_out_says_so(owner):
    notes = {
        "notes.txt": "\n\n".join(
            f"Desk {number} writes from desk{number}@example.com." for number in range(51)
        )
    }
    asked = send(Shown(owner, "documents"), notes)
    assert "only its first names and numbers" in send(asked, notes).follow().text


def test_a_file_whose_name_is_redacted_still_finds_its_document(owner):
    for price in ("£3.20", "£3.50"):
        approved(owner, {"Prices from ann@example.com.csv": PRICES.replace("£3.20", price)})
    assert (len(owner.get("/api/documents")["documents"]), prices(owner)) == (1, ["2.10", "2.80", "3.50"])
