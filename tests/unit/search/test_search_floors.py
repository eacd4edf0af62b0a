"""The held-out rows of `docs/measuring.md` must not fall by more than a question or two."""

import pytest

from benchmarks.search import engines, quality

# nDCG@10 and recall@10.
FLOORS = {
    "Paraphrases, held-out trades": (0.535, 0.72),
    "Held-out businesses, English": (0.83, 0.93),
    "Spanish, French and German": (0.79, 0.86),
    "Portuguese, Italian and Dutch": (0.76, 0.86),
    "Those six, asked in English": (0.77, 0.86),
}


@pytest.mark.parametrize("row", list(quality.rows(None)), ids=lambda row: row.name)
def test_search_keeps_its_quality(row):
    ndcg, recall = quality.measure(engines.in_process, row)
    assert ndcg >= FLOORS[row.name][0]
    assert recall >= FLOORS[row.name][1]
