"""Facts, and context for a prompt."""

from shoplore_common.contracts import facts as contract
from shoplore_gateway.actions import facts, recall
from shoplore_gateway.domain.policy import Permission
from shoplore_gateway.operations.base import Operation

RECALL = Operation(
    "recall",
    "POST /api/context",
    Permission.READ_WORKSPACE,
    recall.recall,
    "Text for a prompt, within a token budget",
    in_query=("view",),
)

ADD_FACT = Operation(
    "add_fact",
    "POST /api/facts",
    Permission.ADD_FACTS,
    facts.add,
    "Add a fact",
    needs_memory="on",
    status=201,
    alternate_status=(200, lambda added: added.duplicate),
)

ADD_FACTS = Operation(
    "add_facts",
    "POST /api/facts/batch",
    Permission.ADD_FACTS,
    facts.add_batch,
    "Add up to 200 facts",
    needs_memory="on",
)

LIST_FACTS = Operation(
    "list_facts",
    "GET /api/facts",
    Permission.READ_FACTS,
    facts.list_facts,
    "List facts, newest first",
    needs_memory="on",
)

SEARCH_FACTS = Operation(
    "search_facts",
    "POST /api/facts/search",
    Permission.READ_FACTS,
    contract.SEARCH,
    "Search facts by keyword",
    needs_memory="on",
)

WITHDRAW_BY = Operation(
    "withdraw_by",
    "POST /api/facts/withdraw-by",
    Permission.CURATE,
    contract.WITHDRAW_BY,
    "Withdraw everything that one member or credential added",
    needs_memory="on",
)

READ_FACT = Operation(
    "read_fact",
    "GET /api/facts/{id}",
    Permission.READ_FACTS,
    contract.GET,
    "Read one fact",
    needs_memory="on",
)

CORRECT_FACT = Operation(
    "correct_fact",
    "POST /api/facts/{id}/correct",
    Permission.CORRECT_FACTS,
    contract.CORRECT,
    "Give a fact new words",
    needs_memory="on",
)

WITHDRAW_FACT = Operation(
    "withdraw_fact",
    "POST /api/facts/{id}/withdraw",
    Permission.CORRECT_FACTS,
    contract.WITHDRAW,
    "Take a fact out of recall",
    needs_memory="on",
)

RESTORE_FACT = Operation(
    "restore_fact",
    "POST /api/facts/{id}/restore",
    Permission.CURATE,
    contract.RESTORE,
    "Bring a withdrawn fact back",
    needs_memory="on",
)

ERASE_FACT = Operation(
    "erase_fact",
    "DELETE /api/facts/{id}",
    Permission.CURATE,
    contract.ERASE,
    "Erase a fact for good",
    needs_memory="on",
    status=204,
)

NOTE_SYSTEM_READ = Operation(
    "note_system_read",
    "POST /api/system-reads",
    Permission.ADD_FACTS,
    contract.NOTE_SYSTEM_READ,
    "Note that a system was read today",
    needs_memory="on",
)

CHECK_IN = Operation(
    "check_in",
    "POST /api/checkins",
    Permission.CHECK_IN,
    contract.CHECK_IN,
    "Write an intern's weekly check-in",
    needs_memory="on",
    status=201,
)

UPDATE_FACT = Operation(
    "update_fact",
    "PATCH /api/facts/{id}",
    Permission.CORRECT_FACTS,
    contract.UPDATE,
    "Change a fact's dates, or who may know it",
    needs_memory="on",
)

SET_VISIBILITY = Operation(
    "set_visibility",
    "POST /api/facts/visibility",
    Permission.CURATE,
    contract.SET_VISIBILITY,
    "Change who may know up to 200 facts",
    needs_memory="on",
)

CONFIRM_FACT = Operation(
    "confirm_fact",
    "POST /api/facts/{id}/confirm",
    Permission.CURATE,
    contract.CONFIRM,
    "Say that a fact is still true",
    needs_memory="on",
)
