"""What a fact is, and when two say the same."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import NamedTuple
from uuid import UUID, uuid5

from shoplore_common.contracts.facts import Source, Status
from shoplore_common.identity import Actor, ActorKind, Visibility
from shoplore_fact_memory.text.contacts import Directory, anonymous
from shoplore_fact_memory.text.outline import normalized
from shoplore_fact_memory.text.redaction import RedactedText


@dataclass(frozen=True, slots=True)
class Draft:
    """A fact that is not saved yet."""

    text: RedactedText
    source: Source
    visibility: Visibility = "team"
    valid_from: date | None = None
    valid_until: date | None = None
    # The fingerprints that its words have if an earlier release replaced less of them. Never stored.
    aliases: tuple[UUID, ...] = ()
    # True if it may have the words of a withdrawn or corrected fact, whoever adds it.
    may_revive: bool = False
    # As in `Fact`.
    own_visibility: Visibility | None = None
    document_id: UUID | None = None
    place: str = ""
    # Facts with the same one come from one file, and are never flagged against each other.
    peer_group: UUID | None = None
    # These three are for a fact from our own export.
    created_at: datetime | None = None
    origin_business: UUID | None = None
    origin_id: UUID | None = None

    @property
    def origin_mark(self) -> UUID | None:
        if self.origin_business and self.origin_id:
            return origin_mark(self.origin_business, self.origin_id)
        return None


class Fact(NamedTuple):
    """A tuple, because every read makes dozens, and a frozen dataclass takes ten times as long to make."""

    number: int
    id: UUID
    text: RedactedText
    fingerprint: UUID
    source: Source
    visibility: Visibility
    # What the owner chose for this very fact. Without one, a row's fact follows its section.
    own_visibility: Visibility | None
    adder_kind: ActorKind
    adder_id: UUID
    adder_member: UUID | None
    changer_kind: ActorKind | None
    changer_id: UUID | None
    valid_from: date | None
    valid_until: date | None
    # Set while it is to end for a replacement: the last day that it has without one, or `date.max`.
    own_last_day: date | None
    corrected: bool
    withdrawn_at: datetime | None
    withdraw_reason: RedactedText | None
    withdrawn_by_source: bool
    document_id: UUID | None
    place: str
    # The number of the row's fact that it has replaced, and in whose place it is read.
    stands_in_for: int | None
    peer_group: UUID | None
    unchecked_from: Visibility | None
    origin_business: UUID | None
    origin_id: UUID | None
    imported_at: datetime | None
    confirmed_at: datetime | None
    created_at: datetime
    updated_at: datetime
    # These two are None if the caller may not see that document or fact.
    document_name: RedactedText | None
    replacement_id: UUID | None
    # Each one's text and the time when it was replaced, oldest first.
    wordings: list[tuple[RedactedText, datetime]] | None

    @property
    def status(self) -> Status:
        return "withdrawn" if self.withdrawn_at else "corrected" if self.corrected else "current"

    def is_live(self, today: date) -> bool:
        """A fact that starts later is live already: it is recalled with its first day."""
        return not self.withdrawn_at and (self.valid_until or date.max) >= today

    @property
    def is_dated(self) -> bool:
        return bool(self.valid_from or self.valid_until)

    def overlaps(self, other: "Fact") -> bool:
        """Whether there is a day on which both hold."""
        first = max(self.valid_from or date.min, other.valid_from or date.min)
        return first <= min(self.valid_until or date.max, other.valid_until or date.max)


def fingerprint(workspace: UUID, text: str) -> UUID:
    """A hash of the words. It ignores which contacts they name, so deleting a contact changes none."""
    return uuid5(workspace, normalized(anonymous(text)))


def same_people(directory: Directory, stored: str, new: str) -> bool:
    """For two texts with one fingerprint: whether they name the same contacts."""
    return directory.tokens_in(stored) == directory.tokens_in(new)


def fills_in_people(directory: Directory, stored: str, new: str) -> bool:
    """For two texts with one fingerprint: whether `new` differs only by naming whom `stored` leaves out."""
    pairs = zip(directory.tokens_in(stored), directory.tokens_in(new), strict=False)
    return all(old in (None, token) for old, token in pairs)


def origin_mark(business: UUID, id_: UUID) -> UUID:
    """A hash of where a fact was first added. It stays the same from one export to the next."""
    return uuid5(business, id_.urn)


def source_of(actor: Actor) -> Source:
    """The source of a fact that this actor adds in their own words. It is never taken from a request."""
    match actor.kind, actor.role:
        case "user", "owner":
            return "owner"
        case _, "intern":
            return "intern"
        case "user", _:
            return "member"
        case _:
            return "assistant"
