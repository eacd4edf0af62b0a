"""Runs the two models that come in rapidocr's wheel: one finds lines of text, and one reads them.

They are run directly. rapidocr's own pipeline gives no confidence for a single digit and no exact slope, pads
each price to the width of a sentence, and holds code that downloads.
"""

import os
from collections.abc import Iterator
from functools import cache
from importlib.metadata import distribution
from typing import Any, NamedTuple

# onnxruntime reads this once, on import. Without it, it writes a device id and queues events for Microsoft.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import cv2
import numpy as np
import onnxruntime
from numpy.typing import NDArray

cv2.setNumThreads(0)

# Rows of blue, green and red.
Pixels = NDArray[Any]

STRIP_HEIGHT = 48
# A picture is scaled down to this many pixels to find its lines, which takes 0.6 GB of memory.
_MAX_SEARCHED = 2_200_000
# A small picture is enlarged to this many, so that close lines come apart.
_MIN_SEARCHED = 900_000
_SIDE_MULTIPLE = 32
# The model gives each pixel's likelihood of being in the narrow core of a line. It was trained for these:
_IS_CORE = 0.3  # A pixel above this is in a core.
_IS_LINE = 0.5  # A core whose mean is above this is a line.
_GROWTH = 1.6  # How far a core is grown to cover its line.
_MIN_CORE = 2


class Box(NamedTuple):
    """A line of text. Points are complex numbers, so that multiplying turns them."""

    centre: complex
    # The way that the text runs, of length 1.
    direction: complex
    length: float
    height: float

    def turned(self, quarters: int) -> "Box":
        length, height = (self.height, self.length) if quarters % 2 else (self.length, self.height)
        return Box(self.centre, self.direction * 1j**quarters, length, height)


class Character(NamedTuple):
    text: str
    # From 0 at the start of its line to 1 at the end.
    position: float
    confidence: float


def find_lines(pixels: Pixels) -> Iterator[Box]:
    """Yields a box for each line, as if all were upright."""
    rows, columns = pixels.shape[:2]
    scale = (min(max(rows * columns, _MIN_SEARCHED), _MAX_SEARCHED) / (rows * columns)) ** 0.5
    size = [max(1, round(side * scale / _SIDE_MULTIPLE)) * _SIDE_MULTIPLE for side in (columns, rows)]
    small = cv2.resize(pixels, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)
    likelihood = _run("det", small)[0]
    cores = cv2.dilate((likelihood > _IS_CORE).astype(np.uint8), np.ones((2, 2), np.uint8))
    for outline in cv2.findContours(cores, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        x, y, width, height = cv2.boundingRect(outline)
        inside = np.zeros((height, width), np.uint8)
        cv2.drawContours(inside, [outline], 0, 1, cv2.FILLED, offset=(-x, -y))
        score = likelihood[y : y + height, x : x + width][inside > 0].mean()
        if min(width, height) > _MIN_CORE and score > _IS_LINE:
            yield _grown((outline * (columns / size[0], rows / size[1])).astype(np.float32))


def _grown(core: Pixels) -> Box:
    (x, y), (length, height), degrees = cv2.minAreaRect(core)
    margin = 2 * _GROWTH * length * height / (2 * (length + height) or 1)
    box = Box(complex(x, y), complex(np.exp(1j * np.radians(degrees))), length + margin, height + margin)
    return box.turned(-round(degrees / 90) % 4)


def strip(pixels: Pixels, box: Box, squeeze: float = 1) -> Pixels:
    """Cuts a line out of the picture, level and at the height that the model reads."""
    length, height = max(round(box.length), 1), max(round(box.height), 1)
    along, corner = box.direction, box.centre - box.direction * complex(length, height) / 2
    to_picture = np.array([[along.real, -along.imag, corner.real], [along.imag, along.real, corner.imag]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    cut = cv2.warpAffine(pixels, to_picture, (length, height), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    size = (max(STRIP_HEIGHT // 2, round(STRIP_HEIGHT * squeeze * length / height)), STRIP_HEIGHT)
    return cv2.resize(cut, size, interpolation=cv2.INTER_AREA if height > STRIP_HEIGHT else cv2.INTER_CUBIC)


def read_line(line: Pixels) -> list[Character]:
    """Reads a strip. The model gives a character or a blank (0) for each step along it, and repeats are
    merged.
    """
    # It was trained on lines that end in grey padding, and drops a last character without some.
    padded = cv2.copyMakeBorder(line, 0, 0, 0, STRIP_HEIGHT // 2, cv2.BORDER_CONSTANT, value=(127, 127, 127))
    steps = _run("rec", padded)
    step_width = padded.shape[1] / len(steps) / line.shape[1]
    characters: list[Character] = []
    previous = 0
    for step, code in enumerate(steps.argmax(axis=1)):
        confidence = float(steps[step, code])
        if code and code != previous:
            characters.append(Character(_alphabet()[code], (step + 0.5) * step_width, confidence))
        elif code and confidence > characters[-1].confidence:
            characters[-1] = characters[-1]._replace(confidence=confidence)
        previous = code
    return characters


def _run(model: str, pixels: Pixels) -> Pixels:
    session = _session(model)
    batch = pixels.transpose(2, 0, 1)[np.newaxis].astype(np.float32) / 127.5 - 1
    result: Pixels = session.run(None, {session.get_inputs()[0].name: batch})[0][0]
    return result


@cache
def _session(model: str) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    # An arena would keep the peak of each size of picture.
    options.enable_cpu_mem_arena = options.enable_mem_pattern = False
    path = distribution("rapidocr").locate_file(f"rapidocr/models/PP-OCRv6_{model}_small.onnx")
    return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])


@cache
def _alphabet() -> list[str]:
    return ["", *_session("rec").get_modelmeta().custom_metadata_map["character"].splitlines(), " "]
