import pytest

from tests.harness.facts import (
    brief,
    correct,
    erase,
    facts,
    interview,
    look_up,
    restore,
    saying,
    texts,
    turn_off,
    turn_on,
    withdraw,
)
from tests.harness.pages import Shown
from tests.harness.stack import wait_until
from tests.harness.traces import tables_holding

SOUP, BREAD, DOGS = "The soup of the day costs $6.", "All bread is baked here.", "Dogs are welcome outside."


@pytest.fixture
def keys(owner):
    return [one["key"] for one in owner.get("/api/sources")["starterQuestions"]]


def test_there_are_about_ten_starter_questions(keys):
    assert 8 <= len(set(keys)) == len(keys) <= 12


def test_sources_are_redacted_while_off_and_fill_the_memory_at_turn_on(person, keys):
    owner = person.new_business()
    assert brief(owner, "Ask Maria Lopez about cakes.", BREAD)["redacted"] == {"person": 1}
    interview(owner, **{keys[0]: "Orders go to maria@example.com each week."})
    saved = owner.get("/api/sources")
    assert saved["brief"]["text"] == f"Ask [person] about cakes.\n{BREAD}"
    assert saved["interview"]["answers"][0]["text"] == "Orders go to [email] each week."

    turn_on(owner)

    labels = sorted(fact["sourceLabel"] for fact in wait_until(lambda: facts(owner), "the refill", 20))
    assert labels == ["From the brief", "From the brief", "From your interview"]


def test_a_short_answer_makes_sense_without_its_question(owner):
    answer = {"key": "closed", "question": "Which days are you closed?", "text": "Sundays"}
    owner.put("/api/sources/interview", {"answers": [answer]})

    (found,) = owner.search("closed")
    assert "Sundays" in found


def test_two_questions_with_one_answer_make_two_facts(owner, keys):
    interview(owner, **{keys[0]: "None", keys[1]: "None", keys[2]: ""})
    assert len(facts(owner)) == 2


def test_one_key_cannot_be_answered_twice(owner):
    answers = [{"key": "closed", "question": "When?", "text": text} for text in ("Sundays", "Mondays")]
    owner.put("/api/sources/interview", {"answers": answers}, expect=422)


def test_facts_follow_the_answers(owner, keys):
    interview(owner, **dict(zip(keys, [SOUP, BREAD, DOGS], strict=False)))
    soup, bread, dogs = (saying(owner, line) for line in (SOUP, BREAD, DOGS))

    interview(owner, **{keys[2]: DOGS, keys[0]: "We only serve salads."})

    assert saying(owner, "salads").items() >= {"id": soup["id"], "status": "corrected"}.items()
    assert look_up(owner, bread)["status"] == "withdrawn"
    assert saying(owner, DOGS) == dogs


def test_facts_follow_the_lines_of_the_brief(owner):
    brief(owner, SOUP, BREAD, DOGS)
    soup, bread, dogs = (saying(owner, line) for line in (SOUP, BREAD, DOGS))

    brief(owner, "Parking is free after six.", DOGS, "", "The soup of the day costs $7.")

    assert saying(owner, "$7")["id"] == soup["id"]
    assert look_up(owner, bread)["status"] == "withdrawn"
    assert saying(owner, DOGS) == dogs
    assert saying(owner, "Parking")["status"] == "current"


def test_an_untouched_line_leaves_what_the_owner_did(owner):
    brief(owner, SOUP, BREAD)
    correct(owner, saying(owner, SOUP), "The soup of the day costs $8.")
    withdraw(owner, saying(owner, BREAD))

    brief(owner, DOGS, BREAD, SOUP)

    assert texts(owner) == [DOGS, "The soup of the day costs $8."]


def test_a_line_that_is_put_back_is_recalled_again(owner):
    for lines in ([SOUP, BREAD], [SOUP], [SOUP, BREAD]):
        brief(owner, *lines)
    assert texts(owner) == [BREAD, SOUP]


def test_a_source_changes_only_facts_that_it_made(owner, agent):
    soup, bread = agent.add(SOUP), agent.add(BREAD)
    brief(owner, SOUP, BREAD)
    assert texts(owner) == [BREAD, SOUP]

    brief(owner, "The soup of the day costs $7.")

    assert all((look_up(agent, fact) | {"pending": []}).items() >= fact.items() for fact in (soup, bread))
    assert saying(owner, "$7")["source"] == "brief"


@pytest.mark.parametrize("kept", [BREAD, BREAD.lower()])
def test_a_fact_stays_while_another_line_says_the_same(owner, kept):
    brief(owner, BREAD, SOUP, BREAD.lower())
    assert texts(owner) == [BREAD, SOUP]

    brief(owner, SOUP, kept)
    assert sorted(text.lower() for text in texts(owner)) == [BREAD.lower(), SOUP.lower()]

    brief(owner, SOUP)
    assert texts(owner) == [SOUP]


@pytest.mark.parametrize("deleted", ["interview", "brief"])
def test_a_fact_stays_while_the_other_source_says_the_same(owner, keys, deleted):
    interview(owner, **{keys[0]: BREAD})
    (said,) = texts(owner)
    brief(owner, said)

    owner.delete(f"/api/sources/{deleted}")

    assert texts(owner) == [said]


def test_erasing_takes_the_words_from_both_sources(stack, owner, keys):
    interview(owner, **{keys[0]: "We sell wobblecake by the slice.", keys[1]: DOGS})
    fact = saying(owner, "wobblecake")
    brief(owner, fact["text"], SOUP, fact["text"].upper())

    erase(owner, fact)

    assert tables_holding(stack, "wobblecake") == set()
    turn_off(owner)
    turn_on(owner)
    assert len(wait_until(lambda: facts(owner), "the refill", 20)) == 2


def test_deleting_a_source_withdraws_its_facts(owner, keys):
    interview(owner, **{keys[0]: DOGS})
    brief(owner, SOUP, BREAD)

    owner.delete("/api/sources/brief", expect=204)

    assert texts(owner, status="withdrawn") == [BREAD, SOUP]
    assert [fact["source"] for fact in facts(owner)] == ["interview"]
    assert owner.get("/api/sources")["brief"]["text"] == ""


def test_a_long_paragraph_is_cut_at_sentence_ends(owner):
    sentences = [f"Shelf {number} holds teapots at $4.50 each." for number in range(100)]
    brief(owner, " ".join(sentences))

    pieces = [fact["text"] for fact in reversed(facts(owner))]
    assert " ".join(pieces) == " ".join(sentences)
    assert all(len(piece) <= 2_000 and piece.endswith("each.") for piece in pieces)


def test_saving_a_source_unchanged_logs_nothing(owner):
    brief(owner, SOUP, BREAD)
    brief(owner, SOUP, BREAD)
    erase(owner, saying(owner, SOUP))

    owner.events("fact.erase")
    assert len(owner.events("source.update")) == 1


def test_a_check_in_is_cut_into_redacted_facts(owner):
    intern = owner.invite("intern")
    text = f"- {SOUP}\r\n\r\n- Maria Lopez showed me the till.\r\n{SOUP}"

    made = intern.post("/api/checkins", {"text": text}, expect=201)["facts"]

    assert {fact["text"] for fact in made} == set(texts(owner)) == {SOUP, "[person] showed me the till."}
    assert {fact["sourceLabel"] for fact in made} == {"From a weekly check-in"}


def test_a_check_in_cannot_undo_the_owner(owner):
    withdraw(owner, owner.add(SOUP))

    reply = owner.invite("intern").post("/api/checkins", {"text": f"{SOUP}\n{BREAD}"})

    assert (reply["superseded"], texts(owner)) == (1, [BREAD])


def test_each_sentence_of_a_paragraph_can_be_erased_in_turn(stack, owner):
    sentences = [f"Shelf {number} by the window holds the plinkware at $4.50 each." for number in range(6)]
    brief(owner, " ".join(sentences))

    for fact in facts(owner):
        erase(owner, fact)

    assert tables_holding(stack, "plinkware") == set()


def test_an_answer_that_changes_leaves_the_brief_its_words(owner, keys):
    interview(owner, **{keys[0]: BREAD})
    (said,) = texts(owner)
    brief(owner, said)

    interview(owner, **{keys[0]: DOGS})

    assert saying(owner, BREAD)["source"] == "brief"
    assert saying(owner, DOGS)["source"] == "interview"


@pytest.mark.parametrize("supersede", [withdraw, lambda owner, fact: correct(owner, fact, DOGS)])
def test_a_second_line_does_not_bring_back_what_the_owner_superseded(owner, keys, supersede):
    interview(owner, **{keys[0]: BREAD})
    (fact,) = facts(owner)
    brief(owner, fact["text"])
    supersede(owner, fact)

    owner.delete("/api/sources/interview")

    assert texts(owner) == []


def test_an_untouched_answer_is_not_redacted_again_when_the_keep_list_shrinks(owner, keys):
    kept = "Write to orders@example.com"
    owner.put("/api/redaction/keep", {"terms": ["orders@example.com"]})
    interview(owner, **{keys[0]: kept})
    owner.put("/api/redaction/keep", {"terms": []})

    saved = interview(owner, **{keys[0]: kept, keys[1]: "Sundays"})

    assert [answer["text"] for answer in saved["interview"]["answers"]] == [kept, "Sundays"]
    assert saying(owner, kept)["status"] == "current"


def test_a_line_of_the_brief_keeps_its_heading(owner):
    brief(owner, "We do not sell:", "- Alcohol", "- Gift cards")
    assert texts(owner) == ["We do not sell: Alcohol", "We do not sell: Gift cards"]


def test_a_check_in_counts_only_what_is_new_and_drops_no_line(owner):
    intern = owner.invite("intern")
    text = "Week 3:\n# of chairs is 24\nThe till is slow."

    first, again = (intern.post("/api/checkins", {"text": text}) for _ in range(2))

    assert (first["added"], again["added"], len(again["facts"])) == (2, 0, 2)
    assert "# of chairs is 24" in saying(owner, "chairs")["text"]
    assert "Week 3:" not in texts(owner)


def answers(owner):
    return owner.get("/api/sources")["interview"]["answers"]


def test_a_correction_shows_in_its_source_and_outlives_the_next_edit_and_a_turn_off(owner):
    interview(owner, closed="Sundays", tools="Xero")
    brief(owner, SOUP, BREAD)
    correct(owner, saying(owner, "Sundays"), "Days we are closed: Mondays")
    correct(owner, saying(owner, "soup"), "The soup of the day costs $8.")

    shown = owner.get("/api/sources")
    assert [answer["text"] for answer in shown["interview"]["answers"]] == ["Mondays", "Xero"]
    assert shown["brief"]["text"] == f"{SOUP}\n{BREAD}"
    assert shown["brief"]["correctedLines"] == [{"text": SOUP, "now": "The soup of the day costs $8."}]

    interview(owner, closed="Mondays", tools="Xero and Square")
    brief(owner, shown["brief"]["text"], DOGS)
    before = texts(owner)
    turn_off(owner)
    turn_on(owner)

    assert texts(owner) == before
    assert {"Days we are closed: Mondays", "The soup of the day costs $8."} <= set(before)
    assert owner.get("/api/sources")["brief"]["correctedLines"] == shown["brief"]["correctedLines"]


def test_retyping_a_corrected_line_keeps_the_correction_unless_it_is_what_was_retyped(owner):
    brief(owner, "Soup costs $6 and comes with rye.")
    correct(owner, saying(owner, "Soup"), "Soup costs $8 and comes with rye.")

    brief(owner, "Soup costs $6 and comes with spelt.")
    assert texts(owner) == ["Soup costs $8 and comes with spelt."]

    saved = brief(owner, "Soup costs $7 and comes with spelt.")
    assert (texts(owner), "correctedLines" in saved["brief"]) == ([saved["brief"]["text"]], False)


def test_the_interview_page_shows_a_correction_beside_the_brief(owner):
    brief(owner, SOUP)
    correct(owner, saying(owner, "soup"), "The soup of the day costs $8.")

    page = Shown(owner, "interview")

    assert page.form("save")["text"] == SOUP
    assert "$8" in page.text.partition("corrected since")[2]


def test_a_writer_who_did_not_see_the_saved_brief_is_refused(owner):
    brief(owner, SOUP)
    owner.put("/api/sources/brief", {"text": DOGS, "baseText": BREAD}, expect=409)
    assert texts(owner) == [SOUP]


def test_an_answer_is_saved_as_it_is_sent_even_if_it_undoes_a_correction(owner):
    interview(owner, closed="Sundays")
    correct(owner, saying(owner, "Sundays"), "Days we are closed: Mondays")

    interview(owner, closed="Sundays")

    assert texts(owner) == ["Days we are closed: Sundays"]


def test_what_the_owner_withdrew_stays_withdrawn_through_a_turn_off_until_it_is_changed(owner):
    interview(owner, closed="Sundays", tools="Xero", busy="December")
    brief(owner, SOUP, BREAD)
    for words in ("Sundays", "soup"):
        withdraw(owner, saying(owner, words))
    restore(owner, withdraw(owner, saying(owner, "Xero")))
    before = texts(owner)

    for _ in range(2):
        turn_off(owner)
        turn_on(owner)

    assert texts(owner) == before
    assert [answer["key"] for answer in answers(owner) if answer.get("withdrawn")] == ["closed"]
    assert owner.get("/api/sources")["brief"]["withdrawnLines"] == [SOUP]
    interview(owner, closed="Mondays")
    assert saying(owner, "Mondays")["source"] == "interview"


def test_saving_one_answer_leaves_the_others(owner):
    interview(owner, closed="Sundays", tools="Xero")

    owner.patch("/api/sources/interview", {"key": "tools", "text": "Square", "baseText": "Xero"})
    owner.patch("/api/sources/interview", {"key": "tools", "text": "Shopify", "baseText": "Xero"}, expect=409)

    assert [answer["text"] for answer in answers(owner)] == ["Sundays", "Square"]
