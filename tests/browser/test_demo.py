"""Every page, with the demo's business in it."""

import re

import pytest

from shoplore_common.contracts.facts import SOURCE_LABELS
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
