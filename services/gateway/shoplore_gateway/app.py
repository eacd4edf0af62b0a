"""Builds the gateway service: its routes and its background jobs."""

import json
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web

from shoplore_common import app, http, outbox
from shoplore_common.service import Service
from shoplore_gateway import maintenance
from shoplore_gateway.actions import deliveries, invites, mail, refreshing, webhooks
from shoplore_gateway.api import openapi, operator_routes, routes
from shoplore_gateway.connector import routes as connector
from shoplore_gateway.dashboard import consent, private_path, reader_language
from shoplore_gateway.dashboard import routes as dashboard
from shoplore_gateway.runtime import sealing
from shoplore_gateway.runtime.context import Gateway
from shoplore_gateway.runtime.passwords import Passwords
from shoplore_gateway.runtime.rate_limit import RateLimit
from shoplore_gateway.runtime.upstream import Upstream
from shoplore_gateway.settings import GatewaySettings

NAME = "gateway"


@asynccontextmanager
async def running(settings: GatewaySettings) -> AsyncIterator[web.Application]:
    async with Upstream.connect(settings) as upstream, Service.running(NAME, settings) as service:
        rate_limit = RateLimit(service.redis, settings.redis_prefix, settings.rate_limit)
        sealer = await sealing.load(service.database, settings)
        gateway = Gateway(service, settings, service.database, upstream, Passwords(), rate_limit, sealer)
        document = json.dumps(openapi.document())

        async def describe(_request: web.Request) -> web.Response:
            return http.json_reply(document)

        application = app.create(service)
        application.on_response_prepare.append(_add_privacy_headers)
        application.add_routes(
            [web.get("/openapi.json", describe), *routes.routes(gateway), *operator_routes.routes(gateway)]
        )
        application.add_routes(connector.routes(gateway))
        pages = [*consent.page.routes(gateway), *dashboard.routes(gateway, openapi.document())]
        application.add_routes(private_path.routes(reader_language.routes(pages)))

        outbox.relay(service)
        deliveries.schedule_retries(gateway)
        maintenance.schedule(gateway)
        refreshing.schedule(gateway)
        await mail.start(gateway)
        if settings.print_invite and (link := await invites.create_for_sign_up(gateway, only_first=True)):
            print(f"No account exists yet. Make the first one at {link.url}", file=sys.stderr)
        async with webhooks.sending(gateway):
            yield application


async def _add_privacy_headers(_request: web.Request, reply: web.StreamResponse) -> None:
    reply.headers.setdefault("Cache-Control", "no-store")
    reply.headers["X-Content-Type-Options"] = "nosniff"
