"""What stays although it may look like personal data."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from pathlib import Path

from .spans import PLACEHOLDER, Cover, Span
from .terms import Terms

_SURE_OF_A_PERSON = 0.995
_AFTER_TITLE = re.compile(r"\b(?:mrs?|ms|mx|miss|dr|herrn?|frau)\.? $", re.I)


@cache
def well_known_names() -> list[str]:
    """Brands, suppliers, dishes, typefaces and the like, many of them named after people."""
    lines = Path(__file__).with_name("well_known.txt").read_text(encoding="utf-8").splitlines()
    return [name for line in lines if line and not line.startswith("#") for name in line.split(", ")]


class Kept:
    """The parts of one text that no replacement may touch."""

    def __init__(self, text: str, own: Terms, well_known: Terms) -> None:
        self._text = text
        self._own_terms = own
        self._well_known_terms = well_known

    @cached_property
    def own(self) -> Cover:
        """The business's name and its keep list."""
        return Cover(len(self._text), self._own_terms.find(self._text))

    @cached_property
    def _placeholders(self) -> Cover:
        return Cover(len(self._text), (match.span() for match in PLACEHOLDER.finditer(self._text)))

    @cached_property
    def _well_known(self) -> tuple[Cover, Cover]:
        found = list(self._well_known_terms.find(self._text))
        phrases = [(start, end) for start, end in found if " " in self._text[start:end]]
        return Cover(len(self._text), found), Cover(len(self._text), phrases)

    def is_well_known(self, span: Span, chance: float) -> bool:
        """ "Paul Mitchell" is shampoo. "Ferguson" is a supplier too, unless the wording leaves no doubt."""
        start, end, kind = span
        if kind != "person" or _AFTER_TITLE.search(self._text, max(0, start - 8), start):
            return False
        anything, phrases = self._well_known
        return phrases.holds(start, end) or (chance < _SURE_OF_A_PERSON and anything.holds(start, end))

    def without(self, spans: Iterable[Span]) -> Iterator[Span]:
        """What is left of the spans."""
        for span in spans:
            for start, end in self._placeholders.gaps(span.start, span.end):
                yield from self._outside_own(Span(start, end, span.kind))

    def _outside_own(self, span: Span) -> Iterator[Span]:
        start, end, kind = span
        if not self.own.touches(start, end):
            if re.search(r"\w", self._text[start:end]):
                yield span
            return
        # A kept term inside an email, a number or a password saves none of it.
        divisible = kind in ("person", "address") or (kind == "secret" and " " in self._text[start:end])
        parts = [
            re.compile(r"\w(?:.*\w)?", re.S).search(self._text, *gap) for gap in self.own.gaps(start, end)
        ]
        if divisible:
            yield from (Span(*part.span(), kind) for part in parts if part and part[0].lower() != "s")
        elif any(parts):
            yield span
