"""Finds the pattern in which a menu repeats name, description and price, before any one item is read.

A price on a line of its own could belong to the name above it or to the one below. One item cannot tell,
but the list can: the names are the lines of one look that come once for each price, and either all of them
stand before their prices or all after. Each line is given a letter, so that a pattern is a regular
expression:

    n  a name        p  a price        d  a description or any other line
    e  a line with both a name and a price        |  a more prominent line, a table or a break
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

from .entries import NAME_UNKNOWN, entry, is_remark
from .nodes import Gap, Heading, Node, Paragraph
from .shapes import (
    MONEY,
    is_capitals,
    is_fragment,
    is_lead_in,
    is_price_line,
    is_question,
    is_sentence,
    price_start,
    word_count,
)
from .vocabulary import is_a

_ITEM = re.compile(r"n(d{0,6})p{1,3}(d*)(?![dp])")
_PRICE_FIRST_LIST = re.compile(r"(?<![^|])d?((?:pd?nd*){2,})(?![^|])")
_PRICE_FIRST_ITEM = re.compile(r"p(d?)n(d*)")
_LETTER_SPACED = re.compile(r"[^\W\d](?: {1,2}[^\W\d]){3,}")
# The commonest looks are tried as the look of names. A menu has few.
_MAX_LOOKS = 6
# A shorter line that ends in a comma is an item of a list, and was not wrapped.
_MIN_WRAPPED = 40


class _Look(NamedTuple):
    """Sorts from the least prominent to the most."""

    # 0 for a paragraph, and the more the higher a heading is.
    rank: int
    size: float = 0
    bold: bool = False
    capitals: bool = False
    upright: bool = True


class _Item(NamedTuple):
    start: int
    name: int
    end: int
    doubt: str = ""


def with_repeating_entries(nodes: Sequence[Node]) -> list[Node]:
    """Returns the outline with each item that fits a repeating pattern joined into one paragraph."""
    nodes = _with_whole_names([_without_letter_spacing(node) for node in nodes])
    if sum(map(_is_price, nodes)) < 2:
        return nodes
    looks = Counter(_look(node) for node in nodes if _could_name(node, is_styled=True))
    lengths: Counter[_Look] = Counter()
    for node in nodes:
        if isinstance(node, Paragraph) and not _is_price(node):
            lengths[_look(node)] += len(node.text)
    body = max(lengths, key=lengths.__getitem__, default=_Look(0))
    for look in sorted((look for look, count in looks.most_common(_MAX_LOOKS) if count > 1), reverse=True):
        is_styled = look > body
        letters = "".join(_letter(node, look, is_styled) for node in nodes)
        items = list(_price_first_items(letters, is_styled))
        # A marked heading keeps what follows it as a section, unless `entries` finds it to be one dish.
        if not look.rank:
            rest = _PRICE_FIRST_LIST.sub(lambda found: "|" * len(found[0]), letters)
            items += _name_first_items(nodes, rest, is_styled)
        nodes = _joined(nodes, sorted(items))
    return nodes


def _look(node: Node) -> _Look:
    if isinstance(node, Paragraph):
        return _Look(0, round(node.size), node.bold, is_capitals(node.text), not node.italic)
    return _Look(100 - node.level if isinstance(node, Heading) else 1_000)


def _is_price(node: Node) -> bool:
    return isinstance(node, Paragraph) and not node.name_end and is_price_line(node.text)


def _could_name(node: Node, *, is_styled: bool) -> bool:
    """A name that looks like any other line must be short and plain, or it could be a description."""
    if isinstance(node, Heading | Paragraph) and is_a("badge_words", node.text):
        return False
    if isinstance(node, Heading):
        return not node.is_name and is_fragment(node.text, 12)
    if not isinstance(node, Paragraph) or node.name_end or _is_price(node) or is_question(node.text):
        return False
    if is_styled:
        return is_fragment(node.text, 14) and node.text[0] != "("
    return (
        is_fragment(node.text, 8)
        and node.text.count(",") < 2
        and node.text[0].isalnum()
        and not node.text[0].islower()
    )


def _letter(node: Node, look: _Look, is_styled: bool) -> str:
    if _is_price(node):
        return "p"
    if isinstance(node, Paragraph):
        if node.name_end or "\t" in node.text or (price_start(node.text) and _look(node) >= look):
            return "e"
        if is_remark(node) or (is_lead_in(node.text) and node.depth == 0 and word_count(node.text) > 4):
            return "|"
    if _look(node) == look and _could_name(node, is_styled=is_styled):
        return "n"
    return "d" if isinstance(node, Paragraph) and _look(node) <= look else "|"


def _price_first_items(letters: str, is_styled: bool) -> Iterator[_Item]:
    """Finds lists that open with a price and close with a name, so that no other reading pairs them all."""
    for found in _PRICE_FIRST_LIST.finditer(letters):
        for item in _PRICE_FIRST_ITEM.finditer(letters, *found.span(1)):
            yield _Item(item.start(), item.end(1), item.end(), "" if is_styled else NAME_UNKNOWN)


def _name_first_items(nodes: Sequence[Node], letters: str, is_styled: bool) -> Iterator[_Item]:
    matches = list(_ITEM.finditer(letters))
    runs: list[list[re.Match[str]]] = []
    for item in matches:
        if runs and runs[-1][-1].end() == item.start():
            runs[-1].append(item)
        else:
            runs.append([item])
    inner = [len(item[2]) for run in runs for item in run[:-1]]
    # The same look heads a section and its one price too, so it must repeat somewhere.
    if not inner:
        return
    usual = median_low(inner)
    for run in runs:
        if not is_styled and not _is_regular(run, letters):
            continue
        # "£4, Tea, £2, Coffee, £3" has a price too many, and it could be the first or the last.
        has_spare_price = re.search(r"(?<![^|])p\Z", letters[max(0, run[0].start() - 2) : run[0].start()])
        for item in run:
            end = _description_end(nodes, item, usual, is_last=item is run[-1])
            yield _Item(
                item.start(), item.start(), end, NAME_UNKNOWN if has_spare_price and not item[2] else ""
            )


def _is_regular(run: Sequence[re.Match[str]], letters: str) -> bool:
    """Says whether items whose names have no look of their own repeat too exactly to be misread."""
    if len(run) < 2 or len({bool(item[1]) for item in run}) > 1 or any("pp" in item[0] for item in run):
        return False
    # In "long name, short description, price", each name would be taken for the last item's description.
    follows_a_line = letters[run[0].start() - 1 : run[0].start()] == "d"
    return not (follows_a_line and run[0][2] and not run[-1][2])


def _description_end(nodes: Sequence[Node], item: re.Match[str], usual: int, *, is_last: bool) -> int:
    """Decides how many of the lines below an item's price are its own. Most items have `usual` such lines."""
    end = item.start(2)
    for count, line in enumerate(nodes[item.start(2) : item.end(2)], 1):
        if not isinstance(line, Paragraph):
            break
        continues = line.text[0].islower() or line.text[0] == "("
        could_head = is_fragment(line.text, 4) and not line.bullet
        is_further = usual > 0 and not (is_last or could_head or line.gap is Gap.BLANK)
        if not (count <= usual or continues or is_further):
            break
        end += 1
    return end


def _joined(nodes: Sequence[Node], items: Sequence[_Item]) -> list[Node]:
    result: list[Node] = []
    done = 0
    for item in items:
        lines = [node for node in nodes[item.start : item.end] if isinstance(node, Heading | Paragraph)]
        name = lines.pop(item.name - item.start)
        doubt = max(item.doubt, name.doubt, *(line.doubt for line in lines))
        depth = name.depth if isinstance(name, Paragraph) else 0
        result += nodes[done : item.start]
        result.append(entry([name.text, *(line.text for line in lines)], name.number, depth, doubt))
        done = item.end
    return [*result, *nodes[done:]]


def _without_letter_spacing(node: Node) -> Node:
    """Closes up a title that was typed as "W I N E  L I S T". "A C G L" is a list of allergens."""
    if not isinstance(node, Heading | Paragraph) or not _LETTER_SPACED.fullmatch(node.text):
        return node
    letters = node.text.split()
    if letters == sorted(letters) or not re.search("[aeiou]", node.text, re.IGNORECASE):
        return node
    return replace(node, text=re.sub(r" (?! )", "", node.text))


def _with_whole_names(nodes: Sequence[Node]) -> list[Node]:
    """Joins a name that is spread over two lines: its number and its words, or words that were wrapped."""
    numbers = [at for at, node in enumerate(nodes) if isinstance(node, Paragraph) and node.text.isdecimal()]
    values = [int(node.text[:4]) for node in map(nodes.__getitem__, numbers) if isinstance(node, Paragraph)]
    steps = sum(second == first + 1 for first, second in pairwise(values))
    # Prices may rise by one as well, but then there are no others beside them.
    are_labels = (
        steps >= 2 and 4 * steps >= 3 * (len(values) - 1) and sum(map(_is_price, nodes)) > 1.5 * len(values)
    )
    result: list[Node] = []
    for node, following in pairwise([*nodes, None]):
        above = result[-1] if result else None
        if (
            isinstance(above, Paragraph)
            and isinstance(node, Paragraph)
            and not _is_price(node)
            and ((are_labels and above.text.isdecimal()) or _wraps(above, node, following))
        ):
            result[-1] = replace(node, text=f"{above.text} {node.text}", number=above.number, gap=above.gap)
        elif node:
            result.append(node)
    return result


def _wraps(above: Paragraph, line: Paragraph, following: Node | None) -> bool:
    """Finds "Smoked trout with" above "horseradish 9.50", but not "Cut" above "short £20" and "long £30"."""
    if line.bullet or above.bullet or line.name_end or above.name_end or line.gap is Gap.BLANK:
        return False
    if above.text.endswith(",") and line.text[0].islower():
        return not MONEY.search(above.text) and len(above.text) >= _MIN_WRAPPED
    if not is_fragment(above.text, 10) or not above.text[0].isupper() or is_lead_in(above.text):
        return False
    last_word = above.text.split()[-1]
    is_open = last_word == "&" or (last_word.islower() and is_a("joining_words", last_word))
    has_sibling = (
        isinstance(following, Paragraph) and following.text[0].islower() and price_start(following.text)
    )
    if not (is_open or (line.text[0].islower() and not has_sibling and line.depth == above.depth)):
        return False
    is_priced = price_start(line.text) is not None and not is_sentence(line.text)
    return (
        is_priced and price_start(above.text) is None and "\t" not in above.text and above.bold == line.bold
    )
