"""History, members and connections say what they will do, and do only that."""

import re
from uuid import uuid4

import pytest

from tests.harness.business import write
from tests.harness.callers import PASSWORD, Caller, sign_up
from tests.harness.clock import from_now
from tests.harness.connecting import connect
from tests.harness.pages import Shown
from tests.harness.stack import wait_until
from tests.harness.traces import tables_holding


@pytest.fixture
def owner(stack):
    return sign_up(stack.url).new_business(facts=True, timezone="Europe/London")


def test_a_password_is_found_in_every_version_and_erased_from_all(stack, owner):
    for sections in [
        {"notes": "Wifi: plum-4-otter"},
        {"goals": "Grow"},
        {"what": "A cafe"},
        {"notes": "Knock"},
    ]:
        write(owner, **sections)
    found = Shown(owner, "business/history").submit("find_text", {"text": "plum-4-otter"})
    assert "It is in 3 versions" in found.text
    assert "erased from 3 versions" in found.submit("erase_text").follow().text
    assert tables_holding(stack, "plum-4-otter") == set()
    assert owner.get("/api/business?view=confirmed")["sections"]["goals"] == "Grow"


def test_restoring_shows_all_that_would_change_and_does_only_that(owner):
    write(owner, goals="Grow")
    write(owner, place={"hours": "Nine to five"})
    preview = Shown(owner, "business/history/1")
    assert "<del>Nine to five</del>" in preview.response.text
    write(owner, notes="Knock")
    again = preview.submit("restore")
    assert (again.status, "<del>Knock</del>" in again.response.text) == (409, True)
    assert "That version is back." in again.submit("restore").follow().text


def test_the_version_after_an_erased_one_shows_no_text_as_new(owner):
    for notes in ["Ring", "Ring twice", "Ring twice, loudly"]:
        write(owner, notes=notes)
    page = Shown(owner, "business/history").submit("erase").follow()
    assert re.findall("<ins>(.*?)</ins>", page.response.text) == ["Ring"]


def test_a_new_business_is_given_the_browsers_language_and_place(owner):
    form = Shown(owner, "/new", headers={"Accept-Language": "pl-PL,pl;q=0.9"})
    start = form.submit("create", {"name": "Piekarnia"}).follow()
    made = owner.but(workspace=start.path.split("/")[2]).get("/api/workspace")
    assert (made["timezone"], made["country"], made["language"]) == ("Europe/Warsaw", "PL", "pl")
    assert "names may be missed" in start.text
    assert "names may be missed" not in Shown(owner, "settings").text


def test_connections_says_what_each_credential_reaches(owner):
    owner.key(name="Chatbot", facts=True, sections=["offer", "place"])
    owner.agent()
    page = Shown(owner, "connections")
    assert "only “What it sells” and “Hours and place”" in page.text
    assert "the facts for customers and the team" in page.text
    assert "Held by Robin Owner" in page.text
    assert "cannot reach it" in page.text

    assert "Trusted:" in page.submit("change_key", {"trusted": "yes"}).follow().text
    page = Shown(owner, "connections").submit("change_key", {"sees": "public"}).follow()
    assert "only the facts that are for customers" in page.text
    [key] = owner.get("/api/keys")["keys"]
    assert (key["sees"], key["trusted"]) == ("public", False)


def test_allowing_facts_while_memory_is_off_says_so(owner):
    off = owner.new_business("Off")
    off.key()
    assert "It is off now." in Shown(off, "connections").submit("grant_key").follow().text


def test_forms_refuse_a_second_project_of_one_name_and_half_an_email(stack, owner):
    owner.post("/api/projects", {"name": "Website"})
    assert "that name already" in Shown(owner, "connections").submit("make_project", {"name": "website"}).text
    link = owner.post("/api/invites", {"role": "viewer"})["url"].removeprefix(stack.url)
    typed = {"name": "Maria", "email": f"{uuid4().hex}@gmail", "password": PASSWORD}
    assert "Give a whole email address" in Shown(Caller(stack.url), link).submit("sign_up", typed).text


def test_leaving_and_demotion_revoke_keys(owner):
    leaver, demoted = owner.invite("admin"), owner.invite("admin")
    keys = [leaver.key(), demoted.key()]
    Shown(leaver, "settings").submit("leave").follow()
    Shown(owner, f"settings/members/{demoted.id}").submit("change_role", {"role": "viewer"}).follow()
    for key in keys:
        key.get("/api/business", expect=401)


def test_stepping_down_as_owner_must_be_confirmed(owner):
    owner.invite("owner")
    asked = Shown(owner, f"settings/members/{owner.id}").submit("change_role", {"role": "admin"})
    assert "Tick this to confirm" in asked.text
    asked.submit("change_role", {"stepDown": "yes"}).follow()
    assert owner.get("/api/me")["workspaces"][0]["role"] == "admin"


def test_a_removed_member_is_told_so(owner):
    member = owner.invite("viewer")
    owner.delete(f"/api/members/{member.id}")
    for path in ["business", "/"]:
        assert "You are no longer a member of Juniper Cafe." in Shown(member, path).text


def test_activity_says_whose_ai_which_role_and_which_project(owner):
    intern = owner.invite("intern")
    connect(intern).add("Buns sell out by ten.")
    owner.post("/api/projects", {"name": "Website"})
    owner.patch(f"/api/keys/{owner.key(name='Till').id}", {"facts": True})
    for action in ["fact.add", "key.update"]:
        owner.events(action)
    text = Shown(owner, "activity").text
    for words in [
        "Times are for London (Europe)",
        "(for The intern) added a fact",
        "joined as an intern",
        "added the project “Website”",
        "allowed the key “Till” to use facts",
    ]:
        assert words in text


def test_a_used_reset_link_reports_success_once_and_then_shows_no_form(stack, owner):
    link = stack.run("reset-link", owner.email).stdout.strip().removeprefix(stack.url)
    page = Shown(Caller(stack.url), link)
    page.submit("reset_password", {"new": "another long password"})
    page.caller = Caller(stack.url)
    assert (
        "Your password is changed."
        in page.submit("reset_password", {"new": "another long password"}).follow().text
    )
    used = Shown(Caller(stack.url), link)
    assert ("no longer works" in used.text, used.forms) == (True, [])


def test_what_has_expired_or_will_end_says_so(owner):
    owner.key(expiresAt=from_now(seconds=4))
    intern = owner.invite("intern", endsAt="2099-06-30T12:00:00Z")
    assert "Your last day is 30 Jun 2099." in Shown(intern, "internship").text
    wait_until(lambda: "Expired " in Shown(owner, "connections").text, "the key to expire")
