"""A limit on attempts, counted in PostgreSQL so that it holds across replicas and while Redis is down."""

import math
from dataclasses import dataclass
from datetime import timedelta

from shoplore_common.errors import Refusal
from shoplore_common.i18n import ngettext
from shoplore_gateway import stores
from shoplore_gateway.domain import tokens
from shoplore_gateway.runtime.context import Context


@dataclass(frozen=True)
class Throttle:
    """Counts by a subject such as an account and, unless `per_address` is off, by client address."""

    name: str
    max_attempts: int
    window: timedelta
    per_address: bool = True

    async def count(self, context: Context, subject: str = "") -> None:
        """Counts an attempt, or refuses it past the limit. Call it first, so parallel ones count too."""
        count, left = await self._add(context, subject)
        if count > self.max_attempts:
            seconds = math.ceil(left.total_seconds())
            message = ngettext(
                "That is too many tries. Try again in a minute.",
                "That is too many tries. Try again in %(count)s minutes.",
                max(1, math.ceil(seconds / 60)),
            )
            raise Refusal("rate_limited", message, retry_after=seconds)

    async def admits(self, context: Context, subject: str = "") -> bool:
        """Counts an attempt, and returns whether it is within the limit."""
        count, _ = await self._add(context, subject)
        return count <= self.max_attempts

    async def forget(self, context: Context, subject: str = "") -> None:
        async with context.database.connection() as connection:
            await stores.expiring.forget_attempts(connection, self.key(context, subject))

    def key(self, context: Context, subject: str) -> bytes:
        return tokens.digest(f"{self.name} {context.client_address if self.per_address else ''} {subject}")

    async def _add(self, context: Context, subject: str) -> tuple[int, timedelta]:
        async with context.database.connection() as connection:
            return await stores.expiring.count_attempt(connection, self.key(context, subject), self.window)
