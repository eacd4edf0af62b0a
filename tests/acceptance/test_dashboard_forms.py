"""What holds for every form: it acts once, writes only what was changed, and shows its errors."""

import re
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from uuid import uuid4

import pytest

from tests.harness.callers import PASSWORD, Caller, sign_up
from tests.harness.connecting import answer_in, usual_app
from tests.harness.pages import Shown
from tests.harness.traces import tables_holding


@pytest.fixture
def owner(stack):
    return sign_up(stack.url).new_business(facts=True)


def test_two_taps_on_two_replicas_make_one_business(stack, owner):
    page = Shown(owner, "/new")
    with stack.replica("gateway") as replica, ThreadPoolExecutor() as pool:
        there = copy(page)
        there.caller = owner.but(url=replica.url)
        replies = list(pool.map(lambda each: each.submit("create", {"name": "Second"}), [page, there]))
    businesses = {each["name"]: each["id"] for each in owner.get("/api/me")["workspaces"]}
    assert len(owner.get("/api/me")["workspaces"]) == 2
    assert [each.location for each in replies] == [f"/w/{businesses['Second']}/start"] * 2


@pytest.mark.parametrize(
    ("path", "do", "typed", "route", "things"),
    [
        ("connections", "make_key", {"name": "Till"}, "/api/keys", "keys"),
        ("memory", "make_token", {"name": "Till"}, "/api/agent-tokens", "agentTokens"),
        ("settings", "invite", {}, "/api/invites", "invites"),
    ],
)
def test_reloading_a_new_secret_makes_no_second_one(stack, owner, path, do, typed, route, things):
    page = Shown(owner, path)
    secret = re.search(r"sl_[a-z]+_(\w+)", page.submit(do, typed).text)[1]
    assert "was made already" in page.submit(do, typed).follow().text
    assert len(owner.get(route)[things]) == 1
    assert tables_holding(stack, secret) == set()


def test_a_repeat_reports_the_success_of_the_first(owner):
    owner.add("Parking is free.")
    owner.agent().post("/api/questions", {"text": "Is there a terrace?"})
    upload = owner.upload(b"Gift cards never expire.")
    for path, do, typed, notice in [
        ("memory", "erase", {}, "Erased for good."),
        ("review", "answer", {"text": "There is a terrace."}, "Your answer is now a fact."),
        (f"review/imports/{upload['id']}", "approve", {}, "Approved."),
        ("settings", "change_password", {"current": PASSWORD, "new": "a" * 15}, "Your password is changed"),
        ("settings", "delete_business", {"confirm": "DELETE"}, "That business is deleted."),
    ]:
        page = Shown(owner, path)
        page.submit(do, typed)
        shown = page.submit(do, typed).follow()
        assert notice in (shown.follow() if shown.location else shown).text, do


def test_a_second_tap_on_sign_up_signs_in(stack, owner):
    link = owner.post("/api/invites", {"role": "viewer"})["url"].removeprefix(stack.url)
    page = Shown(Caller(stack.url), link)
    typed = {"name": "Sam", "email": f"{uuid4().hex}@example.com", "password": PASSWORD}
    page.submit("sign_up", typed)
    # The browser never saw the first reply, nor its cookie.
    page.caller = Caller(stack.url)
    page.submit("sign_up", typed).follow()
    assert page.caller.get("/api/me")["email"] == typed["email"]


def test_the_same_form_with_other_text_is_a_new_request(owner):
    page = Shown(owner, "memory")
    page.submit("add", {"text": "Parking is free."}).follow()
    page.submit("add", {"text": "Buns sell out by ten."}).follow()
    assert len(owner.get("/api/facts")["facts"]) == 2


def test_an_old_tab_writes_only_the_field_that_was_changed(owner):
    fact = owner.add("Parking costs $5.")
    memory, settings = Shown(owner, "memory"), Shown(owner, "settings")
    owner.post(f"/api/facts/{fact['id']}/correct", {"text": "Parking costs $7."})
    owner.patch("/api/workspace", {"name": "Renamed"})

    memory.submit("correct", {"validUntil": "2099-01-01"}).follow()
    settings.submit("save_details", {"country": "FR"}).follow()
    fact, business = owner.get(f"/api/facts/{fact['id']}"), owner.get("/api/workspace")
    assert (fact["text"], fact["validUntil"]) == ("Parking costs $7.", "2099-01-01")
    assert (business["name"], business["country"]) == ("Renamed", "FR")


@pytest.mark.parametrize(
    ("path", "do", "field"),
    [
        ("memory", "correct", "text"),
        ("settings", "save_details", "name"),
        ("interview", "save", "answers.closed"),
        ("interview", "save", "text"),
        ("start", "save", "sections.what"),
    ],
)
def test_a_clash_shows_both_texts_and_a_second_save_wins(owner, path, do, field):
    owner.add("Parking costs $5.")
    older, newer = Shown(owner, path), Shown(owner, path)
    newer.submit(do, {field: "Closed on Mondays"}).follow()
    refused = older.submit(do, {field: "Closed on Sundays"})
    assert (refused.status, refused.form(do)[field]) == (409, "Closed on Sundays")
    assert "It now says: Closed on Mondays" in refused.text
    refused.submit(do).follow()
    assert Shown(owner, path).form(do)[field] == "Closed on Sundays"


def test_an_error_is_marked_where_it_belongs_and_takes_the_focus(owner):
    project = owner.post("/api/projects", {"name": "Website"})
    typed = {"name": "Site", "facts": "yes", "projectId": project["id"]}
    refused = Shown(owner, "connections").submit("make_key", typed)
    assert "See what is marked below" in refused.text
    assert re.findall(r'<p class="(\w+)[^>]*autofocus', refused.response.text) == ["error"]


def test_cancel_drops_one_cards_draft_and_keeps_the_others(owner):
    typed = {"sections.offer": "$1 oops", "sections.goals": "Grow", "cancel": "sections.offer"}
    Shown(owner, "business").submit("save", typed).submit("save").follow()
    sections = owner.get("/api/business")["sections"]
    assert (sections["offer"], sections["goals"]) == ("", "Grow")


def test_two_taps_on_allow_make_one_connector_and_connecting_again_ends_it(stack, owner):
    app = usual_app(stack.url)
    page = Shown(owner, app.asking())
    page.submit("allow")
    assert app.trade(answer_in(page.submit("allow").response)["code"]).ok
    assert "You allowed that already." in page.submit("allow").follow().text
    assert len(owner.get("/api/connectors")["connectors"]) == 1

    again = Shown(owner, app.asking())
    assert "It is already connected" in again.text
    assert app.trade(
        answer_in(again.submit("allow", {"access": "read", "sees": "owners"}).response)["code"]
    ).ok
    assert [(each["access"], each["sees"]) for each in owner.get("/api/connectors")["connectors"]] == [
        ("read", "owners")
    ]
