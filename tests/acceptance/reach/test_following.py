"""Documents that follow a web address."""

import threading

import pytest

from shoplore_gateway.translation import pseudo
from tests.harness.callers import sign_up
from tests.harness.facts import approve, day, export, texts, turn_off, turn_on
from tests.harness.imports import changes, rows_of, sections, text_of
from tests.harness.pages import Shown
from tests.harness.servers import query
from tests.harness.sites import Site, page, redirect
from tests.harness.stack import wait_until
from tests.harness.traces import tables_holding

PRICES = "Item,Price\nScone,£3.00\nFlat white,£4.20\nRye loaf,£6.80\nLemon tart,£3.90\n"
SIGN_IN = page("Sheets: Sign-in", '<form><input type="email"><button>Next</button></form>')
FOOTER = "<footer><p>Free parking is behind the bakery.</p></footer>"
NAV = '<nav><a href="menu.html">Menu</a><a href="/visit">Visit</a><a href="/old">Old</a></nav>'


def shop_page(title, body):
    return page(f"{title} | Juniper", f"{NAV}<main>{body}</main>{FOOTER}")


def menu(scone="£3.00"):
    return shop_page("Menu", f"<h2>Bakes</h2><ul><li>Scone {scone}</li><li>Rye loaf £6.80</li></ul>")


@pytest.fixture(scope="module")
def person(reaching):
    return sign_up(reaching.url)


@pytest.fixture
def owner(person):
    return person.new_business(facts=True)


@pytest.fixture
def site():
    pages = {
        "/prices.csv": PRICES,
        "/": shop_page("Welcome", "<p>We bake sourdough every morning.</p>"),
        "/menu.html": menu(),
        "/visit": shop_page("Visit", "<p>Dogs are welcome in the garden. Ask for Sarah Miller.</p>"),
    }
    with Site(pages) as running:
        yield running


def editions(owner, document):
    def when_read():
        found = owner.get("/api/imports", params={"documentId": document["id"]})["imports"]
        return all(each["status"] != "reading" for each in found) and found

    return wait_until(when_read, "the edition")


def follow(owner, url, **terms):
    """The document, with its first edition approved."""
    document = owner.post("/api/documents", {"url": url} | terms, expect=201)
    approve(owner, editions(owner, document)[0])
    return document


def refresh(owner, document):
    owner.post(f"/api/documents/{document['id']}/refresh", expect=202)
    return editions(owner, document)[0]


def following(owner, document):
    return owner.get(f"/api/documents/{document['id']}")["following"]


def make_due(stack, document, when="now()", claimed="NULL"):
    change = f"UPDATE followed_addresses SET due_at = {when}, claimed_at = {claimed} WHERE document_id = $1"
    query(stack.database_url("gateway"), change, document["id"])


def next_day(stack, owner, document, **times):
    before = following(owner, document)["fetchedAt"]
    make_due(stack, document, **times)
    wait_until(lambda: following(owner, document)["fetchedAt"] != before, "the daily fetch", 120)
    return editions(owner, document)


def test_a_sheet_waits_for_approval_and_then_follows_its_changes(owner, site):
    document = owner.post("/api/documents", {"name": "Prices", "url": f"{site.url}/prices.csv"}, expect=201)
    [first] = editions(owner, document)
    assert (first["status"], changes(first), texts(owner)) == ("pending", (4, 0, 0), [])
    approve(owner, first, skip=[rows_of(owner, first)[3]["id"]])

    same = refresh(owner, document)
    assert (same["status"], changes(same)) == ("approved", (0, 0, 0))

    site.pages["/prices.csv"] = PRICES.replace("3.00", "3.20")
    approve(owner, refresh(owner, document))
    assert owner.search("scone") == ["Scone. Price: £3.20"]


def test_a_site_is_one_document_with_a_section_for_each_page(owner, site):
    document = follow(owner, site.url.removeprefix("http://"), follow="site")

    text, [edition] = text_of(owner, document), editions(owner, document)
    assert [each["title"] for each in sections(owner, document) if each["title"]][:3] == [
        "Welcome",
        "Menu",
        "Bakes",
    ]
    assert (text.count("Free parking"), "Sarah" in text, "£3.00" in text) == (1, False, True)
    assert "These pages were read: “/”, “/menu.html”, “/visit”." in edition["warnings"]
    assert (edition["leftOut"][0]["place"], "not found" in edition["leftOut"][0]["reason"]) == (
        "“/old”",
        True,
    )


def test_why_a_fetch_failed_is_said_in_the_readers_language(owner, site):
    document = follow(owner, f"{site.url}/prices.csv")
    site.pages["/prices.csv"] = 503
    failed = refresh(owner, document)

    for path in (f"documents/{document['id']}", f"documents/imports/{failed['id']}"):
        shown = Shown(owner, path, headers={"Accept-Language": "en-XA"})
        assert pseudo.Catalogue().gettext(failed["warnings"][0]) in shown.text


def test_a_failed_or_half_failed_fetch_removes_nothing(owner, site):
    document = follow(owner, site.url, follow="site")
    visit, site.pages["/visit"], site.pages["/menu.html"] = site.pages["/visit"], 500, menu("£3.20")

    half = refresh(owner, document)
    assert changes(half) == (0, 1, 0)
    approve(owner, half)
    since = following(owner, document)["failingSince"]

    home, site.pages["/"] = site.pages["/"], 503
    failed = refresh(owner, document)
    assert (failed["status"], "answered with an error" in failed["warnings"][0]) == ("failed", True)
    assert following(owner, document)["failingSince"] == since is not None
    assert "Fetching has failed since" in Shown(owner, f"documents/{document['id']}").text
    assert owner.search("dogs")

    site.pages |= {"/": home, "/visit": visit}
    assert changes(refresh(owner, document)) == (0, 0, 0)
    assert following(owner, document)["failingSince"] is None
    site.pages["/visit"] = 404
    assert changes(refresh(owner, document))[2] > 0


def test_a_wrong_address_names_the_cause_and_leaves_nothing(owner, site):
    with Site(host="127.0.0.2") as inside:
        site.pages |= {
            "/sheet": SIGN_IN,
            "/sheet.csv": page("Sheets", "<p>You need access. Ask the owner of this file for it.</p>"),
            "/app": page("Cafe", '<div id="root"></div><script src="app.js"></script>'),
            "/inside": redirect(inside.url),
            "/binary": b"GIF89a" + bytes(100),
        }
        causes = {
            "/sheet": "sign-in",
            "/sheet.csv": "sign-in",
            "/app": "Save it from your browser",
            "/inside": "private network",
            "/nothing": "not found",
            "/binary": "cannot be read",
        }
        for path, cause in causes.items():
            [problem] = owner.post("/api/documents", {"url": site.url + path}, expect=422)["fields"]
            assert (problem["field"], cause in problem["message"]) == ("url", True), path
    assert (inside.asked, owner.get("/api/documents")["documents"]) == ([], [])


def test_only_an_owner_or_admin_gives_an_address(owner, site):
    owner.key(facts=True).post("/api/documents", {"name": "Prices", "url": site.url}, expect=403)
    assert site.asked == []


def test_a_calendars_address_is_never_shown_stored_or_logged(reaching, owner, site):
    event = f"UID:1\nDTSTART;VALUE=DATE:{day(9).replace('-', '')}\nSUMMARY:Closed for stocktaking"
    path = "/private-quillwort7/basic.ics"
    site.pages[path] = f"BEGIN:VCALENDAR\nVERSION:2.0\nBEGIN:VEVENT\n{event}\nEND:VEVENT\nEND:VCALENDAR\n"
    document = follow(owner, site.url + path)
    site.pages[path] = SIGN_IN

    shown = [document, refresh(owner, document), owner.get("/api/documents"), export(owner)]
    shown += [Shown(owner, f"documents/{document['id']}").response.text, reaching.log_text()]

    assert owner.search("stocktaking")
    assert ("quillwort7" in str(shown), tables_holding(reaching, "quillwort7")) == (False, set())
    assert "following" not in owner.key(facts=True).get(f"/api/documents/{document['id']}")


def test_the_daily_fetch_asks_once_for_each_change(reaching, owner, site):
    document = follow(owner, f"{site.url}/prices.csv", visibility="owners")
    assert len(next_day(reaching, owner, document)) == 1

    site.pages["/prices.csv"] = PRICES.replace("3.00", "3.20")
    # As it stands after the clock was put back by a year.
    waiting, _ = next_day(reaching, owner, document, when="now() + interval '1 year'")
    assert (waiting["status"], changes(waiting)) == ("pending", (0, 1, 0))

    owner.post(f"/api/imports/{waiting['id']}/reject")
    # As a replica that was killed in mid-fetch leaves it.
    later = next_day(reaching, owner, document, claimed="now() - interval '16 minutes'")
    assert [each["status"] for each in later] == ["rejected", "approved"]


def test_two_replicas_fetch_once_and_a_hanging_site_holds_up_no_other(reaching, person, owner, site):
    other, asked = person.new_business(facts=True), threading.Event()
    site.pages["/slow.csv"] = PRICES
    slow, document = follow(other, f"{site.url}/slow.csv"), follow(owner, f"{site.url}/prices.csv")
    site.pages["/slow.csv"] = lambda reply: (asked.set(), site.hang(reply))
    with reaching.replica("gateway"):
        make_due(reaching, slow)
        assert asked.wait(60)
        next_day(reaching, owner, document)
    assert (site.asked.count("/slow.csv"), site.asked.count("/prices.csv")) == (2, 2)


@pytest.mark.parametrize(
    "risky",
    ["Item,Price\nScone,£3.20\n", PRICES + "Cake class with Sarah Miller,£30.00\n"],
    ids=["few", "name"],
)
def test_routine_changes_apply_by_themselves_if_the_owner_says_so(reaching, owner, site, risky):
    document = follow(owner, f"{site.url}/prices.csv")
    Shown(owner, f"documents/{document['id']}").submit("set_auto_apply", {"autoApply": "yes"}).follow()

    site.pages["/prices.csv"] = PRICES.replace("3.00", "3.20")
    next_day(reaching, owner, document)
    wait_until(lambda: owner.search("scone") == ["Scone. Price: £3.20"], "the change", 60)
    assert "Shoplore" in Shown(owner, f"documents/{document['id']}").text

    site.pages["/prices.csv"] = risky
    next_day(reaching, owner, document)
    assert (len(texts(owner)), editions(owner, document)[0]["status"]) == (4, "pending")


def test_the_address_goes_with_its_document_or_the_memory(reaching, owner, site):
    stopped, deleted, wiped = (follow(owner, site.url + path) for path in ("/prices.csv", "/", "/visit"))
    Shown(owner, f"documents/{stopped['id']}").submit("stop_following").follow()
    owner.delete(f"/api/documents/{deleted['id']}")
    owner.post(f"/api/documents/{stopped['id']}/refresh", expect=409)

    def kept():
        listing = "SELECT document_id::text FROM followed_addresses WHERE workspace_id = $1"
        return [row[0] for row in query(reaching.database_url("gateway"), listing, owner.workspace)]

    assert kept() == [wiped["id"]]
    turn_off(owner)
    turn_on(owner)
    assert kept() == []


def test_the_documents_page_takes_an_address(owner, site):
    refused = Shown(owner, "documents").submit("follow", {"url": f"{site.url}/nothing"})
    assert (refused.status, "That page was not found" in refused.text) == (422, True)

    waiting = refused.submit("follow", {"url": site.url, "follow": "site"}).follow()
    wait_until(lambda: "£3.00" in Shown(owner, waiting.path).text, "the rows", 60)


@pytest.fixture
def bakery(site):
    details = "<h2>Hours</h2><p>Tuesday to Sunday, 8am to 4pm</p><p>12 Elm Street, Leeds LS1 4AB</p>"
    head = '<meta name="description" content="A bakery &lt;b&gt;by the park.">'
    site.pages["/"] = page("Juniper", f'{NAV}<a href="/terms">Terms</a>{details}', head)
    site.pages["/terms"] = page(
        "Terms", "<p>Cakes need a deposit.</p><p>Sarah Miller decides on refunds.</p>"
    )
    return site


def test_a_draft_needs_no_memory_and_saves_nothing(reaching, person, bakery):
    owner = person.new_business()

    drafted = owner.post("/api/business/draft", {"url": bakery.url})["sections"]

    assert ("£6.80" in drafted.pop("offer"), owner.get("/api/business")["empty"]) == (True, True)
    assert drafted == {
        "what": "A bakery <b>by the park.",
        "place": {"hours": "Tuesday to Sunday, 8am to 4pm", "address": "12 Elm Street, Leeds LS1 4AB"},
        "policies": "Cakes need a deposit.",
    }
    assert (
        "not found" in owner.post("/api/business/draft", {"url": f"{bakery.url}/no"}, expect=422)["message"]
    )


def test_getting_started_goes_from_an_address_to_answers(person, bakery):
    owner = person.new_business()
    owner.put("/api/business", {"sections": {"what": "My own words"}})

    draft = Shown(owner, "start").submit("draft", {"url": bakery.url})
    assert ("It says now My own words" in draft.text, "It is not sold" in draft.text) == (True, True)
    too_long = draft.submit("save", {"sections.place.hours": "x" * 601})
    assert (too_long.status, owner.get("/api/memory")["state"]) == (422, "off")
    waiting = too_long.submit("save", {"sections.place.hours": "8 to 4", "follow": "agree"}).follow()
    wait_until(lambda: "Waiting for approval" in Shown(owner, waiting.path).text, "the edition", 120)
    assert Shown(owner, waiting.path).submit("approve").location.endswith("/start")

    saved = owner.get("/api/business")["sections"]
    assert (saved["what"], saved["place"]["hours"]) == ("My own words", "8 to 4")
    customer = owner.key(facts=True, sees="public")
    assert "12 Elm Street" in customer.search("Elm Street")[0]
    assert "follow" not in Shown(owner, "business/website").submit("draft", {"url": bakery.url}).buttons
