"""Which lines of the Business page bear on a fact. The gateway sends the lines that the caller may read."""

import asyncio
from collections.abc import Sequence

from shoplore_common.contracts.facts import PageLine
from shoplore_common.identity import Workspace
from shoplore_fact_memory.text import search

_MAX_INLINE_CHARACTERS = 250


async def same_subject(
    workspace: Workspace, texts: Sequence[str], page: Sequence[PageLine]
) -> list[list[PageLine]]:
    """For each text, the lines on its subject."""
    lines = [line.text for line in page]

    def find() -> list[list[PageLine]]:
        return [[page[at] for at in search.same_subject(text, lines, workspace.language)] for text in texts]

    is_quick = not page or sum(map(len, texts)) <= _MAX_INLINE_CHARACTERS
    return find() if is_quick else await asyncio.to_thread(find)
