"""How a back end answers the gateway's calls."""

from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from aiohttp import web
from structlog.contextvars import bind_contextvars

from shoplore_common import http, identity
from shoplore_common.contracts.base import Call, In, Out, Reply
from shoplore_common.database import Database
from shoplore_common.idempotency import (
    HEADER,
    REPLAYED_HEADER,
    AlreadyDone,
    Attempt,
    HashedFile,
    Key,
    Outcome,
)
from shoplore_common.identity import Caller
from shoplore_common.service import Service
from shoplore_common.settings import BackEndSettings

Scope = TypeVar("Scope")

# The gateway has applied the public limit. Defaults and escapes may have added a little to a body since.
_BODY_LIMIT = 2 * http.BODY_LIMIT
# With this header, a reply is for a REST caller as it is: its sentences come without their templates.
RELAY_HEADER = "X-Shoplore-Relay"


@dataclass(frozen=True)
class RequestScope:
    """Who is calling, and where their data is."""

    database: Database
    caller: Caller

    @classmethod
    def factory(cls, service: Service) -> Callable[[Caller], Awaitable["RequestScope"]]:
        async def enter(caller: Caller) -> RequestScope:
            return cls(service.database, caller)

        return enter


class Routes(Generic[Scope]):
    """Registers a back end's actions. `enter` makes the scope that each is given, from the caller."""

    def __init__(
        self,
        app: web.Application,
        service: Service,
        settings: BackEndSettings,
        enter: Callable[[Caller], Awaitable[Scope]],
    ) -> None:
        self._app = app
        self._database = service.database
        self._audience = service.name
        self._key = settings.service_key.get_secret_value()
        self._enter = enter

    def answer(self, call: Call[In, Out], action: Callable[[Scope, In], Awaitable[Out]]) -> None:
        async def handle(scope: Scope, request: web.Request) -> web.Response:
            arguments = await self.arguments(call, request)
            return await self._run_once(request, lambda: action(scope, arguments))

        self.answer_raw(call, handle)

    def answer_upload(
        self,
        call: Call[In, Out],
        action: Callable[[Scope, In, AsyncIterator[bytes]], Awaitable[Out]],
        limit: int,
        *,
        is_fetched: bool = False,
    ) -> None:
        """For a write whose body is a file of up to `limit` bytes. Its arguments are in the query."""

        async def handle(scope: Scope, request: web.Request) -> web.Response:
            arguments = call.request.from_query(request.query)
            file = HashedFile(http.chunks(request, limit), is_fetched=is_fetched)
            return await self._run_once(request, lambda: action(scope, arguments, file.chunks), file)

        self.answer_raw(call, handle)

    def answer_raw(
        self, call: Call[In, Out], handle: Callable[[Scope, web.Request], Awaitable[web.StreamResponse]]
    ) -> None:
        """For a read whose body or reply is a file."""

        async def route(request: web.Request) -> web.StreamResponse:
            caller = identity.verify(http.bearer(request) or "", self._audience, self._key)
            bind_contextvars(workspace=str(caller.workspace.id))
            return await handle(await self._enter(caller), request)

        self._app.router.add_post(call.path, route)

    @staticmethod
    async def arguments(call: Call[In, Out], request: web.Request) -> In:
        return call.request.parse(await http.read_json(request, _BODY_LIMIT))

    async def _run_once(
        self, request: web.Request, action: Callable[[], Awaitable[Reply]], file: HashedFile | None = None
    ) -> web.Response:
        """Runs the action. If the call's key is saved already, answers with its `Outcome` instead."""
        if HEADER not in request.headers:
            with_templates = RELAY_HEADER not in request.headers
            return http.json_reply((await action()).to_json(with_templates=with_templates))
        key = Key.model_validate_json(request.headers[HEADER])
        try:
            reply = await Attempt(self._database, key, file).run(action, lambda done: Outcome.of(done, key))
        except AlreadyDone as done:
            response = http.json_reply(done.outcome.model_dump_json())
            response.headers[REPLAYED_HEADER] = "true"
            return response
        return http.json_reply(reply.to_json(with_templates=True))
