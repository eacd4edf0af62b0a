"""The Activity page, which tells events as plain sentences."""

from aiohttp import web
from markupsafe import Markup

from shoplore_common.contracts.activity import LoggedEvent
from shoplore_common.contracts.attribution import Author
from shoplore_common.i18n import _
from shoplore_gateway import operations, translation
from shoplore_gateway.actions import names
from shoplore_gateway.dashboard import activity_sentences, messages
from shoplore_gateway.dashboard.controller import PageController
from shoplore_gateway.dashboard.page_request import PageRequest

page = PageController("/w/{workspace}/activity")

SUBJECTS = {
    "business": _("The Business page"),
    "fact": _("Facts"),
    "memory": _("Turning on, off and exports"),
    "source": _("Interview and brief"),
    "keep": _("The keep list"),
    "review": _("Review"),
    "import": _("Imports"),
    "document": _("Documents"),
    "contact": _("Team and suppliers"),
    "member": _("Members"),
    "invite": _("Invites"),
    "key": _("Keys"),
    "connector": _("Connected AIs"),
    "agent_token": _("Agent tokens"),
    "project": _("Projects"),
    "webhook": _("Webhooks"),
    "workspace": _("Settings"),
}

# By an event's subject: the words of the link to its target, and the page under the business.
_LINKS = {
    "fact": (_("See the fact"), "memory?fact={id}#facts"),
    "webhook": (_("See the webhook"), "connections/webhooks/{id}"),
    "document": (_("See the document"), "documents/{id}"),
}
_REMOVALS = ("fact.erase", "webhook.delete", "document.delete")


@page.view
async def show(request: PageRequest) -> web.Response:
    listed = await operations.activity.LIST_ACTIVITY(
        request.context, request.paging(limit=50) | request.query("action")
    )
    targets = {
        event.id: Author(kind="user", id=event.target_id) for event in listed.events if event.target_id
    }
    await names.fill(request.context, list(targets.values()))
    gone = {event.target_id for event in listed.events if event.action in _REMOVALS}
    events = [
        (
            event,
            _sentence(event, _name(targets.get(event.id), event)),
            None if event.target_id in gone else _link(event),
        )
        for event in listed.events
    ]
    return await request.render("activity.html", events=events, cursor=listed.next_cursor, subjects=SUBJECTS)


def _link(event: LoggedEvent) -> tuple[str, str] | None:
    link = _LINKS.get(event.action.partition(".")[0])
    return (link[0], link[1].format(id=event.target_id)) if link and event.target_id else None


def _name(target: Author | None, event: LoggedEvent) -> str:
    """Names an event's target, and says whose AI it is unless its holder is the one who acted."""
    if target is None:
        return ""
    return target.name if target.holder and target.holder.id == event.actor.id else messages.author(target)


def _sentence(event: LoggedEvent, target: str) -> Markup:
    who = Markup("<strong>{}</strong>").format(translation.translate(messages.author(event.actor)))
    return translation.current().write_html(activity_sentences.sentence(event, who, target).template)
