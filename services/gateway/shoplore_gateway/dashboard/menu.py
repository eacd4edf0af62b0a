"""What surrounds every page of a business: the menu, and the way to the person's other businesses."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass

from shoplore_common.errors import Refusal
from shoplore_gateway import operations as ops
from shoplore_gateway.accounts.models import Membership
from shoplore_gateway.context import Context
from shoplore_gateway.policy import Permission as May

_ENTRIES = {
    "business": May.READ_SECTIONS,
    "memory": May.READ_FACTS,
    "review": May.CURATE,
    "interview": May.CURATE,
    "connections": May.BELONG,
    "internship": May.CHECK_IN,
    "activity": May.READ_ACTIVITY,
    "settings": May.BELONG,
}
_COUNT_WAIT = 1


@dataclass(frozen=True)
class Menu:
    entries: list[str]
    to_review: int
    businesses: list[Membership]


async def build(context: Context) -> Menu:
    return Menu(
        entries=[name for name, permission in _ENTRIES.items() if context.may(permission)],
        to_review=await _to_review(context),
        businesses=(await ops.ME(context)).workspaces,
    )


async def _to_review(context: Context) -> int:
    """A count is not worth a page: without fact-memory, the menu goes without it."""
    with suppress(Refusal, TimeoutError):
        async with asyncio.timeout(_COUNT_WAIT):
            inbox = await ops.LIST_REVIEW(context, {"limit": 1})
        return inbox.open + inbox.waiting_imports
    return 0
