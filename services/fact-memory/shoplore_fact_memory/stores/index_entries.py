"""What a search index is built from, and kept up to date with."""

from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from shoplore_common.database import LONG_TIMEOUT
from shoplore_common.identity import Visibility, readable_with
from shoplore_fact_memory.domain.fact import Fact
from shoplore_fact_memory.stores.facts import LIVE
from shoplore_fact_memory.stores.transaction import Transaction


class IndexEntry(NamedTuple):
    number: int
    # None if the fact must not be in the index.
    text: str | None
    is_system_read: bool
    valid_from: date | None
    valid_until: date | None


_INDEXED = f"({LIVE} AND visibility = ANY ($3))"
_SELECT = f"""
    SELECT number, CASE WHEN {_INDEXED} THEN text END, source = 'system', valid_from, valid_until
    FROM facts WHERE workspace_id = $1
"""


def of_new(new: Iterable[Fact], tier: Visibility, today: date) -> list[IndexEntry]:
    """Those of these facts that belong in the index."""
    return [
        IndexEntry(fact.number, fact.text, fact.source == "system", fact.valid_from, fact.valid_until)
        for fact in new
        if fact.is_live(today) and fact.visibility in readable_with(tier)
    ]


async def everything(tx: Transaction, tier: Visibility) -> Iterable[IndexEntry]:
    statement = f"{_SELECT} AND {_INDEXED} ORDER BY number"
    # Lazily, since making 100,000 entries would hold up the event loop.
    return map(
        IndexEntry._make, await tx.fetch(statement, tx.today, readable_with(tier), timeout=LONG_TIMEOUT)
    )


async def changed_since(tx: Transaction, tier: Visibility, version: int, day: date) -> list[IndexEntry]:
    """The facts that were written after `version`, or whose last day is between `day` and today."""
    rows = await tx.fetch(
        f"""
        {_SELECT} AND version > $4
        UNION ALL
        SELECT number, NULL, false, NULL, NULL FROM erasures WHERE workspace_id = $1 AND version > $4
        """,
        *(tx.today, readable_with(tier), version),
        timeout=LONG_TIMEOUT,
    )
    if day != tx.today:
        ended = f"{_SELECT} AND valid_until BETWEEN SYMMETRIC $2 AND $4"
        rows += await tx.fetch(ended, tx.today, readable_with(tier), day)
    return list(map(IndexEntry._make, rows))
