"""What the dashboard makes of the browser's time zone and network, and of the business that is chosen."""

import pytest
from playwright.sync_api import expect

from tests.harness.connecting import App


@pytest.mark.parametrize(
    ("zone", "offered_as", "country"),
    [
        ("Asia/Calcutta", "Asia/Kolkata", "IN"),
        ("Europe/Kiev", "Europe/Kyiv", "UA"),
        ("America/Buenos_Aires", "America/Argentina/Buenos_Aires", "AR"),
    ],
)
def test_a_zones_older_name_gives_its_country(owner, open_tab, zone, offered_as, country):
    tab = open_tab(owner, timezone_id=zone, locale="en-US").go("/new")

    expect(tab.field("Country")).to_have_value(country)
    expect(tab.field("Time zone")).to_have_value(offered_as)


def test_saving_with_no_network_keeps_what_was_typed(owner, open_tab):
    tab = open_tab(owner).go("business")
    tab.press("Add", tab.part("Notes"))
    tab.fill("Notes", "Closed on Mondays.")

    tab.page.context.set_offline(True)
    tab.press("Save")
    tab.sees("You are offline, so nothing was saved.")
    tab.inspect("offline")
    tab.page.context.set_offline(False)
    tab.press("Save")

    tab.sees("Saved.", "Closed on Mondays.")


def drop_the_reply(route):
    route.fetch()
    route.abort("connectionreset")


FAILURES = {
    "unreachable": lambda route: route.abort("connectionrefused"),
    "a proxy's error page": lambda route: route.fulfill(status=502, content_type="text/html", body="Sorry"),
    "saved, but the reply is lost": drop_the_reply,
}


@pytest.mark.parametrize("fail", FAILURES.values(), ids=FAILURES)
def test_a_save_with_no_answer_keeps_what_was_typed_and_stores_it_nowhere(owner, open_tab, fail):
    tab = open_tab(owner).go("connections")
    tab.press("New project")
    tab.fill("Project name", "Our shop")

    tab.page.route("**/connections", fail, times=1)
    tab.press("Add project")
    tab.sees("No answer came, so this may not be saved.")
    expect(tab.field("Project name")).to_have_value("Our shop")
    assert tab.page.evaluate("[localStorage.length, sessionStorage.length, history.state]") == [0, 0, None]
    tab.press("Add project")

    tab.sees("Project added.")
    assert tab.page.url.endswith("/connections#projects")
    assert [each["name"] for each in owner.get("/api/projects")["projects"]] == ["Our shop"]


def test_consent_offers_only_what_the_role_in_the_chosen_business_allows(owner, open_tab):
    viewer = owner.invite("viewer")
    viewer.new_business("Fig Bakery")
    tab = open_tab(viewer).go(App(owner.url).asking())
    everything = tab.page.get_by_role("radio", name="Everything Also")

    tab.page.get_by_role("radio", name="Juniper Cafe").check()
    expect(everything).to_be_hidden()
    tab.page.get_by_role("radio", name="Fig Bakery").check()
    expect(everything).to_be_visible()
