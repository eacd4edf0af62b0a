"""History, restoring, `baseVersion` and erasing."""

from tests.harness.business import write
from tests.harness.callers import together

HISTORY = "/api/business?view=history"


def based_on(version, **sections):
    return {"sections": sections, "baseVersion": version}


def test_history_is_newest_first_with_the_writer_and_the_sections(owner):
    key = owner.key()
    first, second = write(owner, what="A cafe"), write(key, offer="Tea", brand={"voice": "Warm"})

    history = owner.get(HISTORY)

    assert "instruction" in history["note"]
    for listed, written in zip(history["versions"], [second, first], strict=True):
        assert all(
            listed[n] == written[n] for n in ("version", "updatedAt", "writtenBy", "changed", "sections")
        )
    assert second["writtenBy"] == {"kind": "key", "id": key.id, "name": "A key"}


def test_history_comes_fifty_at_a_time_and_keeps_everything(owner):
    for number in range(1, 53):
        write(owner, notes=f"Note {number}")

    first = owner.get(HISTORY)
    write(owner, notes="Written between the pages")
    rest = owner.get(HISTORY, params={"cursor": first["nextCursor"]})

    assert [past["version"] for past in first["versions"]] == list(range(52, 2, -1))
    assert [past["sections"]["notes"] for past in rest["versions"]] == ["Note 2", "Note 1"]
    assert rest["nextCursor"] is None


def test_restoring_is_an_ordinary_write_of_the_old_text(owner):
    key = owner.key()
    old = write(owner, what="A cafe", brand={"voice": "Warm"})
    write(owner, what="A bar", brand={"colors": "Red"}, notes="Loud")

    restored = key.post("/api/business/restore", {"version": 1})

    assert restored["sections"] == old["sections"]
    assert (restored["version"], restored["changed"]) == (3, ["what", "brand", "notes"])
    assert (restored["confirmed"], restored["writtenBy"]["id"]) == (False, key.id)
    assert owner.events("business.update", 3)[0]["sections"] == restored["changed"]
    assert key.post("/api/business/restore", {"version": 1}) == restored | {"changed": []}


def test_a_version_that_never_was_cannot_be_restored(owner):
    write(owner, what="A cafe")
    owner.post("/api/business/restore", {"version": 2}, expect=404)
    owner.post("/api/business/restore", {"version": 10**30}, expect=422)


def test_a_base_version_refuses_only_what_has_changed_since(owner):
    write(owner, what="A cafe", offer="Tea")
    write(owner, offer="Tea and cake")

    error = owner.put("/api/business", based_on(1, offer="Coffee", goals="Grow"), expect=409)
    assert error["code"] == "conflict"
    assert [problem["field"] for problem in error["fields"]] == ["sections.offer"]
    assert owner.get("/api/business")["version"] == 2

    assert owner.put("/api/business", based_on(1, what="A tearoom"))["changed"] == ["what"]
    assert owner.put("/api/business", based_on(1, offer="Tea and cake", goals="Grow"))["changed"] == ["goals"]


def test_base_version_zero_is_the_blank_page(owner):
    owner.put("/api/business", based_on(0, what="A cafe"))
    owner.put("/api/business", based_on(0, what="A bar"), expect=409)
    owner.put("/api/business", based_on(0, offer="Tea"))


def test_a_base_version_that_never_was_is_refused(owner):
    write(owner, what="A cafe")
    owner.put("/api/business", based_on(7, what="A bar"), expect=409)


def test_of_parallel_writes_from_one_base_one_wins(owner):
    def writing(text):
        return lambda: owner.send("PUT", "/api/business", based_on(0, what=text)).status_code

    assert sorted(together(*map(writing, "abcdef"))) == [200, 409, 409, 409, 409, 409]


def test_erasing_a_version_takes_its_text_and_leaves_its_line(owner):
    pasted = write(owner, notes="The till code is hunter2")
    write(owner, notes="Ask for the till code")

    owner.delete("/api/business/versions/1", expect=204)

    line = owner.get(HISTORY)["versions"][1]
    assert all(line[name] == pasted[name] for name in ("version", "updatedAt", "writtenBy", "changed"))
    assert line["erased"]
    assert "hunter2" not in owner.send("GET", HISTORY).text
    owner.post("/api/business/restore", {"version": 1}, expect=409)
    owner.put("/api/business", based_on(1, notes="Anything"), expect=409)
    owner.delete("/api/business/versions/1", expect=204)


def test_the_version_that_apps_read_is_erased_only_once_a_later_one_is_confirmed(owner):
    write(owner, notes="The till code is hunter2")
    write(owner.key(), notes="Ask for the till code")

    owner.delete("/api/business/versions/1", expect=409)
    assert not owner.get("/api/business?view=confirmed")["empty"]

    owner.post("/api/business/confirm")
    owner.delete("/api/business/versions/1", expect=204)
    assert "hunter2" not in owner.send("GET", HISTORY).text


def test_only_a_past_version_can_be_erased(owner):
    write(owner, what="A cafe")
    owner.delete("/api/business/versions/1", expect=409)
    for version, status in [("2", 404), ("0", 404), ("-1", 422), ("one", 422), ("9" * 30, 422)]:
        owner.delete(f"/api/business/versions/{version}", expect=status)
    assert owner.get("/api/business")["sections"]["what"] == "A cafe"
