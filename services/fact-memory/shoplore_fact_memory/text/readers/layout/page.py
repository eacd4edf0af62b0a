"""What is drawn on a page. Positions are in points, from the top left corner."""

from collections.abc import Iterable
from dataclasses import dataclass, field


@dataclass(slots=True)
class Fragment:
    """A word, or words on one line with no wide gap between them."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    bold: bool = False
    italic: bool = False
    # Its first word is bold, as the name is in "Granola: house made, with yoghurt".
    opens_bold: bool = False
    # Our sentence on why the owner should check it.
    doubt: str = ""

    def overlap(self, left: float, right: float) -> float:
        """Returns the width that it shares with a span. It is negative if they are apart."""
        return min(self.right, right) - max(self.left, left)


@dataclass(slots=True)
class Line:
    """The fragments that share a baseline, from left to right."""

    fragments: list[Fragment]

    @property
    def text(self) -> str:
        return "\t".join(fragment.text for fragment in self.fragments)

    @property
    def left(self) -> float:
        return self.fragments[0].left

    @property
    def right(self) -> float:
        return self.fragments[-1].right

    @property
    def baseline(self) -> float:
        return self.fragments[0].baseline

    @property
    def size(self) -> float:
        return self.fragments[0].size

    @property
    def bold(self) -> bool:
        return all(fragment.bold for fragment in self.fragments)

    @property
    def doubt(self) -> str:
        return max(fragment.doubt for fragment in self.fragments)


@dataclass(frozen=True, slots=True)
class Rule:
    """A straight line or a box's edge. It runs from `start` to `end`, at `position` on the other axis."""

    position: float
    start: float
    end: float


@dataclass(slots=True)
class Page:
    number: int
    width: float
    height: float
    lines: list[Line] = field(default_factory=list)
    # Horizontal rules, and vertical ones.
    rules: list[Rule] = field(default_factory=list)
    uprights: list[Rule] = field(default_factory=list)
    # Text that stands outside the page's columns: sideways or slanting words, and comments.
    asides: list[Fragment] = field(default_factory=list)
    # Sentences that tell the owner what on this page was not read.
    left_out: list[str] = field(default_factory=list)
    # It was read from a picture, so its positions and styles are estimates.
    is_picture: bool = False

    def leave_out(self, reason: str) -> None:
        if reason not in self.left_out:
            self.left_out.append(reason)


def fragments_of(lines: Iterable[Line]) -> list[Fragment]:
    return [fragment for line in lines for fragment in line.fragments]
