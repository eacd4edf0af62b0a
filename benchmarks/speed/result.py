"""What a trial measures, and the table that several runs make."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median_low

TABLE_HEAD = "| | Median | Range | At most | From |\n|---|---|---|---|---|"


@dataclass(frozen=True)
class Result:
    what: str
    value: float
    # The most that the value should be. None for a figure that only explains another.
    target: float | None
    detail: str


def ratio(what: str, seconds: float, against: float, target: float | None) -> Result:
    return Result(what, seconds / against, target, f"{seconds * 1000:,.2f} ms and {against * 1000:,.2f} ms")


def table_row(runs: Sequence[Result]) -> str:
    """The median run, with the range of all of them."""
    values = [run.value for run in runs]
    middle = runs[values.index(median_low(values))]
    target = "" if middle.target is None else f"{middle.target:.3g}"
    cells = (f"{middle.value:.3g}", f"{min(values):.3g} to {max(values):.3g}", target)
    return f"| {' | '.join((middle.what, *cells, middle.detail))} |"
