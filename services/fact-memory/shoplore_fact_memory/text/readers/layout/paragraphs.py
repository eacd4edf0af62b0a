"""Joins wrapped lines into paragraphs, and nests lists."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from shoplore_fact_memory.text.outline.marks import MARK
from shoplore_fact_memory.text.outline.nodes import Gap, Node, Paragraph
from shoplore_fact_memory.text.outline.shapes import (
    BULLET,
    CLAUSE_NUMBER,
    is_lead_in,
    is_question,
    is_sentence,
    price_start,
    without_answer_marker,
    without_question_marker,
    word_count,
)
from shoplore_fact_memory.text.outline.vocabulary import is_a

from . import tables
from .page import Line, Page

# Word's second-level bullet is the letter o, and symbol fonts put theirs among the private characters.
_SYMBOL_BULLET = re.compile(r"^(?:o (?=[A-ZÀ-Þ\d])|[\ue000-\uf8ff§] ?(?!\d))")
_FOOTNOTE = re.compile(MARK)
# In points. Lines whose left edges differ by less are not indented.
_INDENT_TOLERANCE = 5


class Prose:
    """Adds paragraphs to an outline."""

    def __init__(self, nodes: list[Node]) -> None:
        self._nodes = nodes
        # The left edge of each open list.
        self._lists: list[float] = []

    def add(self, lines: Sequence[Line], column: "Column", page: int, *, at_top: bool) -> None:
        for index, line in enumerate(lines):
            text = _SYMBOL_BULLET.sub("• ", line.text)
            above = lines[index - 1] if index else None
            last = self._nodes[-1] if self._nodes else None
            is_open = isinstance(last, Paragraph) and not last.name_end and not _starts_anew(text)
            if isinstance(last, Paragraph) and is_open and abs(last.size - line.size) < column.size_noise:
                carries_over = at_top and not above and text[0].islower() and not _is_closed(last.text)
                if carries_over or (above and column.continues(above, line, last)):
                    last.text = tables.joined_lines(last.text, text)
                    last.bold &= line.bold
                    last.doubt = last.doubt or line.doubt
                    continue
            spacing = line.baseline - above.baseline if above else 0
            self._nodes.append(
                Paragraph(
                    text,
                    page,
                    depth=self._depth(line, bullet=BULLET.match(text) is not None and not line.bold),
                    gap=Gap.BLANK if spacing > 2.2 * line.size else Gap.PARAGRAPH,
                    bold=line.fragments[0].bold,
                    italic=line.fragments[0].italic,
                    size=line.size,
                    doubt=line.doubt,
                )
            )

    def _depth(self, line: Line, *, bullet: bool) -> int:
        """Returns a line's list depth, from its indentation. `with_typed_bullets` adds one for its own
        bullet.
        """
        while self._lists and self._lists[-1] > line.left - _INDENT_TOLERANCE:
            self._lists.pop()
        if self._lists and line.left - self._lists[-1] > 6 * line.size:
            self._lists.clear()
        depth = len(self._lists)
        if bullet:
            self._lists.append(line.left)
            return depth
        return depth + (depth > 0)


def _starts_anew(text: str) -> bool:
    is_marked = without_answer_marker(without_question_marker(text)) != text
    return is_marked or bool(_FOOTNOTE.match(text) or BULLET.match(text) or CLAUSE_NUMBER.match(text))


def _is_closed(text: str) -> bool:
    return is_sentence(text) or is_question(text) or is_lead_in(text) or "\t" in text


class Column:
    """The right edge and line spacing of a run of lines, which show where text was wrapped."""

    def __init__(self, lines: Sequence[Line], page: Page) -> None:
        self._left = min((line.left for line in lines), default=0)
        self._right = max((line.right for line in lines), default=0)
        # The text has a right edge only if three lines come near it, or it nearly reaches the page's margin.
        # Otherwise its longest line is only the longest of some short ones.
        near_edge = sum(line.right > self._right - 4 * line.size for line in lines)
        self._has_edge = near_edge >= 3 or self._right > page.width - self._left - 60
        # In characters. A shorter line was not wrapped, except in a picture's narrow column, where all are
        # short.
        self._min_wrapped = (
            min(25, 0.6 * max((len(line.text) for line in lines), default=0)) if page.is_picture else 25
        )
        self.size_noise = 2 if page.is_picture else 1
        self.length = len(lines)
        # A list's lines may all be long too, but none of them continues a sentence or ends one.
        self._has_edge &= any(line.text[0].islower() or is_sentence(line.text) for line in lines)
        spacings = Counter(
            round((below.baseline - above.baseline) / below.size, 1)
            for above, below in pairwise(lines)
            if below.text[0].islower()
        )
        self._spacing = min(2.4, max(spacings, key=spacings.__getitem__, default=1.25))

    def continues(self, above: Line, line: Line, paragraph: Paragraph) -> bool:
        """Says whether `line` goes on with the paragraph that `above` ends so far."""
        if line.baseline - above.baseline > (self._spacing + 0.17) * line.size or len(above.fragments) > 1:
            return False
        text, first = line.text, line.fragments[0]
        if price_start(text) == 0 and not is_a("joining_words", above.text.split()[-1]):
            return False
        first_word = (first.right - first.left) * (len(text.split()[0]) + 1) / len(first.text)
        room = (
            self._right - self._left - (above.right - above.left)
            if self._is_centred(above)
            else self._right - above.right
        )
        is_full = room < first_word + line.size and word_count(above.text) >= 3
        if paragraph.bold != line.bold or paragraph.italic != first.italic:
            return (
                is_full
                and text[0].islower()
                and not _is_closed(above.text)
                and price_start(above.text) is None
            )
        if len(line.fragments) > 1 or _is_closed(above.text):
            is_indented = line.left > above.left + _INDENT_TOLERANCE and not BULLET.match(above.text)
            is_prose = len(line.fragments) == 1 and is_sentence(above.text) and not is_question(text)
            return is_full and self._has_edge and is_prose and not is_indented
        if price_start(above.text) is not None:
            return (
                is_full and (text[0].islower() or word_count(above.text) > 10) and price_start(text) is None
            )
        if (
            text[0].islower()
            and not paragraph.text.lstrip("•-– ")[:1].islower()
            and len(above.text) >= self._min_wrapped
        ):
            return True
        ends_open = above.text.endswith((",", "-")) or is_a("joining_words", above.text.split()[-1])
        return (is_full and (self._has_edge or text[0].islower())) or (
            ends_open and len(above.text) >= self._min_wrapped
        )

    def _is_centred(self, line: Line) -> bool:
        return abs((line.left - self._left) - (self._right - line.right)) < 4
