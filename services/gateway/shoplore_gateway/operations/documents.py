"""Documents. An edition is sent and approved as an import."""

from shoplore_common.contracts import documents as contract
from shoplore_gateway.actions import documents, refreshing
from shoplore_gateway.domain.policy import Permission
from shoplore_gateway.operations.base import Operation

CREATE_DOCUMENT = Operation(
    "create_document",
    "POST /api/documents",
    Permission.SEND_EDITION,
    documents.create,
    "Make a document, to send files to or to follow a web address",
    needs_memory="on",
    status=201,
)

LIST_DOCUMENTS = Operation(
    "list_documents",
    "GET /api/documents",
    Permission.READ_FACTS,
    documents.list_documents,
    "List documents",
    needs_memory="on",
)

READ_DOCUMENT = Operation(
    "read_document",
    "GET /api/documents/{id}",
    Permission.READ_FACTS,
    documents.read,
    "Read one document",
    needs_memory="on",
)

UPDATE_DOCUMENT = Operation(
    "update_document",
    "PATCH /api/documents/{id}",
    Permission.CURATE,
    documents.update,
    "Rename a document, or change who may know its facts",
    needs_memory="on",
)

UPDATE_SECTION = Operation(
    "update_document_section",
    "PATCH /api/documents/{id}/sections/{sectionId}",
    Permission.CURATE,
    contract.UPDATE_SECTION,
    "Change who may know one section of a document",
    needs_memory="on",
)

PREVIEW_OPENING = Operation(
    "preview_document_opening",
    "GET /api/documents/{id}/opening",
    Permission.CURATE,
    contract.PREVIEW_OPENING,
    "See what a wider audience for a document or section would learn",
    needs_memory="on",
)

DELETE_DOCUMENT = Operation(
    "delete_document",
    "DELETE /api/documents/{id}",
    Permission.CURATE,
    documents.delete,
    "Delete a document and withdraw its facts",
    needs_memory="on",
    status=204,
)

REFRESH_DOCUMENT = Operation(
    "refresh_document",
    "POST /api/documents/{id}/refresh",
    Permission.CURATE,
    refreshing.refresh,
    "Fetch a document's web address now, as its next edition",
    needs_memory="on",
    status=202,
)

UPDATE_FOLLOWING = Operation(
    "update_document_following",
    "PATCH /api/documents/{id}/following",
    Permission.OWN,
    documents.update_following,
    "Let a document apply its web address's changes without asking",
    needs_memory="on",
)

STOP_FOLLOWING = Operation(
    "stop_document_following",
    "DELETE /api/documents/{id}/following",
    Permission.CURATE,
    documents.stop_following,
    "Forget a document's web address, and keep its facts",
    needs_memory="on",
    status=204,
)
