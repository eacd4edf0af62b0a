"""Context: one call that gives a model what it should know."""

import math
from datetime import date
from typing import Annotated

from pydantic import Field

from shoplore_common.contracts import facts
from shoplore_common.contracts.base import NOTE, Reply, Text
from shoplore_common.contracts.business import WithView
from shoplore_gateway.actions import page_lines
from shoplore_gateway.actions.business import read_page
from shoplore_gateway.domain import prompt
from shoplore_gateway.domain.policy import Permission
from shoplore_gateway.runtime.context import Context

# The budget that an assistant gets through the connector. It holds all of most small businesses.
TOOL_TOKENS = 8000


class AskContext(WithView):
    query: Annotated[str, Text(facts.QUERY_CAP, blank=True)] | None = None
    """Chooses the facts when they do not all fit. Without it, the newest are given."""
    max_tokens: int = Field(2000, ge=1, le=200_000, strict=True)
    """A token counts as 3 bytes of UTF-8."""


class PromptContext(Reply):
    text: str
    tokens: int
    omitted: int
    """How many sections and facts did not fit. With a query, only the facts that match it count."""
    complete: bool
    """Whether the text holds everything that the caller may see."""
    facts_included: bool
    """False when the caller gets the sections alone. `reason` then says why."""
    fact_count: int
    reason: str | None
    today: date
    timezone: str
    note: str


async def recall(context: Context, request: AskContext) -> PromptContext:
    page = await page_lines.marked(context, await read_page(context, request.view))
    writer = prompt.PromptWriter(context.workspace, page, request.max_tokens * prompt.BYTES_PER_TOKEN)
    found = facts.Recalled()
    if not (reason := _why_no_facts(context)):
        found = await context.call(facts.RECALL, writer.request(request.query or None))
    written = writer.write(found)
    return PromptContext(
        text=written.text,
        tokens=math.ceil(len(written.text.encode()) / prompt.BYTES_PER_TOKEN),
        omitted=written.omitted,
        complete=written.is_complete,
        facts_included=reason is None,
        fact_count=found.given,
        reason=reason,
        today=context.workspace.today(),
        timezone=context.workspace.timezone,
        note=f"{NOTE} {reason}" if reason else NOTE,
    )


def _why_no_facts(context: Context) -> str | None:
    if context.gateway.settings.facts == "off":
        return "Facts are left out: business memory is not available on this Shoplore."
    if not context.workspace.facts_on:
        return "Facts are left out: business memory is turned off."
    if not context.may(Permission.READ_FACTS):
        return f"Facts are left out: this {context.actor.kind} has no grant to use them."
    return None
