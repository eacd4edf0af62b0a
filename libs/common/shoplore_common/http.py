"""Reading requests and writing replies, the same way in every service."""

import asyncio
import json
from collections.abc import AsyncGenerator, AsyncIterator, Mapping
from contextlib import aclosing
from typing import Any

from aiohttp import hdrs, web
from aiohttp.http import HttpProcessingError

from shoplore_common.errors import ErrorReply, Refusal
from shoplore_common.logs import describe, log

MIB = 1024 * 1024
BODY_LIMIT = 2 * MIB
_PEER_WAIT = 30


def bearer(request: web.Request) -> str | None:
    scheme, _, token = request.headers.get(hdrs.AUTHORIZATION, "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None


def too_large(limit: int) -> Refusal:
    return Refusal("too_large", f"That is more than {limit // MIB} MiB. Send less at a time.")


def chunks(request: web.Request, limit: int) -> AsyncIterator[bytes]:
    """The body as it arrives. One that is too large is refused by its header, or else as soon as it shows."""
    if (request.content_length or 0) > limit:
        raise too_large(limit)

    async def read() -> AsyncIterator[bytes]:
        size = 0
        while not request.content.at_eof():
            try:
                async with asyncio.timeout(_PEER_WAIT):
                    chunk = await request.content.readany()
            except (OSError, HttpProcessingError, web.RequestPayloadError):
                raise Refusal("bad_request", "The body did not arrive whole. Send it again.") from None
            if (size := size + len(chunk)) > limit:
                raise too_large(limit)
            yield chunk

    return read()


async def read_body(request: web.Request, limit: int = BODY_LIMIT) -> bytes:
    return b"".join([chunk async for chunk in chunks(request, limit)])


async def read_json(request: web.Request, limit: int = BODY_LIMIT) -> Any:
    """No body reads as `{}`."""
    try:
        return json.loads(await read_body(request, limit) or b"{}")
    except (ValueError, RecursionError):
        raise Refusal("bad_request", "The body must be JSON, in UTF-8 and not deeply nested.") from None


def json_reply(body: str, status: int = 200, headers: Mapping[str, str] | None = None) -> web.Response:
    return web.Response(text=body, status=status, content_type="application/json", headers=headers)


def error_reply(refusal: Refusal) -> web.Response:
    reply = json_reply(ErrorReply(error=refusal.problem).model_dump_json(), refusal.status)
    if refusal.retry_after is not None:
        reply.headers[hdrs.RETRY_AFTER] = str(refusal.retry_after)
    if refusal.status == 401:
        reply.headers[hdrs.WWW_AUTHENTICATE] = "Bearer"
    return reply


async def stream_json(
    request: web.Request, body: AsyncGenerator[bytes, None], headers: Mapping[str, str] | None = None
) -> web.StreamResponse:
    """A failure before the first chunk is an ordinary error. One after it breaks the connection, so that half
    a file never looks like a whole one."""
    async with aclosing(body):
        chunk: bytes | None = await anext(body)
        reply = web.StreamResponse(headers=headers)
        reply.content_type = "application/json"
        try:
            await reply.prepare(request)
            while chunk is not None:
                async with asyncio.timeout(_PEER_WAIT):
                    await reply.write(chunk)
                chunk = await anext(body, None)
        except Exception as error:
            log.warning("stream.broken", **describe(error))
            if request.transport:
                request.transport.abort()
    return reply
