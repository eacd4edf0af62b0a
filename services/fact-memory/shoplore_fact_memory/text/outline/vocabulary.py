"""The word lists in each language's `documents.toml`.

A file does not say which language it is in, so the lists of all languages are merged.
"""

import re
import tomllib
from collections.abc import Iterable
from functools import cache

from shoplore_fact_memory.text.languages import LANGUAGES, data_file
from shoplore_fact_memory.text.lexical import fold

_NOT_LETTERS = re.compile(r"[\W_]+")
_WORD = re.compile(r"[^\W_]+")
_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])")
_MAX_LABEL = 120


@cache
def _lists() -> dict[str, list[str]]:
    merged: dict[str, list[str]] = {}
    for language in LANGUAGES:
        if (path := data_file(language, "documents.toml")).exists():
            for name, entries in tomllib.loads(path.read_text("utf-8")).items():
                merged.setdefault(name, []).extend(filter(None, map(str.strip, entries.split(","))))
    return merged


def keyword(value: object) -> str:
    """Folds a label's letter case, accents, spaces and punctuation: "Valid until" gives "validuntil"."""
    return _NOT_LETTERS.sub("", fold(value[:_MAX_LABEL])) if isinstance(value, str) else ""


@cache
def _keywords(name: str) -> frozenset[str]:
    return frozenset(map(keyword, _lists()[name]))


@cache
def alternatives(name: str) -> str:
    """Returns a list as a regular expression, longest entry first."""
    return "(?:" + "|".join(map(re.escape, sorted(set(_lists()[name]), key=len, reverse=True))) + ")"


def is_a(name: str, label: str) -> bool:
    """Says whether the whole label is in the word list called `name`, whatever its case and accents."""
    return keyword(label) in _keywords(name)


def is_any(names: Iterable[str], label: str) -> bool:
    """`is_a` for any of several lists."""
    folded = keyword(label)
    return any(folded in _keywords(name) for name in names)


def words_of(label: str) -> list[str]:
    return _WORD.findall(fold(_CAMEL_CASE.sub(" ", label[:_MAX_LABEL])))


def mentions(name: str, label: str) -> bool:
    """Says whether one, two or three successive words of the label are in the list."""
    words = words_of(label)
    known = _keywords(name)
    return any(
        "".join(words[start : start + length]) in known for start in range(len(words)) for length in (1, 2, 3)
    )
