"""Team and suppliers: the people and firms that facts may refer to."""

from datetime import datetime
from typing import Annotated
from uuid import UUID

from pydantic import Field

from shoplore_common.contracts.base import ById, Call, Done, Reply, Request, Text
from shoplore_common.contracts.paging import Page, Paged
from shoplore_common.i18n import Phrase
from shoplore_common.identity import Visibility

MAX_CONTACTS = 200

Name = Annotated[str, Text(100)]
OtherNames = Annotated[list[Name], Field(max_length=10)]
Role = Annotated[str, Text(80)]
Phone = Annotated[str, Text(40, blank=True)]
Email = Annotated[str, Text(254, blank=True)]
Address = Annotated[str, Text(300, blank=True)]


class NewContact(Request):
    name: Name
    other_names: OtherNames = Field(default_factory=list)
    """Other ways in which facts name them, such as a first name or a nickname."""
    role: Role
    """Shown in place of the name to callers who may not see the contact."""
    phone: Phone | None = None
    email: Email | None = None
    address: Address | None = None
    visibility: Visibility = "team"


class ContactChange(ById):
    """Only what is named changes. `""` or null empties a phone, email or address."""

    name: Name | None = None
    other_names: OtherNames | None = None
    role: Role | None = None
    phone: Phone | None = None
    email: Email | None = None
    address: Address | None = None
    visibility: Visibility | None = None


class Contact(Reply):
    id: UUID
    name: str
    other_names: list[str]
    role: str
    phone: str | None
    email: str | None
    address: str | None
    visibility: Visibility
    created_at: datetime


class SavedContact(Contact):
    warnings: list[Phrase] = Field(default_factory=list, exclude_if=lambda warnings: not warnings)
    """Given only if another contact has one of its names."""


class ListContacts(Paged):
    limit: int = Field(MAX_CONTACTS, ge=1, le=MAX_CONTACTS)


class Contacts(Page):
    contacts: list[Contact]
    note: str


CREATE = Call("fact-memory", "/contacts/create", NewContact, SavedContact)
LIST = Call("fact-memory", "/contacts/list", ListContacts, Contacts)
UPDATE = Call("fact-memory", "/contacts/update", ContactChange, SavedContact, timeout=60)
DELETE = Call("fact-memory", "/contacts/delete", ById, Done)
