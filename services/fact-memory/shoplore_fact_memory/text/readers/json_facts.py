"""Parses JSON and JSON Lines, tells which tool wrote them, and reads other tools' lists of facts."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date
from itertools import islice

from shoplore_common.i18n import _
from shoplore_fact_memory.text import records
from shoplore_fact_memory.text.outline.vocabulary import is_a, keyword

from . import limits, mcp_graph
from .contents import Contents, NotFacts, Row, Skip, Unreadable
from .drafts import Draft, check_drafts, usable
from .limits import MAX_ROWS

# Decided by the opening alone, so that damaged JSON is an error while "[person] opens up" is text.
_OPENING = re.compile(
    r"""\s*+ (?: //.*+\s*+ )*+
    (?: \{ \s*+ (?: ["'}] | // | \w++\s*+: | \Z )
      | \[ (?! "[^"\n]*+"\]\( ) [\s\[]*+
        (?: [{"] | (?: -?[\d.]++ | null | true | false )? (?: \s*+, | [\s\]]*+ (?: ,\s*+\[ | \Z ) ) ) )""",
    re.VERBOSE,
)
_SPACE = re.compile(r"\s*")
# Parsed JSON takes some 70 bytes for each value, however short. The export of a full memory has a third as
# many.
_MAX_VALUES = 8_000_000
_MAX_NOTES = 20
_SAMPLE = 4_000
_LISTS = ("facts", "results", "memories", "items", "data")
_TEXT_FIELDS = ("fact", "text", "facts", "facttext", "memory", "fakt", "fakten", "content")
# The page sizes of mem0's listings. A file of exactly that many was probably cut off.
_MEM0_PAGES = {20, 100, 1_000}


def is_json(text: str) -> bool:
    return _OPENING.match(text) is not None


def read(text: str, today: date) -> Contents:
    try:
        return _read(text, today)
    except NotFacts:
        if records.judge_text(text[:_SAMPLE]) == "records":
            raise Unreadable(records.RECORDS_ADVICE, "looks_like_records") from None
        raise


def _read(text: str, today: date) -> Contents:
    if sum(map(text.count, ",{[")) > _MAX_VALUES:
        raise limits.too_many_rows()
    values = list(islice(_values(text), MAX_ROWS + 1))
    if len(values) > MAX_ROWS:
        raise limits.too_many_rows()
    document = values[0][1]
    if len(values) > 1:
        return _read_list(values, today)
    if isinstance(document, dict):
        return _with_notes(_read_object(document, values[0][0], today), document.get("notes"))
    return _read_list(_numbered(document), today)


def _values(text: str) -> Iterator[tuple[int, object]]:
    """Yields each top-level value, with the line on which it starts."""
    # The C parser holds the GIL until it calls back into Python. The hook lets other threads run.
    decoder = json.JSONDecoder(strict=False, object_hook=lambda fields: fields)
    line, start, end = 1, 0, 0
    while (space := _SPACE.match(text, end)) and space.end() < len(text):
        line += text.count("\n", start, space.end())
        start = space.end()
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise Unreadable(
                _(
                    "The JSON is cut off or damaged at line %(line)s, column %(column)s. "
                    "Export it again, and send the whole file.",
                    line=str(error.lineno),
                    column=str(error.colno),
                )
            ) from None
        except RecursionError:
            raise Unreadable(_("The JSON is nested too deeply. Send a flat list of facts.")) from None
        except ValueError:
            raise Unreadable(_("The JSON holds a number too long to read. Put it in quotes.")) from None
        yield line, value


def _numbered(items: object) -> list[tuple[int, object]]:
    if not isinstance(items, list):
        return []
    if len(items) > MAX_ROWS:
        raise limits.too_many_rows()
    return list(enumerate(items, 1))


def _read_object(document: dict[str, object], line: int, today: date) -> Contents:
    if document.get("format") == "shoplore-memory":
        from . import (
            own_export,  # It needs pydantic, which would slow the child process for every other file.
        )

        return own_export.read(document, today)
    if isinstance(entities := document.get("entities"), list) and "relations" in document:
        relations = document["relations"]
        return mcp_graph.read(
            _numbered(entities + relations if isinstance(relations, list) else entities), today
        )
    fields = _fields(document)
    lists = [items for name in _LISTS if isinstance(items := fields.get(name), list)]
    if not lists:
        return _read_list([(line, document)], today)
    contents = _read_list(_numbered(next(filter(None, lists), None)), today)
    if contents.format == "mem0" and document.get("next"):
        return replace(contents, warnings=[_("This is one page of mem0's list. Import its other pages too.")])
    return contents


def _read_list(items: Sequence[tuple[int, object]], today: date) -> Contents:
    if any(mcp_graph.is_record(item) for _number, item in items):
        return mcp_graph.read(items, today)
    drafts = [_draft(number, item) for number, item in items]
    if drafts and not any(isinstance(draft, Skip) or isinstance(draft.text, str) for draft in drafts):
        raise NotFacts(
            _(
                "This JSON is not in a shape that can be imported. "
                'List the facts like {"facts": [{"text": "We open at 9."}]}.'
            )
        )
    rows, skipped = check_drafts(drafts, today)
    if not any(isinstance(item, dict) and "memory" in item for _number, item in items):
        return Contents("json", rows, skipped)
    warnings: list[str] = []
    if len(items) in _MEM0_PAGES:
        warnings.append(
            _(
                "The file has exactly %(number)s memories, which is where mem0 often cuts its list off. "
                "If there should be more, export again with a higher limit.",
                number=len(items),
            )
        )
    return Contents("mem0", rows, skipped, warnings)


def _draft(number: int, item: object) -> Draft | Skip:
    row = Row(number, "")
    if not isinstance(item, dict):
        return Draft(row, item)
    fields = _fields(item)
    # Hosted mem0 goes on listing a memory after a newer one has replaced it.
    if fields.get("replacedby"):
        return Skip(number, _("It was replaced by a newer memory."))
    until = next((value for name, value in fields.items() if is_a("until_columns", name)), None)
    return Draft(row, _first(fields, _TEXT_FIELDS), until, fields.get("status"))


def _fields(item: dict[str, object]) -> dict[str, object]:
    return {keyword(name): value for name, value in item.items() if value is not None}


def _first(fields: Mapping[str, object], names: Sequence[str]) -> object:
    return next((fields[name] for name in names if name in fields), None)


def _with_notes(contents: Contents, notes: object) -> Contents:
    given = [note for note in (notes if isinstance(notes, list) else [notes]) if note]
    shown = [text for note in given[:_MAX_NOTES] if (text := usable(note))]
    unshown: list[str] = [_("The file has notes that cannot be shown here. Open it to read them.")]
    return replace(
        contents, notes=shown, warnings=contents.warnings + (unshown if len(shown) < len(given) else [])
    )
