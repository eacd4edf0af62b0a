"""Joins words into fragments, and fragments into lines."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, pairwise

from shoplore_fact_memory.text.outline.shapes import BULLET, CLAUSE_NUMBER, without_leaders

from .page import Fragment, Line, Rule
from .values import is_only_values, is_price, is_value

# Distances are in font sizes. The words of a fragment share a baseline almost exactly, while a name and
# its price may be a little apart and still be one line.
_SAME_BASELINE, _SAME_LINE = 0.15, 0.42
# A wider gap than this, about three spaces, ends a fragment.
_WIDE_GAP = 0.85
# A fragment goes on across these wider gaps: after a comma or colon, after a clause's number such as "4.2",
# and after a bullet or tick box.
_COMMA_GAP, _CLAUSE_GAP, _MAX_MARKER_GAP = 1.6, 2.6, 4
# A price this far above or below a line may still belong to it.
_MAX_FLOAT = 1.0
# In points. The tolerance for baselines stops growing here, or a title would swallow the lines near it.
_LARGE_TYPE = 14
# A column of numbers that goes up by one this many times holds item numbers, not prices.
_MIN_STEPS = 3
_NAME = re.compile(r"\*?[A-ZÀ-Þ]\w{3}")
_BOX = re.compile(r"[☐☑☒]")
_CURRENCY = re.compile(r"[A-Z]?[$€£¥₹₱]")


def lines_of_words(words: Iterable[Fragment], uprights: Sequence[Rule] = ()) -> list[Line]:
    """Returns a page's lines, top to bottom. A vertical rule between two words ends a fragment."""
    fragments = [
        each
        for row in _by_baseline(_without_shadows(words), _SAME_BASELINE)
        for each in _joined(row, uprights)
    ]
    fragments = _with_item_numbers(fragments)
    lines = (_without_leaders(_joined(line.fragments, uprights)) for line in lines_of(fragments))
    return [Line([first, *chain(*map(_without_next_name, rest))]) for first, *rest in lines]


def lines_of(fragments: Iterable[Fragment]) -> list[Line]:
    """Groups fragments into lines. It is called again for each column, whose baselines may be its own."""
    return [Line(line) for row in _by_baseline(fragments, _SAME_LINE) for line in _unstacked(row)]


def _without_shadows(words: Iterable[Fragment]) -> Iterator[Fragment]:
    """Drops the second copy of a word. Some programs draw bold or shadowed text twice, a little apart."""
    drawn: dict[str, list[Fragment]] = defaultdict(list)
    for word in sorted(words, key=lambda word: word.baseline):
        reach = min(word.size / 4, (word.right - word.left) / 2)
        near = drawn[word.text] = [each for each in drawn[word.text] if word.baseline - each.baseline < reach]
        if not any(abs(each.left - word.left) < reach for each in near):
            near.append(word)
            yield word


def _with_item_numbers(fragments: list[Fragment]) -> list[Fragment]:
    """Joins a menu's item numbers to their dishes ("12. Spring rolls"), so that none is taken for a price."""
    columns: list[list[Fragment]] = []
    for each in fragments:
        if each.text.isdecimal() and len(each.text) <= 3:
            under = (
                column
                for column in columns
                if each.overlap(column[-1].left, column[-1].right) > -each.size / 2
            )
            if (column := next(under, None)) is None:
                columns.append(column := [])
            column.append(each)
    joined = set()
    for column in columns:
        steps = sum(int(below.text) - int(above.text) == 1 for above, below in pairwise(column))
        if steps < max(_MIN_STEPS, len(column) / 2) or _has_header(column[0], fragments):
            continue
        for number in column:
            level = (each for each in fragments if abs(each.baseline - number.baseline) < 0.6 * number.size)
            name = min(
                (each for each in level if each.left > number.right), key=lambda each: each.left, default=None
            )
            if name and name.left - number.right < _MAX_MARKER_GAP * name.size and not is_value(name.text):
                name.text, name.left = f"{number.text}{'.' * name.text[0].isupper()} {name.text}", number.left
                joined.add(id(number))
    return [each for each in fragments if id(each) not in joined]


def _has_header(top: Fragment, fragments: Sequence[Fragment]) -> bool:
    """Says whether a column of numbers has a header just above it, which makes it a table's column."""
    return any(
        0 < top.baseline - each.baseline < 3 * top.size
        and each.overlap(top.left, top.right) > 0
        and each.right - top.right < _MAX_MARKER_GAP * top.size
        and each.size < 1.2 * top.size
        for each in fragments
    )


def _by_baseline(fragments: Iterable[Fragment], tolerance: float) -> Iterator[list[Fragment]]:
    row: list[Fragment] = []
    for each in sorted(fragments, key=lambda each: each.baseline):
        if row and each.baseline - row[0].baseline > tolerance * min(
            max(each.size, row[0].size), _LARGE_TYPE
        ):
            yield sorted(row, key=lambda each: each.left)
            row = []
        row.append(each)
    if row:
        yield sorted(row, key=lambda each: each.left)


def _unstacked(row: Sequence[Fragment]) -> list[list[Fragment]]:
    """Splits a row into several lines where its fragments overlap, as text drawn over other text does."""
    lines: list[list[Fragment]] = []
    for each in row:
        free = (line for line in lines if line[-1].right - each.left < each.size)
        if (line := next(free, None)) is None:
            lines.append(line := [])
        line.append(each)
    return sorted(lines, key=lambda line: line[0].baseline)


def _joined(words: Sequence[Fragment], uprights: Sequence[Rule]) -> list[Fragment]:
    """Joins a line's words, except across a wide gap or a table's border."""
    borders = [rule.position for rule in uprights if rule.start <= words[0].baseline - 2 <= rule.end]
    gaps = [after.left - before.right for before, after in pairwise(words)]
    joined = [replace(words[0])]
    for index, (word, gap) in enumerate(zip(words[1:], gaps, strict=True)):
        last = joined[-1]
        # "2.8" may be a clause's number, or the price of the column before. So it must be closer than a
        # bullet.
        reach = _CLAUSE_GAP if last.text[-1].isdigit() else _MAX_MARKER_GAP
        is_marker = len(last.text) <= 6 and _is_marker(last.text, word.text) and gap < reach * word.size
        is_apart = _is_apart(last, word, gap) and not is_marker and not _is_stretched(words, gaps, index)
        is_bordered = any(last.right - 1 <= border <= word.left + 1 for border in borders)
        if is_apart or (is_bordered and not _BOX.fullmatch(last.text)):
            joined.append(replace(word))
            continue
        if is_marker:
            last.size, last.bold, last.italic, last.opens_bold = (
                word.size,
                word.bold,
                word.italic,
                word.opens_bold,
            )
        last.text += f" {word.text}"
        last.right = max(last.right, word.right)
        last.doubt = last.doubt or word.doubt
        is_word = any(map(str.isalpha, word.text))
        last.bold &= word.bold or not is_word
        last.italic &= word.italic or not is_word
    return joined


def _is_apart(last: Fragment, word: Fragment, gap: float) -> bool:
    size = min(word.size, 1.3 * last.size)
    if gap > 0.4 * size and is_price(last.text) and (word.text[0].isupper() or is_value(word.text)):
        return True  # The next column may start close behind a price.
    if last.text.endswith((",", ":")) and word.text[0].islower():
        return not -size <= gap <= _COMMA_GAP * size  # Someone typed several spaces after it.
    return gap > _WIDE_GAP * size or gap < -size


def _is_stretched(words: Sequence[Fragment], gaps: Sequence[float], index: int) -> bool:
    """Says whether a gap is a space in a justified line, where all spaces are stretched alike."""
    around = range(max(0, index - 2), min(len(gaps), index + 3))
    alike = [at for at in around if abs(gaps[at] - gaps[index]) < 0.4]
    nearby = words[around.start : index + 3]
    is_prose = any(len(word.text) > 1 and word.text.islower() for word in nearby)
    has_narrow_space = any(gaps[at] < 0.5 * gaps[index] for at in around) or any(
        " " in w.text for w in nearby
    )
    return len(alike) > 1 and is_prose and not has_narrow_space and 0 < gaps[index] < 3.5 * words[index].size


def _is_marker(text: str, following: str) -> bool:
    """Says whether a word belongs to the next one: a bullet, a list's number, a tick box or
    a currency sign.
    """
    if text == "o" or "\ue000" <= text[0] <= "\uf8ff" or _BOX.fullmatch(text):
        return True
    if _CURRENCY.fullmatch(text):
        return following[0].isdigit()
    return bool(BULLET.fullmatch(f"{text} ") or CLAUSE_NUMBER.match(f"{text} {following}")) and not (
        is_value(text) and is_value(following)
    )


def _without_leaders(fragments: list[Fragment]) -> list[Fragment]:
    """Splits fragments at the dots that lead from a name to its price."""
    parts = []
    for fragment in fragments:
        texts = without_leaders(fragment.text).split("\t")
        if len(texts) == 1:
            parts.append(fragment)
            continue
        # The dots are narrow and their number is unknown, so each part is placed from its nearer end.
        letter = min(0.5 * fragment.size, (fragment.right - fragment.left) / len(" ".join(texts)))
        spare = (fragment.right - fragment.left - letter * len("".join(texts))) / (len(texts) - 1)
        left = fragment.left
        for text in texts:
            if text.strip():
                parts.append(replace(fragment, text=text.strip(), left=left, right=left + letter * len(text)))
            left += letter * len(text) + spare
    return parts or fragments


def _without_next_name(fragment: Fragment) -> list[Fragment]:
    """Splits "£6.50 Lasagne" in two. Text recognition may join a price to the first words of
    the next column.
    """
    price, _, name = fragment.text.partition(" ")
    if not (is_price(price) and _NAME.match(name)) or is_value(fragment.text):
        return [fragment]
    middle = fragment.left + (fragment.right - fragment.left) * (len(price) + 1) / len(fragment.text)
    return [
        replace(fragment, text=price, right=middle - fragment.size / 2),
        replace(fragment, text=name, left=middle),
    ]


def with_floating_values(lines: Sequence[Line]) -> list[Line]:
    """Moves a price that is set a little above or below its item onto the nearest line that has none."""
    result = [Line(list(line.fragments)) for line in lines]
    floating = [at for at, line in enumerate(lines) if is_only_values(line)]
    pairs = [
        (abs(lines[at].baseline - lines[other].baseline), at, other)
        for at in floating
        for other in (at - 1, at + 1)
        if 0 <= other < len(lines) and not is_only_values(lines[other])
    ]
    for distance, at, other in sorted(pairs):
        value, host = result[at], result[other]
        if value.fragments and distance < _MAX_FLOAT * max(value.size, host.size) and host.right < value.left:
            host.fragments += value.fragments
            value.fragments = []
    return [line for line in result if line.fragments]
