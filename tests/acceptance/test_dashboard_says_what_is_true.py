"""Connections, the account's pages and Activity say what is so."""

import re

import pytest

from tests.harness.business import write
from tests.harness.callers import sign_up
from tests.harness.connecting import connect
from tests.harness.facts import inbox, resolve
from tests.harness.pages import Shown


@pytest.fixture
def owner(person):
    return person.new_business(facts=True)


def entry(owner, credential):
    """The HTML of a key's or connector's entry on the Connections page."""
    html = Shown(owner, "connections").response.text
    return re.search(rf'<li id="access-{credential.id}">.*?Yes, revoke it', html, re.DOTALL)[0]


def test_connections_says_of_each_credential_what_it_is_then_allowed(owner):
    fact = owner.add("We open at nine.", visibility="public")
    tries = {
        "and changes your Business page": ("PUT", "/api/business", {"sections": {"what": "A cafe"}}),
        "that page’s history": ("GET", "/api/business?view=history"),
        "reads Activity": ("GET", "/api/activity"),
        "with phones and addresses": ("GET", "/api/contacts"),
        "can add facts": ("POST", "/api/facts", {"text": "We close at five."}),
        "can leave questions": ("POST", "/api/questions", {"text": "Do you deliver?"}),
        "Trusted:": ("POST", f"/api/facts/{fact['id']}/correct", {"text": "We open at ten."}),
    }
    credentials = [
        *(owner.key(), owner.key(trusted=True), owner.key("read", facts=True)),
        *(owner.key("read", facts=True, sees="public"), owner.key(facts=True, trusted=True)),
        *(connect(owner.invite(role)) for role in ("intern", "viewer", "developer")),
    ]

    for number, credential in enumerate(credentials):
        said = entry(owner, credential)
        allowed = {words: credential.send(*request).ok for words, request in tries.items()}
        assert {words: words in said for words in tries} == allowed, number
        assert (">trusted<" in said) == allowed["Trusted:"]


def test_everything_is_offered_only_where_it_can_be_given(owner):
    offered = ['value="owners"' in entry(owner, connect(each)) for each in (owner.invite("viewer"), owner)]

    assert offered == [False, True]


def test_an_agents_entry_says_that_it_reads_team_and_suppliers(owner, agent):
    assert "It reads Team and suppliers, with phones and addresses" in Shown(owner, "connections").text


def test_stepping_down_warns_of_the_invites(owner):
    assert "invite links of yours that are still open" in Shown(owner, f"settings/members/{owner.id}").text


def test_closing_an_account_names_the_businesses_and_people(stack):
    alone = sign_up(stack.url).new_business("Fig Bakery")
    alone.invite("intern")
    alone.new_business("Quay Cafe").invite("owner")

    for page in ("settings", "/account"):
        text = Shown(alone, page).text
        assert "Fig Bakery is deleted for good" in text
        assert "These people lose it too: The intern." in text
        assert "You leave Quay Cafe" in text


def test_an_invite_can_be_taken_with_another_account(stack, owner):
    link = f"/invite/{owner.post('/api/invites', {'role': 'viewer'})['token']}"
    someone_else = sign_up(stack.url)

    page = Shown(someone_else, link).submit("switch_account").follow()

    someone_else.get("/api/me", expect=401)
    assert (page.path, "Make my account" in page.text) == (link, True)


def test_activity_tells_a_key_from_a_person_and_says_what_changed(owner):
    fact = owner.key(name="Robin Owner", facts=True).add("We open at nine.")
    owner.patch(f"/api/facts/{fact['id']}", {"visibility": "public"})
    owner.patch(f"/api/facts/{fact['id']}", {"validUntil": "2099-01-01"})
    owner.invite("viewer").post("/api/workspace/leave")
    webhook = owner.post("/api/webhooks", {"url": "https://hooks.example/", "actions": ["project.delete"]})
    owner.events("fact.update", 2)

    page = Shown(owner, "activity")

    for line in (
        "Robin Owner (a key) added a fact.",
        "Robin Owner opened a fact to customers.",
        "Robin Owner changed the dates of a fact.",
        "The viewer left the business.",
    ):
        assert line in page.text
    links = {link["href"] for link in page.links}
    for id_, words in ((fact["id"], "We open at nine."), (webhook["id"], "Recent deliveries")):
        [link] = [each for each in links if id_ in each]
        assert words in Shown(owner, link).text
    assert "Nothing matches this filter" in Shown(owner, "activity?action=contact").text


def test_a_page_that_was_left_open_is_told_what_has_happened(owner, ai):
    ai.post("/api/questions", {"text": "Do you deliver?"})
    [item], waiting = inbox(owner), owner.upload(b"We stock jam.")
    resolve(owner, item, "dismiss")
    owner.post(f"/api/imports/{waiting['id']}/reject")

    assert "settled in another tab" in resolve(owner, item, "dismiss", expect=404)["message"]
    assert "was thrown away" in owner.post(f"/api/imports/{waiting['id']}/approve", expect=409)["message"]


def test_an_example_in_the_names_step_has_whole_words(owner):
    text = "Unquestionably extraordinary celebration centrepieces need confirming, so ring 020 7946 0018 "
    text += "before contemplating anything particularly complicated or experimental."

    [detail] = owner.post("/api/imports/preview", data=text.encode())["details"]

    assert detail["example"].startswith("… ")
    assert set(detail["example"].split()) - set(text.split()) == {"…"}


def test_history_leaves_out_the_version_that_an_erasure_adds(owner):
    write(owner, notes="The wifi is hunter2")
    owner.post("/api/business/erase-text", {"text": "hunter2"})

    history = Shown(owner, "business/history").text
    assert "Version 1" in history
    assert "current" in history
    assert "Version 2" not in history
    assert "Restore this version" not in history
