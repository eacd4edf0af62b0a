"""Builds a service's web application, and runs its process from start-up to shutdown."""

import asyncio
import gc
import os
import signal
import sys
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractAsyncContextManager, suppress
from typing import NoReturn

import uvloop
from aiohttp import web

from shoplore_common import http, logs, middleware, probes, settings
from shoplore_common.errors import StartupError
from shoplore_common.service import Service
from shoplore_common.settings import Settings, SettingsT

_DRAIN_TIMEOUT = 20
# Longer than the two minutes for which proxies keep an idle connection, so that they close it first.
_KEEPALIVE_TIMEOUT = 130
# At Python's 700 new objects, each request sets off a collection of what was about to be freed anyway. The
# second generation's 2, in place of 10, keeps its collections from growing with that and holding up the loop.
_COLLECTION_THRESHOLDS = (5000, 2)
# While a thread redacts a text or scans a page, each wake-up of the event loop waits this long for the GIL.
_SWITCH_INTERVAL = 0.0005
# For `asyncio.to_thread`. On two cores Python allows six, which files being read and pages being compared can
# fill, so that another business's request waits for one of those to end.
_MAX_THREADS = 32


def create(service: Service) -> web.Application:
    """Creates an application with the middleware and the probes that all four services share."""
    app = web.Application(client_max_size=http.BODY_LIMIT)
    middleware.install(app, service)
    app.add_routes(probes.routes(service))
    name = service.name.replace("-", "_")
    service.metrics.gauge(f"{name}_running", "Always 1, so that an alert can see it vanish.", lambda: 1)
    return app


def run(name: str, settings_class: type[SettingsT], main: Callable[[SettingsT], Awaitable[None]]) -> NoReturn:
    """Loads the settings, runs `main` and exits. A `StartupError` prints one sentence and exits with 78."""

    async def start() -> None:
        loaded = settings.load(settings_class)
        logs.configure(name, loaded.log_level)
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(_MAX_THREADS))
        await main(loaded)

    try:
        uvloop.run(start())
    except StartupError as error:
        print(f"{name} cannot start. {error}", file=sys.stderr)
        sys.exit(os.EX_CONFIG)
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
    sys.exit(0)


async def serve(application: AbstractAsyncContextManager[web.Application], config: Settings) -> None:
    """Listens until SIGTERM or Ctrl-C, then lets the requests under way finish."""
    async with application as app:
        # Keep start-up's objects out of later garbage collections, which block the event loop.
        gc.collect()
        gc.freeze()
        gc.set_threshold(*_COLLECTION_THRESHOLDS)
        sys.setswitchinterval(_SWITCH_INTERVAL)
        stop = asyncio.Event()
        for number in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
        # aiohttp's access log holds query strings, and a compressed body could unpack past any limit.
        runner = web.AppRunner(
            app,
            access_log=None,
            auto_decompress=False,
            keepalive_timeout=_KEEPALIVE_TIMEOUT,
            shutdown_timeout=_DRAIN_TIMEOUT,
        )
        await runner.setup()
        try:
            await _listen(runner, config)
            await stop.wait()
            logs.log.info("service.stopping")
        finally:
            await drain(runner, _DRAIN_TIMEOUT)


async def drain(runner: web.AppRunner, timeout: float) -> None:
    """Stops listening, and waits for the requests under way for at most `timeout` seconds."""
    # aiohttp alone can wait its `shutdown_timeout` twice, which is longer than a container's grace period.
    with suppress(TimeoutError):
        async with asyncio.timeout(timeout):
            await runner.cleanup()


async def _listen(runner: web.AppRunner, config: Settings) -> None:
    try:
        await web.TCPSite(runner, config.host, config.port, backlog=1024).start()
    except OSError as error:
        raise StartupError(
            f"It cannot listen on {config.host}:{config.port} ({error.strerror}): "
            "set another SHOPLORE_HOST or SHOPLORE_PORT."
        ) from None
    logs.log.info("service.listening", port=config.port)
