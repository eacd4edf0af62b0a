import json

import pytest

from tests.harness.callers import together
from tests.harness.facts import approve, bring_in, correct, facts, texts, withdraw
from tests.harness.imports import rows_of
from tests.harness.samples import SAMPLES

SOUP, BREAD = "The soup is pumpkin.", "The bread is rye."


def sample(name):
    return (SAMPLES / name).read_bytes()


@pytest.mark.parametrize(
    ("name", "count"),
    [("mem0.json", 4), ("mcp-memory.jsonl", 5), ("other-export.json", 3), ("facts.csv", 4), ("notes.md", 4)],
)
def test_each_format_is_previewed_then_added_once(owner, name, count):
    waiting = owner.upload(sample(name))
    assert (waiting["status"], waiting["progress"], waiting["counts"]["new"]) == ("pending", 1, count)
    assert texts(owner) == owner.search("oat milk") == []

    shown = sorted(row["text"] for row in rows_of(owner, waiting))
    assert approve(owner, waiting).items() >= {"status": "approved", "added": count}.items()

    assert texts(owner) == shown
    assert {fact["sourceLabel"] for fact in facts(owner)} == {"Imported"}
    assert "Oat milk costs €0.50 extra, soy is free." in owner.search("oat milk")[0]
    assert "Priya" not in str(texts(owner))
    assert owner.upload(sample(name))["counts"].items() >= {"new": 0, "known": count}.items()


def test_notes_in_the_file_are_warnings(owner):
    assert "Some older facts could not be listed." in str(
        owner.upload(sample("other-export.json"))["warnings"]
    )


def test_a_spreadsheet_as_really_saved_gives_the_same_facts(owner):
    saved = f"\ufeffOur facts;\r\n;\r\nFACT;Valid Until\r\n{SOUP};31.05.2099\r\n;\r\n{BREAD};\r\n"
    bring_in(owner, saved.encode())
    assert {fact["text"]: fact["validUntil"] for fact in facts(owner)} == {SOUP: "2099-05-31", BREAD: None}


def test_every_row_left_out_is_reported_by_number(owner):
    rows = [
        {"text": SOUP},
        {"text": "We sell ice cream.", "status": "withdrawn"},
        {"text": "Mulled wine is on offer.", "validUntil": "2001-01-31"},
        {"text": "We bake daily.", "validUntil": "soon"},
        {"text": 7},
        {"text": "too long " * 900},
        {"text": BREAD},
    ]
    waiting = owner.upload(json.dumps({"facts": rows}).encode())

    assert waiting["counts"] == {"new": 2, "changed": 0, "removed": 0, "known": 0, "skipped": 5}
    assert all(str(number) in " ".join(waiting["warnings"]) for number in range(2, 7)), waiting["warnings"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (sample("mem0.json")[:-40], "JSON"),
        (b"", "empty"),
        ("Факт\nКафе открывается в семь.".encode("cp1251"), "UTF-8"),
        (b"Fact,Valid until\nThe soup is pumpkin.,01/02/2099", "date"),
    ],
    ids=["cut off", "empty", "encoding", "ambiguous date"],
)
def test_an_unreadable_file_is_refused_at_once_with_its_cause(owner, data, cause):
    assert cause in owner.post("/api/imports", data=data, expect=422)["message"]
    assert bring_in(owner, SOUP.encode()) == 1


def test_words_known_here_are_never_added(owner):
    owner.add(SOUP)
    withdraw(owner, owner.add("We sell ice cream."))
    correct(owner, owner.add("The bread is spelt."), BREAD)

    file = f"{SOUP.upper()}\nWe sell ice cream.\nThe bread is spelt.\nWe bake daily.\nwe bake daily"
    waiting = owner.upload(file.encode())

    assert waiting["counts"] == {"new": 1, "changed": 0, "removed": 0, "known": 4, "skipped": 0}
    assert waiting["heldBack"] == {"withdrawn": 1, "corrected": 1}
    assert "held back, because its fact was withdrawn" in " ".join(waiting["warnings"])


def test_approval_looks_again_at_what_is_known(owner):
    waiting = owner.upload(f"{SOUP}\n{BREAD}\nWe bake daily.".encode())
    owner.add(SOUP)
    withdraw(owner, owner.add(BREAD))

    assert approve(owner, waiting)["added"] == 1


def test_parallel_approvals_add_once(owner):
    paths = [f"/api/imports/{owner.upload(sample('notes.md'))['id']}/approve" for _ in range(2)]

    responses = together(*[lambda path=path: owner.send("POST", path) for path in paths * 3])

    assert {response.status_code for response in responses} <= {200, 409}
    assert len(facts(owner)) == 4
    assert sorted(event["count"] for event in owner.events("import.approve", 2)) == [0, 4]


def test_a_rejected_import_cannot_be_approved(owner):
    path = f"/api/imports/{owner.upload(SOUP.encode())['id']}"

    assert owner.post(f"{path}/reject")["status"] == "rejected"

    owner.post(f"{path}/approve", expect=409)
    assert texts(owner) == owner.get(f"{path}/rows")["rows"] == []


def test_an_admin_uploads_and_only_the_owner_approves(person, owner):
    admin = owner.invite("admin")
    path = f"/api/imports/{admin.upload(SOUP.encode())['id']}/approve"

    admin.post(path, expect=403)
    person.new_business(facts=True).post(path, expect=404)
    assert owner.get("/api/review")["waitingImports"] == 1
    assert owner.post(path)["added"] == 1


def test_ids_of_two_foreign_files_do_not_hide_each_other(owner):
    for text in (SOUP, BREAD):
        assert bring_in(owner, json.dumps({"facts": [{"id": "1", "text": text}]}).encode()) == 1


def test_a_foreign_file_cannot_claim_a_source(owner):
    bring_in(owner, json.dumps({"facts": [{"text": SOUP, "source": "owner"}]}).encode())
    assert facts(owner)[0]["source"] == "import"


def test_a_file_in_our_own_format_is_redacted_like_any_other(owner):
    lines = ["looked at maria@example.com 2 times on 2027-03-04", "Write to james@example.com for cakes."]
    rows = [{"text": line, "source": "system"} for line in lines]

    bring_in(owner, json.dumps({"format": "shoplore-memory", "version": 1, "facts": rows}).encode())

    assert texts(owner) == ["Write to [email] for cakes.", "looked at [email] 2 times on 2027-03-04"]
