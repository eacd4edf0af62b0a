"""Text that a site's pages repeat, such as the address in the footer."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from shoplore_fact_memory.text.outline import normalized
from shoplore_fact_memory.text.outline.shapes import MONEY
from shoplore_fact_memory.text.readers.contents import Row

# Soup may cost £5 on the lunch page and the dinner page. On this many, it is part of the site's frame.
_NEARLY_ALL = 0.8
_FEWEST_FOR_NEARLY_ALL = 4


class SiteWide:
    """Collects one copy of each such row. It belongs to no page, so a note among them qualifies all."""

    def __init__(self, pages: Sequence[Sequence[Row]]) -> None:
        self._half = max(2, len(pages) / 2)
        self._nearly_all = max(_FEWEST_FOR_NEARLY_ALL, _NEARLY_ALL * len(pages))
        self._whole = Counter(text for rows in pages for text in {normalized(row.text) for row in rows})
        self._bare = Counter(text for rows in pages for text in {_bare(row) for row in rows})
        self._kept: dict[str, Row] = {}

    @property
    def rows(self) -> list[Row]:
        return list(self._kept.values())

    def take(self, row: Row) -> bool:
        """False for a row that is its page's own."""
        whole = normalized(row.text)
        has_price = MONEY.search(row.text) is not None
        if self._whole[whole] >= (self._nearly_all if has_price else self._half):
            self._kept.setdefault(whole, row)
        elif self._bare[_bare(row)] >= self._nearly_all and not (has_price or row.cells):
            # A footer that is not marked as one falls under each page's last heading, which is not its own.
            key_end = max(row.key_end - row.bare_start, 0)
            own_words = replace(
                row, text=row.text[row.bare_start :], key_end=key_end, bare_start=0, section=()
            )
            self._kept.setdefault(_bare(row), own_words)
        else:
            return False
        return True


def _bare(row: Row) -> str:
    return normalized(row.text[row.bare_start :])
