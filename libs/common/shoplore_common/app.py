"""From settings to a process that serves until it is told to stop."""

import asyncio
import gc
import os
import signal
import sys
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager
from typing import NoReturn

import uvloop
from aiohttp import web

from shoplore_common import http, logs, middleware, probes, settings
from shoplore_common.errors import StartupError
from shoplore_common.service import Service
from shoplore_common.settings import Settings, SettingsT

_DRAIN_SECONDS = 20
# For a connection that sends no whole request. Proxies keep an idle one for up to two minutes.
_IDLE_SECONDS = 130


def create(service: Service) -> web.Application:
    """An application with the middleware and the probes that all four services share."""
    app = web.Application(client_max_size=http.BODY_LIMIT)
    middleware.install(app, service)
    app.add_routes(probes.routes(service))
    return app


def run(name: str, kind: type[SettingsT], main: Callable[[SettingsT], Awaitable[None]]) -> NoReturn:
    """A process's whole life. What only the operator can fix ends it with one sentence and EX_CONFIG."""

    async def start() -> None:
        loaded = settings.load(kind)
        logs.configure(name, loaded.log_level)
        await main(loaded)

    try:
        uvloop.run(start())
    except StartupError as error:
        print(f"{name} cannot start. {error}", file=sys.stderr)
        sys.exit(os.EX_CONFIG)
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
    sys.exit(0)


async def serve(application: AbstractAsyncContextManager[web.Application], where: Settings) -> None:
    """Listens until SIGTERM or Ctrl-C, then lets the requests under way finish."""
    async with application as app:
        # A full collection holds up the event loop. It need not walk what starting up has loaded.
        gc.collect()
        gc.freeze()
        stop = asyncio.Event()
        for number in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
        # aiohttp's access log holds query strings, and a compressed body could unpack past any limit.
        runner = web.AppRunner(
            app,
            access_log=None,
            auto_decompress=False,
            keepalive_timeout=_IDLE_SECONDS,
            shutdown_timeout=_DRAIN_SECONDS,
        )
        await runner.setup()
        try:
            await _listen(runner, where)
            await stop.wait()
            logs.log.info("service.stopping")
        finally:
            await runner.cleanup()


async def _listen(runner: web.AppRunner, where: Settings) -> None:
    try:
        await web.TCPSite(runner, where.host, where.port, backlog=1024).start()
    except OSError as error:
        raise StartupError(
            f"It cannot listen on {where.host}:{where.port} ({error.strerror}): "
            "set another SHOPLORE_HOST or SHOPLORE_PORT."
        ) from None
    logs.log.info("service.listening", port=where.port)
