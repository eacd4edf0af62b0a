"""Which runs of tokens are values. The rules look at tokens' names alone, so one set serves every language.

A rule is a regular expression in which each word in capitals stands for one token.
"""

import re
from collections.abc import Iterator
from enum import StrEnum, auto

from .tokens import Name


class Kind(StrEnum):
    MONEY = auto()
    PERCENT = auto()
    TIME = auto()
    DURATION = auto()
    # "Twice a year", "weekly", and the "per night" of a price.
    FREQUENCY = auto()
    AGE = auto()
    MEASURE = auto()
    # "120 x 180".
    SIZE = auto()
    WEEKDAY = auto()
    DATE = auto()
    MONTH = auto()
    YEAR = auto()
    ORDINAL = auto()
    NUMBER = auto()


# Shorthands for the rules. Each may use those above it.
_PARTS = {
    "HOUR": "SMALL_NUMBER | HOUR_NUMBER",
    "WHOLE": "HOUR | TWO_DIGITS",
    "NUMBER": "WHOLE | YEAR_NUMBER | DOTTED_NUMBER | OTHER_NUMBER",
    "RANGE": "DASH | TO | UNTIL",
    "ANY_MEASURE": "MEASURE | DISTANCE",
    "MARKS": "(DOT | COLON | COMMA | DASH){0,2}",
    "UNIT": """DASH? (
        CURRENCY (?!NUMBER) | CENT | PERCENT | PERIOD | ANY_MEASURE | PEOPLE | WORKING | TIMES | BY)""",
    "LENGTH": "DASH? WORKING? (PERIOD | HOUR_WORD)",
    "OF_DAY": "(AM | PM) | OCLOCK (AM | PM)?",
    # "9h30", but not the "9h 12" of "9h 12 €".
    "HOUR_AND_MINUTES": "HOUR_WORD (WHOLE (?!UNIT | HOUR_WORD))?",
    "SURE_TIME": """
        (CLOCK | DOTTED_NUMBER | WHOLE) AND_A_HALF? OF_DAY | (CLOCK | DOTTED_NUMBER) HOUR_WORD | CLOCK
        | HOUR? NAMED_TIME | PAST HOUR (OF_DAY | HOUR_WORD)? (?!UNIT)""",
    "ANY_TIME": "SURE_TIME | WHOLE HOUR_AND_MINUTES | (HOUR AND_A_HALF? | DOTTED_NUMBER) (?!UNIT)",
    "TIME_RANGE": "RANGE AT? | AT",
    "ANY_WEEKDAY": "WEEKDAY | SHORT_WEEKDAY DOT?",
    "ANY_MONTH": "MONTH | SHORT_MONTH",
    "DAY": "WHOLE (ORDINAL_SUFFIX | DOT)? | ORDINAL",
    "IN_YEAR": "(DOT | COMMA | OF)? YEAR_NUMBER",
    "ON_WEEKDAY": "(ANY_WEEKDAY COMMA? THE?)?",
    "ANOTHER_DAY": "DAY (?!UNIT | OF_DAY | HOUR_WORD | RANGE | OF? ANY_MONTH) IN_YEAR?",
    "SO_MANY_TIMES": "(NUMBER | ARTICLE) (TIMES | BY) | REPEATS",
    "BARE_HOUR": "(HOUR | DOTTED_NUMBER) (?!UNIT | HOUR_WORD | (DOT | OF | ORDINAL_SUFFIX)? ANY_MONTH)",
    "ONE_DATE": """ON_WEEKDAY (
        DIGIT_DATE | HOLIDAY IN_YEAR? | DAY (OF | DASH)? ANY_MONTH IN_YEAR?
        | ANY_MONTH DOT? THE? WHOLE ORDINAL_SUFFIX? (?!UNIT | OF_DAY | HOUR_WORD) IN_YEAR?)""",
}

# Of two rules that start at one token, the earlier wins: "12 years old" is an age and not a length of time.
# Square brackets hold what must come just before the value.
_RULES = [
    (Kind.MONEY, "CURRENCY NUMBER | (NUMBER DASH)? NUMBER (CURRENCY (?!NUMBER (?!UNIT)) | CENT)"),
    (Kind.MONEY, "[WORD] ARTICLE CURRENCY (?!NUMBER)"),
    (Kind.PERCENT, "(NUMBER DASH)? NUMBER PERCENT | SHARE (?!DASH? ARTICLE? PERIOD)"),
    # "24 Dec to 2 Jan" and "December 24-26", then "24, 25 and 26 December" and "vom 24. bis 26.12.".
    (Kind.DATE, "ONE_DATE (RANGE THE? ONE_DATE | (RANGE | COMMA | AND) ANOTHER_DAY){0,3}"),
    (Kind.DATE, "(ON_WEEKDAY DAY (RANGE | COMMA | AND) THE?){1,4} (?!ANY_MONTH) ONE_DATE"),
    (Kind.AGE, "(NUMBER RANGE)? NUMBER DASH? PERIOD DASH? OLD | [AGED] NUMBER (RANGE NUMBER)? PERIOD?"),
    (Kind.AGE, "WHOLE (?=AND (OLD | UNDER_OVER)) | [UNDER_OVER | UNDER_OVER DASH] HOUR (?!UNIT | HOUR_WORD)"),
    # Opening hours. Neither end of "2-3 hours" is sure to be a time, and "9-5" starts at an hour of business.
    (Kind.TIME, "SURE_TIME TIME_RANGE ANY_TIME | ANY_TIME TIME_RANGE SURE_TIME"),
    (Kind.TIME, "(?=HOUR_NUMBER | DOTTED_NUMBER) ANY_TIME TIME_RANGE ANY_TIME"),
    (Kind.TIME, "[FROM] ANY_TIME AND AT? ANY_TIME"),
    (Kind.TIME, "SURE_TIME | HOUR_NUMBER HOUR_WORD WHOLE (?!UNIT)"),
    (Kind.TIME, "[AT] HOUR HOUR_AND_MINUTES | [AT | UNTIL | OPEN FROM] BARE_HOUR AND_A_HALF?"),
    (Kind.TIME, "[FROM | TO | UNTIL | OPEN | CLOSED | WEEKDAY] HOUR_NUMBER HOUR_AND_MINUTES"),
    (Kind.FREQUENCY, "SO_MANY_TIMES (ARTICLE | PER | EVERY | TO | AT | THE | SLASH) NUMBER? LENGTH"),
    (Kind.FREQUENCY, "SO_MANY_TIMES? FREQUENCY | EVERY (OTHER | ORDINAL | NUMBER)? LENGTH"),
    (Kind.FREQUENCY, "(PER | SLASH | TO) (PERIOD | HOUR_WORD) (?!NUMBER)"),
    # "1 hour 30 minutes" and "1h30", then "3 to 5 working days" and "an hour and a half".
    (Kind.DURATION, "NUMBER LENGTH AND? WHOLE PERIOD | SMALL_NUMBER HOUR_WORD WHOLE (?!UNIT)"),
    (Kind.DURATION, "(NUMBER RANGE)? (NUMBER | ARTICLE) AND_A_HALF? LENGTH AND_A_HALF? | DURATION"),
    (Kind.SIZE, "NUMBER ANY_MEASURE? BY NUMBER (?!LENGTH | CURRENCY) (BY NUMBER)? ANY_MEASURE?"),
    (Kind.MEASURE, "(NUMBER (RANGE | SLASH))? NUMBER DASH? ANY_MEASURE"),
    (Kind.WEEKDAY, "ANY_WEEKDAY RANGE (WEEKDAY | SHORT_WEEKDAY) | WEEKDAYS"),
    (Kind.WEEKDAY, "(WEEKDAY COMMA THE?){0,5} WEEKDAY COMMA? AND THE? WEEKDAY (?!RANGE ANY_WEEKDAY)"),
    (Kind.WEEKDAY, "WEEKDAY"),
    # "Sun" and "sat" are days only among other days, times or the words for open and closed.
    (Kind.WEEKDAY, "(SHORT_WEEKDAY DOT? (COMMA | AND | SLASH)){1,6} SHORT_WEEKDAY"),
    (Kind.WEEKDAY, "[OPEN | CLOSED | EVERY] SHORT_WEEKDAY | [COLON] SHORT_WEEKDAY (?=DOT | COLON | COMMA)"),
    (Kind.WEEKDAY, "SHORT_WEEKDAY (?=MARKS FROM? (OPEN | CLOSED | SURE_TIME | ANY_TIME RANGE))"),
    (Kind.MONTH, "ANY_MONTH RANGE ANY_MONTH | MONTH IN_YEAR? | SHORT_MONTH IN_YEAR | ALL_YEAR"),
    (Kind.MONTH, "[WITHIN | FROM | UNTIL | OF] SHORT_MONTH"),
    (Kind.ORDINAL, "WHOLE ORDINAL_SUFFIX | ORDINAL"),
    (Kind.YEAR, "YEAR_NUMBER"),
    (Kind.NUMBER, "NUMBER (RANGE NUMBER ((?!UNIT) | (?=PEOPLE)))?"),
]


def _expand(rule: str) -> str:
    def before(choices: re.Match[str]) -> str:
        return "(" + "|".join(rf"(?<=\b{choice})" for choice in choices[1].split("|")) + ")"

    def token(word: re.Match[str]) -> str:
        return f"(?:{_expand(_PARTS[word[0]])})" if word[0] in _PARTS else rf"(?:{Name[word[0]]}\s)"

    without_groups = re.sub(r"\((?!\?)", "(?:", re.sub(r"\[(.*?)\]", before, rule))
    return "".join(re.sub("[A-Z][A-Z_]+", token, without_groups).split())


# The tokens that a value can start with. Looking for these first spares trying every rule at every word.
_START = _expand("""
    NUMBER | CLOCK | DIGIT_DATE | HOLIDAY | CURRENCY | SHARE | ORDINAL | NAMED_TIME | PAST | REPEATS
    | FREQUENCY | DURATION | WEEKDAY | SHORT_WEEKDAY | WEEKDAYS | ANY_MONTH | ALL_YEAR | EVERY
    | (ARTICLE | PER | SLASH | TO) (AND_A_HALF | CURRENCY | LENGTH | TIMES | BY)""")
_VALUE = re.compile(rf"\b(?=[a-z])(?={_START})(?:{'|'.join(f'({_expand(rule)})' for _, rule in _RULES)})")


def match_values(names: str) -> Iterator[tuple[Kind, int, int]]:
    """Each value's kind, start and end in a string of tokens' names, each followed by one white space."""
    for found in _VALUE.finditer(names):
        yield _RULES[(found.lastindex or 0) - 1][0], *found.span()
