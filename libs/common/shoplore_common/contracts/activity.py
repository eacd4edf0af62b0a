"""Events. They hold ids, counts and words from closed lists, never anyone's text."""

from datetime import datetime
from typing import Annotated, Literal
from uuid import UUID

from pydantic import Field

from shoplore_common.contracts.attribution import Author
from shoplore_common.contracts.base import By, Call, Done, Message, Reply, Request
from shoplore_common.contracts.business import Section
from shoplore_common.contracts.paging import Instant, Page, Paged
from shoplore_common.identity import Role, Visibility

Action = Literal[
    "business.update",
    "business.confirm",
    "business.erase_version",
    "business.erase_text",
    "memory.on",
    "memory.off",
    "memory.export",
    "fact.add",
    "fact.correct",
    "fact.withdraw",
    "fact.restore",
    "fact.erase",
    "fact.update",
    "fact.confirm",
    "source.update",
    "source.delete",
    "keep.update",
    "review.propose",
    "review.ask",
    "review.publish",
    "review.conflict",
    "review.resolve",
    "import.upload",
    "import.approve",
    "import.reject",
    "import.undo",
    "document.create",
    "document.update",
    "document.delete",
    "contact.create",
    "contact.update",
    "contact.delete",
    "workspace.create",
    "workspace.update",
    "workspace.restore",
    "workspace.require_second_factor",
    "workspace.waive_second_factor",
    "invite.create",
    "invite.cancel",
    "member.join",
    "member.update",
    "member.remove",
    "project.create",
    "project.delete",
    "key.create",
    "key.update",
    "key.revoke",
    "connector.create",
    "connector.update",
    "connector.revoke",
    "connector.token_reused",
    "agent_token.create",
    "agent_token.revoke",
    "webhook.create",
    "webhook.update",
    "webhook.delete",
    "webhook.test",
    "webhook.switch_off",
]

# One word that qualifies an action.
Detail = Literal[
    # business.confirm, when an owner's own change needed no Confirm.
    "by_editing",
    # fact.add
    "checkin",
    # fact.update
    "dates",
    "made_public",
    "made_team",
    "made_owners",
    "relinked",
    # invite.create, member.join and member.update: the role that is given.
    Role,
    # member.update, when only an intern's end date changed.
    "end_date",
    # key.update and connector.update
    "facts_allowed",
    "facts_stopped",
    "sees_public",
    "sees_team",
    "sees_owners",
    "trusted",
    "untrusted",
    # key.revoke, connector.revoke and agent_token.revoke: what took the credential with it.
    # webhook.switch_off has the two that are about a member.
    "project_deleted",
    "member_left",
    "role_changed",
    "memory_off",
    # connector.revoke: its member connected the same AI again, or an old code or refresh token was reused.
    "reconnected",
    "token_reused",
    # workspace.restore and webhook.switch_off: the backup was restored without its sealing key.
    "secrets_lost",
]

MADE_VISIBLE_TO: dict[Visibility, Detail] = {
    "public": "made_public",
    "team": "made_team",
    "owners": "made_owners",
}

# On the wire only the form is checked, so a newer service can send a value that the log does not know.
DetailName = Annotated[str, Field(pattern=r"^[a-z_]{1,24}$")]
ActionName = Annotated[str, Field(pattern=r"^[a-z_]{1,24}(\.[a-z_]{1,24})?$")]


class Event(Message):
    id: UUID
    workspace: UUID
    action: ActionName
    at: Instant
    actor: By
    target_id: UUID | None = None
    count: int | None = Field(None, ge=0, lt=2**31)
    detail: DetailName | None = None
    sections: list[Section] | None = None
    pause_webhooks_except: list[UUID] | None = None
    """Given when the target has stopped being an owner or admin, so the log pauses the webhooks they made."""


class SaveEvents(Request):
    events: list[Event]


class ListActivity(Paged):
    action: ActionName | None = None
    """One action, such as `fact.add`, or a whole subject, such as `fact`."""


class LoggedEvent(Reply):
    id: UUID
    action: str
    at: datetime
    actor: Author
    sections: list[Section] | None = None
    target_id: UUID | None = None
    count: int | None = None
    detail: str | None = None
    """One word that qualifies the action, such as `checkin`, a role, `facts_allowed` or `member_left`."""


class Activity(Page):
    events: list[LoggedEvent]


LIST = Call("activity-log", "/activity/list", ListActivity, Activity, timeout=5)
# For events that should take effect before the reply. The outbox still sends them, in case this fails.
SAVE = Call("activity-log", "/activity/save", SaveEvents, Done, timeout=3)
