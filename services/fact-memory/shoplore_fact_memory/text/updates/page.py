"""Rewrites a line of the Business page after a fact has changed or ended."""

from collections.abc import Iterator, Sequence

from shoplore_fact_memory.text.conflicts import contradicts
from shoplore_fact_memory.text.lexical import Kind, Value

from . import hours
from .rows import align, matched_changes, styled, with_changes
from .statements import Part, Reading, read, replaced, without

_Span = tuple[int, int]
# A fact that is longer than this is not written into a line in place of a statement.
_MAX_QUOTED_LENGTH = 200


def subjects(line: str, heading: str) -> list[str]:
    """What to search for, to find the facts that bear on a line."""
    reading = read(line, None)
    lead_in = f"{heading} {reading.written(reading.lead_in)}"
    return [line] + [
        f"{lead_in} {reading.written(piece)}"
        for piece in reading.pieces
        if len(reading.pieces) > 1 or heading
    ]


def under_heading(line: str, heading: str) -> str:
    return f"{heading.strip('#: ')}: {line.lstrip('-*• ')}" if heading else line


class PageReader:
    """Reads each text once. It holds the texts, so it must not outlive its request."""

    def __init__(self, language: str | None) -> None:
        self._language = language
        self._readings: dict[str, Reading] = {}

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
        was, now = self._read(former), self._read(current) if current else None
        if not (self._read(line).whole.words | self._read(heading).whole.words) & was.whole.words and not (
            was.whole.of_kind(Kind.TIME) or was.whole.says_closed
        ):
            return line
        later = [each for each in map(self._read, successors) if self._takes_over(was, each)]
        heirs = [now, *later] if now else later
        supporters = list(map(self._read, others))
        if hours.week_of(was):
            line = hours.following(self._read(line), was, [*heirs, *self._same_hours(was, supporters)])
        echo = _Echo(self._read(line), self._read(heading).whole.words, was, supporters)
        line = echo.with_new_values(heirs)
        return _Echo(self._read(line), echo.heading, was, supporters).without_what_is_gone(now, heirs)

    def agree(self, line: str, heading: str, fact: str, peers: Sequence[str]) -> str:
        """The line without what the fact contradicts. A value that one of `peers` has too stays."""
        ours, theirs = self._read(line), self._read(fact)
        if (
            heading
            and hours.subject_of(self._read(heading).whole, ours.language)
            and not self._read(heading).whole.says_open
        ):
            # "Kitchen" above "Mon-Fri 12 to 2".
            agreeing = None
        else:
            agreeing = hours.agreeing(ours, theirs)
        if agreeing is not None:
            is_said_by_peer = any(hours.agreeing(ours, self._read(peer)) == line for peer in peers)
            return line if is_said_by_peer and not theirs.whole.says_closed else agreeing
        named = self._read(heading).whole.words
        if not (ours.whole.words | named) & theirs.whole.words:
            return line
        if (
            theirs.whole.denies
            and (rest := _Echo(ours, named, theirs, []).without_what_is_gone(None, [])) != line
        ):
            return rest
        disputed = [part for part in ours.statements if self._is_disputed(ours, heading, part, fact)]
        changes = [(was, now) for was, now in matched_changes(ours, theirs) if ours.holding(was) in disputed]
        if changes:
            echo = _Echo(ours, named, theirs, list(map(self._read, peers)))
            return with_changes(
                ours, theirs, [each for each in changes if not echo.is_supported(each[0], tie=True)]
            )
        denied = [part for part in disputed if part.denies != theirs.whole.denies or not part.has_value]
        if denied and len(theirs.statements) == 1 and len(fact) <= _MAX_QUOTED_LENGTH:
            return replaced(line, [(denied[0].start, denied[0].end, theirs.written(theirs.statements[0]))])
        return line

    def _is_disputed(self, line: Reading, heading: str, part: Part, fact: str) -> bool:
        """A statement is judged with what names its subject, and without the line's other items."""
        named = line.written(line.name) + ". " if line.is_row and part is not line.name else ""
        words = line.written(line.lead_in) + named + line.written(part)
        texts = dict.fromkeys([under_heading(words, heading), *([line.text] if part.has_value else [])])
        return any(contradicts(text, fact, self._language) for text in texts)

    def _takes_over(self, former: Reading, later: Reading) -> bool:
        """Whether a fact that was added beside a change is its new value, and not about something else."""
        if hours.agreeing(former, later) is not None:
            return True
        subject = hours.subject_of(later.whole, later.language)
        is_within = bool(subject & former.name.words) and subject <= former.whole.words
        return not later.whole.denies and (is_within or contradicts(former.text, later.text, self._language))

    def _same_hours(self, former: Reading, supporters: Sequence[Reading]) -> list[Reading]:
        return [each for each in supporters if hours.agreeing(former, each) == former.text]

    def _read(self, text: str) -> Reading:
        if text not in self._readings:
            self._readings[text] = read(text, self._language)
        return self._readings[text]


class _Echo:
    """Finds where a line repeats a fact that is out of date."""

    def __init__(
        self, line: Reading, heading: frozenset[str], former: Reading, others: Sequence[Reading]
    ) -> None:
        self.line, self.heading, self.former, self.others = line, heading, former, others

    def with_new_values(self, heirs: Sequence[Reading]) -> str:
        edits: dict[Value, str] = {}
        for heir in heirs:
            for was, now in align(self.former, heir).changes:
                for value in self._repeats(was):
                    edits.setdefault(value, styled(value, self.line, now, heir))
        return replaced(self.line.text, [(value.start, value.end, words) for value, words in edits.items()])

    def without_what_is_gone(self, current: Reading | None, heirs: Sequence[Reading]) -> str:
        """`current` is what the fact says now, and `heirs` are all the facts that took something over."""
        line, former = self.line, self.former
        standing = [heir for heir in heirs if heir.whole.denies <= former.whole.denies]
        aligned = [align(former, heir) for heir in standing]
        taken_over = [
            value for each in aligned for value in (*each.repeated, *(was for was, _ in each.changes))
        ]
        gone = [
            value
            for value in former.whole.values
            if value.kind not in (Kind.WEEKDAY, Kind.FREQUENCY, Kind.ORDINAL)
            and value not in taken_over
            and not any(heir.whole.holds(value) for heir in standing)
        ]
        spans = {(part.start, part.end) for was in gone for part in map(line.holding, self._repeats(was))}
        # "Delivery is free" takes the place of "Delivery is £5".
        says_more = current in standing and current and current.whole.words - former.whole.words
        if current and spans and says_more and len(current.statements) == 1:
            start, end = min(spans)
            return replaced(line.text, [(start, end, current.written(current.statements[0]))])
        lost = former.whole.words.difference(*(heir.whole.words for heir in standing))
        if not standing and line.is_row and line.name.words <= lost and self._names_it(line.name):
            return ""
        mentions = self._mentions(lost, has_ended=not standing)
        spans |= {span for span in mentions if not any(start <= span[0] < end for start, end in spans)}
        return without(line, list(spans)) if spans else line.text

    def is_supported(self, value: Value, *, tie: bool = False) -> bool:
        """Whether another fact has this value for something that fits the line better."""
        subject = self.line.subject(self.line.holding(value)) | self.heading
        fit = len(subject & self.former.whole.words) - tie
        return any(each.whole.holds(value) and len(subject & each.whole.words) > fit for each in self.others)

    def _repeats(self, was: Value) -> Iterator[Value]:
        """The line's values that are this one of the former fact, and not the same amount by chance."""
        cell = self.former.holding(was)
        # A week's hours have been followed day by day.
        if hours.days_of(cell) and hours.week_of(self.former):
            return
        for value in filter(was.same_as, self.line.whole.values):
            part = self.line.holding(value)
            if self._is_about(part, cell, was.kind) and not self.is_supported(value):
                yield value

    def _is_about(self, part: Part, cell: Part, kind: Kind) -> bool:
        former, subject = self.former, self.line.subject(part) | self.heading
        if kind == Kind.TIME and not hours.subject_of(former.whole, former.language):
            return not hours.subject_of(part, self.line.language)
        # "Dog" is only a column of the booster's row, so "Dog grooming £64" is about something else.
        name = (
            former.name.words
            if former.is_row
            else former.subject(cell) - former.lead_in.words or former.whole.words
        )
        if not subject & name:
            return False
        # "Cat consult £52" repeats the cat's cell, even if the dog's had that price too.
        rivals = [each for each in former.statements if each.of_kind(kind)] or [cell]
        fits = {each: (len(each.words & part.words), len(each.words & subject)) for each in [cell, *rivals]}
        return fits[cell] == max(fits.values())

    def _mentions(self, lost: frozenset[str], *, has_ended: bool) -> Iterator[_Span]:
        """The items of a list, and the statements, that offer what the former fact was about."""
        line, former = self.line, self.former
        # The end of "Croissants are baked at 6am" is not the end of croissants.
        kinds = {value.kind for value in former.whole.values}
        if kinds and not former.is_row and not former.whole.denies and Kind.MONEY not in kinds:
            return
        for piece in line.pieces:
            statement = next(each for each in line.statements if each.start <= piece.start <= each.end)
            named = [(start, end) for word, start, end in piece.stems if word in lost]
            if not named or piece.denies or not self._names_it(piece, lost):
                continue
            is_alone = (piece.start, piece.end) == (statement.start, statement.end)
            is_all_lost = piece.words <= lost
            if (
                is_alone and has_ended and (is_all_lost or former.name.words <= piece.words or former.is_row)
            ) or (is_alone and is_all_lost and not piece.has_value):
                yield piece.start, piece.end
            elif not is_alone and piece.start == statement.start and piece.stems[-1][0] in lost:
                # "Our vets are Tom" keeps its first words for the rest of the list.
                yield self._start_of_run(piece, lost), piece.end
            elif not is_alone and is_all_lost:
                yield (
                    piece.start,
                    named[-1][1]
                    if piece.has_value and statement.has_value and len(piece.words) < len(statement.words)
                    else piece.end,
                )

    def _names_it(self, piece: Part, lost: frozenset[str] | None = None) -> bool:
        """Whether it has the most telling word of the fact's name, and no other fact accounts for it."""
        former = self.former
        lost = former.whole.words if lost is None else lost
        words = {
            word: former.text[start:end] for word, start, end in reversed(former.whole.stems) if word in lost
        }
        item = [word for word in words if word in former.name.words] or list(words)
        longest = max(item, key=lambda word: len(words[word]))
        proper = {
            word
            for word, start, _ in piece.stems
            if word in words
            and words[word][0].isupper()
            and self.line.text[start].isupper()
            and start > 0
            and not former.is_row
        }
        shared = piece.words & lost
        if not (longest in shared or proper):
            return False
        return not any(shared <= each.whole.words and not each.whole.denies for each in self.others)

    def _start_of_run(self, piece: Part, lost: frozenset[str]) -> int:
        start = piece.end
        for word, at, _ in reversed(piece.stems):
            if word not in lost:
                break
            start = at
        return start
