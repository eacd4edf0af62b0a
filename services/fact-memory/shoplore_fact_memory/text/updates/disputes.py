"""Where a line of the Business page contradicts a fact that holds. The conflict rule decides that they do."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from shoplore_fact_memory.text.conflicts import contradicts
from shoplore_fact_memory.text.lexical import Value

from . import hours
from .mentions import without_denied
from .rows import with_changes
from .statements import Part, Reading, replaced

# A fact that is longer than this is not written into a line in place of a statement.
_MAX_QUOTED_LENGTH = 200

# The page is compared again after every write, and nearly all its statements meet the same facts as before.
# So the rule's verdicts are remembered, by a hash and not by their texts.
_verdicts: dict[int, bool] = {}
# About 3 MB.
_MAX_VERDICTS = 40_000


class Dispute:
    def __init__(self, line: Reading, heading: Reading, fact: Reading, language: str | None) -> None:
        self._line, self._heading, self._fact, self._language = line, heading, fact, language

    def line_giving_way(self, peers: Sequence[Reading], others: Sequence[Reading]) -> str:
        line, fact = self._line, self._fact
        if (agreeing := self._with_hours(line, fact)) is not None:
            is_said_by_peer = any(hours.agreeing(line, peer) == line.text for peer in peers)
            return line.text if is_said_by_peer and not fact.whole.says_closed else agreeing
        if (rest := without_denied(line, fact)) != line.text:
            return rest
        if pairs := list(self._values()):
            changes = [
                (ours, theirs[0])
                for ours, theirs in pairs
                if not self._is_said_by(
                    peers if self._names_column(ours, theirs[0]) else [*peers, *others], ours
                )
            ]
            return with_changes(line, fact, changes)
        if (part := self._denied()) and len(fact.statements) == 1 and len(fact.text) <= _MAX_QUOTED_LENGTH:
            return replaced(line.text, [(part.start, part.end, fact.written(fact.statements[0]))])
        return line.text

    def fact_with_new_values(self) -> str | None:
        line, fact = self._line, self._fact
        if (words := self._with_hours(fact, line)) is None:
            changes = [(was, ours) for ours, theirs in self._values() for was in theirs]
            words = with_changes(fact, line, changes)
        return words if words not in ("", fact.text) else None

    def statement(self) -> str | None:
        """The line's statement that says the opposite of the fact."""
        part = self._denied() or next((p for p in self._line.statements if self._is_disputed(p)), None)
        return self._standing_alone(part) if part else None

    def _with_hours(self, text: Reading, other: Reading) -> str | None:
        # "Kitchen" above "Mon-Fri 12 to 2".
        heading = self._heading.whole
        is_for_a_part = not heading.says_open and hours.particular(heading.words, self._heading.language)
        return None if is_for_a_part else hours.agreeing(text, other)

    def _values(self) -> Iterator[tuple[Value, list[Value]]]:
        """Each value of the line for which the fact has one other, with every place where the fact has it."""
        for part in self._disputed:
            subject = self._subject(part)
            for kind in dict.fromkeys(value.kind for value in part.values):
                cells = [
                    cell
                    for cell in self._fact.statements
                    if cell.of_kind(kind) and self._is_named(cell, subject)
                ]
                fits = [(len(cell.words_shared_with(part)), len(cell.words & subject)) for cell in cells]
                best = [cell for cell, fit in zip(cells, fits, strict=True) if fit == max(fits)]
                ours = part.of_kind(kind)
                if not best or any(len(cell.of_kind(kind)) != len(ours) for cell in best):
                    continue
                for place, value in enumerate(ours):
                    # A line that names no column is right if any has its value, and else means the first.
                    theirs = [cell.of_kind(kind)[place] for cell in best]
                    if not any(cell.holds(value) for cell in best):
                        yield value, list(filter(theirs[0].same_as, theirs))

    def _denied(self) -> Part | None:
        denies = self._fact.whole.denies
        return next((part for part in self._disputed if part.denies != denies or not part.values), None)

    @cached_property
    def _disputed(self) -> list[Part]:
        return list(filter(self._is_disputed, self._line.statements))

    def _is_disputed(self, part: Part) -> bool:
        """A statement is judged with what names its subject, and without the line's other items."""
        subject = self._subject(part)
        is_named = any(self._is_named(cell, subject) for cell in self._fact.statements)
        return is_named and _contradicts(self._standing_alone(part), self._fact.text, self._language)

    def _is_named(self, cell: Part, subject: frozenset[str]) -> bool:
        return bool(subject & self._fact.naming(cell))

    def _names_column(self, ours: Value, theirs: Value) -> bool:
        """Whether the line says which of the fact's values it means, or there is no other to mean.

        A last cell with a label, as in "Tint. Short: £35", may be all that is left of a longer row.
        """
        fact, cell = self._fact, self._fact.holding(theirs)
        is_only_one = not cell.words and all(map(theirs.same_as, fact.whole.of_kind(theirs.kind)))
        return is_only_one or not fact.is_row or bool(cell.words_shared_with(self._line.holding(ours)))

    def _is_said_by(self, peers: Sequence[Reading], value: Value) -> bool:
        subject = self._subject(self._line.holding(value))
        return any(peer.whole.holds(value) and subject & peer.naming(peer.holding(value)) for peer in peers)

    def _subject(self, part: Part) -> frozenset[str]:
        return self._line.subject(part, beside=self._fact) | self._heading.whole.words

    def _standing_alone(self, part: Part) -> str:
        line = self._line
        borrowed = line.subject(part, beside=self._fact) - part.words - self._fact.labels
        name = " ".join(line.text[start:end] for word, start, end in line.name.stems if word in borrowed)
        heading = self._heading.text.strip("#: ")
        lead_in = line.written(line.lead_in).lstrip("-*• ")
        return " ".join(filter(None, [heading and f"{heading}:", lead_in.strip(), name, line.written(part)]))


def _contradicts(statement: str, fact: str, language: str | None) -> bool:
    mark = hash((statement, fact, language))
    if (verdict := _verdicts.get(mark)) is None:
        if len(_verdicts) >= _MAX_VERDICTS:
            _verdicts.clear()
        verdict = _verdicts[mark] = contradicts(statement, fact, language)
    return verdict
