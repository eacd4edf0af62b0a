"""What a back end says is English for a program, and in the reader's language on a page."""

import asyncio
import json

import pytest

from shoplore_fact_memory.domain.starter_questions import STARTERS
from shoplore_gateway import translation
from shoplore_gateway.translation import pseudo
from tests.harness.callers import sign_up
from tests.harness.facts import approve, facts
from tests.harness.pages import Shown
from tests.harness.servers import query
from tests.unit.readers.files import saved, workbook

IN_PSEUDO = {"headers": {"Accept-Language": "en-XA"}}
PRICES = b"Item,Price\nScone,2.80\n#REF!,#REF!\nTart,3.10\n"
BROKEN = "A cell shows an error in place of its value."
OLD_SHEET = "The sheet's name says that it is an old one"

pseudo_of = pseudo.Catalogue().gettext


def approval_page(owner, waiting):
    return Shown(owner, f"documents/imports/{waiting['id']}", **IN_PSEUDO).text


def assert_translated(page, *sentences):
    assert [each for each in sentences if each in page or pseudo_of(each) not in page] == []


def test_a_files_notices_are_english_over_rest_and_translated_on_its_page_after_a_restart(start_stack):
    stack = start_stack()
    owner = sign_up(stack.url).new_business(facts=True)
    prices = owner.upload(PRICES)
    sheets = {"Prices": [["Item", "Price"], ["Tea", 2]], "Old": [["Item", "Price"], ["Cocoa", 3]]}
    book = owner.upload(saved(workbook(**sheets)))

    def check():
        sent = owner.get(f"/api/imports/{prices['id']}", **IN_PSEUDO)
        assert sent["warnings"] == [f"Skipped row 3: {BROKEN}"]
        assert sent["leftOut"] == [{"place": "row 3", "reason": BROKEN}]
        assert_translated(approval_page(owner, prices), f"Skipped row 3: {BROKEN}", "row 2", "row 4")

        tea, cocoa = owner.get(f"/api/imports/{book['id']}/rows", **IN_PSEUDO)["rows"]
        assert (tea["doubt"], cocoa["place"]) == ("", "Old, row 2")
        assert cocoa["doubt"].startswith(OLD_SHEET)
        assert_translated(approval_page(owner, book), cocoa["doubt"])

    check()
    stack.stop()
    stack.start()
    check()


def test_notices_that_an_earlier_release_stored_stay_english(stack, owner):
    waiting = owner.upload(PRICES)
    as_released = json.dumps({"warnings": waiting["warnings"], "left_out": waiting["leftOut"]})
    update = "UPDATE imports SET report = report || $2::text::jsonb WHERE id = $1"
    query(stack.database_url("fact-memory"), update, waiting["id"], as_released)

    assert f"Skipped row 3: {BROKEN}" in approval_page(owner, waiting)
    assert approve(owner, waiting)["warnings"] == waiting["warnings"]


def test_a_facts_place_is_translated_on_its_page_and_english_in_an_export(owner):
    approve(owner, owner.upload(PRICES))
    exported = owner.get("/api/memory/export", **IN_PSEUDO)

    assert sorted(fact["document"]["place"] for fact in exported["facts"]) == ["row 2", "row 4"]
    assert {fact["sourceLabel"] for fact in exported["facts"]} == {"Imported"}
    assert_translated(Shown(owner, "memory?source=import", **IN_PSEUDO).text, "row 2")


def test_an_old_tab_is_told_in_its_own_language_that_the_file_was_thrown_away(owner):
    waiting = owner.upload(PRICES)
    old_tab = Shown(owner, f"documents/imports/{waiting['id']}")
    owner.post(f"/api/imports/{waiting['id']}/reject")

    answer = old_tab.submit("approve", **IN_PSEUDO)
    assert_translated(answer.text, "That import was thrown away, or a newer file has taken its place.")


def test_the_starter_questions_are_translated(owner):
    starters = [text for each in STARTERS.values() for text in (each.question, each.example)]
    assert_translated(Shown(owner, "interview", **IN_PSEUDO).text, *starters)


@pytest.mark.parametrize("code", translation.LANGUAGES)
def test_a_starter_question_is_saved_as_it_was_read_and_stays_answered_in_another_language(owner, code):
    """Redaction must also take no word of a translated question for a name."""
    language, asking = asyncio.run(translation.load(code)), {"headers": {"Accept-Language": code}}
    typed = {f"answers.{key}": f"{number} x" for number, key in enumerate(STARTERS)}
    Shown(owner, "interview", **asking).submit("save", typed, **asking).follow()

    saved = owner.get("/api/sources")["interview"]["answers"]
    assert [each["question"] for each in saved] == [language.write(q.question) for q in STARTERS.values()]
    assert Shown(owner, "interview", **IN_PSEUDO).form("save").items() >= typed.items()


def test_what_is_proposed_for_a_fact_is_translated_around_the_proposers_words(owner, ai):
    fact = owner.add("We open at nine.")
    ai.post(f"/api/facts/{fact['id']}/propose", {"withdraw": True, "text": "we moved"})

    assert facts(owner)[0]["pending"] == [{"kind": "proposal", "text": "No longer true: we moved"}]
    assert f"{pseudo_of('No longer true:')} we moved" in Shown(owner, "memory", **IN_PSEUDO).text
