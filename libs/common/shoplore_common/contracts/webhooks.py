"""Webhooks. Activity-log queues each delivery with its event. The gateway, which can reach out, sends it."""

from datetime import datetime
from typing import Annotated, Literal, get_args
from uuid import UUID

from pydantic import AfterValidator, AnyHttpUrl, Field, StrictBool, ValidationError

from shoplore_common.contracts.activity import Action, LoggedEvent
from shoplore_common.contracts.base import By, ById, Call, Done, Reply, Request, Text
from shoplore_common.contracts.paging import Page, Paged
from shoplore_common.i18n import _

MAX_WEBHOOKS = 10
# How many seconds a receiver has to answer.
SEND_TIMEOUT = 10

_ACTIONS_AND_SUBJECTS = {name for action in get_args(Action) for name in (action, action.partition(".")[0])}


def _check_url(text: str) -> str:
    try:
        url = AnyHttpUrl(text)
    except ValidationError:
        raise ValueError(_("Give a whole address that starts with https:// or http://.")) from None
    if url.username or url.password:
        raise ValueError(_("Leave the user name and password out. The signature shows who is calling."))
    return str(url)


def _check_action(name: str) -> str:
    if name not in _ACTIONS_AND_SUBJECTS:
        raise ValueError(
            _("Give events such as business.confirm or review, with commas between.").for_programs(
                "Give an action such as `business.confirm`, or a subject such as `review`."
            )
        )
    return name


Url = Annotated[str, Text(2000), AfterValidator(_check_url)]
Actions = Annotated[list[Annotated[str, AfterValidator(_check_action)]], Field(min_length=1, max_length=100)]
OffReason = Literal["paused", "failing", "gone", "secret_lost"]
Failure = Literal["status", "timeout", "unreachable", "tls", "private_address"]


class NewWebhook(Request):
    url: Url
    actions: Actions | None = None
    """Actions such as `business.confirm`, or whole subjects such as `review`. Without it, every event."""


class CreateWebhook(NewWebhook):
    sealed_secret: str


class WebhookChange(ById):
    url: Url | None = None
    actions: Actions | None = None
    """Left as it is when absent. Null means every event."""
    enabled: StrictBool | None = None
    """True also sends at once whatever has not been delivered."""


class Webhook(Reply):
    id: UUID
    url: str
    actions: list[str] | None
    enabled: bool
    off_reason: OffReason | None
    """`paused` by a person or with its maker's access, `failing` for three days, `gone` because the receiver
    answered 410, or `secret_lost` in a restore."""
    made_by: By | None
    """Who gave its address. Null once it was paused with their access, until someone switches it on."""
    failing: bool
    """A delivery is being tried again, and nothing has got through since its last try."""
    created_at: datetime

    @property
    def stopped_by_shoplore(self) -> bool:
        """Off, though nobody chose that."""
        return not self.enabled and (self.off_reason != "paused" or self.made_by is None)


class MadeWebhook(Webhook):
    secret: str
    """Verifies deliveries, as the Standard Webhooks specification describes. It is shown only here."""


class Webhooks(Page):
    webhooks: list[Webhook]


class ListDeliveries(ById, Paged):
    pass


class WebhookDelivery(Reply):
    id: UUID
    """The event's id, which is also the `webhook-id` header."""
    action: str
    status: Literal["pending", "delivered", "failed"]
    attempts: int
    response_status: int | None
    failure: Failure | None
    """Why the last attempt failed. `status` means an answer that was not 2xx."""
    created_at: datetime
    attempted_at: datetime | None
    next_attempt_at: datetime | None


class WebhookDeliveries(Page):
    deliveries: list[WebhookDelivery]


class Claim(Request):
    limit: int


class ClaimedDelivery(Reply):
    workspace: UUID
    webhook: UUID
    url: str
    sealed_secret: str
    event: LoggedEvent


class Claimed(Reply):
    deliveries: list[ClaimedDelivery]


class AttemptResult(Request):
    webhook: UUID
    event: UUID
    response_status: int | None
    failure: Failure | None


CREATE = Call("activity-log", "/webhooks/create", CreateWebhook, Webhook)
LIST = Call("activity-log", "/webhooks/list", Paged, Webhooks, timeout=5)
GET = Call("activity-log", "/webhooks/get", ById, Webhook, timeout=5)
UPDATE = Call("activity-log", "/webhooks/update", WebhookChange, Webhook)
DELETE = Call("activity-log", "/webhooks/delete", ById, Done)
TEST = Call("activity-log", "/webhooks/test", ById, Done)
LIST_DELIVERIES = Call("activity-log", "/webhooks/deliveries", ListDeliveries, WebhookDeliveries, timeout=5)
# The gateway's sender makes these two calls. A claim spans every workspace.
CLAIM = Call("activity-log", "/webhooks/claim", Claim, Claimed)
REPORT = Call("activity-log", "/webhooks/report", AttemptResult, Done)
