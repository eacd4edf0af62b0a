"""Joins the lines of a menu's entries, by finding the order in which name, description and price repeat.

A price on a line of its own could belong to the name above it or to the one below. One entry cannot tell
which, but the whole list can: the names share one look, come once for each price, and stand either all before
their prices or all after them.

Each line is given a letter, so that a regular expression can find the pattern:

    n  a name
    p  a price
    d  a description, or any other line
    e  a line with both a name and a price
    |  something that ends the list: a more prominent line, a note, a table or a break

The lines "Soup", "with bread", "6.00", "Stew", "with mash", "9.00" spell "ndpndp", which is two entries.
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

# A name, the descriptions before its price (group 1), up to three prices, and those after them (group 2).
_ITEM = re.compile(r"n(d{0,6})p{1,3}(d*)(?![dp])")
# A whole list, from one "|" to the next, of two or more entries that each open with their price.
_PRICE_FIRST_LIST = re.compile(r"(?<![^|])d?((?:pd?nd*){2,})(?![^|])")
_PRICE_FIRST_ITEM = re.compile(r"p(d?)n(d*)")
_LETTER_SPACED = re.compile(r"[^\W\d](?: {1,2}[^\W\d]){3,}")
# Only this many of the commonest looks are tried as the look of names. A menu has few.
_MAX_LOOKS = 6
# A shorter line that ends in a comma is an item of a list, and was not wrapped.
_MIN_WRAPPED = 40


class _Look(NamedTuple):
    """How a line is set. A more prominent look compares as greater."""

    # 0 for a paragraph. Among headings, an outer one has a higher rank.
    rank: int
    size: float = 0
    bold: bool = False
    capitals: bool = False
    upright: bool = True


class _Item(NamedTuple):
    """The indexes of an entry's first line, of its name, and of the line after its last."""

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
        # Names that stand out from the body text need less proof than names that look like it.
        is_styled = look > body
        letters = "".join(_letter(node, look, is_styled) for node in nodes)
        items = list(_price_first_items(letters, is_styled))
        # A marked heading above a price is left as a section. `entries` joins it later if it is one dish.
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
    """Says whether a line could be an entry's name.

    Unless it `is_styled`, and so stands out, it must be short and capitalised, or it could be a description.
    """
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
    """Finds the entries of lists such as "£2", "Tea", "£3", "Coffee", where each price is above its name.

    The list must open with a price and have a name after its last, so that no other pairing fits.
    """
    for found in _PRICE_FIRST_LIST.finditer(letters):
        for item in _PRICE_FIRST_ITEM.finditer(letters, *found.span(1)):
            yield _Item(item.start(), item.end(1), item.end(), "" if is_styled else NAME_UNKNOWN)


def _name_first_items(nodes: Sequence[Node], letters: str, is_styled: bool) -> Iterator[_Item]:
    """Finds the entries whose name is above their price. A run is entries with nothing between them."""
    matches = list(_ITEM.finditer(letters))
    runs: list[list[re.Match[str]]] = []
    for item in matches:
        if runs and runs[-1][-1].end() == item.start():
            runs[-1].append(item)
        else:
            runs.append([item])
    # How many lines follow each price. A run's last entry is skipped: other text may follow it.
    inner = [len(item[2]) for run in runs for item in run[:-1]]
    # A section's title above one price also spells "np", so two entries in a row are needed somewhere.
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
    """Says whether a run's entries are alike enough to trust, when their names look like any other line."""
    if len(run) < 2 or len({bool(item[1]) for item in run}) > 1 or any("pp" in item[0] for item in run):
        return False
    # "dnpdnp" may be a long name, a short description and a price, twice. Read as "npd", each entry would be
    # named by its description, and would take the next entry's name as its own description.
    follows_a_line = letters[run[0].start() - 1 : run[0].start()] == "d"
    return not (follows_a_line and run[0][2] and not run[-1][2])


def _description_end(nodes: Sequence[Node], item: re.Match[str], usual: int, *, is_last: bool) -> int:
    """Returns the index after an entry's last line. Most entries have `usual` lines below their price."""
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
    """Joins a name that is spread over two lines: "12" above "Spring rolls", or words that were wrapped."""
    numbers = [at for at, node in enumerate(nodes) if isinstance(node, Paragraph) and node.text.isdecimal()]
    values = [int(node.text[:4]) for node in map(nodes.__getitem__, numbers) if isinstance(node, Paragraph)]
    steps = sum(second == first + 1 for first, second in pairwise(values))
    # Bare numbers are item numbers if three in four count up by one. Prices may do that too, so the list must
    # also have other lines that are prices.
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
    """Says whether `line` is the rest of the name in `above`.

    "horseradish 9.50" continues "Smoked trout with". But "short £20" does not continue "Cut" if "long £30"
    follows: those are two kinds of cut.
    """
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
