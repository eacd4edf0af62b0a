"""A browser sends a host's cookies to all of its ports. No other local program may get the sign-in."""

from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from tests.harness.callers import PASSWORD, Caller
from tests.harness.connecting import App


@pytest.fixture
def neighbour():
    """Another program on this computer, which notes the cookies and referrers that it is sent."""

    class Note(BaseHTTPRequestHandler):
        def do_GET(self):
            server.told.append(self.headers.get("Cookie", "") + self.headers.get("Referer", ""))
            self.send_response(200)
            self.send_header("Content-Type", "text/plain")
            self.end_headers()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Note) as server:
        server.told, server.url = [], f"http://127.0.0.1:{server.server_port}"
        Thread(target=server.serve_forever, args=[0.05]).start()
        yield server
        server.shutdown()


def sign_in(tab, person):
    tab.fill("Email", person.email)
    tab.fill("Password", PASSWORD)
    tab.press("Sign in")


@pytest.mark.parametrize("script", [True, False], ids=["with script", "without script"])
def test_neither_a_callback_nor_any_other_address_gets_the_sign_in(owner, open_tab, neighbour, script):
    app = App(owner.url, "Scribe", [f"{neighbour.url}/callback"])
    tab = open_tab(Caller(owner.url), java_script_enabled=script).go(app.asking())
    sign_in(tab, owner)
    consent_page = tab.page.url

    tab.press("Allow")
    tab.page.wait_for_url("**/callback?code=*")
    for path in ("/", "/api/me", "/oauth/authorize", f"/w/{owner.workspace}/business", "/s/"):
        tab.page.goto(neighbour.url + path)

    assert len(neighbour.told) >= 6
    assert [told for told in neighbour.told if told and not told.startswith(neighbour.url)] == []
    tab.complaints[:] = [each for each in tab.complaints if not each.startswith("asked another site")]
    tab.page.goto(consent_page)
    tab.sees("It is already connected")


@pytest.mark.parametrize("script", [True, False], ids=["with script", "without script"])
def test_links_forms_and_signing_out_work_as_anywhere(owner, open_tab, script):
    tab = open_tab(Caller(owner.url, workspace=owner.workspace), java_script_enabled=script).go("business")
    sign_in(tab, owner)

    tab.press("Add", tab.part("Notes"))
    tab.fill("Notes", "Closed on Mondays.")
    tab.press("Save")
    tab.sees("Saved.", "Closed on Mondays.")
    tab.press("Settings")
    tab.sees("Leaving and deleting")
    tab.press("Juniper Cafe")
    tab.press("Sign out")

    tab.sees("You are signed out.")
    assert tab.page.context.cookies() == []
    assert len(owner.get("/api/me/sign-ins")["signIns"]) == 1


def test_a_plain_address_finds_the_sign_in_again_until_it_ends(owner, open_tab):
    tab = open_tab(Caller(owner.url, workspace=owner.workspace)).go("/")
    sign_in(tab, owner)

    tab.go("settings").sees("Leaving and deleting")
    tab.go(App(owner.url, "Scribe").asking()).sees("Connect Scribe?")

    owner.post("/api/me/sign-ins/end-others")
    tab.go("settings")
    sign_in(tab, owner)
    tab.sees("Leaving and deleting")


def test_an_address_that_someone_else_chose_does_not_get_the_cookie(owner, open_tab):
    chosen = "/s/" + "a" * 32
    tab = open_tab(Caller(owner.url)).go(f"{chosen}/signin")

    sign_in(tab, owner)

    tab.sees("What it is")
    assert chosen not in tab.page.url
    assert chosen not in [cookie["path"] for cookie in tab.page.context.cookies()]
