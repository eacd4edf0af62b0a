"""Reads "valid until" dates as people and spreadsheets spell them."""

import re
from collections.abc import Iterable
from datetime import date, datetime, timedelta

from dateutil import parser

from shoplore_common.i18n import _
from shoplore_fact_memory.text.lexical import month_named

from .contents import Skip, Unreadable

_NO_END = {"", "-", "–", "—", "n/a", "none", "null", "never", "forever", "ongoing", "unbefristet"}
_YEAR_FIRST = re.compile(r"(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)(?:日|[t ].*)?")
_YEAR_LAST = re.compile(r"(?:[a-z]+\.?,? )?(\d\d?) ?([-/.]) ?(\d\d?) ?\2 ?(\d{4}|\d\d)(?:,? .*)?")
_SERIAL = re.compile(r"([2-9]\d{4})(?:[.,]\d+)?")
_SERIAL_ZERO = date(1899, 12, 30)
_MONTH_NAME = re.compile(r"[^\W\d]{3}")
# "31 de marzo de 2027" and "le 1er mars 2027".
_JOINING_WORDS = re.compile(r"\b(?:del?|le|il)\b|(?<=1)(?:er|º|°)")
_MAX_LENGTH = 48


class _Months(parser.parserinfo):
    def month(self, name: str) -> int | None:
        return super().month(name) or month_named(name)


_PARSER = parser.parser(_Months())


class DateColumn:
    """Reads one file's dates. If any is like 31/05/2027, its 01/02/2027 is known to have the day first."""

    def __init__(self, values: Iterable[object]) -> None:
        self._seen: dict[str, date] = {}
        self._day_first: set[bool] = set()
        for value in values:
            if value and (found := _YEAR_LAST.fullmatch(_spelling(value))):
                first, second = int(found[1]), int(found[3])
                if min(first, second) <= 12 < max(first, second) <= 31:
                    self._day_first.add(first > 12)

    def read(self, value: object, row: int) -> date | Skip | None:
        if isinstance(value, date):
            return value
        if value is None or (spelling := _spelling(value)) in _NO_END:
            return None
        if spelling not in self._seen:
            try:
                self._seen[spelling] = self._parse(spelling, row)
            except Unreadable:
                raise
            except (ValueError, ArithmeticError):
                return Skip(row, _("Its “valid until” is not a full date. Write it like 2027-01-31."))
        return self._seen[spelling]

    def _parse(self, spelling: str, row: int) -> date:
        if found := _YEAR_FIRST.fullmatch(spelling):
            return date(*map(int, found.groups()))
        if found := _YEAR_LAST.fullmatch(spelling):
            first, second, year = int(found[1]), int(found[3]), int(found[4])
            day_first = self._is_day_first(first, second, found[2], row)
            day, month = (first, second) if day_first else (second, first)
            return date(year + 2000 if year < 100 else year, month, day)
        if found := _SERIAL.fullmatch(spelling):
            return _SERIAL_ZERO + timedelta(days=int(found[1]))
        if _MONTH_NAME.search(spelling):
            return _with_month_name(spelling)
        return date.fromisoformat(spelling)

    def _is_day_first(self, first: int, second: int, separator: str, row: int) -> bool:
        if first == second or not (0 < first <= 12 and 0 < second <= 12):
            return first > 12
        if len(self._day_first) == 1:
            return True in self._day_first
        # The countries that write dates with dots put the day first.
        if separator == ".":
            return True
        raise Unreadable(
            _(
                "The date in row %(row)s is ambiguous: it could have the day or the month first. "
                "Write the dates like 2027-01-31, then send the file again.",
                row=str(row),
            )
        )


def _spelling(value: object) -> str:
    text = str(value).strip() if isinstance(value, str | int | float) else "?"
    return " ".join(text.casefold().split()) if len(text) <= _MAX_LENGTH else "?"


def _with_month_name(spelling: str) -> date:
    # dateutil fills a missing part from the default, so only a full date is the same under two defaults.
    spelling = _JOINING_WORDS.sub(" ", spelling)
    first, second = (
        _PARSER.parse(spelling, default=datetime.fromisoformat(default), ignoretz=True).date()
        for default in ("2000-01-01", "2004-03-03")
    )
    if first != second:
        raise ValueError("incomplete date")
    return first
