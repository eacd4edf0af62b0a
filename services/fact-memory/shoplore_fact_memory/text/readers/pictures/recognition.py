"""Reads the lines of a picture, whichever way up it is, and measures their type."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean

import cv2
import numpy as np

from .models import STRIP_HEIGHT, Box, Character, Pixels, find_lines, read_line, strip

# A box this many times as tall as wide may hold text that runs up or down. A lone "1" is not so narrow.
_SIDEWAYS = 1.8
# Reading takes time in proportion to the lines' length, counted in line heights. This much takes 7 seconds.
_LENGTH_BUDGET = 1_450
# A picture with more has its lines squeezed to fit, but not below this share of their width, where letters
# are lost.
_MIN_SQUEEZE = 0.62
# To find which way is up, this many lines are tried both ways, each for this many line heights.
_SAMPLED_LINES, _SAMPLED_LENGTH = 5, 6
# A capital's height, as a share of its font's size.
_CAPITAL = 0.72
# Neighbours further apart than this many font sizes are in different cells.
_WIDE_GAP = 1.7
# How much of a phrase's start is measured by itself, in font sizes. It may be a name in bold.
_OPENING = 3
# A box this many times as long as high holds a word, and no ornament.
_WORD = 2.5
_UNREAD = Character("unread", 0, 0)


class TooDense(Exception):
    """The picture has more text than can be read in the time that one is given."""


@dataclass(frozen=True, slots=True)
class Phrase:
    """Characters with no wide gap between them. `start` and `end` are the ends of their baseline."""

    characters: list[Character]
    start: complex
    end: complex
    size: float
    # The thickness of the strokes as a share of the size: in all of it, and in its first word or so.
    weight: float
    opening_weight: float

    @property
    def text(self) -> str:
        return "".join(character.text for character in self.characters).strip()

    @property
    def confidence(self) -> float:
        return fmean(character.confidence for character in self.characters)


def phrases_in(pixels: Pixels) -> list[Phrase]:
    boxes = list(find_lines(pixels))
    # The 1 is the fixed cost of reading a line, however short.
    length = sum(max(box.length, box.height) / min(box.length, box.height) + 1 for box in boxes)
    if length * _MIN_SQUEEZE > _LENGTH_BUDGET:
        raise TooDense
    squeeze = min(1, _LENGTH_BUDGET / (length or 1))
    quarters = _usual_quarters(pixels, boxes)
    phrases: list[Phrase] = []
    for found in boxes:
        box = found.turned(quarters)
        ways = [box] + ([box.turned(1), box.turned(3)] if box.height > _SIDEWAYS * box.length else [])
        readings = [(read_line(strip(pixels, way, squeeze)), way) for way in ways]
        characters, box = max(readings, key=lambda reading: _legibility(reading[0]))
        # A line in a script that the model does not know may give nothing at all.
        if box.length > _WORD * box.height and not any(each.text.strip() for each in characters):
            half = box.direction * box.length / 2
            phrases.append(Phrase([_UNREAD], box.centre - half, box.centre + half, box.height, 0, 0))
        phrases += _phrases(characters, box, strip(pixels, box))
    return phrases


def _legibility(characters: Sequence[Character]) -> float:
    return sum(character.confidence**4 for character in characters if character.text.isalnum())


def _usual_quarters(pixels: Pixels, boxes: Sequence[Box]) -> int:
    """Returns the picture's quarter turns. The boxes' shapes show the axis, and trial readings which way is
    up.
    """
    axis = int(sum(box.height - box.length for box in boxes) > 0)
    longest = sorted((box.turned(axis) for box in boxes), key=lambda box: -box.length)[:_SAMPLED_LINES]
    samples = [strip(pixels, box)[:, : _SAMPLED_LENGTH * STRIP_HEIGHT] for box in longest]
    upright = sum(_legibility(read_line(sample)) for sample in samples)
    inverted = sum(_legibility(read_line(sample[::-1, ::-1].copy())) for sample in samples)
    return axis + 2 * (inverted > upright)


def _phrases(characters: Sequence[Character], box: Box, line: Pixels) -> Iterator[Phrase]:
    ink = _Ink(line)
    width = line.shape[1]
    size = ink.measure(0, width)[1]
    visible = [at for at, character in enumerate(characters) if not character.text.isspace()]
    cuts = [
        after
        for before, after in pairwise(visible)
        if (characters[after].position - characters[before].position) * width > _WIDE_GAP * size
        and ink.is_clear(
            characters[before].position * width + size / 2, characters[after].position * width - size / 2
        )
    ]
    corner = box.centre - box.direction * complex(box.length, box.height) / 2
    across, down = box.length / width, box.height / STRIP_HEIGHT
    for start, end in pairwise([*visible[:1], *cuts, len(characters)]):
        part = [*characters[start:end]]
        while part[-1].text.isspace():
            part.pop()
        left = max(0, part[0].position * width - 0.3 * size)
        right = min(width, part[-1].position * width + 0.35 * size)
        baseline, own_size = ink.measure(left, right)
        yield Phrase(
            part,
            corner + box.direction * complex(left * across, baseline * down),
            corner + box.direction * complex(right * across, baseline * down),
            own_size * down,
            ink.thickness(left, right) / own_size,
            ink.thickness(left, min(right, left + _OPENING * size)) / own_size,
        )


class _Ink:
    """The shapes of a line's letters. They show its font size far better than its box, which a "g" makes
    taller.
    """

    def __init__(self, line: Pixels) -> None:
        grey = cv2.cvtColor(line, cv2.COLOR_BGR2GRAY)
        dark = cv2.threshold(grey, 0, 1, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)[1]
        is_on_dark = np.concatenate([dark[:3], dark[-3:]]).mean() > 0.5
        self._mask = 1 - dark if is_on_dark else dark
        shapes = cv2.connectedComponentsWithStats(self._mask)[2][1:, :4]
        _, top, _, height = shapes.T
        # Leaves out dots, and the edges of the lines above and below.
        is_letter = (height > STRIP_HEIGHT / 5) & (
            abs(top + height / 2 - STRIP_HEIGHT / 2) < STRIP_HEIGHT / 4
        )
        self._letters = shapes[is_letter & (height < STRIP_HEIGHT)]

    def measure(self, left: float, right: float) -> tuple[float, float]:
        """Returns the baseline and font size of the letters between two points."""
        x, top, width, height = self._letters.T
        inside = (x + width > left) & (x < right)
        if not inside.any():
            return 0.78 * STRIP_HEIGHT, 0.75 * STRIP_HEIGHT
        baseline = float(np.percentile((top + height)[inside], 35))
        capital = baseline - float(np.percentile(top[inside], 12))
        return baseline, max(capital, STRIP_HEIGHT / 4) / _CAPITAL

    def is_clear(self, left: float, right: float) -> bool:
        """Says whether no letter lies between two points. The model places its letters only roughly."""
        x, _, width, _ = self._letters.T
        covered = np.clip(np.minimum(x + width, right) - np.maximum(x, left), 0, None).sum()
        return bool(covered < (right - left) / 3)

    def thickness(self, left: float, right: float) -> float:
        """Returns the mean thickness of the strokes between two points: their area over
        half their outline.
        """
        part = self._mask[STRIP_HEIGHT // 6 : -STRIP_HEIGHT // 6, int(left) : int(right) + 1].astype(np.int8)
        outline = np.abs(np.diff(part, axis=0)).sum() + np.abs(np.diff(part, axis=1)).sum()
        return float(2 * part.sum() / (outline or 1))
