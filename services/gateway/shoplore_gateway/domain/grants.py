"""What a key, connector or agent token is allowed, and who may change that."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Literal
from uuid import UUID

from shoplore_common.contracts.activity import Detail
from shoplore_common.errors import Refusal
from shoplore_common.i18n import _
from shoplore_common.identity import Actor, Role, Visibility
from shoplore_gateway.domain import policy
from shoplore_gateway.domain.credentials import CredentialChange
from shoplore_gateway.domain.policy import Access

Kind = Literal["key", "connector", "agent"]

_SEES_DETAILS: dict[Visibility, Detail] = {
    "public": "sees_public",
    "team": "sees_team",
    "owners": "sees_owners",
}


@dataclass(frozen=True)
class Grant:
    """A credential's terms. The fields are named as the columns of `credentials` are."""

    kind: Kind
    name: str
    # Who made a key, or holds a connector or an agent token. None once their account is closed.
    user_id: UUID | None
    access: Access = "full"
    facts: bool = True
    project_id: UUID | None = None
    sections: Sequence[str] | None = None
    expires_at: datetime | None = None
    sees: Visibility = "team"
    trusted: bool = False
    # Set when an owner or admin restricts a connector, so that its holder cannot undo that.
    facts_locked: bool = False
    sees_locked: bool = False


@dataclass(frozen=True)
class Locks:
    """Which of a connector's restrictions only an owner or admin may undo."""

    facts: bool
    sees: bool


def check_new(grant: Grant, actor: Actor) -> None:
    """Refuses a credential that this member may not make, or whose terms contradict each other."""
    _check(replace(grant, sees="team", trusted=False), grant, actor, holder_role=actor.role)


def apply_change(grant: Grant, change: CredentialChange, actor: Actor, holder_role: Role | None) -> Grant:
    """Returns the terms after a change, or refuses it."""
    sees = change.sees or grant.sees
    changed = replace(
        grant,
        facts=grant.facts if change.facts is None else change.facts,
        sees=sees,
        trusted=(grant.trusted and sees != "public") if change.trusted is None else change.trusted,
    )
    _check(grant, changed, actor, holder_role)
    if grant.kind == "connector" and actor.is_owner_or_admin:
        if change.facts is not None:
            changed = replace(changed, facts_locked=not change.facts)
        if change.sees is not None:
            changed = replace(changed, sees_locked=change.sees == "public")
    return changed


def with_locks(grant: Grant, locks: Locks) -> Grant:
    """Restricts a new connector as earlier ones were, so that connecting again does not lift a lock."""
    if locks.facts:
        grant = replace(grant, facts=False, facts_locked=True)
    if locks.sees:
        grant = replace(grant, sees="public", sees_locked=True)
    return grant


def lifted_locks(before: Grant, after: Grant) -> Locks:
    return Locks(
        facts=before.facts_locked and not after.facts_locked,
        sees=before.sees_locked and not after.sees_locked,
    )


def without_privileges(grant: Grant) -> Grant:
    """A connector's terms once its holder is no longer an owner or admin."""
    return replace(grant, sees="team" if grant.sees == "owners" else grant.sees, trusted=False)


def describe_change(before: Grant, after: Grant) -> list[Detail]:
    """An event's detail for each thing that differs."""
    details: list[Detail] = []
    if after.facts != before.facts:
        details.append("facts_allowed" if after.facts else "facts_stopped")
    if after.sees != before.sees:
        details.append(_SEES_DETAILS[after.sees])
    if after.trusted != before.trusted:
        details.append("trusted" if after.trusted else "untrusted")
    return details


def _check(before: Grant, after: Grant, actor: Actor, holder_role: Role | None) -> None:
    if not actor.is_owner_or_admin:
        _check_member_may_give(before, after)
    if after.kind == "connector" and after.trusted and not before.trusted and after.user_id != actor.id:
        raise Refusal.of_field("trusted", _("You can trust only a connector of your own."), "forbidden")
    if after.kind == "connector" and after.sees == "owners" and not policy.can_manage(holder_role):
        raise Refusal.of_field("sees", _("Only an owner's or admin's connector can see what is for owners."))
    if after.project_id and after.facts:
        raise Refusal.of_field(
            "facts", _("A project key only reads the Business page, so it cannot use facts.")
        )
    if after.trusted and after.sees == "public":
        message = _("A connection for customers cannot be trusted to change facts.")
        raise Refusal.of_field(
            "trusted", message.for_programs(f"A {after.kind} that is for customers cannot be trusted.")
        )
    if after.trusted and (after.access == "read" or after.project_id):
        message = _("A connection that only reads cannot be trusted to change facts.")
        raise Refusal.of_field(
            "trusted", message.for_programs(f"A {after.kind} that only reads cannot be trusted.")
        )


def _check_member_may_give(before: Grant, after: Grant) -> None:
    """The limits on someone who is not an owner or admin."""
    if after.sees == "owners":
        raise Refusal.of_field("sees", _("Only an owner or admin can share what is for owners."), "forbidden")
    if after.trusted:
        raise Refusal.of_field("trusted", _("Only an owner or admin can trust a connector."), "forbidden")
    if before.facts_locked and after.facts:
        message = _("An owner or admin stopped this from using facts. Ask them to allow it again.")
        raise Refusal.of_field("facts", message, "forbidden")
    if before.sees_locked and after.sees != "public":
        message = _("An owner or admin limited this to what customers may know. Ask them to change that.")
        raise Refusal.of_field("sees", message, "forbidden")
