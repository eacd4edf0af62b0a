"""Reads events from the Redis stream, saves them, and sends each sender a receipt.

Every entry gets a receipt, whether it was new, a duplicate, unreadable or for a deleted workspace. Otherwise
its sender would go on sending it.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from uuid import UUID

from pydantic import ValidationError

from shoplore_activity_log import store, webhook_store, webhooks
from shoplore_common import streams
from shoplore_common.backend import RequestScope
from shoplore_common.contracts.activity import Event, SaveEvents
from shoplore_common.contracts.base import Done
from shoplore_common.database import Connection
from shoplore_common.logs import log
from shoplore_common.service import Service

_BATCH = 500


@dataclass(frozen=True)
class Envelope:
    sender: str
    id: UUID
    payload: bytes


def consume(service: Service) -> None:
    events = streams.events(service.redis, service.settings)

    async def step() -> bool:
        entries = await events.take(_BATCH)
        if envelopes := [envelope for entry in entries if (envelope := _parse_entry(entry))]:
            async with service.database.transaction() as connection:
                queued = await _save(connection, {envelope.id: envelope.payload for envelope in envelopes})
            if queued:
                await webhooks.wake_senders(service)
            await _send_receipts(service, envelopes)
        return len(entries) == _BATCH

    async def parked() -> int:
        async with service.database.connection() as connection:
            return await store.count_parked(connection)

    service.repeat("events.consume", step, pause=0.05)
    service.metrics.gauge("stream_lag", "Events in the stream that the log has not read.", events.lag)
    service.metrics.gauge("events_parked", "Stream entries that could not be read.", parked)


def _parse_entry(entry: streams.Entry) -> Envelope | None:
    try:
        return Envelope(entry[b"service"].decode(), UUID(entry[b"id"].decode()), entry[b"event"])
    except (KeyError, ValueError):
        log.warning("event.from_no_outbox")
        return None


async def retry_parked(service: Service) -> None:
    """Tries the parked entries again. This version may be able to read what an older one could not."""
    async with service.database.transaction() as connection:
        await _save(connection, await store.take_parked(connection))


async def save_now(scope: RequestScope, request: SaveEvents) -> Done:
    """Saves events ahead of the stream, whose copies then count as duplicates."""
    async with scope.database.transaction() as connection:
        await _save_events(connection, request.events)
    return Done()


async def _save(connection: Connection, payloads: Mapping[UUID, bytes]) -> bool:
    events = []
    for id_, payload in payloads.items():
        try:
            events.append(Event.model_validate_json(payload))
        except ValidationError:
            await store.park(connection, id_, payload)
            log.error("event.parked")
    return await _save_events(connection, events)


async def _save_events(connection: Connection, events: Sequence[Event]) -> bool:
    """Saves events and, in the same transaction, their deliveries. Returns whether there were deliveries."""
    existing = await store.lock_existing(connection, {event.workspace for event in events})
    new = await store.add(connection, [event for event in events if event.workspace in existing])
    switch_offs = [each for event in new for each in await webhooks.switch_off_after(connection, event)]
    return await webhook_store.enqueue(connection, new + switch_offs)


async def _send_receipts(service: Service, envelopes: Sequence[Envelope]) -> None:
    ids = defaultdict[str, list[str]](list)
    for envelope in envelopes:
        ids[envelope.sender].append(str(envelope.id))
    for sender, received in ids.items():
        receipts = streams.receipts(service.redis, service.settings, sender)
        await receipts.add([{b"ids": " ".join(received).encode()}])
