"""Accounts, workspaces, members, invites and projects as the API shows them."""

import re
from datetime import datetime
from typing import Annotated, Literal, Self
from uuid import UUID

from pydantic import AfterValidator, BeforeValidator, Field

from shoplore_common.contracts.base import ById, Confirmation, Future, Id, Reply, Request, Text
from shoplore_common.contracts.paging import Page
from shoplore_common.i18n import _
from shoplore_common.identity import ActorKind, Role, Visibility
from shoplore_common.text import storable
from shoplore_gateway.domain import mail, places
from shoplore_gateway.domain.listing import ListItem


def _email(text: str) -> str:
    if not re.fullmatch(r"[^@\s]+@[^@\s]+", text):
        raise ValueError(_("Give an email address, such as name@example.com."))
    return text.lower()


def _mailbox(text: str) -> str:
    mail.mailbox(text)
    return text


def _split(value: object) -> object:
    """In a query, a list has commas between its items."""
    return value.replace(",", " ").split() if isinstance(value, str) else value


Ids = Annotated[list[Id], Field(max_length=1000), BeforeValidator(_split)]
Name = Annotated[str, Text(120)]
Email = Annotated[str, Text(254), AfterValidator(_email)]
# Stricter than Email, for an address that is given in order to get mail.
Mailbox = Annotated[Email, AfterValidator(_mailbox)]
NewPassword = Annotated[str, Field(min_length=15, max_length=200), AfterValidator(storable)]
Password = Annotated[str, Field(max_length=200), AfterValidator(storable)]
Token = Annotated[str, Text(200)]
OptionalCode = Annotated[str, Text(40, blank=True)] | None
TimeZone = Annotated[str, AfterValidator(places.time_zone)]
Country = Annotated[str, AfterValidator(places.country)]
Language = Annotated[str, AfterValidator(places.language)]
DepartureReason = Literal["left", "removed", "internship_ended"]


class SignUp(Request):
    email: Email
    password: NewPassword
    name: Name
    invite: Token | None = None


class SignIn(Request):
    email: Email
    password: Password
    code: OptionalCode = None
    """For an account with a second factor: the authenticator app's code, or a recovery code."""


class PasswordChange(Request):
    current: Password
    new: NewPassword


class PasswordReset(Request):
    token: Token
    new: NewPassword
    code: OptionalCode = None
    """For an account with a second factor: the authenticator app's code, or a recovery code."""


class Closure(Confirmation):
    password: Password


class SignedIn(Reply):
    id: UUID
    email: str
    name: str
    session: str = Field(exclude=True)
    """The session's token, which the entry point puts in the cookie."""
    session_id: UUID = Field(exclude=True)


class SignedOut(Reply):
    """Tells the entry point to delete the session cookie."""


class Membership(Reply):
    id: UUID
    name: str
    role: Role | None
    """Null for a key, which belongs to no member, and for a connector that sees only `public`."""
    ends_at: datetime | None = None
    """When an internship ends. Absent if it has no end."""

    @classmethod
    def of(cls, *, id: UUID, name: str, role: Role | None, ends_at: datetime | None) -> Self:
        membership = cls(id=id, name=name, role=role)
        if ends_at:
            membership.ends_at = ends_at
        return membership


class Departure(Reply):
    """A business that someone used to belong to."""

    id: UUID
    name: str
    reason: DepartureReason
    ended_at: datetime


class AffectedBusiness(Reply):
    """A business of someone who is about to close their account."""

    name: str
    deleted: bool
    """They are its only owner, so it goes with them."""
    other_members: list[str]


class Me(Reply):
    kind: ActorKind
    id: UUID
    name: str
    email: str | None
    workspaces: list[Membership]
    sees: Visibility | None = None
    """The most private facts that a credential may read. Absent for a person."""
    trusted: bool | None = None
    """Absent for a person."""


class NewWorkspace(Request):
    name: Name
    timezone: TimeZone | None = None
    country: Country | None = None
    language: Language | None = None
    """An ISO 639-1 code, such as `de`."""


class WorkspaceChange(Request):
    name: Name | None = None
    timezone: TimeZone | None = None
    country: Country | None = None
    language: Language | None = None
    """An ISO 639-1 code, such as `de`."""


class WorkspaceDetails(Reply):
    id: UUID
    name: str
    timezone: str
    country: str | None
    language: str | None


class Member(ListItem):
    name: str
    email: str
    role: Role
    ends_at: datetime | None


class Members(Page):
    members: list[Member]


class Kept(Request):
    """Whoever stops being an owner or admin takes their keys and webhooks along, except for these."""

    keep_keys: Ids = Field(default_factory=list)
    """The ids of keys that the member made and that are not to be revoked. Only an owner may keep one."""
    keep_webhooks: Ids = Field(default_factory=list)
    """The ids of webhooks that the member made and that are not to be paused. Only an owner may keep one."""


class MemberRemoval(ById, Kept):
    pass


class MemberChange(ById, Kept):
    role: Role | None = None
    ends_at: Future | None = None
    """For an intern. Left as it is when absent; null takes the end away."""


class NewInvite(Request):
    role: Role
    ends_at: Future | None = None
    """When an intern's membership ends."""
    email: Mailbox | None = None
    """Where to send the link, if this Shoplore can send mail."""


class Invite(ListItem):
    role: Role
    ends_at: datetime | None
    expires_at: datetime
    email: str | None


class MadeInvite(Invite):
    token: str
    url: str
    emailed: bool
    """Whether a link is on its way to `email`."""


class Invites(Page):
    invites: list[Invite]


class InviteToken(Request):
    token: Token


class InvitePreview(Reply):
    business: str | None
    """Null for the operator's invite, which only lets someone sign up."""
    role: Role | None
    ends_at: datetime | None = None
    """When the internship would end. Absent if it has no end."""
    email: str | None = None
    """The address to which this link was sent. Absent for a link that was copied."""


class Link(Reply):
    token: str
    url: str


class NewProject(Request):
    name: Name


class Project(ListItem):
    name: str


class Projects(Page):
    projects: list[Project]
