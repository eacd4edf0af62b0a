"""The lock that orders a workspace's changes to its members, credentials and switch."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from shoplore_common.database import Connection
from shoplore_common.errors import Refusal
from shoplore_common.i18n import _
from shoplore_gateway import stores
from shoplore_gateway.runtime.context import Context


@asynccontextmanager
async def workspace_transaction(context: Context) -> AsyncIterator[Connection]:
    """Opens a transaction that holds the workspace's lock, for a signed-in member.

    Their role is checked again under the lock, so someone who is being removed cannot make one last key.
    """
    async with context.database.transaction() as connection:
        await stores.workspaces.lock(connection, context.workspace.id)
        member = await stores.members.find(connection, context.workspace.id, context.actor.id)
        if member is None:
            raise Refusal.not_found("workspace")
        if member.role != context.actor.role:
            raise Refusal("forbidden", _("Your role here has just changed."))
        yield connection
