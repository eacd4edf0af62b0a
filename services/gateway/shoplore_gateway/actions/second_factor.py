"""Setting up and removing a second factor, and requiring one of a business's owners and admins."""

from uuid import UUID

from shoplore_common import outbox
from shoplore_common.contracts.activity import Action
from shoplore_common.contracts.base import Done, Nothing
from shoplore_common.database import Connection
from shoplore_common.errors import Refusal
from shoplore_common.i18n import _
from shoplore_gateway import stores
from shoplore_gateway.actions import mail, proofs
from shoplore_gateway.actions.locking import workspace_transaction
from shoplore_gateway.domain import second_factor as models
from shoplore_gateway.runtime.context import Context, Gateway

_NONE_SET_UP = _("This account has no second factor.")


async def start_setup(context: Context, request: models.StartSetup) -> models.Setup:
    sealed = context.gateway.sealer.seal("second factor", models.new_secret())
    async with proofs.password_transaction(context, "password", request.password) as connection:
        if await stores.second_factors.find_secret(connection, context.actor.id):
            raise Refusal("conflict", _("You have a second factor already. Remove it first."))
        await stores.second_factors.start_setup(connection, context.principal.token_hash, sealed)
    if not (setup := await find_setup(context)):
        raise Refusal("unauthenticated", _("This sign-in has ended."))
    return setup


async def find_setup(context: Context) -> models.Setup | None:
    """Returns the set-up that this sign-in has started and not finished."""
    async with context.database.connection() as connection:
        sealed = await stores.second_factors.find_setup(connection, context.principal.token_hash)
        user = await stores.users.by_id(connection, context.actor.id)
    if not (sealed and user):
        return None
    return models.setup_for(context.gateway.sealer.unseal("second factor", sealed), user.email)


async def confirm_setup(context: Context, request: models.FirstCode) -> models.RecoveryCodes:
    """Ends the other sign-ins, so that every sign-in of someone with a second factor has passed it."""
    user, session = context.actor.id, context.principal.token_hash
    async with context.database.transaction() as connection:
        await stores.users.lock(connection, user)
        if not (sealed := await stores.second_factors.find_setup(connection, session)):
            raise Refusal("conflict", _("No set-up is under way, or it is over an hour old. Start again."))
        step = models.matching_step(context.gateway.sealer.unseal("second factor", sealed), request.code)
        if step is None:
            raise Refusal.of_field(
                "code", _("That is not the app’s code. Check that your phone’s clock is right.")
            )
        await stores.second_factors.create(connection, user, sealed, step)
        await stores.second_factors.delete_setup(connection, session)
        await stores.sessions.end_all(connection, user, keep=session)
        await mail.notify(context.gateway, connection, user, "second_factor_added")
        return await _new_recovery_codes(connection, user)


async def replace_recovery_codes(context: Context, request: models.PasswordAndCode) -> models.RecoveryCodes:
    async with proofs.password_transaction(context, "password", request.password, request.code) as connection:
        if not await stores.second_factors.find_secret(connection, context.actor.id):
            raise Refusal("conflict", _NONE_SET_UP)
        return await _new_recovery_codes(connection, context.actor.id)


async def remove(context: Context, request: models.PasswordAndCode) -> Done:
    async with proofs.password_transaction(context, "password", request.password, request.code) as connection:
        await _delete(context.gateway, connection, context.actor.id)
    return Done()


async def remove_as_operator(gateway: Gateway, email: str) -> None:
    """For someone who has lost their phone. It may be signed in, so every sign-in ends too."""
    async with gateway.database.transaction() as connection:
        if not (user := await stores.users.by_email(connection, email)):
            raise Refusal.not_found("account")
        await stores.users.lock(connection, user.id)
        await _delete(gateway, connection, user.id)
        await stores.sessions.end_all(connection, user.id, keep=None)


async def read_requirement(context: Context, _request: Nothing) -> models.Requirement:
    async with context.database.connection() as connection:
        return models.Requirement(
            required=await stores.second_factors.is_required(connection, context.workspace.id),
            missing=await stores.second_factors.managers_without(connection, context.workspace.id),
        )


async def set_requirement(context: Context, request: models.RequirementChange) -> models.Requirement:
    workspace, required = context.workspace.id, request.required
    async with workspace_transaction(context) as connection:
        if required and not await stores.second_factors.find_secret(connection, context.actor.id):
            raise Refusal("conflict", _("Set up your own second factor first."))
        if required != await stores.second_factors.is_required(connection, workspace):
            await stores.second_factors.set_required(connection, workspace, required)
            action: Action = (
                "workspace.require_second_factor" if required else "workspace.waive_second_factor"
            )
            await outbox.record(connection, context.caller, action)
    return await read_requirement(context, Nothing())


async def _delete(gateway: Gateway, connection: Connection, user: UUID) -> None:
    if not await stores.second_factors.delete(connection, user):
        raise Refusal("conflict", _NONE_SET_UP)
    await mail.notify(gateway, connection, user, "second_factor_removed")


async def _new_recovery_codes(connection: Connection, user: UUID) -> models.RecoveryCodes:
    codes = models.new_recovery_codes()
    digests = [models.recovery_digest(code) for code in codes]
    await stores.second_factors.replace_recovery_codes(connection, user, digests)
    return models.RecoveryCodes(recovery_codes=codes)
