"""The two operations on facts that are more than a call."""

from shoplore_common.contracts import facts as wire
from shoplore_common.errors import Refusal
from shoplore_gateway.context import Context
from shoplore_gateway.policy import Permission


async def list_facts(context: Context, request: wire.ListFacts) -> wire.Facts:
    if request.status != "live":
        context.require(Permission.CURATE)
    return await context.call(wire.LIST, request)


async def add_batch(context: Context, request: wire.NewFacts) -> wire.Results:
    checked = [_check(each) for each in request.facts]
    valid = [each for each in checked if isinstance(each, wire.NewFact)]
    added = iter((await context.call(wire.ADD_BATCH, wire.Batch(facts=valid))).results)
    return wire.Results(results=[next(added) if isinstance(each, wire.NewFact) else each for each in checked])


def _check(fact: object) -> wire.NewFact | wire.NotAdded:
    try:
        return wire.NewFact.parse(fact)
    except Refusal as refusal:
        return wire.NotAdded(error=refusal.problem)
