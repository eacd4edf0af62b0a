"""Parse a query into terms: its words, its phrases and the parts of its compounds."""

from collections.abc import Sequence
from itertools import pairwise

from shoplore_fact_memory.text.lexical.tokenizer import load_tokenizer
from shoplore_fact_memory.text.lexical.tokens import Name, Token

from .inverted_index import InvertedIndex
from .language import Language
from .matching import Matcher, QueryTerm
from .tokenizer import is_alphabetic, label_term

# How much a term counts, against a word of the query itself.
_ALSO_WEIGHT = 0.7
_PART_WEIGHT = 0.6

_MAX_TERMS = 56
_MAX_WORDS = 40
_MAX_EXPANDED_TERMS = 12
_MAX_CACHED_TERMS = 128
_MIN_PART_LENGTH = 3
_MAX_CHARACTERS_READ_FOR_DAYS = 300
_SIGNS_OF_A_DAY = frozenset({Name.OPEN, Name.CLOSED, Name.PERIOD})

# Recent terms, least recently used first. The key is the text, whether it was read as English, and `expand`.
TermCache = dict[tuple[str, bool, bool], QueryTerm]


class QueryParser:
    """Parses one query against one business's terms."""

    def __init__(self, index: InvertedIndex, language: Language, cache: TermCache, query: str) -> None:
        self._cache = cache
        self._index = index
        self._language = language
        self.tokens = language.grammar.tokenize(query)
        self._words = [word for word, _ in self.tokens]
        # Only ever true for a business with another language.
        self._is_in_english = language.is_in_english(self._words)
        self._matcher = Matcher(index, language, is_in_english=self._is_in_english)
        self.stop_words = self._matcher.stop_words
        # The words that `terms` looked for. Of a very long query, those are only some.
        self.searched_words: set[str] = set()
        self._question_words = self._matcher.question_words

    def day_tokens(self, query: str) -> list[Token]:
        """The query's named tokens, or none if it can neither name a day nor ask about opening."""
        tokenizer = load_tokenizer("en") if self._is_in_english else self._language.tokenizer
        is_plain = tokenizer.calendar_words.isdisjoint(self._words) and not any(
            word[0].isdigit() or tokenizer.meaning_of(word)[0] in _SIGNS_OF_A_DAY for word in self._words
        )
        return [] if is_plain else tokenizer.tokenize(query[:_MAX_CHARACTERS_READ_FOR_DAYS])

    def ignore(self, text: str) -> None:
        """Do not look for these words of the query."""
        self.stop_words = self.stop_words | {word for word, _ in self._language.grammar.tokenize(text)}

    def terms(self, also: Sequence[str] = (), max_words: int = _MAX_WORDS) -> list[QueryTerm]:
        """The terms that match anything. `also` holds alternative words, which count for less."""
        if not also and len(self._words) == 1 and self._words[0] in self.stop_words:
            return []
        found = self._candidates(self._words, 1.0, max_words)
        for text in also:
            words = [word for word, _ in self._language.grammar.tokenize(text)]
            found |= {
                k: v for k, v in self._candidates(words, _ALSO_WEIGHT, max_words).items() if k not in found
            }
        terms = []
        for position, (text, (weight, words)) in enumerate(list(found.items())[:_MAX_TERMS]):
            term = self._match(text, expand=position < _MAX_EXPANDED_TERMS)
            terms.append(
                QueryTerm(term.importance * weight, words, term.strengths, term.spelt_alike, term.boost_only)
            )
            self.searched_words.update(words)
        if all(term.boost_only for term in terms):
            for term in terms:
                term.boost_only = False
        return [term for term in terms if term.strengths]

    def _match(self, text: str, *, expand: bool) -> QueryTerm:
        key = text, self._is_in_english, expand
        if term := self._cache.pop(key, None):
            self._cache[key] = term
            return term
        term = self._matcher.match(text, expand=expand)
        # Only the tables' words and the facts' own are kept. Any other could be private, such as a name.
        if text in self._index.postings or " " in text or (text.isalpha() and self._language.is_known(text)):
            self._cache[key] = term
            if len(self._cache) > _MAX_CACHED_TERMS:
                del self._cache[next(iter(self._cache))]
        return term

    def _candidates(self, words: list[str], weight: float, limit: int) -> dict[str, tuple[float, list[str]]]:
        """Each word, phrase and part of a word to look for, with its weight and the words behind it."""
        postings = self._index.postings
        kept = [word for word in words if word not in self.stop_words or word in self._question_words]
        if "x" in kept:
            # That of "120 x 180".
            between = zip(words, words[1:], words[2:], strict=False)
            if any(
                middle == "x" and left[0].isdigit() and right[0].isdigit() for left, middle, right in between
            ):
                kept = [word for word in kept if word != "x"]
        if len(kept) > limit:
            # The rarest of the words that the facts have, and then those that they lack.
            by_rarity = sorted(
                dict.fromkeys(kept), key=lambda w: (w not in postings, len(postings.get(w, ())))
            )
            kept = by_rarity[:limit]
        found = {word: (weight, [word]) for word in kept}
        for phrase, phrase_words in self._language.phrases(words):
            found[phrase] = weight, phrase_words
            for word in phrase_words:
                if word in self._question_words and self._language.translations:
                    # "Cuánto" alone asks for a price, but not in "cuánto tiempo".
                    found.pop(word, None)
        for first, second in pairwise(words):
            # "Dry cleaner" for "drycleaner", and "1 500" for "1500".
            joined = first + second
            if len(second) == 1 and (label := label_term(first, second)) in postings:
                found.setdefault(label, (weight, [first, second]))
            if joined in postings and first not in self.stop_words and (joined.isalpha() or len(second) == 3):
                found.setdefault(joined, (weight, [first, second]))
        for word in filter(is_alphabetic, kept[:_MAX_EXPANDED_TERMS]):
            for part in self._parts(word):
                found.setdefault(part, (weight * _PART_WEIGHT, [word]))
        return found

    def _parts(self, word: str) -> list[str]:
        """The parts of a compound, or of two words typed as one: "dry" and "cleaning" for "drycleaning"."""
        language = self._language
        if (
            language.translations
            and not self._is_in_english
            and (parts := language.translations.split_compound(word))
        ):
            return parts
        if word in self.stop_words or self._is_indexed(word):
            return []
        is_known = language.is_known(word)
        if not self._could_start_with_indexed_word(word):
            # "Just Eat" for "justeat": a stop word is not indexed.
            ends = (
                word[cut:]
                for cut in range(2, len(word) - _MIN_PART_LENGTH + 1)
                if word[:cut] in self.stop_words
            )
            return [] if is_known else [end for end in ends if end in self._index.postings][:1]
        for cut in range(_MIN_PART_LENGTH, len(word) - 1):
            parts = [word[:cut], word[cut:]]
            if self._index.are_side_by_side(*parts):
                # "Door Dash" for "doordash".
                return parts
            if not self._is_indexed(parts[0]):
                continue
            phrases = [key for key, _ in language.phrases(parts) if key in self._index.postings]
            # "Carpet" is not "car pet", so a real word splits only into a known phrase.
            if phrases or (not is_known and len(parts[1]) >= _MIN_PART_LENGTH and self._is_indexed(parts[1])):
                return [*phrases, *(part for part in parts if part not in self.stop_words)]
        return []

    def _could_start_with_indexed_word(self, word: str) -> bool:
        return self._index.spellings.forwards.has_prefix(word[:_MIN_PART_LENGTH])

    def _is_indexed(self, word: str) -> bool:
        return word in self._index.postings or any(map(self._index.with_stem, self._language.stems(word)))
