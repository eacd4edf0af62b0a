"""One person under several names, and repairing the facts that lost a name."""

import pytest

from tests.harness.callers import sign_up
from tests.harness.facts import approve, contact, document, texts
from tests.harness.pages import Shown

NOTE = "Tom Becker runs the ovens. Ask Tom about flour. Mr Becker signs the orders."


@pytest.fixture
def owner(stack):
    return sign_up(stack.url).new_business(facts=True, country="GB")


def add(owner, text):
    return Shown(owner, "memory").submit("add", {"text": text})


def names(owner):
    return sorted([each["name"], *each["otherNames"]] for each in owner.get("/api/contacts")["contacts"])


@pytest.mark.parametrize("added", [["Tom Becker"], ["Tom Becker", "Tom", "Becker"]])
def test_a_full_name_and_its_parts_become_one_contact_who_is_forgotten_at_once(owner, added):
    asked = add(owner, NOTE)
    assert asked.text.count("The same person as Tom Becker") == 2

    choices = {f"choice.{name}": "add" for name in added} | {f"role.{name}": "baker" for name in added}
    asked.submit("add", choices).follow()

    assert names(owner) == [["Tom Becker", "Becker", "Tom"]]
    assert "No fact names them any more" in Shown(owner, "contacts").submit("delete").follow().text
    assert texts(owner) == [
        "[person] runs the ovens. Ask [person] about flour. Mr [person] signs the orders."
    ]


def test_a_part_of_a_name_can_be_someone_else(owner):
    choices = {"choice.Tom Becker": "add", "role.Tom Becker": "baker", "choice.Becker": "replace"}

    add(owner, NOTE).submit("add", choices | {"choice.Tom": "add", "role.Tom": "miller"}).follow()

    assert names(owner) == [["Tom"], ["Tom Becker"]]


def test_a_saved_contact_is_offered_but_not_assumed(owner):
    contact(owner, "Tom Becker", "baker")

    add(owner, "Tom wants his cake by noon.").submit("add").follow()
    add(owner, "Ask Tom about flour.").submit("add", {"choice.Tom": "same"}).follow()

    assert set(texts(owner)) == {"[person] wants his cake by noon.", "Ask Tom Becker about flour."}


def test_a_second_contact_of_one_name_needs_a_second_yes_and_deleting_one_says_so(owner):
    contact(owner, "Tom Becker", "baker")

    asked = Shown(owner, "contacts").submit("add", {"name": "tom becker", "role": "miller"})
    assert "You already have Tom Becker (baker)" in asked.text
    assert len(names(owner)) == 1

    deleted = asked.submit("add", {"different": "yes"}).follow().submit("delete").follow()
    assert "Another entry has a name like theirs" in deleted.text


def test_the_api_warns_of_a_shared_name(owner):
    assert "warnings" not in contact(owner, "Tom Becker", "baker", otherNames=["Tom"])
    assert "Another contact has this name" in contact(owner, "TOM", "miller")["warnings"][0]


def test_adding_a_contact_or_keeping_a_term_offers_the_documents_that_lost_a_name(owner):
    approve(owner, owner.upload(b"Sarah Miller opens on Saturdays.", document(owner, "Notes")))

    added = Shown(owner, "contacts").submit("add", {"name": "Sarah Miller", "role": "baker"}).follow()
    kept = Shown(owner, "interview").submit("keep", {"term": "Rose Gold"}).follow()

    for page in (added, kept):
        assert "Send Notes again 1 fact with a replaced name" in page.text
