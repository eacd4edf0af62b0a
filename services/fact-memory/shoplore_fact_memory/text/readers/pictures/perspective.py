"""Undoes perspective. In a photo that is not taken from straight on, lines and columns fan out."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from .recognition import Phrase

Stretch = tuple[complex, complex]

# A line this many font sizes long shows its slope.
_LONG = 5
# This many lines that start under each other show the slope of their column.
_MIN_COLUMN = 5
# Fewer lines show too little.
_MIN_LINES = 6


def flattening(phrases: Sequence[Phrase]) -> Callable[[complex], complex]:
    """Returns a function that moves a point to where it is on the flat page. The phrases must be roughly
    level.
    """
    lines = [(each.start, each.end) for each in phrases if abs(each.end - each.start) > _LONG * each.size]
    level = _unfanning(lines if len(lines) >= _MIN_LINES else [])
    # With x and y swapped, columns are lines.
    edges = [(_swapped(level(top)), _swapped(level(bottom))) for top, bottom in _left_edges(phrases)]
    upright = _unfanning(edges)
    return lambda point: _swapped(upright(_swapped(level(point))))


def _swapped(point: complex) -> complex:
    return complex(point.imag, point.real)


def _left_edges(phrases: Sequence[Phrase]) -> Iterator[Stretch]:
    columns: list[list[Phrase]] = []
    for each in sorted(phrases, key=lambda each: each.start.imag):
        steps = ((each.start - column[-1].start, column) for column in columns)
        under = (
            column
            for step, column in steps
            if abs(step.real) < 0.45 * each.size and step.imag < 6 * each.size
        )
        if (column := next(under, None)) is None:
            columns.append(column := [])
        column.append(each)
    for column in columns:
        starts = np.array([each.start for each in column])
        if len(column) >= _MIN_COLUMN and np.ptp(starts.imag) > _LONG * column[0].size:
            edge = np.poly1d(np.polyfit(starts.imag, starts.real, 1))
            top, bottom = starts.imag[[0, -1]]
            yield complex(edge(top), top), complex(edge(bottom), bottom)


def _unfanning(stretches: Sequence[Stretch]) -> Callable[[complex], complex]:
    """Returns a function that moves points so that the stretches become level.

    It assumes that their slope changes evenly down the page, as perspective makes it do.
    """
    if not stretches:
        return lambda point: point
    starts, ends = np.array(stretches).T
    middles, spans = (starts + ends) / 2, ends - starts
    centre, slopes = middles.mean(), spans.imag / spans.real
    heights = (middles - centre).imag
    # Stretches that lie close together cannot show how the slope changes.
    shows_change = np.ptp(heights) > np.median(np.abs(spans)) / 4
    terms = np.column_stack([np.ones(len(spans)), heights * shows_change])
    # A longer stretch's slope is surer, so it weighs more. Each further fit drops the last one's outliers.
    weights = np.abs(spans) ** 1.5
    for _ in range(3):
        slope, change = np.linalg.lstsq(terms * weights[:, np.newaxis], slopes * weights)[0]
        errors = np.abs(terms @ (slope, change) - slopes)
        weights = np.abs(spans) ** 1.5 * (errors <= 3 * np.median(errors) + 1e-3)

    def unfanned(point: complex) -> complex:
        offset = point - centre
        return complex(
            point.real, centre.imag + (offset.imag - slope * offset.real) / max(1 + change * offset.real, 0.5)
        )

    return unfanned
