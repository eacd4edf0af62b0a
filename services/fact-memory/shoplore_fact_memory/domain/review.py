"""An item in the owner's inbox."""

from dataclasses import dataclass
from datetime import date, datetime
from uuid import UUID

from shoplore_common.contracts.review import ItemKind
from shoplore_common.i18n import _
from shoplore_common.identity import ActorKind, Visibility
from shoplore_fact_memory.text.redaction import RedactedText

ALREADY_SETTLED = _("That no longer waits in Review. It was settled in another tab, or by someone else.")
MAX_OPEN_ITEMS = 1000
# A website's visitors can leave questions only below this, so that they cannot crowd out conflicts.
MAX_OPEN_ITEMS_FOR_PUBLIC = 500
# Past this many facts on one subject, a second item starts, so that settling one stays quick.
MAX_FACTS_IN_CONFLICT = 100


@dataclass(frozen=True)
class NewItem:
    kind: ItemKind
    # By number. A conflict's are oldest first.
    facts: list[int]
    text: RedactedText | None = None
    withdraw: bool = False
    valid_from: date | None = None
    valid_until: date | None = None
    # Known, and not guessed: a conflict that a writer pointed out, which only the owner closes, or a line of
    # the Business page that holds what its fact used to say.
    declared: bool = False
    # For a question: whether a customer-facing credential left it.
    from_customer: bool = False
    # For a request to publish a contact, and not a fact.
    contact_id: UUID | None = None
    # For a line of the Business page: its `line_mark`, and whether it was written after its fact.
    line_mark: UUID | None = None
    page_is_newer: bool = False


@dataclass(frozen=True, kw_only=True)
class ReviewItem(NewItem):
    id: UUID
    adder_kind: ActorKind
    adder_id: UUID
    created_at: datetime

    @property
    def answer_visibility(self) -> Visibility:
        """Who may know the answer to a question, unless the owner chooses otherwise."""
        return "public" if self.from_customer else "team"
