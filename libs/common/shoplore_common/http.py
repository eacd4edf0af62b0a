"""Reading requests and writing replies, the same way in every service."""

import asyncio
import json
import re
import time
from collections.abc import AsyncGenerator, AsyncIterator, Mapping
from contextlib import aclosing, asynccontextmanager
from typing import Any

from aiohttp import hdrs, web
from aiohttp.http import HttpProcessingError

from shoplore_common.errors import ErrorReply, Refusal
from shoplore_common.i18n import WITH_TEMPLATES, _
from shoplore_common.logs import describe, log

MIB = 1024 * 1024
BODY_LIMIT = 2 * MIB
# Parsing takes time for each value, so they are counted first. Valid requests have far fewer.
_MAX_VALUES = 5000
# A value ends at a comma or a closing bracket that is not inside a string.
_VALUE = r"""(?: [^",\]}]++ | "(?: [^"\\]++ | \\. )*+" )*+ [,\]}]"""
_TOO_MANY_VALUES = re.compile(f"(?:{_VALUE}){{{_MAX_VALUES + 1}}}", re.VERBOSE)
_PEER_TIMEOUT = 30
_MIN_BYTES_PER_SECOND = 8 * 1024
# Half of the requests that a service takes at once, so that stalled senders leave room for the rest.
_MAX_STALLED = 128
_CUT_SHORT = _("That did not arrive whole. Send it again.").for_programs(
    "The body did not arrive whole. Send it again."
)
# The timeout of each body that is being waited for, the longest wait first.
_stalled: dict[asyncio.Timeout, None] = {}


def bearer(request: web.Request) -> str | None:
    scheme, _space, token = request.headers.get(hdrs.AUTHORIZATION, "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None


def too_large(limit: int) -> Refusal:
    return Refusal(
        "too_large", _("That is more than %(limit)s MiB. Send less at a time.", limit=limit // MIB)
    )


def chunks(request: web.Request, limit: int) -> AsyncIterator[bytes]:
    """Yields the body as it arrives. It is refused as soon as its header or its size passes the limit."""
    if (request.content_length or 0) > limit:
        raise too_large(limit)

    async def read() -> AsyncIterator[bytes]:
        size, timeout = 0, float(_PEER_TIMEOUT)
        while not request.content.at_eof():
            started = time.monotonic()
            try:
                if not (chunk := request.content.read_nowait()):
                    async with awaiting_sender(timeout):
                        chunk = await request.content.readany()
            except (OSError, HttpProcessingError, web.RequestPayloadError):
                raise Refusal("bad_request", _CUT_SHORT) from None
            if (size := size + len(chunk)) > limit:
                raise too_large(limit)
            # Each received byte extends the deadline a little, so a slow sender times out too.
            time_left = timeout - (time.monotonic() - started)
            timeout = min(time_left + len(chunk) / _MIN_BYTES_PER_SECOND, _PEER_TIMEOUT)
            yield chunk

    return read()


@asynccontextmanager
async def awaiting_sender(seconds: float = _PEER_TIMEOUT) -> AsyncIterator[None]:
    """A timeout for reading a body. When too many bodies are stalled, the oldest gets a 503 at once."""
    if len(_stalled) >= _MAX_STALLED:
        longest = next(iter(_stalled))
        del _stalled[longest]
        if not longest.expired():
            longest.reschedule(0)
    deadline = asyncio.timeout(seconds)
    _stalled[deadline] = None
    try:
        async with deadline:
            yield
    except TimeoutError:
        if deadline not in _stalled:
            raise Refusal.busy("Shoplore") from None
        raise
    finally:
        _stalled.pop(deadline, None)


async def read_body(request: web.Request, limit: int = BODY_LIMIT) -> bytes:
    return b"".join([chunk async for chunk in chunks(request, limit)])


async def read_json(request: web.Request, limit: int = BODY_LIMIT) -> Any:
    """Parses the body. An empty one counts as `{}`."""
    try:
        text = (await read_body(request, limit)).decode("utf-8-sig")
        # A match with no comma is deep nesting, which the parser refuses quickly by itself.
        if (values := _TOO_MANY_VALUES.match(text)) and "," in values[0]:
            raise Refusal.of_field("body", f"That is more than {_MAX_VALUES:,} values. Send less at a time.")
        return json.loads(text or "{}")
    except (ValueError, RecursionError):
        raise Refusal("bad_request", "The body must be JSON, in UTF-8 and not deeply nested.") from None


def json_reply(body: str, status: int = 200, headers: Mapping[str, str] | None = None) -> web.Response:
    return web.Response(text=body, status=status, content_type="application/json", headers=headers)


def error_reply(refusal: Refusal, *, with_templates: bool = False) -> web.Response:
    context = WITH_TEMPLATES if with_templates else None
    reply = json_reply(ErrorReply(error=refusal.problem).model_dump_json(context=context), refusal.status)
    if refusal.retry_after is not None:
        reply.headers[hdrs.RETRY_AFTER] = str(refusal.retry_after)
    if refusal.status == 401:
        reply.headers[hdrs.WWW_AUTHENTICATE] = "Bearer"
    return reply


async def stream_json(
    request: web.Request, body: AsyncGenerator[bytes, None], headers: Mapping[str, str] | None = None
) -> web.StreamResponse:
    """Streams a JSON reply.

    A failure before the first chunk is an ordinary error. A later one cuts the connection, so that half a
    file never looks whole.
    """
    async with aclosing(body):
        chunk: bytes | None = await anext(body)
        reply = web.StreamResponse(headers=headers)
        reply.content_type = "application/json"
        try:
            await reply.prepare(request)
            while chunk is not None:
                async with asyncio.timeout(_PEER_TIMEOUT):
                    await reply.write(chunk)
                chunk = await anext(body, None)
        except Exception as error:
            log.warning("stream.broken", **describe(error))
            if request.transport:
                request.transport.abort()
    return reply
