"""Turn text into named tokens, with the words of English and of one other language."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import product

from shoplore_fact_memory.text.languages import LANGUAGES

from .folding import fold
from .money import CURRENCY
from .placeholders import PLACEHOLDER
from .tokens import MEASURES, MINUTES, Name, Token
from .word_lists import calendar_names, entries, stop_words, word_lists

# A token's name, amount and unit.
_Meaning = tuple[Name, float, str]

_DAY, _MONTH = r"(?:[12]\d|3[01]|0?[1-9])", r"(?:1[0-2]|0?[1-9])"
_DIGIT_DATES = [
    rf"20\d\d-{_MONTH}-{_DAY}",
    rf"{_DAY}(?:/{_DAY}/|\.{_DAY}\.)(?:20)?\d\d",
    rf"{_DAY}-{_DAY}-20\d\d",
    # Without a year, both parts need two digits: "1/2" is a fraction.
    rf"(?=\d\d/\d\d)(?:{_DAY}/{_MONTH}|{_MONTH}/{_DAY})(?! ?[€$£%])",
]
# "A4" and "B12" hold no number.
_CODE = r"\b[A-Z]{1,2}\d\w*+"
_DOTTED_DATE = rf"{_DAY}\.{_MONTH}\."
# "1,500.00", "1 500", "3,50", "9:30" or "12,-".
_NUMBER = (
    r"\d{1,3}(?:[\u00a0\u202f'’]\d{3}(?!\d))+|\d{1,3}(?: \d{3})+(?= ?€)|\d++(?:[.,:]\d++)*+(?:[.,]-(?!\w))?"
)
_THOUSANDS_MARK = re.compile(r"(?<=\d)(?<!\b0)(?:[.,](?=\d{3}(?!\d)|\d\d,\d{3})|[\s'’])")
_CLOCK = re.compile(r"(?:[01]?\d|2[0-4])([:.])[0-5]\d(?::00)?")
_LETTERS = re.compile(r"[^\W\d_]+")
_MAX_DIGITS = 15
# A shorter word without its accent is another word: Portuguese "às" and "as".
_MIN_LENGTH_WITHOUT_ACCENTS = 4

_MARKS = {
    **dict.fromkeys("-–—‑−", Name.DASH),
    **dict.fromkeys(";!?\n()|·•。", Name.STOP),
    "/": Name.SLASH,
    ".": Name.DOT,
    ",": Name.COMMA,
    ":": Name.COLON,
}
_DAYS_WITH_NAMES = frozenset({Name.WEEKDAYS, Name.HOLIDAY, Name.EASTER_DAY})
_CALENDAR_NAMES = _DAYS_WITH_NAMES | {
    Name.WEEKDAY,
    Name.SHORT_WEEKDAY,
    Name.MONTH,
    Name.SHORT_MONTH,
    Name.RELATIVE_DAY,
}
_OTHER_WORD: _Meaning = (Name.WORD, 0, "")


class Tokenizer:
    def __init__(self, language: str) -> None:
        dates = [*_DIGIT_DATES, *[_DOTTED_DATE] * calendar_names(language).dates_have_dots]
        self._piece = re.compile(
            rf"(?P<word>{_CODE}|[^\W\d_]++)|(?P<placeholder>{PLACEHOLDER.pattern})"
            rf"|(?=\d)(?:(?P<date>(?<![/.])(?:{'|'.join(dates)})(?![\d/]))|(?P<number>{_NUMBER}))|\S|\n"
        )
        own = dict(_vocabulary(language))
        # German "an" is no article.
        borrowed = {word: meaning for word, meaning in _vocabulary("en") if word not in stop_words(language)}
        # Keyed by a word or a phrase's pieces.
        self._meanings: dict[tuple[str, ...], _Meaning] = {
            (mark,): (name, 0, "") for mark, name in _MARKS.items()
        }
        for phrase, meaning in (borrowed | own).items():
            unaccented = fold(phrase) if len(phrase) >= _MIN_LENGTH_WITHOUT_ACCENTS else phrase
            for spelling in {phrase, unaccented, phrase.replace(" ", "-"), unaccented.replace("-", " ")}:
                self._meanings[tuple(piece[0] for piece in self._piece.finditer(spelling))] = meaning
        # For each two pieces that start a phrase, the length of the longest.
        self._longest = {key[:2]: len(key) for key in sorted(self._meanings, key=len) if len(key) > 1}
        # A text that names a day has one of these folded words, or a date in digits.
        self.calendar_words = frozenset(
            fold(max(key, key=len)) for key, (name, _, _) in self._meanings.items() if name in _CALENDAR_NAMES
        )
        # The days whose names are phrases, such as "Christmas Eve", which no single word shows.
        phrases = [key for key, (name, _, _) in self._meanings.items() if name in _DAYS_WITH_NAMES]
        self._named_day = re.compile("|".join(r"\W*".join(map(re.escape, key)) for key in phrases))

    def may_name_a_day(self, text: str) -> bool:
        # Eight times as fast as a pattern that ignores case.
        return bool(self._named_day.search(text.lower()))

    def meaning_of(self, word: str) -> _Meaning:
        """The name, amount and unit of the token that a word in lower case is by itself."""
        return self._meanings.get((word,), _OTHER_WORD)

    def names_in(self, chunk: str) -> list[Name]:
        """The names of the tokens in a run of text without spaces. Quick for a word or a whole number."""
        word, marks = chunk, []
        if len(chunk) > 1 and chunk[-1] in ".,:":
            word, marks = chunk[:-1], [_MARKS[chunk[-1]]]
        if word.isalpha():
            return [self._meanings.get((word.lower(),), _OTHER_WORD)[0], *marks]
        if word.isdecimal() and len(word) <= _MAX_DIGITS:
            return [_number_name(int(word)), *marks]
        return [token.name for token in self.tokenize(chunk)]

    def tokenize(self, text: str) -> list[Token]:
        pieces = list(self._piece.finditer(text))
        spellings = tuple(piece[0].lower().replace("’", "'") for piece in pieces)
        tokens: list[Token] = []
        at = 0
        while at < len(pieces):
            piece = pieces[at]
            length = min(self._longest.get(spellings[at : at + 2], 1), len(pieces) - at)
            while length > 1 and spellings[at : at + length] not in self._meanings:
                length -= 1
            name, amount, unit = self._meanings.get(spellings[at : at + length]) or _unlisted(piece)
            token = Token(name, piece.start(), pieces[at + length - 1].end(), amount, unit)
            if unit == _IN_WORDS:
                token = _joined_number(tokens, token)
            tokens.append(token)
            at += length
        return tokens


_IN_WORDS = "in words"


def _joined_number(before: list[Token], number: Token) -> Token:
    """Joins "two hundred", "twenty-five" or "treinta y cinco", and takes the earlier parts off `before`."""
    back = 2 if before and before[-1].name in (Name.DASH, Name.AND) else 1
    if len(before) < back or (first := before[-back]).unit != _IN_WORDS:
        return number
    if number.amount in (100, 1000) and first.amount < number.amount and back == 1:
        total = first.amount * number.amount
    elif first.amount >= 20 and number.amount < _room_after(first.amount):
        total = first.amount + number.amount
    else:
        return number
    del before[-back:]
    return _joined_number(before, Token(_number_name(total), first.start, number.end, total, _IN_WORDS))


def _room_after(amount: float) -> int:
    """Below what a number must be to add to this one. French counts "soixante-quinze" for 75."""
    if amount % 100 in (60, 80):
        return 20
    return next((room for room in (1000, 100, 10) if amount % room == 0), 0)


def _unlisted(piece: re.Match[str]) -> _Meaning:
    if piece.lastgroup == "number":
        return _number(piece[0])
    if piece.lastgroup == "date":
        return Name.DIGIT_DATE, 0, piece[0]
    if len(piece[0]) in (1, 3) and CURRENCY.fullmatch(piece[0]):
        return Name.CURRENCY, 0, piece[0]
    return (Name.PLACEHOLDER, 0, "") if piece.lastgroup == "placeholder" else _OTHER_WORD


def _number(written: str) -> _Meaning:
    clock = _CLOCK.fullmatch(written)
    if clock and clock[1] == ":":
        hour, minute = written.split(":")[:2]
        return Name.CLOCK, int(hour) * 60 + int(minute), ""
    whole, _, fraction = _THOUSANDS_MARK.sub("", written.rstrip(".,-")).replace(",", ".").partition(".")
    if len(written) > _MAX_DIGITS or not f"{whole}{fraction}".isdecimal():
        # A list of codes such as "1,3,8", a ratio or an account's number.
        return _OTHER_WORD
    amount = float(f"{whole}.{fraction}")
    if fraction:
        return Name.DOTTED_NUMBER if clock else Name.OTHER_NUMBER, amount, ""
    return _number_name(amount) if written.isdecimal() else Name.OTHER_NUMBER, amount, ""


def _number_name(amount: float) -> Name:
    if amount < 100:
        return Name.SMALL_NUMBER if amount < 6 else Name.HOUR_NUMBER if amount < 24 else Name.TWO_DIGITS
    return Name.YEAR_NUMBER if 1900 <= amount < 2100 else Name.OTHER_NUMBER


def _vocabulary(language: str) -> Iterator[tuple[str, _Meaning]]:
    """Each word or phrase of a language with its meaning. Of two meanings, the later holds."""
    lists, calendar = word_lists(language), calendar_names(language)
    ambiguous = entries(lists["words"].get("ambiguous", ""))
    for name, numbers in (
        (Name.SHORT_MONTH, calendar.short_months),
        (Name.SHORT_WEEKDAY, calendar.short_weekdays),
        (Name.MONTH, calendar.months),
        (Name.WEEKDAY, calendar.weekdays),
    ):
        for word, number in numbers.items():
            yield word, (Name.SHORT_MONTH if word in ambiguous else name, number, "")
    # German "zwei" and "sechzig" make "zweiundsechzig".
    for link in entries(lists.get("units_before_tens", "")):
        for units, tens in product(range(2, 10), range(20, 100, 10)):
            word = lists["number"][str(units)] + link + lists["number"][str(tens)]
            yield word, _meaning("number", str(tens + units))
    for table, rows in lists.items():
        if isinstance(rows, dict) and table not in ("weekday", "short_weekday", "month", "short_month"):
            for key, text in rows.items():
                if key != "ambiguous":
                    meaning = _meaning(table, key)
                    yield from ((phrase, meaning) for phrase in entries(text))


def _meaning(table: str, key: str) -> _Meaning:
    match table:
        case "words":
            return Name[key.upper()], 0, ""
        case "number":
            return _number_name(int(key)), int(key), _IN_WORDS
        case "measure":
            size, unit = MEASURES[key]
            return Name.DISTANCE if unit == "metre" and size >= 1 else Name.MEASURE, size, unit
        case "period" | "duration" | "frequency":
            count, _, unit = key.rpartition(" ")
            return Name(table), int(count or 1) * MINUTES[unit], unit
        case "holiday" if key.startswith("easter"):
            return Name.EASTER_DAY, int(key.removeprefix("easter")), ""
        case "currency" | "weekdays" | "holiday":
            return Name(table), 0, key
        case _:
            return Name(table), int(key), ""


def known_language(code: str | None) -> str:
    """A business with no language, or with one that has no folder, is read as English."""
    return code if code in LANGUAGES else "en"


def language_of(text: str, business_language: str | None) -> str:
    """English if the text has more of its small words than of the business's language's; otherwise that."""
    language = known_language(business_language)
    if language == "en":
        return language
    words = _LETTERS.findall(fold(text))
    english, own = (sum(word in stop_words(code) for word in words) for code in ("en", language))
    return "en" if english > own else language


@cache
def load_tokenizer(language: str) -> Tokenizer:
    return Tokenizer(language)
