"""What was found in one text."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from .spans import Range, Span, merged, replaced
from .text import RedactedText

# From this probability up, the model is believed against weaker evidence, and its find is carried elsewhere.
SURE = 0.9
# More than any probability: the span comes from a rule or from a list of names.
CERTAIN = 2.0


@dataclass(frozen=True)
class Redaction:
    """`spans` are offsets in the original text."""

    text: RedactedText
    spans: tuple[Span, ...]
    # The spans that only the model found, with their probabilities. What else is known may overrule these.
    guesses: Mapping[Span, float] = field(default_factory=dict)
    # In a text that lost nothing, the words that the model thought might be personal data.
    doubts: tuple[Range, ...] = ()

    @classmethod
    def of(cls, text: str, spans: Sequence[Span], guesses: Mapping[Span, float] | None = None) -> "Redaction":
        """Replaces the sorted, disjoint spans of the text."""
        left = (
            {span: guesses[span] for span in spans if guesses.get(span, CERTAIN) < CERTAIN} if guesses else {}
        )
        return cls(RedactedText(replaced(text, spans)), tuple(spans), left)

    @property
    def counts(self) -> dict[str, int]:
        """How many there are of each kind."""
        return dict(Counter(span.kind for span in self.spans))

    def changed(self, text: str, *, without: Collection[Span] = (), more: Iterable[Span] = ()) -> "Redaction":
        """`text` is the original."""
        spans = merged([*(span for span in self.spans if span not in without), *more])
        return self if tuple(spans) == self.spans else Redaction.of(text, spans, self.guesses)
