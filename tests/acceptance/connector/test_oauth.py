"""Discovery, registration, consent and tokens, over HTTP."""

import html
import re
import socket
from urllib.parse import parse_qs, urlsplit

import pytest

from tests.harness.callers import Caller, sign_up
from tests.harness.connecting import CALLBACK, App, answer_in, connect, consent, rpc

SITE = "https://assistant.example/callback"


def error_of(reply):
    assert reply.status_code == 400, reply.text
    return reply.json()["error"]


def test_the_documents_lead_from_the_resource_to_every_route(stack):
    anyone = Caller(stack.url)
    for path in ("", "/mcp", "/mcp/"):
        resource = anyone.get(f"/.well-known/oauth-protected-resource{path}")
        assert (resource["resource"], resource["authorization_servers"]) == (stack.url + path, [stack.url])
    server = anyone.get("/.well-known/oauth-authorization-server", headers={"Host": "other.example"})
    assert server["issuer"] == stack.url
    assert server["code_challenge_methods_supported"] == ["S256"]
    assert server["token_endpoint_auth_methods_supported"] == ["none"]
    assert server["authorization_response_iss_parameter_supported"]
    for route in ("token", "registration", "revocation"):
        preflight = anyone.send("OPTIONS", server[f"{route}_endpoint"].removeprefix(stack.url))
        assert (preflight.status_code, preflight.headers["Access-Control-Allow-Origin"]) == (204, "*")


def test_registration_answers_with_what_it_registered(stack):
    asked = {
        "client_name": " An\n\u202eAI ",
        "redirect_uris": [SITE],
        "token_endpoint_auth_method": "client_secret_post",
        "logo_uri": None,
    }
    client = Caller(stack.url).post("/oauth/register", asked, expect=201)
    assert (client["client_name"], client["token_endpoint_auth_method"]) == ("An AI", "none")
    assert "client_secret" not in client


@pytest.mark.parametrize(
    ("metadata", "error"),
    [
        ({}, "invalid_redirect_uri"),
        ({"redirect_uris": ["http://assistant.example/callback"]}, "invalid_redirect_uri"),
        ({"redirect_uris": [SITE] * 11}, "invalid_redirect_uri"),
        ({"redirect_uris": [SITE], "client_name": "a\x00"}, "invalid_client_metadata"),
        ({"redirect_uris": [SITE], "client_name": "\ud800"}, "invalid_client_metadata"),
        ([], "invalid_client_metadata"),
    ],
)
def test_bad_metadata_is_refused(stack, metadata, error):
    assert error_of(Caller(stack.url).send("POST", "/oauth/register", metadata)) == error


def test_an_oversized_body_is_refused_with_the_limit(stack):
    reply = Caller(stack.url).send("POST", "/oauth/register", {"client_name": "x" * 40_000})
    assert (reply.status_code, reply.json()["error_description"]) == (413, "That is more than 32 KiB.")


def test_a_person_signs_in_first_and_comes_back_to_the_same_request(app):
    there = urlsplit(Caller(app.url).send("GET", app.asking()).headers["Location"])
    assert there.path == "/signin"
    [back] = parse_qs(there.query)["next"]
    assert parse_qs(urlsplit(back).query) == parse_qs(urlsplit(app.asking()).query)


def test_the_page_shows_the_client_as_text_and_where_it_redirects(owner):
    page = owner.send("GET", App(owner.url, "<b>Scribe</b>", [SITE]).asking())
    assert "Connect &lt;b&gt;Scribe&lt;/b&gt;?" in page.text
    assert "<strong>assistant.example</strong>" in page.text
    assert "frame-ancestors 'none'" in page.headers["Content-Security-Policy"]


def test_the_connector_is_what_the_member_chose(owner, app):
    other = owner.new_business("The other one")
    connector = connect(other, "read", facts=False)
    assert [each["name"] for each in connector.get("/api/me")["workspaces"]] == ["The other one"]
    [listed] = other.get("/api/connectors")["connectors"]
    assert (listed["id"], listed["access"], listed["facts"]) == (connector.id, "read", False)
    assert [event["targetId"] for event in other.events("connector.create")] == [connector.id]
    assert owner.get("/api/connectors")["connectors"] == []


@pytest.mark.parametrize(
    ("scope", "granted"),
    [
        ("read", "read"),
        ("read offline_access", "read"),
        ("read write", "read write"),
        ("claudeai", "read write"),
    ],
)
def test_a_client_gets_no_more_than_it_asked_for(owner, app, scope, granted):
    assert app.trade(app.code(owner, scope=scope)).json()["scope"] == granted


def test_a_viewer_can_only_grant_reading(owner, app):
    viewer = owner.invite("viewer")
    assert "Read and write" not in viewer.send("GET", app.asking()).text
    assert app.sign_in(viewer, "full")["scope"] == "read"


def test_consent_needs_a_member_on_our_own_page(owner, app):
    stranger = sign_up(owner.url).but(workspace=owner.workspace)
    assert consent(stranger, app.asking()).status_code == 404
    assert consent(owner.but(workspace=None), app.asking()).status_code == 422
    assert consent(owner.key().but(workspace=owner.workspace), app.asking()).status_code == 401
    choice = {"do": "allow", "workspace": owner.workspace}
    assert (
        owner.send("POST", app.asking(), data=choice, headers={"Origin": "https://other.example"}).status_code
        == 403
    )
    assert owner.get("/api/connectors")["connectors"] == []


def test_a_denial_goes_back_with_the_state_and_the_issuer(owner, app):
    answer = answer_in(owner.send("POST", app.asking(state="a&b=ü"), data={"do": "deny"}))
    assert (answer["error"], answer["state"], answer["iss"]) == ("access_denied", "a&b=ü", owner.url)
    assert owner.get("/api/connectors")["connectors"] == []


@pytest.mark.parametrize(
    ("registered", "used"),
    [
        ("http://localhost/callback", "http://localhost:54321/callback"),
        ("cursor://anysphere.cursor-mcp/oauth/callback",) * 2,
        (f"{SITE}?team=a%20b",) * 2,
    ],
)
def test_the_code_goes_to_the_registered_redirect(owner, registered, used):
    app = App(owner.url, redirects=[SITE, registered])
    sent = consent(owner, app.asking(redirect_uri=used))
    assert sent.headers["Location"].startswith(used)
    assert answer_in(sent)["iss"] == owner.url
    assert app.trade(answer_in(sent)["code"], redirect_uri=used).ok


@pytest.mark.parametrize(
    "change",
    [
        {"redirect_uri": SITE},
        {"redirect_uri": f"{CALLBACK}/"},
        {"client_id": "unknown"},
        {"client_id": "\x00"},
        {"client_id": None},
    ],
)
def test_an_unknown_client_or_redirect_is_never_redirected_to(owner, app, change):
    for reply in (owner.send("GET", app.asking(**change)), consent(owner, app.asking(**change))):
        assert reply.status_code == 400
        assert "Nothing was shared" in reply.text


def test_a_metadata_document_is_not_fetched_from_this_machine(owner, app):
    with socket.create_server(("127.0.0.1", 0)) as mock:
        mock.setblocking(False)
        page = owner.send(
            "GET", app.asking(client_id=f"https://localhost:{mock.getsockname()[1]}/client.json")
        )
        assert "could not be fetched from a public address" in page.text
        with pytest.raises(BlockingIOError):
            mock.accept()


@pytest.mark.parametrize(
    ("change", "error"),
    [
        ({"code_challenge": None}, "invalid_request"),
        ({"code_challenge": "short"}, "invalid_request"),
        ({"code_challenge_method": "plain"}, "invalid_request"),
        ({"code_challenge_method": None}, "invalid_request"),
        ({"response_type": "token"}, "unsupported_response_type"),
        ({"resource": "https://other.example/mcp"}, "invalid_target"),
    ],
)
def test_a_faulty_request_is_sent_back_without_a_code(owner, app, change, error):
    answer = answer_in(consent(owner, app.asking(**change)))
    assert (answer["error"], answer["iss"], answer.get("code")) == (error, owner.url, None)


def test_a_faulty_request_does_not_carry_a_person_to_a_site_by_itself(owner):
    page = owner.send("GET", App(owner.url, redirects=[SITE]).asking(code_challenge=None))
    assert page.status_code == 400
    [link] = re.findall(r'href="(https:[^"]+)"', page.text)
    assert html.unescape(link).startswith(f"{SITE}?error=invalid_request")


def test_the_resource_may_be_spelled_any_way_or_left_out(owner, app):
    for resource in (None, owner.url, f"{owner.url}/", f"{owner.url}/mcp/", owner.url.upper() + "/mcp"):
        assert app.trade(app.code(owner, resource=resource), resource=resource).ok


def test_a_code_is_of_no_use_without_its_proof(owner, app):
    code = app.code(owner)
    for change, error in (
        ({"code_verifier": "x" * 43}, "invalid_grant"),
        ({"code_verifier": None}, "invalid_request"),
        ({"code_verifier": [app.verifier] * 2}, "invalid_request"),
        ({"redirect_uri": "http://127.0.0.1:9/callback"}, "invalid_grant"),
        ({"client_id": App(owner.url).id}, "invalid_grant"),
        ({"client_id": "unknown"}, "invalid_client"),
        ({"resource": "https://other.example/mcp"}, "invalid_target"),
        ({"grant_type": "client_credentials"}, "unsupported_grant_type"),
        ({"grant_type": "refresh_token", "refresh_token": code}, "invalid_grant"),
    ):
        assert error_of(app.trade(code, **change)) == error
    assert rpc(Caller(owner.url, token=code), "tools/list").status_code == 401

    reply = app.trade(code)
    assert (reply.json()["token_type"], reply.headers["Cache-Control"]) == ("Bearer", "no-store")
