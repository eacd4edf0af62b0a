"""A language's stemmer and stop words, from `languages/<code>/search.toml`.

The English file explains every key.
"""

import re
import threading
import tomllib
from collections.abc import Iterable
from functools import cache

import Stemmer

from shoplore_fact_memory.text.languages import data_file

from .tokenizer import fold_word, tokenize


class Grammar:
    def __init__(self, code: str) -> None:
        data = tomllib.loads(data_file(code, "search.toml").read_text(encoding="utf-8"))
        self.question_words = frozenset(_words(data["question_words"]))
        self.stop_words = frozenset(_words(data["stop_words"])) | self.question_words
        self.phrase_fillers = frozenset(_words(data["phrase_fillers"]))
        self.compound_links: tuple[str, ...] = tuple(data.get("compound_links", ()))
        groups = map(_words, data.get("irregular", "").split(","))
        self._base_forms = {form: forms[0] for forms in groups for form in forms[1:]}
        self._endings: dict[str, str] = data.get("endings", {})
        self._ending_list = tuple(sorted(self._endings, key=len, reverse=True))
        elisions = "|".join(data.get("elisions", "").split())
        self._elision = re.compile(rf"\b({elisions})['’]", re.IGNORECASE) if elisions else None
        self._thread = _PerThread(data["stemmer"])

    def tokenize(self, text: str) -> list[tuple[str, str]]:
        return tokenize(self.split_elisions(text))

    def split_elisions(self, text: str) -> str:
        """Put a space in place of the apostrophe in "l'eau"."""
        return self._elision.sub(r"\1 ", text) if self._elision else text

    def stem(self, word: str) -> str:
        """What the forms of a folded word share."""
        word = self._base_forms.get(word, word)
        if self._endings and word.endswith(self._ending_list):
            ending = next(filter(word.endswith, self._ending_list))
            return fold_word(self._thread.stem(word.removesuffix(ending) + self._endings[ending]))
        stem: str = self._thread.stem(word)
        return stem

    def phrase_key(self, words: Iterable[str]) -> str:
        """The form in which the tables list a word or phrase: its stems, without articles and the like."""
        return " ".join(self.stem(word) for word in words if word not in self.phrase_fillers)


class _PerThread(threading.local):
    """A stemmer is not thread-safe. Its cache is off, because it would keep deleted facts and queries."""

    def __init__(self, algorithm: str) -> None:
        self.stem = Stemmer.Stemmer(algorithm, 0).stemWord


def _words(text: str) -> list[str]:
    return [fold_word(word) for word in text.split()]


@cache
def load_grammar(code: str) -> Grammar:
    return Grammar(code)


ENGLISH = load_grammar("en")
