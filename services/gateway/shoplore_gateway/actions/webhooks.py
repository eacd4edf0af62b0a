"""Makes webhooks, and sends the deliveries that activity-log has queued, signed as Standard Webhooks."""

import asyncio
import hmac
import secrets
import time
from base64 import b64decode, b64encode
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from uuid import UUID

import aiohttp
from cryptography.fernet import InvalidToken

from shoplore_common import outbound, streams
from shoplore_common.contracts import webhooks as contract
from shoplore_common.errors import Refusal
from shoplore_common.identity import SYSTEM, Caller, Workspace
from shoplore_common.logs import log
from shoplore_gateway.runtime.context import Context, Gateway

_SECRET_PREFIX = "whsec_"
# For each replica. A webhook has one send under way at most, so one business can use only ten of these.
_MAX_SENDS = 100
_EVERY_WORKSPACE = Caller(workspace=Workspace(id=UUID(int=0)), actor=SYSTEM)


async def create(context: Context, request: contract.NewWebhook) -> contract.MadeWebhook:
    secret = _SECRET_PREFIX + b64encode(secrets.token_bytes(32)).decode()
    sealed = context.gateway.sealer.seal("webhook", secret)
    made = await context.call(contract.CREATE, contract.CreateWebhook(**dict(request), sealed_secret=sealed))
    return contract.MadeWebhook(**dict(made), secret=secret)


@asynccontextmanager
async def sending(gateway: Gateway) -> AsyncIterator[None]:
    """Sends deliveries in the background until the block ends."""
    async with aiohttp.ClientSession(
        connector=outbound.guarded_connector(gateway.settings.webhook_allow),
        timeout=aiohttp.ClientTimeout(total=contract.SEND_TIMEOUT),
        cookie_jar=aiohttp.DummyCookieJar(),
        headers={"User-Agent": "Shoplore-Webhooks", "Content-Type": "application/json"},
    ) as session:
        sender = _Sender(gateway, session)
        gateway.service.repeat("webhooks.listen", sender.listen, pause=0.05)
        gateway.service.repeat("webhooks.send", sender.claim_and_send, pause=0)
        try:
            yield
        finally:
            await sender.stop()


class _Sender:
    """Asks for work only after a hint or a finished send, so an installation without webhooks stays quiet."""

    def __init__(self, gateway: Gateway, session: aiohttp.ClientSession) -> None:
        self._gateway = gateway
        self._session = session
        self._hints = streams.webhook_hints(gateway.service.redis, gateway.settings)
        self._may_have_work = asyncio.Event()
        self._sends: set[asyncio.Task[None]] = set()
        self._stopping = False

    async def listen(self) -> None:
        if await self._hints.take(1000):
            self._may_have_work.set()

    async def claim_and_send(self) -> None:
        await self._may_have_work.wait()
        self._may_have_work.clear()
        if self._stopping or not (room := _MAX_SENDS - len(self._sends)):
            return
        claim = contract.Claim(limit=room)
        for delivery in (
            await self._gateway.upstream.call(contract.CLAIM, _EVERY_WORKSPACE, claim)
        ).deliveries:
            if not self._stopping:
                send = self._gateway.service.spawn(self._send_and_report(delivery))
                self._sends.add(send)
                send.add_done_callback(self._finished)

    async def stop(self) -> None:
        """Gives the sends under way a moment. One that is cut short is sent again when its lease ends."""
        self._stopping = True
        if self._sends:
            _, unfinished = await asyncio.wait(self._sends, timeout=1)
            for send in unfinished:
                send.cancel()

    def _finished(self, send: asyncio.Task[None]) -> None:
        self._sends.discard(send)
        self._may_have_work.set()

    async def _send_and_report(self, delivery: contract.ClaimedDelivery) -> None:
        status, failure = await self._post(delivery)
        if failure:
            log.info("webhook.failed", workspace=str(delivery.workspace), code=failure, status=status)
        result = contract.AttemptResult(
            webhook=delivery.webhook, event=delivery.event.id, response_status=status, failure=failure
        )
        caller = Caller(workspace=Workspace(id=delivery.workspace), actor=SYSTEM)
        # If the report is lost, the lease ends and the delivery is sent again.
        with suppress(Refusal):
            await self._gateway.upstream.call(contract.REPORT, caller, result)

    async def _post(self, delivery: contract.ClaimedDelivery) -> tuple[int | None, contract.Failure | None]:
        """Returns the receiver's status, and why the attempt failed. The answer's body is never read."""
        body = delivery.event.to_json()
        try:
            secret = self._gateway.sealer.unseal("webhook", delivery.sealed_secret)
        except InvalidToken:
            # Just after a restore without the sealing key, whose event is about to switch this webhook off.
            return None, "unreachable"
        headers = _signed_headers(secret, delivery.event.id, body)
        try:
            async with self._session.post(
                delivery.url, data=body.encode(), headers=headers, allow_redirects=False
            ) as reply:
                return reply.status, None if 200 <= reply.status < 300 else "status"
        except TimeoutError:
            return None, "timeout"
        except aiohttp.ClientSSLError:
            return None, "tls"
        except aiohttp.ClientConnectorError as error:
            private = isinstance(error.os_error, outbound.PrivateAddressError)
            return None, "private_address" if private else "unreachable"
        except (aiohttp.ClientError, ValueError):
            # ValueError: a host name that cannot be looked up at all, such as one with an empty label.
            return None, "unreachable"


def _signed_headers(secret: str, event: UUID, body: str) -> dict[str, str]:
    timestamp = str(int(time.time()))
    key = b64decode(secret.removeprefix(_SECRET_PREFIX))
    signature = b64encode(hmac.digest(key, f"{event}.{timestamp}.{body}".encode(), "sha256")).decode()
    return {"webhook-id": str(event), "webhook-timestamp": timestamp, "webhook-signature": f"v1,{signature}"}
