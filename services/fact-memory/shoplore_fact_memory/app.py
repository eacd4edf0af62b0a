"""Wires up the fact-memory service."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from aiohttp import web
from pydantic import Field

from shoplore_common import app, http, outbox
from shoplore_common.backend import Routes
from shoplore_common.service import Service
from shoplore_common.settings import BackEndSettings
from shoplore_fact_memory import routes
from shoplore_fact_memory.actions import background_check, switch
from shoplore_fact_memory.runtime.app_state import AppState
from shoplore_fact_memory.stores.memories import refuse_privileged_role
from shoplore_fact_memory.text import conflicts, lexical, search
from shoplore_fact_memory.text.redaction import Redactor

NAME = "fact-memory"
APP_STATE = web.AppKey("state", AppState)


class FactMemorySettings(BackEndSettings):
    index_cache_mb: int = Field(256, ge=1)


@asynccontextmanager
async def running(settings: FactMemorySettings) -> AsyncIterator[web.Application]:
    async with Service.running(NAME, settings) as service:
        async with service.database.connection() as connection:
            await refuse_privileged_role(connection)
        redactor = await asyncio.to_thread(Redactor)
        state = AppState(
            service, redactor, settings.index_cache_mb * http.MIB, settings.service_key.get_secret_value()
        )
        await asyncio.to_thread(search.warm_up)
        await asyncio.to_thread(lexical.warm_up)

        application = app.create(service)
        application[APP_STATE] = state
        routes.add_to(Routes(application, service, settings, partial(switch.enter, state)))

        outbox.relay(service)
        service.repeat("indexes.drop_outdated", state.indexes.drop_outdated, pause=1)
        service.repeat("caches.forget", partial(_forget_cached, state), pause=30)
        service.repeat("files.forget_old", state.files.forget_old, pause=30)
        service.repeat("conflicts.check", partial(background_check.run_round, state), pause=1)
        _add_metrics(service, state)
        yield application


async def _forget_cached(state: AppState) -> None:
    """So that a replica that no request reaches forgets a deleted contact or an erased fact too."""
    state.directories.clear()
    conflicts.forget_texts()


def _add_metrics(service: Service, state: AppState) -> None:
    gauge = service.metrics.gauge
    gauge("redaction_queue", "Texts waiting for redaction.", lambda: state.redaction.workers.waiting)
    gauge("search_indexes", "Search indexes in memory.", state.indexes.__len__)
    gauge("search_index_bytes", "Estimated size of those indexes.", state.indexes.size)
