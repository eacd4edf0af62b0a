"""Checks what proves who a person is: their password, and their second factor's code."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import timedelta
from uuid import UUID

from shoplore_common.database import Connection
from shoplore_common.errors import Code, Refusal
from shoplore_common.i18n import _
from shoplore_gateway import stores
from shoplore_gateway.actions.throttle import Throttle
from shoplore_gateway.domain import second_factor
from shoplore_gateway.runtime.context import Context
from shoplore_gateway.stores.users import User

PASSWORD_ATTEMPTS = Throttle("password", max_attempts=10, window=timedelta(minutes=15))
# For the account from anywhere, since there are only a million codes. It takes the password to use these up.
_CODE_ATTEMPTS = Throttle("code", max_attempts=10, window=timedelta(hours=1), per_address=False)


async def check_password(context: Context, email: str, user: User | None, password: str) -> bool:
    await PASSWORD_ATTEMPTS.count(context, email)
    if known := await context.gateway.passwords.matches(user.password_hash if user else None, password):
        await PASSWORD_ATTEMPTS.forget(context, email)
    return known


@asynccontextmanager
async def password_transaction(
    context: Context, field: str, password: str, code: str | None = None
) -> AsyncIterator[Connection]:
    """Checks the password again, and `code` if given. Then opens a transaction that holds the user's lock."""
    async with context.database.connection() as connection:
        user = await stores.users.by_id(connection, context.actor.id)
    if user and await check_password(context, user.email, user, password):
        await count_code_attempt(context, user.id, code)
        async with context.database.transaction() as connection:
            # Compare again under the lock: the password may have been reset since the check.
            locked = await stores.users.lock(connection, user.id)
            if locked and locked.password_hash == user.password_hash:
                if code:
                    await use_code(context, connection, user.id, code, "forbidden")
                yield connection
                return
    raise Refusal.of_field(field, _("That is not your password."), "forbidden")


async def count_code_attempt(context: Context, user: UUID, code: str | None) -> None:
    """Call this before the transaction that uses the code, whose rollback would undo the count."""
    if code:
        await _CODE_ATTEMPTS.count(context, str(user))


async def use_code(
    context: Context, connection: Connection, user: UUID, code: str | None, error_code: Code
) -> None:
    """Uses up a right code, and refuses a wrong or missing one. Without a second factor, anything passes."""
    if sealed := await stores.second_factors.find_secret(connection, user):
        if not code:
            raise second_factor.CodeNeeded
        step = second_factor.matching_step(context.gateway.sealer.unseal("second factor", sealed), code)
        if step is not None and not await stores.second_factors.use_step(connection, user, step):
            raise Refusal.of_field(
                "code", _("That code was used already. Wait for the next one."), error_code
            )
        if step is None and not await stores.second_factors.use_recovery_code(
            connection, user, second_factor.recovery_digest(code)
        ):
            raise Refusal.of_field("code", _("That code is wrong, or no longer works."), error_code)
    if code:
        await stores.expiring.forget_attempts(connection, _CODE_ATTEMPTS.key(context, str(user)))
