"""Review: what waits for the owner."""

from shoplore_common.contracts import review as contract
from shoplore_gateway.actions import review
from shoplore_gateway.domain.policy import Permission
from shoplore_gateway.operations.base import Operation

PROPOSE = Operation(
    "propose",
    "POST /api/facts/{id}/propose",
    Permission.ADD_FACTS,
    contract.PROPOSE,
    "Suggest new words for a fact, or to retire it",
    needs_memory="on",
    status=201,
)

ASK = Operation(
    "ask",
    "POST /api/questions",
    Permission.ASK,
    contract.ASK,
    "Leave a question for the owner",
    needs_memory="on",
    status=201,
)

LIST_REVIEW = Operation(
    "list_review",
    "GET /api/review",
    Permission.CURATE,
    review.list_items,
    "List what needs the owner",
    needs_memory="on",
)

RESOLVE = Operation(
    "resolve",
    "POST /api/review/{id}/resolve",
    Permission.CURATE,
    review.resolve,
    "Settle an item",
    needs_memory="on",
)

COUNT_REVIEW = Operation(
    "count_review",
    "GET /api/review/count",
    Permission.COUNT_REVIEW,
    review.count,
    "How many items and imports wait",
    needs_memory="on",
)
