"""A change that gives its days only in its words does not take effect early, nor last for ever."""

from datetime import date

import pytest

from tests.harness.facts import day, facts, inbox, resolve

ROW = "Booster. Dog: £64.00. Cat: £68.00"
NEW_ROW = ROW.replace("64", "67")


def spoken(days_ahead):
    when = date.fromisoformat(day(days_ahead))
    return f"{when.day} {when:%B}"


def periods(caller):
    return {(fact["text"], fact["validFrom"], fact["validUntil"]) for fact in facts(caller)}


@pytest.fixture
def old(owner):
    owner.put("/api/business", {"sections": {"offer": "A dog booster is £64."}})
    return owner.add(ROW)


def test_the_old_price_holds_until_the_new_ones_first_day_even_after_a_retry(owner, old):
    for _ in range(2):
        owner.add(f"From {spoken(60)} a dog booster is £67.", replaces=old["id"])

        assert periods(owner) == {(ROW, None, day(59)), (NEW_ROW, day(60), None)}
        assert inbox(owner) == []


def test_keeping_the_new_price_in_review_leaves_todays_price_and_the_page_alone(owner, old):
    owner.key(facts=True).add(f"A dog booster is £67 from {spoken(60)}.")
    [item] = inbox(owner)
    resolve(owner, item, "keep_new", updatePage=True)

    assert periods(owner) == {(ROW, None, day(59)), (NEW_ROW, day(60), None)}
    assert owner.get("/api/business")["sections"]["offer"] == "A dog booster is £64."


def test_the_usual_price_comes_back_after_an_offer(owner):
    usual, offer = "A haircut is £30.", f"Until {spoken(10)} a haircut is £25."
    owner.add(offer, replaces=owner.add(usual)["id"])

    assert periods(owner) == {(offer, None, day(10)), (usual, day(11), None)}


def test_a_date_that_is_given_wins_over_the_words(owner):
    assert owner.add(f"From {spoken(60)} a haircut is £35.", validFrom=day(5))["validFrom"] == day(5)


def test_a_run_of_days_that_corrects_another_gets_no_dates(owner):
    old, new = (f"From {spoken(30)} to {spoken(last)} rooms are £{last}." for last in (40, 50))
    owner.add(new, replaces=owner.add(old)["id"])

    assert periods(owner) == {(new, None, None)}


def test_a_correction_for_later_keeps_todays_price_and_says_when(owner, old):
    words = f"From {spoken(60)} a dog booster is £67."
    owner.key(facts=True, trusted=True).post(f"/api/facts/{old['id']}/propose", {"text": words})

    assert periods(owner) == {(f"{ROW}. {words}", None, None)}
