"""Listing and ending a person's own sign-ins."""

from shoplore_common.contracts.base import ById, Done, Nothing
from shoplore_common.contracts.paging import Paged
from shoplore_common.errors import Refusal
from shoplore_gateway import stores
from shoplore_gateway.domain.profile import Sessions
from shoplore_gateway.runtime.context import Context


async def list_sign_ins(context: Context, request: Paged) -> Sessions:
    async with context.database.connection() as connection:
        sessions, cursor = await stores.sessions.page(
            connection, context.actor.id, context.principal.token_hash, request
        )
    return Sessions(sign_ins=sessions, next_cursor=cursor)


async def end(context: Context, request: ById) -> Done:
    async with context.database.transaction() as connection:
        if not await stores.sessions.end_by_id(connection, context.actor.id, request.id):
            raise Refusal.not_found("sign-in")
    return Done()


async def end_others(context: Context, _request: Nothing) -> Done:
    async with context.database.transaction() as connection:
        await stores.sessions.end_all(connection, context.actor.id, keep=context.principal.token_hash)
    return Done()
