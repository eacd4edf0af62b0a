"""Who is calling, as the gateway tells a back end: a short-lived JWT for one audience."""

import time
from datetime import date, datetime
from functools import cache, lru_cache
from typing import Literal, get_args
from uuid import UUID
from zoneinfo import ZoneInfo

import jwt
from pydantic import BaseModel, Field, ValidationError

from shoplore_common.errors import Refusal

Role = Literal["owner", "admin", "developer", "viewer", "intern"]
ActorKind = Literal["user", "key", "connector", "agent", "system"]
# Who may know a fact, document or contact: customers, the team, or owners and admins alone.
Visibility = Literal["public", "team", "owners"]
VISIBILITIES: tuple[Visibility, ...] = get_args(Visibility)

_ALGORITHM = "HS256"
_ISSUER = "gateway"
_LIFETIME = 30
# A token is cached and reused for this many seconds.
_REUSE_FOR = 10
# ZoneInfo itself keeps only eight zones, and reads any other from the disk again.
_zone = cache(ZoneInfo)


def readable_with(clearance: Visibility) -> tuple[Visibility, ...]:
    """The visibilities that a clearance may read: its own, and the more open ones."""
    return VISIBILITIES[: VISIBILITIES.index(clearance) + 1]


class Workspace(BaseModel, frozen=True):
    id: UUID
    name: str = ""
    timezone: str = "UTC"
    country: str | None = None
    # ISO 639-1. None for a business that has not chosen one.
    language: str | None = None
    generation: int = 0
    facts_on: bool = False

    def today(self) -> date:
        return datetime.now(_zone(self.timezone)).date()


class Actor(BaseModel, frozen=True):
    kind: ActorKind
    id: UUID
    # The member behind a sign-in, a connector or an agent token, and their role now. A key has neither.
    holder: UUID | None = None
    role: Role | None = None
    # The only sections that a limited key may see.
    sections: tuple[str, ...] | None = None
    # The most private visibility that a credential may read. Use `clearance`, which covers people too.
    sees: Visibility = "team"
    # A trusted credential's replacements, corrections and withdrawals apply without review.
    trusted: bool = False

    @property
    def is_owner_or_admin(self) -> bool:
        """True for an owner or admin who is signed in, and not for their keys, connectors or agents."""
        return self.kind == "user" and self.role in ("owner", "admin")

    @property
    def may_correct(self) -> bool:
        return self.is_owner_or_admin or self.trusted

    @property
    def clearance(self) -> Visibility:
        """The most private visibility that this actor may read."""
        return "owners" if self.is_owner_or_admin else self.sees


SYSTEM = Actor(kind="system", id=UUID(int=0))


class Caller(BaseModel, frozen=True):
    workspace: Workspace
    actor: Actor
    # The address and contact details on the confirmed Business page, which redaction spares. Only a call
    # that could hold them has them.
    place: str = Field("", repr=False)


def mint(caller: Caller, audience: str, key: str) -> str:
    return _mint(caller, audience, key, int(time.time()) // _REUSE_FOR * _REUSE_FOR)


def verify(token: str, audience: str, key: str) -> Caller:
    caller, expiry = _decode(token, audience, key)
    if expiry <= time.time():
        raise _refusal()
    return caller


@lru_cache(maxsize=1024)
def _mint(caller: Caller, audience: str, key: str, now: int) -> str:
    claims = {"iss": _ISSUER, "aud": audience, "exp": now + _LIFETIME}
    return jwt.encode(claims | caller.model_dump(mode="json"), key, _ALGORITHM)


@lru_cache(maxsize=1024)
def _decode(token: str, audience: str, key: str) -> tuple[Caller, int]:
    try:
        claims = jwt.decode(token, key, [_ALGORITHM], {"require": ["exp"]}, audience=audience, issuer=_ISSUER)
        return Caller.model_validate(claims), claims["exp"]
    except (jwt.InvalidTokenError, ValidationError, UnicodeError):
        raise _refusal() from None


def _refusal() -> Refusal:
    return Refusal("unauthenticated", "This service answers only the gateway.")
