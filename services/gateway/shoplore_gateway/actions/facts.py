"""The operations on facts that need more than a call to fact-memory."""

from shoplore_common.contracts import facts as contract
from shoplore_common.errors import Refusal
from shoplore_gateway.actions import page_lines
from shoplore_gateway.domain.policy import Permission
from shoplore_gateway.runtime.context import Context


async def add(context: Context, request: contract.NewFact) -> contract.Added:
    page = await page_lines.sentences(context)
    return await context.call(contract.ADD, contract.AddOne(**dict(request), page=page))


async def add_batch(context: Context, request: contract.NewFacts) -> contract.Results:
    parsed = [_parse(each) for each in request.facts]
    valid = [each for each in parsed if isinstance(each, contract.NewFact)]
    batch = contract.Batch(facts=valid, page=await page_lines.sentences(context))
    added = iter((await context.call(contract.ADD_BATCH, batch)).results)
    return contract.Results(
        results=[next(added) if isinstance(each, contract.NewFact) else each for each in parsed]
    )


async def list_facts(context: Context, request: contract.ListFacts) -> contract.Facts:
    if request.status != "live":
        context.require(Permission.CURATE)
    return await context.call(contract.LIST, request)


def _parse(fact: object) -> contract.NewFact | contract.NotAdded:
    try:
        return contract.NewFact.parse(fact)
    except Refusal as refusal:
        return contract.NotAdded(error=refusal.problem)
