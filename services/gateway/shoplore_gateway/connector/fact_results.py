"""Turns replies about facts into tools' results, with hints that tell a model what to do next."""

from zoneinfo import ZoneInfo

from shoplore_common.contracts.base import NOTE
from shoplore_common.contracts.facts import Added, Fact
from shoplore_common.contracts.review import RaisedItem
from shoplore_gateway import operations
from shoplore_gateway.connector.results import Result, pick, with_lists
from shoplore_gateway.runtime.context import Context

_MAX_DISPUTES = 3

_PROPOSED = "Tell the user that this change waits for the owner."
_CONFLICTS = "This seems to disagree with `conflicts`. Both stand until the owner decides."
_SIMILAR = (
    "Read {lists} now. If this fact makes one of them out of date, call add_fact again with the same "
    "arguments and `replaces` set to that one's id. Its other values are kept."
)
_PAGE_LINES = (
    "`pageLines` are from the Business page, and may now be out of date. Leave the page as it is: Review "
    "offers the owner each such line rewritten."
)
_NAME_REPLACED = (
    "If the replaced name is a colleague's or a supplier's, call add_contact, then add this again."
)


def fact(context: Context, shown: Fact) -> Result:
    day = shown.updated_at.astimezone(ZoneInfo(context.workspace.timezone)).date()
    result = pick(shown, "id", "text", "source", "source_label", "visibility", "valid_from", "valid_until")
    result["date"] = day.isoformat()
    if shown.document:
        result["document"] = pick(shown.document, "name", "place")
    if shown.pending:
        result["pending"] = [pick(each, "kind", "text") for each in shown.pending[:_MAX_DISPUTES]]
    return result


def added(context: Context, reply: Added) -> Result:
    result: Result = {"fact": fact(context, reply.fact)}
    result |= pick(reply, "redacted", "duplicate", "replacement", "publication", "date_change")
    if hint := " ".join(_hints(context, reply)):
        result |= {"hint": hint}
    conflicts = [fact(context, each) for each in reply.conflicts[:_MAX_DISPUTES]]
    lists = ({"conflicts": conflicts} if conflicts else {}) | {
        "similar": [fact(context, each) for each in reply.similar],
        "pageLines": [pick(line, "section", "text") for line in reply.page_lines],
    }
    return with_lists(result | {"note": NOTE}, lists)


def review_item(item: RaisedItem) -> Result:
    status = "Done. The owner can undo it." if item.applied else "Waiting for the owner's review."
    return pick(item, "id", "kind", "text", "redacted", "applied") | {"status": status}


def _hints(context: Context, reply: Added) -> list[str]:
    hints = [reply.hint] if reply.hint else []
    if "proposed" in (reply.replacement, reply.date_change):
        hints.append(_PROPOSED)
    elif reply.conflicts:
        hints.append(_CONFLICTS)
    # After a replacement the model has made its choice, and the same advice again could make it loop.
    if (reply.similar or reply.conflicts) and not reply.replacement:
        hints.append(_SIMILAR.format(lists="`conflicts` and `similar`" if reply.conflicts else "`similar`"))
    if reply.page_lines:
        hints.append(_PAGE_LINES)
    if "[person]" in reply.fact.text and operations.contacts.CREATE_CONTACT.allows(context):
        hints.append(_NAME_REPLACED)
    return hints
