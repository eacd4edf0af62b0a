"""Replaces personal data with placeholders. Pure and synchronous: callers run it off the event loop."""

from .answers import redact_answer
from .document import read_together, title_in_row
from .own_words import is_same_phone, offers, phone_digits, possible_products, without_own_words
from .redactor import Profile, Redactor
from .repeats import Repeats
from .result import Redaction
from .rules.cards import is_card_number
from .spans import PLACEHOLDER, Kind, Range, Span, merged, replaced
from .terms import Terms
from .text import RedactedText

__all__ = [
    "PLACEHOLDER",
    "Kind",
    "Profile",
    "Range",
    "RedactedText",
    "Redaction",
    "Redactor",
    "Repeats",
    "Span",
    "Terms",
    "is_card_number",
    "is_same_phone",
    "merged",
    "offers",
    "phone_digits",
    "possible_products",
    "read_together",
    "redact_answer",
    "replaced",
    "title_in_row",
    "without_own_words",
]
