"""The Activity page, which tells events as plain sentences."""

from collections.abc import Mapping
from typing import Any

from aiohttp import web

from shoplore_common.contracts.activity import Action, Detail, LoggedEvent
from shoplore_common.contracts.attribution import Author
from shoplore_common.contracts.business import TITLES
from shoplore_gateway import operations
from shoplore_gateway.actions import names
from shoplore_gateway.dashboard import messages
from shoplore_gateway.dashboard.controller import PageController
from shoplore_gateway.dashboard.page_request import PageRequest

page = PageController("/w/{workspace}/activity")

SUBJECTS = {
    "business": "The Business page",
    "fact": "Facts",
    "memory": "Turning on, off and exports",
    "source": "Interview and brief",
    "keep": "The keep list",
    "review": "Review",
    "import": "Imports",
    "document": "Documents",
    "contact": "Team and suppliers",
    "member": "Members",
    "invite": "Invites",
    "key": "Keys",
    "connector": "Connected AIs",
    "agent_token": "Agent tokens",
    "project": "Projects",
    "webhook": "Webhooks",
    "workspace": "Settings",
}

# Each follows the name of whoever did it.
SENTENCES: dict[Action, str] = {
    "business.update": "changed {sections}",
    "business.confirm": "confirmed the Business page",
    "business.erase_version": "erased an old version of the Business page",
    "business.erase_text": "erased some text from the history of the Business page",
    "memory.on": "turned on business memory",
    "memory.off": "turned off and deleted business memory",
    "memory.export": "exported the memory",
    "fact.add": "added {facts}",
    "fact.correct": "corrected {facts}",
    "fact.withdraw": "withdrew {facts}",
    "fact.restore": "restored {facts}",
    "fact.erase": "erased {facts}",
    "fact.update": "changed the dates of {facts}, or who sees it",
    "fact.confirm": "said that a fact is still true",
    "review.conflict": "added something that seems to disagree with another fact",
    "import.undo": "undid an import",
    "document.create": "added a document",
    "document.update": "changed a document’s name, or who sees it",
    "document.delete": "deleted a document",
    "contact.create": "added someone to Team and suppliers",
    "contact.update": "changed an entry in Team and suppliers",
    "contact.delete": "deleted an entry from Team and suppliers",
    "connector.token_reused": (
        "refused an out-of-date sign-in from “{target}”, which is still connected. That is usually a second "
        "window. If you do not recognize it, revoke it"
    ),
    "source.update": "updated the interview or brief",
    "source.delete": "deleted the interview or brief",
    "keep.update": "changed the keep list",
    "review.propose": "suggested a correction",
    "review.publish": "asked to show something to customers",
    "review.ask": "asked a question",
    "review.resolve": "settled an item in Review",
    "import.upload": "sent an import for approval",
    "import.approve": "approved an import of {facts}",
    "import.reject": "threw an import away",
    "workspace.create": "set up this business",
    "workspace.update": "changed the business’s details",
    "workspace.restore": "was restored from a backup",
    "workspace.require_second_factor": "required a second factor of owners and admins",
    "workspace.waive_second_factor": "stopped requiring a second factor",
    "webhook.create": "added a webhook",
    "webhook.update": "changed a webhook",
    "webhook.delete": "deleted a webhook",
    "webhook.test": "sent a test to a webhook",
    "webhook.switch_off": "switched off a webhook that no longer works",
    "invite.create": "made an invite link",
    "invite.cancel": "cancelled an invite",
    "member.join": "joined",
    "member.update": "changed the membership of {target}",
    "member.remove": "ended the membership of {target}",
    "project.create": "added the project “{target}”",
    "project.delete": "deleted the project “{target}”",
    "key.create": "made the key “{target}”",
    "key.update": "changed what the key “{target}” may do",
    "key.revoke": "revoked the key “{target}”",
    "connector.create": "connected “{target}”",
    "connector.update": "changed what “{target}” may do",
    "connector.revoke": "disconnected “{target}”",
    "agent_token.create": "made the agent token “{target}”",
    "agent_token.revoke": "revoked the agent token “{target}”",
}

# More exact sentences, by an event's detail. `{credential}` is, for example, `the key “Till”`.
_DETAILED_SENTENCES: dict[Detail, str] = {
    "by_editing": "changed what apps and customers read of the Business page",
    "checkin": "wrote a weekly check-in, which added {facts}",
    "dates": "changed the dates of {facts}",
    "made_public": "opened {facts} to customers",
    "made_team": "set {facts} for the team",
    "made_owners": "limited {facts} to owners",
    "relinked": "put a name from Team and suppliers back into {facts}",
    "end_date": "changed the last day of {target}’s internship",
    "facts_allowed": "allowed {credential} to use facts",
    "facts_stopped": "stopped {credential} from using facts",
    "sees_public": "limited {credential} to what is for customers",
    "sees_team": "set {credential} to see what the team may know",
    "sees_owners": "let {credential} see everything, “Owners only” included",
    "trusted": "trusted {credential} to correct facts without Review",
    "untrusted": "stopped trusting {credential}",
    "project_deleted": "revoked {credential}, by deleting its project",
    "member_left": "ended {credential}, along with a membership",
    "role_changed": "ended {credential}, along with a change of role",
    "reconnected": "ended the older connection of {credential}, by connecting it again",
    "token_reused": "disconnected {credential}, because its sign-in was used from two places",
    "memory_off": "revoked {credential}, by turning memory off",
}
_SENTENCES_BY_BOTH: dict[tuple[Action, Detail], str] = {
    ("webhook.switch_off", "member_left"): "switched off a webhook, along with its maker’s membership",
    ("webhook.switch_off", "role_changed"): "switched off a webhook, along with its maker’s change of role",
    ("webhook.switch_off", "secrets_lost"): "switched off a webhook whose secret was lost in a restore",
    ("workspace.restore", "secrets_lost"): (
        "was restored from a backup without its sealing key, so everyone’s second factor was removed"
    ),
}
# For the events whose detail is a role.
_ROLE_SENTENCES: dict[Action, str] = {
    "invite.create": "made an invite link for {role}",
    "member.join": "joined as {role}",
    "member.update": "made {target} {role}",
}
# By an event's subject: the words of the link to its target, and the page under the business.
_LINKS = {
    "fact": ("See the fact", "memory?fact={id}#facts"),
    "webhook": ("See the webhook", "connections/webhooks/{id}"),
    "document": ("See the document", "documents/{id}"),
}
_REMOVALS = ("fact.erase", "webhook.delete", "document.delete")
_CREDENTIAL_NOUNS = {"key": "the key ", "agent_token": "the agent token "}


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


def _sentence(event: LoggedEvent, target: str) -> str:
    if (event.action, event.target_id) == ("member.remove", event.actor.id):
        return "left the business"
    detail = event.detail or ""
    by_role = _look_up(_ROLE_SENTENCES, event.action) if detail in messages.ROLES else None
    by_detail = _look_up(_SENTENCES_BY_BOTH, (event.action, detail)) or _look_up(_DETAILED_SENTENCES, detail)
    sentence = by_role or by_detail or _look_up(SENTENCES, event.action)
    return (sentence or "made a change").format(
        sections=messages.join_with_and([f"“{TITLES[name]}”" for name in event.sections or ()]),
        facts="a fact" if event.count in (None, 1) else f"{event.count:,} facts",
        target=target,
        credential=f"{_CREDENTIAL_NOUNS.get(event.action.partition('.')[0], '')}“{target}”",
        role=f"{'an' if detail.startswith(('a', 'i', 'o')) else 'a'} {detail}",
    )


def _look_up(sentences: Mapping[Any, str], key: object) -> str | None:
    """Takes any string, since a newer service may send a word that this gateway does not know."""
    return sentences.get(key)
