"""The tools that read a document whole, and send its next edition."""

from uuid import UUID

from shoplore_common.contracts.base import NOTE
from shoplore_common.errors import Refusal
from shoplore_gateway import operations
from shoplore_gateway.actions import imports
from shoplore_gateway.connector import outputs
from shoplore_gateway.connector.arguments import Arguments
from shoplore_gateway.connector.results import Result, pick
from shoplore_gateway.connector.schemas import STRING, string
from shoplore_gateway.connector.tool import Tool
from shoplore_gateway.domain.files import as_stream
from shoplore_gateway.runtime.context import Context

# Clients commonly give up on a tool after a minute.
_READ_WAIT_SECONDS = 40
_MORE = "There is more. Call again with the same arguments and this `nextCursor` as `cursor`."
_OUTCOMES = {
    "reading": "It is still being read, and will then wait for the owner's approval. Tell the user.",
    "pending": "Nothing has changed yet. Tell the user to approve it in Shoplore, under Documents.",
    "approved": "It says the same as the document does, so there is nothing to approve.",
}
_NOT_TAKEN = "It was not taken, and nothing has changed."
_REMOVES = "It would remove rows. If you did not mean that, send the WHOLE document again."


async def _read(context: Context, arguments: Arguments) -> Result:
    paging = {"cursor": arguments.get("cursor")}
    if document := arguments.get("documentId"):
        section = await _section_id(context, document, arguments.get("section"))
        page = await operations.reading.READ_TEXT(context, paging | {"id": document, "section": section})
    elif "section" in arguments:
        raise Refusal.of_field("documentId", "Give the `documentId` that this section belongs to.")
    else:
        page = await operations.reading.READ_CONTENTS(context, paging)
    return pick(page, "text", "next_cursor", "note") | ({"hint": _MORE} if page.next_cursor else {})


async def _section_id(context: Context, document: str, given: str | None) -> UUID | None:
    """Models name a section by its title as readily as by its id."""
    if given is None:
        return None
    try:
        return UUID(given)
    except ValueError:
        listed = await operations.reading.LIST_SECTIONS(context, {"id": document})
    titled = [each.id for each in listed.sections if each.title.casefold() == given.strip().casefold()]
    if len(titled) != 1:
        raise Refusal.of_field("section", "Give a section's id, or leave it out to read the whole document.")
    return titled[0]


async def _send(context: Context, arguments: Arguments) -> Result:
    target = "documentId" if "documentId" in arguments else "name"
    if target not in arguments:
        raise Refusal.of_field("name", "Give a `name` for a new document, or the `documentId` of one.")
    try:
        body = as_stream(arguments["text"].encode())
    except UnicodeError:
        raise Refusal.of_field("text", "Remove the character that is not text.") from None
    sent = await operations.imports.UPLOAD_IMPORT(context, {"body": body, target: arguments[target]})
    sent = await imports.once_read(context, sent, _READ_WAIT_SECONDS)
    hint = _OUTCOMES.get(sent.status, _NOT_TAKEN) + (f" {_REMOVES}" if sent.counts.removed else "")
    return pick(sent, "id", "document_id", "status", "counts", "redacted", "warnings") | {
        "hint": hint,
        "note": NOTE,
    }


TOOLS = (
    Tool(
        "read_document",
        "Read a document",
        operations.reading.READ_TEXT,
        _read,
        description=(
            "Read a document or one section, whole and in order. Use it to list, compare or rule out, "
            "where hits may be only a part. With no argument, lists all documents and sections."
        ),
        properties={"documentId": STRING, "section": string("Its id."), "cursor": STRING},
        output=outputs.DOCUMENT_TEXT,
    ),
    Tool(
        "send_document",
        "Send a document for approval",
        operations.imports.UPLOAD_IMPORT,
        _send,
        description=(
            "Send a menu, list or handbook for the owner to approve, such as one that you read from a photo. "
            "To change many rows, read_document, edit it, and send ALL of it: a row left out is removed."
        ),
        properties={
            "name": string("For a new document."),
            "text": string("Markdown."),
            "documentId": string("For a next edition."),
        },
        required=("text",),
        output=outputs.SENT_DOCUMENT,
        effect="adds",
    ),
)
