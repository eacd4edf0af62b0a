"""Payment card numbers. No label saves one, since "order" and "invoice" often stand before a real card."""

import re
from collections.abc import Iterator

from stdnum import ean, luhn

from ..folding import END, NUMBER_START, fold
from ..language_data import any_word
from ..spans import Span
from .business_values import is_reference_number

_CARD = re.compile(
    rf"{NUMBER_START}(?:\d{{12,19}}|\d{{4}}(?P<gap> ?- ?|[ .] ?)"
    rf"(?:\d{{6}}(?P=gap)\d{{4,5}}|\d{{4}}(?P=gap)\d{{4}}(?P=gap)\d{{1,4}}(?P<tail>(?P=gap)\d{{3}})?)){END}"
)
_CARD_WORD = re.compile(rf"\b{any_word('card_labels')}\b(?! {any_word('devices')})|卡", re.I)
# The beginnings and lengths that issuers use. Barcodes (13 digits) and IMEIs (15) can pass the checksum too.
_ISSUED = re.compile(r"[2-6]\d{15,18}|3[47]\d{13}|3[068]\d{12}")


def is_card_number(text: str) -> bool:
    """Whether the text holds a payment card's number."""
    return any(find_cards(fold(text)))


def is_called_card(text: str, start: int, end: int) -> bool:
    """Whether a word such as "card" or "Visa" stands near."""
    return bool(_CARD_WORD.search(text, max(0, start - 40), end + 20))


def find_cards(text: str) -> Iterator[Span]:
    for match in _CARD.finditer(text):
        start, end = match.span()
        # Three more digits are the end of a long number, or else a price or a security code.
        if match["tail"] and not luhn.is_valid(re.sub(r"\D", "", match[0])):
            end = match.start("tail")
        span = Span(start, end, "card")
        if _is_card(text, span, is_grouped=bool(match["gap"])):
            yield span


def _is_card(text: str, span: Span, *, is_grouped: bool) -> bool:
    digits = re.sub(r"\D", "", text[span.start : span.end])
    passes_checksum = luhn.is_valid(digits)
    # A mistyped card is as private as a right one, so its groups or a word beside it are enough.
    if _ISSUED.fullmatch(digits) and (passes_checksum or is_grouped):
        return True
    if not is_called_card(text, span.start, span.end):
        return False
    if len(digits) == 16:
        return True
    is_barcode = len(digits) == 13 and ean.is_valid(digits)
    return (passes_checksum or len(digits) == 15) and not is_barcode and not is_reference_number(text, span)
