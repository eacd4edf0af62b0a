"""Converts a PDF's coordinates to those of the page as it is read."""

from collections.abc import Sequence
from typing import NamedTuple


class Area(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.top <= y <= self.bottom


class Axes:
    """Converts points for a page that is turned by `quarters` to be read, and measures down from its top."""

    def __init__(self, box: Sequence[float], quarters: int) -> None:
        self.quarters = quarters
        self._turn = complex(0, -1) ** quarters
        corners = [complex(x, y) * self._turn for x in box[::2] for y in box[1::2]]
        self._left, self._top = min(each.real for each in corners), max(each.imag for each in corners)
        self.width = max(each.real for each in corners) - self._left
        self.height = self._top - min(each.imag for each in corners)

    def point(self, x: float, y: float) -> tuple[float, float]:
        turned = complex(x, y) * self._turn
        return turned.real - self._left, self._top - turned.imag

    def area(self, box: Sequence[float]) -> Area:
        (x1, y1), (x2, y2) = self.point(*box[:2]), self.point(*box[2:])
        return Area(min(x1, x2), min(y1, y2), max(x1, x2), max(y1, y2))
