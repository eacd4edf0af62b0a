"""Contacts, visibility and updates, through the dashboard's forms."""

import json

import pytest

from tests.harness.business import write
from tests.harness.callers import sign_up
from tests.harness.facts import bring_in, correct, day, facts, texts, withdraw
from tests.harness.pages import Shown


@pytest.fixture
def owner(stack):
    return sign_up(stack.url).new_business(facts=True, country="GB")


def add(caller, text, **typed):
    return Shown(caller, "memory").submit("add", {"text": text} | typed)


def test_several_names_are_chosen_before_saving_and_a_card_has_no_choice(owner):
    asked = add(owner, "Sarah Miller and James Wilson pay Emily Carter by card 4111 1111 1111 1111.")
    assert [name for name in asked.form("add") if name.startswith("choice.")] == [
        "choice.Sarah Miller",
        "choice.James Wilson",
        "choice.Emily Carter",
    ]
    choices = {"choice.Sarah Miller": "keep", "choice.James Wilson": "add", "role.James Wilson": "bookkeeper"}
    asked.submit("add", choices | {"choice.4111 1111 1111 1111": "keep"}).follow()
    assert texts(owner) == ["Sarah Miller and James Wilson pay [person] by card [card]."]
    assert owner.get("/api/redaction/keep")["terms"] == ["Sarah Miller"]


def test_a_contact_is_added_edited_and_forgotten(owner):
    typed = {"name": "Priya Raman", "otherNames": "Priya, ", "role": "head baker"}
    older = Shown(owner, "contacts").submit("add", typed).follow()
    add(owner, "Priya Raman opens on Saturdays.").follow()
    Shown(owner, "contacts").submit("edit", {"role": "manager"}).follow()
    page = older.submit("edit", {"phone": "020 7946 0321"}).follow()
    assert "manager · Also called Priya 020 7946 0321" in page.text
    page.submit("delete").follow()
    assert texts(owner) == ["[person] opens on Saturdays."]


def test_visibility_is_changed_for_many_filtered_and_previewed(owner):
    prices = [owner.add(text)["id"] for text in ("Buns cost £2.", "Parking is free.")]
    add(owner, "Bakers earn £14 an hour.", visibility="owners").follow()
    # Typing it again, with the form's default, does not open it up.
    add(owner, "Bakers earn £14 an hour.").follow()
    owner.add("The mixer sticks.")
    choosing = Shown(owner, "memory").submit("choose").follow()
    assert (
        "2 facts set to “Customers”."
        in choosing.submit("set_visibility", {"ids": prices, "visibility": "public"}).follow().text
    )

    def shown(caller, path):
        return [word for word in ("Buns", "mixer", "earn") if word in Shown(caller, path).text]

    assert shown(owner, "memory?visibility=owners") == ["earn"]
    assert shown(owner, "business/preview?sees=public") == ["Buns"]
    assert shown(owner, "business/preview") == ["Buns", "mixer"]
    assert shown(owner, "business/preview?sees=owners") == ["Buns", "mixer", "earn"]
    assert shown(owner.invite("viewer"), "business/preview?sees=owners") == ["Buns", "mixer"]


def test_an_answer_about_money_is_suggested_for_owners_and_a_withdrawn_one_is_marked(owner):
    page = Shown(owner, "interview")
    hidden_hints = page.response.text.count('" hidden>')
    page = page.submit("save", {"answers.busy": "December makes half our profit"}).follow()
    assert page.response.text.count('" hidden>') == hidden_hints - 1
    page.submit("save", {"visibility.busy": "owners"}).follow()
    [fact] = facts(owner)
    assert fact["visibility"] == "owners"
    withdraw(owner, fact)
    assert "no longer uses this answer" in Shown(owner, "interview").text


def test_a_new_fact_replaces_the_one_that_is_chosen(owner):
    owner.add("A sourdough loaf costs £7.50.", visibility="public")
    asked = add(owner, "Sourdough is £7.90 now.").follow()
    assert "Does this replace one of these?" in asked.text
    assert "Replaced." in asked.submit("replace").follow().text
    assert [(fact["text"], fact["visibility"]) for fact in facts(owner)] == [
        ("Sourdough is £7.90 now.", "public")
    ]
    assert owner.get("/api/review")["items"] == []


def test_dates_are_reported_as_they_take_effect(owner):
    assert "saved as ended" in add(owner, "Mince pies are on sale.", validUntil=day(-3)).follow().text
    add(owner, "Buns are on offer.").follow()
    assert "its dates are changed" in add(owner, "Buns are on offer.", validUntil=day(9)).follow().text
    assert "from 1 Jan 2099" in add(owner, "We open late.", validFrom="2099-01-01").follow().text


def test_a_conflict_is_marked_shows_the_pages_line_and_is_reworded(owner):
    write(owner, policies="Local delivery costs $6.")
    owner.add("Local delivery costs $6.")
    owner.agent().add("Local delivery costs $8.")
    assert "Not settled." in Shown(owner, "memory").text
    review = Shown(owner, "review")
    assert "Change my Business page to match" in review.text
    review = review.submit("reword_old", {"text": "Collection is free."}).follow()
    assert "Nothing needs you" in review.submit("resolve", {"action": "accept"}).follow().text
    assert owner.get("/api/business")["sections"]["policies"] == "Local delivery costs $8."
    assert set(texts(owner)) == {"Collection is free.", "Local delivery costs $8."}


def test_a_retire_proposal_is_counted_in_the_switcher_and_accepted(owner):
    fact = owner.add("Parking is free.")
    owner.agent().post(f"/api/facts/{fact['id']}/propose", {"withdraw": True, "text": "Meters went in."})
    assert "Juniper Cafe 1" in Shown(owner.new_business("Second"), "business").text
    review = Shown(owner, "review")
    assert "This may no longer be true" in review.text
    review.submit("resolve", {"action": "accept"}).follow()
    assert texts(owner) == []


def test_a_check_in_counts_only_what_is_new(owner):
    owner.add("Buns sell out by ten.")
    page = Shown(owner.invite("intern"), "internship").submit("check_in", {"text": "Buns sell out by ten."})
    assert "Nothing new was added. The memory already had 1 line." in page.follow().text


def test_an_old_price_is_asked_about_until_it_is_confirmed(owner):
    old = {"text": "A haircut costs $30.", "createdAt": f"{day(-200)}T09:00:00Z"}
    bring_in(owner, json.dumps({"format": "shoplore-memory", "version": 1, "facts": [old]}).encode())
    review = Shown(owner, "review")
    assert "Still true?" in review.text
    assert "Nothing needs you" in review.submit("still_true").follow().text


def test_a_conflicts_side_is_not_reworded_over_a_newer_correction(owner):
    old = owner.add("Local delivery costs $6.")
    owner.agent().add("Local delivery costs $8.")
    review = Shown(owner, "review")
    correct(owner, old, "Local delivery costs $7.")
    refused = review.submit("reword_old", {"text": "Collection is free."})
    assert (refused.status, refused.form("reword_old")["text"]) == (409, "Collection is free.")
    assert "Local delivery costs $7." in texts(owner)


@pytest.mark.parametrize("choice", ["keep", "add"])
def test_a_choice_that_was_not_offered_keeps_no_card(owner, choice):
    card = "4111 1111 1111 1111"
    asked = add(owner, f"The shop's card is {card}.")
    asked.submit("add", {f"choice.{card}": choice, f"role.{card}": "bank", f"whose.{card}": "Bank"}).follow()
    assert texts(owner) == ["The shop's card is [card]."]
    assert (owner.get("/api/redaction/keep")["terms"], owner.get("/api/contacts")["contacts"]) == ([], [])


def test_keeping_a_new_price_offers_to_show_it_to_customers(owner):
    owner.add("Local delivery costs $6.", visibility="public")
    owner.agent().add("Local delivery costs $8.")
    Shown(owner, "review").submit("resolve", {"action": "keep_new"}).follow()
    assert texts(owner, visibility="public") == ["Local delivery costs $8."]
