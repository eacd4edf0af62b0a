"""A review item as replies hold it."""

from collections.abc import Sequence
from typing import Any

from shoplore_common.contracts.attribution import Author
from shoplore_fact_memory.domain.fact import Fact
from shoplore_fact_memory.domain.review import ReviewItem
from shoplore_fact_memory.views.facts import FactView


def item_fields(view: FactView, item: ReviewItem, named: Sequence[Fact]) -> dict[str, Any]:
    """The fields of `wire.Item`. `named` are its facts, oldest first."""
    # The second is always the newest, however many were said between the two.
    in_order = [*named[:1], *named[1:][-1:], *named[1:-1]]
    return {
        "id": item.id,
        "kind": item.kind,
        "facts": list(map(view.show, in_order)),
        "text": item.text and view.text(item.text),
        "withdraw": item.withdraw,
        "valid_from": item.valid_from,
        "valid_until": item.valid_until,
        "added_by": Author(kind=item.adder_kind, id=item.adder_id),
        "created_at": item.created_at,
    }
