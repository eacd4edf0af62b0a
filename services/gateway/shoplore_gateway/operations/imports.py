"""Export and import."""

from shoplore_common.contracts import imports as contract
from shoplore_gateway.actions import imports
from shoplore_gateway.domain.policy import Permission
from shoplore_gateway.operations.base import Operation

EXPORT = Operation(
    "export",
    "GET /api/memory/export",
    Permission.OWN,
    imports.export,
    "Download the whole memory as one JSON file",
    needs_memory="on",
)

UPLOAD_IMPORT = Operation(
    "upload_import",
    "POST /api/imports",
    Permission.SEND_EDITION,
    imports.upload,
    "Send a file to import, as the body",
    needs_memory="on",
    status=202,
)

LIST_IMPORTS = Operation(
    "list_imports",
    "GET /api/imports",
    Permission.CURATE,
    contract.LIST,
    "List imports",
    needs_memory="on",
)

READ_IMPORT = Operation(
    "read_import",
    "GET /api/imports/{id}",
    Permission.SEND_EDITION,
    contract.GET,
    "An import's progress and counts",
    needs_memory="on",
)

CHOOSE_IMPORT_DOCUMENT = Operation(
    "choose_import_document",
    "POST /api/imports/{id}/document",
    Permission.CURATE,
    contract.CHOOSE_DOCUMENT,
    "Say which document a waiting file belongs to",
    needs_memory="on",
)

APPROVE_IMPORT = Operation(
    "approve_import",
    "POST /api/imports/{id}/approve",
    Permission.OWN,
    imports.approve,
    "Make an import's changes, with some rows left out or reworded",
    needs_memory="on",
)

REJECT_IMPORT = Operation(
    "reject_import",
    "POST /api/imports/{id}/reject",
    Permission.CURATE,
    contract.REJECT,
    "Throw an import away",
    needs_memory="on",
)

PREVIEW_IMPORT = Operation(
    "preview_import",
    "POST /api/imports/preview",
    Permission.CURATE,
    imports.preview,
    "See the names and numbers in a file, without saving",
    needs_memory="on",
)

LIST_IMPORT_ROWS = Operation(
    "list_import_rows",
    "GET /api/imports/{id}/rows",
    Permission.CURATE,
    contract.ROWS,
    "List what an import would add, change and remove",
    needs_memory="on",
)

UNDO_IMPORT = Operation(
    "undo_import",
    "POST /api/imports/{id}/undo",
    Permission.OWN,
    contract.UNDO,
    "Reverse a document's latest approval, except for facts that have changed since",
    needs_memory="on",
)
