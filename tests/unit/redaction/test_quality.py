"""Floors on rows that nothing was trained on, so that a worse model cannot land."""

import pytest

from benchmarks.redaction.__main__ import HELD_OUT_FACTS
from benchmarks.redaction.scoring import rate, score
from training.redaction.rows import read_records

FACTS = [fact for path in HELD_OUT_FACTS for fact in read_records(path)]


def results_in(languages, redact):
    facts = [fact for fact in FACTS if fact["language"] in languages.split()]
    return [list(score(fact, redact(fact["text"], fact["business"]))) for fact in facts]


@pytest.mark.parametrize(
    ("languages", "min_caught", "min_terms_kept", "min_rows_right"),
    [("en", 93, 95, 90), ("de es fr pt it nl", 90, 95, 86), ("pl tr sv id ar ja zh", 88, 85, 75)],
)
def test_held_out_facts_reach_their_floors(redact, languages, min_caught, min_terms_kept, min_rows_right):
    results = results_in(languages, redact)
    assert rate(results, "must_go").percent >= min_caught
    assert rate(results, "must_stay").percent >= min_terms_kept
    assert rate(results).percent >= min_rows_right


def test_the_words_of_other_languages_survive(redact):
    assert rate(results_in("other", redact), "word").percent >= 95
