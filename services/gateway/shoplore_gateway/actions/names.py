"""Adds names to ids. Back ends and events store only ids, so a closed account's name is gone at once."""

from collections.abc import Collection
from uuid import UUID

from shoplore_common.contracts.attribution import Author, Person
from shoplore_common.contracts.base import Who
from shoplore_common.i18n import _
from shoplore_gateway import stores
from shoplore_gateway.runtime.context import Context
from shoplore_gateway.stores.names import Named


async def fill(context: Context, whos: Collection[Who]) -> None:
    """Sets each one's `name`, and an Author's `holder`. A `public` credential is told neither."""
    if context.actor.sees == "public":
        return
    found = await _look_up(context, {who.id for who in whos})
    for who in whos:
        named = found.get(who.id)
        who.name = "Shoplore" if who.kind == "system" else named.name if named else _("Former member")
        if isinstance(who, Author):
            _set_holder(who, named)


async def fill_holders(context: Context, authors: Collection[Author]) -> None:
    """Sets only `holder`, for replies that give no `name`. A `public` credential is not told."""
    if context.actor.sees == "public":
        return
    found = await _look_up(
        context, {author.id for author in authors if author.kind in ("connector", "agent")}
    )
    for author in authors:
        _set_holder(author, found.get(author.id))


def _set_holder(author: Author, named: Named | None) -> None:
    if named and named.holder_id and named.holder_name:
        author.holder = Person(id=named.holder_id, name=named.holder_name)


async def _look_up(context: Context, ids: set[UUID]) -> dict[UUID, Named]:
    """A cached name is right until a member leaves or changes their name. Either changes the key."""
    cache, scope = context.gateway.names, (context.workspace.id, context.principal.departures)
    found = {id_: named for id_ in ids if (named := cache.get((scope, id_)))}
    if missing := ids - found.keys():
        async with context.database.connection() as connection:
            for named in await stores.names.find(connection, context.workspace.id, missing):
                found[named.id] = named
                if named.cacheable:
                    cache[scope, named.id] = named
    return found
