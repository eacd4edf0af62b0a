"""Listing members, changing their roles and ending their memberships."""

from contextlib import suppress
from datetime import datetime
from uuid import UUID

from shoplore_common import outbox
from shoplore_common.contracts import activity, webhooks
from shoplore_common.contracts.activity import Detail, Event
from shoplore_common.contracts.base import Done
from shoplore_common.contracts.paging import Paged
from shoplore_common.database import Connection, Database
from shoplore_common.errors import Refusal
from shoplore_common.i18n import _
from shoplore_common.identity import SYSTEM, Caller, Role, Workspace
from shoplore_gateway import stores
from shoplore_gateway.actions import credentials
from shoplore_gateway.actions.locking import workspace_transaction
from shoplore_gateway.domain import accounts as models
from shoplore_gateway.domain import policy
from shoplore_gateway.domain.policy import Permission
from shoplore_gateway.runtime.context import Context

_SWEEP_BATCH = 100
_NOTHING_KEPT = models.Kept()


async def list_members(context: Context, request: Paged) -> models.Members:
    async with context.database.connection() as connection:
        members, cursor = await stores.members.page(connection, context.workspace.id, request)
    return models.Members(members=members, next_cursor=cursor)


async def list_departures(context: Context) -> list[models.Departure]:
    """The businesses that the signed-in person no longer belongs to, and why, newest first."""
    async with context.database.connection() as connection:
        return await stores.members.departures(connection, context.actor.id)


async def affected_by_closing(context: Context) -> list[models.AffectedBusiness]:
    async with context.database.connection() as connection:
        return await stores.members.affected_by_closing(connection, context.actor.id)


async def update(context: Context, request: models.MemberChange) -> models.Member:
    workspace, caller, events = context.workspace.id, context.caller, []
    await _check_kept(context, request.id, request)
    async with workspace_transaction(context) as connection:
        before = await _get(connection, context, request.id)
        role = request.role or before.role
        kept_end = before.ends_at if role == "intern" else None
        ends_at = request.ends_at if "ends_at" in request.model_fields_set else kept_end
        check_role(context, role, ends_at)
        if role not in (before.role, "owner"):
            await _refuse_last_owner(connection, workspace, before.id)
            await stores.invites.cancel_made_by(connection, workspace, before.id)
        if (after := before.model_copy(update={"role": role, "ends_at": ends_at})) == before:
            return after
        await stores.members.save(connection, workspace, before.id, role, ends_at)
        if policy.can_manage(before.role) and not policy.can_manage(role):
            events.append(await demote(connection, caller, before.id, role, request))
        else:
            detail: Detail = "end_date" if role == before.role else role
            await outbox.record(connection, caller, "member.update", target=before.id, detail=detail)
    await pause_webhooks_now(context, events)
    return after


async def remove(context: Context, request: models.MemberRemoval) -> Done:
    await _check_kept(context, request.id, request)
    async with workspace_transaction(context) as connection:
        member = await _get(connection, context, request.id)
        await _refuse_last_owner(connection, context.workspace.id, member.id)
        reason: models.DepartureReason = "left" if member.id == context.actor.id else "removed"
        events = await end(connection, context.caller, member.id, reason, request)
    await pause_webhooks_now(context, events)
    return Done()


async def leave(context: Context, request: models.Kept) -> Done:
    return await remove(context, models.MemberRemoval(id=context.actor.id, **dict(request)))


def check_role(context: Context, role: Role, ends_at: datetime | None) -> None:
    """Refuses a role that the caller may not give, and an end date for anyone but an intern."""
    if role == "owner":
        context.require(Permission.OWN)
    if ends_at and role != "intern":
        raise Refusal.of_field("endsAt", _("Only an intern's membership can have an end."))


async def demote(connection: Connection, caller: Caller, user: UUID, role: Role, kept: models.Kept) -> Event:
    """Ends what a member could set up only as an owner or admin. The workspace must be locked."""
    event = await outbox.record(
        connection,
        caller,
        "member.update",
        target=user,
        detail=role,
        pause_webhooks_except=kept.keep_webhooks,
    )
    await credentials.remove_privileges(connection, caller, user)
    revoked = await stores.credentials.revoke_made_by(connection, caller.workspace.id, user, kept.keep_keys)
    await credentials.record_revoked(connection, caller, revoked, "role_changed")
    return event


async def end(
    connection: Connection,
    caller: Caller,
    user: UUID,
    reason: models.DepartureReason,
    kept: models.Kept = _NOTHING_KEPT,
) -> list[Event]:
    """Ends a membership, with its credentials, webhooks and invites. The workspace must be locked."""
    workspace = caller.workspace.id
    if not await stores.members.delete(connection, workspace, user, reason):
        return []
    await stores.invites.cancel_made_by(connection, workspace, user)
    event = await outbox.record(
        connection, caller, "member.remove", target=user, pause_webhooks_except=kept.keep_webhooks
    )
    revoked = await stores.credentials.revoke_held_by(connection, workspace, user)
    revoked |= await stores.credentials.revoke_made_by(connection, workspace, user, kept.keep_keys)
    await credentials.record_revoked(connection, caller, revoked, "member_left")
    return [event]


async def pause_webhooks_now(context: Context, events: list[Event]) -> None:
    """Hands committed events to the log, which pauses the webhooks. If that fails, the outbox will."""
    if events:
        caller = Caller(workspace=Workspace(id=events[0].workspace), actor=SYSTEM)
        with suppress(Refusal):
            await context.gateway.upstream.call(activity.SAVE, caller, activity.SaveEvents(events=events))


async def end_if_expired(connection: Connection, workspace: UUID, user: UUID) -> None:
    if not await stores.members.find(connection, workspace, user):
        await end(
            connection, Caller(workspace=Workspace(id=workspace), actor=SYSTEM), user, "internship_ended"
        )


async def sweep_internships(database: Database) -> None:
    """Logs and removes internships that are over. Their access already stopped at the end time."""
    async with database.connection() as connection:
        ended = await stores.members.ended_internships(connection, _SWEEP_BATCH)
    for workspace, user in ended:
        async with database.transaction() as connection:
            await stores.workspaces.lock(connection, workspace)
            await end_if_expired(connection, workspace, user)


async def _check_kept(context: Context, maker: UUID, kept: models.Kept) -> None:
    """Refuses a wrong id, which would otherwise end the very thing that the owner meant to keep."""
    if kept.keep_keys or kept.keep_webhooks:
        context.require(Permission.OWN)
    if kept.keep_keys:
        async with context.database.connection() as connection:
            keys = await stores.credentials.of_user(connection, context.workspace.id, "key", maker)
        if not set(kept.keep_keys) <= keys.keys():
            raise Refusal.of_field(
                "keepKeys", _("One of these is revoked already, or is not this member's key.")
            )
    if kept.keep_webhooks:
        listed = (await context.call(webhooks.LIST, Paged())).webhooks
        if not set(kept.keep_webhooks) <= {
            each.id for each in listed if each.made_by and each.made_by.id == maker
        }:
            raise Refusal.of_field("keepWebhooks", _("One of these is not this member's webhook."))


async def _get(connection: Connection, context: Context, user: UUID) -> models.Member:
    """Returns a member whom the caller may change. Only an owner may change an owner."""
    member = await stores.members.find(connection, context.workspace.id, user)
    if member is None:
        raise Refusal.not_found("member")
    if member.role == "owner":
        context.require(Permission.OWN)
    return member


async def _refuse_last_owner(connection: Connection, workspace: UUID, user: UUID) -> None:
    if await stores.members.owners(connection, workspace) == [user]:
        raise Refusal("conflict", _("A business always keeps an owner. Make someone else an owner first."))
