"""Stores an export's rows as a source's lines and sections, as they were in the business that
it came from.
"""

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
    """Saves `adopted` as the source's last edition. `chosen` has the visibility of sections that had their
    own.

    It applies only to sections that are new here.
    """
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
