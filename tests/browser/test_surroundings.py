"""What the dashboard makes of the browser's time zone and network, and of the business that is chosen."""

import pytest
from playwright.sync_api import expect

from tests.harness.connecting import App


@pytest.mark.parametrize(
    ("zone", "country"), [("Asia/Calcutta", "IN"), ("Europe/Kiev", "UA"), ("America/Buenos_Aires", "AR")]
)
def test_a_zones_older_name_gives_its_country(owner, open_tab, zone, country):
    tab = open_tab(owner, timezone_id=zone, locale="en-US").go("/new")

    expect(tab.field("Country")).to_have_value(country)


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


def test_consent_offers_only_what_the_role_in_the_chosen_business_allows(owner, open_tab):
    viewer = owner.invite("viewer")
    viewer.new_business("Fig Bakery")
    tab = open_tab(viewer).go(App(owner.url).asking())
    everything = tab.page.get_by_role("radio", name="Everything Also")

    tab.page.get_by_role("radio", name="Juniper Cafe").check()
    expect(everything).to_be_hidden()
    tab.page.get_by_role("radio", name="Fig Bakery").check()
    expect(everything).to_be_visible()
