"""The terms of one business's facts: which facts hold each, and how to find a term by stem or meaning."""

from array import array
from bisect import bisect_left, insort
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise

import numpy as np

from shoplore_fact_memory.text.lexical import DayRange

from .analysis import read_entries
from .calendar_terms import days_of_term
from .language import Language
from .spelling import SortedWords, Spellings
from .tokenizer import is_alphabetic

_MAX_COMPOUNDS = 12
_MAX_FACTS_READ_FOR_A_PAIR = 50


class InvertedIndex:
    def __init__(self, language: Language, key_of: Callable[[int], int], entries: Sequence[str]) -> None:
        self._language = language
        self._table = language.related_words
        self.key_of, self._entries = key_of, entries
        # Each term's slots, in the order of their facts' keys, so that "the newest few" ignores history.
        self.postings: dict[str, array[int]] = {}
        self.posting_count = 0
        self.words_by_stem: dict[str, tuple[str, ...]] = {}
        # For each term of the related-words table, the terms here that may mean it, and how surely.
        self.terms_by_meaning: dict[str, tuple[tuple[str, float], ...]] = {}
        self._has_meaning = np.zeros(len(self._table.rows), np.bool_)
        self.spellings = Spellings()
        self._stems_backwards = SortedWords()
        # The range that each term for dates stands for, and those terms by each month that they touch.
        self.days: dict[str, DayRange] = {}
        self.days_by_month: dict[int, set[str]] = {month: set() for month in range(1, 13)}

    def load(self, postings: dict[str, "array[int]"]) -> None:
        """Fill an empty index. Each term's slots must be in the order of their keys."""
        self.postings = postings
        self.posting_count = sum(map(len, self.postings.values()))
        stems = [self._link(term) for term in self.postings]
        self.spellings = Spellings(word for word, stem in zip(self.postings, stems, strict=True) if stem)
        self._stems_backwards = SortedWords(stem[::-1] for stem in set(stems) if stem)

    def add(self, slot: int, terms: Iterable[str]) -> bool:
        """Returns whether any of the terms is new."""
        count_before, key_of = len(self.postings), self.key_of
        key = key_of(slot)
        for term in terms:
            slots = self.postings.get(term)
            if slots is None:
                self.postings[term] = array("I", [slot])
                self._add_term(term)
            elif key_of(slots[-1]) < key:
                slots.append(slot)
            else:
                insort(slots, slot, key=key_of)
            self.posting_count += 1
        return len(self.postings) != count_before

    def remove(self, slot: int, terms: Iterable[str]) -> bool:
        """Returns whether any of the terms is now gone."""
        count_before, key = len(self.postings), self.key_of(slot)
        for term in terms:
            slots = self.postings[term]
            del slots[bisect_left(slots, key, key=self.key_of)]
            self.posting_count -= 1
            if not slots:
                del self.postings[term]
                self._remove_term(term)
        return len(self.postings) != count_before

    def with_stem(self, stem: str) -> tuple[str, ...]:
        return self.words_by_stem.get(stem, ())

    def with_meaning(self, meaning: str) -> tuple[tuple[str, float], ...]:
        return self.terms_by_meaning.get(meaning, ())

    def meaning_in_any_word(self, stem: str) -> Iterable[tuple[str, float]]:
        """As `with_meaning`, for an English stem that the related-words table may lack."""
        return self.with_meaning(stem) or [(word, 1.0) for word in self.with_stem(stem)]

    def related(self, meaning: str, limit: int) -> list[tuple[str, float]]:
        """The terms here that the table relates most strongly to a meaning, with their strengths."""
        if meaning not in self._table.rows:
            return []
        return [
            (term, strength * confidence)
            for other, strength in self._table.related(meaning, self._has_meaning, limit)
            for term, confidence in self.terms_by_meaning[other]
        ]

    def are_side_by_side(self, first: str, second: str) -> bool:
        """Whether some fact has these two words in a row. Only the newest facts with the rarer are read."""
        slots = min((self.postings.get(word, ()) for word in (first, second)), key=len)
        facts = (read_entries(self._entries[slot])[0] for slot in slots[-_MAX_FACTS_READ_FOR_A_PAIR:])
        return any((first, second) in pairwise(terms) for terms in facts)

    def compounds_ending_in(self, stem: str) -> list[str]:
        """Longer words that end in a form of this stem: "haarschnitte" for "~schnitt"."""
        ending = stem.removeprefix("~")
        stems = [found[::-1] for found in self._stems_backwards.starting(ending[::-1], _MAX_COMPOUNDS)]
        return [
            word for longer in stems if len(longer) > len(stem) + 2 for word in self.words_by_stem[longer]
        ]

    def _add_term(self, term: str) -> None:
        if stem := self._link(term):
            self.spellings.add(term)
            if len(self.words_by_stem[stem]) == 1:
                self._stems_backwards.add(stem[::-1])

    def _link(self, term: str) -> str | None:
        """File a new term under its stems and meanings. Returns its last stem, if it has any."""
        if days := days_of_term(term):
            self.days[term] = days
            for month in days.months():
                self.days_by_month[month].add(term)
        stems = self._language.stems(term) if is_alphabetic(term) else ()
        for stem in stems:
            others = self.words_by_stem.get(stem)
            self.words_by_stem[stem] = tuple(sorted((*others, term))) if others else (term,)
        for meaning, confidence in self._meanings(term, stems):
            if meaning in self._table.rows:
                self._has_meaning[self._table.rows[meaning]] = True
            self.terms_by_meaning[meaning] = tuple(sorted((*self.with_meaning(meaning), (term, confidence))))
        return stems[-1] if stems else None

    def _remove_term(self, term: str) -> None:
        if days := self.days.pop(term, None):
            for month in days.months():
                self.days_by_month[month].remove(term)
        stems = self._language.stems(term) if is_alphabetic(term) else ()
        for stem in stems:
            if others := tuple(word for word in self.words_by_stem.pop(stem) if word != term):
                self.words_by_stem[stem] = others
        for meaning, _ in self._meanings(term, stems):
            if entries := tuple(each for each in self.terms_by_meaning.pop(meaning, ()) if each[0] != term):
                self.terms_by_meaning[meaning] = entries
            elif meaning in self._table.rows:
                self._has_meaning[self._table.rows[meaning]] = False
        if stems:
            self.spellings.remove(term)
            if stems[-1] not in self.words_by_stem:
                self._stems_backwards.remove(stems[-1][::-1])

    def _meanings(self, term: str, stems: tuple[str, ...]) -> Iterable[tuple[str, float]]:
        """A term that only means itself, and that the table lacks, needs no entry."""
        rows = self._table.rows
        if self._language.translations is None:
            # What `Language.meanings` would say, without stemming the word again.
            return [(stem, 1.0) for stem in stems or (term,) if stem in rows]
        meanings = self._language.meanings(term).items()
        return [each for each in meanings if each[0] in rows or each[0] not in (term, *stems)]
