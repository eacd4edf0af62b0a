"""Reads tick boxes, so that an option which was not chosen is never stored as if it were."""

import re
from collections.abc import Sequence
from itertools import groupby

from shoplore_common.i18n import _

from .nodes import LeftOut, Node, Paragraph, Table, TableRow, rewrite_texts, text_nodes, texts_of
from .shapes import EMPTY_BOX, TICKED_BOX, has_words

NOT_TICKED = _("Its box is not ticked.")
_NONE_TICKED = _("None of the boxes in this list is ticked. Check that the line is true.")
_BOX = re.compile(f"({TICKED_BOX})|{EMPTY_BOX}")
_BOXED_ITEM = re.compile(rf"(?:{_BOX.pattern})\s*+(?!.*(?:{_BOX.pattern}))(?P<words>\w.*)", re.DOTALL)
_CELL_WORDS = {
    "Yes": re.compile(rf"(?:{TICKED_BOX}|[✓✔✅√])\ufe0f?"),
    "No": re.compile(rf"(?:{EMPTY_BOX}|[✗✘✕✖❌])\ufe0f?"),
}


def without_unticked(nodes: Sequence[Node], left_out: list[LeftOut]) -> list[Node]:
    """Returns the outline without its unticked options, and adds those to `left_out`.

    A list in which nothing is ticked is kept, with a doubt.
    """
    for table in (node for node in nodes if isinstance(node, Table)):
        left_out += _drop_unticked_rows(table)
    for line in text_nodes(nodes):
        before = list(texts_of(line))
        rewrite_texts(line, _cell if isinstance(line, TableRow) else _chosen)
        if any(_had_options(old, new) for old, new in zip(before, texts_of(line), strict=True)):
            left_out.append(
                LeftOut(line.number, _("An option in it is not ticked."), is_row=isinstance(line, TableRow))
            )
    kept: list[Node] = []
    for _key, group in groupby(
        nodes, lambda node: isinstance(node, Paragraph) and bool(node.sign or node.depth)
    ):
        run = list(group)
        items = [node for node in run if isinstance(node, Paragraph)]
        unticked = [item for item in items if re.search(EMPTY_BOX, item.sign)]
        if any(re.search(f"{TICKED_BOX}|[✓✔]", item.sign) for item in items):
            dropped = _with_sub_items(unticked, items)
            left_out += (LeftOut(item.number, NOT_TICKED) for item in items if id(item) in dropped)
            run = [node for node in run if id(node) not in dropped]
        else:
            # A checklist of things to do, or a form that nobody has filled in.
            for item in unticked:
                item.doubt = _NONE_TICKED
        kept += run
    return kept


def _drop_unticked_rows(table: Table) -> list[LeftOut]:
    """Reads a list such as "☒ Cash" and "☐ Cheques" that is typed down a table's first column."""
    firsts = ((row, next(filter(None, row.cells), "")) for row in table.rows)
    items = [(row, box) for row, first in firsts if (box := _BOXED_ITEM.fullmatch(first))]
    is_filled_in = any(box[1] for _row, box in items)
    dropped = {id(row): row.number for row, box in items if is_filled_in and not box[1]}
    for row, box in items:
        # A lone cell gets a bullet, or it would be taken for a category of the rows below.
        sign = "• " * (len(set(filter(None, row.cells))) == 1)
        row.cells = [sign + box["words"] if cell == box[0] else cell for cell in row.cells]
        row.doubt = row.doubt if is_filled_in else _NONE_TICKED
    table.rows = [row for row in table.rows if id(row) not in dropped]
    return [LeftOut(number, NOT_TICKED, table.place, is_row=True) for number in dropped.values()]


def _with_sub_items(unticked: Sequence[Paragraph], items: Sequence[Paragraph]) -> set[int]:
    """Returns the `id()` of each unticked item, and of each item nested under one."""
    dropped = set(map(id, unticked))
    depth = None
    for item in items:
        if depth is not None and item.depth > depth:
            dropped.add(id(item))
        else:
            depth = item.depth if id(item) in dropped else None
    return dropped


def _had_options(old: str, new: str) -> bool:
    return old != new and has_words(_BOX.sub("", old)) and bool(re.search(EMPTY_BOX, old))


def _cell(text: str) -> str:
    """Rewrites a cell that is only a tick or a cross as "Yes" or "No", and any other as `_chosen` does."""
    if len(text) > 3:
        return _chosen(text)
    return next((word for word, box in _CELL_WORDS.items() if box.fullmatch(text)), text)


def _chosen(text: str) -> str:
    """Keeps the ticked options: "Dogs: ☐ Yes ☒ No" and "Dogs: Yes ☐ No ☒" both give "Dogs: No"."""
    boxes = list(_BOX.finditer(text))
    if not boxes:
        return text
    label, *parts = (part.strip(" \t\n,;/") for part in _BOX.sub("\0", text).split("\0"))
    if len(boxes) == 1 and label and not parts[0]:
        return f"{label.rstrip(':')}{'' if label.endswith('?') else ':'} {'Yes' if boxes[0][1] else 'No'}"
    if not any(box[1] for box in boxes):
        return text
    if not parts[-1]:
        # In "Dogs: Yes ☐ No ☒" each box follows its option, so `label` still ends with the first option.
        opening = re.match(r".*[:?]|.*(?=\s)|", label, re.DOTALL)
        cut = opening.end() if opening else 0
        label, parts = label[:cut], [label[cut:].strip(), *parts[:-1]]
    chosen = ", ".join(part for box, part in zip(boxes, parts, strict=True) if box[1])
    return f"{label} {chosen}".strip()
