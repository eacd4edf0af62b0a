"""The output schemas of the tools at `/mcp`."""

from shoplore_gateway.connector.schemas import BOOLEAN, INTEGER, STRING, array, integer, record, string

_NOTE = {"note": STRING}
_HINT = {"hint": string("What to do next.")}
_OMITTED = {"omitted": integer("How many items did not fit.")}
_WAITING = {"waiting": integer("How many items wait for the owner in Review.")} | _HINT
_TODAY = {"today": STRING, "timezone": STRING}
_REDACTED = {
    "redacted": {"type": "object", "description": "How many personal details of each kind were replaced."}
}

_SECTIONS = {"sections": {"type": "object", "description": "Each section's text, or for a group its fields."}}
_TOO_LONG = {"tooLongToShow": array(STRING)}
_WRITTEN = {"updatedAt": STRING, "writtenBy": {"type": "object"}}
_PAGE = _SECTIONS | {
    "empty": BOOLEAN,
    "version": INTEGER,
    "confirmed": BOOLEAN,
    "unconfirmedSections": array(STRING),
    "canEdit": BOOLEAN,
}
_OUTDATED = {
    "outdatedLines": array(
        record(dict.fromkeys(("section", "old", "new"), STRING)), "Lines that a newer fact disagrees with."
    )
}
_VERSION = record({"version": INTEGER, "changed": array(STRING)} | _WRITTEN)
_PROJECT = record({"id": STRING, "name": STRING})

_FACT_ALWAYS = dict.fromkeys(("id", "text", "source", "sourceLabel", "visibility", "date"), STRING)
_FACT_SOMETIMES = {
    "validFrom": STRING,
    "validUntil": STRING,
    "document": record({"name": STRING, "place": STRING}),
    "pending": array(record({"kind": STRING, "text": STRING}), "Disputes that the owner has not settled."),
}
_FACT = record(_FACT_ALWAYS, _FACT_SOMETIMES)
_SOURCE = dict.fromkeys(("source", "sourceLabel", "date"), STRING)
_HIT = record(dict.fromkeys(("id", "text", "visibility"), STRING), _SOURCE | _FACT_SOMETIMES)
_PASSAGE = record(dict.fromkeys(("documentId", "sectionId", "title", "text"), STRING) | {"complete": BOOLEAN})

# With `history`, the result has `versions` in place of the page.
BUSINESS_PAGE = record(
    _NOTE, _PAGE | _WRITTEN | _TOO_LONG | _OUTDATED | _WAITING | {"versions": array(_VERSION)} | _OMITTED
)
UPDATED_PAGE = record({"changed": array(STRING)} | _PAGE | _NOTE, _WRITTEN | _TOO_LONG)
PROJECTS = record({"projects": array(_PROJECT)} | _NOTE, {"more": STRING} | _OMITTED)
PROJECT_CONTEXT = record(
    {"project": _PROJECT, "confirmed": BOOLEAN} | _SECTIONS | _NOTE, {"updatedAt": STRING} | _TOO_LONG
)
CONTEXT = record(
    {"text": STRING, "complete": BOOLEAN, "factsIncluded": BOOLEAN} | _OMITTED | _TODAY | _NOTE, _WAITING
)
HITS = record(
    {"facts": array(_HIT), "unmatched": array(STRING, "Words of the query that no fact has.")}
    | {"total": integer("How many facts match."), "passages": array(_PASSAGE, "What stands around the hits.")}
    | _TODAY
    | _NOTE,
    _HINT | _OMITTED,
)
ADDED = record(
    {
        "fact": _FACT,
        "duplicate": BOOLEAN,
        "similar": array(_FACT),
        "pageLines": array(record({"section": STRING, "text": STRING})),
    }
    | _REDACTED
    | _NOTE,
    {
        "conflicts": array(_FACT),
        "replacement": string("With `replaces`: applied, or proposed to the owner."),
        "publication": string("proposed: customers get it once the owner accepts."),
        "dateChange": string("For a known fact with new dates: changed, or proposed to the owner."),
    }
    | _HINT
    | _OMITTED,
)
DOCUMENT_TEXT = record({"text": STRING} | _NOTE, {"nextCursor": STRING} | _HINT)
SENT_DOCUMENT = record(
    {"id": STRING, "status": STRING, "counts": {"type": "object"}, "warnings": array(STRING)}
    | _REDACTED
    | _HINT
    | _NOTE,
    {"documentId": STRING},
)
CONTACT = record({"contact": record(dict.fromkeys(("id", "name", "role", "visibility"), STRING))} | _HINT)
SYSTEM_READ = record({"fact": _FACT} | _REDACTED)
REVIEW_ITEM = record(
    {"id": STRING, "kind": STRING, "applied": BOOLEAN, "status": STRING} | _REDACTED, {"text": STRING}
)
