"""Agent tokens, which both the Memory page and the Internship page make and revoke."""

from datetime import UTC, datetime, timedelta

from aiohttp import web

from shoplore_common.errors import Refusal
from shoplore_common.i18n import _
from shoplore_gateway import operations
from shoplore_gateway.dashboard.page_request import PageRequest

_LIFETIMES = {str(days): timedelta(days=days) for days in (7, 30, 90, 365)}
_SHOWN_BEFORE = _(
    "That token was made already, and is shown only once. If you did not copy it, revoke it and make another."
)


async def make_token(request: PageRequest) -> web.Response:
    if not (lifetime := _LIFETIMES.get(request.form["days"])):
        raise Refusal.of_field("days", _("Choose how long it lasts."))
    made = await operations.credentials.CREATE_AGENT_TOKEN(
        request.context, {"name": request.form["name"], "expiresAt": datetime.now(UTC) + lifetime}
    )
    return await request.show_secret(
        "secret.html", _SHOWN_BEFORE, at="agents", made=made, is_key=False, project=None
    )


async def revoke_token(request: PageRequest) -> web.Response:
    await operations.credentials.REVOKE_AGENT_TOKEN(request.context, request.form.pick("id"))
    return request.redirect_back(_("Revoked. That agent can no longer read or add anything."), at="agents")
