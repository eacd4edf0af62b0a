"""Calls to the back ends. Whatever keeps one from answering becomes a 503 that names it."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager, suppress
from functools import cache
from typing import Any, Self

import aiohttp
from pydantic import SecretStr, ValidationError
from structlog.contextvars import get_contextvars
from yarl import URL

from shoplore_common import idempotency, identity
from shoplore_common.backend import RELAY_HEADER
from shoplore_common.contracts.base import Call, In, Out, ServiceName
from shoplore_common.database import COMMITTER
from shoplore_common.errors import ErrorReply, Refusal
from shoplore_common.fairness import FairLimiter
from shoplore_common.idempotency import AlreadyDone, Attempt, Outcome
from shoplore_common.identity import Caller
from shoplore_common.logs import log
from shoplore_common.middleware import REQUEST_ID
from shoplore_gateway.settings import GatewaySettings

_CONNECT_TIMEOUT = 2
_PROBE_TIMEOUT = 4
_TRANSFER_TIMEOUT = 600
# During a long call, /healthz tells a back end that is working from one that is frozen.
_HEALTH_INTERVAL = 2
_HEALTH_TIMEOUT = 7
# Parsing an upload can keep a healthy back end from answering, so its size extends the health timeout.
_PARSED_BYTES_PER_SECOND = 2_000_000
# Well under the gateway's own limit, so that one frozen back end cannot block the other routes.
_MAX_CALLS = 100
# A business's further calls wait here, where they cost the back end nothing.
_MAX_CALLS_PER_BUSINESS = 10
_TURN_TIMEOUT = 20
# There are only as many addresses as there are calls.
_parsed = cache(URL)


class Upstream:
    def __init__(self, session: aiohttp.ClientSession, settings: GatewaySettings) -> None:
        self._session = session
        self._operator_token = settings.operator_token
        self._services: dict[ServiceName, tuple[str, SecretStr]] = {
            "business-memory": (settings.business_memory_url.rstrip("/"), settings.business_memory_key),
            "fact-memory": (settings.fact_memory_url.rstrip("/"), settings.fact_memory_key),
            "activity-log": (settings.activity_log_url.rstrip("/"), settings.activity_log_key),
        }
        self._calls = {
            service: FairLimiter(
                service,
                slots=_MAX_CALLS,
                slots_per_key=_MAX_CALLS_PER_BUSINESS,
                max_pending=_MAX_CALLS,
                timeout=_TURN_TIMEOUT,
            )
            for service in self._services
        }

    @classmethod
    @asynccontextmanager
    async def connect(cls, settings: GatewaySettings) -> AsyncIterator[Self]:
        async with aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0),
            # A shared jar would replay one caller's cookies for the next.
            cookie_jar=aiohttp.DummyCookieJar(),
            skip_auto_headers=["Accept", "Accept-Encoding", "User-Agent"],
        ) as session:
            yield cls(session, settings)

    async def call(self, call: Call[In, Out], caller: Caller, request: In) -> Out:
        return await self.upload(call, caller, request.to_json(with_templates=True).encode())

    async def relay(self, call: Call[In, Out], caller: Caller, request: In) -> bytes:
        """Returns the reply unread, as the JSON that REST gives. Not for a request with a key for retries."""
        body = request.to_json(with_templates=True).encode()
        async with self._post(call, caller, body, headers={RELAY_HEADER: "true"}) as reply:
            return await reply.read()

    async def upload(
        self,
        call: Call[In, Out],
        caller: Caller,
        body: bytes | AsyncIterator[bytes],
        query: Mapping[str, str] | None = None,
    ) -> Out:
        async with self._post(call, caller, body, query) as reply:
            content = await reply.read()
        if idempotency.REPLAYED_HEADER in reply.headers:
            return call.reply.model_validate_json(_saved_reply(Outcome.model_validate_json(content)))
        return call.reply.model_validate_json(content)

    async def download(self, call: Call[In, Out], caller: Caller, request: In) -> AsyncGenerator[bytes, None]:
        async with self._post(call, caller, request.to_json().encode()) as reply:
            async for chunk in reply.content.iter_any():
                yield chunk

    async def probe(self, service: ServiceName, path: str, query: Mapping[str, str] | None = None) -> Any:
        """Returns the JSON of a back end's operator route, whatever the status."""
        headers = {"Authorization": f"Bearer {self._operator_token.get_secret_value()}"}
        url = self._services[service][0] + path
        timeout = aiohttp.ClientTimeout(total=_PROBE_TIMEOUT)
        try:
            async with self._session.get(url, params=query, headers=headers, timeout=timeout) as reply:
                return await reply.json()
        except (aiohttp.ClientError, TimeoutError):
            raise Refusal.unavailable(service) from None

    @asynccontextmanager
    async def _post(
        self,
        call: Call[In, Out],
        caller: Caller,
        body: bytes | AsyncIterator[bytes],
        query: Mapping[str, str] | None = None,
        headers: Mapping[str, str] | None = None,
    ) -> AsyncIterator[aiohttp.ClientResponse]:
        if committer := COMMITTER.get():
            await committer.commit_now()
        async with self._calls[call.service].slot(caller.workspace.id):
            try:
                async with await self._send(call, caller, body, query, headers or {}) as reply:
                    if reply.status != 200:
                        raise await _refusal(call.service, reply)
                    yield reply
            except (aiohttp.ClientError, TimeoutError) as error:
                if isinstance(error.__cause__, Refusal):
                    # An upload that was refused as it passed through.
                    raise error.__cause__ from None
                log.warning("upstream.unreachable", part=call.service, error=type(error).__name__)
                # The business's queued calls would each wait as long again, to learn the same.
                self._calls[call.service].refuse_waiting(
                    caller.workspace.id, Refusal.unavailable(call.service)
                )
                raise Refusal.unavailable(call.service) from None

    async def _send(
        self,
        call: Call[In, Out],
        caller: Caller,
        body: bytes | AsyncIterator[bytes],
        query: Mapping[str, str] | None,
        more_headers: Mapping[str, str],
    ) -> aiohttp.ClientResponse:
        """Returns once the reply's headers have come."""
        url, key = self._services[call.service]
        headers = {
            "Authorization": f"Bearer {identity.mint(caller, call.service, key.get_secret_value())}",
            REQUEST_ID: get_contextvars().get("requestId", ""),
            **more_headers,
        }
        if attempt := Attempt.current():
            headers[idempotency.HEADER] = attempt.key_for_call(
                call.path, caller.workspace.id
            ).model_dump_json()
        timeout = aiohttp.ClientTimeout(
            total=_TRANSFER_TIMEOUT, sock_connect=_CONNECT_TIMEOUT, sock_read=call.timeout
        )
        uploaded = 0

        async def counted(file: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
            nonlocal uploaded
            async for chunk in file:
                uploaded += len(chunk)
                yield chunk

        data = body if isinstance(body, bytes) else counted(body)
        # sock_read starts only once the body is sent, which a frozen back end can delay for ever.
        async with asyncio.timeout(call.timeout) as deadline:
            is_long = call.timeout > _HEALTH_INTERVAL + _HEALTH_TIMEOUT
            watch = (
                asyncio.create_task(self._expire_if_frozen(url, deadline, lambda: uploaded))
                if is_long
                else None
            )
            try:
                return await self._session.post(
                    _parsed(url + call.path), params=query, data=data, headers=headers, timeout=timeout
                )
            finally:
                if watch:
                    watch.cancel()

    async def _expire_if_frozen(
        self, url: str, deadline: asyncio.Timeout, uploaded: Callable[[], int]
    ) -> None:
        """Polls the back end's /healthz, and expires the call's deadline when a poll times out."""
        with suppress(TimeoutError):
            while True:
                await asyncio.sleep(_HEALTH_INTERVAL)
                timeout = _HEALTH_TIMEOUT + uploaded() / _PARSED_BYTES_PER_SECOND
                # Other errors do not count: a stopping service refuses new calls but finishes this one.
                with suppress(aiohttp.ClientError):
                    async with asyncio.timeout(timeout), self._session.get(f"{url}/healthz") as reply:
                        await reply.read()
        if not deadline.expired():
            deadline.reschedule(0)


def _saved_reply(outcome: Outcome) -> str:
    """The action carries on with a repeated call's first reply. Without one it cannot, and ends here."""
    if outcome.reply is None:
        raise AlreadyDone(outcome)
    if attempt := Attempt.current():
        attempt.was_replayed = True
    return outcome.reply


async def _refusal(service: ServiceName, reply: aiohttp.ClientResponse) -> Refusal:
    try:
        problem = ErrorReply.model_validate_json(await reply.read()).error
    except ValidationError:
        return Refusal.unavailable(service)
    if problem.code == "unauthenticated":
        # The caller's credential is good. The gateway's own key for this service is not.
        log.error("upstream.refused_key", part=service)
        return Refusal.unavailable(service)
    wait = reply.headers.get("Retry-After")
    return Refusal(
        problem.code, problem.message, fields=problem.fields, retry_after=int(wait) if wait else None
    )
