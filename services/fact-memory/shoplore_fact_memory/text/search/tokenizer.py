"""Split text into words, folded so that case, accents and number formats do not matter."""

import re
import unicodedata

from shoplore_fact_memory.text.lexical import PLACEHOLDER, fold

# Thai, Lao, Myanmar, Khmer, kana, Han and Hangul: spaces are missing, or do not separate a word's endings.
_UNSPACED = (
    "\u0e01-\u0eff\u1000-\u109f\u1780-\u17d3\u3005\u3041-\u309a\u30a1-\u30fa\u30fc\u3400-\u9fff"
    "\uac00-\ud7a3\uf900-\ufaff\uff66-\uff9f\U00020000-\U0003134f"
)
# Accents and vowel signs, which `\w` leaves out.
_MARKS = "\u0300-\u036f\u05b0-\u05bd\u064b-\u065f\u0900-\u0963\u0981-\u0dff"
_LETTER = rf"[^\W_{_UNSPACED}]"
# "1/2" and "3/16", but not "24/7" or "3/4/2027".
_FRACTION = r"(?<![\w/.,])(?:1/[2-8]|2/3|3/[48]|[57]/8|\d\d?/(?:16|32))(?![\d/])"
# The sign in "A+", "C++", "C#" and "18+", but not in "cut+colour".
_SIGN = r"(?:\+\+?|#)(?![\w$€£])"
_WORD = re.compile(
    rf"{PLACEHOLDER.pattern}|({_FRACTION}|[{_UNSPACED}]+|\b[A-Za-z0-9]{{1,3}}{_SIGN}"
    rf"|{_LETTER}+(?:(?:[{_MARKS}]|['’](?={_LETTER})|(?<=\d)[.,:](?=\d)){_LETTER}*)*)"
)
# A menu's allergens, as in "(1,3,8)". Two alone are a decimal, unless they stand in brackets.
_CODES = re.compile(r"(?<![\d.,])\d\d?(?:,\d\d?){2,}(?![\d,])|(?<=\()\d\d?,\d\d?(?=\))")
_SIZE = re.compile(r"[\d.,]+(?:[a-z]{0,2}x[\d.,]+)+[a-z]*")
_IS_UNSPACED = re.compile(f"[{_UNSPACED}]")
_LETTERS_OR_NUMBER = re.compile(r"\d[\d.,:']*|\D+")
_GROUPED_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:,\d\d)*([.,'])\d{3}(?:\1\d{3})*(?!\d)")
_MAX_WORD_LENGTH = 64


def tokenize(text: str) -> list[tuple[str, str]]:
    """Each word in order, as (folded, as written). Placeholders such as [person] are not words."""
    words = []
    if "," in text:
        text = _CODES.sub(lambda codes: codes[0].replace(",", " "), text)
    for written in _WORD.findall(text):
        if written.isascii() and (written.isalpha() or written.isdigit()):
            words.append((written.lower()[:_MAX_WORD_LENGTH], written))
        elif is_unspaced(written):
            words += _characters_and_pairs(written)
        elif written:
            words += [(part, written) for part in _parts(fold_word(written)[:_MAX_WORD_LENGTH]) if part]
    return words


def fold_word(word: str) -> str:
    """The word in lower case, without accents or a possessive 's."""
    return fold(word).removesuffix("'s")


def is_unspaced(word: str) -> bool:
    return _IS_UNSPACED.match(word) is not None


def is_alphabetic(word: str) -> bool:
    """Whether a word can have inflections and typos. A number, code, phrase or Chinese character cannot."""
    return word.isalpha() and (word.isascii() or not is_unspaced(word))


def _parts(word: str) -> list[str]:
    """The word and, for one like "9am", "b12" or "120x180", its letters and its numbers too."""
    if word.endswith(("+", "#")):
        return [word, word.rstrip("+#")]
    if "/" in word or "⁄" in word:
        # Folding makes "1⁄2" of "½".
        return [word.replace("⁄", "/")]
    parts = [_plain_number(part) if part[0].isdigit() else part for part in _LETTERS_OR_NUMBER.findall(word)]
    if len(parts) > 2 and _SIZE.fullmatch(word):
        return ["".join(parts), *(part for part in parts if part != "x")]
    return ["".join(parts), *parts] if len(parts) == 2 else ["".join(parts)]


def _plain_number(number: str) -> str:
    """One spelling for each amount: "1,000", "1.000" and "1000.00" are "1000", and "3,50" is "3.50"."""
    if grouped := _GROUPED_THOUSANDS.match(number):
        number = "".join(filter(str.isdigit, grouped[0])) + number[grouped.end() :]
    return number.replace(",", ".").removesuffix(".00")


def _characters_and_pairs(run: str) -> list[tuple[str, str]]:
    # A voicing mark belongs to the kana before it, so that half-width and full-width text split alike.
    characters = re.findall(".[\u3099\u309a\uff9e\uff9f]?", run)
    pairs = map(str.__add__, characters, characters[1:])
    return [(unicodedata.normalize("NFKC", written), written) for written in [*characters, *pairs]]


def label_term(word: str, letter: str) -> str:
    """The term for "Zone A" or "vitamin D", whose letter alone would be a stop word."""
    return f"{word}:{letter}"
