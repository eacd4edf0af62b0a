"""Match one word or phrase of a query to the indexed terms that may stand for it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from operator import itemgetter

from shoplore_fact_memory.text.lexical.tokens import Name

from .calendar_terms import MONTH_RANGE, WEEKDAY_RANGE, month_term, weekday_term
from .grammar import ENGLISH
from .inverted_index import InvertedIndex
from .kinds import load_kinds
from .language import Language
from .tokenizer import is_alphabetic
from .translations import Meanings

# How surely a fact's word stands for the query's. The related-words table's strengths are at most 0.9.
SAME_WORD = 1.0
SAME_STEM = 0.95
_SAME_LOCAL_STEM = 0.95
_SAME_MEANING = 0.9
_TYPO = 0.9
_COMPOUND = 0.6
_PREFIX = 0.5
_SAME_START = 0.35
_COINCIDENCE = 0.25
_INSIDE_A_RANGE = 0.8
# "Tuesday to Friday" answers a question about Monday too, though less directly.
_OUTSIDE_A_RANGE = 0.4
# A weaker match than this helps to rank, but some fact must have a stronger one or nothing is returned.
MIN_CONVINCING_STRENGTH = 0.4

# "Wie alt" reaches a kind of value through a translation, which weakens it. Tuned.
_TRANSLATED_QUESTION = 2.0
_RELATED_BESIDE_THE_WORD = 0.35
_MAX_RELATED = 20
_MAX_PREFIXED = 12


@dataclass(slots=True)
class QueryTerm:
    importance: float
    # The query's folded words that this term comes from.
    words: Sequence[str] = ()
    # The indexed terms that match and how strongly, strongest first.
    strengths: dict[str, float] = field(default_factory=dict)
    # Those of them that were found by their letters, not by their meaning.
    spelt_alike: set[str] = field(default_factory=set)
    # "How much" lifts the prices among the facts on the subject, and finds no fact by itself.
    boost_only: bool = False

    @property
    def is_convincing(self) -> bool:
        return max(self.strengths.values()) >= MIN_CONVINCING_STRENGTH

    def match_spelling(self, words: Iterable[str], strength: float) -> None:
        for word in words:
            if strength > self.strengths.get(word, 0):
                self.strengths[word] = strength
            if strength >= _PREFIX:
                self.spelt_alike.add(word)

    def match_meaning(self, matches: Iterable[tuple[str, float]], confidence: float) -> None:
        strengths = self.strengths
        for term, strength in matches:
            if strength * confidence > strengths.get(term, 0):
                strengths[term] = strength * confidence


class Matcher:
    """`is_in_english` is for an English query to a business that has another language."""

    def __init__(self, index: InvertedIndex, language: Language, *, is_in_english: bool) -> None:
        self._index = index
        self._language = language
        self._is_in_english = is_in_english
        self.stop_words = ENGLISH.stop_words if is_in_english else language.stop_words
        self.question_words = ENGLISH.question_words if is_in_english else language.question_words

    def match(self, text: str, *, expand: bool) -> QueryTerm:
        """Match a word or phrase. Without `expand`, only its own forms and translations match."""
        meanings = self._meanings(text)
        term = QueryTerm(self._importance(meanings))
        main_meaning = max(meanings, key=meanings.__getitem__)
        term.boost_only = main_meaning.partition(" ")[0] in ENGLISH.question_words or (
            text.partition(" ")[0] in self.question_words
        )
        if term.boost_only and " " in text and self._language.translations and not self._is_in_english:
            term.importance *= _TRANSLATED_QUESTION
        if is_alphabetic(text) and text not in self.stop_words:
            self._match_forms(term, text, meanings)
            if expand:
                in_range = _ranges_that_hold(text, self._language).items()
                term.match_meaning((each for each in in_range if each[0] in self._index.postings), 1)
                self._match_similar_spellings(term, text)
        elif text in self._index.postings:
            term.match_spelling([text], SAME_WORD)
        self._match_meanings(term, meanings, _MAX_RELATED if expand else 0)
        term.strengths = dict(sorted(term.strengths.items(), key=itemgetter(1), reverse=True))
        return term

    def _meanings(self, text: str) -> Meanings:
        if (
            self._is_in_english
            and is_alphabetic(text)
            and (text in self.stop_words or self._language.is_english(text))
        ):
            return {ENGLISH.stem(text): 1}
        return self._language.meanings(text)

    def _importance(self, meanings: Meanings) -> float:
        importance = self._language.related_words.importance
        if self._language.translations is None:
            return importance(next(iter(meanings)))
        weights = [confidence**2 for confidence in meanings.values()]
        return sum(map(float.__mul__, map(importance, meanings), weights)) / sum(weights)

    def _match_forms(self, term: QueryTerm, word: str, meanings: Meanings) -> None:
        """Match the word itself and its inflections."""
        language = self._language
        stem, *local_stems = language.stems(word)
        for other in self._index.with_stem(stem):
            # English "pain" is not French "pain".
            is_false_friend = self._is_in_english and meanings.keys().isdisjoint(language.meanings(other))
            strength = SAME_WORD if other == word else SAME_STEM
            term.match_spelling([other], _PREFIX if is_false_friend else strength)
        for other in (other for local in local_stems for other in self._index.with_stem(local)):
            if other in term.strengths:
                continue
            is_chance = self._is_in_english and language.is_english(word)
            term.match_spelling([other], _COINCIDENCE if is_chance else _SAME_LOCAL_STEM)

    def _match_meanings(self, term: QueryTerm, meanings: Meanings, max_related: int) -> None:
        is_translated = self._language.translations is not None
        # Two translations add doubt, so related words count less where the facts have the word itself.
        related_weight = _RELATED_BESIDE_THE_WORD if is_translated and term.spelt_alike else 1
        for meaning, confidence in meanings.items():
            if is_translated:
                same = SAME_STEM if self._is_in_english else _SAME_MEANING
                term.match_meaning(self._index.with_meaning(meaning), confidence * same)
            if max_related:
                term.match_meaning(self._index.related(meaning, max_related), confidence * related_weight)
                for kind, strength in load_kinds().get(meaning, {}).items():
                    term.match_meaning(self._index.meaning_in_any_word(kind), confidence * strength)

    def _match_similar_spellings(self, term: QueryTerm, word: str) -> None:
        language = self._language
        is_known = language.is_known(word)
        if not is_known and len(word) >= 4 and not term.spelt_alike:
            self._match_typos(term, word)
        if len(word) >= 3:
            self._match_longer_words(term, word, is_known)
        if language.translations or not is_known:
            self._match_parts(term, word, is_known)

    def _match_typos(self, term: QueryTerm, word: str) -> None:
        language = self._language
        for correction in (
            self._index.spellings.closest(word) or language.related_words.spellings.closest(word)[:2]
        ):
            stems = language.stems(correction)
            term.match_spelling(
                self._index.with_stem(stems[-1] if language.translations else stems[0]), _TYPO
            )
            meanings = self._meanings(correction)
            self._match_meanings(term, {m: c * _TYPO for m, c in meanings.items()}, _MAX_RELATED)
            term.importance = self._importance(meanings)

    def _match_longer_words(self, term: QueryTerm, word: str, is_known: bool) -> None:
        """Match words that start or end with this one. Often chance for a short word: "car", "card"."""
        language = self._language
        for longer in self._index.spellings.forwards.starting(word, _MAX_PREFIXED):
            if longer in term.spelt_alike:
                continue
            rest = longer.removeprefix(word)
            is_chance = is_known and len(word) < 5 and not (len(rest) >= 3 and language.is_known(rest))
            term.match_spelling([longer], _COINCIDENCE if is_chance else _PREFIX)
        if language.grammar.compound_links and len(stem := language.stems(word)[-1]) > 4:
            compounds = self._index.compounds_ending_in(stem)
            term.match_spelling(
                (longer for longer in compounds if not language.is_english(longer)), _COMPOUND
            )

    def _match_parts(self, term: QueryTerm, word: str, is_known: bool) -> None:
        """Match words with the same start ("impfstoff" for "impfschutz"), and an unknown compound's parts."""
        language = self._language
        if len(word) >= 5:
            alike = self._index.spellings.forwards.starting(word[:5], _MAX_PREFIXED)
            term.match_spelling((other for other in alike if not language.is_english(other)), _SAME_START)
        if not is_known:
            for cut in range(4, len(word) - 2):
                for part in word[:cut], word[cut:]:
                    if len(part) >= 4 and self._index.spellings.forwards.has_prefix(part[:3]):
                        term.match_spelling(self._index.with_stem(language.stems(part)[-1]), _COMPOUND)


def _ranges_that_hold(word: str, language: Language) -> dict[str, float]:
    """The terms that the full name of a day or month matches. "Sun" and "may" are more often other words."""
    name, number, _ = language.tokenizer.meaning_of(word)
    if name == Name.WEEKDAY:
        return {weekday_term(int(number)): _INSIDE_A_RANGE, WEEKDAY_RANGE: _OUTSIDE_A_RANGE}
    if name == Name.MONTH or (name == Name.SHORT_MONTH and len(word) > 4):
        return {month_term(int(number)): _INSIDE_A_RANGE, MONTH_RANGE: _OUTSIDE_A_RANGE}
    return {}
