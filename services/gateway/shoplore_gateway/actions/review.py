"""Review, whose items may concern the Business page as well as facts."""

from contextlib import suppress

from shoplore_common.contracts import page_lines as page_contract
from shoplore_common.contracts import review as contract
from shoplore_common.contracts.base import Nothing
from shoplore_common.contracts.page_lines import LineChange, Rewrite
from shoplore_common.contracts.paging import Paged
from shoplore_common.errors import Refusal
from shoplore_gateway.actions import page_lines
from shoplore_gateway.runtime.context import Context


async def list_items(context: Context, request: Paged) -> contract.Inbox:
    page = await page_lines.follow(context)
    return await context.call(contract.LIST, contract.ListInbox(**dict(request), page=page))


async def count(context: Context, request: Nothing) -> contract.Waiting:
    await page_lines.follow(context)
    return await context.call(contract.COUNT, request)


async def resolve(context: Context, request: contract.Resolution) -> contract.Resolved:
    decision = contract.Resolve(**dict(request))
    item = await _read(context, request) if request.action == "accept" or request.update_page else None
    if item and item.outdated == "page":
        return await _accept_line(context, decision, item.page_changes[0])
    if item and item.outdated == "fact":
        decision.line = item.text
    resolved = await context.call(contract.RESOLVE, decision)

    # `pageChanges` were worked out for the item as it stood, and not for other words or another fact.
    is_as_shown = request.action in ("accept", "keep_new") and not (request.text or request.fact_id)
    if item and item.page_changes and is_as_shown and (request.update_page or item.outdated):
        # Lines that cannot be written now wait in Review.
        with suppress(Refusal):
            await _rewrite(context, item.page_changes)
            await page_lines.follow(context)
    return resolved


async def _read(context: Context, request: contract.Resolution) -> contract.OpenItem | None:
    """None for an item that is gone. Resolving it then says so, or repeats its first reply to a retry."""
    page = await page_lines.follow(context)
    try:
        return await context.call(contract.READ, contract.ReadItem(id=request.id, page=page))
    except Refusal as refusal:
        if refusal.problem.code != "not_found":
            raise
        return None


async def _accept_line(context: Context, decision: contract.Resolve, change: LineChange) -> contract.Resolved:
    """The page is written first, so that a failure leaves the item waiting."""
    if decision.action != "accept":
        return await context.call(contract.RESOLVE, decision)
    await _rewrite(context, [change.model_copy(update={"new": decision.text or change.new})])
    try:
        done = contract.Resolve(id=decision.id, action="accept", is_line_written=True)
        resolved = await context.call(contract.RESOLVE, done)
    except Refusal as refusal:
        if refusal.problem.code != "not_found":
            raise
        # Another request has compared the new page with the facts, and closed the item.
        resolved = contract.Resolved(id=decision.id, action="accept", fact=None, redacted={})
    await page_lines.follow(context)
    return resolved


async def _rewrite(context: Context, changes: list[LineChange]) -> None:
    await context.call(page_contract.REWRITE, Rewrite(changes=changes))
