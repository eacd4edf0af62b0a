"""The tools for context, facts and the owner's review."""

from shoplore_common.contracts.facts import FACT_CAP
from shoplore_gateway import operations
from shoplore_gateway.actions.recall import TOOL_TOKENS
from shoplore_gateway.connector import fact_results, outputs, results, review_count, search_results
from shoplore_gateway.connector.arguments import Arguments
from shoplore_gateway.connector.results import Result, pick
from shoplore_gateway.connector.schemas import STRING, array, integer, string
from shoplore_gateway.connector.tool import Tool
from shoplore_gateway.runtime.context import Context

_MAX_TOKENS = 16_000
_MAX_HITS = 200
_FACT_ID = string("An id from search_facts.")


async def _get_context(context: Context, arguments: Arguments) -> Result:
    tokens = min(arguments.get("maxTokens", TOOL_TOKENS), _MAX_TOKENS)
    found = await operations.facts.RECALL(context, arguments | {"maxTokens": tokens})
    # The budget counts the text's bytes, but a result's limit also counts characters and JSON's escapes.
    while (share := results.share_of_limit(found.text)) > 1:
        found = await operations.facts.RECALL(
            context, arguments | {"maxTokens": int(found.tokens / share * 0.95)}
        )
    result = pick(found, "text", "complete", "omitted", "facts_included", "today", "timezone", "note")
    return result | await review_count.waiting(context)


async def _search(context: Context, arguments: Arguments) -> Result:
    limit = {"limit": min(arguments["limit"], _MAX_HITS)} if "limit" in arguments else {}
    found = await operations.facts.SEARCH_FACTS(context, arguments | limit)
    return search_results.hits(context, found, asked=limit.get("limit"))


async def _add(context: Context, arguments: Arguments) -> Result:
    visibility = {"visibility": arguments["visibility"].strip().lower()} if "visibility" in arguments else {}
    return fact_results.added(context, await operations.facts.ADD_FACT(context, arguments | visibility))


async def _note_system_read(context: Context, arguments: Arguments) -> Result:
    noted = await operations.facts.NOTE_SYSTEM_READ(context, arguments)
    return {"fact": fact_results.fact(context, noted.fact), "redacted": noted.redacted}


async def _propose(context: Context, arguments: Arguments) -> Result:
    proposal = {"id": arguments["factId"], "text": arguments["text"]}
    return fact_results.review_item(await operations.review.PROPOSE(context, proposal))


async def _retire(context: Context, arguments: Arguments) -> Result:
    proposal = {"id": arguments["factId"], "withdraw": True, "text": arguments.get("reason")}
    return fact_results.review_item(await operations.review.PROPOSE(context, proposal))


async def _ask(context: Context, arguments: Arguments) -> Result:
    return fact_results.review_item(await operations.review.ASK(context, arguments))


TOOLS = (
    Tool(
        "get_context",
        "Get context for a task",
        operations.facts.RECALL,
        _get_context,
        description=(
            "Call at the start of a task: gives the Business page and every fact if they fit (`complete`), "
            "else the most relevant. For one question, search_facts is shorter."
        ),
        properties={
            "query": string("The task or topic."),
            "maxTokens": integer(f"Default {TOOL_TOKENS:,}, max {_MAX_TOKENS:,}."),
        },
        output=outputs.CONTEXT,
    ),
    Tool(
        "search_facts",
        "Search facts",
        operations.facts.SEARCH_FACTS,
        _search,
        description=(
            "Search how the business works, before you ask or assume. It matches keywords, so always "
            "fill `also`. Read `passages` for the conditions around each hit. If nothing answers, say that "
            "it is not known. Never quote a hit with `pending` as settled."
        ),
        properties={
            "query": string("A few words, or a whole question."),
            "also": array(
                STRING,
                "5 to 15 synonyms and words of the likely answer. For 'can I bring my dog': pets, animals, "
                "allowed, leash.",
            ),
            "limit": integer("Default 10."),
        },
        required=("query",),
        output=outputs.HITS,
    ),
    Tool(
        "add_fact",
        "Add a fact",
        operations.facts.ADD_FACT,
        _add,
        description=(
            "Remember one thing that you were told or saw about how the business works, as a sentence that "
            "stands alone: 'The bakery is closed on Sundays', not 'Sundays'. Names not on the owner's list "
            "of team and suppliers are replaced, so give roles too. Never add customers' records or "
            "passwords. If a fact in the result's `similar` is now out of date, call again with `replaces`."
        ),
        properties={
            "text": string("The fact.", FACT_CAP),
            "replaces": string("Id of the fact that this makes out of date, even in part."),
            "validFrom": string("Its first day, YYYY-MM-DD, if it starts later."),
            "validUntil": string("Its last day, YYYY-MM-DD, if it is temporary."),
            "visibility": string(
                "public if customers should know; owners for wages, costs and plans. Omit with `replaces`."
            ),
        },
        required=("text",),
        output=outputs.ADDED,
        effect="proposes",
    ),
    Tool(
        "note_system_read",
        "Note that a system was read",
        operations.facts.NOTE_SYSTEM_READ,
        _note_system_read,
        description=(
            "After you look into another of the business's systems, such as its accounts, note that for the "
            "owner. Give its name only, never what you read."
        ),
        properties={
            "system": string("Such as 'Xero invoices'.", 80),
            "count": integer("Times since you last noted it. Default 1."),
        },
        required=("system",),
        output=outputs.SYSTEM_READ,
        effect="adds",
    ),
    Tool(
        "propose_correction",
        "Propose a correction",
        operations.review.PROPOSE,
        _propose,
        description=(
            "Reword a fact that is wrong. It waits for the owner's review unless this connection is trusted."
        ),
        properties={"factId": _FACT_ID, "text": string("The whole fact as it should read.", FACT_CAP)},
        required=("factId", "text"),
        output=outputs.REVIEW_ITEM,
        effect="proposes",
    ),
    Tool(
        "retire_fact",
        "Retire a fact",
        operations.review.PROPOSE,
        _retire,
        description=(
            "Withdraw a fact that is no longer true and that nothing replaces. It waits for the owner's "
            "review unless this connection is trusted."
        ),
        properties={"factId": _FACT_ID, "reason": string("Why, briefly.")},
        required=("factId",),
        output=outputs.REVIEW_ITEM,
        effect="proposes",
    ),
    Tool(
        "ask_owner",
        "Leave the owner a question",
        operations.review.ASK,
        _ask,
        description=(
            "Leave the owner a question that neither the memory nor the user can answer. No answer comes "
            "now: it later becomes a fact."
        ),
        properties={"text": string("One short question that stands alone.", FACT_CAP)},
        required=("text",),
        output=outputs.REVIEW_ITEM,
        effect="adds",
    ),
)
