"""Combines the rules, the model and the terms to keep."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from ..lexical.word_lists import calendar_names, weekday_named
from .decode import decode
from .folding import fold
from .known_names import KnownNames, sure_names
from .protected import OwnTerms, ProtectedParts, well_known_names
from .result import CERTAIN, Redaction
from .rules import find_fixed_forms
from .rules.addresses import find_streets
from .rules.links import links_in
from .spans import PLACEHOLDER, Cover, Range, Span, map_to_original, merged, replaced
from .tagger import MODEL_FOLDER, Tag, Tagger
from .terms import Terms

_THRESHOLD = 0.4
# A replacement changes how its neighbours read. So that redacting twice changes nothing more, the model reads
# the text again if it left a doubtful word near a new placeholder. Text that has been redacted needs a higher
# probability, or each pass would wear more words away.
_REPEAT_THRESHOLD = 0.7
_DOUBTFUL_PROBABILITY = 0.01
_NEAR_CHARACTERS = 80
_MAX_PASSES = 5
_SHORT_WEEKDAYS = calendar_names("en").short_weekdays
_TWO_LETTER_RUN = re.compile(r"\b[A-Z][a-z]\b(?:\.? ?(?:[-–,/&+]|bis|t/m) ?[A-Z][a-z]\b)+")
_AFTER_A_DAY = re.compile(
    rf"[.:,]? ?(?:\d|closed\b|(?:-|to|&|and) ?(?:{'|'.join(_SHORT_WEEKDAYS)}))", re.IGNORECASE
)


@dataclass(frozen=True)
class Profile:
    """What must survive for one business. `country` (ISO 3166 alpha-2) is only a hint for phone numbers."""

    business_name: str
    keep: tuple[str, ...] = ()
    country: str | None = None


class Redactor:
    """Loads the model once. Several threads may call one instance at the same time."""

    def __init__(self, model_folder: Path = MODEL_FOLDER) -> None:
        self._tagger = Tagger(model_folder)
        self._well_known = Terms(well_known_names())
        self.lexicon = self._tagger.lexicon

    def redact(
        self, text: str, profile: Profile, names: Sequence[str] = (), *, is_repeat: bool = False
    ) -> Redaction:
        """Replaces personal data.

        `names` are known to be people, and go unless part of a kept term. A repeat of rows that were
        found plain goes to the model only if a rule finds something in it.
        """
        draft = _Draft(text, profile, self._well_known)
        threshold = _REPEAT_THRESHOLD if PLACEHOLDER.search(draft.text) else _THRESHOLD
        draft.apply_rules()
        known = [Span(*found, "person") for found in Terms(names).find(draft.text)]
        if is_repeat and not (draft.spans or known or any(find_streets(draft.text))):
            return Redaction.of(text, [])
        for _ in range(_MAX_PASSES):
            tags = self._tagger.tag(draft.text)
            guesses = {
                span: probability
                for span, probability in decode(draft.text, tags, threshold)
                if not draft.protected.overrule_model(span, probability) and not _is_a_day(draft.text, span)
            }
            # Beside the model and not before it, so that the model reads each address whole.
            certain = [*known, *find_streets(draft.text)]
            found = [*certain, *guesses]
            draft.note(guesses | dict.fromkeys(certain, CERTAIN))
            is_doubtful = _leaves_doubt(len(draft.text), tags, found)
            if not draft.replace(found):
                break
            draft.apply_rules()
            if not is_doubtful:
                break
            threshold, known = _REPEAT_THRESHOLD, []
        if not draft.spans:
            return replace(Redaction.of(text, []), doubts=tuple(_doubts(tags)))
        spans = _join_names(text, draft.spans)
        return self._with_later_mentions(text, profile, Redaction.of(text, spans, draft.guesses_among(spans)))

    def _with_later_mentions(self, text: str, profile: Profile, found: Redaction) -> Redaction:
        if not (names := sure_names(text, found)):
            return found
        folded, gone = fold(text), Cover(len(text), (span[:2] for span in found.spans))
        again = [span for span in KnownNames(names, self.lexicon).find(folded) if not gone.holds(*span[:2])]
        return found.changed(text, more=self.unprotected(folded, profile, again)) if again else found

    def unprotected(self, text: str, profile: Profile, names: Iterable[Span]) -> list[Span]:
        """What is left of names in folded text, without the kept terms, firms, brands and links."""
        protected, links = ProtectedParts(text, _own_terms(profile), self._well_known), links_in(text)
        people = (
            span
            for span in names
            if not protected.overrule_model(span, _THRESHOLD) and not links.touches(span.start, span.end)
        )
        return list(protected.subtract_from(people))

    def redact_fixed_forms(self, text: str, profile: Profile) -> Redaction:
        """Applies the rules alone, without the model. Already redacted text comes back unchanged."""
        draft = _Draft(text, profile, self._well_known)
        draft.apply_rules()
        return Redaction.of(text, draft.spans)


class _Draft:
    """A folded text part of the way through redaction. `spans` are offsets in the original."""

    def __init__(self, text: str, profile: Profile, well_known: Terms) -> None:
        self._country = profile.country
        self._terms = _own_terms(profile), well_known
        self.text = fold(text)
        self.protected = ProtectedParts(self.text, *self._terms)
        self.spans: list[Span] = []
        # By where each of the model's spans starts.
        self._probabilities: dict[int, float] = {}

    def note(self, probabilities: Mapping[Span, float]) -> None:
        for span, probability in zip(
            map_to_original(probabilities, self.spans), probabilities.values(), strict=True
        ):
            self._probabilities[span.start] = max(probability, self._probabilities.get(span.start, 0))

    def guesses_among(self, spans: Iterable[Span]) -> dict[Span, float]:
        noted = self._probabilities
        return {
            span: max(noted.get(place, 0) for place in range(span.start, span.end))
            for span in spans
            if span.start in noted
        }

    def apply_rules(self) -> None:
        """Repeats, since a rule can build on a placeholder: a postcode counts after [address]."""
        for _ in range(_MAX_PASSES):
            if not self.replace(find_fixed_forms(self.text, self._country)):
                break

    def replace(self, found: Iterable[Span]) -> bool:
        """Replaces what is not protected of the spans, and says whether anything changed."""
        spans = merged(self.protected.subtract_from(found))
        if spans:
            self.spans = sorted([*self.spans, *map_to_original(spans, self.spans)])
            self.text = replaced(self.text, spans)
            self.protected = ProtectedParts(self.text, *self._terms)
        return bool(spans)


def _is_a_day(text: str, span: Span) -> bool:
    """ "Thu" and "Sun" are names too, but not in "Thu 9am to 3pm" or "Thu-Sun". "Sam 9 to 5" is a person."""
    words = re.findall(r"\w+", text[span.start : span.end].lower())
    if all(word in _SHORT_WEEKDAYS for word in words) and _AFTER_A_DAY.match(text, span.end):
        return True
    # "Di" and "Mo" are names too, but not in "Di, Mi, Do Ruhetag" or "Mo-Fr".
    if not all(len(word) == 2 and weekday_named(word) is not None for word in words):
        return False
    return any(run.start() <= span.start and span.end <= run.end() for run in _runs_of_days(text))


def _runs_of_days(text: str) -> list[re.Match[str]]:
    return [
        run
        for run in _TWO_LETTER_RUN.finditer(text)
        if all(weekday_named(word) is not None for word in re.findall(r"\b[A-Z][a-z]\b", run[0]))
    ]


def _doubts(tags: Iterable[Tag]) -> list[Range]:
    return [(tag.start, tag.end) for tag in tags if tag.probability >= _DOUBTFUL_PROBABILITY]


def _leaves_doubt(length: int, tags: Sequence[Tag], found: Sequence[Span]) -> bool:
    """Whether a word that stays might be personal data, and stands near one that goes."""
    going = Cover(length, ((span.start, span.end) for span in found))
    return any(
        not going.touches(start, end)
        and going.touches(max(0, start - _NEAR_CHARACTERS), end + _NEAR_CHARACTERS)
        for start, end in _doubts(tags)
    )


def _join_names(text: str, spans: Sequence[Span]) -> list[Span]:
    """Makes one span of a name whose parts were found separately."""
    joined: list[Span] = []
    for span in spans:
        last = joined[-1] if joined else None
        if last and last.kind == span.kind == "person" and text[last.end : span.start] in ("", " ", "-"):
            joined[-1] = last._replace(end=span.end)
        else:
            joined.append(span)
    return joined


@lru_cache(maxsize=64)
def _own_terms(profile: Profile) -> OwnTerms:
    return OwnTerms(profile.business_name, profile.keep)
