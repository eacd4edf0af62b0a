"""Joins the lines of one entry in a menu or price list: its name, its description and its price."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from statistics import median_low

from .nodes import Gap, Heading, Node, Paragraph
from .shapes import (
    MONEY,
    is_fragment,
    is_lead_in,
    is_lone_price,
    is_question,
    is_sentence,
    joined,
    price_start,
    squeezed,
)
from .tree import Branch
from .vocabulary import is_a

_TAB = "\t"
_MAX_LINES = 4
_MAX_ENTRY = 450
_SEPARATORS = " \t-–—:|·,"


def entry(lines: Sequence[str], number: int, depth: int = 0, doubt: str = "") -> Paragraph:
    """Makes one paragraph of an entry's lines, the first of which holds its name."""
    first, *rest = lines
    start = price_start(first)
    name = (first[:start] if start else first).split("\t")[0].rstrip(_SEPARATORS) or first
    if start and "\t" in first:
        cells = [cell for cell in map(squeezed, first[:start].split("\t")) if cell.strip(_SEPARATORS)]
        first = f"{', '.join(cells).rstrip(_SEPARATORS)}: {first[start:]}".lstrip(": ")
    elif "\t" in first:
        first = f"{name}: {', '.join(filter(None, map(str.strip, first.split(_TAB)[1:])))}"
    parts = [squeezed(first)]
    for line in map(squeezed, rest):
        # A description may be wrapped by hand.
        if len(parts) > 1 and line[0].islower() and len(parts[-1]) > 40:
            parts[-1] += f" {line}"
        else:
            parts.append(line)
    text = joined(parts)
    name = squeezed(name)
    return Paragraph(text, number, depth, name_end=len(name) if text.startswith(name) else 0, doubt=doubt)


def card(nodes: Sequence[Node], *, is_row: bool) -> Paragraph | None:
    """Joins the lines of a web page's box, if they are one entry. `is_row` if its neighbours look alike."""
    lines = [node for node in nodes if isinstance(node, Heading | Paragraph)]
    texts = [line.text for line in lines]
    if len(lines) < max(2, len(nodes)) or sum(map(len, texts)) > _MAX_ENTRY or any(map(is_question, texts)):
        return None
    if any(isinstance(line, Paragraph) and line.name_end for line in lines[1:]):
        return None
    headings = [line for line in lines if isinstance(line, Heading)]
    first = (
        headings[0] if headings else next((line for line in lines if not is_lone_price(line.text)), lines[0])
    )
    rest = [line for line in lines if line is not first]
    prices = [line.text for line in rest if _is_priced(line.text) or _is_only_price(line.text)]
    is_named = isinstance(first, Paragraph) and first.name_end > 0
    if is_named or price_start(first.text):
        is_entry = not prices and len(headings) <= 1
    elif prices:
        is_entry = len(prices) <= 3 and all(map(_is_only_price, prices)) and is_fragment(first.text, 12)
        is_entry = is_entry and all(
            line.level > headings[0].level and not is_fragment(line.text, 3) for line in headings[1:]
        )
        # In "Cakes, Brownie, 3.20, Scone, 2.80" each price has a name of its own.
        at = [index for index, line in enumerate(rest) if _is_only_price(line.text)]
        is_entry = is_entry and at[-1] - at[0] == len(at) - 1
    else:
        has_list = any(isinstance(line, Paragraph) and line.bullet for line in rest)
        is_entry = is_row and not headings and not has_list and len(lines) <= 3 and is_fragment(first.text, 5)
        if is_entry and isinstance(first, Paragraph):
            name = first.text.rstrip(":")
            return Paragraph(
                f"{name}: {joined(texts[1:])}", first.number, first.depth, first.bullet, name_end=len(name)
            )
    if not is_entry:
        return None
    result = entry([first.text, *(line.text for line in rest)], first.number)
    if isinstance(first, Paragraph):
        result.depth, result.name_end = first.depth, first.name_end or result.name_end
    return result


def with_entries(branches: list[Branch]) -> list[Branch]:
    """Returns the branches with the lines of each entry joined."""
    result: list[Branch] = []
    for is_line, run in groupby(map(_folded, branches), _is_line):
        if is_line:
            lines = [branch.node for branch in run if isinstance(branch.node, Paragraph)]
            result += map(Branch, _grouped(lines))
        else:
            result += run
    return result


def _is_line(branch: Branch) -> bool:
    node = branch.node
    if branch.children or not isinstance(node, Paragraph) or node.name_end or node.is_whole:
        return False
    return len(node.text) <= _MAX_ENTRY and not is_question(node.text) and not is_lead_in(node.text)


def _is_only_price(text: str) -> bool:
    """Says whether a line is a price, several, or a word such as "Free"."""
    return (
        is_lone_price(text)
        or is_a("value_words", text)
        or (MONEY.match(text) is not None and len(text) <= 40)
    )


def _is_priced(text: str) -> bool:
    """Says whether a line ends in a price, or in a short value that is set apart like one."""
    name, tab, value = text.rpartition(_TAB)
    opens_with_price = bool(tab) and is_lone_price(value.strip().partition(" ")[0])
    is_set_apart = bool(tab) and (is_fragment(value, 4) or opens_with_price) and is_fragment(name, 12)
    return is_set_apart or price_start(text) is not None or is_lone_price(text)


def _folded(branch: Branch) -> Branch:
    """Makes an entry of a dish that is set as a heading, with its description and price below."""
    node, children = branch.node, branch.children
    if not isinstance(node, Heading | Paragraph) or not 0 < len(children) <= _MAX_LINES:
        return branch
    lines = [child.node for child in children if _is_line(child) and isinstance(child.node, Paragraph)]
    if len(lines) < len(children) or is_question(node.text) or is_lead_in(node.text):
        return branch
    texts = [line.text for line in lines]
    priced = [text for text in texts if _is_priced(text)]
    if price_start(node.text):
        is_entry = not priced and not any(line.bullet for line in lines)
    else:
        is_entry = (
            len(priced) == 1
            and (is_lone_price(priced[0]) or (len(texts) == 2 and _is_only_price(priced[0])))
            and is_fragment(node.text, 10)
        )
    if not is_entry or sum(map(len, texts)) > _MAX_ENTRY:
        return branch
    return Branch(entry([node.text, *texts], node.number, doubt=max(each.doubt for each in (node, *lines))))


def _grouped(lines: list[Paragraph]) -> Iterator[Paragraph]:
    priced = [index for index, line in enumerate(lines) if _is_priced(line.text)]
    done = 0
    for start, end in _spans(lines, priced):
        yield from lines[done:start]
        first = lines[start]
        plain = end - start == 1 and (first.bullet or is_lone_price(first.text)) and "\t" not in first.text
        texts, doubt = [line.text for line in lines[start:end]], max(line.doubt for line in lines[start:end])
        yield first if plain else entry(texts, first.number, first.depth, doubt)
        done = end
    yield from lines[done:]


def _spans(lines: list[Paragraph], priced: list[int]) -> Iterator[tuple[int, int]]:
    """Finds each entry's lines. The spacing of the prices shows which side the other lines belong to."""
    if not priced:
        return
    between = [second - first - 1 for first, second in pairwise(priced)]
    above, below = priced[0], len(lines) - 1 - priced[-1]
    usual = median_low(between) if between else 0
    described = 2 * sum(map(bool, between)) >= len(between) > 0
    price_last = 0 < usual <= above and below < usual and not is_sentence(lines[above - usual].text)

    starts = []
    for previous, index in pairwise([-1, *priced]):
        free = index - previous - 1
        if price_last:
            back = free if previous >= 0 and free < _MAX_LINES else usual
        elif is_lone_price(lines[index].text):
            back = free if not between and free < _MAX_LINES and not below else 1
        else:
            back = 0
        starts.append(index - min(back, free, _MAX_LINES - 1))

    for start, index, limit in zip(starts, priced, [*starts[1:], len(lines)], strict=True):
        end = index + 1
        expected = max(usual, 1) if described and not price_last else 0
        while end < min(limit, start + _MAX_LINES) and _describes(
            lines[end], lines[start], end - index <= expected
        ):
            end += 1
        yield start, end


def _describes(line: Paragraph, name: Paragraph, expected: bool) -> bool:
    if line.bullet or (line.gap is Gap.BLANK and not expected):
        return False
    text = line.text
    set_apart = (line.italic and not name.italic) or (name.bold and not line.bold) or line.size < name.size
    continues = (text[0].islower() and not name.text[0].islower()) or text[0] == "("
    return continues or expected or (set_apart and not MONEY.search(text))
