"""Erasing one text from every version, and seeing what a restore or an erase would do first."""

from tests.harness.business import write
from tests.harness.pages import Shown
from tests.harness.servers import query

HISTORY = "/api/business?view=history"
CONFIRMED = "/api/business?view=confirmed"


def find(owner, text):
    return owner.post("/api/business/find-text", {"text": text})


def erase(owner, text):
    return owner.post("/api/business/erase-text", {"text": text})


def test_a_text_leaves_every_version_and_the_rest_stays(stack, owner):
    write(owner, notes="Wifi: Hunter2 (b+c). Bins on Monday.")
    write(owner, goals="Grow")
    write(owner, place={"contact": "hunter2\n(B+C)"})
    write(owner.key(), notes="Bins on Monday.", place=None)

    found = find(owner, "hunter2 (b+c)")
    assert [(each["version"], each["sections"]) for each in found["versions"]] == [
        (3, ["place", "notes"]), (2, ["notes"]), (1, ["notes"]),
    ]  # fmt: skip
    assert (found["total"], found["inCurrent"], found["inConfirmed"]) == (3, False, True)
    assert found["versions"][1]["excerpt"] == "Wifi: Hunter2 (b+c). Bins on Monday."

    assert erase(owner, "hunter2 (b+c)") == {"erased": 3, "inCurrent": False}

    stored = (
        f"SELECT 1 FROM versions WHERE workspace_id = '{owner.workspace}' AND texts::text ILIKE '%hunter%'"
    )
    assert query(stack.database_url("business-memory"), stored) == []
    confirmed = owner.get(CONFIRMED)["sections"]
    assert (confirmed["notes"], confirmed["goals"]) == ("Wifi: . Bins on Monday.", "Grow")
    assert (owner.get("/api/business")["version"], owner.get("/api/business")["confirmed"]) == (4, False)
    assert erase(owner, "hunter2 (b+c)")["erased"] == 0
    assert [event["count"] for event in owner.events("business.erase_text")] == [3]


def test_a_text_in_the_current_version_leaves_the_page_which_stays_confirmed(owner):
    write(owner, what="A cafe", notes="Till code hunter2")
    assert find(owner, "hunter2")["inCurrent"]

    assert erase(owner, "hunter2") == {"erased": 1, "inCurrent": True}

    page = owner.get("/api/business")
    assert (page["sections"]["notes"], page["confirmed"]) == ("Till code", True)
    assert "hunter2" not in owner.send("GET", HISTORY).text
    stale = {"sections": {"notes": "Till code hunter2. Ask first."}, "baseVersion": 1}
    owner.put("/api/business", stale, expect=409)


def test_erasing_confirms_nothing_and_leaves_no_new_match(owner):
    write(owner, notes="hunter2")
    write(owner.key(), notes="Code hunhunter2ter2")

    erase(owner, "hunter2")

    page = owner.get("/api/business")
    assert (page["sections"]["notes"], page["confirmed"]) == ("Code", False)
    assert owner.get(CONFIRMED)["empty"]


def test_a_text_is_found_in_a_history_of_any_length_and_in_one_business_only(owner):
    other = owner.new_business("Alder Books")
    write(other, notes="hunter2")
    for number in range(103):
        write(owner, notes=f"hunter2 {number}")
    owner.delete("/api/business/versions/2")

    assert erase(owner, "hunter2")["erased"] == 102
    assert find(owner, "hunter2")["total"] == 0
    assert find(other, "hunter2")["total"] == 1


def test_every_place_is_shown_and_only_the_ticked_ones_are_erased(owner):
    write(owner, offer="Sourdough £7.50\nRye £6", policies="Order sourdough a day ahead.")
    write(owner, notes="Sourdough is baked at five, in the deck oven at the back. Wifi: Sourdough")
    write(owner, offer="Sourdough £7.50\nRye £6.20")

    places = find(owner, "Sourdough")["places"]
    assert [(each["path"], each["before"][-6:], each["versions"]) for each in places] == [
        ("offer", "", 3), ("policies", "Order ", 3), ("notes", "", 2), ("notes", "Wifi: ", 2),
    ]  # fmt: skip
    found = Shown(owner, "business/history").submit("find_text", {"text": "Sourdough"})
    assert found.form("erase_text")["places"] == [each["id"] for each in places]
    assert "nothing was erased" in found.submit("erase_text", {"places": []}).follow().text

    done = found.submit("erase_text", {"places": places[-1]["id"]}).follow()

    assert "It is still in 3 other places." in done.text
    assert "Wifi: Sourdough" not in owner.send("GET", HISTORY).text
    page = owner.get(CONFIRMED)["sections"]
    assert (page["offer"], page["policies"]) == ("Sourdough £7.50\nRye £6.20", "Order sourdough a day ahead.")
    assert page["notes"] == "Sourdough is baked at five, in the deck oven at the back. Wifi:"


def test_a_text_too_short_to_be_meant_is_refused(owner):
    write(owner, what="A cafe")
    for text in ("", " a ", "ca", "x" * 4001):
        owner.post("/api/business/erase-text", {"text": text}, expect=422)
    assert owner.get("/api/business")["sections"]["what"] == "A cafe"


def test_history_marks_the_confirmed_version_and_the_one_after_an_erased_one(owner):
    write(owner, notes="One")
    write(owner, notes="Two")
    write(owner.key(), notes="Three")

    owner.delete("/api/business/versions/1")
    owner.delete("/api/business/versions/2", expect=409)

    marks = [
        (each["lastConfirmed"], each["afterErased"]) for each in owner.every(HISTORY, "versions", limit=1)
    ]
    assert marks == [(False, False), (True, True), (False, False)]
    assert owner.get(CONFIRMED)["sections"]["notes"] == "Two"


def test_a_preview_shows_all_that_a_restore_changes_and_guards_it(owner):
    write(owner, goals="Grow", notes="hunter2")
    write(owner, notes="", place={"hours": "9 to 5"})
    path = "/api/business/versions/1/restore-preview"

    preview = owner.get(path)

    assert preview["changes"] == [
        {"section": "place", "path": "place.hours", "old": "9 to 5", "new": ""},
        {"section": "notes", "path": "notes", "old": "", "new": "hunter2"},
    ]
    assert (preview["confirms"], owner.key().get(path)["confirms"]) == (True, False)
    write(owner, offer="Tea")
    owner.post("/api/business/restore", {"version": 1, "baseVersion": preview["baseVersion"]}, expect=409)
    restored = owner.post("/api/business/restore", {"version": 1, "baseVersion": 3})
    assert restored["changed"] == ["offer", "place", "notes"]
    owner.delete("/api/business/versions/1")
    owner.get(path, expect=409)
