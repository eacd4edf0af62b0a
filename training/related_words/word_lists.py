"""Read the word lists in `languages/<code>/word_lists/`. Each file's first lines explain its format."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import permutations, product
from pathlib import Path

from shoplore_fact_memory.text.languages import data_file
from shoplore_fact_memory.text.search.grammar import ENGLISH
from shoplore_fact_memory.text.search.tokenizer import tokenize

_APART = data_file("en", "word_lists") / "apart.txt"


@dataclass
class WordLists:
    # Each term as it was first written.
    spellings: dict[str, str] = field(default_factory=dict)
    # For each kind of tie, each term's partners.
    ties: dict[str, dict[str, set[str]]] = field(
        default_factory=lambda: defaultdict(lambda: defaultdict(set))
    )

    def tie(self, kind: str, pairs: Iterator[tuple[str, str]]) -> None:
        for term, partner in pairs:
            self.ties[kind][term].add(partner)


def english_key(text: str) -> str:
    return text if text.startswith("#") else ENGLISH.phrase_key(word for word, _ in tokenize(text))


def read_english() -> WordLists:
    return _read(sorted(set(_APART.parent.glob("*.txt")) - {_APART}))


def read_translations(code: str) -> Iterator[tuple[list[str], list[str]]]:
    """Each line's English words and local words."""
    for line in _lines(data_file(code, "word_lists") / "translations.txt"):
        english, _, local = line.partition("=")
        yield _entries(english), _entries(local)


def read_apart() -> tuple[set[tuple[str, str]], set[str]]:
    """The pairs of terms that must stay unrelated, and the terms that only a word list may relate."""
    pairs: set[tuple[str, str]] = set()
    listed_only: set[str] = set()
    for line in _lines(_APART):
        sides = [[english_key(word) for word in _entries(side)] for side in line.lstrip("=").split("|")]
        for side, other in permutations(sides, 2):
            pairs.update(product(side, other))
        if line.startswith("="):
            listed_only.update(*sides)
    return pairs, listed_only


def _read(paths: Iterable[Path]) -> WordLists:
    lists = WordLists()
    for line in (line for path in paths for line in _lines(path)):
        left, _, right = line.partition(">")
        for text in _entries(left) + _entries(right):
            lists.spellings.setdefault(english_key(text), text)
        same, beside = ([english_key(text) for text in _entries(side)] for side in (left, right))
        if beside and beside[0].startswith("#"):
            lists.tie("asks for", product(same, beside))
            continue
        lists.tie("same", permutations(same, 2))
        lists.tie("goes with", product(same, beside))
        lists.tie("comes under", product(beside, same))
        lists.tie("listed with", permutations(beside, 2))
    return lists


def _lines(path: Path) -> list[str]:
    lines = path.read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def _entries(text: str) -> list[str]:
    return [entry.strip() for entry in text.split(",") if entry.strip()]
