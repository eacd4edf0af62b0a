"""How an event reaches the activity log exactly once.

It is saved in the change's own transaction and sent to the stream again and again, until the log's receipt
deletes it. The log ignores an id that it has. So Redis may be down or emptied at any moment.
"""

from collections.abc import Sequence
from datetime import UTC, datetime
from uuid import UUID, uuid4

from shoplore_common import streams
from shoplore_common.contracts.activity import Action, Detail, Event
from shoplore_common.contracts.base import By
from shoplore_common.contracts.business import Section
from shoplore_common.database import Connection
from shoplore_common.identity import Caller
from shoplore_common.service import Service

_BATCH = 500
_CLAIM_DUE = """
    UPDATE outbox SET due_at = now() + interval '10 seconds'
    WHERE id = ANY (ARRAY(
        SELECT id FROM outbox WHERE due_at <= now() ORDER BY due_at LIMIT $1 FOR UPDATE SKIP LOCKED
    ))
    RETURNING id, event
"""
_OLDEST = "SELECT coalesce(extract(epoch FROM now() - min(created_at)), 0)::float FROM outbox"


async def record(
    connection: Connection,
    caller: Caller,
    action: Action,
    *,
    target: UUID | None = None,
    count: int | None = None,
    sections: Sequence[Section] | None = None,
    detail: Detail | None = None,
    pause_webhooks_except: list[UUID] | None = None,
) -> Event:
    """Saves an event in the caller's transaction."""
    event = Event(
        id=uuid4(),
        workspace=caller.workspace.id,
        action=action,
        at=datetime.now(UTC),
        actor=By.of(caller.actor),
        target_id=target,
        count=count,
        detail=detail,
        sections=None if sections is None else list(sections),
        pause_webhooks_except=pause_webhooks_except,
    )
    await connection.execute("INSERT INTO outbox (id, event) VALUES ($1, $2)", event.id, event.to_json())
    return event


def relay(service: Service) -> None:
    """Starts the background jobs that send the service's events and collect their receipts."""
    events = streams.events(service.redis, service.settings)
    receipts = streams.receipts(service.redis, service.settings, service.name)

    async def send() -> bool:
        async with service.database.connection() as connection:
            due = await connection.fetch(_CLAIM_DUE, _BATCH)
        if due:
            sender = {b"service": service.name.encode()}
            await events.add(
                [sender | {b"id": str(row["id"]).encode(), b"event": row["event"].encode()} for row in due]
            )
        return len(due) == _BATCH

    async def collect() -> None:
        if taken := await receipts.take(_BATCH):
            ids = [id_ for entry in taken for id_ in entry[b"ids"].decode().split()]
            async with service.database.connection() as connection:
                await connection.execute("DELETE FROM outbox WHERE id = ANY ($1)", ids)

    async def oldest() -> float:
        async with service.database.connection() as connection:
            return float(await connection.fetchval(_OLDEST))

    service.repeat("outbox.send", send, pause=0.25)
    service.repeat("outbox.collect", collect, pause=0.05)
    service.metrics.gauge("outbox_oldest_seconds", "Age of the oldest event without a receipt.", oldest)
