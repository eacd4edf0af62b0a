"""What happens around every request, outermost first: log and measure, handle errors, shed load."""

import re
import secrets
import time
from functools import cache

from aiohttp import hdrs, web
from aiohttp.typedefs import Handler, Middleware
from structlog.contextvars import bind_contextvars, clear_contextvars

from shoplore_common import http
from shoplore_common.errors import Refusal
from shoplore_common.logs import describe, describe_cause, log
from shoplore_common.service import Service
from shoplore_common.settings import BackEndSettings

REQUEST_ID = "X-Request-Id"
_ID_KEY = web.RequestKey("request_id", str)
# A caller's own id is used only if it is a UUID, so that it cannot carry text into the logs.
_ID_SHAPE = re.compile(r"[0-9a-f]{32}|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_PROBES = ("/healthz", "/readyz", "/metrics", "/logs")
_MAX_IN_FLIGHT = 256


def install(app: web.Application, service: Service) -> None:
    app.middlewares.extend([_observe(service), _handle_errors(service), _shed_load(service)])
    app.on_response_prepare.append(_add_request_id)


def _observe(service: Service) -> Middleware:
    histogram_for = cache(service.metrics.requests.labels)

    @web.middleware
    async def observe(request: web.Request, handler: Handler) -> web.StreamResponse:
        given = request.headers.get(REQUEST_ID, "")
        request[_ID_KEY] = given if _ID_SHAPE.fullmatch(given) else secrets.token_hex(16)
        clear_contextvars()
        bind_contextvars(requestId=request[_ID_KEY])
        started = time.perf_counter()
        reply = await handler(request)
        seconds = time.perf_counter() - started

        resource = request.match_info.route.resource
        route = resource.canonical if resource else "unmatched"
        method = request.method if request.method in hdrs.METH_ALL else "OTHER"
        histogram_for(method, route, reply.status).observe(seconds)
        write = log.warning if reply.status >= 500 else log.debug if route in _PROBES else log.info
        write("request", method=method, route=route, status=reply.status, ms=round(seconds * 1000, 1))
        return reply

    return observe


def _handle_errors(service: Service) -> Middleware:
    # A back end's refusal goes to the gateway, which may have to translate it.
    with_templates = isinstance(service.settings, BackEndSettings)

    @web.middleware
    async def handle_errors(request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            return await handler(request)
        except Refusal as refusal:
            bind_contextvars(code=refusal.problem.code, **describe_cause(refusal))
            return http.error_reply(refusal, with_templates=with_templates)
        except web.HTTPException as exception:
            return _from_aiohttp(exception)
        except Exception as error:
            log.error("request.failed", **describe(error))
            return http.error_reply(Refusal.internal(), with_templates=with_templates)

    return handle_errors


def _from_aiohttp(exception: web.HTTPException) -> web.Response:
    match exception:
        case web.HTTPNotFound():
            return http.error_reply(Refusal.not_found("route"))
        case web.HTTPMethodNotAllowed():
            reply = http.error_reply(Refusal("method_not_allowed", "This route does not take that method."))
            reply.headers[hdrs.ALLOW] = exception.headers[hdrs.ALLOW]
            return reply
        case web.HTTPRequestEntityTooLarge():
            return http.error_reply(http.too_large(http.BODY_LIMIT))
        case web.HTTPError():
            return http.error_reply(Refusal("bad_request", "That request could not be understood."))
        case _:
            return web.Response(status=exception.status, headers=exception.headers)


def _shed_load(service: Service) -> Middleware:
    in_flight = 0
    service.metrics.gauge("requests_in_flight", "Requests being answered.", lambda: in_flight)

    @web.middleware
    async def shed_load(request: web.Request, handler: Handler) -> web.StreamResponse:
        nonlocal in_flight
        if in_flight >= _MAX_IN_FLIGHT and request.path not in _PROBES:
            raise Refusal.busy(service.name)
        in_flight += 1
        try:
            return await handler(request)
        finally:
            in_flight -= 1

    return shed_load


async def _add_request_id(request: web.Request, reply: web.StreamResponse) -> None:
    if _ID_KEY in request:
        reply.headers[REQUEST_ID] = request[_ID_KEY]
