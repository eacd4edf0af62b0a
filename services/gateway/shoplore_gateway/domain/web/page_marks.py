"""What one crawl of a site remembers for the next, so that a failing page is not taken for removed."""

import hashlib
from collections.abc import Set
from dataclasses import dataclass

from yarl import URL

from shoplore_gateway.domain.web.frontier import identity

# Several times what one crawl asks for. A slow site of endless links misses thousands.
_MAX_MISSED = 500


def mark_of(url: URL) -> str:
    """One-way, since a page's address may be a secret."""
    return hashlib.sha256(identity(url).encode(errors="replace")).hexdigest()[:16]


@dataclass(frozen=True)
class PageMarks:
    # The pages that were read, now or before they were missed.
    known: frozenset[str] = frozenset()
    # The pages that failed, and those that may lie behind them.
    missed: frozenset[str] = frozenset()

    def after_crawl(self, read: Set[str], failed: Set[str], departed: Set[str]) -> "PageMarks":
        """A page that is no longer found may be linked from a failing one only.

        That cannot be so if it was found while the same pages failed. Then it has left the site.
        """
        if not failed:
            return PageMarks(frozenset(read))
        in_doubt = self.missed if failed <= self.missed else self.missed | self.known
        behind = (in_doubt & self.known) - read - departed
        kept = sorted(behind | failed, key=lambda mark: (mark not in self.known, mark))[:_MAX_MISSED]
        return PageMarks(self.known.intersection(kept) | read, frozenset(kept))

    def misses_more_than(self, before: "PageMarks") -> bool:
        return not self.missed <= before.missed


NO_MARKS = PageMarks()
