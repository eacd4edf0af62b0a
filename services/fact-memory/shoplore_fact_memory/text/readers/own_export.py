"""Reads Shoplore's own export: its facts, documents, sections, interview, brief, keep list and contacts."""

from collections.abc import Iterator, Mapping
from datetime import UTC, date, datetime, timedelta
from statistics import mode
from typing import Any, get_args
from uuid import NAMESPACE_URL, UUID, uuid5

from shoplore_common import places
from shoplore_common.contracts.facts import DOCUMENT_CAP, FACT_CAP
from shoplore_common.contracts.imports import EXPORT_VERSION, LineState
from shoplore_common.contracts.sources import KEEP_TERM_CAP, QUESTION_CAP
from shoplore_common.i18n import _
from shoplore_common.identity import VISIBILITIES
from shoplore_fact_memory.text.lexical import PLACEHOLDER

from . import limits
from .contents import Contents, ExportedDocument, InterviewAnswer, Placement, Row, Unreadable
from .drafts import Draft, check_drafts, usable

_SOURCES = ("interview", "brief", "checkin", "system", "owner", "intern", "member", "assistant", "import")
_MAX_ID_LENGTH = 200
_MAX_SECTION_LENGTH = 4_000
_MAX_TITLE_LENGTH = 400
_MAX_DEPTH = 20
_STATES: dict[str, LineState] = {state: state for state in get_args(LineState)}


def read(document: Mapping[str, object], today: date) -> Contents:
    version, facts = document.get("version"), document.get("facts")
    if isinstance(version, int) and version > EXPORT_VERSION:
        raise Unreadable(
            _("This export is from a newer version of Shoplore. Update this one, then import it.")
        )
    if version not in (1, EXPORT_VERSION) or not isinstance(facts, list):
        raise Unreadable(_("This export lacks its version or its list of facts. Export it again."))

    business = _identifier(_object(document.get("business")).get("id"))
    drafts = (_draft(number, _object(fact), business, today) for number, fact in enumerate(facts, 1))
    rows, skipped = check_drafts(drafts, today)

    given_sections = _object(document.get("sections"))
    sections = {
        name: section
        for name, value in given_sections.items()
        if usable(name) and (section := _section(value)) is not None
    }
    given_terms = _list(document.get("keep"))
    keep = [term for value in given_terms if (term := usable(value, KEEP_TERM_CAP))]
    warnings: list[str] = []
    if len(sections) < len(given_sections):
        warnings.append(_("A section of the Business page could not be read, and is left out."))
    if len(keep) < len(given_terms):
        warnings.append(_("A term of the keep list could not be read, and is left out."))
    given_answers = _list(_object(document.get("interview")).get("answers"))
    answers = [answer for value in given_answers if (answer := _answer(_object(value)))]
    if len(answers) < len(given_answers):
        warnings.append(_("An answer of the interview could not be read, and is left out."))
    brief = _object(document.get("brief"))
    brief_text = _saved_text(brief.get("text") or "", DOCUMENT_CAP)
    if brief_text is None:
        warnings.append(_("The brief could not be read, and is left out."))
    corrections = (_object(line) for line in _list(brief.get("correctedLines")))
    given_documents = _list(document.get("documents")) if version != 1 else _documents_of(facts)
    fact_rows = {_identifier(_object(facts[row.number - 1]).get("id")): row for row in rows}
    documents = [(found, _object(each)) for each in given_documents if (found := _document(_object(each)))]
    lines = [line for found, given in documents for line in _lines(found, given, fact_rows)]
    if len(lines) > limits.MAX_ROWS:
        raise limits.too_many_rows()
    return Contents(
        "shoplore",
        rows,
        skipped,
        warnings,
        origin=business,
        sections=sections,
        keep=keep,
        interview=answers,
        brief=brief_text or "",
        brief_visibility=_visibility(brief),
        brief_corrections=[
            (text, now)
            for line in corrections
            if (text := usable(line.get("text"), DOCUMENT_CAP))
            and (now := usable(line.get("now"), DOCUMENT_CAP))
        ],
        documents=list({found.id: found for found, _rows in documents}.values()),
        lines=lines,
        contacts=[contact for contact in _list(document.get("contacts")) if isinstance(contact, dict)],
    )


def _documents_of(facts: list[object]) -> list[object]:
    """A version 1 export lists no documents, but each of their facts names its document and its place."""
    documents: dict[str | None, dict[str, Any]] = {}
    for fact in map(_object, facts):
        if (given := _object(fact.get("document"))) and not fact.get("withdrawnAt"):
            document = documents.setdefault(_identifier(given.get("id")), {**given, "rows": []})
            title, _detail = _place(given.get("place"))
            row = {"factId": fact.get("id"), "section": [title] if title else [], "place": given.get("place")}
            document["rows"].append(row | {"visibility": _visibility(fact) or "team"})
    for document in documents.values():
        # Most rows have their document's visibility. The others have one of their own.
        document["visibility"] = mode(row["visibility"] for row in document["rows"])
    return list(documents.values())


def _document(given: Mapping[str, object]) -> ExportedDocument | None:
    id_, name = _identifier(given.get("id")), usable(given.get("name"), _MAX_TITLE_LENGTH)
    if not (id_ and name):
        return None
    try:
        id_ = str(UUID(id_))
    except ValueError:
        id_ = str(uuid5(NAMESPACE_URL, ascii(id_)))
    sections = map(_object, _list(given.get("sections")))
    chosen = ((_titles(each.get("titles")), _visibility(each, "ownVisibility")) for each in sections)
    return ExportedDocument(id_, name, _visibility(given), tuple((path, own) for path, own in chosen if own))


def _lines(
    document: ExportedDocument, given: Mapping[str, object], fact_rows: Mapping[str | None, Row]
) -> Iterator[Row]:
    for line in map(_object, _list(given.get("rows"))):
        fact = fact_rows.get(_identifier(line.get("factId")))
        if not (text := _saved_text(line.get("text"), DOCUMENT_CAP) or (fact and fact.text)):
            continue
        state = _STATES.get(str(line.get("state")), "current")
        name, detail = _place(line.get("place"))
        others = (fact_rows.get(_identifier(each)) for each in _list(line.get("otherFactIds")))
        stand_ins = tuple(other.number for other in others if other)
        yield Row(
            0,
            text,
            valid_until=_date(line.get("validUntil")) if "text" in line or not fact else fact.valid_until,
            origin=fact.origin if fact else None,
            id=fact.id if fact else None,
            key_end=_length_of_start(line.get("key"), text),
            bare_start=_length_of_start(line.get("headings"), text),
            place_name=name,
            place_detail=detail,
            visibility=_visibility(line, "ownVisibility"),
            section=_titles(line.get("section")),
            is_note=line.get("isNote") is True,
            placement=Placement(document.id, line.get("made") is not False, state, stand_ins),
        )


def _titles(value: object) -> tuple[str, ...]:
    return tuple(filter(None, (usable(title, _MAX_TITLE_LENGTH) for title in _list(value)[:_MAX_DEPTH])))


def _place(value: object) -> tuple[str, str]:
    return places.split(usable(value, _MAX_TITLE_LENGTH) or "")


def _length_of_start(start: object, text: str) -> int:
    return len(start) if isinstance(start, str) and text.startswith(start) else 0


def _answer(answer: Mapping[str, object]) -> InterviewAnswer | None:
    key = _identifier(answer.get("key"))
    question = _saved_text(answer.get("question") or "", QUESTION_CAP)
    text = _saved_text(answer.get("text") or "", FACT_CAP)
    if not key or question is None or text is None:
        return None
    return InterviewAnswer(key, question, text, _visibility(answer))


def _saved_text(value: object, limit: int) -> str | None:
    return usable(value, limit + _placeholder_length(value))


def _visibility(fields: Mapping[str, object], name: str = "visibility") -> str | None:
    """Reads `visibility`. An unknown value gives the narrowest, so that damage never widens an audience."""
    given = fields.get(name)
    return None if given is None else next((known for known in VISIBILITIES if known == given), "owners")


def _draft(number: int, fact: Mapping[str, object], business: str | None, today: date) -> Draft:
    first_origin = _object(fact.get("origin"))
    origin, fact_id = _identifier(first_origin.get("business")), _identifier(first_origin.get("id"))
    if not (origin and fact_id):
        origin, fact_id = business, _identifier(fact.get("id"))
    if not (origin and fact_id):
        origin = fact_id = None
    row = Row(
        number,
        "",
        origin=origin,
        id=fact_id,
        source=next((source for source in _SOURCES if source == fact.get("source")), None),
        created_at=_past_moment(fact.get("createdAt"), today),
        visibility=_visibility(fact),
        valid_from=_date(fact.get("validFrom")),
    )
    return Draft(row, fact.get("text"), fact.get("validUntil"), fact.get("status"), _extra_length(fact))


def _extra_length(fact: Mapping[str, object]) -> int:
    """Returns how much longer than typed a saved fact may be, by its placeholders and
    any interview question.
    """
    question = QUESTION_CAP + len(": ") if fact.get("source") == "interview" else 0
    return question + _placeholder_length(fact.get("text"))


def _placeholder_length(text: object) -> int:
    """Adds up a text's placeholders, each of which may be longer than what it replaced."""
    return sum(map(len, PLACEHOLDER.findall(text[:DOCUMENT_CAP]))) if isinstance(text, str) else 0


def _date(value: object) -> date | None:
    try:
        return date.fromisoformat(value) if isinstance(value, str) else None
    except ValueError:
        return None


def _list(value: object) -> list[object]:
    return value if isinstance(value, list) else []


def _object(value: object) -> Mapping[str, object]:
    return value if isinstance(value, dict) else {}


def _identifier(value: object) -> str | None:
    return usable(str(value) if isinstance(value, int) else value, _MAX_ID_LENGTH) or None


def _past_moment(value: object, today: date) -> datetime | None:
    """Reads a time. One in the future is dropped, because it would keep its fact the newest for ever."""
    if not isinstance(value, str):
        return None
    try:
        moment = datetime.fromisoformat(value)
        moment = moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)
    except (ValueError, OverflowError):
        return None
    # `today` is the workspace's, which can be a day behind UTC.
    return moment if moment.date() - today <= timedelta(days=1) else None


def _section(value: object) -> str | dict[str, str] | None:
    if not isinstance(value, dict):
        return _section_text(value)
    fields = {
        name: text
        for name, part in value.items()
        if usable(name) and (text := _section_text(part)) is not None
    }
    return fields if len(fields) == len(value) else None


def _section_text(value: object) -> str | None:
    return "" if value is None else usable(value, _MAX_SECTION_LENGTH)
