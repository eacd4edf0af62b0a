"""Seeded choices, word lists and Faker."""

import random
import re
import string
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TypeVar

from faker import Faker
from wordfreq import zipf_frequency

from ..rows import lines_of

T = TypeVar("T")
_ALPHABETS = {"#": string.digits, "%": "123456789", "?": string.ascii_uppercase, "~": string.ascii_lowercase}


@cache
def word_lists() -> dict[str, list[str]]:
    """Each line of words.txt is "name: one|two|three", and lines of the same name add up."""
    lists: dict[str, list[str]] = {}
    for line in lines_of(Path(__file__).with_name("words.txt")):
        name, _, words = line.partition(": ")
        lists.setdefault(name, []).extend(words.split("|"))
    return lists


class Chance:
    def __init__(self, rng: random.Random, pools: dict[str, list[str]]) -> None:
        self.rng = rng
        self._lists = word_lists() | pools
        self._fakers: dict[str, Faker] = {}

    def __call__(self, probability: float) -> bool:
        return self.rng.random() < probability

    def pick(self, options: Sequence[T]) -> T:
        return self.rng.choice(options)

    def word(self, list_name: str) -> str:
        return self.pick(self._lists[list_name])

    def faker(self, locale: str) -> Faker:
        if locale not in self._fakers:
            self._fakers[locale] = Faker(locale, use_weighting=False)
            self._fakers[locale].seed_instance(self.rng.random())
        return self._fakers[locale]

    def filled(self, pattern: str) -> str:
        """# is a digit, % a digit but 0, ? a capital and ~ a small letter."""
        return "".join(self.pick(_ALPHABETS.get(mark, mark)) for mark in pattern)

    def redrawn(self, text: str) -> str:
        """The same form with other digits."""
        return re.sub(r"\d{2,}", lambda run: run[0][0] + self.filled("#" * (len(run[0]) - 1)), text)

    @staticmethod
    def is_common(word: str) -> bool:
        return " " not in word and zipf_frequency(word, "en") > 4.2
