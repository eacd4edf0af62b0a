"""Combines the rules, the model and the terms to keep."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from . import rules
from .folding import fold
from .spans import Span, merged, replaced
from .terms import Terms
from .text import RedactedText


@dataclass(frozen=True)
class Profile:
    """What must survive for one business. `country` (ISO 3166 alpha-2) is only a hint for phone numbers."""

    business_name: str
    keep: tuple[str, ...] = ()
    country: str | None = None


@dataclass(frozen=True)
class Redaction:
    """`spans` are offsets in the original text, and `counts` says how many there are of each kind."""

    text: RedactedText
    spans: tuple[Span, ...]
    counts: dict[str, int]


class Redactor:
    def redact(self, text: str, profile: Profile, *, names: Sequence[str] = ()) -> Redaction:
        folded = fold(text)
        people = [Span(*found, "person") for found in Terms(names).find(folded)]
        spans = merged([*rules.certain(folded, profile.country), *people])
        return Redaction(
            RedactedText(replaced(text, spans)), tuple(spans), dict(Counter(s.kind for s in spans))
        )

    def redact_many(self, texts: Iterable[str], profile: Profile) -> list[Redaction]:
        return [self.redact(text, profile) for text in texts]
