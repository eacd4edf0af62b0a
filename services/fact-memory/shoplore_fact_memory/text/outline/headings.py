"""Finds unmarked headings: large, bold or capital lines, and short lines that open a block."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from .entries import is_remark
from .nodes import INFORMAL_LEVEL, Break, Gap, Heading, Node, Paragraph, Table
from .patterns import with_repeating_entries
from .shapes import (
    MONEY,
    has_digit,
    has_words,
    is_capitals,
    is_fragment,
    is_lead_in,
    is_price_line,
    is_question,
    is_sentence,
    price_start,
    starts_with_day,
    without_section_number,
    word_count,
)
from .vocabulary import is_a, mentions

# A heading's look: size, numbering depth (negated), capitals, bold. A more prominent one is greater.
_Look = tuple[float, int, bool, bool]
# Type counts as larger than the body's only past this ratio, since 10.5 and 11 points look alike.
_LARGER = 1.08
# Bold or capitals mark a heading only while less than this share of the text is in them.
_MAX_BOLD_SHARE = 0.8
_MAX_CAPITALS_SHARE = 0.6
# A look is body text, not a heading's, once this many of its lines have nothing under them.
_MIN_BODY_LINES = 3
# The looks given to headings in plain type. One with a number ranks above one without.
_NUMBERED_LOOK = (0, -1, False, False)
_PLAIN_LOOK = (0, -9, False, False)
_BARE_NUMBER = re.compile(r"(\d\d?)\s+(?=[A-ZÀ-Þ])")


def with_informal_headings(nodes: Sequence[Node]) -> list[Node]:
    """Turns the paragraphs that act as headings into headings. A more prominent look is an outer level."""
    # A dish's name looks like a heading, so the dishes are found first.
    nodes = with_repeating_entries(nodes)
    paragraphs = [node for node in nodes if isinstance(node, Paragraph)]
    sizes: Counter[float] = Counter()
    for paragraph in paragraphs:
        sizes[paragraph.size] += len(paragraph.text)
    body_size = max(sizes, key=sizes.__getitem__, default=0)
    total = sizes.total()
    bold_marks = sum(len(each.text) for each in paragraphs if each.bold) < _MAX_BOLD_SHARE * total
    capitals_mark = (
        sum(len(each.text) for each in paragraphs if each.text.isupper()) < _MAX_CAPITALS_SHARE * total
    )
    is_marked = any(isinstance(node, Heading) for node in nodes[1:])

    looks: dict[int, _Look] = {}
    for index, node in enumerate(nodes):
        if isinstance(node, Paragraph):
            size = node.size if node.size > body_size * _LARGER else 0
            bold, capitals = node.bold and bold_marks, is_capitals(node.text) and capitals_mark
            stands_out = size or bold or (capitals and not node.bullet and index + 1 < len(nodes))
            if stands_out and (_could_head(node) or _gives_price_of_list(nodes, index)):
                looks[index] = (size, -_numbering_depth(node.text), capitals and not size, bold)
    _drop_looks_of_body_text(nodes, looks)
    is_marked = is_marked or len(looks) > 1
    for index in _numbered_headings(nodes):
        looks.setdefault(index, _NUMBERED_LOOK)
    plain = [index for index in _plain_headings(nodes, is_marked) if index not in looks]
    looks |= dict.fromkeys(plain, _PLAIN_LOOK)

    ranks = {look: rank for rank, look in enumerate(sorted(set(looks.values()), reverse=True))}
    result = list(nodes)
    for index, look in looks.items():
        if isinstance(node := nodes[index], Paragraph):
            result[index] = Heading(node.text, INFORMAL_LEVEL + ranks[look], node.number, doubt=node.doubt)
    if is_marked:
        result = _with_block_ends(result, plain)
    _drop_bare_numbers(result)
    _join_title(result)
    _raise_title(result)
    return result


def _drop_looks_of_body_text(nodes: Sequence[Node], looks: dict[int, _Look]) -> None:
    """Removes from `looks` each look whose lines would mostly head nothing.

    Descriptions in large type stand out as headings do, but each is followed at once by the next dish.
    """
    by_look: dict[_Look, list[int]] = {}
    for index, look in looks.items():
        by_look.setdefault(look, []).append(index)
    for look, indexes in sorted(by_look.items()):
        childless = sum(index + 1 in looks and looks[index + 1] >= look for index in indexes)
        if childless >= _MIN_BODY_LINES and 2 * childless > len(indexes):
            for index in indexes:
                del looks[index]


def _could_head(node: Paragraph) -> bool:
    text = node.text
    if node.bullet or node.name_end or node.is_note or not has_words(text) or is_price_line(text):
        return False
    if is_remark(node) and word_count(text) > 2:
        return False
    if is_question(text):
        return node.bold or node.size > 0
    if price_start(text) is not None or "\t" in text.strip():
        return False
    return is_fragment(without_section_number(text), 12) and not text.endswith((",", ";"))


def _gives_price_of_list(nodes: Sequence[Node], index: int) -> bool:
    """Says whether a line such as "Wraps: $9" gives the price of the list below it."""
    node = nodes[index]
    if (
        not isinstance(node, Paragraph)
        or node.depth
        or not price_start(node.text)
        or not is_fragment(node.text)
    ):
        return False
    items = [below for below in nodes[index + 1 : index + 3] if isinstance(below, Paragraph) and below.bullet]
    return bool(items) and not MONEY.search(items[0].text)


def _plain_headings(nodes: Sequence[Node], is_marked: bool) -> list[int]:
    """Finds headings that look like any other line, as "Opening up" does above "Unlock at 7:45."

    If the document has bold or styled headings too, a plain one must follow a blank line.
    """
    found = [index for index in range(len(nodes)) if _heads_block(nodes, index)]
    if is_marked:
        return [index for index in found if _opens_block(nodes, index)]
    # Once two blocks open with a heading, any short first line is one: "Never do" above "Perms".
    if sum(_opens_block(nodes, index) for index in found) >= 2:
        found += [
            index
            for index in range(len(nodes))
            if _opens_block(nodes, index) and _is_plain_label(nodes[index])
        ]
    return found


def _opens_block(nodes: Sequence[Node], index: int) -> bool:
    """Says whether a line has an empty line above it, and another line directly below it."""
    gaps = [node.gap for node in nodes[index : index + 2] if isinstance(node, Paragraph)]
    return gaps == [Gap.BLANK, Gap.LINE]


def _with_block_ends(nodes: Sequence[Node], headings: Sequence[int]) -> list[Node]:
    """Ends a plain heading's section at the next blank line, so that it opens only its own block."""
    result: list[Node] = []
    starts, level = set(headings), None
    for index, node in enumerate(nodes):
        if level is not None and isinstance(node, Paragraph) and node.gap is Gap.BLANK:
            result.append(Break(level))
            level = None
        if isinstance(node, Heading):
            level = node.level if index in starts else None
        result.append(node)
    return result


def _is_plain_label(node: Node) -> bool:
    if not isinstance(node, Paragraph) or node.depth:
        return False
    text = without_section_number(node.text)
    return (
        is_fragment(text, 5) and text[:1].isupper() and not re.search(r"[\d:,?]", text) and _could_head(node)
    )


def _numbered_headings(nodes: Sequence[Node]) -> list[int]:
    """Finds short numbered lines, such as "2. Refunds", that have prose below them."""
    found, expected = [], 1
    for index, (node, following) in enumerate(pairwise(nodes)):
        if (
            not isinstance(node, Paragraph)
            or node.depth > 1
            or not is_fragment(node.text)
            or is_lead_in(node.text)
        ):
            continue
        bare = _BARE_NUMBER.match(node.text)
        if not (node.numbered or (bare and int(bare[1]) == expected)) or price_start(node.text) is not None:
            continue
        if isinstance(following, Table) or (
            isinstance(following, Paragraph)
            and not following.numbered
            and following.depth <= node.depth
            and (is_sentence(following.text) or is_lead_in(following.text) or following.bullet)
        ):
            found.append(index)
            expected += 1
    return found if len(found) > 1 else []


def _drop_bare_numbers(nodes: Sequence[Node]) -> None:
    """Drops the numbers of "1 Bookings" and "2 Refunds", but not of "2 Course Menu" and "3 Course Menu"."""
    numbered = [
        (node, bare)
        for node in nodes
        if isinstance(node, Heading) and (bare := _BARE_NUMBER.match(node.text))
    ]
    counts_up = all(int(bare[1]) == count for count, (_, bare) in enumerate(numbered, 1))
    openings = {node.text[bare.end() :][:4] for node, bare in numbered}
    if counts_up and len(openings) > 1:
        for node, bare in numbered:
            node.text = node.text[bare.end() :]


def _numbering_depth(text: str) -> int:
    """Returns how deep a heading's number is: 1 for "2." or "Article 2", and 2 for "2.1" or "Section 1"."""
    number = text[: len(text) - len(without_section_number(text))].strip(" .")
    if not number:
        return 1
    return 2 if is_a("subsection_words", number.split()[0]) else 1 + number.count(".") * number[0].isdigit()


def _heads_block(nodes: Sequence[Node], index: int) -> bool:
    """Says whether a plain short line opens a block of something else: sentences, figures or a list."""
    node, following = nodes[index], nodes[index + 1] if index + 1 < len(nodes) else None
    if not isinstance(node, Paragraph) or not _is_plain_label(node):
        return False
    text = node.text
    previous = nodes[index - 1] if index else None
    if isinstance(previous, Paragraph) and node.gap is not Gap.BLANK:
        closed = is_sentence(previous.text) or previous.bullet or price_start(previous.text) is not None
        # A list of ingredients ends without a full stop.
        closed = closed or (previous.text.count(",") >= 2 and not previous.text.endswith(","))
        if node.gap is Gap.LINE or not closed:
            return False
    if isinstance(previous, Paragraph) and is_lead_in(previous.text):
        return False
    if not isinstance(following, Paragraph):
        return isinstance(following, Table)
    if is_price_line(following.text) or following.text[0].islower() or starts_with_day(text):
        return False
    below = following.text
    is_prose = is_sentence(below) or is_question(below) or is_lead_in(below) or word_count(below) > 8
    opens_list = node.gap is Gap.BLANK and following.gap is Gap.LINE and mentions("qualifiers", text)
    return is_prose or following.bullet or has_digit(below) or bool(MONEY.search(below)) or opens_list


def _join_title(nodes: list[Node]) -> None:
    """Joins a title that is set on several lines."""
    while len(nodes) > 2 and all(isinstance(node, Heading) for node in nodes[:3]):
        first, second = nodes[:2]
        if (
            not (isinstance(first, Heading) and isinstance(second, Heading))
            or not INFORMAL_LEVEL <= first.level == second.level
        ):
            return
        first.text += f" {second.text}"
        del nodes[1]


def _raise_title(nodes: list[Node]) -> None:
    """Lifts a first heading above all others if a second follows at once: "Corner Cafe" above "Breakfast"."""
    if len(nodes) > 2 and isinstance(first := nodes[0], Heading) and isinstance(second := nodes[1], Heading):
        levels = [node.level for node in nodes[1:] if isinstance(node, Heading)]
        if first.level >= second.level or first.level >= INFORMAL_LEVEL:
            first.level = min(levels) - 1
