import pytest

from tests.harness.facts import (
    brief,
    contact,
    correct,
    facts,
    inbox,
    interview,
    texts,
    turn_off,
    turn_on,
    withdraw,
)
from tests.harness.servers import query
from tests.harness.traces import tables_holding

OPENS = "Aisha Khan opens on Saturdays."


@pytest.fixture
def aisha(owner):
    return contact(owner, "Aisha Khan", "head baker", otherNames=["Aisha"], phone="07700 900456")


def test_a_contact_is_filled_in_for_those_who_may_see_it(owner, agent, aisha):
    reply = owner.post(
        "/api/facts", {"text": "Aisha opens. Call +44 (0)7700-900456.", "visibility": "public"}
    )

    assert (reply["fact"]["text"], reply["redacted"]) == ("Aisha Khan opens. Call 07700 900456.", {})
    assert texts(agent) == [reply["fact"]["text"]]
    assert texts(owner.key(facts=True, sees="public")) == ["[head baker] opens. Call [phone]."]


def test_a_fact_is_found_by_role_and_by_name_only_where_the_name_may_be_seen(owner, agent, aisha):
    owner.add(OPENS, visibility="public")
    chatbot = owner.key(facts=True, sees="public")

    assert agent.search("Aisha") == agent.search("head baker") == [OPENS]
    assert (chatbot.search("Aisha"), len(chatbot.search("head baker"))) == ([], 1)
    assert chatbot.get("/api/contacts")["contacts"] == []

    owner.patch(f"/api/contacts/{aisha['id']}", {"name": "Aisha Begum", "role": "manager"})

    assert agent.search("Begum") == agent.search("manager") == ["Aisha Begum opens on Saturdays."]
    assert agent.search("baker") == []


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("Ask Priya Raman about cakes.", "Ask Priya Raman about cakes."),
        ("Ask Priya about cakes.", "Ask Priya Raman about cakes."),
        ("The cake is for Priya Shah.", "The cake is for [person]."),
        ("Ask Sam about the rota.", "Ask [person] about the rota."),
        ("Tomorrow we will close early.", "Tomorrow we will close early."),
        ("Will it rain? Bring the sign in.", "Will it rain? Bring the sign in."),
        ("Milk comes from holt farm, 12 Mill Lane.", "Milk comes from Holt Farm, 12 Mill Lane, Leeds."),
        ("Write to ORDERS@holt.example.", "Write to orders@holt.example."),
    ],
)
def test_only_a_whole_name_that_is_one_contacts_counts(owner, typed, shown):
    contact(owner, "Priya Raman", "cake maker", otherNames=["Priya"])
    contact(owner, "Sam Reed", "driver", otherNames=["Sam"])
    contact(owner, "Sam Ito", "barista", otherNames=["Sam"])
    contact(owner, "Will Hart", "cleaner", otherNames=["Will"])
    contact(owner, "Holt Farm", "dairy", email="orders@holt.example", address="12 Mill Lane, Leeds")

    assert owner.add(typed)["text"] == shown


def test_a_name_is_in_its_own_row_alone_and_nowhere_once_deleted(stack, owner, agent):
    name = "Quillon Vasterby"
    entry = contact(owner, name, "zymurgist", email="qv@vasterby.example")
    fact = agent.add(f"{name} delivers on Fridays.")
    correct(owner, fact, f"{name} delivers on Mondays. Write to qv@vasterby.example.")
    withdraw(owner, owner.add(f"{name} has the spare van."), reason=f"{name} sold it")
    agent.post("/api/questions", {"text": f"Is {name} away?"})
    interview(owner, delivery=f"{name} does it")
    brief(owner, f"{name} knows the route.")
    owner.upload(f"{name} fills the tank.".encode())
    assert len(agent.search("Vasterby")) == 3
    assert tables_holding(stack, "vasterby", "quillon") == {"fact-memory.contacts"}

    owner.delete(f"/api/contacts/{entry['id']}", expect=204)

    assert tables_holding(stack, "vasterby", "quillon") == set()
    assert "vasterby" not in stack.log_text().lower()
    assert agent.search("Vasterby") == agent.search("zymurgist") == []
    assert "[person] delivers on Mondays. Write to [email]." in texts(agent)
    assert "Vasterby" not in str((facts(owner, status="all"), inbox(owner), owner.get("/api/sources")))


def test_a_caller_cannot_type_a_reference(stack, owner, agent, aisha):
    [(token,)] = query(
        stack.database_url("fact-memory"), "SELECT token FROM contacts WHERE id = $1", aisha["id"]
    )
    assert agent.add(f"[person:{token}] is on [phone:{token}]")["text"] == "[person] is on [phone]"


def test_a_hidden_contact_does_not_exist_for_a_writer(owner, agent):
    contact(owner, "Maria Lopez", "accountant", visibility="owners")
    assert agent.add("Ask Maria Lopez about it.")["text"] == "Ask [person] about it."


def test_another_contact_makes_another_fact_and_a_conflict_if_it_is_news(owner, agent, aisha):
    contact(owner, "Callum Reid", "baker")
    old = agent.add("Callum Reid opens on Saturdays.")

    beside = agent.post("/api/facts", {"text": OPENS}, expect=201)
    instead = agent.post("/api/facts", {"text": "Aisha Khan now opens on Saturdays."}, expect=201)

    assert (beside["conflicts"], [fact["id"] for fact in instead["conflicts"]]) == ([], [old["id"]])
    assert agent.post("/api/facts", {"text": "Aisha opens on Saturdays"})["duplicate"]


def test_a_fact_from_before_its_contact_is_neither_lost_nor_doubled(owner, agent):
    own, owners = agent.add(OPENS), owner.add("Aisha Khan orders the flour.")
    contact(owner, "Aisha Khan", "head baker")

    assert agent.add(OPENS).items() >= {"id": own["id"], "text": OPENS}.items()
    assert agent.add("Aisha Khan orders the flour.")["id"] == owners["id"]

    assert texts(owner) == [OPENS, "[person] orders the flour."]
    assert [item["text"] for item in inbox(owner)] == ["Aisha Khan orders the flour."]


def test_a_list_of_the_team_is_no_customer_list(owner):
    names = ["Maria Lopez", "James Carter", "Priya Raman", "Peter Novak", "Sarah Jones"]
    for number, name in enumerate(names):
        contact(owner, name, "baker", phone=f"+44 20 7946 001{number}")
    text = "\n".join(f"{name} is on +44 20 7946 001{number}" for number, name in enumerate(names))

    assert owner.add(text)["text"] == text


def test_contacts_outlive_a_turn_off(owner, aisha):
    brief(owner, OPENS)
    turn_off(owner)
    assert owner.get("/api/contacts")["contacts"] == [aisha]
    turn_on(owner)
    assert texts(owner) == [OPENS]


def test_contacts_have_limits(owner):
    owner.post("/api/contacts", {"name": "Bank", "role": "card", "phone": "4111 1111 1111 1111"}, expect=422)
    for number in range(200):
        contact(owner, f"Firm {number}", "supplier")

    assert (
        owner.post("/api/contacts", {"name": "One more", "role": "supplier"}, expect=409)["code"]
        == "memory_full"
    )
    assert (
        len(owner.get("/api/contacts")["contacts"])
        == len(owner.every("/api/contacts", "contacts", limit=70))
        == 200
    )


def test_a_later_contact_does_not_make_two_peoples_facts_one(owner, aisha):
    contact(owner, "Callum Reid", "baker")
    owner.add("Callum Reid orders the milk from Holt Dairies Ltd.")
    contact(owner, "Holt Dairies Ltd", "dairy")

    owner.post("/api/facts", {"text": "Aisha Khan orders the milk from Holt Dairies Ltd."}, expect=201)


def test_a_number_in_brackets_keeps_them(owner, aisha):
    assert owner.add("Call Aisha (07700 900456) first.")["text"] == "Call Aisha Khan (07700 900456) first."
