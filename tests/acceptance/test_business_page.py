"""Reading and writing the sections."""

import pytest

from tests.harness.business import write
from tests.harness.callers import together

CAPS = {
    "what": 600, "audience": 600, "offer": 4000,
    "brand.colors": 300, "brand.fonts": 300, "brand.voice": 600,
    "place.hours": 600, "place.address": 300, "place.contact": 300,
    "policies": 4000, "goals": 1000, "notes": 4000,
}  # fmt: skip


def nested(texts):
    sections = {}
    for path, text in texts.items():
        section, _, field = path.partition(".")
        sections[section] = sections.get(section, {}) | {field: text} if field else text
    return sections


BLANK = nested(dict.fromkeys(CAPS, ""))


def test_before_the_first_write(owner):
    page = owner.get("/api/business")
    assert "instruction" in page.pop("note")
    assert page == {
        "sections": BLANK,
        "empty": True,
        "updatedAt": None,
        "writtenBy": None,
        "confirmed": False,
        "canEdit": True,
        "canConfirm": True,
        "version": 0,
        "unconfirmedSections": [],
    }


def test_a_write_touches_only_what_it_names_and_gives_back_the_whole(owner):
    write(owner, what="A cafe", goals="Open a second one")
    written = write(owner, notes="Closed in August", audience="Commuters")

    assert written.pop("changed") == ["audience", "notes"]
    assert written == owner.get("/api/business")
    assert written["sections"] == BLANK | {
        "what": "A cafe",
        "audience": "Commuters",
        "goals": "Open a second one",
        "notes": "Closed in August",
    }
    assert (written["version"], written["empty"]) == (2, False)
    assert written["writtenBy"] == {"kind": "user", "id": owner.id, "name": "Robin Owner"}
    assert written["updatedAt"].endswith("Z")


@pytest.mark.parametrize("nothing", ["", None, " \n\t "])
def test_emptying_a_text(owner, nothing):
    write(owner, what="A cafe", brand={"colors": "Green", "voice": "Warm"})
    written = write(owner, what=nothing, brand={"colors": nothing})
    assert written["sections"] == BLANK | {"brand": {"colors": "", "fonts": "", "voice": "Warm"}}


def test_groups_merge_by_field_and_null_empties_one(owner):
    write(owner, place={"hours": "9 to 5", "address": "1 High St"}, brand={"voice": "Warm"})
    merged = write(owner, place={"contact": "hello@example.com", "hours": "8 to 4"}, brand={})
    assert merged["sections"]["place"] == {
        "hours": "8 to 4",
        "address": "1 High St",
        "contact": "hello@example.com",
    }
    assert merged["changed"] == ["place"]
    assert write(owner, place=None)["sections"] == BLANK | {"brand": BLANK["brand"] | {"voice": "Warm"}}


@pytest.mark.parametrize(
    ("typed", "saved"),
    [
        ("  A cafe \n", "A cafe"),
        ("one\r\ntwo\rthree\n\nfour", "one\ntwo\nthree\n\nfour"),
        ("Free\U000e0041\U000e0042 tea \u202efor\u202c all\u2066", "Free tea for all"),
        ("\u202e A cafe", "A cafe"),
        ("Café 喫茶店 مقهى 👩‍🍳", "Café 喫茶店 مقهى 👩‍🍳"),
        ("<b>'); -- {{x}} $1 %s \\u0000", "<b>'); -- {{x}} $1 %s \\u0000"),
        ("Ring Maria Lopez on 020 7946 0958", "Ring Maria Lopez on 020 7946 0958"),
    ],
)
def test_how_text_is_saved(owner, typed, saved):
    write(owner, what=typed)
    assert owner.get("/api/business")["sections"]["what"] == saved


def test_a_cap_counts_code_points_of_the_tidied_text(owner):
    full = {path: "🥐" * (cap - 2) + "\n!" for path, cap in CAPS.items()}
    typed = {path: " " + text.replace("\n", "\r\n") + "\n" for path, text in full.items()}
    assert write(owner, **nested(typed))["sections"] == nested(full)


def test_a_refused_write_names_every_fault_and_saves_nothing(owner):
    too_long = {path: "x" * (cap + 1) for path, cap in CAPS.items() if path != "what"}
    sections = nested(too_long | {"what": "A cafe", "prices": "Low", "brand.logo": "A leaf"})

    error = owner.put("/api/business", {"sections": sections}, expect=422)

    messages = {problem["field"].removeprefix("sections."): problem["message"] for problem in error["fields"]}
    assert messages.keys() == {*too_long, "prices", "brand.logo"}
    assert all(str(CAPS[path]) in messages[path].replace(",", "") for path in too_long)
    assert owner.get("/api/business")["version"] == 0


@pytest.mark.parametrize("sections", [{}, {"what": " A cafe\r\n"}, {"notes": None, "brand": None}], ids=str)
def test_a_write_that_changes_nothing_leaves_no_trace(owner, sections):
    before = write(owner, what="A cafe")
    assert write(owner.key(), **sections) == before | {"changed": [], "canConfirm": False}

    write(owner, goals="More tables")
    assert [event["sections"] for event in owner.events("business.update", 2)] == [["goals"], ["what"]]


def test_parallel_writes_all_survive_with_consecutive_versions(owner):
    key = owner.key()
    written = together(*[lambda path=path: write(key, **nested({path: path})) for path in CAPS])

    assert sorted(page["version"] for page in written) == list(range(1, len(CAPS) + 1))
    assert owner.get("/api/business")["sections"] == nested({path: path for path in CAPS})
    assert len(owner.events("business.update", len(CAPS))) == len(CAPS)


def test_the_etag_holds_until_anything_shown_changes(owner):
    key, tags = owner.key(), []
    for change in (
        lambda: None,
        lambda: write(key, what="A cafe"),
        lambda: owner.post("/api/business/confirm"),
        lambda: write(owner, what="A bakery"),
    ):
        change()
        fresh = key.send("GET", "/api/business", headers={"If-None-Match": ", ".join(tags) or '"none"'})
        assert fresh.status_code == 200
        tags.append(tag := fresh.headers["ETag"])
        for known in (tag, f'"other", W/{tag.removeprefix("W/")}', "*"):
            again = key.send("GET", "/api/business", headers={"If-None-Match": known})
            assert (again.status_code, again.content, again.headers["ETag"]) == (304, b"", tag)

    assert owner.send("GET", "/api/business", headers={"If-None-Match": tag}).status_code == 200
    owner.delete(f"/api/keys/{key.id}")
    key.get("/api/business", headers={"If-None-Match": tag}, expect=401)


def test_project_context(owner):
    page = write(owner, what="A cafe")
    project = owner.post("/api/projects", {"name": "The website"})["id"]

    assert owner.get(f"/api/projects/{project}/context") == {
        "project": {"id": project, "name": "The website"},
        "business": {"sections": page["sections"], "updatedAt": page["updatedAt"], "confirmed": True},
        "note": page["note"],
    }
    assert owner.get(f"/api/business?project={project}") == owner.get("/api/business")
