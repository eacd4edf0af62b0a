"""Rewrite a language's words in one small set of tokens, which `languages/en/conflicts.txt` explains."""

import re
from collections.abc import Iterator
from functools import cache

from shoplore_fact_memory.text.languages import data_file, read_entries
from shoplore_fact_memory.text.lexical import PLACEHOLDER, fold
from shoplore_fact_memory.text.search.grammar import ENGLISH, load_grammar

Tokens = tuple[str, ...]

_PIECE = re.compile(
    rf"{PLACEHOLDER.pattern}|\d++(?:[.,:]\d++)*+|\b[A-Z]{{1,2}}\d\w*+|[^\W\d_]++(?:['’][^\W\d_]++)?|[$€£¥₹%&+/;,(|\n]|:(?=\s|$)"
    r"|(?<= )[-–—](?= )|(?<=[a-z])-free\b"
)
_CONTRACTION = re.compile(r"'(?:s|re|ve|ll|d|m)$")
_PUNCTUATION = {
    **dict.fromkeys(";|\n", ("STOP",)),
    **dict.fromkeys(",(", ("COMMA",)),
    **dict.fromkeys("$€£¥₹%", ()),
    ":": ("COLON",),
    "-free": ("FREE_OF",),
}
# Tokens whose words have no other forms.
_UNINFLECTED = re.compile(r"NOT|ONLY|IN|AT|TO|FOR|AND|CHANGE|NOW")
_MIN_PART_LENGTH = 4
_MAX_WORD_LENGTH = 40


def normalize(piece: str) -> str:
    word = piece[:_MAX_WORD_LENGTH].casefold().replace("’", "'")
    return _CONTRACTION.sub("", word) if "'" in word else word


class Lexicon:
    """One language's word list. A word that it does not know is a topic, reduced to its stem."""

    def __init__(self, code: str) -> None:
        self._grammar = load_grammar(code)
        self.words: dict[str, Tokens] = dict(_PUNCTUATION)
        # The lists that `names.py` uses, from the lines that start with "@".
        self.name_lists: dict[str, Tokens] = {}
        self._stems: dict[str, Tokens] = {}
        self._phrases: dict[Tokens, Tokens] = {}
        self._max_phrase_length: dict[Tokens, int] = {}
        self._compound_starts: dict[str, Tokens] = {}
        self._compound_ends: dict[str, Tokens] = {}
        for left, right in read_entries(data_file(code, "conflicts.txt")):
            if left.startswith("@"):
                self.name_lists[left[1:]] = tuple(right.split(", "))
                continue
            tokens = tuple(ENGLISH.stem(token) if token.islower() else token for token in left.split())
            is_own_word = self._grammar is ENGLISH and left.islower() and left.isalpha()
            for phrase in filter(None, [*right.split(", "), *([left] if is_own_word else [])]):
                self._add(tuple(phrase.casefold().split()), tokens)
        if self._grammar is not ENGLISH:
            self._add_translations(code)

    @property
    def modifiers_follow(self) -> bool:
        """Whether the language says "vino tinto" for "red wine"."""
        return "modifiers" in self.name_lists

    def split(self, text: str) -> list[re.Match[str]]:
        """The text's words, numbers and marks."""
        return list(_PIECE.finditer(self._grammar.split_elisions(text)))

    def knows(self, word: str) -> bool:
        return word in self.words or self.stem(word) in self._stems

    def read_at(self, words: Tokens, at: int) -> tuple[Tokens, int]:
        """The tokens of the longest phrase that starts at this normalized word, and its length in words."""
        for length in range(min(self._max_phrase_length.get(words[at : at + 2], 1), len(words) - at), 1, -1):
            if (phrase := words[at : at + length]) in self._phrases:
                return self._phrases[phrase], length
        return self.word_tokens(words[at]), 1

    def stem(self, word: str) -> str:
        return self._grammar.stem(fold(word))

    def _rewrite(self, words: Tokens) -> Iterator[str]:
        at = 0
        while at < len(words):
            tokens, length = self.read_at(words, at)
            yield from tokens
            at += length

    def _add(self, phrase: Tokens, tokens: Tokens) -> None:
        word = phrase[0]
        if len(phrase) > 1:
            self._add_phrase(phrase, tokens)
        elif word.startswith("-") and word != "-":
            self._compound_ends[word[1:]] = tokens
        elif word.endswith("-") and word != "-":
            self._compound_starts[word[:-1]] = tokens
        else:
            self.words[word] = tokens
            # Only a plain form stands for the others: "barred" must not take in "bar", nor "wed" "wedding".
            stem = self.stem(word)
            is_plain = len(stem) >= max(3, len(word) - 1) or (len(stem) > 6 and "".join(tokens).islower())
            if is_plain and not _UNINFLECTED.fullmatch("".join(tokens)):
                self._stems.setdefault(stem, tokens)
            if not word.endswith(("s", "ed")) and len(word) > 3:
                self.words.setdefault(word + "s", tokens)

    def _add_phrase(self, phrase: Tokens, tokens: Tokens) -> None:
        self._phrases[phrase] = tokens
        self._max_phrase_length[phrase[:2]] = max(len(phrase), self._max_phrase_length.get(phrase[:2], 0))

    def _add_translations(self, code: str) -> None:
        """Read each word that `conflicts.txt` leaves out as its translation in search's word list."""
        english = load_lexicon("en")
        entries = [
            (position, tuple(normalize(piece[0]) for piece in self.split(phrase)), left.partition(",")[0])
            for left, right in read_entries(data_file(code, "word_lists") / "translations.txt")
            for position, phrase in enumerate(right.split(", "))
        ]
        plurals: dict[str, Tokens] = {}
        # A word that several lines hold takes the meaning for which it is the usual translation.
        for _, phrase, meaning in sorted(entries, key=lambda entry: entry[0]):
            tokens = tuple(english._rewrite(tuple(meaning.split())))
            if len(phrase) == 1:
                tokens = self.words.setdefault(phrase[0], tokens)
                plurals.setdefault(phrase[0] + "s", tokens)
                if len(stem := self.stem(phrase[0])) >= 3 and not _UNINFLECTED.fullmatch("".join(tokens)):
                    self._stems.setdefault(stem, tokens)
            elif phrase not in self._phrases and "".join(tokens).islower():
                self._add_phrase(phrase, tokens)
        unaccented = {fold(word): tokens for word, tokens in self.words.items()}
        self.words = plurals | dict.fromkeys(self._grammar.stop_words, ()) | unaccented | self.words

    def word_tokens(self, word: str) -> Tokens:
        if word in self.words:
            return self.words[word]
        if not word.isalpha():
            return (word,)
        if self._grammar is not ENGLISH and fold(word) in self.words:
            return self.words[fold(word)]
        stem = self.stem(word)
        if stem in self._stems:
            return self._stems[stem]
        return self._compound_tokens(word) or (stem,)

    def _compound_tokens(self, word: str) -> Tokens:
        """German and Dutch write as one word what English writes as two: Versand|kosten."""
        if self._compound_ends:
            for cut in range(_MIN_PART_LENGTH, len(word) - _MIN_PART_LENGTH + 1):
                if word[:cut] in self._compound_starts:
                    return self._compound_starts[word[:cut]] + self.word_tokens(word[cut:])
                if word[cut:] in self._compound_ends:
                    return self.word_tokens(word[:cut]) + self._compound_ends[word[cut:]]
        return ()


@cache
def load_lexicon(code: str) -> Lexicon:
    return Lexicon(code)
