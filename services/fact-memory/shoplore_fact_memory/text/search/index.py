"""One business's live facts, searchable by keyword."""

import sys
from array import array
from collections import ChainMap
from collections.abc import Iterable, Sequence, Set
from dataclasses import replace
from datetime import date
from itertools import count, pairwise
from typing import NamedTuple, Self

import numpy as np

from shoplore_fact_memory.text.lexical.named_days import named_days
from shoplore_fact_memory.text.lexical.tokens import Token

from . import scoring
from .analysis import Analyzer, read_entries
from .arrays import Ints
from .day_matching import (
    OTHER_DAYS,
    DayMatcher,
    DayMatches,
    Validity,
    hours_terms,
    opening_words,
    with_opening,
)
from .inverted_index import InvertedIndex
from .kinds import load_kinds
from .language import load_language
from .matched_words import MatchedWords, unmatched_positions
from .matching import MIN_CONVINCING_STRENGTH, SAME_STEM, QueryTerm
from .query import QueryParser, TermCache

# A score is divided by the fact's number of terms to this power. Both are tuned.
_LENGTH_PENALTY = 0.2
_TRANSLATED_LENGTH_PENALTY = 0.07
_BATCH_SIZE = 4_000

# Bounds on the postings read: for all of a query's own words, and for each term's looser matches.
_MAX_EXACT_POSTINGS = 400_000
_MAX_LOOSE_POSTINGS = 2_000
_MAX_NEIGHBOUR_WORDS = 12
_MAX_NEIGHBOUR_POSTINGS = 300
_MIN_NEIGHBOUR_STRENGTH = 0.3
_NEIGHBOUR_NUMBER_WEIGHT = 0.25

_MIN_CLOSE_STRENGTH = 0.55
_MIN_SHARE_OF_BEST = 0.15
_MAX_RELATED_HITS_FOR_ONE_WORD = 4
# Closures that score too little take at most one place in this many from other hits.
_PLACES_PER_CLOSURE = 3

# With room for the cache of query terms.
_BYTES_WHEN_EMPTY = 100_000
_BYTES_PER_SLOT = 130
_BYTES_PER_TERM = 200
_BYTES_PER_STEM = 170
_BYTES_PER_POSTING = 5


class Hit(NamedTuple):
    key: int
    score: float
    matched: tuple[str, ...]


class Hits(list[Hit]):
    # How many there would be with no limit.
    total = 0


class _Matches(NamedTuple):
    terms: list[QueryTerm]
    slots: Ints
    scores: scoring.Scores
    # The share of the best score that a hit needs.
    min_share: float
    # Slots that are given even if they score less.
    closures: Sequence[int] = ()


def warm_up(language: str | None = None) -> None:
    """Load a language's tables, which its first index would otherwise do."""
    load_language(language)
    load_kinds()


class Index:
    """For one thread at a time. Results depend on the facts held, never on the order of changes."""

    def __init__(self, language: str | None = None, *, month_first: bool = False) -> None:
        """`month_first` reads "01/02/2027" as 2 January."""
        self.language, self._month_first = language, month_first
        self._language = load_language(language)
        # A fact has a slot: its position in the four arrays below. A freed slot is used again.
        self._slots: dict[int, int] = {}
        self._free_slots: list[int] = []
        self._keys = array("q")
        self._entries: list[str] = []
        self._term_counts = array("I")
        self._is_minor = bytearray()
        self._entry_bytes = 0
        self._inverted = InvertedIndex(self._language, self._keys.__getitem__, self._entries)
        # By slot, for the facts that have a first or a last day.
        self._validity: dict[int, Validity] = {}
        # Emptied whenever an indexed term comes or goes, so it never changes a result.
        self._term_cache: TermCache = {}
        # The last search's hash and the positions of its unmatched words. The query itself is not kept.
        self._last_unmatched: tuple[int, list[int]] | None = None

    @classmethod
    def build(
        cls,
        entries: Iterable[tuple[int, str, bool]],
        language: str | None = None,
        *,
        month_first: bool = False,
    ) -> Self:
        """Index many facts, far faster than `put` would. An entry is (key, text, minor)."""
        index = cls(language, month_first=month_first)
        latest = {entry[0]: entry for entry in entries}
        if not latest:
            return index
        keys, texts, minor = zip(*map(latest.__getitem__, sorted(latest)), strict=True)
        index._slots = dict(zip(keys, count()))
        index._keys.extend(keys)
        index._is_minor.extend(minor)
        analyzer = Analyzer(index._language, month_first=month_first)
        pairs = []
        for start in range(0, len(texts), _BATCH_SIZE):
            batch = analyzer.analyze(texts[start : start + _BATCH_SIZE])
            index._entries += batch.entries
            index._term_counts.extend(batch.lengths.tolist())
            pairs.append(batch.term_ids << 32 | batch.facts + start)
        index._entry_bytes = sum(map(str.__sizeof__, index._entries))
        index._inverted.load(_postings(analyzer.terms, np.concatenate(pairs)))
        return index

    def __len__(self) -> int:
        return len(self._slots)

    @property
    def size(self) -> int:
        """An estimate of the bytes held."""
        inverted = self._inverted
        return (
            _BYTES_WHEN_EMPTY
            + self._entry_bytes
            + _BYTES_PER_SLOT * (len(self._keys) + len(self._validity))
            + _BYTES_PER_TERM * len(inverted.postings)
            + _BYTES_PER_STEM * (len(inverted.words_by_stem) + len(inverted.terms_by_meaning))
            + _BYTES_PER_POSTING * inverted.posting_count
        )

    @property
    def words(self) -> Set[str]:
        """What is indexed: folded words, phrases and kinds of value."""
        return self._inverted.postings.keys()

    def put(self, key: int, text: str, *, minor: bool = False) -> None:
        """Add or replace a fact. A higher key is newer; a minor fact ranks below every other match."""
        self.put_many([(key, text, minor)])

    def put_many(self, entries: Sequence[tuple[int, str, bool]]) -> None:
        """`put` each (key, text, minor) in turn. From about ten facts on, this is several times as fast."""
        batch = Analyzer(self._language, month_first=self._month_first).analyze(
            [text for _, text, _ in entries]
        )
        for (key, _, minor), terms, length in zip(
            entries, batch.entries, batch.lengths.tolist(), strict=True
        ):
            self._put(key, terms, length, minor)

    def _put(self, key: int, entries: str, length: int, minor: bool) -> None:
        self.remove(key)
        terms = set(read_entries(entries)[0])
        if not self._free_slots:
            self._free_slots.append(len(self._keys))
            self._keys.append(0)
            self._entries.append("")
            self._term_counts.append(0)
            self._is_minor.append(False)
        slot = self._slots[key] = self._free_slots.pop()
        self._keys[slot] = key
        self._entries[slot] = entries
        self._term_counts[slot] = length
        self._is_minor[slot] = minor
        self._entry_bytes += sys.getsizeof(entries)
        if self._inverted.add(slot, terms):
            self._term_cache.clear()

    def set_validity(self, key: int, first: date | None, last: date | None) -> None:
        """Say on which days a fact holds. `put` forgets it."""
        self._validity[self._slots[key]] = Validity(first, last)

    def remove(self, key: int) -> None:
        self._last_unmatched = None
        slot = self._slots.pop(key, None)
        if slot is None:
            return
        if self._inverted.remove(slot, set(read_entries(self._entries[slot])[0])):
            self._term_cache.clear()
        self._entry_bytes -= sys.getsizeof(self._entries[slot])
        self._entries[slot] = ""
        self._is_minor[slot] = False
        self._validity.pop(slot, None)
        self._free_slots.append(slot)

    def search(
        self, query: str, *, also: Sequence[str] = (), limit: int = 10, today: date | None = None
    ) -> Hits:
        """The facts that match, best first and ties to the newer.

        `also` holds alternative words. `today` is the business's, and gives "tomorrow" its meaning.
        """
        terms, slots, scores, min_share, closures = self._match(query, also, today)
        is_minor = np.frombuffer(self._is_minor, np.bool_)[slots]
        if has_minor := is_minor.any():
            minor_slots, minor_scores = slots[is_minor], scores[is_minor]
            slots, scores = slots[~is_minor], scores[~is_minor]
        ranked = self._rank(slots, scores, limit, min_share)
        total = len(ranked) if len(ranked) < limit else _count(scores, min_share)
        if closures:
            ranked = self._with_closures(ranked, slots, scores, closures, limit)
            total = max(total, len(ranked))
        if has_minor:
            # Scaled to below the last ordinary fact, so that the scores stay in the order of the hits.
            ceiling = ranked[-1][1] if ranked else 1.0
            minor = self._rank(minor_slots, minor_scores, limit - len(ranked), min_share)
            ranked += [(slot, ceiling * score / (1 + score)) for slot, score in minor]
            total += _count(minor_scores, min_share)
        matched = MatchedWords(terms)
        hits = Hits(Hit(self._keys[slot], score, matched.of(self._entries[slot])) for slot, score in ranked)
        hits.total = total
        return hits

    def unmatched(self, query: str, *, today: date | None = None) -> list[str]:
        """The query's words, as typed and without stop words, that match no fact convincingly."""
        if not self._last_unmatched or self._last_unmatched[0] != hash((query, today)):
            self._match(query, (), today)
        positions = self._last_unmatched[1] if self._last_unmatched else []
        tokens = self._language.grammar.tokenize(query) if positions else []
        return [tokens[position][1] for position in positions]

    def neighbours(self, text: str, limit: int = 5) -> list[int]:
        """The keys of the facts most like this text, best first and without minor ones. Work is bounded."""
        terms = []
        parser = self._parser(text)
        for term in parser.terms(max_words=_MAX_NEIGHBOUR_WORDS):
            if strengths := {w: s for w, s in term.strengths.items() if s >= _MIN_NEIGHBOUR_STRENGTH}:
                terms.append(replace(term, strengths=strengths))
            # Numbers and units are what a newer fact changes, so they find no neighbour by themselves.
            if strengths and (term.words[0][0].isdigit() or all(map(self._language.is_unit, term.words))):
                terms[-1].importance *= _NEIGHBOUR_NUMBER_WEIGHT
                terms[-1].boost_only = True
        terms += hours_terms(parser.day_tokens(text), self._inverted)
        if not terms:
            return []
        slots, scores = self._score(terms, _MAX_NEIGHBOUR_POSTINGS, _MAX_NEIGHBOUR_POSTINGS)
        is_ordinary = ~np.frombuffer(self._is_minor, np.bool_)[slots]
        return [self._keys[slot] for slot, _ in self._rank(slots[is_ordinary], scores[is_ordinary], limit, 0)]

    def _parser(self, query: str) -> QueryParser:
        return QueryParser(self._inverted, self._language, self._term_cache, query)

    def _match(self, query: str, also: Sequence[str], today: date | None) -> _Matches:
        parser = self._parser(query)
        days, words_for_opening = DayMatches(), set[str]()
        if tokens := parser.day_tokens(query):
            days, words_for_opening = self._match_days(parser, query, tokens, today)
        terms = parser.terms(also)
        if days.for_opening:
            terms = with_opening(terms, words_for_opening, days.for_opening)
        terms += days.terms
        self._last_unmatched = None if also else (hash((query, today)), unmatched_positions(parser, terms))
        if not any(term.is_convincing for term in terms if not term.boost_only):
            return _Matches(terms, np.empty(0, np.int64), np.empty(0), 0)
        if not also and len(parser.tokens) == len(terms) == 1 and not days.postings:
            return _Matches(terms, *self._score_one_word(terms[0]), 0)
        slots, scores = self._score(terms, _MAX_EXACT_POSTINGS // len(terms), extra=days.postings)
        if len(days.on_other_days):
            scores[np.isin(slots, days.on_other_days)] *= OTHER_DAYS
        return _Matches(terms, slots, scores, _MIN_SHARE_OF_BEST, days.closures)

    def _match_days(
        self, parser: QueryParser, query: str, tokens: Sequence[Token], today: date | None
    ) -> tuple[DayMatches, set[str]]:
        """What the query's days match, and its words for opening."""
        named = named_days(tokens, today, month_first=self._month_first)
        for token in named.pointers:
            parser.ignore(query[token.start : token.end])
        words = opening_words(query, tokens)
        matcher = DayMatcher(self._inverted, self._validity, today)
        return matcher.match(named, is_about_opening=bool(words)), words

    def _with_closures(
        self,
        ranked: list[tuple[int, float]],
        slots: Ints,
        scores: scoring.Scores,
        closures: Sequence[int],
        limit: int,
    ) -> list[tuple[int, float]]:
        """The hits, with the best closures at their end if those scored too little."""
        is_closure = np.isin(slots, closures)
        room = max(limit // _PLACES_PER_CLOSURE, limit - len(ranked))
        wanted = self._rank(slots[is_closure], scores[is_closure], room, 0)
        others = [hit for hit in ranked if hit not in wanted][: limit - len(wanted)]
        return sorted(others + wanted, key=lambda hit: (hit[1], self._keys[hit[0]]), reverse=True)

    def _score(
        self,
        terms: list[QueryTerm],
        max_exact: int,
        max_loose: int = _MAX_LOOSE_POSTINGS,
        extra: "dict[str, array[int]] | None" = None,
    ) -> tuple[Ints, scoring.Scores]:
        postings = ChainMap(extra, self._inverted.postings) if extra else self._inverted.postings
        slots, scores = scoring.score(terms, postings, len(self), max_exact=max_exact, max_loose=max_loose)
        penalty = _TRANSLATED_LENGTH_PENALTY if self._language.translations else _LENGTH_PENALTY
        scores *= np.frombuffer(self._term_counts, np.uint32)[slots] ** -penalty
        return slots, scores

    def _score_one_word(self, term: QueryTerm) -> tuple[Ints, scoring.Scores]:
        """Rank the facts that have the word first, then those spelt like it, then only a few related ones."""
        # A translation counts as the word itself.
        own = term.spelt_alike | {word for word, strength in term.strengths.items() if strength >= SAME_STEM}
        minimum = _MIN_CLOSE_STRENGTH if own else MIN_CONVINCING_STRENGTH
        strengths = {w: s for w, s in term.strengths.items() if s >= minimum or w in own}
        slots, scores = self._score([replace(term, strengths=strengths)], _MAX_EXACT_POSTINGS)
        tiers = np.zeros(len(self._keys), np.int8)
        for word in sorted(own, key=strengths.__getitem__):
            tiers[np.asarray(self._inverted.postings[word])] = 1 + (strengths[word] >= SAME_STEM)
        is_kept = tiers[slots] > 0
        related = (~is_kept).nonzero()[0]
        keys = np.frombuffer(self._keys, np.int64)[slots[related]]
        is_kept[related[scoring.best(scores[related], keys, _MAX_RELATED_HITS_FOR_ONE_WORD)]] = True
        return slots[is_kept], (scores + tiers[slots] * scores.max())[is_kept]

    def _rank(
        self, slots: Ints, scores: scoring.Scores, limit: int, min_share: float
    ) -> list[tuple[int, float]]:
        best = scoring.best(scores, np.frombuffer(self._keys, np.int64)[slots], limit)
        ranked = list(zip(slots[best].tolist(), scores[best].tolist(), strict=True))
        return [(slot, score) for slot, score in ranked if score >= ranked[0][1] * min_share]


def _count(scores: scoring.Scores, min_share: float) -> int:
    return int(np.count_nonzero(scores >= scores.max(initial=0) * min_share))


def _postings(terms: Iterable[str], pairs: Ints) -> dict[str, "array[int]"]:
    """Each term's slots. A pair holds a term's number in its upper 32 bits and a slot in the lower."""
    pairs.sort()
    slots = array("I", pairs.astype(np.uint32).tobytes())
    bounds = pairwise([0, *np.bincount(pairs >> 32).cumsum().tolist()])
    return {term: slots[start:end] for term, (start, end) in zip(terms, bounds, strict=True)}
