"""The operator's routes: health and logs, refused mail, one-time links, and lost second factors."""

import asyncio
from typing import Any, get_args

from aiohttp import web
from pydantic import StrictBool

from shoplore_common import http, probes
from shoplore_common.contracts.base import Request, ServiceName
from shoplore_common.errors import Refusal
from shoplore_gateway.actions import accounts, invites, mail, second_factor
from shoplore_gateway.domain.accounts import Email
from shoplore_gateway.runtime.context import Gateway

_BACK_ENDS: dict[str, ServiceName] = {name: name for name in get_args(ServiceName)}


class InviteRequest(Request):
    only_first: StrictBool = False


class AccountRequest(Request):
    email: Email


def routes(gateway: Gateway) -> list[web.RouteDef]:
    async def health(request: web.Request) -> web.Response:
        probes.require_operator(request, gateway.service)
        reports = await asyncio.gather(
            probes.readiness(gateway.service), *(_readiness(gateway, name) for name in _BACK_ENDS.values())
        )
        ready = all(report["ready"] for report in reports)
        services = dict(zip(["gateway", *_BACK_ENDS], reports, strict=True))
        return web.json_response({"ready": ready, "services": services}, status=200 if ready else 503)

    async def logs(request: web.Request) -> web.Response:
        probes.require_operator(request, gateway.service)
        arguments, name = probes.LogFilter.from_query(request.query), request.match_info["service"]
        if name == "gateway":
            return web.json_response({"lines": probes.recent_lines(arguments)})
        if name not in _BACK_ENDS:
            raise Refusal.not_found("service")
        answer = await gateway.upstream.probe(_BACK_ENDS[name], "/logs", arguments.known_in(request.query))
        if "lines" not in answer:
            raise Refusal.unavailable(name)
        return web.json_response(answer)

    async def mail_refusals(request: web.Request) -> web.Response:
        probes.require_operator(request, gateway.service)
        return web.json_response({"refusals": await mail.refusals(gateway)})

    async def invite(request: web.Request) -> web.Response:
        probes.require_operator(request, gateway.service)
        arguments = InviteRequest.parse(await http.read_json(request))
        if not (link := await invites.create_for_sign_up(gateway, only_first=arguments.only_first)):
            raise Refusal("conflict", "An account exists already.")
        return http.json_reply(link.to_json(), 201)

    async def reset_link(request: web.Request) -> web.Response:
        probes.require_operator(request, gateway.service)
        link = await accounts.create_reset_link(
            gateway, AccountRequest.parse(await http.read_json(request)).email
        )
        return http.json_reply(link.to_json(), 201)

    async def remove_second_factor(request: web.Request) -> web.Response:
        probes.require_operator(request, gateway.service)
        arguments = AccountRequest.parse(await http.read_json(request))
        await second_factor.remove_as_operator(gateway, arguments.email)
        return web.Response(status=204)

    return [
        web.get("/ops/health", health),
        web.get("/ops/{service}/logs", logs),
        web.get("/ops/mail", mail_refusals),
        web.post("/ops/invites", invite),
        web.post("/ops/reset-links", reset_link),
        web.post("/ops/second-factor-removals", remove_second_factor),
    ]


async def _readiness(gateway: Gateway, name: ServiceName) -> Any:
    try:
        return await gateway.upstream.probe(name, "/readyz")
    except Refusal:
        return {"ready": False, "checks": {"reachable": "failing"}}
