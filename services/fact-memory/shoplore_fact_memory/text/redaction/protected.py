"""Protects what must stay although it may look like personal data."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from pathlib import Path

from .folding import bare
from .language_data import any_word
from .result import SURE
from .spans import PLACEHOLDER, Cover, Span
from .terms import Terms

# A brand that could as well be a customer, such as Ferguson, is replaced from this probability up.
_OVERRULES_WELL_KNOWN = 0.97
_MAX_ENDING_LENGTH = 16
_COMMON_SURNAME = re.compile(r" (?:smith|jones|williams|thomas|brown|taylor|adams|king|james)(?:'?s)?$", re.I)
_LEGAL_FORM = re.compile(rf"(?:,? {any_word('legal_forms')}\.?)+$", re.I)
_TITLE_BEFORE = re.compile(rf"\b{any_word('titles')}\.? $", re.I)
_PERSON_AFTER = re.compile(rf" {any_word('only_after_people')}\b", re.I)
_FIRM_ENDING = re.compile(rf",? (?=(?-i:[A-Z&])){any_word('legal_forms', 'firm_endings')}(?!\w)", re.I)
# A shop's export often still holds its template's filler, in which "Mauris" and "leo" look like people.
_FILLER = re.compile(
    r"\b(?:lorem|ipsum|amet|consectetur|adipiscing|vestibulum|pellentesque|mauris|placerat|eleifend|tincidunt"
    r"|sagittis|sodales|ultricies|aenean|donec|euismod|porttitor|dictum|malesuada|luctus|sollicitudin|nibh)\b",
    re.I,
)
_FILLER_REACH, _MIN_FILLER_WORDS = 80, 3
# One doubtful word before this is a make: "Zanussi ZWF825".
_MODEL_NUMBER = re.compile(r" [A-Z]{2,4}-?\d{2,4}[A-Z]{0,3}\b")
_TRIMMED = re.compile(r"\w(?:.*\w)?", re.S)


@cache
def well_known_names() -> list[str]:
    """Brands, suppliers, dishes, typefaces and the like, many of them named after people."""
    lines = Path(__file__).with_name("well_known.txt").read_text(encoding="utf-8").splitlines()
    return [name for line in lines if line and not line.startswith("#") for name in line.split(", ")]


class OwnTerms:
    """One business's name and keep list."""

    def __init__(self, business_name: str, keep: Iterable[str]) -> None:
        short = _LEGAL_FORM.sub("", business_name)
        # "Anna Brandt GmbH" without its legal form is a person, and "Anna's Salon Ltd" is still the business.
        is_a_business = len(short.split()) > 2 or re.search(r"['’]s ", short)
        self.terms = Terms((business_name, short if is_a_business else "", *keep))
        self._name_words = re.findall(r"[^\W_]{3,}", bare(short))

    def is_own_handle(self, handle: str) -> bool:
        """Whether it holds two words of the business's name, or its only one: @junipercafe_leeds."""
        matches = sum(word in bare(handle) for word in self._name_words)
        return matches > 0 and matches >= min(2, len(self._name_words))


class ProtectedParts:
    """The parts of one text that no replacement may touch."""

    def __init__(self, text: str, own: OwnTerms, well_known: Terms) -> None:
        self._text = text
        self._own_terms = own
        self._well_known_terms = well_known

    @cached_property
    def _own(self) -> Cover:
        return Cover(len(self._text), self._own_terms.terms.find(self._text))

    @cached_property
    def _placeholders(self) -> Cover:
        return Cover(len(self._text), (match.span() for match in PLACEHOLDER.finditer(self._text)))

    @cached_property
    def _well_known(self) -> tuple[Cover, Cover]:
        """Every well-known name without a title or "called", and those that are hardly ever a customer."""
        text = self._text
        found = [
            (start, end)
            for start, end in self._well_known_terms.find(text)
            if not _TITLE_BEFORE.search(text, max(0, start - 16), start)
            and not _PERSON_AFTER.match(text, end)
        ]
        unmistakable = [
            (start, end)
            for start, end in found
            if " " in text[start:end] and not _COMMON_SURNAME.search(text, start, end)
        ]
        return Cover(len(text), found), Cover(len(text), unmistakable)

    def overrule_model(self, span: Span, probability: float) -> bool:
        """Whether a span from the model is the business's own handle, a firm, filler, or a known brand."""
        if span.kind == "handle":
            return self._own_terms.is_own_handle(self._text[span.start : span.end])
        if span.kind == "person" and (self._has_firm_ending(span) or self._is_filler(span)):
            return True
        if span.kind == "person" and probability < SURE and _MODEL_NUMBER.match(self._text, span.end):
            return " " not in self._text[span.start : span.end]
        any_name, unmistakable = self._well_known
        if span.kind == "person" and unmistakable.holds(span.start, span.end):
            return True
        return probability < _OVERRULES_WELL_KNOWN and any_name.holds(span.start, span.end)

    def _is_filler(self, span: Span) -> bool:
        words = self._text[span.start : span.end].split()
        nearby = _FILLER.findall(self._text, max(0, span.start - _FILLER_REACH), span.end + _FILLER_REACH)
        return len(nearby) >= _MIN_FILLER_WORDS and all(w.islower() or _FILLER.fullmatch(w) for w in words)

    def _has_firm_ending(self, span: Span) -> bool:
        ending = _FIRM_ENDING.search(self._text, span.start, span.end + _MAX_ENDING_LENGTH)
        return ending is not None and ending.start() <= span.end <= ending.end()

    def subtract_from(self, spans: Iterable[Span]) -> Iterator[Span]:
        """Cuts placeholders, the business's name and its keep list out of the spans."""
        for span in spans:
            for start, end in self._placeholders.gaps(span.start, span.end):
                yield from self._outside_own_terms(Span(start, end, span.kind))

    def _outside_own_terms(self, span: Span) -> Iterator[Span]:
        start, end, kind = span
        if not self._own.touches(start, end):
            if re.search(r"\w", self._text[start:end]):
                yield span
            return
        # A kept term inside an email, a number or a password saves none of it.
        divisible = kind in ("person", "address") or (kind == "secret" and " " in self._text[start:end])
        parts = [_TRIMMED.search(self._text, *gap) for gap in self._own.gaps(start, end)]
        if divisible:
            yield from (Span(*part.span(), kind) for part in parts if part and part[0].lower() != "s")
        elif any(parts):
            yield span
