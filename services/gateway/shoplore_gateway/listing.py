"""One page of a workspace's members, invites, projects or credentials, newest first."""

from datetime import datetime
from typing import TypeVar
from uuid import UUID

from pydantic import TypeAdapter

from shoplore_common.contracts.base import Reply
from shoplore_common.contracts.paging import Instant, Paged, Pager
from shoplore_common.database import Connection


class Listed(Reply):
    id: UUID
    created_at: datetime


Item = TypeVar("Item", bound=Listed)

_POSITION = TypeAdapter(tuple[Instant, UUID])


async def page(
    connection: Connection, kind: type[Item], request: Paged, query: str, *arguments: object
) -> tuple[list[Item], str | None]:
    """`query` selects columns that are named like the fields of `kind`."""
    pager = Pager[Item, tuple[datetime, UUID]](_POSITION, lambda item: (item.created_at, item.id))
    at, id_, most = (f"${len(arguments) + n}" for n in (1, 2, 3))
    rows = await connection.fetch(
        f"""
        SELECT * FROM ({query}) AS listed
        WHERE {at}::timestamptz IS NULL OR (created_at, id) < ({at}, {id_})
        ORDER BY created_at DESC, id DESC LIMIT {most}
        """,
        *(*arguments, *(pager.start(request) or (None, None)), request.limit + 1),
    )
    return pager.cut([kind.model_validate(dict(row)) for row in rows], request)
