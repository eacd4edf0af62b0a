"""The digest, which tells owners and admins how much waits for them."""

from datetime import UTC, datetime
from uuid import UUID

from cryptography.fernet import InvalidToken

from shoplore_common.contracts import business, review, webhooks
from shoplore_common.contracts.base import Nothing
from shoplore_common.contracts.paging import Paged
from shoplore_common.errors import Refusal
from shoplore_common.i18n import _
from shoplore_common.identity import Caller
from shoplore_gateway import stores
from shoplore_gateway.domain import letters, mail
from shoplore_gateway.domain.letters import Letter, Waiting
from shoplore_gateway.domain.profile import Digest, DigestChange
from shoplore_gateway.runtime.context import Context, Gateway
from shoplore_gateway.stores.mail import Mail

_BATCH = 100


async def read(context: Context, _request: Nothing) -> Digest:
    async with context.database.connection() as connection:
        frequency = await stores.digests.find_frequency(connection, context.workspace.id, context.actor.id)
    return Digest(frequency=frequency or "never")


async def update(context: Context, request: DigestChange) -> Digest:
    async with context.database.connection() as connection:
        await stores.digests.set_frequency(
            connection, context.workspace.id, context.actor.id, request.frequency
        )
    return Digest(frequency=request.frequency)


def subscriber_of(gateway: Gateway, token: str) -> tuple[UUID, UUID]:
    """Returns the workspace and the user that an unsubscribe link names. The link can do nothing else."""
    try:
        workspace, user = gateway.sealer.unseal("unsubscribe", token).split()
    except InvalidToken:
        raise Refusal(
            "not_found", _("That link is not whole. You can also stop the digest in Settings.")
        ) from None
    return UUID(workspace), UUID(user)


async def unsubscribe(gateway: Gateway, token: str) -> None:
    workspace, user = subscriber_of(gateway, token)
    async with gateway.database.connection() as connection:
        await stores.digests.set_frequency(connection, workspace, user, "never")


async def queue_due(gateway: Gateway) -> bool:
    """Queues the digests that are due and schedules the next ones. Returns whether more may be due."""
    now = datetime.now(UTC)
    async with gateway.database.transaction() as connection:
        due = await stores.digests.lock_due(connection, _BATCH)
        for each in due:
            if each.due_at:
                owed = Mail("digest", each.email, user_id=each.user_id, workspace_id=each.workspace_id)
                await stores.mail.enqueue(connection, owed)
            # Counted from `due_at` too, in case this machine's clock is behind the database's.
            next_at = mail.next_digest(max(now, each.due_at or now), each.frequency, each.timezone)
            await stores.digests.schedule(connection, each.workspace_id, each.user_id, next_at)
    return len(due) == _BATCH


async def write(gateway: Gateway, queued: Mail) -> Letter | None:
    """Returns None if nothing waits, or if the recipient has since left, stepped down or unsubscribed."""
    async with gateway.database.connection() as connection:
        caller = await stores.digests.find_subscriber(
            connection, queued.workspace_id, queued.user_id, queued.recipient
        )
    if caller is None:
        return None
    workspace, origin = caller.workspace, gateway.settings.origin
    token = gateway.sealer.seal("unsubscribe", f"{workspace.id.hex} {caller.actor.id.hex}")
    waiting = await _count_waiting(gateway, caller)
    return letters.digest(
        workspace.name, waiting, f"{origin}/w/{workspace.id}", f"{origin}/unsubscribe/{token}"
    )


async def _count_waiting(gateway: Gateway, caller: Caller) -> Waiting:
    page = await gateway.upstream.call(business.READ, caller, business.ReadBusiness(view="current"))
    # A change that someone else made and then undid still needs confirming, though no section differs.
    unconfirmed = 0 if page.confirmed or page.empty else len(page.unconfirmed_sections) or 1
    hooks = await gateway.upstream.call(webhooks.LIST, caller, Paged())
    stopped = sum(webhook.stopped_by_shoplore for webhook in hooks.webhooks)
    if not (caller.workspace.facts_on and gateway.settings.facts == "on"):
        return Waiting(review_items=0, imports=0, unconfirmed_sections=unconfirmed, stopped_webhooks=stopped)
    inbox = await gateway.upstream.call(review.COUNT, caller, Nothing())
    async with gateway.database.connection() as connection:
        failing = await stores.followed.count_failing(connection, caller.workspace.id)
    return Waiting(inbox.open, inbox.waiting_imports, unconfirmed, stopped, failing)
