// Drives the connector with the official SDK, which checks each result against the tool's output schema.
import assert from "node:assert/strict";
import { type OAuthClientProvider, UnauthorizedError } from "@modelcontextprotocol/sdk/client/auth.js";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import type { OAuthClientInformationMixed, OAuthTokens } from "@modelcontextprotocol/sdk/shared/auth.js";

// Keeps what the SDK stores, and stands in for the member who presses Allow.
class Member implements OAuthClientProvider {
  // Nothing listens here: the code is read from the redirect's Location header.
  redirectUrl = "http://127.0.0.1/callback";
  clientMetadata = { client_name: "Scribe", redirect_uris: [this.redirectUrl] };
  client?: OAuthClientInformationMixed;
  saved?: OAuthTokens;
  verifier = "";
  code = "";

  clientInformation = () => this.client;
  saveClientInformation = (client: OAuthClientInformationMixed) => void (this.client = client);
  tokens = () => this.saved;
  saveTokens = (tokens: OAuthTokens) => void (this.saved = tokens);
  codeVerifier = () => this.verifier;
  saveCodeVerifier = (verifier: string) => void (this.verifier = verifier);

  async redirectToAuthorization(url: URL) {
    const reply = await fetch(url, {
      method: "POST",
      redirect: "manual",
      headers: { Cookie: process.env.MEMBER_COOKIE! },
      body: new URLSearchParams({ do: "allow", workspace: process.env.WORKSPACE!, access: "full", facts: "yes" }),
    });
    this.code = new URL(reply.headers.get("Location")!).searchParams.get("code")!;
  }
}

async function signIn(path: string) {
  const member = new Member();
  const url = new URL(path, process.env.SHOPLORE_URL);
  const newTransport = () => new StreamableHTTPClientTransport(url, { authProvider: member });
  const newClient = () => new Client({ name: "Scribe", version: "1" });

  const first = newTransport();
  await assert.rejects(newClient().connect(first), UnauthorizedError);
  await first.finishAuth(member.code);
  const client = newClient();
  await client.connect(newTransport());

  const uncalled = new Set((await client.listTools()).tools.map((tool) => tool.name));
  async function call(name: string, args: Record<string, unknown> = {}): Promise<any> {
    const result = await client.callTool({ name, arguments: args });
    assert.ok(!result.isError, JSON.stringify(result.content));
    uncalled.delete(name);
    return result.structuredContent;
  }
  return { member, client, call, uncalled };
}

const { member, client, call, uncalled } = await signIn("/mcp");
await call("update_business_memory", { sections: { what: "A corner cafe." } });
assert.equal((await call("get_business_memory")).sections.what, "A corner cafe.");
await call("get_project_context", { projectId: (await call("list_projects")).projects[0].id });
const { fact } = await call("add_fact", { text: "Oat milk costs 50 cents extra." });
assert.equal((await call("search_facts", { query: "oat milk" })).facts[0].id, fact.id);
assert.match((await call("get_context")).text, /Oat milk/);
assert.equal((await call("send_document", { name: "Prices", text: "- Tea: £2" })).status, "pending");
assert.match((await call("read_document")).text, /In no document/);
await call("note_system_read", { system: "The till" });
await call("propose_correction", { factId: fact.id, text: "Oat milk costs 60 cents extra." });
await call("retire_fact", { factId: fact.id });
await call("ask_owner", { text: "Do we open on public holidays?" });
assert.deepEqual([...uncalled], []);
assert.ok((await client.callTool({ name: "add_fact", arguments: {} })).isError);

// Each of five parallel calls gets a 401, and refreshes with the same refresh token.
member.saved!.access_token = "expired";
await Promise.all(Array.from({ length: 5 }, () => call("list_projects")));
await client.close();

const knowledge = await signIn("/mcp/knowledge");
const { results } = await knowledge.call("search", { query: "oat milk" });
assert.match((await knowledge.call("fetch", { id: results[0].id })).text, /50 cents/);
assert.deepEqual([...knowledge.uncalled], []);
await knowledge.client.close();
