"""Where a row stands in its file: a sheet's name or a heading, then our own words, as in "Drinks, row 4".

Facts and exports of every release hold a place in that English form, so it is a storage format. Only this
module writes and reads it, and `marked` gives it in a form that a page can translate.
"""

import re
from collections.abc import Callable
from typing import Literal

from shoplore_common.i18n import _, join

Unit = Literal["row", "line", "page", "paragraph", "slide", "event"]

_UNITS: dict[str, Callable[[str], str]] = {
    "row": lambda number: _("row %(number)s", number=number),
    "line": lambda number: _("line %(number)s", number=number),
    "page": lambda number: _("page %(number)s", number=number),
    "paragraph": lambda number: _("paragraph %(number)s", number=number),
    "slide": lambda number: _("slide %(number)s", number=number),
    # Translators: an entry of a calendar file.
    "event": lambda number: _("event %(number)s", number=number),
}
_DETAIL = re.compile(
    rf"(?:^|, )(?P<detail>(?:table (?P<table>\d+), )?(?P<unit>{'|'.join(_UNITS)}) (?P<number>\d+))$"
)


def numbered(unit: Unit, number: int, *, table: int | None = None) -> str:
    return f"{unit} {number}" if table is None else f"table {table}, {unit} {number}"


def split(place: str) -> tuple[str, str]:
    """Returns the file's words and ours. Either may be empty."""
    found = _DETAIL.search(place)
    return (place[: found.start()], found["detail"]) if found else (place, "")


def marked(place: str) -> str:
    """Returns the same text, with our words in it marked for translation."""
    if not (found := _DETAIL.search(place)):
        return place
    table = _("table %(number)s", number=found["table"]) if found["table"] else ""
    return join(place[: found.start()], table, _UNITS[found["unit"]](found["number"]), separator=", ")
