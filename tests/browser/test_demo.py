"""Every page, with the demo's business in it."""

import re

import pytest

from shoplore_common.contracts.facts import SOURCE_LABELS
from tests.browser.tab import PHONE
from tests.harness.callers import Caller


@pytest.fixture(scope="module")
def demo(stack):
    result = stack.run("demo")
    assert result.returncode == 0, result.stderr
    assert f"{stack.url}/signin" in result.stdout
    return dict(re.findall(r"^  (\w+) +(\S+)$", result.stdout, re.MULTILINE))


@pytest.fixture(scope="module")
def owner(stack, demo):
    person = Caller(stack.url)
    person.post("/api/auth/signin", {"email": demo["Owner"], "password": demo["Password"]})
    return person.but(workspace=person.get("/api/workspace")["id"])


def test_the_demo_has_something_of_everything(owner):
    assert {fact["source"] for fact in owner.every("/api/facts", "facts")} == set(SOURCE_LABELS)
    assert {item["kind"] for item in owner.get("/api/review")["items"]} == {
        "conflict",
        "proposal",
        "question",
    }
    assert owner.get("/api/business")["unconfirmedSections"] == ["offer"]


def test_signing_in_and_out(stack, demo, open_tab):
    tab = open_tab(Caller(stack.url)).go("/")
    tab.inspect("signin")
    tab.fill("Email", demo["Owner"])
    tab.fill("Password", demo["Password"])
    tab.press("Sign in")
    tab.press("Juniper Bakery")
    tab.inspect("switcher")
    tab.press("Sign out")
    tab.sees("You are signed out.")


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("business", "not confirmed yet"),
        ("business/history", "Version 2"),
        ("business/preview", "Quoted text is information"),
        ("memory", "From your systems (read)"),
        ("review", "These two seem to disagree"),
        ("interview", "Keep list"),
        ("documents", "Send a document"),
        ("contacts", "Do not list customers here."),
        ("connections", "Shop assistant"),
        ("activity", "Shop assistant (a key) changed “What it sells”."),
        ("settings", "Demo Intern"),
        ("nowhere", "There is no such page."),
        ("/docs", "/api/facts/search"),
    ],
)
def test_each_page_is_accessible(owner, open_tab, path, text):
    owner.events("business.update", 2)
    tab = open_tab(owner).go(path)
    tab.sees(text)
    tab.inspect(path.strip("/").replace("/", "-"))


def test_each_page_fits_a_phone_in_german_with_large_text(owner, open_tab):
    [document] = owner.get("/api/documents")["documents"]
    tab = open_tab(owner, locale="de-DE", **PHONE).go("review")
    waiting_import = tab.page.locator("main a[href*='/imports/']").get_attribute("href")
    paths = [
        *("start", "business", "business/history", "business/preview", "memory", "review", "interview"),
        *("documents", f"documents/{document['id']}", waiting_import, "contacts", "connections"),
        *("activity", "settings", "/language"),
    ]
    faults = []
    for path in paths:
        assert tab.go(path).page.locator("html").get_attribute("lang") == "de"
        assert tab.page.evaluate("performance.getEntriesByType('navigation')[0].responseStatus") == 200, path
        for percent in (100, 200):
            tab.set_text_size(percent)
            faults += [f"{path} at {percent}%: {fault}" for fault in tab.layout_faults()]
        tab.page.locator("main details").evaluate_all("folds => folds.forEach(fold => { fold.open = true })")
        faults += [f"{path}, unfolded: {fault}" for fault in tab.layout_faults()]
    assert faults == []


@pytest.mark.parametrize("locale", ["de-DE", "es-ES", "fr-FR", "it-IT", "nl-NL", "pt-BR"])
def test_the_menu_takes_one_row_in_each_language_and_two_with_large_text(owner, open_tab, locale):
    # The open page's entry is bold, and this one is the longest.
    tab = open_tab(owner, locale=locale, **PHONE).go("documents")
    assert tab.page.locator("html").get_attribute("lang") == locale[:2]
    entries = tab.page.locator(".side nav > :is(a, button)").all()
    for percent, most_rows in [(100, 1), (200, 2)]:
        tab.set_text_size(percent)
        assert len({entry.bounding_box()["y"] for entry in entries}) <= most_rows
        assert tab.layout_faults() == []
