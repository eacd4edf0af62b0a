import json
from datetime import UTC, date, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shoplore_fact_memory.text.readers import InterviewAnswer, Row, Skip, Unreadable, read
from tests.harness.samples import SAMPLES

TODAY = date(2027, 1, 15)


def load(*documents):
    return read("\n".join(map(json.dumps, documents)).encode(), today=TODAY)


def texts(contents):
    return [row.text for row in contents.rows]


def export(*facts, **fields):
    return {"format": "shoplore-memory", "version": 1, "business": {"id": "b1"}, "facts": facts, **fields}


def entity(name, *observations, kind="person"):
    return {"type": "entity", "name": name, "entityType": kind, "observations": observations}


def test_own_export_keeps_source_time_and_first_origin():
    sections = {"what": "A café", "goals": "", "brand": {"colors": "green", "fonts": ""}}
    contents = load(
        export(
            {"id": "f1", "text": "A", "source": "brief", "createdAt": "2026-08-01T12:00:00+02:00"},
            {"id": "f2", "text": "B", "status": "withdrawn"},
            {"id": "f3", "text": "C", "origin": {"business": "b0", "id": "f9"}, "validUntil": "2027-01-15"},
            {"id": "f4", "text": "D", "validUntil": "2027-01-14"},
            sections=sections,
            keep=["Earl Grey"],
        )
    )
    assert contents.rows == [
        Row(1, "A", origin="b1", id="f1", source="brief", created_at=datetime(2026, 8, 1, 10, tzinfo=UTC)),
        Row(3, "C", TODAY, origin="b0", id="f9"),
    ]
    assert contents.skipped == [Skip(2, "It was withdrawn."), Skip(4, "It has expired.")]
    assert (contents.format, contents.origin, contents.warnings) == ("shoplore", "b1", [])
    assert (contents.sections, contents.keep) == (sections, ["Earl Grey"])


def test_own_export_drops_what_cannot_be_stored_and_says_so():
    fact = {"id": "f\0", "text": "A", "source": "boss", "createdAt": "9999-01-01T00:00:00Z"}
    contents = load(export(fact, sections={"what": "a\0", "brand": {"voice": []}}, keep=[3, "Tea"]))
    assert contents.rows == [Row(1, "A")]
    assert (contents.sections, contents.keep, len(contents.warnings)) == ({}, ["Tea"], 2)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (json.dumps(export(version=4)), "newer version"),
        (json.dumps(export(version=None)), "lacks its version"),
        ('{"name": "package", "version": 1}', "shape"),
        ("[1, 2, 3]", "shape"),
        ('{"facts": [{"title": "A"}]}', "shape"),
        ('{"facts": ["A",\n]}', "line 2"),
        ('// mine\n{"facts": ["A"]}', "line 1"),
        ("{'results': []}", "damaged"),
        ("[" * 100_000, "nested too deeply"),
        ('{"a":' * 100_000, "nested too deeply"),
        ('{"a": ' + "9" * 5000 + "}", "number too long"),
    ],
    ids=lambda value: value[:24],
)
def test_refusals(data, cause):
    with pytest.raises(Unreadable, match=cause):
        read(data.encode(), today=TODAY)


@pytest.mark.parametrize("wrap", [lambda results: results, lambda results: {"results": results}])
def test_json_cut_anywhere_is_an_error(wrap):
    whole = json.dumps(wrap(json.loads((SAMPLES / "mem0.json").read_bytes())["results"]), indent=1).encode()
    for length in range(1, len(whole)):
        with pytest.raises(Unreadable, match="cut off"):
            read(whole[:length], today=TODAY)


def test_json_lines_cut_in_the_last_line_is_an_error():
    with pytest.raises(Unreadable, match="line 3"):
        read((SAMPLES / "mcp-memory.jsonl").read_bytes()[:-9], today=TODAY)


@pytest.mark.parametrize(
    "documents",
    [
        [["A", "B"]],
        [{"Facts": [{"Text": "A"}, "B"]}],
        [{"memories": [{"content": "A"}, {"fact": "B", "status": "Active"}]}],
        [{"text": "A"}, {"text": "B"}],
    ],
)
def test_other_shapes(documents):
    assert texts(load(*documents)) == ["A", "B"]


def test_each_bad_row_is_reported_by_its_place():
    bad = [None, {"text": 5}, " ", "x" * 2001, "a\0", "\ud800", {"text": "A", "validUntil": "soon"}]
    contents = load({"facts": [*bad, {"text": "A", "status": "draft"}, "x" * 2000]})
    assert [skip.row for skip in contents.skipped] == [1, 2, 3, 4, 5, 6, 7, 8]
    assert [row.number for row in contents.rows] == [9]


def test_notes_are_passed_on_within_bounds():
    assert load({"facts": [], "notes": "Partial."}).notes == ["Partial."]
    many = load({"facts": [], "notes": ["Partial."] * 21})
    assert (len(many.notes), len(many.warnings)) == (20, 1)


@pytest.mark.parametrize(("length", "warnings"), [(19, 0), (20, 1), (100, 1), (1000, 1)])
def test_mem0_warns_at_its_page_sizes(length, warnings):
    memories = [{"memory": "A", "expiration_date": "2026-01-01"}] + [{"memory": "B"}] * (length - 1)
    contents = load({"results": memories, "relations": []})
    assert (contents.format, len(contents.rows), len(contents.warnings)) == ("mem0", length - 1, warnings)


def test_mem0_warns_of_a_next_page():
    assert "one page" in load({"results": [{"memory": "A"}], "next": "?page=2"}).warnings[0]


def test_graph_gives_observations_and_relations_with_their_people():
    entities = [
        entity(
            "Shop", "priya raman will lock up", "We will close\u2028early", "请找王芳订货", kind="business"
        ),
        entity("Priya_Raman", "Counts stock"),
        entity("Will", kind="Person"),
        entity("王芳"),
    ]
    relation = {"type": "relation", "from": "Will", "to": "Shop", "relationType": "works_at"}
    lines = "\n".join(json.dumps(record, ensure_ascii=False) for record in [*entities, relation])
    contents = read(lines.encode(), today=TODAY)
    assert [(row.number, row.text, row.names) for row in contents.rows] == [
        (1, "Shop: priya raman will lock up", ("priya raman",)),
        (1, "Shop: We will close\u2028early", ()),
        (1, "Shop: 请找王芳订货", ("王芳",)),
        (2, "Priya_Raman: Counts stock", ("Priya_Raman",)),
        (5, "Will works at Shop", ("Will",)),
    ]
    assert [skip.row for skip in contents.skipped] == [3, 4]
    assert load({"entities": entities, "relations": [relation]}) == contents


KEYS = st.sampled_from(
    [
        *[
            "facts",
            "results",
            "text",
            "memory",
            "status",
            "validUntil",
            "createdAt",
            "origin",
            "business",
            "id",
        ],
        *[
            "sections",
            "keep",
            "notes",
            "source",
            "entities",
            "relations",
            "observations",
            "name",
            "from",
            "to",
        ],
        *["relationType", "entityType"],
    ]
)
VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.sampled_from(["A", "person", "\0", "\ud800"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=8,
)
OBJECTS = st.dictionaries(KEYS, VALUES, max_size=6)


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(OBJECTS, st.lists(OBJECTS, max_size=3))
def test_fields_of_any_type_lose_no_row(fields, facts):
    contents = load({**fields, **export(*facts)})
    numbers = [row.number for row in contents.rows] + [skip.row for skip in contents.skipped]
    assert sorted(numbers) == list(range(1, len(facts) + 1))
    assert load(entity("A", "B"), *facts).rows[0].text == "A: B"


def test_a_memory_that_mem0_has_replaced_is_skipped():
    memories = [
        {"memory": "We open at 8.", "replaced_by": "m2"},
        {"memory": "We open at 9.", "replaced_by": None},
    ]
    contents = read(json.dumps({"results": memories}).encode(), today=TODAY)

    assert [row.text for row in contents.rows] == ["We open at 9."]
    assert contents.skipped == [Skip(1, "It was replaced by a newer memory.")]


def test_an_export_brings_its_interview_brief_contacts_and_visibility():
    export = {
        "format": "shoplore-memory",
        "version": 1,
        "interview": {
            "answers": [{"key": "why", "question": "Why?", "text": "Bread.", "visibility": "team"}]
        },
        "brief": {"text": "Cash only", "visibility": "everyone?"},
        "contacts": [{"name": "The mill"}],
        "facts": [{"text": "Sale on", "visibility": "public", "validFrom": "2027-03-01"}],
    }
    contents = read(json.dumps(export).encode(), today=TODAY)

    assert contents.interview == [InterviewAnswer("why", "Why?", "Bread.", "team")]
    assert (contents.brief, contents.brief_visibility) == ("Cash only", "owners")
    assert contents.contacts == [{"name": "The mill"}]
    assert contents.rows == [Row(1, "Sale on", visibility="public", valid_from=date(2027, 3, 1))]
