"""Sorts the rows of a business's documents into the sections of its Business page."""

import re
from collections.abc import Iterable, Mapping, Sequence

from shoplore_fact_memory.text.lexical import PLAIN_PLACEHOLDER, Kind, fold

from . import hours
from .statements import Reading, listed, read, stem

# "Cortado 4.75", "Pizza 9,-" and "Ramen: 290. With egg", but not "Since: 1998" or "Room 12".
_ITEM_AND_NUMBER = re.compile(
    r"(?:[^\W\d]|[)*])"
    r"(?::? (?P<decimal>\d{1,4}[.,](?:\d\d?|[-–]))|: (?P<whole>(?!19\d\d|20\d\d)[1-9]\d{0,3}))"
    r"(?:\.?$|\. | / \d)"
)
_MAY_BE_A_TIME = re.compile(r"(?:0?[6-9]|1\d|2[0-3])\.(?:00|15|30|45)")
_FEWEST_DECIMAL_PRICES = 2
# A home page's "Years: 12" and "Happy clients: 300" come in fours.
_FEWEST_WHOLE_PRICES = 5


def draft(rows: Sequence[str], language: str | None, caps: Mapping[str, int]) -> dict[str, str]:
    """The text for each dotted path that some row suits. Rows keep their order, and are never cut short."""
    by_path: dict[str, list[Reading]] = {}
    readings = [read(row, language) for row in dict.fromkeys(rows)]
    unsigned = _priced_without_sign(readings)
    for reading in readings:
        # "[person]" would mean nothing on the page.
        if not PLAIN_PLACEHOLDER.search(reading.text) and (path := _path_for(reading, reading in unsigned)):
            by_path.setdefault(path, []).append(reading)
    texts = {path: _fit(readings, caps[path], path) for path, readings in by_path.items()}
    return {path: text for path, text in texts.items() if text}


def _priced_without_sign(rows: Sequence[Reading]) -> set[Reading]:
    """The rows of a menu that leaves its currency out. A single "Seats: 40" is no price, but a list is."""
    prices = {
        row: found["decimal"] or found["whole"]
        for row in rows
        if (found := _ITEM_AND_NUMBER.search(row.text)) and not row.whole.of_kind(Kind.MONEY)
        if not row.whole.of_kind(Kind.WEEKDAY)
    }
    decimal = {row for row, price in prices.items() if not price.isdigit()}
    is_timetable = all(_MAY_BE_A_TIME.fullmatch(prices[row]) for row in decimal)
    is_menu = len(decimal) >= _FEWEST_DECIMAL_PRICES and not is_timetable
    whole = prices.keys() - decimal
    with_sign = sum(bool(row.whole.of_kind(Kind.MONEY)) for row in rows)
    has_whole_prices = is_menu or len(whole) >= max(_FEWEST_WHOLE_PRICES, with_sign)
    return (decimal if is_menu else set()) | (whole if has_whole_prices else set())


def _path_for(row: Reading, has_unsigned_price: bool) -> str | None:
    has_price = has_unsigned_price or bool(row.whole.of_kind(Kind.MONEY))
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
