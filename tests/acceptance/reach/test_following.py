"""Documents that follow a web address."""

import threading

import pytest

from shoplore_gateway.translation import pseudo
from tests.harness.bakery_site import PRICES, menu, shop_page
from tests.harness.callers import together
from tests.harness.facts import approve, bring_in, day, export, saying, texts, turn_off, turn_on, withdraw
from tests.harness.following import editions, follow, following, make_due, next_day, refresh
from tests.harness.imports import changes, rows_of, section, sections, text_of
from tests.harness.pages import Shown
from tests.harness.servers import query
from tests.harness.sites import Site, held, page, redirect
from tests.harness.stack import wait_until
from tests.harness.traces import tables_holding

SIGN_IN = page("Sheets: Sign-in", '<form><input type="email"><button>Next</button></form>')


@pytest.fixture
def owner(person):
    return person.new_business(facts=True)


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


def test_a_page_that_keeps_failing_keeps_its_facts_and_holds_up_no_other(owner, site):
    site.pages |= {
        "/visit": shop_page("Visit", '<p>Garden soup £5.00</p><a href="/garden">The garden</a>'),
        "/garden": page("Garden", "<p>Dogs are welcome under the walnut tree.</p>"),
        "/old": page("Old", "<p>The summer fair is over the road.</p>"),
    }
    document, visit = follow(owner, site.url, follow="site"), site.pages["/visit"]
    site.pages |= {"/visit": 500, "/menu.html": shop_page("Menu", "<h2>Bakes</h2><p>Scone £3.00</p>")}
    assert changes(refresh(owner, document)) == (0, 0, 0)

    later = refresh(owner, document)
    assert changes(later) == (0, 0, 1)
    approve(owner, later)
    # One page loses its links, and another has a row that is much like one of the failing page's.
    site.pages["/menu.html"] = shop_page("Menu", "<h2>Bakes</h2><p>Scone £3.00</p><p>Garden soup £7.00</p>")
    for path in ("/", "/menu.html"):
        site.pages[path] = site.pages[path].replace('<a href="/old">Old</a>', "")
    approve(owner, refresh(owner, document))

    text = text_of(owner, document)
    assert [each for each in ("£5.00", "£7.00", "walnut", "Rye loaf", "fair") if each in text] == [
        "£5.00",
        "£7.00",
        "walnut",
    ]
    site.pages["/visit"] = visit.replace('<a href="/old">Old</a>', "")
    assert (changes(refresh(owner, document)), following(owner, document)["failure"]) == ((0, 0, 0), None)


def test_what_the_owner_hid_or_withdrew_outlasts_its_pages_absence(owner, site):
    site.pages["/visit"] = shop_page("Our garden", "<p>Dogs are welcome here.</p>")
    document = follow(owner, site.url, follow="site", visibility="public")
    customer, pages = owner.key(facts=True, sees="public"), dict(site.pages)
    section(owner, document, "Our garden", "owners")
    withdraw(owner, saying(owner, "Rye loaf"))
    assert changes(refresh(owner, document)) == (0, 0, 0)

    site.pages |= {"/visit": 404, "/menu.html": 500}
    refresh(owner, document)
    approve(owner, refresh(owner, document))
    assert owner.search("dogs") == []
    site.pages = pages
    approve(owner, refresh(owner, document))

    whole, public = text_of(owner, document), text_of(customer, document)
    assert ("Dogs" in whole, "Dogs" in public, "Rye" in whole, "Scone" in public) == (
        True,
        False,
        False,
        True,
    )


@pytest.mark.parametrize("ending", ["off", "stop"])
def test_a_fetch_that_is_no_longer_wanted_stores_nothing(reaching, owner, site, ending):
    document = follow(owner, f"{site.url}/prices.csv")
    owner.patch(f"/api/documents/{document['id']}/following", {"autoApply": True})
    site.pages["/prices.csv"] = reply = held(PRICES + "Quince jam,£4.00\n")
    postponed = reaching.log_text().count("fetch.postponed")
    make_due(reaching, document)
    assert reply.asked.wait(60)

    if ending == "off":
        turn_off(owner)
        turn_on(owner)
    else:
        owner.delete(f"/api/documents/{document['id']}/following")
    reply.release.set()

    wait_until(lambda: reaching.log_text().count("fetch.postponed") > postponed, "the fetch to end", 60)
    assert tables_holding(reaching, "Quince") == set()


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

    copy = owner.new_business(facts=True)
    bring_in(copy, export(owner))
    assert [each.get("following") for each in copy.get("/api/documents")["documents"]] == [None]
    assert copy.search("stocktaking")


def test_the_daily_fetch_asks_once_for_each_change(reaching, owner, site):
    document = follow(owner, f"{site.url}/prices.csv", visibility="owners")
    assert len(next_day(reaching, owner, document)) == 1

    site.pages["/prices.csv"] = PRICES.replace("3.00", "3.20")
    # As it stands after the clock was put back by a year.
    waiting, _ = next_day(reaching, owner, document, when="now() + interval '1 year'")
    assert (waiting["status"], changes(waiting)) == ("pending", (0, 1, 0))

    owner.post(f"/api/imports/{waiting['id']}/reject")
    later = next_day(reaching, owner, document)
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


def test_following_and_refreshing_are_repeated_under_a_key_though_the_page_has_changed(owner, site):
    def twice(path, body=None):
        first = owner.post(path, body, headers={"Idempotency-Key": path})
        site.pages["/prices.csv"] += f"Bun {len(site.asked)},£1.00\n"
        assert owner.post(path, body, headers={"Idempotency-Key": path})["id"] == first["id"]
        return first

    document = twice("/api/documents", {"url": f"{site.url}/prices.csv"})
    assert len(editions(owner, document)) == len(owner.get("/api/documents")["documents"]) == 1
    twice(f"/api/documents/{document['id']}/refresh")
    assert len(editions(owner, document)) == 2


def test_a_keyed_request_to_follow_that_had_to_wait_is_finished_by_its_repeat(owner, site):
    body, key = {"name": "Menu", "url": f"{site.url}/menu.html"}, {"Idempotency-Key": "menu"}
    is_refused = threading.Event()

    def slow_file():
        yield PRICES.encode()
        is_refused.wait(60)

    def follow_meanwhile():
        wait_until(lambda: owner.get("/api/imports")["imports"], "the other import to start")
        try:
            owner.post("/api/documents", body, headers=key, expect=409)
        finally:
            is_refused.set()

    together(lambda: owner.upload(slow_file()), follow_meanwhile)
    document = owner.post("/api/documents", body, headers=key, expect=201)
    assert [each["status"] for each in editions(owner, document)] == ["pending"]
