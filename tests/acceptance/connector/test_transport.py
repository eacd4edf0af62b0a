"""`/mcp` as HTTP."""

import pytest

from tests.harness.callers import Caller, together
from tests.harness.connecting import rpc, use
from tests.harness.stack import wait_until


@pytest.mark.parametrize("path", ["/mcp", "/mcp/"])
def test_both_spellings_answer_in_json_without_a_redirect_or_a_session(ai, path):
    reply = rpc(ai, "tools/list", path=path)
    assert (reply.status_code, reply.headers["Content-Type"]) == (200, "application/json")
    assert "Mcp-Session-Id" not in reply.headers


@pytest.mark.parametrize("method", ["GET", "DELETE"])
def test_there_is_no_stream_to_open_or_session_to_end(ai, method):
    reply = ai.send(method, "/mcp")
    assert (reply.status_code, reply.headers["Allow"]) == (405, "POST")


def test_a_subscription_is_refused_at_once(ai):
    meta = {
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {},
    }
    headers = {"MCP-Protocol-Version": "2026-07-28", "Mcp-Method": "subscriptions/listen"}
    params = {"notifications": {"toolsListChanged": True}, "_meta": meta}
    assert rpc(ai, "subscriptions/listen", params, headers=headers).json()["error"]["code"] == -32601


def test_a_foreign_origin_is_refused(ai):
    assert rpc(ai, "tools/list", headers={"Origin": ai.url}).status_code == 200
    for headers in (
        {"Origin": "https://other.example"},
        {"Origin": "null"},
        {"Origin": "http://other.example", "Host": "other.example"},
    ):
        assert rpc(ai, "tools/list", headers=headers).status_code == 403


def test_a_caller_without_a_good_token_is_told_where_to_sign_in(owner):
    metadata = f'resource_metadata="{owner.url}/.well-known/oauth-protected-resource/mcp"'
    for caller in (Caller(owner.url), owner, Caller(owner.url, token="sl_connector_wrong")):
        reply = rpc(caller, "tools/list")
        assert reply.status_code == 401
        assert metadata in reply.headers["WWW-Authenticate"]
        assert ("invalid_token" in reply.headers["WWW-Authenticate"]) == bool(caller.token)


@pytest.mark.parametrize("revision", ["2025-11-25", "2026-07-28", "1999-01-01"])
@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"{",
        b"[]",
        b"\xff",
        b"[" * 100_000,
        b'{"jsonrpc": "2.0", "id": 1, "method": "\\ud800"}',
        b" " * 3_000_000,
    ],
    ids=["empty", "cut", "batch", "bytes", "deep", "surrogate", "large"],
)
def test_what_is_not_a_request_is_a_client_error(ai, revision, body):
    headers = {"Content-Type": "application/json", "MCP-Protocol-Version": revision}
    assert ai.send("POST", "/mcp", data=body, headers=headers).status_code in (400, 413)


def test_an_unknown_tool_is_a_protocol_error(ai):
    assert rpc(ai, "tools/call", {"name": "confirm"}).json()["error"]["code"] == -32602


def test_callers_at_the_same_time_each_get_their_own_business(person):
    keys = {name: person.new_business(name).key() for name in ("North", "South")}
    names = [*keys] * 8
    results = together(*(lambda name=name: use(keys[name], "get_business_memory") for name in names))
    assert [result["business"] for result in results] == names


def test_nothing_that_a_client_sends_reaches_logs_or_metrics(stack, ai):
    word = "zanzibarquince"
    use(ai, "search_facts", query=word)
    use(ai, "add_fact", text=word, validUntil=word, refused=True)
    rpc(ai, word, {word: word})
    last = rpc(ai, "tools/call", {"name": word, "arguments": word}, headers={"MCP-Protocol-Version": word})
    wait_until(lambda: last.headers["X-Request-Id"] in stack.log_text(), "the log")
    metrics = ai.but(token=stack.operator_token).send("GET", "/metrics").text
    assert 'route="/mcp"' in metrics
    assert word not in stack.log_text() + metrics
