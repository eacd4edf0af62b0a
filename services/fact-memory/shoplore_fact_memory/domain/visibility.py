"""Who may choose a visibility, and how facts follow their source's."""

from shoplore_common.errors import Refusal
from shoplore_common.i18n import _
from shoplore_common.identity import VISIBILITIES, Actor, Visibility


def most_private(*visibilities: Visibility) -> Visibility:
    return max(visibilities, key=VISIBILITIES.index)


def require_may_choose(actor: Actor, visibility: Visibility | None) -> None:
    if visibility == "public" and not actor.is_owner_or_admin:
        raise Refusal(
            "forbidden", _("Only an owner or admin who is signed in can show something to customers.")
        )
    require_may_ask(actor, visibility)


def require_may_ask(actor: Actor, visibility: Visibility | None) -> None:
    """For a fact or a contact, which anyone may ask to be `public`."""
    if visibility == "owners" and actor.clearance != "owners":
        raise Refusal(
            "forbidden",
            _("Only someone who sees what is for owners only can add to it.").for_programs(
                "Only a caller who sees what is for owners only can add to it."
            ),
        )


def of_new_fact(actor: Actor, asked: Visibility | None, replaced: Visibility | None) -> Visibility:
    """A change keeps the audience of what it changes. Only the owner or an admin can widen one.

    Anyone else's `public` is a request, and until the owner answers it the fact is the team's.
    """
    if actor.is_owner_or_admin:
        return asked or replaced or "team"
    widest = replaced if replaced and (actor.may_correct or replaced != "public") else "team"
    return most_private(asked or "public", widest)


def is_wider(one: Visibility, other: Visibility) -> bool:
    return VISIBILITIES.index(one) < VISIBILITIES.index(other)


def following(own: Visibility | None, current: Visibility, was: Visibility, now: Visibility) -> Visibility:
    """The visibility of a fact or section, once that of what holds it goes from `was` to `now`.

    What the owner opened stays open. What they limited, as to the team in a list for customers, is never
    opened by this, and is closed further with the rest.
    """
    if own is None:
        return now
    return own if is_wider(current, was) else most_private(own, now)


def from_file(value: str | None) -> Visibility:
    """An export from before visibility has none. A word that is not known must not open anything up."""
    return "team" if value is None else next((known for known in VISIBILITIES if known == value), "owners")
