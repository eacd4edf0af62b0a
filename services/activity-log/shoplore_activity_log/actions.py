"""Listing a workspace's events, and deleting them when they are old or the workspace is deleted."""

from datetime import timedelta

from shoplore_activity_log import store, webhook_store
from shoplore_common import idempotency, restoring
from shoplore_common.backend import RequestScope
from shoplore_common.contracts.activity import Activity, ListActivity
from shoplore_common.contracts.base import Done, Nothing
from shoplore_common.contracts.paging import by_time_and_id
from shoplore_common.database import Connection
from shoplore_common.service import Service

_EVENTS = by_time_and_id("at")
_RETENTION_BATCH = 5000
_RETENTION_INTERVAL = 3600


async def list_events(scope: RequestScope, request: ListActivity) -> Activity:
    before = _EVENTS.start(request)
    async with scope.database.connection() as connection:
        found = await store.list_events(
            connection, scope.caller.workspace.id, request.action, before, request.limit + 1
        )
    events, cursor = _EVENTS.cut(found, request)
    return Activity(events=events, next_cursor=cursor)


async def delete_workspace(scope: RequestScope, _request: Nothing) -> Done:
    async with scope.database.transaction() as connection:
        await store.delete_workspace(connection, scope.caller.workspace.id)
        await idempotency.delete_workspace(connection, scope.caller.workspace.id)
    return Done()


def schedule_retention(service: Service, retention: timedelta) -> None:
    """Deletes old events at start-up and then hourly, in batches so that no statement is long."""

    async def delete_batch() -> bool:
        async with service.database.connection() as connection:
            return await store.delete_older_than(connection, retention, _RETENTION_BATCH) == _RETENTION_BATCH

    service.repeat("events.expire", delete_batch, pause=_RETENTION_INTERVAL)


async def after_restore(service: Service, replaced: Connection | None) -> None:
    """Deletes and pauses again the webhooks that have been since the backup."""
    if replaced:
        async with service.database.transaction() as connection:
            await restoring.copy_marks(replaced, connection)
            for id_ in await restoring.marked(connection, "webhooks"):
                await webhook_store.delete(connection, id_)
            await webhook_store.pause_as_in(replaced, connection)
