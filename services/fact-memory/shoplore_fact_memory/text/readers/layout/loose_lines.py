"""Groups the lines of a menu or leaflet that have no price."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median

from shoplore_fact_memory.text.outline.nodes import Paragraph
from shoplore_fact_memory.text.outline.shapes import BULLET, has_digit, is_fragment, joined, word_count

from .entries import name_and_rest
from .list_lines import ListLine

# In font sizes. A gap this wide always starts a new block.
_BLOCK_GAP = 0.9
# A gap this wide does so before a line that stands out.
_SMALL_GAP = 0.25
# Lines that are this short together may say one thing: "Mondays", "2 for 1", "on pizza".
_MAX_CARD = 90
_MAX_ITEM_LINES = 7
# Unpriced names with a description each are items only if there are this many. Fewer are headings.
_MIN_ITEMS = 3
# A name this many times the size of the others is their heading.
_SAME_SIZE = 1.15


def blocks(lines: Sequence[ListLine]) -> Iterator[tuple[int, int]]:
    starts = [
        at
        for at, (above, line) in enumerate(pairwise(lines), 1)
        if line.gap > _BLOCK_GAP or (line.gap > _SMALL_GAP and line.style.stands_out_from(above.style))
    ]
    return pairwise([0, *starts, len(lines)])


def unpriced_items(lines: Sequence[ListLine], max_size: float) -> dict[int, int]:
    """Finds the start and end of each name that has a description and no price."""
    found = {start: end for start, end in blocks(lines) if _is_item(lines[start:end], max_size)}
    if len(found) < _MIN_ITEMS:
        return {}
    usual = median(lines[start].style.size for start in found)
    return {start: end for start, end in found.items() if lines[start].style.size < _SAME_SIZE * usual}


def _is_item(block: Sequence[ListLine], max_size: float) -> bool:
    if not 1 < len(block) <= _MAX_ITEM_LINES or any(line.prices or len(line.cells) != 1 for line in block):
        return False
    name = block[0]
    described = [line for line in block if name.style.stands_out_from(line.style)]
    is_name = name.style.size <= max_size and is_fragment(name.words) and not name.goes_on
    # A description's lines mostly continue each other. The lines of a list below a heading do not.
    is_wrapped = 2 * sum(not line.goes_on for line in described[1:]) < len(described)
    return (
        is_name
        and is_wrapped
        and block[-1] in described
        and not any(BULLET.match(line.words) for line in block)
    )


def item(block: Sequence[ListLine], page: int) -> Paragraph:
    name, rest = name_and_rest(block, 0)
    text = f"{name}: {joined(rest)}" if rest else name
    return Paragraph(text, page, name_end=len(name), doubt=max(line.line.doubt for line in block))


def card(block: Sequence[ListLine], page: int, *, is_alone: bool) -> Paragraph | None:
    """Joins a few short lines that are centred, or that are a label and its figures in a box of their own."""
    lines = [each.line for each in block]
    if len(lines) < 2 or sum(len(line.text) for line in lines) > _MAX_CARD:
        return None
    if any(len(line.fragments) > 1 or BULLET.match(line.text) for line in lines):
        return None
    lefts, middles = [line.left for line in lines], [(line.left + line.right) / 2 for line in lines]
    is_centred = max(middles) - min(middles) < min(
        max(line.size for line in lines), (max(lefts) - min(lefts)) / 2
    )
    is_label = is_alone and len(lines) <= 3 and has_digit(lines[-1].text) and not has_digit(lines[0].text)
    if not is_centred and not is_label:
        return None
    rest = (
        f"{' ' if each.goes_on or word_count(each.words) <= 3 else '; '}{each.line.text}"
        for each in block[1:]
    )
    return Paragraph(lines[0].text + "".join(rest), page, doubt=max(line.doubt for line in lines))
