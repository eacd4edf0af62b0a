"""The activity-log service and its routes."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import timedelta

from aiohttp import web
from pydantic import Field

from shoplore_activity_log import actions, consumer, webhooks
from shoplore_common import app
from shoplore_common.backend import RequestScope, Routes
from shoplore_common.contracts import activity, base
from shoplore_common.contracts import webhooks as webhook_calls
from shoplore_common.service import Service
from shoplore_common.settings import BackEndSettings

NAME: base.ServiceName = "activity-log"


class ActivityLogSettings(BackEndSettings):
    # 0 keeps events for ever.
    activity_retention_days: int = Field(0, ge=0, le=36_500)


@asynccontextmanager
async def running(settings: ActivityLogSettings) -> AsyncIterator[web.Application]:
    async with Service.running(NAME, settings) as service:
        application = app.create(service)
        routes = Routes(application, service, settings, RequestScope.factory(service))
        routes.answer(activity.LIST, actions.list_events)
        routes.answer(activity.SAVE, consumer.save_now)
        routes.answer(base.delete_workspace(NAME), actions.delete_workspace)
        routes.answer(webhook_calls.CREATE, webhooks.create)
        routes.answer(webhook_calls.LIST, webhooks.list_webhooks)
        routes.answer(webhook_calls.GET, webhooks.read)
        routes.answer(webhook_calls.UPDATE, webhooks.update)
        routes.answer(webhook_calls.DELETE, webhooks.delete)
        routes.answer(webhook_calls.TEST, webhooks.send_test)
        routes.answer(webhook_calls.LIST_DELIVERIES, webhooks.list_deliveries)
        routes.answer(webhook_calls.CLAIM, webhooks.claim)
        routes.answer(webhook_calls.REPORT, webhooks.report)
        # Unlike the other services, this one is not ready without Redis.
        service.checks["redis"] = service.redis.ping
        await consumer.retry_parked(service)
        consumer.consume(service)
        webhooks.schedule(service)
        if settings.activity_retention_days:
            actions.schedule_retention(service, timedelta(days=settings.activity_retention_days))
        yield application
