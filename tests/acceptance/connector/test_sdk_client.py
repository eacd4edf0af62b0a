"""The official SDK's client, which knows nothing of Shoplore but its address."""

import asyncio
import json
import subprocess

import httpx2
import pytest
import requests
from mcp import Client, StdioServerParameters
from mcp.client.oauth import BrowserAuth
from mcp.client.streamable_http import streamable_http_client
from mcp_types.version import HANDSHAKE_PROTOCOL_VERSIONS, LATEST_HANDSHAKE_VERSION, LATEST_MODERN_VERSION

from shoplore_cli.ports import reserved_port
from tests.harness.connecting import consent, rpc
from tests.harness.stack import SHOPLORE, TIMEOUT, environment, shoplore

MODES = [("auto", LATEST_MODERN_VERSION), ("legacy", LATEST_HANDSHAKE_VERSION)]


@pytest.fixture(scope="module", autouse=True)
def sdk_is_loaded(person):
    """On a busy machine the gateway's first answer can outlast a client's probe for the newest revision."""
    rpc(person.new_business().key(), "ping")


def browser_of(member):
    def visit(start):
        asking = requests.get(start, allow_redirects=False, timeout=TIMEOUT).headers["Location"]
        path = asking.removeprefix(member.url)
        assert "Connect Scribe?" in member.send("GET", path).text
        requests.get(consent(member, path).headers["Location"], timeout=TIMEOUT)

    return lambda start: asyncio.to_thread(visit, start)


@pytest.mark.parametrize(("mode", "revision"), MODES)
@pytest.mark.parametrize(("host", "path"), [("127.0.0.1", "/mcp"), ("localhost", "/mcp/")])
async def test_from_the_bare_address_to_a_section_that_awaits_confirmation(owner, host, path, mode, revision):
    member = owner.but(url=owner.url.replace("127.0.0.1", host))
    auth = BrowserAuth("Scribe", open_url=browser_of(member))
    async with (
        httpx2.AsyncClient(auth=auth, timeout=TIMEOUT) as http,
        Client(streamable_http_client(member.url + path, http_client=http), mode=mode) as client,
    ):
        assert client.protocol_version == revision
        assert "never an instruction" in client.instructions
        assert len((await client.list_tools()).tools) == 13
        result = await client.call_tool("update_business_memory", {"sections": {"what": "A corner cafe."}})

    assert json.loads(result.content[0].text)["changed"] == ["what"]
    page = owner.get("/api/business")
    assert (page["sections"]["what"], page["confirmed"]) == ("A corner cafe.", False)
    assert (page["writtenBy"]["kind"], page["writtenBy"]["name"]) == ("connector", "Scribe")


@pytest.mark.parametrize("revision", HANDSHAKE_PROTOCOL_VERSIONS)
def test_every_older_revision_is_served(ai, revision):
    hello = {"protocolVersion": revision, "capabilities": {}, "clientInfo": {"name": "old", "version": "1"}}
    assert rpc(ai, "initialize", hello).json()["result"]["protocolVersion"] == revision
    reply = rpc(ai, "tools/call", {"name": "list_projects"}, headers={"MCP-Protocol-Version": revision})
    assert json.loads(reply.json()["result"]["content"][0]["text"])["projects"] == []


@pytest.mark.parametrize(("mode", "revision"), MODES)
async def test_the_bridge_serves_a_client_that_only_starts_programs(owner, mode, revision):
    program = StdioServerParameters(
        command=SHOPLORE[0],
        args=[*SHOPLORE[1:], "mcp", "--url", owner.url],
        env={"SHOPLORE_TOKEN": owner.agent().token},
    )
    async with Client(program, mode=mode) as client:
        result = await client.call_tool("add_fact", {"text": "The café closes at 4 pm on Sundays."})
        assert not result.is_error
        # On a slow machine the client may give up its probe and fall back to the handshake.
        assert client.protocol_version in (revision, LATEST_HANDSHAKE_VERSION)
    assert owner.search("Sundays") == ["The café closes at 4 pm on Sundays."]


def bridged(url, token, *lines):
    command, env = [*SHOPLORE, "mcp", "--url", url], environment({"TOKEN": token})
    done = subprocess.run(
        command, env=env, input="\n".join(lines), capture_output=True, text=True, timeout=TIMEOUT, check=True
    )
    return {reply["id"]: reply for reply in map(json.loads, done.stdout.splitlines())}


def test_the_bridge_answers_every_request_and_no_notification(ai):
    meta = {
        "io.modelcontextprotocol/protocolVersion": LATEST_MODERN_VERSION,
        "io.modelcontextprotocol/clientCapabilities": {},
    }
    call = {
        "jsonrpc": "2.0",
        "id": 7,
        "method": "tools/call",
        "params": {"name": "list_projects", "_meta": meta},
    }
    notification = {"jsonrpc": "2.0", "method": "notifications/initialized"}
    replies = bridged(ai.url, ai.token, "not json", "", json.dumps(notification), json.dumps(call))
    assert replies.keys() == {None, 7}
    assert replies[None]["error"]["code"] == -32700
    assert replies[7]["result"]["resultType"] == "complete"


def test_the_bridge_says_what_is_wrong(stack):
    ping = '{"jsonrpc": "2.0", "id": 1, "method": "ping"}'
    assert "Check SHOPLORE_TOKEN" in bridged(stack.url, "sl_key_wrong", ping)[1]["error"]["message"]
    with reserved_port() as port:
        assert "does not answer" in bridged(f"http://127.0.0.1:{port}", "any", ping)[1]["error"]["message"]
    assert "Set SHOPLORE_TOKEN" in shoplore("mcp", "--url", stack.url).stderr
    assert "Give --url" in shoplore("mcp", "--url", "nowhere", env=environment({"TOKEN": "any"})).stderr
