"""Erasing a fact takes the unused copies of its words too, and offers what it replaced."""

from tests.harness.facts import contact, correct, day, erase, export, facts, look_up, texts, withdraw
from tests.harness.pages import Shown

PRIVATE = "The spare key is under the zinnia pot."


def test_withdrawn_and_ended_copies_and_earlier_wordings_go_too(owner):
    withdraw(owner, owner.add(PRIVATE.upper()))
    reworded = correct(owner, owner.add(PRIVATE), "Ask the manager for the spare key.")
    owner.patch(f"/api/facts/{owner.add(PRIVATE)['id']}", {"validUntil": day(-1)})
    owner.post(f"/api/facts/{reworded['id']}/propose", {"text": PRIVATE})

    erase(owner, owner.add(PRIVATE))

    assert b"zinnia" not in export(owner).lower()
    assert "zinnia" not in str(owner.get("/api/review"))
    assert texts(owner, status="all") == [reworded["text"]]


def test_a_live_fact_and_one_about_someone_else_stay(owner):
    contact(owner, "Maria Lopez", "head baker")
    contact(owner, "James Carter", "driver")
    other = withdraw(owner, owner.add("James Carter has a spare key."))
    first = withdraw(owner, owner.add("Maria Lopez has a spare key."))
    live = owner.add("Maria Lopez has a spare key.")

    erase(owner, first)

    assert {fact["id"] for fact in facts(owner, status="all")} == {other["id"], live["id"]}


def test_the_facts_that_it_replaced_can_be_listed_and_are_offered_on_the_dashboard(owner):
    first = owner.add(PRIVATE)
    second = owner.add("The spare key is under the aster pot.", replaces=first["id"])
    third = owner.add("The spare key is under the mat.", replaces=second["id"])
    assert texts(owner, status="all", replacedBy=third["id"]) == [second["text"]]

    offer = Shown(owner, "memory").submit("erase", {"id": third["id"]}).follow()
    assert all(words in offer.text for words in ("Erase these too?", "zinnia", "aster"))

    offer = offer.submit("erase", {"id": second["id"]}).follow()
    assert "zinnia" in offer.text
    assert "aster" not in offer.text

    assert "Erase these too?" not in offer.submit("erase", {"id": first["id"]}).follow().text
    look_up(owner, first, expect=404)
