"""The REST routes: one for each row of the table of operations."""

from hashlib import blake2b
from typing import Any

from aiohttp import hdrs, web
from aiohttp.typedefs import Handler

from shoplore_common import http, idempotency
from shoplore_common.contracts.base import Call, Reply
from shoplore_common.contracts.business import Business
from shoplore_common.contracts.imports import IMPORT_LIMIT
from shoplore_common.errors import Refusal
from shoplore_gateway import operations, request_auth
from shoplore_gateway.actions.oauth.scope import lacks_write_scope
from shoplore_gateway.api import retries
from shoplore_gateway.domain import policy
from shoplore_gateway.domain.accounts import SignedIn, SignedOut
from shoplore_gateway.domain.files import Download, Upload
from shoplore_gateway.domain.oauth.issuer import Issuer
from shoplore_gateway.domain.policy import Permission
from shoplore_gateway.operations.base import AnyOperation
from shoplore_gateway.runtime.context import Context, Gateway


def routes(gateway: Gateway) -> list[web.RouteDef]:
    return [
        web.route(method, path, _handler(gateway, views))
        for (method, path), views in operations.BY_ROUTE.items()
    ]


def _handler(gateway: Gateway, views: dict[str | None, AnyOperation]) -> Handler:
    async def handle(request: web.Request) -> web.StreamResponse:
        operation = views.get(request.query.get("view"), views[None])
        context = await _authenticate(gateway, request, operation.permission)
        if lacks_write_scope(context, operation.permission):
            return _insufficient_scope(request, context, operation.permission)
        operation.authorize(context)
        arguments = await _arguments(request, operation)
        if request.method == hdrs.METH_POST and (key := request.headers.get(idempotency.HEADER)):
            reply, replayed = await retries.run_once(context, operation, arguments, key)
            response = _respond(gateway, request, operation, reply)
            if replayed:
                response.headers[idempotency.REPLAYED_HEADER] = "true"
            return response
        if isinstance(operation.handler, Call) and operation.status != 204 and not operation.alternate_status:
            # Nothing in the reply matters here. Reading and writing ten hits again is a tenth of a search.
            body = await context.relay(operation.handler, operation.request.parse(arguments))
            return web.Response(
                body=body, status=operation.status, content_type="application/json", charset="utf-8"
            )
        reply = await operation(context, arguments)
        if isinstance(reply, Download):
            return await request_auth.send_download(request, reply)
        return _respond(gateway, request, operation, reply)

    return handle


async def _authenticate(gateway: Gateway, request: web.Request, permission: Permission) -> Context:
    if permission is Permission.ANYONE:
        request_auth.refuse_cross_site(request, gateway.settings)
        return request_auth.anonymous(gateway, request)
    workspace = request.headers.get("X-Workspace") if policy.needs_workspace(permission) else None
    authenticate = (
        request_auth.from_session_cookie if http.bearer(request) is None else request_auth.from_bearer_token
    )
    return await authenticate(gateway, request, workspace)


def _insufficient_scope(request: web.Request, context: Context, permission: Permission) -> web.Response:
    """Refuses a read-only connector's write, with the challenge that tells its client to ask for more."""
    denied = http.error_reply(Refusal("forbidden", policy.refusal_message(context.principal, permission)))
    issuer = Issuer.for_host(request.host, context.gateway.settings.origin)
    denied.headers[hdrs.WWW_AUTHENTICATE] = issuer.challenge("", "insufficient_scope")
    return denied


async def _arguments(request: web.Request, operation: AnyOperation) -> dict[str, Any]:
    if issubclass(operation.request, Upload):
        return {**operation.request.known_in(request.query), "body": http.chunks(request, IMPORT_LIMIT)}
    if not operation.has_body:
        names = operation.request.known_in(request.query) if request.query_string else {}
        # A list may come as `?keepKeys=a&keepKeys=b` as well as `?keepKeys=a,b`.
        query = {name: ",".join(dict.fromkeys(request.query.getall(name))) for name in names}
        return {**query, **request.match_info}
    body = await http.read_json(request)
    if not isinstance(body, dict):
        raise Refusal.of_field("body", "The body must be a JSON object.")
    if repeated := body.keys() & request.match_info.keys():
        raise Refusal.of_field(repeated.pop(), "This belongs in the path, not in the body.")
    query = {name: request.query[name] for name in operation.in_query if name in request.query}
    return {**body, **query, **request.match_info}


def _respond(gateway: Gateway, request: web.Request, operation: AnyOperation, reply: Reply) -> web.Response:
    status = (
        operation.alternate_status[0]
        if operation.alternate_status and operation.alternate_status[1](reply)
        else operation.status
    )
    response = web.Response(status=204) if status == 204 else http.json_reply(reply.to_json(), status)
    match reply:
        case SignedIn():
            request_auth.start_session(request, response, gateway.settings, reply.session)
        case SignedOut():
            response.del_cookie(request_auth.SESSION_COOKIE)
        case Business() if request.method == hdrs.METH_GET:
            return _with_etag(request, response)
    return response


def _with_etag(request: web.Request, response: web.Response) -> web.Response:
    """Adds an ETag, or answers 304. It hashes this caller's whole reply, so any change shows."""
    assert isinstance(response.body, bytes)
    tag = blake2b(response.body, digest_size=12).hexdigest()
    if any(known.value in (tag, "*") for known in request.if_none_match or ()):
        response = web.Response(status=304)
    response.headers[hdrs.ETAG] = f'"{tag}"'
    return response
