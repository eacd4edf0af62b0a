"""What the gateway asks of the log."""

from datetime import datetime
from uuid import UUID

from pydantic import TypeAdapter

from shoplore_activity_log import store
from shoplore_common.backend import Visit
from shoplore_common.contracts.activity import Activity, ListActivity, LoggedEvent
from shoplore_common.contracts.base import Done, Nothing
from shoplore_common.contracts.paging import Instant, Pager

_EVENTS = Pager[LoggedEvent, tuple[datetime, UUID]](
    TypeAdapter(tuple[Instant, UUID]), lambda event: (event.at, event.id)
)


async def list_events(visit: Visit, request: ListActivity) -> Activity:
    before = _EVENTS.start(request)
    async with visit.database.connection() as connection:
        found = await store.newest(
            connection, visit.caller.workspace.id, request.action, before, request.limit + 1
        )
    events, cursor = _EVENTS.cut(found, request)
    return Activity(events=events, next_cursor=cursor)


async def delete_workspace(visit: Visit, _request: Nothing) -> Done:
    async with visit.database.transaction() as connection:
        await store.delete_workspace(connection, visit.caller.workspace.id)
    return Done()
