"""Back ends and events hold ids. Names are looked up when read, so a closed account's is gone at once."""

from collections.abc import Collection

from shoplore_common.contracts.base import Who
from shoplore_gateway.accounts import store
from shoplore_gateway.context import Context


async def fill(context: Context, whos: Collection[Who]) -> None:
    names = {context.actor.id: context.principal.name}
    if others := {who.id for who in whos} - names.keys():
        async with context.database.connection() as connection:
            names |= await store.workspaces.names(connection, context.workspace.id, others)
    for who in whos:
        who.name = "Shoplore" if who.kind == "system" else names.get(who.id, "Former member")
