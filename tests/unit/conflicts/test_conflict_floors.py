"""The targets for conflicts, on the benchmark's businesses. `docs/measuring.md` has the figures."""

from collections import defaultdict
from pathlib import Path
from statistics import fmean

import pytest

from benchmarks import conflicts
from benchmarks.conflicts.businesses import PLAIN, REWORDED, load
from benchmarks.conflicts.outcomes import FALSE_CONFLICT, SHOWN, outcomes


@pytest.mark.parametrize("folder", ["tuned_on", "held_out"])
def test_conflicts_are_rare_and_real(folder):
    results = defaultdict(list)
    for business in load(Path(conflicts.__file__).parent / folder / "businesses.txt"):
        for measure, happened, _, _ in outcomes(business):
            results[measure].append(happened)
    assert fmean(results[FALSE_CONFLICT]) <= 0.01
    assert fmean(results[PLAIN]) >= 0.9
    assert fmean(results[REWORDED]) >= 0.55
    assert fmean(results[SHOWN]) >= 0.95
