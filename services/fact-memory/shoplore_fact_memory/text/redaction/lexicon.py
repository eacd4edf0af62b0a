"""What dictionaries and lists of names say of a word. The model takes it as a hint beside the word's tokens.

The base model cannot tell a rare dish from a rare name, and no training run can show it every dish.
"""

import zlib
from collections.abc import Iterator, Mapping
from enum import IntFlag
from pathlib import Path

import numpy as np

from .folding import bare


class Listed(IntFlag):
    """The lists that hold a word. "Rose" is in most of them."""

    ENGLISH_WORD = 1
    OTHER_WORD = 2
    FOOD = 4
    THING = 8  # A plant, animal, tool or material.
    TOWN = 16
    COMMON_GIVEN_NAME = 32
    COMMON_SURNAME = 64
    RARE_NAME = 128
    IN_PART = 256  # The other flags are those of the word's stem, or of the end of a compound.
    BRAND = 512


ORDINARY = Listed.ENGLISH_WORD | Listed.OTHER_WORD
COMMON_NAME = Listed.COMMON_GIVEN_NAME | Listed.COMMON_SURNAME
ANY_NAME = COMMON_NAME | Listed.RARE_NAME
FLAG_BITS = len(Listed)
_MAX_ENDING = 3
_MIN_PART = 4


class Lexicon:
    """A mapped, sorted array of numbers, each a word's checksum followed by its flags."""

    def __init__(self, path: Path) -> None:
        self._entries = np.asarray(np.load(path, mmap_mode="r"))

    @staticmethod
    def write(path: Path, words: Mapping[str, int]) -> None:
        entries: dict[int, int] = {}
        for word, flags in words.items():
            key = _key(bare(word))
            entries[key] = entries.get(key, key) | flags
        np.save(path, np.array(sorted(entries.values()), np.int64))

    def flags(self, word: str) -> int:
        return self.exact_flags(word) or self.flags_of_part(word)

    def exact_flags(self, word: str) -> int:
        return self._exact(bare(word))

    def flags_of_part(self, word: str) -> int:
        """Finds "scallion" in "scallions", and "Knödel" in "Spinatknödel"."""
        found = next(filter(None, map(self._exact, _parts(bare(word)))), 0)
        return found and found | Listed.IN_PART.value

    def _exact(self, word: str) -> int:
        key = _key(word)
        index = min(int(self._entries.searchsorted(key)), len(self._entries) - 1)
        flags = int(self._entries[index]) - key
        return flags if 0 <= flags < 1 << FLAG_BITS else 0


def _key(word: str) -> int:
    return zlib.crc32(word.encode(errors="replace")) << FLAG_BITS


def _parts(word: str) -> Iterator[str]:
    yield from (word[:-cut] for cut in range(1, _MAX_ENDING + 1) if len(word) - cut >= _MIN_PART)
    yield from (word[start:] for start in range(1, len(word) - _MIN_PART + 1))
