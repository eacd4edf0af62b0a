"""Invite links, which work once and last seven days."""

from datetime import timedelta
from uuid import UUID

from shoplore_common import outbox
from shoplore_common.contracts.base import ById, Done
from shoplore_common.contracts.paging import Paged
from shoplore_common.database import Connection
from shoplore_common.errors import Code, Refusal
from shoplore_common.i18n import _
from shoplore_common.identity import Actor, Caller, Workspace
from shoplore_gateway import stores
from shoplore_gateway.actions import members
from shoplore_gateway.actions.locking import workspace_transaction
from shoplore_gateway.actions.throttle import Throttle
from shoplore_gateway.domain import accounts as models
from shoplore_gateway.domain import tokens
from shoplore_gateway.runtime.context import Context, Gateway
from shoplore_gateway.stores.invites import OpenInvite
from shoplore_gateway.stores.mail import Mail

_EMAILED_INVITES = Throttle("invite mail", max_attempts=30, window=timedelta(hours=1), per_address=False)
_NOT_OPEN = _("That invite link is used up, cancelled or over seven days old. Ask for a new one.")


async def create(context: Context, request: models.NewInvite) -> models.MadeInvite:
    members.check_role(context, request.role, request.ends_at)
    link, workspace = _new_link(context.gateway), context.workspace.id
    recipient = request.email if context.gateway.settings.mail_on else None
    if recipient:
        await _EMAILED_INVITES.count(context, str(context.actor.id))
    async with workspace_transaction(context) as connection:
        invite = await stores.invites.create(connection, link.token, workspace, request, context.actor.id)
        await outbox.record(connection, context.caller, "invite.create", target=invite.id, detail=invite.role)
        if recipient:
            await stores.mail.enqueue(
                connection, Mail("invite", recipient, workspace_id=workspace, invite_id=invite.id)
            )
    return models.MadeInvite(**dict(invite), **dict(link), emailed=recipient is not None)


async def create_for_sign_up(gateway: Gateway, *, only_first: bool) -> models.Link | None:
    """Makes the operator's invite. With `only_first`, returns None once an account exists."""
    link = _new_link(gateway)
    async with gateway.database.connection() as connection:
        if only_first and await stores.users.any_exists(connection):
            return None
        await stores.invites.create_for_sign_up(connection, link.token, only_first=only_first)
    return link


async def list_invites(context: Context, request: Paged) -> models.Invites:
    async with context.database.connection() as connection:
        invites, cursor = await stores.invites.page(connection, context.workspace.id, request)
    return models.Invites(invites=invites, next_cursor=cursor)


async def cancel(context: Context, request: ById) -> Done:
    async with workspace_transaction(context) as connection:
        if not await stores.invites.cancel(connection, context.workspace.id, request.id):
            raise Refusal.not_found("invite")
        await outbox.record(connection, context.caller, "invite.cancel", target=request.id)
    return Done()


async def preview(context: Context, request: models.InviteToken) -> models.InvitePreview:
    async with context.database.connection() as connection:
        if not (invite := await stores.invites.find_open(connection, request.token)):
            raise Refusal("not_found", _NOT_OPEN)
    shown = models.InvitePreview(business=invite.business, role=invite.role)
    if invite.ends_at:
        shown.ends_at = invite.ends_at
    if invite.emailed_to:
        shown.email = invite.emailed_to
    return shown


async def accept(context: Context, request: models.InviteToken) -> models.Membership:
    async with context.database.transaction() as connection:
        if not (user := await stores.users.lock(connection, context.actor.id)):
            raise Refusal("unauthenticated", _("This account has been closed."))
        invite = await redeem(connection, request.token, "not_found")
        if not (membership := await join(connection, invite, context.actor.id)):
            raise Refusal("conflict", _("That link is for making an account, and you have one already."))
        if invite.emailed_to == user.email:
            await stores.users.set_verified_email(connection, user.id, user.email)
        return membership


async def redeem(connection: Connection, token: str, error_code: Code) -> OpenInvite:
    """Locks the invite's workspace and deletes the invite, so that it works only once."""
    invite = await stores.invites.find_open(connection, token)
    if invite and invite.workspace:
        await stores.workspaces.lock(connection, invite.workspace)
    if not (invite and await stores.invites.delete_by_token(connection, token)):
        raise Refusal(error_code, _NOT_OPEN)
    return invite


async def join(connection: Connection, invite: OpenInvite, user: UUID) -> models.Membership | None:
    """Adds the user to the invite's business. Returns None for the operator's invite, which has none."""
    if not (invite.workspace and invite.business and invite.role):
        return None
    if await stores.members.find(connection, invite.workspace, user):
        raise Refusal("conflict", _("You belong to that business already."))
    # An earlier internship may be over but not yet swept, and its tokens must not come back to life.
    await members.end_if_expired(connection, invite.workspace, user)
    await stores.members.save(connection, invite.workspace, user, invite.role, invite.ends_at)
    caller = Caller(workspace=Workspace(id=invite.workspace), actor=Actor(kind="user", id=user))
    await outbox.record(connection, caller, "member.join", target=user, detail=invite.role)
    return models.Membership.of(
        id=invite.workspace, name=invite.business, role=invite.role, ends_at=invite.ends_at
    )


def _new_link(gateway: Gateway) -> models.Link:
    token = tokens.new("invite")
    return models.Link(token=token, url=f"{gateway.settings.origin}/invite/{token}")
