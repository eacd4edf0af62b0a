"""A first text for the Business page's sections, from the documents or a website. The owner saves it."""

import asyncio
from collections.abc import AsyncIterator

from shoplore_common.contracts import page_lines as wire
from shoplore_common.contracts.base import NOTE, Nothing
from shoplore_common.contracts.business import CAPS, nest
from shoplore_common.errors import Refusal
from shoplore_fact_memory.actions.imports import parsing
from shoplore_fact_memory.runtime.redaction_queue import RawText
from shoplore_fact_memory.runtime.scope import WorkspaceScope
from shoplore_fact_memory.steps.page_comparison import holds_on
from shoplore_fact_memory.stores import page_lines
from shoplore_fact_memory.text import readers, updates
from shoplore_fact_memory.text.outline.shapes import MONEY

# Many times what the page could hold.
_MAX_ROWS = 1000
# On its own site these are the business's, as in "Ring 0113 496 0000 to cancel".
_OWN_DETAILS = {"phone", "email", "address", "handle"}


async def draft(scope: WorkspaceScope, _request: Nothing) -> wire.Draft:
    """Customers read a confirmed page. So once any row is theirs to know, only such rows are used."""
    async with scope.read_transaction() as tx:
        public = await page_lines.document_rows(tx, "public", _MAX_ROWS)
        rows = public or await page_lines.document_rows(tx, "team", _MAX_ROWS)
    # Contacts are named as customers would read them.
    texts = [tx.directory.fill_in(row.text, "public") for row in rows if holds_on(row, tx.today)]
    drafted = await asyncio.to_thread(updates.draft, texts, scope.workspace.language, CAPS)
    return wire.Draft(sections=nest(drafted), for_customers=bool(public), note=NOTE)


async def from_site(scope: WorkspaceScope, body: AsyncIterator[bytes]) -> wire.Draft:
    """Stores nothing, so it works while the memory is off."""
    async with scope.app.imports.slot(scope.workspace.id):
        reading = await scope.app.files.start(scope.workspace, await parsing.receive(body))
        try:
            site = await reading.result
        except readers.Unreadable as error:
            raise Refusal.of_field("url", error.message, error.code) from None
    # A row in a block may be one of a list of people.
    texts = [row.text for row in site.rows if row.block is None and not _is_no_offer(row)][:_MAX_ROWS]
    language = site.language or scope.workspace.language
    from_rows = await asyncio.to_thread(updates.draft, texts, language, CAPS)
    # Hours and policies go by the site's layout alone. By its words, "Book a table!" would be a policy.
    drafted = {path: from_rows[path] for path in ("what", "offer") if path in from_rows} | site.stated
    for path in drafted.keys() & {"offer", "policies"}:
        drafted[path] = await _without_people(scope, drafted[path])
    sections = nest({path: drafted[path] for path in CAPS if drafted.get(path)})
    return wire.Draft(
        sections=sections, for_customers=True, note=NOTE, name=drafted.get("name"), language=site.language
    )


def _is_no_offer(row: readers.Row) -> bool:
    """A column of prices without its column of names, or an empty basket's "Total $0"."""
    own_words = row.text[row.bare_start :]
    prices = MONEY.findall(own_words)
    is_nameless = len(prices) > 1 and not any(map(str.isalpha, MONEY.sub("", own_words)))
    return is_nameless or (bool(prices) and not any(digit in own_words for digit in "123456789"))


async def _without_people(scope: WorkspaceScope, text: str) -> str:
    """The page is saved as typed, so a line that names someone is left out of it."""
    lines = text.split("\n")
    redacted = await scope.redact_many([RawText(line) for line in lines])
    kinds = ({kind for _, _, kind in each.spans} for each in redacted)
    return "\n".join(line for line, found in zip(lines, kinds, strict=True) if found <= _OWN_DETAILS).strip()
