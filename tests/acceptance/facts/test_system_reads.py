from tests.harness.callers import together
from tests.harness.facts import FIRST_ZONE, LAST_ZONE, correct, day, erase, texts, withdraw


def read(caller, system="Xero invoices", **terms):
    return caller.post("/api/system-reads", {"system": system} | terms, expect=200)["fact"]


def test_the_count_rises_in_place(owner, agent):
    first, second = read(agent), read(agent, "xero  INVOICES", count=3)

    assert second["id"] == first["id"]
    assert second["text"] == f"looked at Xero invoices 4 times on {day()}"
    assert (second["sourceLabel"], second["status"]) == ("From your systems (read)", "current")
    assert agent.search("Xero") == [second["text"]]
    assert owner.get(f"/api/facts/{first['id']}")["earlierWordings"] == []


def test_parallel_reads_are_all_counted_and_logged_once(owner, agent):
    together(*[lambda: read(agent, count=2)] * 20)

    assert texts(owner) == [f"looked at Xero invoices 40 times on {day()}"]
    withdraw(owner, owner.add("The bread is rye."))
    owner.events("fact.withdraw")
    events = owner.every("/api/activity", "events")
    assert len([one for one in events if one["actor"]["id"] == agent.id]) == 1


def test_there_is_one_fact_per_system_and_local_day(person):
    owner = person.new_business(facts=True, timezone=LAST_ZONE)
    read(owner, count=2)
    read(owner, "the till", count=5)
    owner.patch("/api/workspace", {"timezone": FIRST_ZONE})
    read(owner, count=3)

    assert texts(owner) == [
        f"looked at Xero invoices 2 times on {day(zone=LAST_ZONE)}",
        f"looked at Xero invoices 3 times on {day(zone=FIRST_ZONE)}",
        f"looked at the till 5 times on {day(zone=LAST_ZONE)}",
    ]


def test_a_read_takes_a_name_and_a_count_and_no_content(owner, agent):
    for bad in ({"content": "Invoice 12"}, {"system": "x" * 81}, {"count": 0}, {"count": 2**63}):
        agent.post("/api/system-reads", {"system": "Xero"} | bad, expect=422)
    assert "[email]" in read(agent, "the inbox of maria@example.com")["text"]


def test_a_read_cannot_undo_the_owner(owner, agent):
    withdraw(owner, read(agent))
    correct(owner, read(agent, "the till"), "The till was checked.")

    for system in ("Xero invoices", "the till"):
        assert agent.send("POST", "/api/system-reads", {"system": system}).status_code in (200, 409)

    assert texts(agent) == ["The till was checked."]


def test_counting_starts_again_after_an_erase(owner, agent):
    erase(owner, read(agent, count=5))
    assert "2 times" in read(agent, count=2)["text"]


def test_a_read_does_not_outrank_a_real_fact(agent):
    real = agent.add("Every Friday afternoon the bookkeeper goes through what is unpaid in Xero.")
    read(agent)
    assert agent.search("Xero invoices")[0] == real["text"]
