"""Gives facts that came with an export the rows and sections that they had where it was made."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from uuid import uuid4

from shoplore_common.identity import Visibility
from shoplore_fact_memory.domain import sections
from shoplore_fact_memory.domain.rows import Line
from shoplore_fact_memory.domain.sections import Path
from shoplore_fact_memory.stores import lines
from shoplore_fact_memory.stores.transaction import WriteTransaction


async def adopt_lines(
    tx: WriteTransaction,
    source: str,
    visibility: Visibility,
    adopted: Sequence[Line],
    chosen: Mapping[Path, Visibility],
) -> None:
    """Saves them as the source's last edition. `chosen` is what the owner chose for its new sections."""
    old_tree, paths = await lines.read_tree(tx, source), [line.row.section for line in adopted]
    tree = sections.next_tree(old_tree, [*paths, *chosen], {}, visibility, "public", uuid4())
    by_id = {tree[path].id: choice for path, choice in chosen.items() if path not in old_tree}
    tree = sections.with_audiences(tree, visibility, visibility, by_id)
    placed = [
        replace(line, visibility=tree[line.row.section].visibility) if line.state == "current" else line
        for line in adopted
    ]
    if source == "interview":
        placed = [replace(line, visibility=line.row.visibility or visibility) for line in adopted]
    await lines.save(tx, source, sections.in_use(tree, paths), placed)
