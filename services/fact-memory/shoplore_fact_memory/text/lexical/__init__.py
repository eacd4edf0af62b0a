"""What every engine needs to read text: its values, sentences, placeholders, and words without accents."""

from .dates import Day, DayRange
from .folding import fold
from .grammar import Kind
from .money import MONEY_PATTERN
from .placeholders import (
    CONTACT_SLOT,
    PLACEHOLDER,
    PLACEHOLDER_KINDS,
    PLAIN_PLACEHOLDER,
    REFERENCE,
    placeholder_pattern,
)
from .sentences import ordinal_followers, sentence_spans, sentences
from .tokenizer import known_language, language_of
from .tokens import MINUTES
from .values import EVERY_DAY, Value, find_values, rewrite
from .word_lists import is_full_weekday, month_named, warm_up, weekday_named, writes_month_first

__all__ = [
    "CONTACT_SLOT",
    "EVERY_DAY",
    "MINUTES",
    "MONEY_PATTERN",
    "PLACEHOLDER",
    "PLACEHOLDER_KINDS",
    "PLAIN_PLACEHOLDER",
    "REFERENCE",
    "Day",
    "DayRange",
    "Kind",
    "Value",
    "find_values",
    "fold",
    "is_full_weekday",
    "known_language",
    "language_of",
    "month_named",
    "ordinal_followers",
    "placeholder_pattern",
    "rewrite",
    "sentence_spans",
    "sentences",
    "warm_up",
    "weekday_named",
    "writes_month_first",
]
