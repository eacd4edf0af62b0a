"""Facts as one caller may read them: with contacts filled in, and with what disputes each."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, Self

from shoplore_common.contracts import facts as wire
from shoplore_common.i18n import _, join
from shoplore_fact_memory.domain.fact import Fact
from shoplore_fact_memory.domain.review import ReviewItem
from shoplore_fact_memory.stores import review
from shoplore_fact_memory.stores.transaction import Transaction
from shoplore_fact_memory.text.conflicts import contradicts


@dataclass(frozen=True)
class FactView:
    """Made inside a transaction by `load`. It runs no query after that, so it can be used outside."""

    tx: Transaction
    # The open items about the facts that it was loaded for, by fact number, and all facts that those name.
    items: Mapping[int, Sequence[ReviewItem]]
    named: Mapping[int, Fact]

    @classmethod
    async def load(cls, tx: Transaction, shown: Collection[Fact], *, inbox_is_empty: bool = False) -> Self:
        named = {fact.number: fact for fact in shown}
        if inbox_is_empty:
            return cls(tx, {}, named)
        found, named = await review.about_with_facts(tx, named)
        return cls(tx, _disputes(tx, found, named), named)

    @property
    def conflicts(self) -> list[list[int]]:
        every = (item for items in self.items.values() for item in items if item.kind == "conflict")
        return list(map(list, dict.fromkeys(tuple(item.facts) for item in every)))

    def text(self, stored: str) -> str:
        return self.tx.directory.fill_in(stored, self.tx.actor.clearance)

    def source_label(self, fact: Fact) -> str:
        actor = self.tx.actor
        is_theirs = fact.source == "owner" and (actor.kind, actor.id) == ("user", fact.adder_id)
        return _("You added") if is_theirs else wire.SOURCE_LABELS[fact.source]

    def show(self, fact: Fact, *, apart_from: Fact | None = None) -> wire.Fact:
        """`apart_from` leaves that fact out of `pending`, for a reply that shows the two together."""
        return wire.Fact(**self.fields(fact, apart_from))

    def fields(self, fact: Fact, apart_from: Fact | None = None) -> dict[str, Any]:
        """The fields of `wire.Fact`, for the replies that add to it.

        Its parts are dictionaries too, which pydantic reads faster than it builds and then checks a model.
        """
        actor = self.tx.actor
        items = [
            i for i in self.items.get(fact.number, ()) if not (apart_from and apart_from.number in i.facts)
        ]
        shown = {
            "id": fact.id,
            "text": self.text(fact.text),
            "source": fact.source,
            "source_label": self.source_label(fact),
            "status": fact.status,
            "visibility": fact.visibility,
            "added_by": {"kind": fact.adder_kind, "id": fact.adder_id},
            "changed_by": {"kind": fact.changer_kind, "id": fact.changer_id}
            if fact.changer_kind and fact.changer_id
            else None,
            "created_at": fact.created_at,
            "updated_at": fact.updated_at,
            "confirmed_at": fact.confirmed_at,
            "valid_from": fact.valid_from,
            "valid_until": fact.valid_until,
            "imported_at": fact.imported_at,
            "document": self._document(fact),
            "replaced_by": fact.replacement_id,
            "pending": [self._pending(fact, item) for item in items],
        }
        if not actor.is_owner_or_admin:
            return shown
        wordings = [wire.Wording(text=self.text(text), replaced_at=at) for text, at in fact.wordings or ()]
        return shown | {
            "earlier_wordings": wordings,
            "withdrawn_at": fact.withdrawn_at,
            "withdraw_reason": fact.withdraw_reason and self.text(fact.withdraw_reason),
        }

    def _document(self, fact: Fact) -> dict[str, Any] | None:
        if fact.document_id is None or fact.document_name is None:
            return None
        return {"id": fact.document_id, "name": self.text(fact.document_name), "place": self.text(fact.place)}

    def _pending(self, fact: Fact, item: ReviewItem) -> wire.Pending:
        if item.kind == "conflict":
            # The newest stands against the oldest, and every other against the newest.
            other = self.named[item.facts[0] if fact.number == item.facts[-1] else item.facts[-1]]
            return wire.Pending(kind="conflict", text=self.text(other.text))
        if item.kind == "page_line":
            return wire.Pending(kind="conflict", text=_("A newer line of the Business page says otherwise."))
        text = self.text(item.text or "")
        if item.withdraw:
            text = _("No longer true: %(reason)s", reason=text) if text else _("No longer true.")
        if day := item.valid_from:
            text = join(text, _("(from %(day)s)", day=day).for_programs(f"(from {day})"))
        if day := item.valid_until:
            text = join(text, _("(until %(day)s)", day=day).for_programs(f"(until {day})"))
        return wire.Pending(kind="proposal", text=text)


def _disputes(
    tx: Transaction, found: Sequence[ReviewItem], named: Mapping[int, Fact]
) -> dict[int, list[ReviewItem]]:
    """By fact, the items that put it in doubt for this caller. `named` holds only what they may read."""
    live = {number: fact for number, fact in named.items() if fact.is_live(tx.today)}
    items: dict[int, list[ReviewItem]] = {}
    for item in found:
        # What waits for the owner is the team's business. A fact that is ahead of the page is not in doubt.
        is_for_team = (item.kind == "proposal" or item.page_is_newer) and tx.actor.clearance != "public"
        if (item.kind == "conflict" or is_for_team) and live.keys() >= set(item.facts):
            for number in item.facts:
                items.setdefault(number, []).append(item)

    # A conflict with a hidden or ended fact does not exist. Two of the others may still disagree.
    language = tx.caller.workspace.language
    for item in found:
        left = [live[number] for number in item.facts if number in live and number not in items]
        for old, new in pairwise(left if item.kind == "conflict" else []):
            if contradicts(old.text, new.text, language):
                pair = replace(item, facts=[old.number, new.number])
                items |= {old.number: [pair], new.number: [pair]}
    return items


async def changed(tx: Transaction, fact: Fact, redacted: wire.Replaced | None = None) -> wire.Changed:
    """The reply to a change of one fact."""
    return wire.Changed(fact=(await FactView.load(tx, [fact])).show(fact), redacted=redacted or {})
