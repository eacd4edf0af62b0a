"""One workspace's live facts, ranked by the rarity of the words that match."""

import math
import re
import threading
from collections import Counter
from collections.abc import Sequence, Set
from dataclasses import dataclass

import Stemmer

_WORD = re.compile(r"\[(?:person|email|phone|card|id|address|secret)\]|(\w+)")
_local = threading.local()


@dataclass(frozen=True, slots=True)
class Hit:
    key: int
    score: float
    matched: tuple[str, ...]


def _terms(text: str) -> dict[str, str]:
    if not hasattr(_local, "stemmer"):
        _local.stemmer = Stemmer.Stemmer("english", 0)
    return {word: _local.stemmer.stemWord(word.casefold()) for word in _WORD.findall(text) if word}


def warm_up() -> None:
    _terms("")


class Index:
    def __init__(self) -> None:
        self._facts: dict[int, tuple[str, bool]] = {}
        self._postings: dict[str, set[int]] = {}

    def __len__(self) -> int:
        return len(self._facts)

    @property
    def size(self) -> int:
        return 1000 * len(self._facts)

    @property
    def words(self) -> Set[str]:
        return self._postings.keys()

    def put(self, key: int, text: str, *, minor: bool = False) -> None:
        self.remove(key)
        self._facts[key] = text, minor
        for term in _terms(text).values():
            self._postings.setdefault(term, set()).add(key)

    def remove(self, key: int) -> None:
        text, _ = self._facts.pop(key, ("", False))
        for term in set(_terms(text).values()):
            self._postings[term].remove(key)
            if not self._postings[term]:
                del self._postings[term]

    def search(self, query: str, *, also: Sequence[str] = (), limit: int = 10) -> list[Hit]:
        terms = set(_terms(" ".join([query, *also])).values())
        scores: Counter[int] = Counter()
        for term in sorted(terms & self._postings.keys()):
            keys = self._postings[term]
            scores.update(dict.fromkeys(keys, round(1000 * math.log(1 + len(self) / len(keys)))))
        best = sorted(scores, key=lambda key: (self._facts[key][1], -scores[key], -key))[:limit]
        return [
            Hit(key, scores[key], tuple(w for w, t in _terms(self._facts[key][0]).items() if t in terms))
            for key in best
        ]

    def neighbours(self, text: str, limit: int = 8) -> list[int]:
        return [hit.key for hit in self.search(text, limit=limit)]
