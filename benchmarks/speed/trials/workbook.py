"""How long a workbook takes, from its upload until it can be approved."""

import time
from collections.abc import Iterator

from benchmarks.speed import files, seeding
from benchmarks.speed.result import Result, ratio
from benchmarks.speed.revision import Revision
from benchmarks.speed.seeding import Shop
from tests.harness.stack import Stack


def until_approvable(stack: Stack, earlier: Revision) -> Iterator[Result]:
    # The large one goes first, as it does for the earlier revision, so that neither has seen its rows.
    large, small = (_seconds(seeding.shop(stack, 0), rows) for rows in (5000, 500))
    with earlier.stack() as other:
        before = _seconds(earlier.shop(other, 0), 5000)
    what = f"A 5,000-row workbook, until it can be approved: time against {earlier.name}"
    yield ratio(what, large, before, 1 / 3)
    yield ratio("The same, against a 500-row workbook", large, small, 11)


def _seconds(shop: Shop, rows: int) -> float:
    file, document = files.workbook(rows), shop.owner.post("/api/documents", {"name": "Price list"})
    started = time.perf_counter()
    assert shop.owner.upload(file, document)["counts"]["new"] > rows * 0.9
    return time.perf_counter() - started
