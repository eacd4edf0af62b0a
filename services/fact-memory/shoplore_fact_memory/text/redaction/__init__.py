"""Replaces personal data with placeholders. Pure and synchronous: callers run it off the event loop."""

from .answers import redact_answer
from .own_words import is_same_phone, offers, phone_digits, possible_products, without_own_words
from .redactor import Profile, Redactor
from .result import Redaction
from .rules.cards import is_card_number
from .spans import PLACEHOLDER, Kind, Span, merged, replaced
from .terms import Terms
from .text import RedactedText

__all__ = [
    "PLACEHOLDER",
    "Kind",
    "Profile",
    "RedactedText",
    "Redaction",
    "Redactor",
    "Span",
    "Terms",
    "is_card_number",
    "is_same_phone",
    "merged",
    "offers",
    "phone_digits",
    "possible_products",
    "redact_answer",
    "replaced",
    "without_own_words",
]
