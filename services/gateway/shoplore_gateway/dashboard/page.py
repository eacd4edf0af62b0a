"""A page shows itself on GET, and its forms POST back to it, naming an action in their `do` field.

Whatever goes wrong with a form is handled here, once: the page comes back with the text still in it.
"""

from collections.abc import Awaitable, Callable
from dataclasses import KW_ONLY, dataclass, field
from typing import TypeVar
from urllib.parse import urlencode

from aiohttp import hdrs, web
from structlog.contextvars import bind_contextvars

from shoplore_common.errors import Refusal
from shoplore_common.logs import describe, log
from shoplore_gateway import doorway
from shoplore_gateway.context import Gateway
from shoplore_gateway.dashboard import wording
from shoplore_gateway.dashboard.forms import Form
from shoplore_gateway.dashboard.visit import Visit

Handler = Callable[[Visit], Awaitable[web.StreamResponse]]
HandlerT = TypeVar("HandlerT", bound=Handler)


@dataclass
class Page:
    path: str
    _: KW_ONLY
    # Open to someone who is not signed in.
    public: bool = False
    # Whether a form that was sent as the sign-in ran out is offered again afterwards.
    resumable: bool = True
    _handlers: dict[str | None, Handler] = field(default_factory=dict)

    def view(self, handler: HandlerT) -> HandlerT:
        self._handlers[None] = handler
        return handler

    def action(self, handler: HandlerT) -> HandlerT:
        """Handles the forms whose `do` is the handler's name."""
        self._handlers[handler.__name__] = handler
        return handler

    def routes(self, gateway: Gateway) -> list[web.RouteDef]:
        async def handle(request: web.Request) -> web.StreamResponse:
            visit = Visit(request, doorway.as_anyone(gateway, request))
            try:
                return await self._answer(visit)
            except Refusal as refusal:
                return await self._explain(visit, refusal)
            except Exception as error:
                log.error("request.failed", **describe(error))
                return await self._explain(visit, Refusal("internal", "Something went wrong in Shoplore."))

        return [web.get(self.path, handle), web.post(self.path, handle)]

    async def _answer(self, visit: Visit) -> web.StreamResponse:
        request, gateway = visit.request, visit.context.gateway
        # First of all, or another site's fields would be offered back for sending.
        doorway.refuse_other_sites(request, gateway.settings)
        visit.form = await Form.read(request)
        try:
            visit.context = await doorway.as_person(gateway, request, request.match_info.get("workspace"))
        except Refusal as refusal:
            if not (self.public and refusal.problem.code == "unauthenticated"):
                raise
        if request.method == hdrs.METH_POST:
            return await self._act(visit)
        return await self._handlers[None](visit)

    async def _act(self, visit: Visit) -> web.StreamResponse:
        if not (action := self._handlers.get(visit.form["do"])):
            raise Refusal("bad_request", "That form is out of date. Open the page again.")
        try:
            return await action(visit)
        except Refusal as refusal:
            bind_contextvars(code=refusal.problem.code)
            visit.form.refusal = refusal
            again = await self._handlers[None](visit)
            if not visit.form.shown:
                raise
            return again

    async def _explain(self, visit: Visit, refusal: Refusal) -> web.Response:
        """For when the page itself cannot be shown, or no longer has the form that was sent."""
        bind_contextvars(code=refusal.problem.code)
        here = visit.here
        visit.form.refusal = refusal
        if refusal.problem.code == "unauthenticated" and not self.public:
            if visit.form.fields:
                held = visit.form.carried if self.resumable else []
                return await visit.render("signin.html", next=here, held=held, open_to_all=False)
            return visit.redirect("/signin" if here == "/" else f"/signin?{urlencode({'next': here})}")
        values = {"code": refusal.problem.code, "message": wording.refusal(refusal)}
        try:
            return await visit.render("problem.html", **values)
        except Refusal:
            # The menu needs the database, which may be the very thing that is down.
            visit.context = doorway.as_anyone(visit.context.gateway, visit.request)
            return await visit.render("problem.html", **values)
