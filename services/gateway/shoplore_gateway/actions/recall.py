"""Context: one call that gives a model what it should know."""

import math
from datetime import date
from typing import Annotated

from pydantic import Field

from shoplore_common.contracts import facts
from shoplore_common.contracts.base import NOTE, Reply, Text
from shoplore_common.contracts.business import WithView
from shoplore_gateway.actions.business import read_page
from shoplore_gateway.domain import prompt
from shoplore_gateway.domain.policy import Permission
from shoplore_gateway.runtime.context import Context

_MAX_FACTS = 2000


class AskContext(WithView):
    query: Annotated[str, Text(facts.QUERY_CAP, blank=True)] | None = None
    """Chooses the facts. Without it, the newest are given."""
    max_tokens: int = Field(2000, ge=1, le=200_000, strict=True)
    """A token counts as 3 bytes of UTF-8."""


class PromptContext(Reply):
    text: str
    tokens: int
    omitted: int
    """How many sections and facts did not fit."""
    facts_included: bool
    """False when the caller gets the sections alone. `reason` then says why."""
    fact_count: int
    reason: str | None
    today: date
    timezone: str
    note: str


async def recall(context: Context, request: AskContext) -> PromptContext:
    budget = request.max_tokens * prompt.BYTES_PER_TOKEN
    page = await read_page(context, request.view)
    if reason := _why_no_facts(context):
        found = facts.Recalled(facts=[], total=0)
    else:
        limit = min(budget // prompt.SHORTEST_FACT + 1, _MAX_FACTS)
        found = await context.call(facts.RECALL, facts.Recall(query=request.query or None, limit=limit))
    written = prompt.write(context.workspace, page, found.facts, found.total, budget)
    return PromptContext(
        text=written.text,
        tokens=math.ceil(len(written.text.encode()) / prompt.BYTES_PER_TOKEN),
        omitted=written.omitted,
        facts_included=reason is None,
        fact_count=written.facts,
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
