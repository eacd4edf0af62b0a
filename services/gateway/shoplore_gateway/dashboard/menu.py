"""The menu and the business switcher, which every page of a business has."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal
from uuid import UUID

from shoplore_common.errors import Refusal
from shoplore_common.i18n import _
from shoplore_gateway import operations
from shoplore_gateway.actions import authenticate
from shoplore_gateway.domain.accounts import Membership
from shoplore_gateway.domain.policy import Permission, can_manage
from shoplore_gateway.runtime.context import Context


@dataclass(frozen=True)
class Entry:
    # The page's path under the business, and the name of its icon.
    path: str
    label: str
    permission: Permission
    # On a phone, `main` entries make the one row and the others are under "More".
    group: Literal["main", "more"]


_ENTRIES = [
    Entry("business", _("Business"), Permission.READ_SECTIONS, "main"),
    Entry("memory", _("Memory"), Permission.READ_FACTS, "main"),
    Entry("documents", _("Documents"), Permission.CURATE, "main"),
    Entry("review", _("Review"), Permission.CURATE, "main"),
    Entry("internship", _("Internship"), Permission.CHECK_IN, "main"),
    Entry("interview", _("Interview"), Permission.CURATE, "more"),
    Entry("contacts", _("Team and suppliers"), Permission.CURATE, "more"),
    Entry("connections", _("Connections"), Permission.BELONG, "more"),
    Entry("activity", _("Activity"), Permission.READ_ACTIVITY, "more"),
    Entry("settings", _("Settings"), Permission.BELONG, "more"),
]
_ROW_LENGTH = 5
_COUNT_TIMEOUT = 1
# Each business's count costs a call on every page.
_MAX_COUNTED = 10


@dataclass(frozen=True)
class Menu:
    main: list[Entry]
    more: list[Entry]
    businesses: list[Membership]
    # How much waits in Review, by business.
    waiting: dict[UUID, int]
    stopped_webhooks: int


async def build(context: Context, session: str) -> Menu:
    entries = [entry for entry in _ENTRIES if context.may(entry.permission)]
    more = [entry for entry in entries if entry.group == "more" and len(entries) > _ROW_LENGTH]
    businesses = (await operations.accounts.ME(context)).workspaces
    managed = [business.id for business in businesses if can_manage(business.role)]
    counted = sorted(managed, key=lambda id_: id_ != context.workspace.id)[:_MAX_COUNTED]
    stopped_webhooks, *counts = await asyncio.gather(
        _count_stopped_webhooks(context), *(_count_waiting(context, session, id_) for id_ in counted)
    )
    return Menu(
        main=[entry for entry in entries if entry not in more],
        more=more,
        businesses=businesses,
        waiting=dict(zip(counted, counts, strict=True)),
        stopped_webhooks=stopped_webhooks,
    )


async def _count_waiting(context: Context, session: str, business: UUID) -> int:
    """Counts what waits in Review. It is 0 if fact-memory is slow or down, so that the page still loads."""
    with suppress(Refusal, TimeoutError):
        if business != context.workspace.id:
            member = await authenticate.by_session(context.gateway, session, str(business))
            context = replace(context, optional_principal=member)
        async with asyncio.timeout(_COUNT_TIMEOUT):
            waiting = await operations.review.COUNT_REVIEW(context)
        return waiting.open + waiting.waiting_imports
    return 0


async def _count_stopped_webhooks(context: Context) -> int:
    with suppress(Refusal, TimeoutError):
        async with asyncio.timeout(_COUNT_TIMEOUT):
            listed = await operations.webhooks.LIST_WEBHOOKS(context)
        return sum(webhook.stopped_by_shoplore for webhook in listed.webhooks)
    return 0
