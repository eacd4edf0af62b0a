"""Managing webhooks, and lending their deliveries to the gateway, which sends them.

Every change holds the workspace's lock, as saving an event does. So an event is queued for exactly the
webhooks that exist when it is saved.
"""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from datetime import UTC, datetime, timedelta
from http import HTTPStatus
from uuid import UUID, uuid4

from shoplore_activity_log import store, webhook_store
from shoplore_common import streams
from shoplore_common.backend import RequestScope
from shoplore_common.contracts import webhooks as contract
from shoplore_common.contracts.activity import Action, Detail, Event
from shoplore_common.contracts.base import By, ById, Done
from shoplore_common.contracts.paging import NEWEST_FIRST, Paged
from shoplore_common.database import Connection
from shoplore_common.errors import Refusal
from shoplore_common.i18n import _
from shoplore_common.service import Service

# The pause after each failed attempt: about three days in all.
RETRY_PAUSES = [
    *(timedelta(seconds=seconds) for seconds in (2, 10, 30)),
    *(timedelta(minutes=minutes) for minutes in (2, 10, 30)),
    *(timedelta(hours=hours) for hours in (2, 5, 10, 14, 20, 24)),
]
# After this, a delivery whose sender was killed is lent again.
_LEASE = timedelta(seconds=2 * contract.SEND_TIMEOUT)
# Keeps a long queue for a receiver that refuses at once from becoming a busy loop.
_PAUSE_AFTER_FAILURE = timedelta(seconds=1)
_KEEP_DELIVERIES = timedelta(days=30)
_DELETE_BATCH = 5000


async def create(scope: RequestScope, request: contract.CreateWebhook) -> contract.Webhook:
    workspace, id_ = scope.caller.workspace.id, uuid4()
    async with _workspace_transaction(scope) as connection:
        if len(await webhook_store.list_all(connection, workspace)) >= contract.MAX_WEBHOOKS:
            raise Refusal(
                "conflict",
                _("A business can have %(limit)s webhooks. Delete one.", limit=contract.MAX_WEBHOOKS),
            )
        event = await _record(connection, scope, "webhook.create", id_)
        return await webhook_store.create(connection, request, event)


async def list_webhooks(scope: RequestScope, request: Paged) -> contract.Webhooks:
    before = NEWEST_FIRST.start(request)
    async with scope.database.connection() as connection:
        found = await webhook_store.list_all(connection, scope.caller.workspace.id)
    rest = [each for each in found if not before or (each.created_at, each.id) < before]
    webhooks, cursor = NEWEST_FIRST.cut(rest, request)
    return contract.Webhooks(webhooks=webhooks, next_cursor=cursor)


async def read(scope: RequestScope, request: ById) -> contract.Webhook:
    async with scope.database.connection() as connection:
        return await _get(connection, scope, request.id)


async def update(scope: RequestScope, request: contract.WebhookChange) -> contract.Webhook:
    async with _workspace_transaction(scope) as connection:
        before = await _get(connection, scope, request.id)
        after = before.model_copy(update={"url": request.url or before.url})
        if "actions" in request.model_fields_set:
            after.actions = request.actions
        if request.enabled and before.off_reason == "secret_lost":
            raise Refusal(
                "conflict", _("This webhook's secret was lost in a restore. Add it again, and delete this.")
            )
        if request.enabled not in (None, before.enabled):
            after.enabled, after.off_reason = (True, None) if request.enabled else (False, "paused")
        if after.url != before.url or (request.enabled and not before.made_by):
            after.made_by = By.of(scope.caller.actor)
        if after != before:
            await webhook_store.save(connection, after)
        if request.enabled or after.url != before.url:
            await webhook_store.retry_undelivered(connection, after.id)
        if after != before:
            await _record(connection, scope, "webhook.update", after.id)
    return after


async def delete(scope: RequestScope, request: ById) -> Done:
    async with _workspace_transaction(scope) as connection:
        await _get(connection, scope, request.id)
        await webhook_store.delete(connection, request.id)
        await _record(connection, scope, "webhook.delete", request.id)
    return Done()


async def send_test(scope: RequestScope, request: ById) -> Done:
    async with _workspace_transaction(scope) as connection:
        if not (await _get(connection, scope, request.id)).enabled:
            raise Refusal("conflict", _("That webhook is off. Switch it on first."))
        await _record(connection, scope, "webhook.test", request.id)
    return Done()


async def list_deliveries(
    scope: RequestScope, request: contract.ListDeliveries
) -> contract.WebhookDeliveries:
    before = NEWEST_FIRST.start(request)
    async with scope.database.connection() as connection:
        await _get(connection, scope, request.id)
        found = await webhook_store.list_deliveries(connection, request.id, before, request.limit + 1)
    deliveries, cursor = NEWEST_FIRST.cut(found, request)
    return contract.WebhookDeliveries(deliveries=deliveries, next_cursor=cursor)


async def claim(scope: RequestScope, request: contract.Claim) -> contract.Claimed:
    async with scope.database.connection() as connection:
        return contract.Claimed(deliveries=await webhook_store.claim(connection, request.limit, _LEASE))


async def report(scope: RequestScope, result: contract.AttemptResult) -> Done:
    """Saves an attempt's result, and switches off a webhook that is gone or keeps failing."""
    workspace, delivered = scope.caller.workspace.id, result.failure is None
    pause = timedelta() if delivered else _PAUSE_AFTER_FAILURE
    async with _workspace_transaction(scope) as connection:
        await webhook_store.release(connection, result.webhook, delivered=delivered, pause=pause)
        keeps_failing = await webhook_store.record_attempt(connection, workspace, result, RETRY_PAUSES)
        gone = result.response_status == HTTPStatus.GONE
        if (gone or keeps_failing) and await webhook_store.switch_off(
            connection, result.webhook, "gone" if gone else "failing"
        ):
            await _record(connection, scope, "webhook.switch_off", result.webhook)
    return Done()


async def switch_off_after(connection: Connection, event: Event) -> list[Event]:
    """Switches off the webhooks that a new event ends, and logs each. Hold the workspace's lock."""
    cause: Detail
    if event.pause_webhooks_except is not None:
        ended = await webhook_store.pause_made_by(connection, event)
        cause = "member_left" if event.action == "member.remove" else "role_changed"
    elif (event.action, event.detail) == ("workspace.restore", "secrets_lost"):
        ended = await webhook_store.forget_secrets(connection, event.workspace, event.at)
        cause = "secrets_lost"
    else:
        return []
    switch_off = event.model_copy(update={"action": "webhook.switch_off", "detail": cause})
    events = [switch_off.model_copy(update={"id": uuid4(), "target_id": id_}) for id_ in ended]
    return await store.add(connection, events)


async def wake_senders(service: Service) -> None:
    """Tells a gateway that there is something to claim. A lost hint is sent again within a second."""
    with suppress(*streams.REDIS_OUTAGES):
        await streams.webhook_hints(service.redis, service.settings).add([{b"due": b""}])


def schedule(service: Service) -> None:
    async def announce_due() -> None:
        async with service.database.connection() as connection:
            ready = await webhook_store.any_ready(connection)
        if ready:
            await wake_senders(service)

    async def delete_old() -> bool:
        async with service.database.connection() as connection:
            deleted = await webhook_store.delete_old_deliveries(connection, _KEEP_DELIVERIES, _DELETE_BATCH)
        return deleted == _DELETE_BATCH

    async def count_pending() -> int:
        async with service.database.connection() as connection:
            return await webhook_store.count_pending(connection)

    service.repeat("webhooks.announce", announce_due, pause=1)
    service.repeat("webhooks.expire", delete_old, pause=3600)
    service.metrics.gauge("webhooks_pending", "Deliveries that no receiver has accepted yet.", count_pending)


@asynccontextmanager
async def _workspace_transaction(scope: RequestScope) -> AsyncIterator[Connection]:
    async with scope.database.transaction() as connection:
        if not await store.lock_existing(connection, [scope.caller.workspace.id]):
            raise Refusal.not_found("workspace")
        yield connection


async def _get(connection: Connection, scope: RequestScope, id_: UUID) -> contract.Webhook:
    if not (webhook := await webhook_store.find(connection, scope.caller.workspace.id, id_)):
        raise Refusal.not_found("webhook", _("That webhook has been deleted."))
    return webhook


async def _record(connection: Connection, scope: RequestScope, action: Action, webhook: UUID) -> Event:
    """Logs an event of this service's own, which needs no outbox."""
    caller = scope.caller
    event = Event(
        id=uuid4(),
        workspace=caller.workspace.id,
        action=action,
        at=datetime.now(UTC),
        actor=By.of(caller.actor),
        target_id=webhook,
    )
    await webhook_store.enqueue(connection, await store.add(connection, [event]))
    return event
