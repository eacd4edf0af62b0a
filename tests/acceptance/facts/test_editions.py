"""From one edition to the next: no old value stays live, no row is lost, and the owner's changes last."""

import json

import pytest

from tests.harness.facts import (
    approve,
    bring_in,
    contact,
    correct,
    day,
    document,
    erase,
    export,
    facts,
    inbox,
    saying,
    texts,
    withdraw,
)
from tests.harness.imports import (
    changes,
    edition,
    rows_of,
    section,
    sections,
    table,
    text_of,
    undo,
)
from tests.harness.servers import query
from tests.harness.traces import tables_holding

MENU = "## Cakes\n\n- Scone: £2.80\n- Brownie: £3.60\n\n## Drinks\n\n- Tea: £2.20\n- Coffee: £3.00\n"


def test_a_file_with_no_document_starts_one_and_replaces_nothing(owner):
    january = approve(owner, owner.upload(table("Pie,£2.00", "Tea,£1.00", "Bun,£1.50")))
    february = approve(owner, owner.upload(table("Pie,£2.40", "Tea,£1.00", "Bun,£1.50")))

    assert february["documentId"] not in (None, january["documentId"])
    assert february["match"].items() >= {"documentId": january["documentId"], "taken": False}.items()
    assert len(texts(owner)) == 4
    assert bring_in(owner, table("Pie,£2.40", "Tea,£1.00", "Bun,£1.50")) == 0
    assert len(owner.get("/api/documents")["documents"]) == 2


def test_another_memorys_list_only_adds(owner):
    added = approve(owner, owner.upload(json.dumps({"facts": ["The soup is leek."]}).encode()))
    assert (added["added"], added["documentId"], owner.get("/api/documents")["documents"]) == (1, None, [])


def test_rows_that_differ_only_in_a_name_stay_two(owner):
    rota, file = document(owner, "Rota"), b"Maria Lopez opens on Monday.\nJames Carter opens on Monday."

    waiting = owner.upload(file, rota)

    assert (changes(waiting), waiting["counts"]["known"]) == ((2, 0, 0), 0)
    approve(owner, waiting)
    assert texts(owner) == ["[person] opens on Monday."] * 2
    assert changes(owner.upload(file, rota)) == (0, 0, 0)
    assert changes(owner.upload(b"James Carter opens on Monday.", rota)) == (0, 0, 1)


def test_only_the_latest_edition_can_be_undone(owner):
    prices = document(owner)
    first, second, third = (
        edition(owner, prices, table("Tea,£1.00", *pie)) for pie in (["Pie,£2.00"], [], ["Pie,£2.40"])
    )
    owner.upload(table("Pie,£2.40", "Tea,£1.00"), prices)

    listed = owner.get(f"/api/imports?documentId={prices['id']}")["imports"]
    assert [each["id"] for each in listed if each["undoable"]] == [third["id"]]
    for older in (first, second):
        assert "latest" in undo(owner, older, expect=409)["message"]

    undo(owner, third)
    undo(owner, second)
    assert ["£2.00" in text for text in texts(owner) if "Pie" in text] == [True]
    assert changes(owner.upload(table("Tea,£1.00", "Pie,£2.00"), prices)) == (0, 0, 0)


def test_undo_puts_the_text_back_as_it_was(owner):
    menu = document(owner)
    edition(owner, menu, MENU)
    before = text_of(owner, menu), sections(owner, menu)

    second = MENU.replace("Cakes", "Bakes").replace("- Tea: £2.20\n", "").replace("3.00", "3.10")
    undo(owner, edition(owner, menu, second + "\n## Soups\n\n- Leek: £5.00\n"))

    assert (text_of(owner, menu), sections(owner, menu)) == before


def test_a_change_to_a_row_that_two_documents_share_can_be_undone(owner):
    shop, stall = document(owner, "Shop"), document(owner, "Stall")
    edition(owner, shop, table("Pie,£2.00", "Tea,£1.00"))
    edition(owner, stall, table("Pie,£2.00", "Bun,£1.50"))
    before = texts(owner)

    changed = edition(owner, shop, table("Pie,£2.40", "Tea,£1.00"))
    assert "£2.00" in text_of(owner, stall)
    undone = undo(owner, changed)

    assert (texts(owner), undone["warnings"]) == (before, [])
    assert all("£2.00" in text_of(owner, each) for each in (shop, stall))


def test_no_row_is_blamed_on_the_owner_for_what_an_edition_or_an_undo_did(owner):
    shop = document(owner, "Shop")
    edition(owner, shop, table("Pie,£2.00", "Tea,£1.00"))
    edition(owner, shop, table("Pie,£2.20", "Tea,£1.00"))
    undo(owner, edition(owner, shop, table("Pie,£2.40", "Tea,£1.00")))

    for price in ("£2.00", "£2.40"):
        waiting = owner.upload(table(f"Pie,{price}", "Bun,£1.50"), document(owner, f"Stall {price}"))
        assert (changes(waiting), waiting["heldBack"]) == ((2, 0, 0), {})


@pytest.mark.parametrize("route", ["correct", "replace"])
def test_the_owners_value_stays_when_another_cell_of_its_row_changes(owner, route):
    def prices(eat_in, takeaway):
        return table(f"Soup,{eat_in},{takeaway}", "Tea,£2.20,£2.00", header="Item,Eat in,Takeaway")

    menu = document(owner)
    edition(owner, menu, prices("£6.00", "£5.00"))
    soup = saying(owner, "Soup")
    if route == "correct":
        correct(owner, soup, soup["text"].replace("£6.00", "£6.20"))
    else:
        owner.add(soup["text"].replace("£6.00", "£6.20"), replaces=soup["id"])

    waiting = owner.upload(prices("£6.00", "£5.50"), menu)

    expected = soup["text"].replace("£6.00", "£6.20").replace("£5.00", "£5.50")
    assert [row["text"] for row in rows_of(owner, waiting)] == [expected]
    approve(owner, waiting)
    assert saying(owner, "Soup")["text"] == expected
    edition(owner, menu, prices("£6.50", "£5.50"))
    assert ("£6.50" in saying(owner, "Soup")["text"], inbox(owner)) == (True, [])


def test_a_replacement_takes_its_rows_place_and_goes_with_the_row(owner):
    menu = document(owner)
    edition(owner, menu, MENU)
    old = saying(owner, "Scone")

    owner.add("Cakes: Scone: £3.00", replaces=old["id"])
    erase(owner, old)
    owner.add("Drinks: Tea: £2.40", replaces=saying(owner, "Tea")["id"], validFrom=day(30))

    text = text_of(owner, menu)
    assert text.index("£3.00") < text.index("Brownie") < text.index("£2.20") < text.index("£2.40")
    edition(owner, menu, MENU.replace("- Tea: £2.20\n", ""))
    assert texts(owner) == ["Cakes: Brownie: £3.60", "Cakes: Scone: £3.00", "Drinks: Coffee: £3.00"]


def test_an_edition_that_removes_most_rows_needs_a_second_yes(owner):
    menu = document(owner)
    edition(owner, menu, MENU)

    waiting = owner.upload(b"## Drinks\n\n- Tea: \xc2\xa32.20\n", menu)

    assert waiting["removesMost"]
    owner.post(f"/api/imports/{waiting['id']}/approve", expect=409)
    assert len(texts(owner)) == 4
    approve(owner, waiting, confirmRemovals=True)
    assert len(texts(owner)) == 1


def test_erasing_a_sections_last_row_erases_its_title_and_outlasts_a_new_heading(stack, owner):
    menu, special = document(owner), "\n## Quillfruit week\n\n- Tart with plum jam: £4.00\n"
    edition(owner, menu, MENU + special)

    erase(owner, saying(owner, "plum jam"))

    assert tables_holding(stack, "quillfruit") == set()
    assert owner.upload((MENU + special.replace("week", "month")).encode(), menu)["heldBack"] == {"erased": 1}


class TestRowsThatAnEarlierReleaseRead:
    def test_a_plain_import_gets_no_twins(self, stack, owner):
        old = ["[person]'s pie: £9.00", "Leek soup: £5.00", "Cottage loaf: £3.00"]
        bring_in(owner, json.dumps({"facts": old}).encode())
        withdraw(owner, saying(owner, "soup"))
        long_ago = "UPDATE facts SET created_at = '2020-01-01' WHERE workspace_id = $1"
        query(stack.database_url("fact-memory"), long_ago, owner.workspace)

        file = "## Lunch\n\n- Fish's pie: £9.00\n- Leek soup: £5.00\n- Cottage loaf: £3.00\n"
        approved = approve(owner, owner.upload(file.encode()))

        assert (changes(approved), approved["heldBack"]) == ((0, 2, 0), {"withdrawn": 1})
        assert texts(owner) == ["Lunch: Cottage loaf: £3.00", "Lunch: Fish's pie: £9.00"]

    def test_a_new_row_in_the_place_of_an_erased_one_is_held_back(self, stack, owner):
        menu = document(owner)
        edition(owner, menu, MENU)
        erase(owner, saying(owner, "Brownie"))
        for as_migrated in (
            "UPDATE source_lines SET precedes_erased = text LIKE '%Scone%' WHERE workspace_id = $1",
            "UPDATE erasures SET may_read_otherwise = true WHERE workspace_id = $1",
        ):
            query(stack.database_url("fact-memory"), as_migrated, owner.workspace)
        reread = MENU.replace("Brownie", "Warm brownie").replace("3.00", "3.10")

        for file in (reread, reread.replace("3.10", "3.20")):
            assert edition(owner, menu, file)["heldBack"] == {"unticked": 1}
        assert "rownie" not in str(texts(owner))


class TestTheTextSentBack:
    def test_comes_out_as_changed_rows_and_leaves_what_its_sender_could_not_see(self, owner):
        menu, key = document(owner, visibility="public"), owner.key(facts=True)
        contact(owner, "Holt Farm", "dairy", visibility="owners")
        edition(owner, menu, MENU + "- Milk from Holt Farm: £1.00\n\n## Staff\n\n- Lunch: £1.50\n")
        owner.patch(f"/api/facts/{saying(owner, 'Brownie')['id']}", {"visibility": "owners"})
        section(owner, menu, "Staff", "team")
        correct(owner, saying(owner, "Tea"), "A pot of tea is £2.40.")
        before = {fact["id"]: fact["visibility"] for fact in facts(owner)}, sections(owner, menu)

        raised = text_of(key, menu).replace("£", "£1")
        waiting = key.upload(raised.encode(), menu)

        assert changes(waiting) == changes(owner.get(f"/api/imports/{waiting['id']}")) == (0, 5, 0)
        approve(owner, waiting)
        assert text_of(key, menu) == raised
        assert ({fact["id"]: fact["visibility"] for fact in facts(owner)}, sections(owner, menu)) == before
        assert {"Drinks: Milk from Holt Farm: £11.00", "Cakes: Brownie: £3.60"} < set(texts(owner))

    def test_changes_nothing_if_it_is_unchanged(self, owner):
        menu = document(owner)
        edition(owner, menu, MENU)
        correct(owner, saying(owner, "Tea"), "Drinks: Tea: £2.40")
        withdraw(owner, saying(owner, "Scone"))
        owner.add("Drinks: Coffee: £3.20", replaces=saying(owner, "Coffee")["id"], validFrom=day(30))
        before = text_of(owner, menu)

        for file in (before, MENU):
            assert owner.upload(file.encode(), menu)["status"] == "approved"
            assert text_of(owner, menu) == before

    def test_written_afresh_it_keeps_hidden_rows_and_the_owners_values(self, owner):
        menu, key = document(owner), owner.key(facts=True)
        edition(owner, menu, MENU)
        owner.patch(f"/api/facts/{saying(owner, 'Brownie')['id']}", {"visibility": "owners"})
        correct(owner, saying(owner, "Tea"), "Drinks: Tea: £2.40")

        afresh = MENU.replace("- Brownie: £3.60\n", "").replace("2.80", "3.00")

        assert changes(approve(owner, key.upload(afresh.encode(), menu))) == (0, 1, 0)
        assert {"Cakes: Brownie: £3.60", "Drinks: Tea: £2.40"} < set(texts(owner))

    def test_can_add_and_remove_rows(self, owner):
        menu, key = document(owner, visibility="public"), owner.key(facts=True)
        edition(owner, menu, MENU)
        owner.patch(f"/api/facts/{saying(owner, 'Brownie')['id']}", {"visibility": "owners"})

        approve(owner, key.upload(text_of(key, menu).replace("Scone: £2.80", "Muffin: £2.00").encode(), menu))

        customer = owner.key(facts=True, sees="public")
        assert [text for text in texts(customer) if "Cakes" in text] == ["Cakes: Muffin: £2.00"]
        assert saying(owner, "Brownie")["visibility"] == "owners"


class TestAfterAMove:
    @pytest.fixture
    def menu(self, owner):
        menu = document(owner, "Menu", visibility="public")
        edition(owner, menu, MENU + "\n## Staff\n\n- Lunch: £1.50\n")
        section(owner, menu, "Staff", "team")
        owner.patch(f"/api/facts/{saying(owner, 'Brownie')['id']}", {"visibility": "owners"})
        correct(owner, saying(owner, "Tea"), "Drinks: Tea: £2.40")
        withdraw(owner, saying(owner, "Coffee"))
        return menu

    def test_a_document_reads_the_same_and_its_editions_go_on(self, person, owner, menu):
        second = person.new_business(facts=True)

        bring_in(second, export(owner))

        [moved] = second.get("/api/documents")["documents"]
        assert (moved["name"], moved["visibility"]) == ("Menu", "public")
        assert text_of(second, moved) == text_of(owner, menu)
        assert bring_in(second, export(owner)) == 0
        next_one = MENU.replace("2.80", "3.00").replace("3.60", "3.80") + "\n## Staff\n\n- Lunch: £1.70\n"
        assert changes(edition(second, moved, next_one)) == (0, 3, 0)
        assert texts(second.key(facts=True, sees="public")) == ["Cakes: Scone: £3.00", "Drinks: Tea: £2.40"]

    def test_an_export_of_version_1_gives_its_documents_too(self, person, owner, menu):
        file, second = json.loads(export(owner)), person.new_business(facts=True)
        del file["documents"], file["signature"]

        bring_in(second, json.dumps(file | {"version": 1}).encode())

        [moved] = second.get("/api/documents")["documents"]
        edition(second, moved, MENU.replace("2.80", "3.00").replace("3.60", "3.80"))
        assert "£2.80" not in str(texts(second))
        assert saying(second, "Brownie")["visibility"] == "owners"

    def test_undoing_the_import_takes_its_documents_away(self, person, owner, menu):
        second = person.new_business(facts=True)
        undo(second, approve(second, second.upload(export(owner))))
        assert (texts(second), second.get("/api/documents")["documents"]) == ([], [])


def test_a_waiting_edition_does_not_undo_a_correction_that_was_made_after_it_was_sent(owner):
    prices = document(owner)
    approve(owner, owner.upload("Item,Price\nBagel,£1.50\nScone,£2.80\n".encode(), prices))
    waiting = owner.upload("Item,Price\nBagel,£1.60\nScone,£2.90\n".encode(), prices)
    correct(owner, saying(owner, "Bagel"), "Bagel. Price: £1.75")

    approve(owner, waiting)

    assert texts(owner) == ["Bagel. Price: £1.75", "Scone. Price: £2.90"]
