"""A cap on tries. It is counted in PostgreSQL, so it holds across replicas and while Redis is away."""

import math
from dataclasses import dataclass
from datetime import timedelta

from shoplore_common.errors import Refusal
from shoplore_gateway.accounts.store import passing
from shoplore_gateway.context import Context
from shoplore_gateway.credentials import tokens


@dataclass(frozen=True)
class Throttle:
    """Counts by client address, and by a subject such as an account."""

    name: str
    most: int
    window: timedelta

    async def count(self, context: Context, subject: str = "") -> None:
        """Called before the try, so that parallel ones cannot slip past."""
        async with context.database.connection() as connection:
            count, left = await passing.count_attempt(connection, self._key(context, subject), self.window)
        if count > self.most:
            seconds = math.ceil(left.total_seconds())
            wait = f"{math.ceil(seconds / 60)} minutes" if seconds > 60 else "a minute"
            message = f"That is too many tries. Try again in {wait}."
            raise Refusal("rate_limited", message, retry_after=seconds)

    async def forget(self, context: Context, subject: str = "") -> None:
        async with context.database.connection() as connection:
            await passing.forget_attempts(connection, self._key(context, subject))

    def _key(self, context: Context, subject: str) -> bytes:
        return tokens.digest(f"{self.name} {context.address} {subject}")
