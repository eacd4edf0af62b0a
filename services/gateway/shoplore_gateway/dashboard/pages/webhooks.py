"""The business's webhooks, and each one's recent deliveries."""

from aiohttp import web

from shoplore_common.contracts.webhooks import Failure, OffReason, WebhookDelivery
from shoplore_common.i18n import _
from shoplore_gateway import operations
from shoplore_gateway.dashboard.controller import PageController
from shoplore_gateway.dashboard.page_request import PageRequest

page = PageController("/w/{workspace}/connections/webhooks")
one = PageController("/w/{workspace}/connections/webhooks/{id}")

_OFF_REASONS: dict[OffReason, str] = {
    "paused": _("Someone switched it off."),
    "failing": _("Shoplore switched it off, because nothing got through for three days."),
    "gone": _("Shoplore switched it off, because the receiver said that the address is gone."),
    "secret_lost": _("Its secret was lost when Shoplore was restored from a backup."),
}
_MAKER_GONE = _("Shoplore switched it off, because whoever added it is no longer an owner or admin.")
_FAILURES: dict[Failure, str] = {
    "timeout": _("The receiver did not answer in time."),
    "unreachable": _("The receiver could not be reached."),
    "tls": _("The receiver’s certificate could not be trusted."),
    "private_address": _("That address is on a private network. Whoever runs this Shoplore can allow it."),
}
_SHOWN_BEFORE = _(
    "That webhook’s secret was made already, and is shown only once. "
    "If you did not copy it, delete the webhook and make another."
)


@page.view
async def show(request: PageRequest) -> web.Response:
    listed = await operations.webhooks.LIST_WEBHOOKS(request.context)
    return await request.render("webhooks.html", webhooks=listed.webhooks)


@page.action
async def create(request: PageRequest) -> web.Response:
    made = await operations.webhooks.CREATE_WEBHOOK(
        request.context, {"url": request.form["url"], "actions": _actions(request.form["actions"])}
    )
    return await request.show_secret("webhook_secret.html", _SHOWN_BEFORE, made=made)


@one.view
async def show_one(request: PageRequest) -> web.Response:
    context, which = request.context, _which(request)
    webhook = await operations.webhooks.READ_WEBHOOK(context, which)
    return await request.render(
        "webhook.html",
        webhook=webhook,
        recent=await operations.webhooks.LIST_WEBHOOK_DELIVERIES(context, which | request.paging()),
        off_reasons=_OFF_REASONS | ({} if webhook.made_by else {"paused": _MAKER_GONE}),
        why_failed=_why_failed,
    )


@one.action
async def save(request: PageRequest) -> web.Response:
    saved = await operations.webhooks.READ_WEBHOOK(request.context, _which(request))
    changes = request.form.changes({"url": saved.url, "actions": ", ".join(saved.actions or ())})
    await operations.webhooks.UPDATE_WEBHOOK(
        request.context,
        _which(request) | {name: text if name == "url" else _actions(text) for name, text in changes.items()},
    )
    return request.redirect_back(_("Saved.") if changes else _("Nothing was changed."))


@one.action
async def switch_on(request: PageRequest) -> web.Response:
    await operations.webhooks.UPDATE_WEBHOOK(request.context, _which(request) | {"enabled": True})
    return request.redirect_back(_("It is on, and what was not delivered is being sent again."))


@one.action
async def renew(request: PageRequest) -> web.Response:
    """Replaces a webhook whose secret is lost. It goes first, in case there is no room for one more."""
    context, which = request.context, _which(request)
    old = await operations.webhooks.READ_WEBHOOK(context, which)
    await operations.webhooks.DELETE_WEBHOOK(context, which)
    made = await operations.webhooks.CREATE_WEBHOOK(context, {"url": old.url, "actions": old.actions})
    return await request.show_secret("webhook_secret.html", _SHOWN_BEFORE, made=made)


@one.action
async def switch_off(request: PageRequest) -> web.Response:
    await operations.webhooks.UPDATE_WEBHOOK(request.context, _which(request) | {"enabled": False})
    return request.redirect_back(_("It is off."))


@one.action
async def send_test(request: PageRequest) -> web.Response:
    await operations.webhooks.TEST_WEBHOOK(request.context, _which(request))
    return request.redirect_back(_("A test is on its way. Reload this page to see how it went."))


@one.action
async def delete(request: PageRequest) -> web.Response:
    await operations.webhooks.DELETE_WEBHOOK(request.context, _which(request))
    return request.redirect(f"{request.home}/connections/webhooks", _("That webhook is deleted."))


def _why_failed(delivery: WebhookDelivery) -> str:
    if delivery.failure == "status":
        return _("The receiver answered %(status)s.", status=str(delivery.response_status))
    return _FAILURES[delivery.failure] if delivery.failure else ""


def _which(request: PageRequest) -> dict[str, object]:
    return {"id": request.http.match_info["id"]}


def _actions(typed: str) -> list[str] | None:
    return typed.lower().replace(",", " ").split() or None
