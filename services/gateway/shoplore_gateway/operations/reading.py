"""Reading documents whole."""

from shoplore_common.contracts import reading as contract
from shoplore_gateway.domain.policy import Permission
from shoplore_gateway.operations.base import Operation

LIST_SECTIONS = Operation(
    "list_document_sections",
    "GET /api/documents/{id}/sections",
    Permission.READ_FACTS,
    contract.SECTIONS,
    "List a document's sections",
    needs_memory="on",
)

READ_TEXT = Operation(
    "read_document_text",
    "GET /api/documents/{id}/text",
    Permission.READ_FACTS,
    contract.TEXT,
    "Read a document, or one section of it, as Markdown",
    needs_memory="on",
)

READ_CONTENTS = Operation(
    "read_contents",
    "GET /api/memory/contents",
    Permission.READ_FACTS,
    contract.CONTENTS,
    "List every document with its sections, as Markdown",
    needs_memory="on",
)
