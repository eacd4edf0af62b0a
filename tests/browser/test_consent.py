"""The consent page, from a client's link to the client's own page."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect

from tests.harness.callers import PASSWORD, Caller, sign_up
from tests.harness.connecting import App


@contextmanager
def listening(onward=None):
    """A client's server on loopback, which sends the browser `onward` or else has nothing more to say."""

    class Answer(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(302 if onward else 200)
            self.send_header("Content-Type", "text/plain")
            if onward:
                self.send_header("Location", onward + self.path)
            self.end_headers()

    with ThreadingHTTPServer(("127.0.0.1", 0), Answer) as server, ThreadPoolExecutor(1) as thread:
        thread.submit(server.serve_forever, 0.05)
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


@pytest.fixture(scope="module")
def scribe(stack):
    """Its callback redirects once more, as real clients' do. The page's `form-action` must allow both."""
    with listening() as last, listening(onward=last) as first:
        yield App(stack.url, "Scribe", [f"{first}/callback"])


def answer_to(tab, button):
    tab.press(button)
    tab.page.wait_for_url("**/callback?*")
    # Leaving for the client's site is this page's purpose.
    tab.complaints[:] = [each for each in tab.complaints if not each.startswith("asked another site")]
    return dict(parse_qsl(urlsplit(tab.page.url).query))


def test_a_member_signs_in_chooses_and_lands_at_the_client(owner, scribe, open_tab):
    bakery = owner.new_business("Fig Bakery")
    tab = open_tab(Caller(owner.url)).go(scribe.asking())
    tab.fill("Email", owner.email)
    tab.fill("Password", PASSWORD)
    tab.press("Sign in")
    tab.sees("Connect Scribe?", "a program on this device", "127.0.0.1")
    expect(tab.page.get_by_role("checkbox", name="Let it use facts")).to_be_checked()
    tab.inspect("consent")

    tab.page.get_by_role("radio", name="Fig Bakery").check()
    tab.page.get_by_role("radio", name="Read only").check()
    tab.page.get_by_role("checkbox", name="Let it use facts").uncheck()
    assert scribe.trade(answer_to(tab, "Allow")["code"]).ok
    [connector] = bakery.get("/api/connectors")["connectors"]
    assert (connector["name"], connector["access"], connector["facts"]) == ("Scribe", "read", False)


def test_a_viewer_is_offered_reading_alone_and_can_say_no(owner, scribe, open_tab):
    tab = open_tab(owner.invite("viewer")).go(scribe.asking())
    tab.sees("the app can only read")
    tab.misses("Read and write")
    assert answer_to(tab, "Don’t allow")["error"] == "access_denied"
    assert owner.get("/api/connectors")["connectors"] == []


def test_someone_without_a_business_names_one_and_goes_on(stack, scribe, open_tab):
    tab = open_tab(sign_up(stack.url)).go(scribe.asking())
    tab.inspect("consent-no-business")
    tab.fill("Your business’s name", "Fig Bakery")
    tab.press("Continue")
    tab.sees("Fig Bakery", "Read and write")
    assert scribe.trade(answer_to(tab, "Allow")["code"]).json()["scope"] == "read write"


def test_long_names_fit_and_a_faulty_request_is_explained(owner, open_tab):
    app = App(owner.url, "W" * 80, [f"https://{'w' * 60}.example/callback"])
    tab = open_tab(owner).go(app.asking())
    tab.sees("Access goes to the website")
    tab.inspect("consent-long")
    tab.go(app.asking(code_challenge=None)).sees("This app can’t connect", "Nothing was shared")
    tab.inspect("consent-refused")
