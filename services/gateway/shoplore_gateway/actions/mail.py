"""Sends the queued mail in the background.

A mail is written only as it is sent. So its link is never stored, and it goes out only if it is still owed.
"""

import asyncio
from dataclasses import replace
from datetime import timedelta
from email.headerregistry import Address
from uuid import UUID

from aiosmtplib import SMTPException

from shoplore_common.database import Connection
from shoplore_common.errors import Refusal
from shoplore_common.logs import describe_cause, log
from shoplore_gateway import stores, translation
from shoplore_gateway.actions import digests
from shoplore_gateway.domain import letters, mail
from shoplore_gateway.domain.letters import Letter
from shoplore_gateway.runtime import smtp
from shoplore_gateway.runtime.context import Gateway
from shoplore_gateway.stores.mail import Claimed, Mail, Notice

_SEND_TIMEOUT = 40
# After this, a mail whose sender was killed is sent by another.
_LEASE = timedelta(seconds=_SEND_TIMEOUT + 5)
_MAX_PAUSE_SECONDS = 300
# Providers lock an account that keeps repeating what they have refused.
_MAX_HOURS_AFTER_REFUSAL = 24
_RESET_LIFETIME = timedelta(hours=1)


async def notify(gateway: Gateway, connection: Connection, user_id: UUID, notice: Notice) -> None:
    """Queues a notice about a change to an account, if its address is verified."""
    user = await stores.users.by_id(connection, user_id)
    if gateway.settings.mail_on and user and user.email_verified:
        await stores.mail.enqueue(connection, Mail(notice, user.email, user_id=user.id))


async def start(gateway: Gateway) -> None:
    async def count_queued() -> int:
        async with gateway.database.connection() as connection:
            return await stores.mail.count(connection)

    async def count_refused() -> int:
        return sum((await refusals(gateway)).values())

    settings, metrics = gateway.settings, gateway.service.metrics
    metrics.gauge("mail_queued", "Mail that the mail server has not accepted yet.", count_queued)
    metrics.gauge("mail_refused", "Mail that waits for the operator, after a refusal.", count_refused)
    if settings.smtp_url and settings.mail_from:
        # The operator may have restarted us with better settings.
        async with gateway.database.connection() as connection:
            await stores.mail.make_refused_due(connection)
        server, sender = mail.SmtpServer.parse(settings.smtp_url), mail.sender(settings.mail_from)
        gateway.service.repeat("mail.send", lambda: _send_next(gateway, server, sender), pause=0.5)
        gateway.service.repeat("digests.queue", lambda: digests.queue_due(gateway), pause=10)


async def refusals(gateway: Gateway) -> dict[str, int]:
    async with gateway.database.connection() as connection:
        return await stores.mail.count_refusals(connection)


async def _send_next(gateway: Gateway, server: mail.SmtpServer, sender: Address) -> bool:
    async with gateway.database.connection() as connection:
        claimed = await stores.mail.claim_next(connection, _LEASE)
    if claimed is None:
        return False
    try:
        async with asyncio.timeout(_SEND_TIMEOUT):
            if letter := await _write(gateway, claimed):
                letter = await _translated(gateway, claimed.mail, letter)
                await smtp.send(server, sender, claimed.mail.recipient, letter)
                log.info("mail.sent", task=claimed.mail.kind)
    except smtp.Undeliverable as error:
        log.warning("mail.undeliverable", task=claimed.mail.kind, **describe_cause(error))
    except smtp.Refused as refused:
        log.error("mail.refused", task=claimed.mail.kind, status=refused.code, **describe_cause(refused))
        pause = timedelta(hours=min(2**claimed.refusals, _MAX_HOURS_AFTER_REFUSAL))
        async with gateway.database.connection() as connection:
            await stores.mail.record_refusal(connection, claimed.id, refused.reply, pause)
        return True
    except (SMTPException, OSError, Refusal) as error:
        log.warning("mail.postponed", task=claimed.mail.kind, error=type(error).__name__)
        pause = timedelta(seconds=min(2**claimed.attempts, _MAX_PAUSE_SECONDS))
        async with gateway.database.connection() as connection:
            await stores.mail.postpone(connection, claimed.id, pause)
        return True
    async with gateway.database.connection() as connection:
        await stores.mail.delete(connection, claimed.id)
    return True


async def _translated(gateway: Gateway, queued: Mail, letter: Letter) -> Letter:
    async with gateway.database.connection() as connection:
        locale = await stores.mail.find_locale(connection, queued)
    write = (await translation.load(locale or translation.ENGLISH.name)).write
    return replace(
        letter, subject=write(letter.subject), paragraphs=[write(each) for each in letter.paragraphs]
    )


async def _write(gateway: Gateway, claimed: Claimed) -> Letter | None:
    """Returns None if the mail is not owed, as after an invite is cancelled or for an unknown address."""
    origin, queued = gateway.settings.origin, claimed.mail
    match queued.kind:
        case "invite":
            return await _write_invite(gateway, queued)
        case "verification":
            return await _write_verification(gateway, queued)
        case "password_reset":
            return await _write_reset(gateway, claimed)
        case "digest":
            return await digests.write(gateway, queued)
        case "email_changed":
            return letters.email_changed(origin)
        case "second_factor_added":
            return letters.second_factor_added(origin)
        case "second_factor_removed":
            return letters.second_factor_removed(origin)


async def _write_invite(gateway: Gateway, queued: Mail) -> Letter | None:
    assert queued.workspace_id
    assert queued.invite_id
    async with gateway.database.connection() as connection:
        invite = await stores.invites.issue_emailed_token(connection, queued.workspace_id, queued.invite_id)
    if invite is None:
        return None
    url = f"{gateway.settings.origin}/invite/{invite.token}"
    return letters.invite(invite.inviter, invite.business, invite.role, url)


async def _write_verification(gateway: Gateway, queued: Mail) -> Letter | None:
    assert queued.user_id
    async with gateway.database.connection() as connection:
        token = await stores.verifications.issue_token(connection, queued.user_id, queued.recipient)
    return letters.verification(f"{gateway.settings.origin}/verify/{token}") if token else None


async def _write_reset(gateway: Gateway, claimed: Claimed) -> Letter | None:
    queued = claimed.mail
    async with gateway.database.transaction() as connection:
        user = await stores.users.by_email(connection, queued.recipient)
        # Under the lock, so that no link goes to an address that is being replaced.
        user = await stores.users.lock(connection, user.id) if user else None
        if not (user and user.email_verified and user.email == queued.recipient):
            return None
        # A new password or the operator's link may have cancelled this mail since it was claimed.
        if not await stores.mail.is_queued(connection, claimed.id):
            return None
        token = await stores.users.start_reset(connection, user.id, _RESET_LIFETIME)
    return letters.password_reset(f"{gateway.settings.origin}/reset/{token}")
