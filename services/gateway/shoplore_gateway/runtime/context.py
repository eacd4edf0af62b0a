"""What every action is given: the running gateway, and the caller."""

from collections.abc import Awaitable, Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TypeVar

from shoplore_common.contracts.base import Call, In, Out
from shoplore_common.contracts.business import Business
from shoplore_common.database import Database
from shoplore_common.errors import Refusal
from shoplore_common.fairness import FairLimiter
from shoplore_common.i18n import _
from shoplore_common.identity import Actor, Caller, Workspace
from shoplore_common.service import Service
from shoplore_gateway.domain import policy
from shoplore_gateway.domain.policy import Permission, Principal
from shoplore_gateway.domain.second_factor import SecondFactorRequired
from shoplore_gateway.runtime.coalescing import Coalescer
from shoplore_gateway.runtime.passwords import Passwords
from shoplore_gateway.runtime.rate_limit import RateLimit
from shoplore_gateway.runtime.recent_pages import (
    REDACTING_CALLS,
    RecentPage,
    RecentPages,
    may_change_page,
    read_place,
)
from shoplore_gateway.runtime.sealing import Sealer
from shoplore_gateway.runtime.upstream import Upstream
from shoplore_gateway.settings import GatewaySettings
from shoplore_gateway.stores import workspaces
from shoplore_gateway.stores.names import Named

T = TypeVar("T")


@dataclass(frozen=True)
class Gateway:
    service: Service
    settings: GatewaySettings
    database: Database
    upstream: Upstream
    passwords: Passwords
    rate_limit: RateLimit
    sealer: Sealer
    # The cache of `actions.names`, which `maintenance` empties.
    names: dict[Hashable, Named] = field(default_factory=dict)
    page_reads: Coalescer[Business] = field(default_factory=Coalescer)
    token_reads: Coalescer[Principal] = field(default_factory=Coalescer)
    recent_pages: RecentPages = field(default_factory=RecentPages)
    # Each fetch holds a site in memory. A business with slow addresses takes only two of the places.
    fetches: FairLimiter = field(
        default_factory=lambda: FairLimiter("fetching", slots=16, slots_per_key=2, max_pending=32, timeout=30)
    )


@dataclass(frozen=True)
class Context:
    gateway: Gateway
    client_address: str
    # None until the caller has authenticated.
    optional_principal: Principal | None = None
    user_agent: str = ""

    @property
    def database(self) -> Database:
        return self.gateway.database

    @property
    def principal(self) -> Principal:
        if self.optional_principal is None:
            raise not_signed_in()
        return self.optional_principal

    @property
    def actor(self) -> Actor:
        return self.principal.actor

    @property
    def workspace(self) -> Workspace:
        if self.principal.needs_second_factor:
            raise SecondFactorRequired(self.gateway.settings.origin)
        if self.principal.workspace is None:
            raise Refusal(
                "workspace_required",
                _("Choose a business first.").for_programs(
                    "Say which business you mean, as `X-Workspace: <id>`."
                ),
            )
        return self.principal.workspace

    @property
    def caller(self) -> Caller:
        return Caller(workspace=self.workspace, actor=self.actor)

    @property
    def recent_page(self) -> RecentPage:
        return self.gateway.recent_pages.after(self.workspace.id, self.principal.page_changes)

    def may(self, permission: Permission) -> bool:
        return self.optional_principal is not None and policy.allows(self.optional_principal, permission)

    def require(self, permission: Permission) -> None:
        """Refuses a caller without the permission, checking credential, workspace and role in that order."""
        if permission is Permission.ANYONE:
            return
        principal = self.principal
        if policy.needs_workspace(permission):
            _must_be_named = self.workspace
        if not policy.allows(principal, permission):
            raise Refusal("forbidden", policy.refusal_message(principal, permission))

    async def call(self, call: Call[In, Out], request: In) -> Out:
        return await self._send(self.gateway.upstream.call, call, request)

    async def relay(self, call: Call[In, Out], request: In) -> bytes:
        """Returns the back end's JSON unread, for REST to pass on."""
        return await self._send(self.gateway.upstream.relay, call, request)

    async def _send(
        self, send: Callable[[Call[In, Out], Caller, In], Awaitable[T]], call: Call[In, Out], request: In
    ) -> T:
        caller = await self.caller_with_place() if call in REDACTING_CALLS else self.caller
        try:
            return await send(call, caller, request)
        finally:
            # Also after a timeout, since the change may have been made.
            if may_change_page(call):
                await self._count_page_change()

    async def caller_with_place(self) -> Caller:
        """For a call whose text is redacted."""
        page = self.recent_page
        if page.place is None:
            page.place = await read_place(self.gateway.upstream, self.workspace)
        return Caller(workspace=self.workspace, actor=self.actor, place=page.place)

    async def _count_page_change(self) -> None:
        self.gateway.recent_pages.forget(self.workspace.id)
        # The page is saved, so an outage here must not be answered as if it were not.
        with suppress(Refusal):
            async with self.database.connection() as connection:
                await workspaces.count_page_change(connection, self.workspace.id)


def not_signed_in() -> Refusal:
    message = _("Sign in first.").for_programs("Sign in, or send `Authorization: Bearer <token>`.")
    return Refusal("unauthenticated", message)
