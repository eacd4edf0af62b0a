"""The business-memory service and its routes."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web

from shoplore_business_memory.actions import history, lines, page
from shoplore_common import app, outbox
from shoplore_common.backend import RequestScope, Routes
from shoplore_common.contracts import base, business, page_lines
from shoplore_common.service import Service
from shoplore_common.settings import BackEndSettings

NAME: base.ServiceName = "business-memory"


@asynccontextmanager
async def running(settings: BackEndSettings) -> AsyncIterator[web.Application]:
    async with Service.running(NAME, settings) as service:
        application = app.create(service)
        routes = Routes(application, service, settings, RequestScope.factory(service))
        routes.answer(business.READ, page.read)
        routes.answer(business.HISTORY, history.list_versions)
        routes.answer(business.WRITE, page.write)
        routes.answer(business.FILL_EMPTY, page.fill_empty)
        routes.answer(page_lines.REWRITE, lines.rewrite)
        routes.answer(business.RESTORE, history.restore)
        routes.answer(business.PREVIEW_RESTORE, history.preview_restore)
        routes.answer(business.CONFIRM, page.confirm)
        routes.answer(business.ERASE_VERSION, history.erase_version)
        routes.answer(business.FIND_TEXT, history.find_text)
        routes.answer(business.ERASE_TEXT, history.erase_text)
        routes.answer(base.delete_workspace(NAME), page.delete_workspace)
        outbox.relay(service)
        yield application
