"""Credentials as the API shows them."""

from datetime import datetime
from typing import Annotated
from uuid import UUID

from pydantic import Field, StrictBool

from shoplore_common.contracts.attribution import Person
from shoplore_common.contracts.base import ById, Future, Id, Request, Text
from shoplore_common.contracts.business import Section
from shoplore_common.contracts.paging import Page
from shoplore_common.identity import Role, Visibility
from shoplore_gateway.domain.listing import ListItem
from shoplore_gateway.domain.policy import Access

Name = Annotated[str, Text(120)]


class Credential(ListItem):
    name: str
    sees: Visibility
    expires_at: datetime | None
    """Never later than the end of its holder's internship."""
    last_used_at: datetime | None
    """To within a minute."""


class NewKey(Request):
    name: Name
    access: Access
    project_id: Id | None = None
    """A project key only reads the Business page, whatever its `access`."""
    sections: list[Section] | None = Field(None, min_length=1, max_length=8)
    """The only sections that the key may see or write."""
    facts: StrictBool = False
    sees: Visibility = "team"
    """The most private facts that it may read. A `public` key is read-only, whatever its `access`."""
    trusted: StrictBool = False
    """Whether its replacements, corrections and withdrawals apply without review. For a full key."""
    expires_at: Future | None = None


class Key(Credential):
    access: Access
    project_id: UUID | None
    sections: list[Section] | None
    facts: bool
    trusted: bool
    made_by: Person | None


class MadeKey(Key):
    token: str


class Keys(Page):
    keys: list[Key]


class CredentialChange(ById):
    """Give at least one of these. What is left out stays as it is."""

    facts: StrictBool | None = None
    sees: Visibility | None = None
    """Only an owner or admin gives `owners`. Giving `public` also takes `trusted` away."""
    trusted: StrictBool | None = None
    """For a full key, or an owner's or admin's own write connector."""


class NewAgentToken(Request):
    name: Name
    expires_at: Future | None = None
    """30 days from now if absent, and a year at most."""


class AgentToken(Credential):
    holder: Person
    holder_role: Role


class MadeAgentToken(AgentToken):
    token: str


class AgentTokens(Page):
    agent_tokens: list[AgentToken]


class Connector(Credential):
    access: Access
    facts: bool
    trusted: bool
    facts_locked: bool
    """An owner or admin stopped its use of facts, so only an owner or admin can allow that again."""
    sees_locked: bool
    """An owner or admin limited it to `public`, so only an owner or admin can widen that."""
    holder: Person
    holder_role: Role
    """It can do no more than this role allows."""


class Connectors(Page):
    connectors: list[Connector]
