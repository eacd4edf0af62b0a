"""Agent tokens, which both the Memory page and the Internship page make and revoke."""

from datetime import UTC, datetime, timedelta

from aiohttp import web

from shoplore_common.errors import Refusal
from shoplore_gateway import operations as ops
from shoplore_gateway.dashboard.visit import Visit

_LIFETIMES = {str(days): timedelta(days=days) for days in (7, 30, 90, 365)}


async def make_token(visit: Visit) -> web.Response:
    if not (lifetime := _LIFETIMES.get(visit.form["days"])):
        raise Refusal.of_field("days", "Choose how long it lasts.")
    made = await ops.CREATE_AGENT_TOKEN(
        visit.context, {"name": visit.form["name"], "expiresAt": datetime.now(UTC) + lifetime}
    )
    return await visit.render("secret.html", made=made, noun="token", project=None)


async def revoke_token(visit: Visit) -> web.Response:
    await ops.REVOKE_AGENT_TOKEN(visit.context, visit.form.pick("id"))
    return visit.done("Revoked. That agent can no longer read or add anything.", at="agents")
