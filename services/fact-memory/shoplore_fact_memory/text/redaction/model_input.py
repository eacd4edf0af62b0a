"""Prepares folded text for the model, word by word. Training uses the same code."""

import re
import unicodedata
from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from sentencepiece import SentencePieceProcessor

from .folding import LETTER, UNSPACED
from .lexicon import Lexicon
from .spans import PLACEHOLDER

# Token ids that keep their place when training cuts the vocabulary.
START_ID, PADDING_ID, END_ID, UNKNOWN_ID, LONE_SPACE_ID = range(5)
SPACE = "▁"  # The tokenizer's sign for the start of a word.
TOKENIZER_FILE, LEXICON_FILE = "tokenizer.model", "lexicon.npy"

# Accents, and the vowel signs of Hebrew, Arabic and the Indian scripts.
_SIGNS = "\u0300-\u036f\u05b0-\u05bd\u064b-\u065f\u0670\u0900-\u0963\u0980-\u0dff"
_WORD = re.compile(
    rf"(?P<placeholder>{PLACEHOLDER.pattern})|(?P<letters>(?:{LETTER}[{_SIGNS}]*)+)"
    rf"|(?P<digits>\d+)|(?P<line>\n\s*)|(?P<unspaced>[{UNSPACED}]+)|(?P<mark>\S)(?P=mark)*"
)
# Scripts in which the model would take every word for a name: Armenian, those of South and South-East Asia
# other than Devanagari, Georgian and Ethiopic. It is not shown them.
_UNREAD = re.compile("[\u0530-\u058f\u0980-\u13ff\u1780-\u17ff]")
_MAX_WORD_LENGTH = 40
_MAX_WORD_TOKENS = 5
_MAX_NUMBER_TOKENS = 2
_MAX_DIGITS = 14
# Of a longer run of marks and single characters, only the two ends are read.
_MAX_NOISE_WORDS = 32


class Shape(IntEnum):
    """How a word is written. A number's shape is NUMBER plus its length."""

    MARK = 0
    LOWER = 1
    TITLE = 2
    UPPER = 3
    MIXED = 4
    PLACEHOLDER = 5
    LINE_BREAK = 6
    NUMBER = 7


TOKEN_TYPES = 2 * (Shape.NUMBER + _MAX_DIGITS + 1)


class Word(NamedTuple):
    """A run of letters or digits, a mark, a placeholder, or one token of a script that has no spaces."""

    start: int
    end: int
    token_ids: tuple[int, ...]
    shape: int
    listed: int  # The lexicon's flags.
    follows_space: bool

    @property
    def token_type(self) -> int:
        """The model's token type, which carries the letter case and spacing that the tokens leave out."""
        return 2 * self.shape + self.follows_space


class WordEncoder:
    def __init__(self, folder: Path) -> None:
        self.tokenizer = SentencePieceProcessor(str(folder / TOKENIZER_FILE))
        self.lexicon = Lexicon(folder / LEXICON_FILE)

        @lru_cache(maxsize=4096)
        def token_ids(word: str) -> tuple[int, ...]:
            tokens = self.tokenizer.encode(word)
            return tuple(token for token in tokens if token != LONE_SPACE_ID) or (UNKNOWN_ID,)

        self._token_ids = token_ids
        self._listed = lru_cache(maxsize=4096)(self.lexicon.flags)

    def words(self, text: str) -> list[Word]:
        words: list[Word] = []
        for match in _without_noise(_WORD.finditer(text)):
            follows_space = not match.start() or text[match.start() - 1].isspace()
            if _UNREAD.match(match[0]):
                continue
            if match.lastgroup == "unspaced":
                words += self._unspaced_words(match, follows_space)
            else:
                listed = self._listed(match[0][:_MAX_WORD_LENGTH]) if match.lastgroup == "letters" else 0
                words.append(Word(*match.span(), *self._encode(match, follows_space), listed, follows_space))
        return words

    def _unspaced_words(self, match: re.Match[str], follows_space: bool) -> Iterator[Word]:
        """Japanese and Chinese show no word's end, so each token counts as a word."""
        start = match.start()
        for piece in self.tokenizer.encode_as_pieces(match[0]):
            token_ids = (self.tokenizer.piece_to_id(piece),)
            yield Word(start, start + len(piece), token_ids, Shape.MIXED, self._listed(piece), follows_space)
            start, follows_space = start + len(piece), False

    def _encode(self, match: re.Match[str], follows_space: bool) -> tuple[tuple[int, ...], int]:
        word, space = match[0][:_MAX_WORD_LENGTH], SPACE if follows_space else ""
        match match.lastgroup:
            case "letters":
                is_suffix = len(word) <= 2 and not follows_space
                tokens = self._best_spelling(unicodedata.normalize("NFC", word), "" if is_suffix else SPACE)
                return _shortened(tokens, _MAX_WORD_TOKENS), _letter_case(word)
            case "digits":
                tokens = self._token_ids(space + word)
                return _shortened(tokens, _MAX_NUMBER_TOKENS), Shape.NUMBER + min(len(word), _MAX_DIGITS)
            case "placeholder":
                return self._token_ids(SPACE + word[1:-1])[:1], Shape.PLACEHOLDER
            case "line":
                return self._token_ids(";"), Shape.LINE_BREAK
            case _:
                return self._token_ids(space + word[0]), Shape.MARK

    def _best_spelling(self, word: str, space: str) -> tuple[int, ...]:
        """Tokenizes the word in the letter case that the base model knows best.

        "JORGE" and "jorge" are read as "Jorge", and "Deposit" as "deposit".
        """
        lower = word.replace("İ", "i").lower()  # Python would put a second dot on the Turkish letter.
        title = word[0].upper() + lower[1:]
        spellings = (title, lower) if word.istitle() else (lower, title)
        return min((self._token_ids(space + spelling) for spelling in spellings), key=len)


def _without_noise(matches: Iterator[re.Match[str]]) -> Iterator[re.Match[str]]:
    """Drops the middle of runs such as "a@a@a@", which would cost the model four times as much as prose."""
    for is_noise, group in groupby(matches, lambda match: len(match[0]) == 1 or match["mark"] is not None):
        run = list(group)
        if is_noise:
            del run[_MAX_NOISE_WORDS // 2 : -_MAX_NOISE_WORDS // 2]
        yield from run


def _shortened(tokens: tuple[int, ...], limit: int) -> tuple[int, ...]:
    """Keeps a long word's beginning and its last token."""
    return tokens if len(tokens) <= limit else (*tokens[: limit - 1], tokens[-1])


def _letter_case(word: str) -> Shape:
    if word.islower():
        return Shape.LOWER
    if word.isupper():
        return Shape.UPPER
    return Shape.TITLE if word.istitle() else Shape.MIXED
