"""Team and suppliers."""

from shoplore_common.contracts import contacts as contract
from shoplore_gateway.domain.policy import Permission
from shoplore_gateway.operations.base import Operation

CREATE_CONTACT = Operation(
    "create_contact",
    "POST /api/contacts",
    Permission.CORRECT_FACTS,
    contract.CREATE,
    "Add someone to Team and suppliers",
    needs_memory="available",
    status=201,
)

LIST_CONTACTS = Operation(
    "list_contacts",
    "GET /api/contacts",
    Permission.READ_FACTS,
    contract.LIST,
    "List the contacts that you may see",
    needs_memory="available",
)

UPDATE_CONTACT = Operation(
    "update_contact",
    "PATCH /api/contacts/{id}",
    Permission.CURATE,
    contract.UPDATE,
    "Change a contact, in every fact that refers to it",
    needs_memory="available",
)

DELETE_CONTACT = Operation(
    "delete_contact",
    "DELETE /api/contacts/{id}",
    Permission.CURATE,
    contract.DELETE,
    "Delete a contact, and forget its name everywhere",
    needs_memory="available",
    status=204,
)
