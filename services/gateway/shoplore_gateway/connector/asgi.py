"""Runs an ASGI application for one aiohttp request. The reply is gathered whole: nothing here streams."""

import asyncio

from aiohttp import web
from starlette.types import ASGIApp, Message

_REPLY_HEADERS = (b"content-type", b"allow")


async def call(application: ASGIApp, request: web.Request, body: bytes) -> web.Response:
    incoming: asyncio.Queue[Message] = asyncio.Queue()
    incoming.put_nowait({"type": "http.request", "body": body, "more_body": False})
    sent: list[Message] = []

    async def send(message: Message) -> None:
        sent.append(message)

    scope = {
        "type": "http",
        "asgi": {"version": "3.0"},
        "method": request.method,
        "path": request.path,
        "query_string": b"",
        "headers": [(name.lower(), value) for name, value in request.raw_headers],
    }
    await application(scope, incoming.get, send)

    start, *parts = sent
    return web.Response(
        status=start["status"],
        headers={name.decode(): value.decode() for name, value in start["headers"] if name in _REPLY_HEADERS},
        body=b"".join(part.get("body", b"") for part in parts),
    )
