"""Where a line of the Business page repeats what a fact used to say."""

import re
from collections.abc import Collection, Iterator, Sequence
from difflib import SequenceMatcher

from shoplore_fact_memory.text.lexical import Kind, Value

from . import hours
from .mentions import Mentions
from .rows import align, styled
from .statements import Part, Reading, replaced, stem, without, without_item

# With fewer beside the word that changed, a statement is only on a related subject.
_MIN_WORDS_IN_COMMON = 2


class Echo:
    def __init__(
        self, line: Reading, heading: frozenset[str], former: Reading, others: Sequence[Reading]
    ) -> None:
        """`others` are facts that still hold. What one of them says is no echo of `former`."""
        self._line, self._heading, self._former, self._others = line, heading, former, others

    def with_new_values(self, heirs: Sequence[Reading]) -> str:
        """`heirs` are the facts that took something over from the former one, the likeliest first."""
        edits: dict[Value, str] = {}
        settled: list[Value] = []
        for heir in heirs:
            found = align(self._former, heir)
            for was, now in found.changes:
                for value in self._repeats(was) if was not in settled else ():
                    edits.setdefault(value, styled(value, self._line, now, heir))
            settled += found.repeated
        return replaced(self._line.text, [self._edit(value, words, edits) for value, words in edits.items()])

    def with_new_words(self, current: Reading) -> str:
        """After a correction of a word or two, such as a supplier's name, in a statement that has them."""
        old, new = (re.findall(r"\w+|\W+", each.text) for each in (self._former, current))
        edits = []
        for kind, start, end, first, last in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
            was, now = "".join(old[start:end]), "".join(new[first:last])
            stems = set(map(stem, was.split()))
            is_lost = bool(stems) and stems <= self._former.whole.words - current.whole.words
            if kind != "replace" or not is_lost or not set(map(stem, now.split())) <= current.whole.words:
                continue
            for part in self._line.statements:
                if len(part.words & current.whole.words) >= _MIN_WORDS_IN_COMMON:
                    found = re.compile(rf"\b{re.escape(was)}\b").finditer(
                        self._line.text, part.start, part.end
                    )
                    edits += [(*each.span(), now) for each in found]
        return replaced(self._line.text, edits)

    def without_what_is_gone(self, current: Reading | None, heirs: Sequence[Reading]) -> str:
        """`current` is what the fact says now."""
        line, former = self._line, self._former
        standing = [heir for heir in heirs if heir.whole.denies <= former.whole.denies]
        repeating = [line.holding(value) for was in self._gone(standing) for value in self._repeats(was)]
        spans = {(part.start, part.end) for part in repeating}
        # "Delivery is free" takes the place of "Delivery is £5".
        says_more = current is not None and current in standing and current.whole.words - former.whole.words
        if current and spans and says_more and len(current.statements) == 1:
            return replaced(line.text, [(*min(spans), current.written(current.statements[0]))])

        lost = former.whole.words.difference(*(heir.whole.words for heir in standing))
        mentions = Mentions(line, former, lost, self._others)
        if not standing and line.is_row and mentions.is_whole_row():
            return ""
        for span in mentions.spans(has_ended=not standing):
            if not any(start <= span[0] < end for start, end in spans):
                spans.add(span)
        return without(line, list(spans)) if spans else line.text

    def _edit(self, value: Value, words: str, changing: Collection[Value]) -> tuple[int, int, str]:
        """An item leaves a list that shares its value: "Buns and rolls £2" becomes "Buns £2, rolls £3"."""
        line, part = self._line, self._line.holding(value)
        *items, last = [each for each in line.pieces if part.start <= each.start < part.end] or [part]
        name_end = max((end for _, _, end in last.stems if end <= value.start), default=None)
        ours = [each for each in (*items, last) if each.words & self._former.name.words]
        theirs = [each for each in (*items, last) if each not in ours]
        is_shared = any(
            other.whole.holds(value) and other.name.words and other.name.words <= each.words
            for each in theirs
            for other in self._others
        )
        is_only_change = sum(each in changing for each in part.values) == 1
        if not (is_shared and is_only_change and name_end and len(ours) == 1 and value in last.values):
            return value.start, value.end, words

        start, end = ours[0].start, name_end if ours[0] is last else ours[0].end
        own = (
            line.text[start:end] + line.text[name_end : value.start] + words + line.text[value.end : part.end]
        )
        rest = without_item(line.written(part), start - part.start, end - part.start, line.language)
        return part.start, part.end, f"{own}, {rest}" if start == part.start else f"{rest}, {own}"

    def _gone(self, heirs: Sequence[Reading]) -> list[Value]:
        """The former values for which no heir has one."""
        aligned = [align(self._former, heir) for heir in heirs]
        taken_over = [value for each in aligned for value in (*each.repeated, *(v for v, _ in each.changes))]
        return [
            value
            for value in self._former.whole.values
            if value.kind not in (Kind.WEEKDAY, Kind.FREQUENCY, Kind.ORDINAL)
            and value not in taken_over
            and not any(heir.whole.holds(value) for heir in heirs)
        ]

    def _repeats(self, was: Value) -> Iterator[Value]:
        """The line's values that are this one of the former fact, and not the same amount by chance."""
        cell = self._former.holding(was)
        # A week's hours are followed day by day.
        if hours.days_of(cell) and hours.week_of(self._former):
            return
        for value in filter(was.same_as, self._line.whole.values):
            part = self._line.holding(value)
            if self._is_about(part, cell, was) and not self._is_better_explained(part, value):
                yield value

    def _is_about(self, part: Part, cell: Part, was: Value) -> bool:
        former, subject = self._former, self._subject(part)
        if was.kind == Kind.TIME and not hours.subject_of(former.whole, former.language):
            return not hours.subject_of(part, self._line.language)
        if not subject & former.naming(cell):
            return False
        # "Cat consult £52" repeats the cat's cell, even if the dog's had that price too.
        rivals = [cell, *(each for each in former.statements if each.holds(was))]
        fits = [(len(each.words_shared_with(part)), len(each.words & subject)) for each in rivals]
        return fits[0] == max(fits)

    def _is_better_explained(self, part: Part, value: Value) -> bool:
        subject = self._subject(part)
        fit = len(subject & self._former.whole.words)
        return any(each.whole.holds(value) and len(subject & each.whole.words) > fit for each in self._others)

    def _subject(self, part: Part) -> frozenset[str]:
        return self._line.subject(part, beside=self._former) | self._heading
