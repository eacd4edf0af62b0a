"""The Business page and its versions."""

from shoplore_common.contracts import business as contract
from shoplore_gateway.actions import business
from shoplore_gateway.domain.policy import Permission
from shoplore_gateway.operations.base import Operation

READ_BUSINESS = Operation(
    "read_business",
    "GET /api/business",
    Permission.READ_SECTIONS,
    business.read,
    "Read the Business page",
)

BUSINESS_HISTORY = Operation(
    "business_history",
    "GET /api/business",
    Permission.READ_HISTORY,
    business.history,
    "List its versions, newest first",
    view="history",
)

WRITE_BUSINESS = Operation(
    "write_business",
    "PUT /api/business",
    Permission.WRITE_SECTIONS,
    business.write,
    "Write the sections that are named",
)

CONFIRM_BUSINESS = Operation(
    "confirm_business",
    "POST /api/business/confirm",
    Permission.CONFIRM,
    business.confirm,
    "Confirm the page",
)

DRAFT_BUSINESS = Operation(
    "draft_business",
    "GET /api/business/draft",
    Permission.CURATE,
    business.draft,
    "Text for the empty sections, picked from the documents",
    needs_memory="on",
)

DRAFT_FROM_SITE = Operation(
    "draft_business_from_site",
    "POST /api/business/draft",
    Permission.CURATE,
    business.draft_from_site,
    "Text for the page, from what a website states. It saves nothing",
    needs_memory="available",
)

RESTORE_VERSION = Operation(
    "restore_version",
    "POST /api/business/restore",
    Permission.RESTORE_SECTIONS,
    business.restore,
    "Write an old version's text again",
)

ERASE_VERSION = Operation(
    "erase_version",
    "DELETE /api/business/versions/{version}",
    Permission.OWN,
    business.erase_version,
    "Erase the text of a past version",
    status=204,
)

PREVIEW_RESTORE = Operation(
    "preview_restore",
    "GET /api/business/versions/{version}/restore-preview",
    Permission.RESTORE_SECTIONS,
    contract.PREVIEW_RESTORE,
    "See all that restoring a version would change",
)

FIND_BUSINESS_TEXT = Operation(
    "find_business_text",
    "POST /api/business/find-text",
    Permission.OWN,
    contract.FIND_TEXT,
    "List the versions that hold a text",
)

ERASE_BUSINESS_TEXT = Operation(
    "erase_business_text",
    "POST /api/business/erase-text",
    Permission.OWN,
    business.erase_text,
    "Erase a text from every version, keeping the rest of each",
)
