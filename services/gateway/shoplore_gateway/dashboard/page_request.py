"""One request to the dashboard, and the two ways to answer it: a page or a redirect."""

import re
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote, unquote

from aiohttp import hdrs, web

from shoplore_gateway import request_auth
from shoplore_gateway.dashboard import menu
from shoplore_gateway.dashboard.forms import Form
from shoplore_gateway.dashboard.templating import environment
from shoplore_gateway.operations.base import AnyOperation
from shoplore_gateway.runtime.context import Context
from shoplore_gateway.translation import translate

_NOTICE_COOKIE = "shoplore_notice"
# On a form that script.js sends itself, so that the page and its text stay if no answer comes.
_SENT_BY_SCRIPT = "X-Sent-By-Script"
_CONTENT_SECURITY_POLICY = (
    "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; frame-ancestors 'none'; form-action 'self'"
)
# A path on this site. Browsers read `//` and `/\` as another host, and drop tabs and line breaks.
_LOCAL_PATH = re.compile(r"/(?!/)[!-\[\]-~]*")


@dataclass(frozen=True)
class Outcome:
    """How to answer a repeat of a form that took effect. It is stored, so it holds no text and no secret."""

    # A path, or only a `#fragment` or nothing for the page that the form was sent to.
    location: str = ""
    notice: str = ""
    # The id of what was made, for a page's `on_repeat` handler.
    made: str = ""


@dataclass
class PageRequest:
    http: web.Request
    context: Context
    # The handler that shows the page.
    view: Callable[["PageRequest"], Awaitable[web.StreamResponse]]
    form: Form = field(default_factory=Form)
    # A notice for a page that answers a form directly, without a redirect.
    notice: str = ""
    # Set by `redirect`. An action that changes something and renders its own reply sets it itself.
    outcome: Outcome | None = None

    @property
    def home(self) -> str:
        """The path under which this business's pages are."""
        return f"/w/{self.context.workspace.id}"

    @property
    def here(self) -> str:
        return local_path(self.http.raw_path)

    def query(self, *names: str) -> dict[str, str]:
        return {name: value for name in names if (value := self.http.query.get(name))}

    def paging(self, name: str = "cursor", limit: int = 25) -> dict[str, object]:
        """Returns a list's paging arguments. Give each list on a page its own query parameter, `name`."""
        return {"limit": limit, "cursor": self.http.query.get(name)}

    def validate(self, operation: AnyOperation, arguments: Mapping[str, object]) -> None:
        """Refuses what `operation` would refuse for its caller or its arguments, without running it."""
        operation.authorize(self.context)
        operation.request.parse(arguments)

    async def render(
        self, template: str, /, *, form_action: Sequence[str] = (), **values: object
    ) -> web.Response:
        """Renders a page. `form_action` names other origins to which its forms may lead."""
        context, refusal = self.context, self.form.fault
        if "workspace" in self.http.match_info and context.optional_principal:
            session = self.http.cookies[request_auth.SESSION_COOKIE]
            values |= {
                "menu": await menu.build(context, session),
                "workspace": context.workspace,
                "home": self.home,
            }
        notice = unquote(self.http.cookies.get(_NOTICE_COOKIE, ""))
        html = environment.get_template(template).render(
            request=self.http,
            here=self.here,
            person=context.optional_principal,
            may=context.may,
            origin=context.gateway.settings.origin,
            sent=self.form,
            notice=self.notice or notice,
            **values,
        )
        reply = web.Response(
            # The URL is written into the page, and can hold lone surrogates.
            body=html.encode(errors="replace"),
            content_type="text/html",
            charset="utf-8",
            status=refusal.status if refusal else 200,
            headers={
                "Content-Security-Policy": " ".join([_CONTENT_SECURITY_POLICY, *form_action]),
                "X-Frame-Options": "DENY",
                # With no-referrer, a browser would send our own forms with `Origin: null`.
                "Referrer-Policy": "same-origin",
            },
        )
        if refusal and refusal.retry_after is not None:
            reply.headers[hdrs.RETRY_AFTER] = str(refusal.retry_after)
        # A page that the script fetches is not shown, so its notice is left for the next one.
        if notice and "X-Background" not in self.http.headers:
            reply.del_cookie(_NOTICE_COOKIE)
        return reply

    def see_other(self, address: str) -> web.Response:
        """Sends the browser to any address. A script cannot read where a 303 leads, so it gets a 204."""
        status = 204 if _SENT_BY_SCRIPT in self.http.headers else 303
        return web.Response(status=status, headers={hdrs.LOCATION: address})

    def redirect(self, to: str, notice: str = "") -> web.Response:
        """Redirects. The notice is stored and travels in a cookie: give it counts, never anyone's text."""
        notice = translate(notice)
        path, mark, fragment = to.partition("#")
        self.outcome = Outcome(mark + fragment if path == self.here else to, notice)
        reply = self.see_other(local_path(to))
        if notice:
            secure = request_auth.is_https(self.http, self.context.gateway.settings)
            reply.set_cookie(
                _NOTICE_COOKIE, quote(notice), max_age=60, httponly=True, samesite="Lax", secure=secure
            )
        return reply

    def redirect_back(self, notice: str = "", *, at: str = "") -> web.Response:
        """Redirects to the page that the form was on."""
        return self.redirect(self.here + (at and f"#{at}"), notice)

    async def show_again(self, notice: str, *, keeping: Mapping[str, str]) -> web.StreamResponse:
        """Shows the page without a redirect, for when it needs fields that must stay out of its address."""
        notice = translate(notice)
        self.form, self.notice, self.outcome = Form(list(keeping.items())), notice, Outcome(notice=notice)
        return await self.view(self)

    def redirect_as_before(self, outcome: Outcome) -> web.Response:
        """Answers a repeated form."""
        page = "" if outcome.location.startswith("/") else self.here
        return self.redirect(page + outcome.location, outcome.notice)

    async def show_secret(
        self, template: str, shown_before: str, /, *, at: str = "", **values: Any
    ) -> web.Response:
        """Renders a page that shows a new secret. A repeat cannot show it again, and says `shown_before`."""
        self.outcome = Outcome(at and f"#{at}", translate(shown_before))
        return await self.render(template, **values)


def local_path(address: str) -> str:
    return address if _LOCAL_PATH.fullmatch(address) else "/"
