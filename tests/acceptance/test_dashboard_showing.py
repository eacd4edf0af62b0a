"""What the pages say: lists, times, differences, sentences and the reference."""

import re
from datetime import datetime
from typing import get_args
from uuid import uuid4
from zoneinfo import ZoneInfo

import pytest

from shoplore_common.contracts.activity import Action, LoggedEvent
from shoplore_common.contracts.attribution import Author
from shoplore_gateway.dashboard.activity_sentences import sentence
from shoplore_gateway.dashboard.highlight import difference, highlighted
from shoplore_gateway.dashboard.pages.activity import SUBJECTS
from tests.harness.callers import Caller, sign_up
from tests.harness.connecting import connect
from tests.harness.pages import Shown


@pytest.fixture
def owner(stack):
    return sign_up(stack.url).new_business(facts=True, timezone="Asia/Kathmandu")


def older(page):
    return next((link["href"] for link in page.links if link.get("rel") == "next"), None)


def test_facts_are_paged_within_their_filter_and_withdrawn_by_who_added_them(owner):
    ai = owner.key(facts=True)
    ai.post("/api/facts/batch", {"facts": [{"text": f"Shelf {n} holds tins."} for n in range(45)]})
    owner.add("Shelf 99 holds jars.")
    seen, path = [], "memory?source=assistant"
    while path:
        page = Shown(owner, path)
        seen, path = [*seen, *re.findall(r"Shelf (\d+)", page.text)], older(page)
    assert sorted(map(int, seen)) == list(range(45))

    assert (
        "45 facts withdrawn." in Shown(owner, f"memory?addedBy={ai.id}").submit("withdraw_all").follow().text
    )
    assert owner.search("shelf") == ["Shelf 99 holds jars."]


def test_the_last_version_on_a_page_of_history_is_compared_with_the_one_before(owner):
    for price in range(52):
        owner.put("/api/business", {"sections": {"offer": f"Buns cost ${price}"}})
    first = Shown(owner, "business/history")
    assert first.tags.count("del") == first.tags.count("ins") == 50
    assert "Version 1 " in Shown(owner, older(first)).text


def test_a_page_that_an_ai_emptied_shows_what_went(owner):
    owner.put("/api/business", {"sections": {"what": "A bakery"}})
    owner.key().put("/api/business", {"sections": {"what": ""}})
    assert "<del>A bakery</del>" in Shown(owner, "business").response.text


def test_times_are_those_of_the_business(owner):
    written = owner.put("/api/business", {"sections": {"what": "A bakery"}})
    there = datetime.fromisoformat(written["updatedAt"]).astimezone(ZoneInfo("Asia/Kathmandu"))
    assert f"{there.day} {there:%b %Y, %H:%M}" in Shown(owner, "business").text


def test_a_connector_loses_its_facts_and_is_revoked(owner):
    connect(owner)
    page = Shown(owner, "connections").submit("grant_connector").follow()
    assert [each["facts"] for each in owner.get("/api/connectors")["connectors"]] == [False]
    assert "No AI has signed in" in page.submit("revoke_connector").follow().text


def test_someone_with_an_account_joins_changes_role_and_leaves(stack, owner):
    person = sign_up(stack.url).but(workspace=owner.workspace)
    link = owner.post("/api/invites", {"role": "viewer"})["url"].removeprefix(stack.url)
    assert "You have joined." in Shown(person, link).submit("accept").follow().follow().text
    Shown(owner, f"settings/members/{person.id}").submit("change_role", {"role": "intern"}).follow()
    assert Shown(person, "/").follow().location.endswith("/internship")
    assert Shown(person, "settings").submit("leave").follow().location == "/new"


def test_the_only_owner_is_told_why_they_cannot_leave(owner):
    assert "always keeps an owner" in Shown(owner, "settings").submit("leave").text


def test_settings_are_saved(owner):
    page = Shown(owner, "settings")
    page.submit("save_details", {"name": "New Name", "country": "NP"}).follow()
    saved = owner.get("/api/workspace")
    assert (saved["name"], saved["timezone"], saved["country"]) == ("New Name", "Asia/Kathmandu", "NP")
    refused = page.submit("change_password", {"current": "wrong", "new": "short"})
    assert "Use at least 15 characters." in refused.text


def test_activity_is_told_in_sentences_and_filtered(owner):
    owner.delete(f"/api/keys/{owner.key(name='Till').id}")
    owner.events("key.revoke")
    text = Shown(owner, "activity?action=key").text
    assert "Robin Owner revoked the key “Till”." in text
    assert "set up this business" not in text


def test_every_action_has_a_sentence_and_a_filter():
    def told(action):
        event = LoggedEvent.model_construct(
            action=action, actor=Author(kind="user", id=uuid4()), target_id=uuid4()
        )
        return sentence(event, "Robin", "Kit")

    assert told("not.known") == "Robin made a change."
    assert len({told(action) for action in (*get_args(Action), "not.known")}) == len(get_args(Action)) + 1
    assert set(SUBJECTS) == {action.split(".")[0] for action in get_args(Action)}


def test_the_reference_has_every_route_and_no_dead_link(stack):
    anyone = Caller(stack.url)
    page = Shown(anyone, "/docs")
    for path, methods in anyone.get("/openapi.json")["paths"].items():
        assert all(f"{method.upper()} {path} " in page.text for method in methods)
    anchors = {link["href"][1:] for link in page.links if link["href"].startswith("#")}
    assert anchors <= set(re.findall(r' id="([^"]+)"', page.response.text))


@pytest.mark.parametrize(
    ("old", "new", "shown"),
    [
        ("Costs $8.50.", "Costs $9.50.", "Costs <del>$8.50</del><ins>$9.50</ins>."),
        ("We deliver", "We never deliver", "We <ins>never</ins> deliver"),
        ("Open late.", "Open late on Fridays.", "Open late <ins>on Fridays</ins>."),
        ("a", "a\nb", "a\n<ins>b</ins>"),
        ("<b>", "<i>", "<del>&lt;b&gt;</del><ins>&lt;i&gt;</ins>"),
    ],
)
def test_differences_are_word_by_word(old, new, shown):
    assert difference(old, new) == shown


def test_a_long_unchanged_stretch_is_shortened_but_a_change_never_is():
    words = " ".join(map(str, range(200)))
    assert "19 … 180" in difference(f"{words} a", f"{words} b")
    assert words in difference("", words)


def test_matched_words_and_placeholders_are_marked():
    placeholder = '<span class="placeholder">[person]</span>'
    assert (
        highlighted("[person] ate a Bun, not a bunch", ["bun", "person"])
        == f"{placeholder} ate a <mark>Bun</mark>, not a bunch"
    )
    assert highlighted("周一不营业", ["营业"]) == "周一不<mark>营业</mark>"
