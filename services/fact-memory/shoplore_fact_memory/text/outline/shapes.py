"""Tells what a line or cell is from its shape: a sentence, a question, a lead-in, a bullet or a price."""

import re
import unicodedata

from shoplore_fact_memory.text.lexical import MONEY_PATTERN, is_full_weekday, ordinal_followers

from .marks import MARK, without_final_mark
from .vocabulary import alternatives, is_a

# Menus often leave the currency out.
_DECIMAL = r"(?<![\d.,:/–-])\d{1,4}[.,](?:\d\d|[-–])(?![\d%]|[.,:/]\d)"
MONEY = re.compile(MONEY_PATTERN)
_PRICE = rf"(?:{MONEY_PATTERN}|{_DECIMAL})"
_FROM = rf"(?i:{alternatives('price_openers')}:? )"
_PER = (
    rf"(?: ?/ ?(?:sq\.? )?[^\W\d]{{1,10}}\.?| (?i:{alternatives('price_units')})\b(?: [^\W\d]{{1,10}})?|\+)"
)
_MARKED_PRICE = rf"{_PRICE}{_PER}?{MARK}?"
_PRICES = re.compile(rf"{_FROM}?\+?{_MARKED_PRICE}(?:[ /|·–-]{{1,3}}{_MARKED_PRICE}){{0,4}}$")
_OPENS_WITH_PRICE = re.compile(rf"{_FROM}?\+?{MONEY_PATTERN}")
_LONE_NUMBER = re.compile(rf"\d{{1,3}}(?:[.,]\d)?{MARK}?")
# Room for "$160.00 per return, per person".
# An average word and its space take far fewer characters. The cap is for scripts written without spaces.
_MAX_CHARS_PER_WORD = 14
_MAX_PRICE_LINE = 60

# "24. Dezember" and "1. und 3. Samstag" open with a date, not with a list's number.
_NOT_A_DATE = rf"(?! (?:{ordinal_followers()})\b)"
_LETTER = r"(?:[a-u]|x?(?:i[xv]|v?i{1,3}|v)|x)"
TICKED_BOX, EMPTY_BOX = r"[☑☒\uf0fe\uf0fd\uf078]|\[[xX✓]\]", r"[☐□❏❑◻\uf0a8\uf06f]|\[ \]"
_BOX = rf"(?:{TICKED_BOX}|{EMPTY_BOX})"
BULLET = re.compile(
    r"(?:[-*+–—](?:\s++|$)|[•◦▪▫‣·●○■➢➤►▶→✓✔\uf0a7\uf0b7\uf0d8\uf0fc]\s*+"
    rf"|(?:\d{{1,3}}(?:\)|\.{_NOT_A_DATE})|\(\d\d?\)|\(?{_LETTER}\)|{_LETTER}\.(?! \w\w?\.))\s++)"
    # In "☒ Cash ☐ Cheques", the first box is one of the line's options and not its bullet.
    rf"(?:{_BOX}\s*+(?!.*{_BOX}))?|{_BOX}\s*+(?!.*{_BOX})"
)
# "4.2 Refunds", but not "4.20 Scone" or "1.5 hours".
CLAUSE_NUMBER = re.compile(r"\d\d?(?:\.(?:[1-9]|1\d)){1,3}\.?\s++(?=[^\W\da-zà-ÿ][^\W\d]*+\b(?<!\b[LGM]))")
_SECTION_NUMBER = re.compile(
    rf"(?:(?:(?i:{alternatives('section_words')}) |§ ?)(?:\d[\d.]{{0,5}}|[IVX]{{1,5}}\b) ?[-–—:.]?"
    rf"|\d\d?(?:\.\d\d?){{1,3}}\.?(?= [A-ZÀ-Þ])|\d\d?(?:\)|\.{_NOT_A_DATE})|[IVX]{{1,4}}\.) ++(?=[^\W\d])"
)
_QUESTION_MARKER = re.compile(rf"{alternatives('question_markers')}(?: ?\d{{1,2}})?(?: ?:|\.|\))\s++")
_ANSWER_MARKER = re.compile(rf"{alternatives('answer_markers')}(?: ?\d{{1,2}})?(?: ?:|\.|\))\s++")
_LEADER = re.compile(r"(?:[.·…_] ?){4,}+|…{2,}+|(?<=[^\s.!?])[ \xa0]{3,}+")
_WORDY = re.compile(r"[^\W_]")
_DIGIT = re.compile(r"\d")
_FINAL_PUNCTUATION = " .!?,;:。、"
_STOPS = tuple(".!?:;,。！？：")
_CLOSERS = " \"'”’»)"


def normalized(text: str) -> str:
    """Folds letter case, spacing and final punctuation, so that the same words compare equal."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).rstrip(_FINAL_PUNCTUATION)


def squeezed(text: str) -> str:
    return " ".join(text.split())


def has_words(text: str) -> bool:
    return _WORDY.search(text) is not None


def has_digit(text: str) -> bool:
    return _DIGIT.search(text) is not None


def word_count(text: str) -> int:
    """Counts words, up to 100."""
    return len(text.split(None, 99))


def is_sentence(text: str) -> bool:
    return without_final_mark(text).rstrip(_CLOSERS).endswith((".", "!", "。", "！"))


def is_question(text: str) -> bool:
    marked = text.startswith(("Q:", "Question:"))
    return len(text) <= 250 and (marked or text.endswith(("?", "？"))) and has_words(text)


def is_lead_in(text: str) -> bool:
    """Says whether the text ends in a colon, and so introduces what follows."""
    return text.endswith((":", "：")) and has_words(text)


def is_fragment(text: str, max_words: int = 6) -> bool:
    """Says whether the text is a few words, and no sentence."""
    return (
        len(text) <= _MAX_CHARS_PER_WORD * max_words
        and word_count(text) <= max_words
        and not is_sentence(text)
    )


def is_capitals(text: str) -> bool:
    return text.isupper() and sum(map(str.isalpha, text)) >= 3


def is_default_name(name: str) -> bool:
    """Says whether a sheet still has the name that it was made with, such as "Sheet1"."""
    return is_a("sheet_names", name.rstrip("0123456789() "))


def starts_with_day(text: str) -> bool:
    first = re.match(r"[^\W\d]+", text)
    return first is not None and (is_full_weekday(first[0]) or is_a("short_days", first[0]))


def price_start(text: str) -> int | None:
    """Finds where the prices at the end of a line begin."""
    if not _DIGIT.search(text, max(0, len(text) - 30)):
        return None
    found = _PRICES.search(text, max(0, len(text) - 80))
    return found.start() if found else None


def is_lone_price(text: str) -> bool:
    """Says whether the text is nothing but prices, as "£4 / £6" is, or a number that could be one: "12"."""
    return (len(text) <= 80 and _PRICES.match(text) is not None) or _LONE_NUMBER.fullmatch(text) is not None


def is_price_line(text: str) -> bool:
    """Says whether a line gives a price and no name: "8.50", "$25 per hour, plus parts" or "Free"."""
    if is_lone_price(text) or (word_count(text) <= 4 and is_a("value_words", text)):
        return True
    return len(text) <= _MAX_PRICE_LINE and _OPENS_WITH_PRICE.match(text) is not None


def without_leaders(text: str) -> str:
    """Replaces the dots or spaces that lead from an item to its price with a tab."""
    return _LEADER.sub("\t", text)


def without_section_number(text: str) -> str:
    """Drops a heading's number, which changes whenever a section is added above it."""
    number = _SECTION_NUMBER.match(text)
    return text[number.end() :] if number else text


def without_question_marker(text: str) -> str:
    marker = _QUESTION_MARKER.match(text)
    return text[marker.end() :] if marker else text


def without_answer_marker(text: str) -> str:
    marker = _ANSWER_MARKER.match(text)
    return text[marker.end() :] if marker else text


def joined(parts: list[str]) -> str:
    """Joins texts as sentences, adding a full stop where one is missing."""
    closed = [part if without_final_mark(part).endswith(_STOPS) else f"{part}." for part in parts[:-1]]
    return " ".join(closed + parts[-1:])
