"""A change keeps its audience and a row's other values, and one subject is one item in Review."""

import pytest

from tests.harness.connecting import tools_of, use
from tests.harness.facts import (
    approve,
    brief,
    correct,
    day,
    document,
    facts,
    inbox,
    look_up,
    resolve,
    saying,
    texts,
    withdraw,
)

OLD, NEW = "A haircut costs $30.", "A haircut costs $35."
TAKEAWAY, EAT_IN = "A takeaway croissant is £3.70.", "A croissant to eat in is £4.20."


def add(caller, text, *, expect=None, **terms):
    return caller.post("/api/facts", {"text": text} | terms, expect=expect)


@pytest.fixture
def trusted(owner):
    return owner.key(facts=True, trusted=True)


@pytest.fixture
def customer(owner):
    return owner.key(facts=True, sees="public")


@pytest.fixture
def row(owner):
    menu = "Item,Takeaway,Eat in\nCroissant,£3.20,£3.80\nScone,£2.80,£3.30\n".encode()
    approve(owner, owner.upload(menu, document(owner, visibility="public")))
    return saying(owner, "Croissant")


@pytest.mark.parametrize("dates", [{}, {"validFrom": day(9)}, {"validUntil": day(3)}])
def test_every_piece_of_a_row_that_was_cut_stays_in_its_document(owner, trusted, customer, row, dates):
    add(trusted, "A takeaway croissant is £3.70, bag included.", replaces=row["id"], **dates)
    (menu,) = owner.get("/api/documents")["documents"]
    path = f"/api/documents/{menu['id']}"

    assert all(
        words in customer.get(f"{path}/text")["text"] for words in ("£3.70", "Croissant. Eat in: £3.80")
    )
    owner.patch(path, {"visibility": "owners"})
    assert texts(customer) == []
    owner.delete(path)
    assert texts(owner) == []


def test_a_file_that_changes_a_value_that_was_cut_from_its_row_is_flagged(owner, trusted, row):
    add(trusted, "A takeaway croissant is £3.70, bag included.", replaces=row["id"])
    (menu,) = owner.get("/api/documents")["documents"]
    file = "Item,Takeaway,Eat in\nCroissant,£3.90,£3.80\nScone,£2.80,£3.30\n"

    approve(owner, owner.upload(file.encode(), menu))

    assert [item["kind"] for item in inbox(owner)] == ["conflict"]


def test_a_trusted_replacement_reaches_customers_at_once(owner, trusted, customer):
    add(trusted, NEW, replaces=owner.add(OLD, visibility="public")["id"])
    assert (texts(customer), inbox(owner)) == ([NEW], [])


def test_anyone_elses_reaches_them_when_it_is_kept(owner, agent, customer):
    add(agent, NEW, replaces=owner.add(OLD, visibility="public")["id"])
    assert texts(customer) == [OLD]
    resolve(owner, inbox(owner)[0], "keep_new")
    assert (texts(customer), inbox(owner)) == ([NEW], [])


@pytest.mark.parametrize("asked", [None, "team", "public"])
def test_a_credential_never_widens_what_it_replaces(owner, agent, asked):
    private = owner.key(facts=True, trusted=True, sees="owners")
    add(private, NEW, replaces=owner.add(OLD, visibility="owners")["id"], visibility=asked)
    assert (texts(agent), inbox(owner)) == ([], [])


@pytest.mark.parametrize(("action", "seen"), [("accept", [OLD]), ("dismiss", [])])
def test_a_credential_asks_for_a_fact_to_be_public(owner, agent, customer, action, seen):
    replies = [add(agent, OLD, visibility="public") for _ in range(2)]
    assert [(each["fact"]["visibility"], each["publication"]) for each in replies] == [
        ("team", "proposed")
    ] * 2
    (item,) = inbox(owner)
    assert (item["kind"], texts(customer), saying(agent, "haircut")["pending"]) == ("publish", [], [])

    resolve(owner, item, action)

    assert (texts(customer), texts(agent), inbox(owner)) == (seen, [OLD], [])


@pytest.mark.parametrize("visibility", ["public", "owners"])
def test_choosing_an_audience_settles_the_request(owner, agent, visibility):
    owner.patch(f"/api/facts/{agent.add(OLD, visibility='public')['id']}", {"visibility": visibility})
    assert inbox(owner) == []


def test_an_answer_goes_to_whoever_asked(owner, agent, customer):
    for asker, question in ((agent, "Where is the key?"), (customer, "Are dogs allowed?")):
        resolve(owner, asker.post("/api/questions", {"text": question}), "answer", text="Ask at the till.")
    assert texts(customer) == ["Are dogs allowed? Ask at the till."]


def test_only_a_trusted_credential_adds_a_contact_and_only_for_the_team(owner, ai, trusted, customer):
    assert "add_contact" not in tools_of(ai)
    for _ in range(2):
        use(trusted, "add_contact", name="Hannah Okafor", role="stylist", visibility="public")

    assert trusted.add("Hannah Okafor has joined.")["text"] == "Hannah Okafor has joined."
    assert [len(each.get("/api/contacts")["contacts"]) for each in (owner, customer)] == [1, 0]
    resolve(owner, inbox(owner)[0], "accept")
    assert len(customer.get("/api/contacts")["contacts"]) == 1


def test_replacing_one_value_keeps_the_rows_others_and_a_retry_is_harmless(owner, trusted, customer, row):
    first, again = (add(trusted, TAKEAWAY, replaces=row["id"])["fact"] for _ in range(2))
    add(trusted, TAKEAWAY, replaces=first["id"])

    assert saying(customer, "roissant")["text"] == again["text"] == row["text"].replace("3.20", "3.70")
    assert (look_up(owner, row)["replacedBy"], inbox(owner)) == (first["id"], [])


def test_words_that_say_more_stay_beside_the_rest_of_the_row(trusted, customer, row):
    for _ in range(2):
        add(trusted, "A takeaway croissant is £3.70, bag included.", replaces=row["id"])
    assert sorted(customer.search("croissant")) == [
        "A takeaway croissant is £3.70, bag included.",
        "Croissant. Eat in: £3.80",
    ]


def test_one_price_for_a_row_of_two_is_refused(trusted, row):
    assert "which one" in add(trusted, "Croissants are £4 now.", replaces=row["id"], expect=422)["message"]
    assert saying(trusted, "roissant")["text"] == row["text"]


def test_a_change_today_is_carried_into_a_row_that_starts_later(trusted, customer, row):
    add(trusted, TAKEAWAY, replaces=row["id"], validFrom=day(10))
    add(trusted, EAT_IN, replaces=row["id"])
    assert {(each["text"], each["validFrom"]) for each in facts(customer) if "roissant" in each["text"]} == {
        ("Croissant. Takeaway: £3.20. Eat in: £4.20", None),
        ("Croissant. Takeaway: £3.70. Eat in: £4.20", day(10)),
    }


def test_a_lasting_fact_resumes_after_a_temporary_replacement(owner, trusted, customer):
    old = owner.add(OLD, visibility="public")
    add(trusted, "A haircut costs $20.", replaces=old["id"], validFrom=day(3), validUntil=day(5))
    assert {(fact["text"], fact["validFrom"], fact["validUntil"]) for fact in facts(customer)} == {
        (OLD, None, day(2)),
        ("A haircut costs $20.", day(3), day(5)),
        (OLD, day(6), None),
    }
    assert inbox(owner) == []


def as_fact(agent, _row, words):
    agent.add(words)


def as_replacement(agent, row, words):
    agent.add(words, replaces=row["id"])


def as_proposal(agent, row, words):
    agent.post(f"/api/facts/{row['id']}/propose", {"text": words})


@pytest.mark.parametrize("first", [as_fact, as_proposal])
@pytest.mark.parametrize("second", [as_fact, as_replacement, as_proposal])
def test_settling_one_price_of_a_row_discards_no_other(owner, agent, customer, row, first, second):
    first(agent, row, TAKEAWAY)
    second(agent, row, EAT_IN)

    for waiting in (2, 1):
        items = inbox(owner)
        assert len(items) == waiting
        resolve(owner, items[-1], "accept" if items[-1]["kind"] == "proposal" else "keep_new")

    assert (customer.search("croissant"), inbox(owner)) == (["Croissant. Takeaway: £3.70. Eat in: £4.20"], [])


def test_an_approved_document_is_recalled_ahead_of_an_agent(agent, row):
    agent.add(TAKEAWAY)
    assert agent.search("takeaway croissant £3.70", limit=1) == [row["text"]]


def test_the_lines_of_the_brief_never_conflict(owner):
    brief(owner, OLD, NEW)
    assert inbox(owner) == []


@pytest.fixture
def many_prices(agent):
    agent.add("A shave costs $12.")
    return [agent.add(f"A haircut costs ${price}.") for price in range(30, 42)]


@pytest.mark.parametrize(("action", "kept"), [("keep_new", -1), ("keep_old", 0), ("keep_new", 4)])
def test_one_subject_is_one_item(owner, many_prices, action, kept):
    (item,) = inbox(owner)
    assert [fact["id"] for fact in item["facts"][:2]] == [many_prices[0]["id"], many_prices[-1]["id"]]
    assert all(len(fact["pending"]) == 1 for fact in item["facts"])

    resolve(owner, item, action, factId=many_prices[kept]["id"] if kept > 0 else None)

    assert (texts(owner), inbox(owner)) == ([many_prices[kept]["text"], "A shave costs $12."], [])


def test_a_value_that_is_said_twice_is_still_one_item(owner, agent):
    for text in (OLD, NEW, "Haircuts are $35 now."):
        agent.add(text)
    assert [len(item["facts"]) for item in inbox(owner)] == [3]


def test_two_replacements_for_one_fact_are_one_item(owner, agent):
    old = owner.add("Gift cards are at the till.")
    for text in ("Vouchers are online only.", "Ask the manager for a voucher."):
        agent.add(text, replaces=old["id"])
    assert [len(item["facts"]) for item in inbox(owner)] == [3]


def test_a_subject_stays_open_while_two_of_its_facts_disagree(owner, many_prices):
    withdraw(owner, many_prices[0])
    correct(owner, many_prices[-1], "Parking is free.")
    assert [len(item["facts"]) for item in inbox(owner)] == [10]


def test_a_hidden_fact_makes_no_dispute_between_two_that_agree(owner, customer):
    owner.add(OLD, visibility="public")
    owner.add(NEW)
    owner.add("Haircuts cost $30 each.", visibility="public")
    assert [fact["pending"] for fact in facts(customer)] == [[], []]
