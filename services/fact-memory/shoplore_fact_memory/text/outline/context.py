"""The headings above a fact, and the prefix that they give it."""

from dataclasses import dataclass, replace

from .nodes import Piece
from .shapes import MONEY

MAX_LABEL = 200
_MAX_PREFIX = 260
# Markdown has five levels of heading below a title. Deeper labels are joined to the fifth.
_MAX_DEPTH = 5
# The nearest two labels are always used, and more while the prefix stays this short. That is room for a
# row's sheet, title and categories, without which it could be taken for another list's.
_SHORT_PREFIX = 100
# Typed text keeps all of its headings, however long.
TYPED_PREFIX = 700


@dataclass(frozen=True, slots=True)
class Context:
    labels: tuple[str, ...] = ()
    # A question opens each fact of its answer, and counts as the fact's own words.
    question: str = ""
    # The labels below the question.
    inner: tuple[str, ...] = ()
    place: str = ""
    parents: tuple[int, ...] = ()
    prefix: str = ""
    bare_start: int = 0
    prefix_target: int = _SHORT_PREFIX
    # The labels, and the headings such as "FAQ" that open no fact.
    section: tuple[str, ...] = ()
    doubt: str = ""

    def under(self, label: str, number: int | None = None) -> "Context":
        label = shortened(label.rstrip(" :：."))
        parents = self.parents if number is None else (*self.parents, number)
        if not label or label.casefold() in map(str.casefold, (*self.labels[-1:], *self.inner[-1:])):
            return replace(self, parents=parents)
        if self.question:
            return replace(self, inner=(*self.inner, label), parents=parents)._with_prefix()
        if (
            len(self.section) >= _MAX_DEPTH
            and self.labels[-1:] == self.section[-1:]
            and self.prefix_target != TYPED_PREFIX
        ):
            outer = replace(self, labels=self.labels[:-1], section=self.section[:-1])
            return outer.under(f"{shortened(self.section[-1], MAX_LABEL // 2)}, {label}", number)
        return replace(self.in_section(label), labels=(*self.labels, label), parents=parents)._with_prefix()

    def labelled(self, label: str) -> "Context":
        """Opens the facts' own words with a label too slight for a section, such as a column's name."""
        if not label or self.question:
            return self.under(label)
        return replace(self, prefix=f"{self.prefix}{shortened(label)}: ")

    def in_section(self, title: str) -> "Context":
        """Enters a section without putting its title before the facts."""
        return self if self.question else replace(self, section=(*self.section, title))

    def doubting(self, doubt: str) -> "Context":
        return replace(self, doubt=doubt) if doubt else self

    def answering(self, question: str, number: int) -> "Context":
        parents = (*self.parents, number)
        outer = (shortened(self.question), *self.inner) if self.question else ()
        return replace(
            self,
            labels=self.labels + outer,
            section=self.section + outer,
            question=shortened(question, 250),
            inner=(),
            parents=parents,
        )._with_prefix()

    def at(self, place: str) -> "Context":
        return replace(self, place=shortened(place, 80))

    def piece(self, words: str, number: int, last: int = 0, name_end: int = 0) -> Piece:
        """Makes a fact of `words`, whose first `name_end` characters say what it is about."""
        text = self.prefix + words
        key_end = len(self.prefix) + name_end
        # The "$9" of the heading "Wraps: $9" may change in the next edition, so the key stops before it.
        if price := MONEY.search(text, self.bare_start if self.question else 0, len(self.prefix)):
            key_end = key_end if self.question or name_end else price.start()
        last = max(last, number)
        return Piece(
            text,
            key_end,
            self.bare_start,
            len(self.prefix),
            number,
            last,
            self.place,
            self.parents,
            section=self.section,
            doubt=self.doubt,
        )

    def _with_prefix(self) -> "Context":
        inner = self._nearest(self.inner, _MAX_PREFIX + 40 - len(self.question))
        opening = f"{self.question} {inner}" if self.question else ""
        outer = self._nearest(self.labels, _MAX_PREFIX - len(opening))
        return replace(self, prefix=outer + opening, bare_start=len(outer))

    def _nearest(self, labels: tuple[str, ...], room: int) -> str:
        if self.prefix_target == TYPED_PREFIX:
            room = TYPED_PREFIX
        short = min(room, self.prefix_target)
        kept: list[str] = []
        for label in reversed(labels):
            if sum(len(each) + 2 for each in (label, *kept)) > (room if len(kept) < 2 else short):
                break
            kept.insert(0, label)
        return ", ".join(kept) + ": " if kept else ""


def shortened(label: str, limit: int = MAX_LABEL) -> str:
    return label if len(label) <= limit else label[: limit - 1].rsplit(" ", 1)[0] + "…"
