"""How search reads one business's text: as English, and as its own language too if that is another."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from shoplore_fact_memory.text.languages import data_file
from shoplore_fact_memory.text.lexical import known_language
from shoplore_fact_memory.text.lexical.tokenizer import load_tokenizer

from .grammar import ENGLISH, Grammar, load_grammar
from .phrases import Phrases
from .related_words import load_related_words
from .tokenizer import is_alphabetic
from .translations import FILE_NAME, LISTED, Meanings, Translations
from .values import UNIT_NAMES

_PERHAPS_ENGLISH = 0.9


@dataclass(frozen=True, slots=True)
class PhraseSource:
    """A table's phrases, and the grammar whose stems they are listed by."""

    phrases: Phrases
    grammar: Grammar
    key_prefix: str


class Language:
    def __init__(self, code: str) -> None:
        self.code = code
        self.related_words = load_related_words()
        self.grammar = grammar = load_grammar(code)
        self.translations: Translations | None = None
        self.phrase_sources = [PhraseSource(self.related_words.phrases, ENGLISH, "")]
        self.question_words = ENGLISH.question_words | grammar.question_words
        self.stop_words = ENGLISH.stop_words | grammar.stop_words
        self.tokenizer = load_tokenizer(code)
        if grammar is not ENGLISH:
            self.translations = translations = Translations(data_file(code, FILE_NAME), grammar)
            self.phrase_sources.append(PhraseSource(translations.phrases, grammar, LISTED))
            # "an" is a year in French.
            self.stop_words -= set(filter(translations.is_listed, ENGLISH.stop_words - grammar.stop_words))

    def stems(self, word: str) -> tuple[str, ...]:
        """An alphabetic word's English stem, and its local one if there is a second language."""
        english = ENGLISH.stem(word)
        if self.grammar is ENGLISH:
            return (english,)
        return english, LISTED + self.grammar.stem(word)

    def meanings(self, term: str) -> Meanings:
        """The terms of the related-words table that a word or phrase of this language may mean."""
        if not is_alphabetic(term):
            is_local_phrase = self.translations is not None and term.startswith(LISTED)
            return self.translations.of_phrase(term) if self.translations and is_local_phrase else {term: 1}
        if self.translations is None:
            return dict.fromkeys(self.stems(term), 1)
        meanings = self.translations.of_word(term)
        if meanings and self.is_english(term) and not self.translations.is_listed_in_any_form(term):
            # Its translation is only a guess, and it may just be an English word.
            meanings[ENGLISH.stem(term)] = _PERHAPS_ENGLISH
        return meanings or {ENGLISH.stem(term): 1}

    def is_unit(self, word: str) -> bool:
        """Whether a folded word is a number or a unit."""
        return self.tokenizer.meaning_of(word)[0] in UNIT_NAMES

    def is_english(self, word: str) -> bool:
        return self.related_words.is_english(ENGLISH.stem(word))

    def is_known(self, word: str) -> bool:
        return self.is_english(word) or (self.translations is not None and self.translations.knows(word))

    def is_in_english(self, words: Sequence[str]) -> bool:
        """Whether a query to a business with another language is in English, by a vote of its words."""
        if self.translations is None:
            return False
        votes = 0
        for word in filter(is_alphabetic, words):
            is_local_stop_word = word in self.grammar.stop_words
            if is_local_stop_word or word in ENGLISH.stop_words:
                votes += 2 * ((word in ENGLISH.stop_words) - is_local_stop_word)
            else:
                votes += self.is_english(word) - self.translations.knows(word)
        return votes > 0

    def phrases(self, words: Sequence[str]) -> Iterator[tuple[str, list[str]]]:
        """Each known phrase among these folded words, with the words that make it up."""
        for source in self.phrase_sources:
            kept = [word for word in words if word not in source.grammar.phrase_fillers]
            for key, span in source.phrases.find(list(map(source.grammar.stem, kept))):
                yield source.key_prefix + key, kept[span]


def load_language(code: str | None) -> Language:
    """Load a language's tables, once. No language, or an unknown one, is English."""
    return _load(known_language(code))


_load = cache(Language)
