"""The headings above a fact, and the prefix that they give it."""

from dataclasses import dataclass, replace

from .nodes import Piece
from .shapes import MONEY

# The most characters in one label, and in a fact's whole prefix.
MAX_LABEL = 200
_MAX_PREFIX = 260
# A stored document is read out as Markdown, which has five levels of heading below its title. A deeper label
# is therefore joined to the fifth, with a comma.
_MAX_DEPTH = 5
# The nearest two labels are used if they fit at all, and outer ones while the prefix stays this short. That
# is room for a row's sheet, title and categories, without which it could pass for another list's.
_SHORT_PREFIX = 100
# Typed text has far more room for its headings, so that none of the owner's words is lost.
TYPED_PREFIX = 700


@dataclass(frozen=True, slots=True)
class Context:
    """Where the splitter stands in the outline. Each step down returns a new context.

    Under the labels "Cats" and "Vaccines", each fact gets the prefix "Cats, Vaccines: ".
    """

    labels: tuple[str, ...] = ()
    # The question that is being answered. It ends the prefix, but counts as the fact's own words.
    question: str = ""
    # Labels inside the answer, which come after the question in the prefix.
    inner: tuple[str, ...] = ()
    # This and the next three are copied to each `Piece`, which explains them.
    place: str = ""
    parents: tuple[int, ...] = ()
    prefix: str = ""
    bare_start: int = 0
    prefix_target: int = _SHORT_PREFIX
    # The labels, and also headings such as "FAQ" that say too little to go in a prefix.
    section: tuple[str, ...] = ()
    doubt: str = ""

    def under(self, label: str, number: int | None = None) -> "Context":
        """Enters a section whose title goes in the prefix. A title that repeats the last one is skipped."""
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
        """Adds a label to the prefix without entering a section: the column name "Zone"
        gives "Zone: North".
        """
        if not label or self.question:
            return self.under(label)
        return replace(self, prefix=f"{self.prefix}{shortened(label)}: ")

    def in_section(self, title: str) -> "Context":
        """Enters a section without putting its title before the facts."""
        return self if self.question else replace(self, section=(*self.section, title))

    def doubting(self, doubt: str) -> "Context":
        return replace(self, doubt=doubt) if doubt else self

    def answering(self, question: str, number: int) -> "Context":
        """Enters a question's answer. A question that was already open becomes a label."""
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
        # Under the heading "Wraps: $9", the price may change in the next edition. So a fact with no name of
        # its own has a key that stops before the "$9".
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
        """Joins as many of the innermost labels as fit in `room` characters: "Cats, Vaccines: "."""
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
