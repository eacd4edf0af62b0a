import json
import random
import re
from itertools import groupby
from operator import itemgetter

import pytest

from tests.harness.facts import (
    approve,
    brief,
    contact,
    correct,
    day,
    document,
    facts,
    inbox,
    look_up,
    saying,
    texts,
    turn_off,
    turn_on,
    withdraw,
)
from tests.harness.stack import wait_until

PRICE, ROUTINE, WAGE = (
    "A scone costs £2.80.",
    "The till is counted at five.",
    "Staff are paid £12.60 an hour.",
)


def key(owner, sees):
    return owner.key(facts=True, sees=sees)


@pytest.fixture
def three(owner):
    return [owner.add(PRICE, visibility="public"), owner.add(ROUTINE), owner.add(WAGE, visibility="owners")]


def test_each_caller_reads_what_it_sees_in_every_way(owner, agent, three):
    readers = [
        (key(owner, "public"), 1),
        (owner.key(facts=True), 2),
        (agent, 2),
        (owner.invite("developer"), 2),
        (key(owner, "owners"), 3),
        (owner.invite("admin"), 3),
    ]
    for reader, count in readers:
        seen = sorted(fact["text"] for fact in three[:count])
        assert texts(reader) == sorted(reader.search("scone till staff")) == seen
        assert reader.post("/api/context", {})["factCount"] == count
        assert reader.post("/api/context", {"maxTokens": 1})["omitted"] == count
        for place, fact in enumerate(three):
            look_up(reader, fact, expect=200 if place < count else 404)


def test_a_change_of_visibility_holds_at_once(owner, three):
    chatbot = key(owner, "public")
    assert chatbot.search("scone till") == [PRICE]

    owner.patch(f"/api/facts/{three[0]['id']}", {"visibility": "owners"})
    changed = owner.post("/api/facts/visibility", {"ids": [three[1]["id"]], "visibility": "public"})

    assert (changed, chatbot.search("scone till")) == ({"updated": 1}, [ROUTINE])
    assert texts(owner, visibility="owners") == [PRICE, WAGE]


def test_who_may_choose_a_visibility(owner, agent):
    trusted = owner.key(facts=True, sees="owners", trusted=True)
    for writer in (agent, trusted, owner.invite("developer")):
        assert writer.add(PRICE, visibility="public")["visibility"] == "team"
    agent.post("/api/facts", {"text": WAGE, "visibility": "owners"}, expect=403)

    fact = trusted.add(WAGE, visibility="owners")

    trusted.patch(f"/api/facts/{fact['id']}", {"visibility": "team"}, expect=403)
    assert (texts(owner, visibility="owners"), texts(owner, visibility="public")) == ([WAGE], [])


def test_a_conflict_with_a_hidden_fact_reaches_the_owner_alone(owner, agent, three):
    reply = agent.post("/api/facts", {"text": "Staff are paid £14 an hour."})

    (item,) = wait_until(lambda: inbox(owner), "the background check", 30)

    assert [fact["text"] for fact in item["facts"]] == [WAGE, reply["fact"]["text"]]
    assert "12.60" not in json.dumps([reply, facts(agent)])


def test_customers_are_shown_no_proposal(owner, agent, three):
    agent.post(f"/api/facts/{three[0]['id']}/propose", {"text": "A scone costs £3.10."})
    assert [len(look_up(caller, three[0])["pending"]) for caller in (agent, key(owner, "public"))] == [1, 0]


def test_facts_take_their_sources_visibility_and_keep_their_own_through_a_turn_off(owner):
    answers = [
        {"key": "busy", "text": "December", "visibility": "owners"},
        {"key": "closed", "text": "Sundays"},
    ]
    owner.put("/api/sources/interview", {"answers": answers})
    owner.put("/api/sources/brief", {"text": f"{PRICE}\n{WAGE}", "visibility": "public"})
    for words in ("Sundays", "paid"):
        owner.patch(f"/api/facts/{saying(owner, words)['id']}", {"visibility": "owners"})
    brief(owner, PRICE, WAGE, ROUTINE)

    turn_off(owner)
    turn_on(owner)

    assert texts(owner, visibility="public") == [PRICE, ROUTINE]
    assert len(texts(owner, visibility="owners")) == 3


def test_opening_a_document_up_spares_a_fact_that_was_made_private(owner):
    notes = document(owner, "Notes")
    approve(owner, owner.upload(f"{PRICE}\n{WAGE}".encode(), notes))
    owner.patch(f"/api/facts/{saying(owner, 'paid')['id']}", {"visibility": "owners"})

    owner.patch(f"/api/documents/{notes['id']}", {"visibility": "public"})
    approve(owner, owner.upload(f"{PRICE}\n{WAGE.replace('12', '13')}\n{ROUTINE}".encode(), notes))

    assert texts(key(owner, "public")) == [PRICE, ROUTINE]


ITEMS = ["scone", "haircut", "delivery", "sourdough", "sourdoug", "parking", "wage"]


def sentence(rng):
    item = rng.choice(ITEMS)
    return rng.choice([f"The {item} costs £{rng.randint(1, 3)}.", f"We have no {item} on Mondays."])


def comparable(reply):
    """Without ids and times, which differ between any two businesses."""
    return re.sub(r'[0-9a-f]{8}-[0-9a-f-]{27}|\d{4}-\d\d-\d\dT[^"]+', "", reply.text), reply.status_code


@pytest.mark.parametrize(("seed", "sees"), [(1, "team"), (2, "team"), (3, "public"), (4, "public")])
def test_replies_are_the_same_whether_or_not_hidden_things_exist(person, seed, sees):
    rng = random.Random(seed)
    plain, with_secrets = (person.new_business(facts=True) for _ in range(2))
    hidden = ["owners"] if sees == "team" else ["team", "owners"]
    contact(with_secrets, "Maria Lopez", "accountant", visibility=rng.choice(hidden))
    secrets = [with_secrets.add(f"Maria Lopez sets the wage at £{seed}.", visibility="owners")]
    for number in range(14):
        # The owner sees both kinds. The number keeps this from being a hidden fact's duplicate.
        text = f"{sentence(rng)} Shelf {number}."
        for owner in (plain, with_secrets):
            owner.add(text, visibility=sees)
        secrets.append(with_secrets.add(sentence(rng), visibility=rng.choice(hidden)))
    withdraw(with_secrets, secrets[1])
    correct(with_secrets, secrets[0], "The wage is under review.")

    requests = [
        ("GET", "/api/contacts", None),
        ("POST", "/api/facts", {"text": "Ask Maria Lopez about the wage."}),
    ]
    for secret in secrets:
        query = " ".join(rng.sample([*ITEMS, "maria", "accountant", "sourdogh", "costs"], 2))
        requests += [
            ("POST", "/api/facts/search", {"query": query}),
            (
                "POST",
                "/api/context",
                {"query": rng.choice([query, None]), "maxTokens": rng.choice([90, 2000])},
            ),
            ("GET", f"/api/facts/{secret['id']}", None),
            ("POST", f"/api/facts/{secret['id']}/propose", {"text": sentence(rng)}),
            ("POST", "/api/facts", {"text": secret["text"]}),
            ("POST", "/api/facts", {"text": sentence(rng), "replaces": secret["id"]}),
        ]
    callers = [key(owner, sees) for owner in (plain, with_secrets)]

    for request in [*requests, ("GET", "/api/facts?limit=200", None)]:
        without, beside = (comparable(caller.send(*request)) for caller in callers)
        assert without == beside, request


def handbook(rows):
    """`rows` are (section, words), in order."""
    lines = []
    for section, group in groupby(rows, key=itemgetter(0)):
        lines += [f"## {section}", *(f"- {words}" for _, words in group), ""]
    return "\n".join(lines).encode()


@pytest.mark.parametrize(("seed", "sees"), [(5, "team"), (6, "team"), (7, "public"), (8, "public")])
def test_a_document_reads_the_same_whether_or_not_it_has_hidden_rows(person, seed, sees):
    rng = random.Random(seed)
    rows = [
        (section, f"{rng.choice(ITEMS).title()} {number}{section[0]}: £{rng.randint(1, 9)}")
        for section, count in (("Counter", 6), ("Payroll", 3), ("Shelves", 90), ("Van", 4))
        for number in range(count)
    ]
    rows.insert(6, ("Counter", "All prices exclude VAT."))
    secret = [row for row in rows if row[0] == "Payroll" or rng.random() < 0.25]
    shown = [row for row in rows if row not in secret]
    hidden = rng.choice(["owners"] if sees == "team" else ["team", "owners"])
    views = []
    for held in (shown, rows):
        owner = person.new_business(facts=True)
        made = document(owner, "Handbook", visibility=sees)
        approve(owner, owner.upload(handbook(held), made))
        if held is rows:
            hiding = {f"{section}: {words}" for section, words in secret}
            ids = [fact["id"] for fact in facts(owner) if fact["text"] in hiding]
            assert owner.post("/api/facts/visibility", {"ids": ids, "visibility": hidden})["updated"] == len(
                secret
            )
            approve(owner, owner.upload(b"Wage 1: 12", document(owner, "Wages", visibility=hidden)))
        views.append((key(owner, sees), made))

    requests = [("GET", path, None) for path in ("/api/documents", "/api/memory/contents")]
    requests += [("GET", f"/api/documents/{{id}}{part}", None) for part in ("", "/sections", "/text")]
    for _, words in rng.sample(rows, 12):
        query = words.partition(":")[0]
        requests += [
            ("POST", "/api/facts/search", {"query": query, "limit": rng.choice([1, 10])}),
            ("POST", "/api/context", {"query": query, "maxTokens": rng.choice([200, 8000])}),
        ]
    for method, path, body in requests:
        without, beside = (
            comparable(caller.send(method, path.format(**made), body)) for caller, made in views
        )
        # A row's place counts the lines of the file, as its owner sees them.
        assert re.sub(r"line \d+", "", without[0]) == re.sub(r"line \d+", "", beside[0]), (path, body)

    if sees == "team":
        guesses = [rng.choice(secret), ("Payroll", "Wage 9: £1")]
        for edition in (shown, [*shown, *guesses], rows, shown[:5]):
            sent = [caller.upload(handbook(edition), made) for caller, made in views]
            told = [
                {name: each[name] for name in ("status", "counts", "heldBack", "removesMost")}
                for each in sent
            ]
            assert told[0] == told[1]


def test_hiding_a_fact_hides_the_one_that_is_planned_to_replace_it(owner):
    wage = owner.add(WAGE, visibility="public")
    owner.add(WAGE.replace("12.60", "13.10"), replaces=wage["id"], validFrom=day(30))
    assert len(texts(key(owner, "public"))) == 2

    owner.patch(f"/api/facts/{wage['id']}", {"visibility": "owners"})

    assert texts(key(owner, "team")) == []


def test_what_a_thing_costs_the_business_does_not_dispute_its_price(owner):
    owner.add("An oil change costs £60.", visibility="public")
    cost = owner.post("/api/facts", {"text": "An oil change costs us £23.", "visibility": "owners"})
    assert (cost["conflicts"], inbox(owner)) == ([], [])
