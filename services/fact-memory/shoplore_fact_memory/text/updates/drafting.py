"""Sorts the rows of a business's documents into the sections of its Business page."""

from collections.abc import Iterable, Mapping, Sequence

from shoplore_fact_memory.text.lexical import PLAIN_PLACEHOLDER, Kind, fold

from . import hours
from .statements import Reading, listed, read, stem


def draft(rows: Sequence[str], language: str | None, caps: Mapping[str, int]) -> dict[str, str]:
    """The text for each dotted path that some row suits. Rows keep their order, and are never cut short."""
    by_path: dict[str, list[Reading]] = {}
    for reading in (read(row, language) for row in dict.fromkeys(rows)):
        # "[person]" would mean nothing on the page.
        if not PLAIN_PLACEHOLDER.search(reading.text) and (path := _path_for(reading)):
            by_path.setdefault(path, []).append(reading)
    texts = {path: _fit(readings, caps[path], path) for path, readings in by_path.items()}
    return {path: text for path, text in texts.items() if text}


def _path_for(row: Reading) -> str | None:
    has_price = bool(row.whole.of_kind(Kind.MONEY))
    if hours.are_opening_hours(row):
        return "place.hours"
    if not (has_price and row.is_row) and row.whole.words & set(map(stem, listed("policies", row.language))):
        return "policies"
    if has_price:
        return "offer"
    heading = "_".join(fold(row.written(row.lead_in)).strip(": ").split())
    return "what" if heading in listed("about", row.language) else None


def _fit(rows: Iterable[Reading], cap: int, path: str) -> str:
    """Rows that start with one heading stand together under it."""
    lines: list[str] = []
    last_heading = ""
    for row in rows:
        lead_in = row.written(row.lead_in).strip()
        # In "Scone: £2" and in a question, the lead-in is part of what is said.
        is_heading = lead_in.endswith(":") and (row.name is not row.lead_in or row.lead_in.says_open)
        words = row.text[row.lead_in.end :] if is_heading else row.text
        # The section's own title stands for "Opening hours" and "About us".
        heading = lead_in if is_heading and path in ("offer", "policies") else ""
        longer = [*lines, *(["", heading] if heading else [""]) * (heading != last_heading), words]
        if len("\n".join(longer).strip()) <= cap:
            lines, last_heading = longer, heading
    return "\n".join(lines).strip()
