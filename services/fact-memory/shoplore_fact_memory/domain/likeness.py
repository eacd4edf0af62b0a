"""Scores how alike two rows are, to decide whether one is a rewording of the other."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping

from shoplore_fact_memory.domain.rows import RedactedRow
from shoplore_fact_memory.text.contacts import anonymous
from shoplore_fact_memory.text.lexical import PLACEHOLDER

# A score from here up means a rewording. Below it, the new row is about something else.
ENOUGH = 0.5
# Items' names are short, so sharing a word means less: they need this higher score.
_ENOUGH_FOR_ITEMS = 0.7

# A number, or a word's first five letters, so that "scone" and "scones" are the same.
_WORD = re.compile(r"(\d[\d.,:]*\d|\w{1,5})\w*")
# Prices and times are what an edition changes, so they say little about which row it is.
_NUMBER_WEIGHT = 0.2
# These keep the work linear in the number of rows.
_MAX_ROWS_PER_WORD = 40  # A word that more old rows have is too common to find candidates by.
_MAX_CANDIDATES = 5  # How many old rows each new row is scored against.
# The most characters that one placeholder, such as "[address]", may stand for.
_MAX_REPLACED_LENGTH = 80


class Scorer:
    def __init__(self, texts: Iterable[str]) -> None:
        """`texts` are both editions' rows. A word that many of them hold counts for little."""
        self._rows_with = Counter(word for text in texts for word in _words(text))

    def score(self, old: str, new: str) -> float:
        """From 0 to 1: the weight of the shared words, over the mean weight of each text's words."""
        old_words, new_words = _words(old), _words(new)
        total = self._weight(old_words) + self._weight(new_words)
        return 2 * self._weight(old_words & new_words) / total if total else 0

    def score_items(self, old: str, new: str) -> float:
        """Stricter, for two rows' keys: "Carrot cake" is not "Lemon cake", nor is a 400g loaf an 800g one."""
        differing = _words(old) ^ _words(new)
        score = self.score(old, new)
        return score if score >= _ENOUGH_FOR_ITEMS and not any(word[0].isdigit() for word in differing) else 0

    def candidates(self, old: Mapping[int, str], new: Mapping[int, str]) -> Iterator[tuple[int, int]]:
        """Yields the pairs of old and new index worth scoring: for each new text, the few old ones that share
        its rarest words.
        """
        holding = defaultdict[str, list[int]](list)
        for key, text in old.items():
            for word in _words(text):
                holding[word].append(key)
        for key, text in new.items():
            shared = defaultdict[int, float](float)
            for word in sorted(_words(text)):
                if len(keys := holding.get(word, [])) <= _MAX_ROWS_PER_WORD:
                    for old_key in keys:
                        shared[old_key] += self._rarity(word)
            for old_key in sorted(shared, key=shared.__getitem__, reverse=True)[:_MAX_CANDIDATES]:
                yield old_key, key

    def _weight(self, words: set[str]) -> float:
        return sum(self._rarity(word) * (_NUMBER_WEIGHT if word[0].isdigit() else 1) for word in words)

    def _rarity(self, word: str) -> float:
        # A word in two rows is as rare as a word in one, since those may be one row's old and new copy.
        return 2 / max(self._rows_with[word], 2)


def differ_in_redaction(one: str, other: str) -> bool:
    """Whether these are one text, redacted in two ways: "[person]'s pie £9" and "Shepherd's pie £9".

    That happens when the owner adds a term to the keep list, or a release brings another model.
    """
    return _fills_placeholders(one, other) or _fills_placeholders(other, one)


def _fills_placeholders(old: str, new: str) -> bool:
    """Whether `new` is `old` with some text in the place of each placeholder."""
    first, *rest = PLACEHOLDER.split(anonymous(old))
    new = anonymous(new)
    if not rest or not new.startswith(first) or not new.endswith(rest[-1]):
        return False
    position = len(first)
    for between in rest[:-1]:
        found = new.find(between, position + 1)
        if not 0 < found - position <= _MAX_REPLACED_LENGTH:
            return False
        position = found + len(between)
    return 0 < len(new) - len(rest[-1]) - position <= _MAX_REPLACED_LENGTH


def is_read_again(old: RedactedRow, new: RedactedRow) -> bool:
    """Whether the two may be the same row of an unchanged file, which a newer reader words differently.

    They are about the same item, and one has all of the other's own words: "Tart: £4" and "Tart: £4. Contains
    nuts", once footnotes are read.
    """
    if differ_in_redaction(old.text, new.text):
        return True
    texts = old.text, old.own_words, new.text, new.own_words, new.key[new.bare_start :]
    before, own_before, now, own_now, item = (_words(PLACEHOLDER.sub("", text)) for text in texts)
    is_same_item = item <= before or bool(PLACEHOLDER.search(old.text))
    return is_same_item and bool(own_before and own_now) and (own_before <= now or own_now <= before)


def _words(text: str) -> set[str]:
    return set(_WORD.findall(anonymous(text).casefold()))
