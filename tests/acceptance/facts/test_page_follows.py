"""The Business page and the facts are kept in step through Review."""

import pytest

from tests.harness.business import write
from tests.harness.connecting import use
from tests.harness.facts import approve, correct, day, document, inbox, resolve, saying, texts, withdraw
from tests.harness.pages import Shown

OLD, NEW = "A haircut costs $30.", "A haircut costs $35."
PRICES = b"Service,Price\nHaircut,$30\nShave,$12\n"


def offer(caller):
    return caller.get("/api/business")["sections"]["offer"]


def prompt(caller):
    return caller.post("/api/context", {})["text"]


@pytest.fixture
def customer(owner):
    return owner.key(facts=True, sees="public")


@pytest.fixture
def haircut(owner):
    fact = owner.add(OLD, visibility="public")
    write(owner, offer="Haircut $30\nShave $12")
    return fact


def test_a_line_is_marked_until_the_owner_accepts_its_rewriting(owner, customer, haircut):
    correct(owner, haircut, NEW)

    assert "Haircut $30 [Not settled: by a newer fact, this line should read: Haircut $35]" in prompt(
        customer
    )
    assert use(customer, "get_business_memory")["outdatedLines"] == [
        {"section": "offer", "old": "Haircut $30", "new": "Haircut $35"}
    ]
    assert "Not settled" in use(customer, "fetch", path="/mcp/knowledge", id="business-page")["text"]
    (item,) = inbox(owner)
    assert (item["kind"], item["text"], item["outdated"]) == ("page_line", "Haircut $35", "page")
    assert owner.get("/api/review/count")["open"] == 1

    resolve(owner, item, "accept")

    assert (offer(customer), inbox(owner)) == ("Haircut $35\nShave $12", [])
    assert "Not settled" not in prompt(customer)
    resolve(owner, item, "accept", expect=404)


@pytest.mark.parametrize("action", ["keep_new", "keep_both"])
def test_what_only_owners_may_know_is_never_offered_to_the_page(owner, customer, haircut, action):
    owner.add("A haircut costs $11.", visibility="owners")
    (conflict,) = inbox(owner)
    assert "$11" not in str(conflict["pageChanges"])

    resolve(owner, conflict, action, updatePage=True)

    assert "$11" not in offer(customer) + str([item["pageChanges"] for item in inbox(owner)])


def test_the_owner_can_word_the_line(owner, haircut):
    correct(owner, haircut, NEW)
    resolve(owner, inbox(owner)[0], "accept", text="Haircuts: $35")
    assert (offer(owner), inbox(owner)) == ("Haircuts: $35\nShave $12", [])


def test_a_dismissed_line_comes_back_only_with_the_next_change(owner, haircut):
    correct(owner, haircut, NEW)
    resolve(owner, inbox(owner)[0], "dismiss")
    owner.add("Dogs are welcome.")
    assert inbox(owner) == []

    correct(owner, haircut, "A haircut costs $40.")
    assert [item["text"] for item in inbox(owner)] == ["Haircut $40"]


@pytest.mark.parametrize(
    "undo",
    [
        lambda owner, fact: correct(owner, fact, OLD),
        lambda owner, _fact: write(owner, offer="Haircut $35"),
        lambda owner, _fact: write(owner, offer=""),
    ],
)
def test_an_item_closes_when_the_two_agree_again(owner, haircut, undo):
    correct(owner, haircut, NEW)
    assert len(inbox(owner)) == 1
    undo(owner, haircut)
    assert inbox(owner) == []


def test_a_withdrawn_or_expired_item_is_taken_off_the_page(owner, haircut):
    withdraw(owner, haircut)
    shave = owner.add("A shave costs $12.")
    owner.patch(f"/api/facts/{shave['id']}", {"validUntil": day(-1)})
    assert [item["text"] for item in inbox(owner)] == ["", ""]

    resolve(owner, inbox(owner)[0], "accept")
    assert len(offer(owner).splitlines()) == 1


def test_the_page_follows_an_edition_and_its_undoing(owner):
    prices = document(owner)
    approve(owner, owner.upload(PRICES, prices))
    write(owner, offer="Haircut $30")
    edition = approve(owner, owner.upload(PRICES.replace(b"30", b"35"), prices))
    resolve(owner, inbox(owner)[0], "accept")
    assert offer(owner) == "Haircut $35"

    owner.post(f"/api/imports/{edition['id']}/undo")

    resolve(owner, inbox(owner)[0], "accept")
    assert offer(owner) == "Haircut $30"


def test_a_later_price_reaches_the_page_on_its_first_day(owner, haircut):
    new = owner.add(NEW, validFrom=day(10), replaces=haircut["id"])
    assert inbox(owner) == []
    owner.patch(f"/api/facts/{new['id']}", {"validFrom": day()})
    assert [item["text"] for item in inbox(owner)] == ["Haircut $35"]


def test_an_edit_of_the_page_is_offered_to_the_fact(owner, agent, customer, haircut):
    write(owner, offer="Haircut $35\nShave $12")
    assert saying(agent, "haircut")["pending"]
    assert "Not settled" in prompt(customer)
    (item,) = inbox(owner)
    assert (item["kind"], item["outdated"], item["text"]) == ("page_line", "fact", NEW)

    resolve(owner, item, "accept")

    assert (texts(customer), inbox(owner)) == ([NEW], [])


def test_accepting_a_line_confirms_no_one_elses_change(owner, ai, customer, haircut):
    write(ai, policies="Everything is free.")
    correct(owner, haircut, NEW)

    resolve(owner, inbox(owner)[0], "accept")

    seen, page = customer.get("/api/business")["sections"], owner.get("/api/business")
    assert (seen["offer"], seen["policies"]) == ("Haircut $35\nShave $12", "")
    assert (page["unconfirmedSections"], page["sections"]["offer"]) == (["policies"], seen["offer"])


def test_a_mark_tells_nobody_of_a_fact_that_they_may_not_see(owner, agent, customer):
    write(owner, offer="Haircut $30")
    before = prompt(customer)
    owner.add(NEW)
    assert "Not settled" in prompt(agent)
    assert prompt(customer) == before


@pytest.mark.parametrize(("update_page", "line"), [(True, "Haircut $35"), (False, "Haircut $30")])
def test_settling_a_conflict_can_rewrite_the_page_too(owner, agent, haircut, update_page, line):
    agent.add(NEW)
    (item,) = inbox(owner)
    assert [change["new"] for change in item["pageChanges"]] == ["Haircut $35"]

    resolve(owner, item, "keep_new", updatePage=update_page)

    assert offer(owner).splitlines()[0] == line
    assert [each["kind"] for each in inbox(owner)] == ([] if update_page else ["page_line"])


def test_empty_sections_are_drafted_from_what_customers_may_know(owner, ai):
    website = b"# Opening hours\nMon-Fri: 9am-5pm\n\n# Terms\nCancel with a day's notice for a refund.\n"
    for name, data in (("Prices", PRICES), ("Website", website)):
        approve(owner, owner.upload(data, document(owner, name, visibility="public")))
    approve(owner, owner.upload(b"Item,Cost\nShampoo,$3\n", document(owner, "Costs")))
    write(owner, policies="Cash only.")
    assert "offer, place.hours" in use(ai, "get_business_memory")["hint"]

    draft = owner.get("/api/business/draft")["sections"]

    assert (draft.keys(), draft["place"]) == ({"offer", "place"}, {"hours": "Mon-Fri: 9am-5pm"})
    assert ("$30" in draft["offer"], "Shampoo" in draft["offer"]) == (True, False)
    assert "Draft them from my documents" in Shown(owner, "business").text
    Shown(owner, "business?draft=yes").submit("save").follow()
    assert (offer(owner), inbox(owner)) == (draft["offer"], [])
