"""Turns the phrases of a picture into a level page with few sizes of type, as a PDF has."""

import cmath
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from shoplore_common.i18n import _
from shoplore_fact_memory.text.outline.shapes import has_words
from shoplore_fact_memory.text.readers.layout.lines import lines_of_words
from shoplore_fact_memory.text.readers.layout.page import Fragment, Page

from .perspective import flattening
from .recognition import Phrase

HARD_DIGIT = _("A digit in the picture was hard to read.")
HARD_WORDS = _("Some words in the picture were hard to read.")
ILLEGIBLE = _("Some text in the picture was unclear, or in a script that cannot be read.")

# Below these confidences, a phrase is left out, a phrase gets a doubt, and a single digit gets a doubt.
_LEGIBLE, _CLEAR, _CLEAR_DIGIT = 0.65, 0.85, 0.85
# The page is scaled so that its usual type has this size in points.
_BODY_SIZE = 10
# A measured size within this ratio of a common one is taken to be that size.
_SIZE_NOISE = 1.14
# Strokes this much thicker than the page's usual ones are bold.
_BOLD = 1.27
# In radians. Text that slants more against the rest is a sticker or a label at the side.
_MAX_SLANT = 0.2
# The model reads only some of the dots that lead to a price.
_LEADER = re.compile(r"[.·…_]{2,}[ .·…_]*|…|(?<![\d,.])[-—]{2,}|^[.·] |^\.(?=\D)| \.$")
_LEADER_END = re.compile(r"\.\d{3,}|[-—]\$.*|.*[A-Z]{3} ?[.-]")
_LEADER_REST = re.compile(r"^[.—-](?=\$? ?\d)|(?:(?<=[A-Z)]{2})|(?<=\d))\.$|(?<=[^\W\d]) ?[—-]$")
_MIN_LEADERS = 3
_MISREAD_DOLLAR = re.compile(r"^S(?= ?\d[\d.,]*$)")
_LETTER_AMONG_DIGITS = re.compile(r"[$€£] ?[OoIlSB]\d|\d[OoIlSB][\d.,]\d|\d[.,]\d?[Oo]\b")


def is_clear(phrase: Phrase) -> bool:
    return _confidence(phrase) >= _CLEAR


def _is_legible(phrase: Phrase) -> bool:
    return _confidence(phrase) >= _LEGIBLE


def page_of(phrases: Sequence[Phrase], number: int, corners: Sequence[complex]) -> Page:
    """Makes a page of the legible phrases. `corners` are those of the picture."""
    legible = [each for each in phrases if _is_legible(each) and (has_words(each.text) or each.text in "$€£")]
    page = Page(number, 0, 0, is_picture=True)
    if any(len(each.text) > 2 and has_words(each.text) and not _is_legible(each) for each in phrases):
        page.leave_out(ILLEGIBLE)
    if not legible:
        return page
    turn = _usual_direction(legible).conjugate()
    turned = [replace(each, start=each.start * turn, end=each.end * turn) for each in legible]
    level = [each for each in turned if _is_level(each)]
    level = [each for each in level if not _is_stray(each, level)]
    if not level:
        return page
    sizes = _common_sizes(level)
    scale = _BODY_SIZE / next(iter(sizes.values()))
    xs, ys = [(each * turn).real for each in corners], [(each * turn).imag for each in corners]
    page.width, page.height = (max(xs) - min(xs)) * scale, (max(ys) - min(ys)) * scale
    flatten, origin = flattening(level), complex(min(xs), min(ys))
    usual_weight = _weighted_median([each.weight for each in level], level)
    usual_stroke = _weighted_median([each.weight * each.size for each in level], level)
    cleaned = _cleaner([each.text for each in level])

    def is_bold(weight: float, size: float) -> bool:
        # Blur thickens small type, and large type has thick strokes anyway, so both measures must agree.
        return weight * size > _BOLD * usual_stroke and weight > 1.1 * usual_weight

    words = []
    for each in level:
        start, end = ((flatten(point) - origin) * scale for point in (each.start, each.end))
        text = cleaned(each.text)
        bold, opens_bold = is_bold(each.weight, each.size), is_bold(each.opening_weight, each.size)
        size, baseline = round(sizes[each.size] * scale, 1), (start.imag + end.imag) / 2
        words.append(
            Fragment(
                text, start.real, end.real, baseline, size, bold, False, bold or opens_bold, _doubt(each)
            )
        )
    _even_out(words)
    page.lines = lines_of_words(word for word in words if word.text)
    page.asides = [
        Fragment(each.text, 0, 0, 0, _BODY_SIZE, doubt=_doubt(each))
        for each in turned
        if each not in level and len(each.text) > 1
    ]
    return page


def _is_level(phrase: Phrase) -> bool:
    """Says whether a phrase runs level. A short one may slant more, since its slope is only roughly known."""
    span = phrase.end - phrase.start
    return abs(cmath.phase(span)) < _MAX_SLANT * (1 if abs(span) > 3 * phrase.size else 3)


def _even_out(words: list[Fragment]) -> None:
    """Gives a line that goes on from the one above that line's size, if it was measured a little larger."""
    words.sort(key=lambda word: word.baseline)
    for at, word in enumerate(words):
        if word.text[:1].islower():
            above = (each for each in reversed(words[:at]) if each.overlap(word.left, word.right) > 0)
            last = next(above, word)
            if (
                word.baseline - last.baseline < 2 * word.size
                and last.size <= word.size < _SIZE_NOISE**3 * last.size
            ):
                word.size, word.bold, word.opens_bold = (
                    last.size,
                    word.bold and last.bold,
                    word.opens_bold and last.bold,
                )


def _is_stray(phrase: Phrase, others: Sequence[Phrase]) -> bool:
    """A lone letter is an icon or part of a sideways word, unless it is in a row of sizes: "S", "M", "L"."""
    if len(phrase.text) > 1 or not phrase.text.isalpha():
        return False
    return not any(
        each is not phrase
        and len(each.text) <= 2
        and each.text.isalpha()
        and abs((each.start - phrase.start).imag) < phrase.size / 2
        for each in others
    )


def _cleaner(texts: Sequence[str]) -> Callable[[str], str]:
    """Returns a function that mends misread leader dots and dollar signs, judging by all of
    the page's texts.
    """
    has_dollars = any("$" in text for text in texts)
    # ".70" is a price, unless the page has leaders and the dot is the last of one.
    has_leaders = (
        sum(_LEADER.search(text) is not None or _LEADER_END.fullmatch(text) is not None for text in texts)
        >= _MIN_LEADERS
    )

    def cleaned(text: str) -> str:
        parts = [part.strip() for part in _LEADER.split(text)]
        if has_leaders:
            parts = [_LEADER_REST.sub("", part) for part in parts]
        if has_dollars:
            parts = [_MISREAD_DOLLAR.sub("$", part) for part in parts]
        return " .... ".join(filter(None, parts))

    return cleaned


def _confidence(phrase: Phrase) -> float:
    letters = [each.confidence for each in phrase.characters if each.text.isalnum()]
    return sum(letters) / len(letters) if letters else phrase.confidence


def _doubt(phrase: Phrase) -> str:
    digits = [each.confidence for each in phrase.characters if each.text.isdigit()]
    if min(digits, default=1) < _CLEAR_DIGIT or _LETTER_AMONG_DIGITS.search(phrase.text):
        return HARD_DIGIT
    return "" if is_clear(phrase) else HARD_WORDS


def _weighted_median(values: Sequence[float], phrases: Sequence[Phrase]) -> float:
    return float(np.median(np.repeat(values, [len(each.characters) for each in phrases])))


def _usual_direction(phrases: Sequence[Phrase]) -> complex:
    rough = sum(each.end - each.start for each in phrases) or 1
    angles = [cmath.phase((each.end - each.start) / rough) for each in phrases]
    return cmath.rect(1, cmath.phase(rough) + _weighted_median(angles, phrases))


def _common_sizes(phrases: Sequence[Phrase]) -> dict[float, float]:
    """Maps each measured size to the size of type that it is taken for. The most used comes first."""
    left: Counter[float] = Counter()
    for phrase in phrases:
        left[phrase.size] += len(phrase.characters)
    result = {}
    while left:
        near = {size: [each for each in left if 1 / _SIZE_NOISE < each / size < _SIZE_NOISE] for size in left}
        # Nearer sizes count for more, so that the middle of a cluster wins and not the gap between two.
        common = max(
            near,
            key=lambda size: sum(
                left[each] * (_SIZE_NOISE - max(each / size, size / each)) for each in near[size]
            ),
        )
        for size in near[common]:
            result[size] = common
            del left[size]
    return result
