"""Who may do what: one table, for REST, the connector and the dashboard."""

from dataclasses import dataclass
from datetime import datetime
from enum import Enum, auto
from typing import Literal
from uuid import UUID

from shoplore_common.i18n import _
from shoplore_common.identity import Actor, Role, Workspace

Access = Literal["full", "read"]


@dataclass(frozen=True)
class Principal:
    """The authenticated caller, as read from the database at the start of the request."""

    actor: Actor
    name: str
    token_hash: bytes
    # None for a person who has not said which of their businesses they mean.
    workspace: Workspace | None
    access: Access = "full"
    facts: bool = True
    project: UUID | None = None
    # When the internship of this person, or of this credential's holder, ends.
    ends_at: datetime | None = None
    # Rises when a member leaves or changes their name. It is part of the name cache's key.
    departures: int = 0
    # Rises when the Business page changes. `runtime.recent_pages` goes by it.
    page_changes: int = 0
    # Their only business requires a second factor, which they lack. `workspace` is then None.
    needs_second_factor: bool = False
    # For a signed-in person: the language that they chose, if any, and the locale that their mail is in.
    language: str | None = None
    locale: str | None = None


class Permission(Enum):
    # Needs no credential: signing up or in, and using a link.
    ANYONE = auto()
    # Asking who the caller is. Any valid session or token may.
    IDENTIFY = auto()
    # A person's own details and sign-ins, and making or joining a business.
    OWN_ACCOUNT = auto()

    # Reading the Business page and the projects.
    READ_SECTIONS = auto()
    # Reading a business's details, its memory's status and the context for an AI.
    READ_WORKSPACE = auto()
    # Reading the Business page's earlier versions.
    READ_HISTORY = auto()
    # Editing the Business page.
    WRITE_SECTIONS = auto()
    # Restoring an earlier version of the Business page.
    RESTORE_SECTIONS = auto()
    # Confirming the Business page, for the apps that read only confirmed text.
    CONFIRM = auto()
    READ_FACTS = auto()
    ADD_FACTS = auto()
    # Leaving a question for the owner in Review.
    ASK = auto()
    # Changing or withdrawing a fact at once, without Review.
    CORRECT_FACTS = auto()
    # Sending a file or a document's new edition for approval, and following it.
    SEND_EDITION = auto()
    # Seeing how many items wait in Review, but not what they say.
    COUNT_REVIEW = auto()
    # Sending an intern's check-in.
    CHECK_IN = auto()
    # Looking after the facts: Review, sources, contacts, visibility and erasing.
    CURATE = auto()
    # Switching or exporting memory, approving imports, erasing history, deleting the business.
    OWN = auto()
    # Members, invites, keys, projects, webhooks and the business's settings.
    MANAGE = auto()
    READ_ACTIVITY = auto()
    # What every member may do: connect an AI, manage their own credentials, and leave.
    BELONG = auto()
    MAKE_AGENT_TOKEN = auto()


_OWNER_AND_ADMIN = {"owner", "admin"}
_WRITERS = _OWNER_AND_ADMIN | {"developer"}
_PEOPLE = _WRITERS | {"viewer", "intern"}
_WRITING_PROGRAMS = {"full key", "full connector"}
_PROGRAMS = _WRITING_PROGRAMS | {"read key", "read connector"}
_FACT_WRITERS = _WRITERS | {"intern"} | _WRITING_PROGRAMS | {"agent"}
# A key or connector that sees only `public`, whatever its `access`.
_PUBLIC = "public credential"
_EVERYONE = _PEOPLE | _PROGRAMS | {"agent", "project key", _PUBLIC}

TABLE: dict[Permission, set[str]] = {
    Permission.READ_SECTIONS: _EVERYONE,
    Permission.READ_WORKSPACE: _EVERYONE - {"project key"},
    Permission.READ_HISTORY: _WRITERS | {"viewer"} | _PROGRAMS,
    Permission.WRITE_SECTIONS: _WRITERS | _WRITING_PROGRAMS,
    Permission.RESTORE_SECTIONS: _WRITERS | _WRITING_PROGRAMS,
    Permission.CONFIRM: _OWNER_AND_ADMIN,
    Permission.READ_FACTS: _EVERYONE - {"project key"},
    Permission.ADD_FACTS: _FACT_WRITERS,
    Permission.ASK: _FACT_WRITERS | {_PUBLIC},
    Permission.CORRECT_FACTS: _OWNER_AND_ADMIN | _WRITING_PROGRAMS,
    Permission.SEND_EDITION: _OWNER_AND_ADMIN | _WRITING_PROGRAMS,
    Permission.COUNT_REVIEW: _OWNER_AND_ADMIN | {"full connector", "read connector"},
    Permission.CHECK_IN: {"intern"},
    Permission.CURATE: _OWNER_AND_ADMIN,
    Permission.OWN: {"owner"},
    Permission.MANAGE: _OWNER_AND_ADMIN,
    Permission.READ_ACTIVITY: _OWNER_AND_ADMIN | {"full key"},
    Permission.BELONG: _PEOPLE,
    Permission.MAKE_AGENT_TOKEN: _PEOPLE - {"viewer"},
}

_NEED_FACTS_GRANT = {
    Permission.READ_FACTS,
    Permission.ADD_FACTS,
    Permission.ASK,
    Permission.CORRECT_FACTS,
    Permission.SEND_EDITION,
}
_NEED_TRUST = {Permission.CORRECT_FACTS}
_NEED_EVERY_SECTION = {Permission.READ_HISTORY, Permission.RESTORE_SECTIONS, Permission.READ_ACTIVITY}


def can_manage(role: Role | None) -> bool:
    return role in TABLE[Permission.MANAGE]


def needs_workspace(permission: Permission) -> bool:
    return permission in TABLE


def needs_sign_in(permission: Permission) -> bool:
    return permission is Permission.OWN_ACCOUNT or TABLE.get(permission, _EVERYONE) <= _PEOPLE


def allows(principal: Principal, permission: Permission) -> bool:
    actor = principal.actor
    if not needs_workspace(permission):
        return permission is not Permission.OWN_ACCOUNT or actor.kind == "user"
    return (
        _caller_type(principal) in TABLE[permission]
        # A connector or an agent token can do no more than its holder can now.
        and (actor.role is None or actor.role in TABLE[permission])
        and (principal.facts or permission not in _NEED_FACTS_GRANT)
        and (actor.may_correct or permission not in _NEED_TRUST)
        and (actor.sections is None or permission not in _NEED_EVERY_SECTION)
    )


def explain(permission: Permission) -> str:
    """Describes who has a permission, for the API reference."""
    who = sorted(TABLE[permission], key=lambda caller: (caller not in _PEOPLE, caller))
    grant = " A key or connector needs its `facts` grant." if permission in _NEED_FACTS_GRANT else ""
    trust = " It must also be `trusted`." if permission in _NEED_TRUST else ""
    whole = " Not for a key that is limited to sections." if permission in _NEED_EVERY_SECTION else ""
    return f"Allowed: {', '.join(who)}.{grant}{trust}{whole}"


def refusal_message(principal: Principal, permission: Permission) -> str:
    actor = principal.actor
    if actor.kind == "user":
        message = _("Your role here does not allow this.")
        return message.for_programs(f"Your role here ({actor.role}) does not allow this.")
    if actor.sees == "public" and _PUBLIC not in TABLE.get(permission, ()):
        return f"This {actor.kind} is for customers. It can only read what is public, and ask a question."
    if permission in _NEED_FACTS_GRANT and not principal.facts and not principal.project:
        return f"This {actor.kind} may not use facts. An owner or admin can allow it, under Connections."
    if permission in _NEED_TRUST and not actor.trusted:
        return f"This {actor.kind} is not trusted to change facts. It can propose the change instead."
    if needs_sign_in(permission):
        return "Only a person who is signed in can do this."
    return f"This {actor.kind} is not allowed to do this."


def _caller_type(principal: Principal) -> str | None:
    """The name under which the principal appears in the table's rows."""
    match principal.actor.kind:
        case "user":
            return principal.actor.role
        case "agent":
            return "agent"
        case _ if principal.project:
            return "project key"
        case kind:
            return _PUBLIC if principal.actor.sees == "public" else f"{principal.access} {kind}"
