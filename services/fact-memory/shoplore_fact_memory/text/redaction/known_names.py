"""A name that was found once is that name wherever else it stands in the same text or file."""

import re
from collections.abc import Iterable, Iterator

from ..lexical import month_named, weekday_named
from .folding import END, LETTER, START, fold, is_unspaced
from .language_data import any_word
from .lexicon import COMMON_NAME, ORDINARY, Lexicon, Listed
from .result import SURE, Redaction
from .signs import MONEY, is_marked_as_person
from .spans import Span
from .terms import Terms

_MIN_LETTERS = 3
_REACH = 32
_WORD = re.compile(f"{LETTER}+")
_PARTICLE = re.compile(any_word("name_particles", "titles"), re.I)
_WORD_BEFORE = re.compile(rf"({LETTER}+)[ -]$")
_WORD_AFTER = re.compile(rf"(?:'s)?(?:[ -]| & )({LETTER}+)")
_SENTENCE_START = re.compile(r"(?:^|[.!?:\n])\W*$")
_PRICE_AFTER = re.compile(rf"[:. -]{{1,3}}(?:{MONEY.pattern})", re.I)
_DATE_BEFORE = re.compile(rf"(?:\d\w{{0,2}}\.?|{START}{any_word('before_months')})[ -]$", re.I)
_DATE_AFTER = re.compile(rf",? \d{{1,4}}(?:st|nd|rd|th)?{END}")


def sure_names(text: str, found: Redaction) -> list[str]:
    """Only these are looked for elsewhere, so that one mistake does not become many."""
    people = (span for span in found.spans if span.kind == "person")
    return [fold(text[span.start : span.end]) for span in people if found.guesses.get(span, 1) >= SURE]


class KnownNames:
    def __init__(self, names: Iterable[str], lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        names = set(names)
        parts = {part for name in names for part in _WORD.findall(name) if self._could_stand_alone(part)}
        whole = {name for name in names if " " in name or (is_unspaced(name) and len(name) >= _MIN_LETTERS)}
        self._whole, self._parts = Terms(whole), Terms(parts)

    def find(self, text: str, *, is_priced: bool = False) -> Iterator[Span]:
        """In a priced row, part of a name needs a sign: a customer Charlotte does not rename the cake."""
        yield from (Span(start, end, "person") for start, end in self._whole.find(text))
        for start, end in self._parts.find(text):
            if self._is_the_name(text, start, end, needs_sign=is_priced):
                yield Span(start, end, "person")

    def _could_stand_alone(self, part: str) -> bool:
        listed = self._lexicon.exact_flags(part)
        is_only_a_word = listed & ORDINARY and not listed & COMMON_NAME
        return len(part) >= _MIN_LETTERS and not is_only_a_word and not _PARTICLE.fullmatch(part)

    def _is_the_name(self, text: str, start: int, end: int, *, needs_sign: bool) -> bool:
        word, before = text[start:end], text[max(0, start - _REACH) : start]
        is_month = month_named(word) is not None
        is_a_word_too = is_month or bool(self._lexicon.exact_flags(word) & ORDINARY)
        if not _WORD.fullmatch(word) or (is_a_word_too and not word.istitle()):
            return False
        if (is_month and _is_date(text, before, end)) or _starts_longer_name(text, end):
            return False
        if is_marked_as_person(text, start, end):
            return True
        # "Will you lock up?" and "Mark the boxes" have their capital from the sentence.
        opens_sentence = _SENTENCE_START.search(before) and _WORD_AFTER.match(text, end)
        needs_sign |= bool(_PRICE_AFTER.match(text, end))
        return not (needs_sign or (is_a_word_too and opens_sentence) or self._ends_longer_name(before))

    def _ends_longer_name(self, before: str) -> bool:
        """As in "Pizza Margherita" and "from King Arthur", but not in "Give Arthur the key"."""
        word = _WORD_BEFORE.search(before)
        if not word or not word[1].istitle():
            return False
        is_food = self._lexicon.exact_flags(word[1]) & Listed.FOOD
        return bool(is_food or not _SENTENCE_START.search(before[: word.start()]))


def _starts_longer_name(text: str, end: int) -> bool:
    """As in "Becker Roofing", but not in "Becker Monday"."""
    word = _WORD_AFTER.match(text, end)
    return word is not None and word[1].istitle() and weekday_named(word[1]) is None


def _is_date(text: str, before: str, end: int) -> bool:
    """As in "3 June", "until June" and "May to June"."""
    neighbours = _WORD.findall(before)[-2:] + _WORD.findall(text, end, end + _REACH)[:2]
    is_range = any(word.istitle() and month_named(word) for word in neighbours)
    return bool(is_range or _DATE_BEFORE.search(before) or _DATE_AFTER.match(text, end))
