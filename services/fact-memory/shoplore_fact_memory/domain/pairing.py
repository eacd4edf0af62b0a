"""Pairs each row of a new edition with the row of the last edition that it continues.

"Scone: £3.00" continues "Scone: £2.80", so that fact is corrected rather than withdrawn and added anew.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence

from shoplore_fact_memory.domain import likeness
from shoplore_fact_memory.domain.rows import RedactedRow
from shoplore_fact_memory.text.contacts import anonymous
from shoplore_fact_memory.text.outline import normalized

_NUMBER = re.compile(r"\d(?:[\d.,:]*\d)?")
# A footnote's mark or a list's number, as in "17. Eel bowl*", which come and go while the item stays.
_DECORATION = re.compile(r"[*†‡]|^\d+\. ")

Identity = Callable[[RedactedRow], Hashable]


def pair(
    old: Sequence[RedactedRow], new: Sequence[RedactedRow], *, same_layout: bool = False
) -> dict[int, int]:
    """Maps the index of each new row to that of its old one. A row that is new has no entry.

    The passes go from the surest to the loosest: equal text, then equal key, then similar words. With
    `same_layout`, the new rows are an edited copy of the old, so those that differ only in their numbers are
    paired in order.
    """
    pairing = _Pairing(old, new)
    if any(row.source == "interview" for row in old):
        # An answer belongs to its question, whatever its words.
        pairing.match_equal(lambda row: row.id)
        return pairing.old_of
    pairing.match_equal(lambda row: (row.section, row.text))
    pairing.match_equal(lambda row: normalized(row.text))
    # The same words, now that a contact has been added or deleted.
    pairing.match_equal(lambda row: normalized(anonymous(row.text)))
    pairing.match_equal(lambda row: (row.section, normalized(row.own_words)))
    # The same item with other values. If several rows have that key, the words around the values decide.
    pairing.match_unique(_key)
    pairing.match_unique(lambda row: (_key(row), _NUMBER.sub("0", row.text[row.key_end :])))
    if same_layout:
        pairing.match_unique(lambda row: _item(row) and (row.section, _item(row)))
        pairing.match_equal(lambda row: (row.section, _NUMBER.sub("0", row.own_words)))
    # The row is under another heading: first with the same words, then with only the same item.
    pairing.match_equal(lambda row: normalized(row.own_words))
    pairing.match_unique(_item)
    pairing.match_alike()
    return pairing.old_of


class _Pairing:
    """Pairs new rows with old ones, in passes. Each pass sees only what the ones before it left."""

    def __init__(self, old: Sequence[RedactedRow], new: Sequence[RedactedRow]) -> None:
        self._old, self._new = old, new
        self._unmatched_old = dict(enumerate(old))
        self._unmatched_new = dict(enumerate(new))
        self.old_of: dict[int, int] = {}

    @property
    def _is_done(self) -> bool:
        return not (self._unmatched_old and self._unmatched_new)

    def match_equal(self, identity: Identity) -> None:
        """Rows with the same identity are paired in order. An empty identity pairs nothing."""
        if self._is_done:
            return
        waiting = defaultdict[Hashable, list[int]](list)
        for index, row in reversed(self._unmatched_old.items()):
            if value := identity(row):
                waiting[value].append(index)
        for index, row in list(self._unmatched_new.items()):
            if candidates := waiting.get(identity(row)):
                self._pair(candidates.pop(), index)

    def match_unique(self, identity: Identity) -> None:
        """Like `match_equal`, but skips an identity that several rows of one edition share.

        All the bullets under "Rules" have the key "Rules: ", which says nothing about which is which.
        """
        if not self._is_done:
            shared = self._shared(identity)
            self.match_equal(lambda row: None if identity(row) in shared else identity(row))

    def match_alike(self) -> None:
        """Pairs the rows that are left by their similar words, best matches first."""
        if self._is_done:
            return
        scorer = likeness.Scorer(row.text for row in (*self._old, *self._new))
        shared_keys = self._shared(_key) | {""}
        old_texts = {index: row.text for index, row in self._unmatched_old.items()}
        new_texts = {index: row.text for index, row in self._unmatched_new.items()}
        scored = [
            (-_likeness(scorer, self._old[old], self._new[new], shared_keys), new, old)
            for old, new in scorer.candidates(old_texts, new_texts)
        ]
        for score, new, old in sorted(scored):
            if -score >= likeness.ENOUGH and old in self._unmatched_old and new in self._unmatched_new:
                self._pair(old, new)

    def _shared(self, identity: Identity) -> set[Hashable]:
        counts = (Counter(map(identity, rows)) for rows in (self._old, self._new))
        return {value for counted in counts for value, count in counted.items() if count > 1}

    def _pair(self, old: int, new: int) -> None:
        self.old_of[new] = old
        del self._unmatched_old[old], self._unmatched_new[new]


def _likeness(
    scorer: likeness.Scorer, old: RedactedRow, new: RedactedRow, shared_keys: set[Hashable]
) -> float:
    if likeness.differ_in_redaction(old.text, new.text):
        return 1
    if likeness.is_read_again(old, new):
        # Score it just high enough to pair, so that a row that is more like it still wins.
        return max(likeness.ENOUGH, scorer.score(old.text, new.text))
    old_key, new_key = _key(old), _key(new)
    if old_key == new_key:
        return scorer.score(old.text.removeprefix(old.key), new.text.removeprefix(new.key))
    # Two rows of a table look alike in their column names and prices, so only their items are compared.
    if old_key not in shared_keys and new_key not in shared_keys:
        return 1 if likeness.differ_in_redaction(old.key, new.key) else scorer.score_items(old.key, new.key)
    return scorer.score(old.text, new.text)


def _key(row: RedactedRow) -> str:
    return normalized(_DECORATION.sub("", row.key))


def _item(row: RedactedRow) -> str:
    """Its key without its headings: "Scone" of "Cakes: Scone. Price: £2.80"."""
    return normalized(_DECORATION.sub("", row.key[row.bare_start :]))
