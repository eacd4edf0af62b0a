"""How strongly a query's term points at a fact's: one weighted sum over every source.

The weights are rounded from a fit to the rankings of the collections that docs/measuring.md calls
tuned on.
"""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from .vectors import Vectors, normalize
from .word_lists import WordLists, read_apart
from .wordnet import WordNet

Row = dict[str, float]
Candidates = tuple[NDArray[np.intp], NDArray[np.floating], NDArray[np.floating]]

MODEL_WEIGHTS = (0.65, 0.36)
TIE_WEIGHTS = {"same": 0.88, "goes with": 0.38, "comes under": 0.34, "listed with": 0.11}
ASKS_FOR = 0.66
# Likeness of two terms' surroundings: their partners in the word lists, and their definitions.
SAME_PARTNERS = 0.5
SAME_DEFINITION = 0.12
IN_DEFINITION = 0.2
# A term that is close to everything says little by being close to one more.
HUB_PENALTY = 0.35
FREQUENCY_WEIGHT = 0.05
THRESHOLD = 0.14

MAX_STRENGTH = 0.9
MIN_STRENGTH = 0.075
# Without vectors beside it, a tie in a word list has to stand alone.

# The table has room for only so many ties: those that are strong, between terms likely to be used.
CLOSENESS = 5
SOURCE_USE = 1.6
TARGET_USE = 2.2
MAX_TIES = 3_300_000
BLOCK = 500


class Relatedness:
    """`zipf` gives each term's frequency on the Zipf scale: 3 is once in a million words."""

    def __init__(
        self, zipf: dict[str, float], models: list[Vectors], lists: WordLists, wordnet: WordNet
    ) -> None:
        self._terms = list(zipf)
        self._place = {term: place for place, term in enumerate(self._terms)}
        self._zipf = np.array(list(zipf.values()), np.float32)
        self._ties = lists.ties

        self._defining: dict[str, Row] = defaultdict(dict)
        for term in self._terms:
            for other, weight in wordnet.definitions[term].items():
                if other in self._place:
                    weight = max(weight, self._defining[term].get(other, 0))
                    self._defining[term][other] = self._defining[other][term] = weight

        pairs, listed_only = read_apart()
        self._listed_only = np.array([term in listed_only for term in self._terms])
        self._apart: dict[str, list[int]] = defaultdict(list)
        # A stem can have two senses, as "left" has, so the word lists outweigh WordNet's.
        opposites = {
            (term, other) for term, other in wordnet.opposites if other not in self._ties["same"][term]
        }
        for term, other in pairs | opposites:
            if other in self._place:
                self._apart[term].append(self._place[other])

        joined = normalize(np.hstack(models))
        partners = np.array([joined[self._partners(term)].sum(axis=0) for term in self._terms])
        defined = np.array([self._definition(wordnet.definitions[term], joined) for term in self._terms])
        sources = [*models, normalize(partners), normalize(joined + normalize(defined))]
        weights = [*MODEL_WEIGHTS, SAME_PARTNERS, SAME_DEFINITION]
        self._vectors = np.hstack([v * np.float32(w**0.5) for v, w in zip(sources, weights, strict=True)])
        self._hubness = np.concatenate(
            [np.partition(joined[block] @ joined.T, -30)[:, -30:].mean(axis=1) for block in self._blocks()]
        )
        # How likely a business is to use a term: it is common, or close to the listed words.
        listed = joined[[term in lists.spellings for term in self._terms]]
        closeness = np.partition(joined @ listed.T, -5)[:, -5:].mean(axis=1)
        self._use = np.minimum(self._zipf, 5) + CLOSENESS * np.minimum(closeness, 0.55)

    def rows(self) -> Iterator[tuple[str, Row]]:
        as_target = -HUB_PENALTY * (self._hubness - 0.42) - FREQUENCY_WEIGHT * (self._zipf - 4.5)
        as_source = -HUB_PENALTY * (self._hubness - 0.42) + FREQUENCY_WEIGHT * (self._zipf - 4.5) - THRESHOLD
        found: list[Candidates] = []
        for block in self._blocks():
            sums = self._vectors[block] @ self._vectors.T + as_target + as_source[block, None]
            found += map(self._candidates, self._terms[block], sums)
        min_worth = np.sort(np.concatenate([worth for _, _, worth in found]))[-MAX_TIES:][0]
        for term, (places, strengths, worth) in zip(self._terms, found, strict=True):
            others = [self._terms[place] for place in places[worth >= min_worth]]
            row = dict(zip(others, strengths[worth >= min_worth].tolist(), strict=True))
            yield term, row | dict.fromkeys(self._ties["asks for"][term], ASKS_FOR)

    def _candidates(self, term: str, sums: Vectors) -> Candidates:
        """The places of the terms related to this one, how strongly, and what keeping each tie is worth."""
        place = self._place[term]
        for other, weight in self._defining[term].items():
            sums[self._place[other]] += IN_DEFINITION * weight
        for kind, weight in TIE_WEIGHTS.items():
            sums[[self._place[other] for other in self._ties[kind][term]]] += weight
        is_tied = np.zeros(len(sums), np.bool_)
        is_tied[self._partners(term)] = True
        sums[(self._listed_only | self._listed_only[place]) & ~is_tied] = 0
        sums[[place, *self._apart[term]]] = 0
        strengths = MAX_STRENGTH * np.tanh(sums)
        places = np.flatnonzero(strengths >= MIN_STRENGTH)
        worth = strengths[places] ** 2 * SOURCE_USE ** self._use[place] * TARGET_USE ** self._use[places]
        return places, strengths[places], np.where(is_tied[places], np.inf, worth)

    def _partners(self, term: str) -> list[int]:
        """The places of the term and of those that the word lists tie to it."""
        partners = {term}.union(*(self._ties[kind][term] for kind in ("same", "goes with", "comes under")))
        return sorted(self._place[partner] for partner in partners)

    def _definition(self, words: Row, vectors: Vectors) -> Vectors:
        places = [self._place[word] for word in words if word in self._place]
        weights = np.array([words[self._terms[place]] for place in places], np.float32)
        result: Vectors = (weights * np.maximum(6 - self._zipf[places], 0.1)) @ vectors[places]
        return result

    def _blocks(self) -> list[slice]:
        return [slice(start, start + BLOCK) for start in range(0, len(self._terms), BLOCK)]
