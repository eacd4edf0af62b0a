"""Routes a page: GET shows it, and its forms POST back to it, naming an action in their `do` field.

Two rules hold here for every form. One that is sent twice takes effect once, and one that is refused
comes back with its text still in it.
"""

import json
from collections.abc import Awaitable, Callable
from dataclasses import KW_ONLY, asdict, dataclass, field
from typing import TypeVar
from urllib.parse import urlencode

from aiohttp import hdrs, web
from structlog.contextvars import bind_contextvars

from shoplore_common import idempotency
from shoplore_common.errors import Refusal
from shoplore_common.i18n import _
from shoplore_common.logs import describe, log
from shoplore_gateway import request_auth
from shoplore_gateway.actions import members
from shoplore_gateway.dashboard import form_parsing, messages, reader_language
from shoplore_gateway.dashboard.page_request import Outcome, PageRequest
from shoplore_gateway.domain.second_factor import SecondFactorRequired
from shoplore_gateway.domain.tokens import SESSION_LIFETIME
from shoplore_gateway.runtime.context import Gateway

Handler = Callable[[PageRequest], Awaitable[web.StreamResponse]]
HandlerT = TypeVar("HandlerT", bound=Handler)
RepeatHandler = Callable[[PageRequest, Outcome], Awaitable[web.StreamResponse]]

_SENT_BEFORE = _(
    "That was sent before and was saved, at least in part. Check the page before you send it again."
)


@dataclass
class PageController:
    path: str
    _keywords: KW_ONLY
    # Open to someone who is not signed in.
    public: bool = False
    # Whether a form that was sent after the sign-in expired is offered again once they sign in.
    resumable: bool = True
    # The view is under None.
    _handlers: dict[str | None, Handler] = field(default_factory=dict)
    _repeat_handlers: dict[str, RepeatHandler] = field(default_factory=dict)

    def view(self, handler: HandlerT) -> HandlerT:
        """Registers the handler that shows the page, also around a form that was refused."""
        self._handlers[None] = handler
        return handler

    def action(self, handler: HandlerT) -> HandlerT:
        """Registers the handler of the forms whose `do` is its name."""
        self._handlers[handler.__name__] = handler
        return handler

    def on_repeat(self, action: Handler) -> Callable[[RepeatHandler], RepeatHandler]:
        """Registers what answers a repeat of `action`, when redirecting as before is not enough.

        The handler's request is not authenticated, since the first one may have changed who is signed in.
        """

        def register(handler: RepeatHandler) -> RepeatHandler:
            self._repeat_handlers[action.__name__] = handler
            return handler

        return register

    def routes(self, gateway: Gateway) -> list[web.RouteDef]:
        async def handle(http_request: web.Request) -> web.StreamResponse:
            request = PageRequest(
                http_request, request_auth.anonymous(gateway, http_request), self._handlers[None]
            )
            try:
                return await self._handle(request)
            except Refusal as refusal:
                return await self._show_error(request, refusal)
            except Exception as error:
                log.error("request.failed", **describe(error))
                return await self._show_error(request, Refusal.internal())

        return [web.get(self.path, handle), web.post(self.path, handle)]

    async def _handle(self, request: PageRequest) -> web.StreamResponse:
        # Before the form is read, or the error page would offer another site's fields for sending.
        request_auth.refuse_cross_site(request.http, request.context.gateway.settings)
        request.form = form = await form_parsing.read(request.http)
        if not form["once"]:
            return await self._dispatch(request)

        # The fields are part of the key, so going back and sending other text counts as a new request.
        digest = idempotency.digest(form["once"], request.here, form.fields, form.file_identity)
        key = idempotency.Key(digest=digest, keeps_reply=False, lifetime=SESSION_LIFETIME)
        try:
            # Before authenticating: the first request may have ended the session or the membership.
            return await self._dispatch_once(request, idempotency.Attempt(request.context.database, key))
        except idempotency.AlreadyDone as done:
            if done.outcome.reply:
                return await self._answer_repeat(request, Outcome(**json.loads(done.outcome.reply)))
            # The error page offers the form again, and that is then a new request.
            form.discard("once")
            raise Refusal("conflict", _SENT_BEFORE) from None

    async def _dispatch_once(self, request: PageRequest, attempt: idempotency.Attempt) -> web.StreamResponse:
        def outcome_of(_response: web.StreamResponse) -> idempotency.Outcome | None:
            return idempotency.Outcome(reply=json.dumps(asdict(request.outcome))) if request.outcome else None

        try:
            response = await attempt.run(lambda: self._dispatch(request), outcome_of)
        except idempotency.AlreadyDone as done:
            # A back end has met the first of two taps, whose outcome is about to be saved here.
            if not done.outcome.reply:
                await attempt.refuse_repeat(expected=True)
            raise
        if outcome := outcome_of(response):
            if not attempt.has_written:
                await attempt.remember(outcome)
        elif request.form.fault:
            # The first of two taps may be why the second was refused.
            await attempt.refuse_repeat()
        return response

    async def _answer_repeat(self, request: PageRequest, outcome: Outcome) -> web.StreamResponse:
        if handler := self._repeat_handlers.get(request.form["do"]):
            return await handler(request, outcome)
        return request.redirect_as_before(outcome)

    async def _dispatch(self, request: PageRequest) -> web.StreamResponse:
        try:
            request.context = await request_auth.from_session_cookie(
                request.context.gateway, request.http, request.http.match_info.get("workspace")
            )
        except Refusal as refusal:
            if refusal.problem.code == "not_found":
                raise await _not_a_member(request) from None
            if not (self.public and refusal.problem.code == "unauthenticated"):
                raise
        else:
            await reader_language.follow_account(request.http, request.context)
        if request.http.method != hdrs.METH_POST:
            return await request.view(request)
        if "cancel" in request.form:
            request.form.discard(request.form["cancel"])
            return await request.view(request)
        return await self._run_action(request)

    async def _run_action(self, request: PageRequest) -> web.StreamResponse:
        if not (action := self._handlers.get(request.form["do"])):
            raise Refusal("bad_request", _("That form is out of date. Open the page again."))
        try:
            return await action(request)
        except Refusal as refusal:
            bind_contextvars(code=refusal.problem.code)
            request.form.refusal = refusal
            page_with_form = await request.view(request)
            if not request.form.shown:
                raise
            return page_with_form

    async def _show_error(self, request: PageRequest, refusal: Refusal) -> web.Response:
        """Shows the error page, for when the page cannot be shown or no longer has the form that was sent."""
        bind_contextvars(code=refusal.problem.code)
        here = request.here
        request.form.refusal = refusal
        if isinstance(refusal, SecondFactorRequired) and not request.form.fields:
            return request.redirect("/account/security")
        if refusal.problem.code == "unauthenticated" and not self.public:
            if request.form.fields:
                held = request.form.resendable if self.resumable else []
                return await request.render("signin.html", next=here, held=held, open_to_all=False)
            return request.redirect("/signin" if here == "/" else f"/signin?{urlencode({'next': here})}")
        values = {"code": refusal.problem.code, "message": messages.refusal_text(refusal)}
        try:
            return await request.render("problem.html", **values)
        except Refusal:
            # The menu needs the database, which may be what is down.
            request.context = request_auth.anonymous(request.context.gateway, request.http)
            return await request.render("problem.html", **values)


async def _not_a_member(request: PageRequest) -> Refusal:
    """Tells a former member why the business is closed to them. A stranger learns nothing about it."""
    person = await request_auth.from_session_cookie(request.context.gateway, request.http)
    await reader_language.follow_account(request.http, person)
    for ended in await members.list_departures(person):
        if str(ended.id) == request.http.match_info["workspace"]:
            return Refusal("not_found", messages.departure(ended))
    return Refusal("not_found", messages.NOT_A_MEMBER)
