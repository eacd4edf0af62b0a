import json

from tests.harness.facts import (
    FIRST_ZONE,
    approve,
    brief,
    bring_in,
    contact,
    correct,
    day,
    document,
    export,
    facts,
    interview,
    restore,
    saying,
    texts,
    withdraw,
)
from tests.harness.imports import rows_of

SOUP, BREAD, DOGS = "The soup is pumpkin.", "The bread is rye.", "Dogs are welcome outside."


def test_the_export_is_one_named_file_with_everything(person):
    owner = person.new_business('Café "Zoë" & Co/2', facts=True, timezone=FIRST_ZONE)
    owner.put("/api/business", {"sections": {"what": "A cafe"}})
    owner.put("/api/redaction/keep", {"terms": ["Rose Gold"]})
    answer = {"key": "closed", "question": "Which days are you closed?", "text": "Sundays"}
    owner.put("/api/sources/interview", {"answers": [answer]})
    brief(owner, DOGS)
    withdraw(owner, correct(owner, owner.add(SOUP), "The soup is leek."), reason="Out of season")
    before = facts(owner, status="all")

    response = owner.send("GET", "/api/memory/export")

    name = f"memory-cafe-zoe-co-2-{day(zone=FIRST_ZONE)}.json"
    assert response.headers["Content-Disposition"] == f'attachment; filename="{name}"'
    file, team = response.json(), {"visibility": "team"}
    assert (file["format"], file["version"], file["business"]["id"]) == (
        "shoplore-memory",
        3,
        owner.workspace,
    )
    assert (file["sections"]["what"], file["keep"]) == ("A cafe", ["Rose Gold"])
    assert (file["interview"], file["brief"]) == ({"answers": [answer | team]}, {"text": DOGS} | team)
    exported = {fact["id"]: fact for fact in file["facts"]}
    assert len(exported) == 3
    assert all(exported[fact["id"]].items() >= fact.items() for fact in before)
    assert facts(owner, status="all") == before
    assert len(owner.events("memory.export")) == 1


def test_an_empty_memory_of_a_business_with_no_latin_name_exports(person):
    assert json.loads(export(person.new_business("☕", facts=True)))["facts"] == []


def test_a_second_business_gets_all_live_facts_then_none_then_one(person, owner, agent):
    agent.add(SOUP, validUntil=day(30))
    correct(owner, owner.add("The bread is spelt."), BREAD)
    withdraw(owner, owner.add("We sell ice cream."))
    agent.post("/api/system-reads", {"system": "Xero"})
    second = person.new_business("Second Cafe", facts=True)

    first_file = export(owner)
    assert bring_in(second, first_file) == 3
    assert bring_in(second, first_file) == 0
    owner.add(DOGS)
    assert bring_in(second, export(owner)) == 1

    def essence(caller):
        return {(fact["text"], fact["source"], fact["validUntil"]) for fact in facts(caller)}

    assert essence(second) == essence(owner)
    assert all(fact["importedAt"] for fact in facts(second, status="all"))
    assert [event["count"] for event in second.events("import.approve", 3)] == [1, 0, 3]


def test_a_fact_is_known_by_its_origin_however_far_it_travels(person, owner):
    fact = owner.add(SOUP)
    second = person.new_business(facts=True)
    bring_in(second, export(owner))
    correct(second, facts(second)[0], "The soup is leek.")
    correct(owner, fact, "The soup is lentil.")
    third = person.new_business(facts=True)

    assert bring_in(owner, export(second)) == 0
    assert bring_in(third, export(second)) == 1
    assert bring_in(third, export(owner)) == 0


def test_a_rows_later_price_is_still_its_own_after_a_move(person, owner):
    approve(owner, owner.upload(b"Item,Price\nRye,$5\nBagel,$2\n", document(owner, visibility="public")))
    owner.add("Rye is $6.", replaces=saying(owner, "Rye")["id"], validFrom=day(20))
    second = person.new_business(facts=True)
    bring_in(second, export(owner))
    (moved,) = second.get("/api/documents")["documents"]

    second.patch(f"/api/documents/{moved['id']}", {"visibility": "owners"})
    assert [fact["visibility"] for fact in facts(second)] == ["owners"] * 3
    withdraw(second, saying(second, "$6"))
    assert saying(second, "$5")["validUntil"] is None


def test_an_import_never_overwrites_or_revives(person, owner):
    soup = owner.add(SOUP)
    owner.add(BREAD)
    second = person.new_business(facts=True)
    bring_in(second, export(owner))
    withdraw(second, facts(second)[0])
    correct(owner, soup, "The soup is leek.")

    waiting = second.upload(export(owner))

    held_back = {row["text"]: row["ownerChange"] for row in rows_of(second, waiting, heldBack=True)}
    assert held_back == {"The soup is leek.": "changed_at_origin", BREAD: "withdrawn"}
    assert approve(second, waiting)["added"] == 0
    assert texts(second) == [SOUP]


def test_a_fact_restored_at_its_origin_comes_with_the_next_file(person, owner):
    fact = withdraw(owner, owner.add(SOUP))
    owner.add(BREAD)
    second = person.new_business(facts=True)
    bring_in(second, export(owner))
    restore(owner, fact)

    assert bring_in(second, export(owner)) == 1


def test_facts_that_grew_past_the_limit_when_saved_still_travel(person, owner):
    key = owner.get("/api/sources")["starterQuestions"][0]["key"]
    interview(owner, **{key: ("we bake bread " * 150)[:2_000]})
    owner.add(("we sell soup " * 160)[:1_985] + " ask a@b.co now")
    second = person.new_business(facts=True)

    bring_in(second, export(owner))

    assert texts(second) == texts(owner)


def test_the_keep_list_is_merged_and_empty_sections_are_filled_unconfirmed(person, owner):
    owner.put("/api/redaction/keep", {"terms": ["James Carter"]})
    owner.add("Ask James Carter about cakes.")
    owner.put("/api/business", {"sections": {"what": "A cafe", "goals": "Open a second shop"}})
    second = person.new_business(facts=True)
    second.put("/api/redaction/keep", {"terms": ["Rose Gold"]})
    second.put("/api/business", {"sections": {"what": "A bakery"}})

    waiting = second.upload(export(owner))
    assert second.get("/api/redaction/keep")["terms"] == ["Rose Gold"]
    approve(second, waiting)

    page = second.get("/api/business")
    assert (page["sections"]["what"], page["sections"]["goals"]) == ("A bakery", "Open a second shop")
    assert not page["confirmed"]
    assert second.get("/api/redaction/keep")["terms"] == ["Rose Gold", "James Carter"]
    assert texts(second) == ["Ask James Carter about cakes."]


def test_an_export_comes_back_word_for_word_with_its_interview_brief_and_contacts(person):
    owner = person.new_business("Marlowe's Bakery", facts=True)
    contact(owner, "Aisha Khan", "head baker", phone="07700 900456")
    owner.add("Marlowe's Bakery was founded in 1998.", visibility="public")
    owner.add("Aisha Khan is on 07700 900456.", visibility="owners")
    interview(owner, closed="Sundays", tools="Xero")
    brief(owner, "Plans:", "- Online booking by spring", "- A second oven")
    withdraw(owner, saying(owner, "oven"))
    second = person.new_business("Second Cafe", facts=True)

    bring_in(second, export(owner))

    def said(caller):
        sources = caller.get("/api/sources")
        return {(fact["text"], fact["visibility"]) for fact in facts(caller)}, sources

    assert said(second) == said(owner)
    brief(second, "Plans:", "- Online booking by autumn", "- A second oven")
    assert saying(second, "booking")["text"] == "Plans: Online booking by autumn"
    second.delete(f"/api/contacts/{second.get('/api/contacts')['contacts'][0]['id']}")
    assert "[person] is on [phone]." in texts(second)


def test_an_export_whose_import_was_undone_can_be_imported_again(person, owner):
    owner.add(SOUP)
    second, file = person.new_business(facts=True), export(owner)
    second.post(f"/api/imports/{approve(second, second.upload(file))['id']}/undo")
    assert bring_in(second, file) == 1


def test_an_exports_brief_does_not_bring_back_erased_words(owner):
    brief(owner, SOUP)
    file = export(owner)
    owner.delete(f"/api/facts/{saying(owner, SOUP)['id']}")

    bring_in(owner, file)

    assert (owner.get("/api/sources")["brief"]["text"], texts(owner)) == ("", [])
