"""The named tokens that values are made of, in any language: "ab 9 Uhr" is FROM HOUR_NUMBER OCLOCK."""

from enum import StrEnum, auto
from typing import NamedTuple


class Name(StrEnum):
    """Those that are not explained here are the keys of `languages/en/lexical.toml`."""

    # Any other word. Most tokens are, so its name is short.
    WORD = "_"
    PLACEHOLDER = auto()

    # Numbers, told apart by what they could be.
    SMALL_NUMBER = auto()  # 0 to 5: "2h" is a length of time
    HOUR_NUMBER = auto()  # 6 to 23: "9h" is a time of day
    TWO_DIGITS = auto()  # 24 to 99
    YEAR_NUMBER = auto()  # 1900 to 2099
    DOTTED_NUMBER = auto()  # "9.30", a time or a price
    OTHER_NUMBER = auto()
    CLOCK = auto()  # "9:30"
    DIGIT_DATE = auto()  # "2027-12-26", "26/12"

    DASH = auto()
    SLASH = auto()
    DOT = auto()
    COMMA = auto()
    COLON = auto()
    # Any other mark that ends a clause.
    STOP = auto()

    ARTICLE = auto()
    OF = auto()
    THE = auto()
    AND = auto()
    AT = auto()
    FROM = auto()
    TO = auto()
    UNTIL = auto()
    PER = auto()
    EVERY = auto()
    OTHER = auto()
    TIMES = auto()
    BY = auto()
    CENT = auto()
    PERCENT = auto()
    AM = auto()
    PM = auto()
    OCLOCK = auto()
    # Follows a time of day or a number of hours: "h", "uur".
    HOUR_WORD = auto()
    AND_A_HALF = auto()
    WORKING = auto()
    ORDINAL_SUFFIX = auto()
    PEOPLE = auto()
    AGED = auto()
    OLD = auto()
    UNDER_OVER = auto()
    ALL_YEAR = auto()
    OPEN = auto()
    CLOSED = auto()
    NEXT = auto()
    THIS = auto()
    LAST = auto()
    WITHIN = auto()

    CURRENCY = auto()
    ORDINAL = auto()
    SHARE = auto()
    NAMED_TIME = auto()
    PAST = auto()
    PERIOD = auto()
    DURATION = auto()
    FREQUENCY = auto()
    REPEATS = auto()
    MEASURE = auto()
    # A measure in metres or more, which can say how far.
    DISTANCE = auto()
    WEEKDAY = auto()
    SHORT_WEEKDAY = auto()
    WEEKDAYS = auto()
    MONTH = auto()
    SHORT_MONTH = auto()
    RELATIVE_DAY = auto()
    HOLIDAY = auto()
    # A holiday that is so many days from Easter Sunday.
    EASTER_DAY = auto()


NUMBER_NAMES = frozenset(
    {
        Name.SMALL_NUMBER,
        Name.HOUR_NUMBER,
        Name.TWO_DIGITS,
        Name.YEAR_NUMBER,
        Name.DOTTED_NUMBER,
        Name.OTHER_NUMBER,
    }
)


class Token(NamedTuple):
    name: Name
    start: int
    end: int
    # A number's value, a period's minutes, a measure's size in the metric unit, a day's or month's number.
    amount: float = 0
    # A currency's sign, what a measure measures, or the key of any other table: "hour", "5-6", "12-24".
    unit: str = ""


MINUTES = {"minute": 1, "hour": 60, "day": 1440, "night": 1440, "week": 10_080, "month": 43_200}
# Twelve months exactly, so that "a year" equals "12 months".
MINUTES["year"] = 12 * MINUTES["month"]

MEASURES = {
    "mile": (1609, "metre"),
    "km": (1000, "metre"),
    "metre": (1, "metre"),
    "cm": (0.01, "metre"),
    "mm": (0.001, "metre"),
    "inch": (0.0254, "metre"),
    "foot": (0.3048, "metre"),
    "kg": (1000, "gram"),
    "gram": (1, "gram"),
    "lb": (454, "gram"),
    "oz": (28.35, "gram"),
    "litre": (1000, "ml"),
    "cl": (10, "ml"),
    "ml": (1, "ml"),
    "degree": (1, "degree"),
}
