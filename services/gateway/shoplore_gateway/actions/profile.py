"""A person's own name and email address, verifying that address, and asking for a reset link at it."""

from datetime import timedelta
from uuid import UUID

from shoplore_common.contracts.base import Done, Nothing
from shoplore_common.database import Connection
from shoplore_common.errors import Refusal
from shoplore_common.i18n import _
from shoplore_gateway import stores, translation
from shoplore_gateway.actions import mail, proofs
from shoplore_gateway.actions.throttle import Throttle
from shoplore_gateway.domain import profile as models
from shoplore_gateway.runtime.context import Context
from shoplore_gateway.stores.mail import Mail
from shoplore_gateway.stores.users import User

_HOUR = timedelta(hours=1)
_VERIFICATIONS = Throttle("verification", max_attempts=5, window=_HOUR, per_address=False)
_FORGOT_REQUESTS = Throttle("forgot", max_attempts=20, window=timedelta(minutes=15))
_RESET_MAILS = Throttle("reset mail", max_attempts=3, window=_HOUR, per_address=False)


async def read(context: Context, _request: Nothing) -> models.Account:
    async with context.database.connection() as connection:
        user = _must_exist(await stores.users.by_id(connection, context.actor.id))
        waiting = await stores.verifications.find_address(connection, user.id)
        return models.Account(
            name=user.name,
            email=user.email,
            email_verified=user.email_verified,
            pending_email=None if waiting == user.email else waiting,
            second_factor=await stores.second_factors.find_secret(connection, user.id) is not None,
            recovery_codes_left=await stores.second_factors.count_recovery_codes(connection, user.id),
            second_factor_required_by=await stores.second_factors.required_by(connection, user.id),
            mail_on=context.gateway.settings.mail_on,
        )


async def change_name(context: Context, request: models.NameChange) -> models.Account:
    async with context.database.transaction() as connection:
        await stores.users.set_name(connection, context.actor.id, request.name)
        await stores.workspaces.expire_cached_names(connection, context.actor.id)
    return await read(context, Nothing())


async def choose_language(context: Context, code: str | None) -> None:
    """With None, the dashboard follows the browser again."""
    async with context.database.transaction() as connection:
        await stores.users.set_language(connection, context.actor.id, code)


async def note_locale(context: Context) -> None:
    """Keeps the locale of the page under way, for mail, which is written when no browser is asking."""
    if (locale := translation.current().name) != context.principal.locale:
        async with context.database.connection() as connection:
            await stores.users.set_locale(connection, context.actor.id, locale)


async def change_email(context: Context, request: models.EmailChange) -> Done:
    """Only the link's holder learns whether the address has an account already."""
    _require_mail(context)
    await _VERIFICATIONS.count(context, str(context.actor.id))
    async with proofs.password_transaction(context, "password", request.password) as connection:
        if request.email == _must_exist(await stores.users.by_id(connection, context.actor.id)).email:
            raise Refusal.of_field("email", _("That is your address already."))
        await start_verification(connection, context.actor.id, request.email)
    return Done()


async def cancel_email_change(context: Context, _request: Nothing) -> Done:
    async with context.database.connection() as connection:
        await stores.verifications.cancel_change(connection, context.actor.id)
    return Done()


async def send_verification(context: Context, _request: Nothing) -> Done:
    """Sends a new link to the address that waits, or else to the account's own."""
    _require_mail(context)
    await _VERIFICATIONS.count(context, str(context.actor.id))
    async with context.database.transaction() as connection:
        user = _must_exist(await stores.users.lock(connection, context.actor.id))
        waiting = await stores.verifications.find_address(connection, user.id)
        if user.email_verified and not waiting:
            raise Refusal("conflict", _("Your address is verified already."))
        await start_verification(connection, user.id, waiting or user.email)
    return Done()


async def start_verification(connection: Connection, user: UUID, email: str) -> None:
    await stores.verifications.start(connection, user, email)
    await stores.mail.enqueue(connection, Mail("verification", email, user_id=user))


async def find_address_to_verify(context: Context, token: str) -> str | None:
    """Returns the address that a link would verify. Asking does not use the link up."""
    async with context.database.connection() as connection:
        pending = await stores.verifications.find(connection, token)
    return pending.email if pending else None


async def verify(context: Context, request: models.Verification) -> Done:
    async with context.database.transaction() as connection:
        pending = await stores.verifications.find(connection, request.token)
        user = await stores.users.lock(connection, pending.user_id) if pending else None
        # Look again under the lock: a password change cancels a change of address.
        if not (pending and user and await stores.verifications.find(connection, request.token)):
            raise Refusal("unauthenticated", _("That link is used up or has expired. Ask for a new one."))
        if pending.email != user.email:
            await mail.notify(context.gateway, connection, user.id, "email_changed")
            await stores.users.end_reset(connection, user.id)
        if not await stores.users.set_verified_email(connection, user.id, pending.email):
            raise Refusal("conflict", _("Another account has that address already."))
        await stores.verifications.delete(connection, user.id)
    return Done()


async def forgot_password(context: Context, request: models.ForgottenPassword) -> Done:
    """Does the same work for any address. Whether it has an account is first looked up by the sender."""
    await _FORGOT_REQUESTS.count(context)
    if context.gateway.settings.mail_on and await _RESET_MAILS.admits(context, request.email):
        async with context.database.transaction() as connection:
            await stores.mail.enqueue(connection, Mail("password_reset", request.email))
    return Done()


def _require_mail(context: Context) -> None:
    if not context.gateway.settings.mail_on:
        raise Refusal("conflict", _("This Shoplore cannot send mail. Ask whoever runs it to set that up."))


def _must_exist(user: User | None) -> User:
    if user is None:
        raise Refusal("unauthenticated", _("This account has been closed."))
    return user
