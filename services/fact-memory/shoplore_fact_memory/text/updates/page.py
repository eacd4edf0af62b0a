"""Compares a line of the Business page with a fact, and rewrites whichever is out of date."""

from collections.abc import Sequence

from shoplore_fact_memory.text.conflicts import contradicts

from . import hours
from .disputes import Dispute
from .echoes import Echo
from .remainder import remainder
from .statements import Reading, read


def subjects(line: str, heading: str) -> list[str]:
    """What to search for, to find the facts that bear on a line."""
    reading = read(line, None)
    lead_in = f"{heading} {reading.written(reading.lead_in)}"
    pieces = reading.pieces if len(reading.pieces) > 1 or heading else ()
    return [line, *(f"{lead_in} {reading.written(piece)}" for piece in pieces)]


class PageReader:
    """Reads each text once. It holds the texts, so it must not outlive its request."""

    def __init__(self, language: str | None) -> None:
        self._language = language
        self._readings: dict[str, Reading] = {}

    def overlap(self, line: str, heading: str, fact: str) -> int:
        """A quick count of the naming words and amounts that the two share. At 0, they are unrelated."""
        ours, theirs = self._read(line), self._read(fact)
        naming = theirs.name.words if theirs.is_row else theirs.whole.words
        words = len(naming & ours.whole.words) + len(naming & self._read(heading).whole.words)
        return words + len(ours.amounts & theirs.amounts) if words or theirs.has_hours else 0

    def follow(
        self,
        line: str,
        heading: str,
        former: str,
        successors: Sequence[str],
        others: Sequence[str],
        *,
        current: str | None,
    ) -> str:
        """The line without what `former` said, which now reads `current` or has ended.

        `successors` were told since, and may have the new value. `others` are older facts that still hold:
        what one of them says stays.
        """
        was, now, named = self._read(former), self._read(current) if current else None, self._read(heading)
        if not self.overlap(line, heading, former):
            return line
        later = [each for each in map(self._read, successors) if self._takes_over(was, each)]
        heirs, supporters = [now, *later] if now else later, list(map(self._read, others))
        if hours.week_of(was):
            same_hours = [each for each in supporters if hours.agreeing(was, each) == former]
            line = hours.following(self._read(line), was, [*heirs, *same_hours])
        line = Echo(self._read(line), named.whole.words, was, supporters).with_new_values(heirs)
        if now and now.whole.denies == was.whole.denies:
            line = Echo(self._read(line), named.whole.words, was, supporters).with_new_words(now)
        return Echo(self._read(line), named.whole.words, was, supporters).without_what_is_gone(now, heirs)

    def agree(
        self, line: str, heading: str, fact: str, peers: Sequence[str], others: Sequence[str] = ()
    ) -> str:
        """The line without what the fact contradicts. What one of `peers` says too stays.

        So does what one of `others` says, where the line may mean a column that the fact does not have.
        """
        if line == fact:
            return line
        dispute = Dispute(self._read(line), self._read(heading), self._read(fact), self._language)
        return dispute.line_giving_way(list(map(self._read, peers)), list(map(self._read, others)))

    def fact_after(self, line: str, heading: str, fact: str) -> str | None:
        """The fact as it should read if the line is right. None if the two agree."""
        dispute = Dispute(self._read(line), self._read(heading), self._read(fact), self._language)
        if words := dispute.fact_with_new_values():
            return words
        if not (said := dispute.statement()):
            return None
        rest = remainder(fact, said, self._language)
        return f"{rest.rstrip('.')}. {said}" if rest else said

    def _takes_over(self, former: Reading, later: Reading) -> bool:
        """Whether a fact that was added beside a change is its new value, and not about something else."""
        if hours.agreeing(former, later) is not None:
            return True
        subject = hours.subject_of(later.whole, later.language)
        is_within = bool(subject & former.name.words) and subject <= former.whole.words
        # A row of another item may have all of this one's name in it: "Almond croissant".
        names_it = bool(former.name.words) and former.name.words <= subject and not later.is_row
        return not later.whole.denies and (
            is_within or names_it or contradicts(former.text, later.text, self._language)
        )

    def _read(self, text: str) -> Reading:
        if text not in self._readings:
            self._readings[text] = read(text, self._language)
        return self._readings[text]
