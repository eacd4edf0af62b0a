"""Lists are read a page at a time, from a position that new rows do not shift."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from operator import attrgetter
from typing import Annotated, Any, Generic, TypeVar
from uuid import UUID

from pydantic import AwareDatetime, Field, TypeAdapter

from shoplore_common.contracts.base import Reply, Request
from shoplore_common.errors import Refusal
from shoplore_common.i18n import _

Row = TypeVar("Row")
Position = TypeVar("Position")
Serial = Annotated[int, Field(ge=0, lt=2**63)]
Instant = Annotated[
    AwareDatetime, Field(gt=datetime(2, 1, 1, tzinfo=UTC), lt=datetime(9000, 1, 1, tzinfo=UTC))
]


class Paged(Request):
    limit: int = Field(50, ge=1, le=200)
    cursor: str | None = Field(None, max_length=200)
    """The `nextCursor` of the page before."""


class Page(Reply):
    next_cursor: str | None


class Pager(Generic[Position]):
    """Pages rows by their sort key. A store fetches `limit + 1` rows past `start`; `cut` does the rest."""

    def __init__(self, shape: TypeAdapter[Position], position: Callable[[Any], Position]) -> None:
        self._shape = shape
        self._position = position

    def start(self, request: Paged) -> Position | None:
        if not request.cursor:
            return None
        try:
            return self._shape.validate_json(urlsafe_b64decode(request.cursor + "=="))
        except ValueError:
            raise Refusal.of_field(
                "cursor",
                _("This page is out of date. Open it again.").for_programs(
                    "Pass the `nextCursor` of the page before, unchanged."
                ),
            ) from None

    def cut(self, rows: Sequence[Row], request: Paged) -> tuple[list[Row], str | None]:
        """The page, and the cursor of the next one if there is more."""
        page = list(rows[: request.limit])
        if len(page) == len(rows):
            return page, None
        return page, self.cursor(page[-1])

    def cursor(self, row: object) -> str:
        return urlsafe_b64encode(self._shape.dump_json(self._position(row))).decode().rstrip("=")


def by_time_and_id(time_field: str) -> Pager[tuple[datetime, UUID]]:
    return Pager(TypeAdapter(tuple[Instant, UUID]), attrgetter(time_field, "id"))


NEWEST_FIRST = by_time_and_id("created_at")
