"""What is known of the Business page's lines, and of how a fact came to say what it says today."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from uuid import UUID, uuid5

from shoplore_common.contracts.page_lines import Line
from shoplore_fact_memory.domain.fact import Fact


@dataclass(frozen=True)
class SeenLine:
    mark: UUID
    written_at: datetime
    # The fingerprints of the facts that the owner lets it differ from.
    dismissed: list[UUID]


@dataclass(frozen=True)
class LastCheck:
    """When the page was last compared with the facts, and its lines then."""

    version: int
    day: date
    lines: dict[UUID, SeenLine]


@dataclass(frozen=True)
class History:
    """A fact, followed through its corrections and replacements up to today."""

    first: Fact
    # The last in the chain. It may be `first`, and may have ended.
    last: Fact
    # What was said before, oldest first.
    former: tuple[str, ...]
    # None if nothing holds in its place.
    current: str | None

    def changed_at(self, today: date) -> datetime:
        """A fact also changes when its first day comes or its last day passes."""
        fact = self.last
        days = [fact.valid_from] if fact.valid_from and fact.valid_from <= today else []
        days += (
            [fact.valid_until + timedelta(days=1)] if fact.valid_until and fact.valid_until < today else []
        )
        moments = (datetime.combine(day, time.min, UTC) for day in days)
        return max(fact.updated_at, fact.imported_at or fact.updated_at, *moments)


def line_mark(workspace: UUID, line: Line) -> UUID:
    return uuid5(workspace, "\n".join((line.section, line.heading, line.text)))
