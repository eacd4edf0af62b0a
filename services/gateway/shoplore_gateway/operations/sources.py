"""The interview, the brief and redaction."""

from shoplore_common.contracts import sources as contract
from shoplore_gateway.domain.policy import Permission
from shoplore_gateway.operations.base import Operation

READ_SOURCES = Operation(
    "read_sources",
    "GET /api/sources",
    Permission.CURATE,
    contract.READ,
    "The interview and the brief, as saved",
    needs_memory="available",
)

SAVE_INTERVIEW = Operation(
    "save_interview",
    "PUT /api/sources/interview",
    Permission.CURATE,
    contract.SAVE_INTERVIEW,
    "Save the whole interview",
    needs_memory="available",
)

SAVE_BRIEF = Operation(
    "save_brief",
    "PUT /api/sources/brief",
    Permission.CURATE,
    contract.SAVE_BRIEF,
    "Save the brief",
    needs_memory="available",
)

DELETE_SOURCE = Operation(
    "delete_source",
    "DELETE /api/sources/{kind}",
    Permission.CURATE,
    contract.DELETE,
    "Delete the interview or brief, and withdraw its facts",
    needs_memory="available",
    status=204,
)

PREVIEW_REDACTION = Operation(
    "preview_redaction",
    "POST /api/redaction/preview",
    Permission.ADD_FACTS,
    contract.PREVIEW_REDACTION,
    "See what would be replaced, without saving",
    needs_memory="available",
)

READ_KEEP_LIST = Operation(
    "read_keep_list",
    "GET /api/redaction/keep",
    Permission.CURATE,
    contract.READ_KEEP_LIST,
    "The terms that are never replaced",
    needs_memory="available",
)

SAVE_KEEP_LIST = Operation(
    "save_keep_list",
    "PUT /api/redaction/keep",
    Permission.CURATE,
    contract.SAVE_KEEP_LIST,
    "Save the whole keep list",
    needs_memory="available",
)

SAVE_ANSWER = Operation(
    "save_answer",
    "PATCH /api/sources/interview",
    Permission.CURATE,
    contract.SAVE_ANSWER,
    "Save one answer, and leave the others",
    needs_memory="available",
)

CHANGE_KEEP_LIST = Operation(
    "change_keep_list",
    "PATCH /api/redaction/keep",
    Permission.CURATE,
    contract.CHANGE_KEEP_LIST,
    "Add terms to the keep list, or remove some",
    needs_memory="available",
)

LIST_REPLACED = Operation(
    "list_replaced",
    "GET /api/redaction/replaced",
    Permission.CURATE,
    contract.LIST_REPLACED,
    "The documents that lost a name or a contact detail, which sending them again can repair",
    needs_memory="available",
)
