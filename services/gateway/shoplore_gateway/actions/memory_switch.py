"""Turning facts on, and turning them off and deleting them."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import BeforeValidator

from shoplore_common import outbox
from shoplore_common.contracts.base import Confirmation, Nothing, Reply, Request, Who
from shoplore_common.errors import Refusal
from shoplore_common.i18n import Phrase, _
from shoplore_gateway import stores
from shoplore_gateway.actions import credentials, deliveries, names
from shoplore_gateway.actions.locking import workspace_transaction
from shoplore_gateway.domain import consent
from shoplore_gateway.runtime.context import Context
from shoplore_gateway.stores.deliveries import Delivery
from shoplore_gateway.stores.memory_switch import Switch

State = Literal["unavailable", "off", "on", "deleting"]


class Agreement(Request):
    # The validator refuses 1, which Python counts as equal to True.
    agree: Annotated[Literal[True], BeforeValidator(lambda value: value is True)]


class MemoryState(Reply):
    state: State
    turned_on_at: datetime | None
    turned_on_by: Who | None
    consent_version: int | None
    """Which version of the text the owner agreed to."""
    location: str
    consent: list[Phrase]
    """What an owner agrees to by turning facts on now, in paragraphs."""


async def read(context: Context, _request: Nothing) -> MemoryState:
    settings = context.gateway.settings
    async with context.database.connection() as connection:
        switch = await stores.memory_switch.read(connection, context.workspace.id)
    is_public = context.actor.sees == "public"
    who = Who(kind="user", id=switch.turned_on_by) if switch.turned_on_by and not is_public else None
    await names.fill(context, [who] if who else [])
    return MemoryState(
        state=_state(switch, available=settings.facts == "on"),
        turned_on_at=switch.turned_on_at,
        turned_on_by=who,
        consent_version=switch.consent_version,
        location=settings.data_location,
        consent=consent.text(settings.data_location),
    )


async def turn_on(context: Context, _request: Agreement) -> MemoryState:
    workspace, queued = context.workspace.id, []
    async with workspace_transaction(context) as connection:
        switch = await stores.memory_switch.read(connection, workspace)
        if switch.deleting:
            raise Refusal(
                "conflict", _("The old memory is still being deleted. Try again when that is done.")
            )
        if not switch.facts_on:
            generation = await stores.memory_switch.set_state(
                connection, workspace, context.actor.id, consent.VERSION
            )
            queued.append(Delivery(workspace, "fact-memory", "on", generation))
            await stores.deliveries.enqueue(connection, *queued)
            await outbox.record(connection, context.caller, "memory.on")
    await deliveries.send_now(context.gateway, queued)
    return await read(context, Nothing())


async def turn_off(context: Context, _request: Confirmation) -> MemoryState:
    """Ends all access to facts in one transaction, and queues their deletion. fact-memory may be down."""
    workspace, queued = context.workspace.id, []
    async with workspace_transaction(context) as connection:
        if (await stores.memory_switch.read(connection, workspace)).facts_on:
            generation = await stores.memory_switch.set_state(connection, workspace, None, None)
            queued.append(Delivery(workspace, "fact-memory", "off", generation))
            await stores.deliveries.enqueue(connection, *queued)
            await outbox.record(connection, context.caller, "memory.off")
            revoked = await stores.credentials.revoke_fact_access(connection, workspace)
            await credentials.record_revoked(connection, context.caller, revoked, "memory_off")
    await deliveries.send_now(context.gateway, queued)
    return await read(context, Nothing())


def _state(switch: Switch, *, available: bool) -> State:
    if switch.deleting:
        return "deleting"
    if not available:
        return "unavailable"
    return "on" if switch.facts_on else "off"
