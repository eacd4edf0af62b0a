"""Memory in groups, and trying a question, through the dashboard's links and forms, with no script."""

import html
import re
from urllib.parse import urljoin

import pytest

from tests.harness.business import write
from tests.harness.callers import sign_up
from tests.harness.facts import approve, contact, facts
from tests.harness.imports import section
from tests.harness.pages import Shown

CAKES = [f"Tart {number} costs £{number}." for number in range(101, 126)]
HANDBOOK = "\n".join(
    [
        *("# Menu", "## Cakes", *(f"- {each}" for each in CAKES)),
        *("## Drinks", "- Tea costs £2.", "- Cocoa costs £3."),
        *("# Wages", "- Bakers earn £14 an hour."),
    ]
)


@pytest.fixture
def owner(stack):
    owner = sign_up(stack.url).new_business(facts=True, country="GB")
    waiting = owner.upload(HANDBOOK.encode(), filename="Handbook.md")
    approve(owner, waiting)
    handbook = owner.get(f"/api/documents/{waiting['documentId']}")
    section(owner, handbook, "Wages", "owners")
    section(owner, handbook, "Drinks", "public")
    owner.add("Parking is free.")
    return owner


def tap(page, words):
    links = re.findall(r'<a [^>]*href="([^"]*)"[^>]*>(.*?)</a>', page.response.text, re.DOTALL)
    href = next(href for href, inside in links if words in inside)
    return Shown(page.caller, urljoin(page.path, html.unescape(href)))


def tarts(page):
    return re.findall(r"Tart (\d+)", " ".join(re.findall(r'<p class="text">(.*?)</p>', page.response.text)))


def test_memory_opens_by_document_then_section_and_a_change_comes_back_there(owner):
    memory = Shown(owner, "memory")
    assert "Handbook 28 facts Owner added 1 fact" in memory.text
    assert "Parking is free." in memory.text
    assert len(tarts(memory)) == 0

    handbook = tap(memory, "Handbook")
    assert "Menu 27 facts Cakes 25 facts Drinks 2 facts Wages 1 fact" in handbook.text
    cakes = tap(handbook, "Cakes")
    rest = tap(cakes, "Read on")
    assert tarts(cakes) + tarts(rest) == [str(number) for number in range(101, 126)]

    corrected = rest.submit("correct", {"text": "Tart 121 is sold out."}).follow()
    assert (corrected.path, "is sold out" in corrected.text) == (rest.path, True)
    withdrawn = corrected.submit("withdraw").follow()
    assert (withdrawn.path, tarts(withdrawn)) == (rest.path, ["122", "123", "124", "125"])
    assert "Cakes 24 facts" in tap(withdrawn, "Handbook").text


def test_groups_follow_the_filters_and_the_reader(owner):
    for_team = Shown(owner, "memory?visibility=team")
    assert "Handbook 25 facts" in for_team.text
    assert "Drinks" not in tap(for_team, "Handbook").text

    seen_by_viewer = tap(Shown(owner.invite("viewer"), "memory"), "Handbook").text
    assert "Drinks 2 facts" in seen_by_viewer
    assert "Wages" not in seen_by_viewer


def test_a_source_one_list_and_one_fact_are_in_reach(owner):
    memory = Shown(owner, "memory")
    added_by_hand = tap(memory, "Owner added")
    assert "Parking is free." in added_by_hand.text
    assert "Bakers" not in added_by_hand.text

    one_list = tap(memory, "one list")
    assert len(tarts(one_list) + tarts(tap(one_list, "Show older"))) == len(CAKES)

    oldest = facts(owner)[-1]
    assert tarts(Shown(owner, f"memory?fact={oldest['id']}")) == ["101"]
    assert tarts(memory.submit("add", {"text": oldest["text"]}).follow()) == ["101"]


def test_groups_over_rest(owner):
    assert "groups" not in owner.get("/api/facts")
    handbook, by_hand = owner.get("/api/facts?groups=true")["groups"]
    assert (handbook["facts"], by_hand["source"]) == (28, "owner")

    of_document = f"/api/facts?documentId={handbook['documentId']}"
    menu = owner.get(f"{of_document}&groups=true")["groups"][0]
    assert len(owner.get(f"{of_document}&sectionId={menu['sectionId']}")["facts"]) == menu["facts"] == 27
    assert "documentId" in owner.get(f"/api/facts?sectionId={menu['sectionId']}", expect=422)["message"]


@pytest.mark.parametrize("sees", ["public", "team", "owners"])
def test_a_tried_question_shows_what_such_a_key_is_given(owner, sees):
    write(owner, what="A bakery.", notes="The key is under the mat.")
    contact(owner, "Priya Raman", "head baker", phone="020 7946 0321")
    contact(owner, "Tom Becker", "accountant", visibility="owners")
    owner.add("Priya Raman and Tom Becker set what tea costs.", visibility="public")
    key, query = (
        owner.key(access="read", facts=True, sees=sees),
        "What does tea cost, and what do bakers earn?",
    )

    page = Shown(owner, f"business/preview?sees={sees}").submit("ask", {"query": query})

    found = key.post("/api/facts/search", {"query": query})
    given = key.post("/api/context", {"query": query, "maxTokens": 8000})
    verbatim = re.findall(r"<pre[^>]*>(.*?)</pre>", page.response.text, re.DOTALL)
    assert list(map(html.unescape, verbatim)) == [each["text"] for each in [*found["passages"], given]]
    hits = re.findall(r'<li><p class="text">(.*?)</p>\n', page.response.text)
    assert [html.unescape(re.sub("<[^>]*>", "", each)) for each in hits] == [
        each["text"] for each in found["facts"]
    ]
    assert ("020 7946 0321" in page.text, "Tom Becker" in page.text) == (sees != "public", sees == "owners")
