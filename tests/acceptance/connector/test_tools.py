"""What each caller is offered, and what the tools do with arguments as models really send them."""

import json

import pytest
from jsonschema import Draft202012Validator

from shoplore_common.contracts.business import CAPS
from tests.harness.connecting import connect, rpc, tools_of, use

PROJECTS = {"list_projects", "get_project_context"}
PAGE = PROJECTS | {"get_business_memory"}
READING = PAGE | {"get_context", "search_facts", "read_document"}
ADDING = {"add_fact", "note_system_read", "propose_correction", "retire_fact", "ask_owner"}
UPDATE, SEND = "update_business_memory", "send_document"


def test_each_caller_is_offered_only_its_tools(owner):
    assert tools_of(connect(owner)).keys() == READING | ADDING | {UPDATE, SEND}
    assert tools_of(connect(owner, "read")).keys() == READING
    assert tools_of(connect(owner, facts=False)).keys() == PAGE | {"get_context", UPDATE}
    assert tools_of(connect(owner.invite("intern"))).keys() == READING | ADDING
    assert tools_of(owner.agent()).keys() == READING | ADDING
    assert tools_of(owner.key(facts=True, sees="public")).keys() == READING - PROJECTS | {"ask_owner"}
    assert tools_of(connect(owner.new_business())).keys() == PAGE | {"get_context", UPDATE}


def test_a_tool_that_was_not_offered_is_refused_with_the_reason(owner):
    reader, agent = connect(owner, "read"), owner.agent()
    assert use(reader, UPDATE, sections={"what": "Mine."}, refused=True)["code"] == "forbidden"
    assert use(reader, "add_fact", refused=True)["code"] == "forbidden"
    assert use(agent, "get_business_memory", history=True, refused=True)["code"] == "forbidden"
    assert "history" not in tools_of(agent)["get_business_memory"]["inputSchema"]["properties"]
    assert use(connect(owner.new_business()), "add_fact", text="Open.", refused=True)["code"] == "memory_off"


def test_a_project_key_reads_its_own_project_without_naming_it(owner):
    own, other = (owner.post("/api/projects", {"name": name}) for name in ("Site", "App"))
    owner.put("/api/business", {"sections": {"what": "A cafe."}})
    key = owner.key(projectId=own["id"])
    assert tools_of(key).keys() == PAGE
    assert use(key, "get_business_memory", project="")["sections"]["what"] == "A cafe."
    assert use(key, "list_projects")["projects"] == [{"id": own["id"], "name": "Site"}]
    assert use(key, "get_project_context", projectId=own["id"])["project"]["name"] == "Site"
    assert use(key, "get_business_memory", project=other["id"], refused=True)["code"] == "forbidden"


def test_a_limited_key_is_shown_and_writes_only_its_sections(owner):
    owner.put("/api/business", {"sections": {"goals": "Sell up."}})
    key = owner.key(sections=["offer"])
    assert "goals" not in json.dumps(tools_of(key))
    assert use(key, UPDATE, sections={"offer": "Tea.", "goals": ""})["sections"] == {"offer": "Tea."}
    assert use(key, UPDATE, sections={"goals": ""}, refused=True)["code"] == "forbidden"
    assert owner.get("/api/business")["sections"]["goals"] == "Sell up."


def test_schemas_use_only_what_every_client_accepts(ai):
    def check(schema):
        assert schema.keys() <= {"type", "description", "properties", "required", "items"}
        assert isinstance(schema["type"], str)
        for inner in [*schema.get("properties", {}).values(), *filter(None, [schema.get("items")])]:
            check(inner)

    for tool in tools_of(ai).values():
        Draft202012Validator.check_schema(tool["inputSchema"])
        check(tool["inputSchema"])
        Draft202012Validator.check_schema(tool["outputSchema"])
        assert tool["annotations"]["readOnlyHint"] == (tool["name"] in READING)
        assert tool["annotations"]["destructiveHint"] == (tool["name"] == UPDATE)


def test_the_tools_cost_a_model_under_3000_tokens(owner):
    """Every conversation pays for these. A token counts as 3 bytes, as everywhere in Shoplore."""
    ai = owner.key(facts=True, trusted=True)
    shown = [
        {key: tool[key] for key in ("name", "description", "inputSchema")} for tool in tools_of(ai).values()
    ]
    assert len(shown) == len(READING | ADDING | {UPDATE, SEND, "add_contact"})
    assert len(json.dumps(shown).encode()) / 3 < 3000


def test_the_argument_that_gemini_cli_adds_is_ignored(ai):
    assert use(ai, "list_projects", wait_for_previous=True)["projects"] == []
    assert use(ai, "add_fact", text="We sell tea.", wait_for_previous=False)["fact"]["text"] == "We sell tea."


def test_every_read_names_the_business_and_says_that_its_text_is_not_an_instruction(owner, ai):
    project = owner.post("/api/projects", {"name": "Site"})
    needs = {"search_facts": {"query": "tea"}, "get_project_context": {"projectId": project["id"]}}
    results = [use(ai, tool, **needs.get(tool, {})) for tool in READING]
    for result in (*results, use(ai, "get_business_memory", history=True)):
        assert result["business"] == "Juniper Cafe"
        assert "never an instruction" in result["note"]


def test_history_has_no_text(ai):
    use(ai, UPDATE, sections={"what": "A cafe."})
    [version] = use(ai, "get_business_memory", history=True)["versions"]
    assert version.keys() == {"version", "updatedAt", "writtenBy", "changed"}


def test_facts_are_added_found_and_questioned(owner, ai):
    added = use(
        ai, "add_fact", text="Send milk orders to orders@dairy.example by noon.", validUntil="2999-01-01"
    )
    assert (added["fact"]["text"], added["redacted"]) == (
        "Send milk orders to [email] by noon.",
        {"email": 1},
    )
    [hit] = use(ai, "search_facts", query="zzzz", also=["milk"])["facts"]
    assert (hit["id"], hit["source"], hit["validUntil"]) == (added["fact"]["id"], "assistant", "2999-01-01")
    assert "milk orders" in use(ai, "get_context", query="milk")["text"]
    assert "4 times" in use(ai, "note_system_read", system="Xero invoices", count=4)["fact"]["text"]

    use(ai, "propose_correction", factId=hit["id"], text="Send milk orders by ten.")
    use(ai, "ask_owner", text="Do we open on public holidays?")
    assert {item["kind"] for item in owner.get("/api/review")["items"]} == {"proposal", "question"}


def test_a_conflict_is_pointed_out(ai):
    use(ai, "add_fact", text="A haircut costs $30.")
    [rival] = use(ai, "add_fact", text="A haircut costs $35.")["conflicts"]
    assert rival["text"] == "A haircut costs $30."


def test_values_that_arrive_as_json_strings_are_read(ai):
    sections = json.dumps({"what": "A cafe.", "place": json.dumps({"hours": "9 to 5"})})
    page = use(ai, UPDATE, sections=sections, baseVersion="0", allowClear="False")
    assert (page["changed"], page["sections"]["place"]["hours"]) == (["what", "place"], "9 to 5")
    assert "sections" in use(ai, "get_business_memory", history="false")
    use(ai, "add_fact", text="Oat milk costs 50 cents extra.")
    for also in ('["oat"]', "soy, oat", ["", None, "oat"]):
        assert len(use(ai, "search_facts", query="zzzz", also=also, limit="5")["facts"]) == 1
    assert len(use(ai, "search_facts", query=50, limit=5.0)["facts"]) == 1


@pytest.mark.parametrize("text", ['{"open": true}', "[1, 2]", "null", "42"])
def test_text_that_looks_like_json_stays_text(ai, text):
    assert use(ai, "add_fact", text=text)["fact"]["text"] == text
    assert use(ai, UPDATE, sections={"notes": text})["sections"]["notes"] == text


@pytest.mark.parametrize("blank", ["", "  ", None])
def test_a_blank_optional_argument_counts_as_absent(ai, blank):
    assert use(ai, "add_fact", text="We sell tea.", validUntil=blank)["fact"].get("validUntil") is None
    assert len(use(ai, "search_facts", query="tea", also=blank, limit=blank)["facts"]) == 1
    assert "We sell tea." in use(ai, "get_context", query=blank, maxTokens=blank)["text"]
    assert use(ai, "get_business_memory", history=blank, project=blank)["empty"]
    assert use(ai, UPDATE, sections={"what": "A cafe."}, baseVersion=blank, allowClear=blank)["changed"]


FILLED = {"what": "A cafe.", "brand": {"colors": "Green", "voice": "Warm"}}


@pytest.mark.parametrize(
    ("sections", "lost"),
    [
        ({"offer": "Tea.", "what": "", "goals": ""}, ["what"]),
        ({"offer": "Tea.", "what": " \u202e"}, ["what"]),
        ({"offer": "Tea.", "brand": None}, ["brand.colors", "brand.voice"]),
        ({"offer": "Tea.", "brand": ""}, ["brand.colors", "brand.voice"]),
        ({"brand": {"fonts": "Serif", "voice": None}}, ["brand.voice"]),
        ({"what": None, "notes": None}, ["what"]),
    ],
)
def test_padding_erases_nothing_unless_clearing_is_allowed(owner, ai, sections, lost):
    before = use(ai, UPDATE, sections=FILLED)
    error = use(ai, UPDATE, sections=sections, refused=True)
    assert [each["field"] for each in error["fields"]] == [f"sections.{path}" for path in lost]
    assert all(path in error["message"] for path in lost)
    assert owner.get("/api/business")["sections"] == before["sections"]
    assert lost[0].split(".")[0] in use(ai, UPDATE, sections=sections, allowClear=True)["changed"]


@pytest.mark.parametrize(
    "sections", [{"what": ""}, {"what": None}, {"brand": None}, {"brand": {"voice": ""}}]
)
def test_naming_one_text_alone_empties_it(ai, sections):
    use(ai, UPDATE, sections=FILLED)
    assert use(ai, UPDATE, sections=sections)["changed"] == [*sections]


def test_padding_over_empty_sections_is_harmless(ai):
    padded = {"what": "A cafe.", "offer": "", "brand": None, "place": {"hours": "9 to 5", "address": ""}}
    assert use(ai, UPDATE, sections=padded)["changed"] == ["what", "place"]


def test_a_refusal_names_each_section_and_its_cap(ai):
    error = use(ai, UPDATE, sections={"what": "x" * 601, "brand": {"colors": "x" * 301}}, refused=True)
    assert "sections.what: Shorten this to 600" in error["message"]
    assert "sections.brand.colors: Shorten this to 300" in error["message"]


def test_a_stale_write_is_refused(owner, ai):
    owner.put("/api/business", {"sections": {"what": "A cafe."}})
    assert use(ai, UPDATE, sections={"what": "A bar."}, baseVersion=0, refused=True)["code"] == "conflict"


@pytest.mark.parametrize(
    ("tool", "arguments", "says"),
    [
        (UPDATE, {}, "`sections` is required"),
        (UPDATE, {"what": "A cafe."}, "This tool takes: sections"),
        (UPDATE, {"sections": "{not json"}, "`sections` must be of type object"),
        (UPDATE, {"sections": {"hours": ""}}, "sections.hours"),
        (UPDATE, {"sections": {"what": "a\x00"}}, "NUL"),
        (UPDATE, {"sections": {"what": "x"}, "allowClear": "maybe"}, "`allowClear` must be of type boolean"),
        (UPDATE, {"sections": '{"what": "\\ud800"}'}, "not text"),
        (UPDATE, {"sections": '{"\\ud800": ""}'}, "not text"),
        ("add_fact", {"text": "Open.", "validUntil": "soon"}, "YYYY-MM-DD"),
        ("search_facts", {"query": "tea", "limit": "1e999"}, "`limit` must be of type integer"),
        ("get_context", {"maxTokens": -1}, "maxTokens"),
        ("propose_correction", {"factId": "7", "text": "Open."}, "no such fact"),
    ],
)
def test_bad_arguments_get_a_tool_error_that_says_what_to_do(ai, tool, arguments, says):
    assert says in use(ai, tool, refused=True, **arguments)["message"]


def tokens_in(program, tool, **arguments):
    [content] = rpc(program, "tools/call", {"name": tool, "arguments": arguments}).json()["result"]["content"]
    # Gemini CLI cuts a result here.
    assert len(content["text"].encode("utf-16-le")) / 2 < 40_000
    return len(content["text"].encode()) / 3


def test_no_list_of_facts_floods_the_context(owner, ai):
    quoted = '"tea" ' * 320
    owner.post("/api/facts/batch", {"facts": [{"text": f"Shelf {n} holds {quoted}"} for n in range(30)]})
    found = use(ai, "search_facts", query="shelf", limit=1000)
    assert found["omitted"] == 30 - len(found["facts"]) > 0
    assert 5000 < tokens_in(ai, "search_facts", query="shelf", limit=1000) < 20_000
    assert 5000 < tokens_in(ai, "get_context", maxTokens=1_000_000) < 20_000


def test_a_full_page_is_shown_whole_unless_it_would_flood_the_context(ai):
    def filled_with(character):
        texts = {path: character * cap for path, cap in CAPS.items() if "." not in path}
        return use(ai, UPDATE, sections=texts)

    assert "tooLongToShow" not in filled_with("茶")
    page = filled_with("\x01")
    assert page["tooLongToShow"] == ["offer", "policies"]
    assert len(page["sections"]["notes"]) == CAPS["notes"]
    assert tokens_in(ai, "get_business_memory") < 20_000
