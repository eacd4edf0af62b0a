"""The checks that every format's rows go through."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date
from itertools import islice

from shoplore_common.i18n import _
from shoplore_common.text import clean
from shoplore_fact_memory.text.outline.vocabulary import keyword

from . import limits
from .contents import Row, Skip
from .dates import DateColumn
from .limits import MAX_CHARACTERS

_LIVE = {"", "current", "corrected", "active", "live", "valid", "confirmed", "approved", "aktuell", "aktiv"}
_WITHDRAWN = {"withdrawn", "deleted", "removed", "archived", "retracted", "superseded", "inactive"}


@dataclass(slots=True)
class Draft:
    """A row whose text, last day and status are still as the file has them, and so of any type."""

    row: Row
    text: object
    until: object = None
    status: object = None
    # Characters allowed over the limit, for exported text that redaction's placeholders have made longer.
    extra_length: int = 0


def usable(value: object, limit: int = MAX_CHARACTERS) -> str | None:
    """Returns the cleaned text, if `value` is text that can be stored and is within `limit`."""
    try:
        text = clean(value) if isinstance(value, str) else None
    except ValueError:
        return None
    return text if text is not None and len(text) <= limit else None


def check_drafts(drafts: Iterable[Draft | Skip], today: date) -> tuple[list[Row], list[Skip]]:
    """Sorts a file's rows into live facts and the rest."""
    entries = list(islice(drafts, limits.MAX_ROWS + 1))
    if len(entries) > limits.MAX_ROWS:
        raise limits.too_many_rows()
    dates = DateColumn(entry.until for entry in entries if isinstance(entry, Draft))
    rows: list[Row] = []
    skipped: list[Skip] = []
    for entry in entries:
        outcome = entry if isinstance(entry, Skip) else _check(entry, dates, today)
        if isinstance(outcome, Skip):
            if isinstance(entry, Draft):
                outcome = replace(
                    outcome, place_name=entry.row.place_name, place_detail=entry.row.place_detail
                )
            skipped.append(outcome)
        elif len(rows) < limits.MAX_FACTS:
            rows.append(outcome)
        else:
            raise limits.too_many_facts()
    return rows, skipped


def _check(draft: Draft, dates: DateColumn, today: date) -> Row | Skip:
    row, number = draft.row, draft.row.number
    if (status := keyword(draft.status)) not in _LIVE:
        return Skip(
            number, _("It was withdrawn.") if status in _WITHDRAWN else _("Its status is not “current”.")
        )
    given = draft.text if isinstance(draft.text, str) else ""
    try:
        text = clean(given)
    except ValueError:
        return Skip(
            number,
            _("It holds a character that cannot be stored.").for_programs(
                "It holds a character that cannot be stored (NUL or half a surrogate pair)."
            ),
        )
    if len(text) != len(given):
        row = replace(
            row,
            key_end=_moved(row.key_end, given),
            bare_start=_moved(row.bare_start, given),
            cells=tuple(
                cell._replace(start=_moved(cell.start, given), end=_moved(cell.end, given))
                for cell in row.cells
            ),
        )
    if not row.origin:
        # Text copied from a web page is full of no-break spaces. Our own export comes back as it was.
        text = text.replace("\xa0", " ")
    if not text:
        return Skip(number, _("It has no text."))
    if len(text) > MAX_CHARACTERS + draft.extra_length:
        return Skip(
            number, _("It is over %(limit)s characters. Split it into shorter facts.", limit=MAX_CHARACTERS)
        )
    until = dates.read(draft.until, number)
    if isinstance(until, Skip):
        return until
    if until and until < today:
        return Skip(number, _("It has expired."))
    return replace(row, text=text, valid_until=until)


def _moved(offset: int, text: str) -> int:
    """Returns where an offset lands once `clean` has removed characters from the text."""
    return min(len(clean(text[:offset] + ".")) - 1, len(clean(text)))
