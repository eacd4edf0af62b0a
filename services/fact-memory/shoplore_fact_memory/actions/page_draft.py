"""A first text for the Business page's sections, picked from the documents. The owner edits and saves it."""

import asyncio

from shoplore_common.contracts import page_lines as wire
from shoplore_common.contracts.base import NOTE, Nothing
from shoplore_common.contracts.business import CAPS, nest
from shoplore_fact_memory.runtime.scope import WorkspaceScope
from shoplore_fact_memory.steps.page_comparison import holds_on
from shoplore_fact_memory.stores import page_lines
from shoplore_fact_memory.text import updates

# Many times what the page could hold.
_MAX_ROWS = 1000


async def draft(scope: WorkspaceScope, _request: Nothing) -> wire.Draft:
    """Customers read a confirmed page. So once any row is theirs to know, only such rows are used."""
    async with scope.read_transaction() as tx:
        public = await page_lines.document_rows(tx, "public", _MAX_ROWS)
        rows = public or await page_lines.document_rows(tx, "team", _MAX_ROWS)
    # Contacts are named as customers would read them.
    texts = [tx.directory.fill_in(row.text, "public") for row in rows if holds_on(row, tx.today)]
    drafted = await asyncio.to_thread(updates.draft, texts, scope.workspace.language, CAPS)
    return wire.Draft(sections=nest(drafted), for_customers=bool(public), note=NOTE)
