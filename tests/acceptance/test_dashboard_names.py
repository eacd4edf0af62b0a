"""One person under several names, and repairing the facts that lost a name."""

import pytest

from tests.harness.callers import sign_up
from tests.harness.facts import contact, texts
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
