"""Replaces personal data with placeholders. Pure and synchronous: callers run it off the event loop.

A leak cannot be undone and a wrong replacement can, so an ordinary personal name goes unless something marks
it as a firm or a product. `redactor` runs these steps on each text:

1. `folding` turns full-width forms and typographic marks into ASCII, one character for one.
2. `rules` finds what has a checksum, a fixed form or a plain label: emails, cards, ids, phones, keys, "door
   code 4471". Their words are in each language's `redaction.toml`, and all apply to every text.
3. `tagger` and `decode` run the model on the rest, for names, streets and whatever else is told by its
   context. `lexicon` tells the model which word lists hold each word. See `model/README.md`.
4. `protected` takes the business's name, its keep list and well-known brands out of every match.
5. If a doubtful word is left near a replacement, the model reads the text again, so that redacting twice
   changes nothing more.

The model reads one row at a time, so others correct it with what else is known: `known_names` with the names
found elsewhere in the file, `document` with its columns and price lists, and `own_words` with the products
and contact details that the owner has approved. None of them spares a name that `signs` shows to be a
person's, as in "Margherita called".
"""

from .answers import redact_answer
from .document import read_together, title_in_row
from .own_words import is_same_phone, offers, phone_digits, possible_products, without_own_words
from .redactor import Profile, Redactor
from .repeats import Repeats, in_rounds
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
    "in_rounds",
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
