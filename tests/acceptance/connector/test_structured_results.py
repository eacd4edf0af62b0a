"""Each result is also structured content, and its tool's output schema describes all of it."""

import json

from jsonschema import validate

from tests.harness.connecting import connect, rpc, tools_of
from tests.harness.facts import approve


def closed(schema):
    """The schema, refusing undeclared keys. The published one allows them, so that results can grow."""
    if "items" in schema:
        return schema | {"items": closed(schema["items"])}
    if "properties" not in schema:
        return schema
    properties = {name: closed(each) for name, each in schema["properties"].items()}
    return schema | {"properties": properties, "additionalProperties": False}


def test_every_result_matches_its_schema_and_its_text(owner):
    connector = connect(owner)
    tools, called = tools_of(connector), set()

    def call(name, /, **arguments):
        result = rpc(connector, "tools/call", {"name": name, "arguments": arguments}).json()["result"]
        assert result["structuredContent"] == json.loads(result["content"][0]["text"])
        validate(result["structuredContent"], closed(tools[name]["outputSchema"]))
        called.add(name)
        return result["structuredContent"]

    project = owner.post("/api/projects", {"name": "Site"})
    for offer in ("", "A haircut costs $30."):
        call("update_business_memory", sections={"offer": offer})
        call("get_business_memory")
        call("get_business_memory", history=True)
        call("get_project_context", projectId=project["id"])
    call("list_projects")
    old = call("add_fact", text="A haircut costs $30.")["fact"]
    call("add_fact", text="A haircut costs $30.", validUntil="2999-01-01")
    call("add_fact", text="A haircut costs $35.")
    call("add_fact", text="A haircut costs $40.", replaces=old["id"], validFrom="2998-01-01")
    call("search_facts", query="haircut")
    call("search_facts", query="zzzz")
    call("get_context")
    sent = call("send_document", name="Prices", text="## Cuts\n- A shave costs $12.\n- A wash costs $8.")
    approve(owner, sent)
    call("read_document")
    call("read_document", documentId=sent["documentId"])
    assert call("search_facts", query="shave")["passages"]
    call("note_system_read", system="The till")
    call("propose_correction", factId=old["id"], text="A haircut costs $31.")
    call("retire_fact", factId=old["id"])
    call("ask_owner", text="Do we shave?")
    assert called == tools.keys()


def test_an_error_has_no_structured_content(ai):
    result = rpc(ai, "tools/call", {"name": "add_fact"}).json()["result"]
    assert result["isError"]
    assert "structuredContent" not in result
