"""Signing up, in and out, passwords, and closing an account."""

from contextlib import suppress
from datetime import timedelta
from ipaddress import ip_address
from typing import Literal
from uuid import UUID

from cryptography.fernet import InvalidToken

from shoplore_common.contracts.base import Done, Nothing
from shoplore_common.database import Connection
from shoplore_common.errors import Refusal
from shoplore_common.i18n import _
from shoplore_common.identity import Caller, Workspace
from shoplore_gateway import stores, translation
from shoplore_gateway.actions import deliveries, invites, members, profile, proofs, workspaces
from shoplore_gateway.domain import accounts as models
from shoplore_gateway.domain import tokens
from shoplore_gateway.domain.profile import describe_device
from shoplore_gateway.domain.second_factor import CodeNeeded
from shoplore_gateway.runtime.context import Context, Gateway
from shoplore_gateway.stores.users import User

_RESET_LIFETIME = timedelta(hours=24)
_TICKET_LIFETIME = timedelta(minutes=10)
_NO_MATCH = _("That email and password do not match an account.")


async def sign_up(context: Context, request: models.SignUp) -> models.SignedIn:
    if request.invite is None and context.gateway.settings.signup != "open":
        raise Refusal.of_field("invite", _("Signing up needs an invite link. Ask for one."), "forbidden")
    password_hash = await context.gateway.passwords.hash(request.password)
    async with context.database.transaction() as connection:
        invite = await invites.redeem(connection, request.invite, "forbidden") if request.invite else None
        user = await stores.users.create(
            connection, request.email, request.name, password_hash, translation.current().name
        )
        if user is None:
            raise Refusal.of_field(
                "email", _("That email already has an account. Sign in instead."), "conflict"
            )
        if invite:
            await invites.join(connection, invite, user.id)
        if invite and invite.emailed_to == user.email:
            await stores.users.set_verified_email(connection, user.id, user.email)
        elif context.gateway.settings.mail_on:
            await profile.start_verification(connection, user.id, user.email)
        return await _start_session(context, connection, user)


async def sign_in(context: Context, request: models.SignIn) -> models.SignedIn:
    async with context.database.connection() as connection:
        user = await stores.users.by_email(connection, request.email)
    if not (await proofs.check_password(context, request.email, user, request.password) and user):
        raise Refusal("unauthenticated", _NO_MATCH)
    try:
        return await _finish_sign_in(context, user, request.code)
    except CodeNeeded:
        raise CodeNeeded(context.gateway.sealer.seal("sign-in", _ticket_text(user))) from None


async def sign_in_with_ticket(context: Context, ticket: str, code: str) -> models.SignedIn | None:
    """The dashboard's second step. Returns None once the ticket is too old or the password has changed."""
    user = await _ticket_holder(context, ticket)
    return await _finish_sign_in(context, user, code) if user else None


async def reissue_session(context: Context, ticket: str, session_id: UUID) -> models.SignedIn | None:
    """Replaces the token of the session that a ticket started, for when its code is sent twice.

    Returns None once the ticket no longer works or the session has ended.
    """
    if not (user := await _ticket_holder(context, ticket)):
        return None
    async with context.database.connection() as connection:
        token = await stores.sessions.replace_token(connection, user.id, session_id)
    return _signed_in(user, session_id, token) if token else None


async def sign_out(context: Context, _request: Nothing) -> models.SignedOut:
    async with context.database.transaction() as connection:
        await stores.sessions.end(connection, context.principal.token_hash)
    return models.SignedOut()


async def change_password(context: Context, request: models.PasswordChange) -> Done:
    password_hash = await context.gateway.passwords.hash(request.new)
    async with proofs.password_transaction(context, "current", request.current) as connection:
        await _set_password(connection, context.actor.id, password_hash, keep=context.principal.token_hash)
    return Done()


async def create_reset_link(gateway: Gateway, email: str) -> models.Link:
    """Makes the operator's link, and cancels queued reset mail, whose every retry would replace that link."""
    async with gateway.database.transaction() as connection:
        user = await stores.users.by_email(connection, email)
        if not (user and await stores.users.lock(connection, user.id)):
            raise Refusal.not_found("account")
        await stores.mail.delete_password_resets(connection, user.id)
        token = await stores.users.start_reset(connection, user.id, _RESET_LIFETIME)
    return models.Link(token=token, url=f"{gateway.settings.origin}/reset/{token}")


async def reset_link_state(context: Context, token: str) -> Literal["ended", "open", "needs_code"]:
    """Says whether a reset link works, and what it will ask for. Asking does not use it up."""
    async with context.database.connection() as connection:
        if not (user := await stores.users.by_reset_token(connection, token)):
            return "ended"
        return "needs_code" if await stores.second_factors.find_secret(connection, user.id) else "open"


async def reset_password(context: Context, request: models.PasswordReset) -> models.SignedIn:
    """A second factor's code is needed too, or whoever can read the person's mail would get past it."""
    password_hash = await context.gateway.passwords.hash(request.new)
    ended = Refusal("unauthenticated", _("That link is used up or has expired. Ask for a new one."))
    async with context.database.connection() as connection:
        if not (user := await stores.users.by_reset_token(connection, request.token)):
            raise ended
    await proofs.count_code_attempt(context, user.id, request.code)
    async with context.database.transaction() as connection:
        await stores.users.lock(connection, user.id)
        # Look again under the lock, so that the link works only once.
        if not await stores.users.by_reset_token(connection, request.token):
            raise ended
        await proofs.use_code(context, connection, user.id, request.code, "unauthenticated")
        await _set_password(connection, user.id, password_hash, keep=None)
        signed_in = await _start_session(context, connection, user)
    await proofs.PASSWORD_ATTEMPTS.forget(context, user.email)
    return signed_in


async def me(context: Context, _request: Nothing) -> models.Me:
    actor, principal = context.actor, context.principal
    if actor.kind != "user":
        workspace = context.workspace
        # A customer-facing credential learns nothing about its holder.
        role, ends_at = (None, None) if actor.sees == "public" else (actor.role, principal.ends_at)
        membership = models.Membership.of(id=workspace.id, name=workspace.name, role=role, ends_at=ends_at)
        return models.Me(
            kind=actor.kind,
            id=actor.id,
            name=principal.name,
            email=None,
            workspaces=[membership],
            sees=actor.sees,
            trusted=actor.trusted,
        )
    async with context.database.connection() as connection:
        user = await stores.users.by_id(connection, actor.id)
        memberships = await stores.members.of_user(connection, actor.id)
    email = user.email if user else None
    return models.Me(kind="user", id=actor.id, name=principal.name, email=email, workspaces=memberships)


async def close_account(context: Context, request: models.Closure) -> models.SignedOut:
    user, queued, events = context.actor.id, [], []
    async with proofs.password_transaction(context, "password", request.password) as connection:
        # In id order, so that two owners who leave together cannot deadlock.
        for id_ in sorted(membership.id for membership in await stores.members.of_user(connection, user)):
            await stores.workspaces.lock(connection, id_)
            if await stores.members.owners(connection, id_) == [user]:
                queued += await workspaces.delete_everywhere(connection, id_)
            else:
                events += await members.end(
                    connection, Caller(workspace=Workspace(id=id_), actor=context.actor), user, "left"
                )
        await stores.users.delete(connection, user)
    await deliveries.send_now(context.gateway, queued)
    await members.pause_webhooks_now(context, events)
    return models.SignedOut()


async def _finish_sign_in(context: Context, user: User, code: str | None) -> models.SignedIn:
    await proofs.count_code_attempt(context, user.id, code)
    async with context.database.transaction() as connection:
        # Compare again under the lock: if the password changed since the check, this sign-in fails.
        locked = await stores.users.lock(connection, user.id)
        if locked is None or locked.password_hash != user.password_hash:
            raise Refusal("unauthenticated", _NO_MATCH)
        await proofs.use_code(context, connection, user.id, code, "unauthenticated")
        return await _start_session(context, connection, user)


async def _ticket_holder(context: Context, ticket: str) -> User | None:
    try:
        text = context.gateway.sealer.unseal("sign-in", ticket, _TICKET_LIFETIME)
    except InvalidToken:
        return None
    async with context.database.connection() as connection:
        user = await stores.users.by_id(connection, UUID(text.split()[0]))
    return user if user and _ticket_text(user) == text else None


def _ticket_text(user: User) -> str:
    return f"{user.id} {tokens.digest(user.password_hash).hex()}"


async def _start_session(context: Context, connection: Connection, user: User) -> models.SignedIn:
    address = None
    # A proxy may report something that is no address at all.
    with suppress(ValueError):
        address = str(ip_address(context.client_address.partition("%")[0]))
    device = describe_device(context.user_agent)
    session_id, token = await stores.sessions.start(connection, user.id, device, address)
    return _signed_in(user, session_id, token)


def _signed_in(user: User, session_id: UUID, token: str) -> models.SignedIn:
    return models.SignedIn(id=user.id, email=user.email, name=user.name, session=token, session_id=session_id)


async def _set_password(connection: Connection, user: UUID, password_hash: str, keep: bytes | None) -> None:
    """Sets the password, and ends any reset, any change of address, and every sign-in but `keep`."""
    await stores.users.set_password(connection, user, password_hash)
    await stores.users.end_reset(connection, user)
    await stores.mail.delete_password_resets(connection, user)
    await stores.sessions.end_all(connection, user, keep=keep)
    await stores.verifications.cancel_change(connection, user)
