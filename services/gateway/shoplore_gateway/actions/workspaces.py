"""Making, changing and deleting a business."""

from uuid import UUID

from shoplore_common import outbox
from shoplore_common.contracts.base import Confirmation, Done, Nothing
from shoplore_common.database import Connection
from shoplore_common.errors import Refusal
from shoplore_common.i18n import _
from shoplore_common.identity import Caller, Workspace
from shoplore_gateway import stores
from shoplore_gateway.actions import deliveries
from shoplore_gateway.actions.locking import workspace_transaction
from shoplore_gateway.domain.accounts import NewWorkspace, WorkspaceChange, WorkspaceDetails
from shoplore_gateway.runtime.context import Context
from shoplore_gateway.stores.deliveries import Delivery


async def create(context: Context, request: NewWorkspace) -> WorkspaceDetails:
    async with context.database.transaction() as connection:
        if not await stores.users.lock(connection, context.actor.id):
            raise Refusal("unauthenticated", _("This account has been closed."))
        made = await stores.workspaces.create(
            connection, request.name, request.timezone or "UTC", request.country, request.language
        )
        await stores.members.save(connection, made.id, context.actor.id, "owner", None)
        caller = Caller(workspace=Workspace(id=made.id), actor=context.actor)
        await outbox.record(connection, caller, "workspace.create")
    return made


async def read(context: Context, _request: Nothing) -> WorkspaceDetails:
    return WorkspaceDetails.model_validate(context.workspace, from_attributes=True)


async def update(context: Context, request: WorkspaceChange) -> WorkspaceDetails:
    # Null clears the country or language, and leaves the name or time zone as it is.
    change = {
        name: value
        for name, value in request.model_dump(exclude_unset=True).items()
        if value or name in ("country", "language")
    }
    async with workspace_transaction(context) as connection:
        if not (before := await stores.workspaces.find(connection, context.workspace.id)):
            raise Refusal.not_found("workspace")
        if (after := before.model_copy(update=change)) != before:
            await stores.workspaces.save(connection, after)
            await outbox.record(connection, context.caller, "workspace.update")
        if after.timezone != before.timezone:
            await stores.digests.unschedule_all(connection, after.id)
    return after


async def delete(context: Context, _request: Confirmation) -> Done:
    async with workspace_transaction(context) as connection:
        queued = await delete_everywhere(connection, context.workspace.id)
    await deliveries.send_now(context.gateway, queued)
    return Done()


async def delete_everywhere(connection: Connection, workspace: UUID) -> list[Delivery]:
    """Deletes the gateway's rows, and queues the deletion for each back end."""
    await stores.workspaces.delete(connection, workspace)
    return await deliveries.enqueue_deletion(connection, workspace)
