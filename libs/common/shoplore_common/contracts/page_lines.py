"""The Business page as lines, which is how it is kept in step with the facts."""

from collections.abc import Collection, Iterator
from datetime import datetime

from pydantic import Field

from shoplore_common.contracts.base import Call, Done, Nothing, Reply, Request
from shoplore_common.contracts.business import Section, Sections, Written

# A goal or a tone of voice states nothing that a fact could make out of date.
FOLLOWED_SECTIONS: tuple[Section, ...] = ("what", "audience", "offer", "place", "policies", "notes")
# The texts that a business's documents usually have something for.
DRAFTED_PATHS = ("what", "offer", "place.hours", "policies")

# A longer line is a statement of its own, and no heading.
_MAX_HEADING_WORDS = 5


class Line(Request, frozen=True):
    section: Section
    heading: str
    """The nearest line above that names a group, such as "Cats". It may be empty."""
    text: str


class LineChange(Reply):
    section: Section
    heading: str
    """The line above that names its group, such as "Cats". It may be empty."""
    old: str
    new: str
    """Empty if the line is to go."""


class Page(Request):
    lines: list[Line]
    """Those of the newest version."""
    superseded: list[Line] = Field(default_factory=list)
    """Those that only the confirmed version still has, which customers read."""
    written_at: datetime | None = None

    @property
    def all_lines(self) -> list[Line]:
        return [*self.lines, *self.superseded]


class Outdated(Reply):
    changes: list[LineChange]
    """For the lines that a newer fact disagrees with."""
    ahead_of_facts: list[Line]
    """The lines that disagree with an older fact."""
    is_checked: bool
    """False if the page or the facts have changed since they were last compared."""


class Rewrite(Request):
    changes: list[LineChange]


class Draft(Reply):
    sections: Sections
    """Text for each section that the website states, or each empty one that the documents do."""
    for_customers: bool
    """True if customers may know all of it already. Otherwise it comes from the team's documents."""
    name: str | None = None
    """What the website calls the business, if it is clear."""
    language: str | None = None
    """The language that the website declares, if Shoplore searches it and it is not English."""
    note: str


def lines_of(sections: Sections) -> list[Line]:
    return [
        Line(section=section, heading=heading, text=line.strip())
        for section, content in sections.items()
        if section in FOLLOWED_SECTIONS
        for text in ([content] if isinstance(content, str) else content.values())
        for heading, line in _with_headings(text)
        if line.strip()
    ]


def rewritten(section: str, text: str, changes: Collection[LineChange]) -> str:
    """One text of the page, with those changes made whose lines it has."""
    new_lines = {(each.heading, each.old): each.new for each in changes if each.section == section}
    kept = []
    for heading, line in _with_headings(text):
        new = new_lines.get((heading, line.strip()))
        if new != "":
            kept.append(line if new is None else line.replace(line.strip(), new))
    return "\n".join(kept).strip()


def _with_headings(text: str) -> Iterator[tuple[str, str]]:
    heading, starts_block, has_lines = "", True, False
    for line in text.split("\n"):
        words = line.strip()
        is_short = len(words.split()) <= _MAX_HEADING_WORDS and not any(map(str.isdigit, words))
        is_marked = words.endswith(":") or words.startswith("#") or words.isupper()
        if words and is_short and (is_marked or (starts_block and not words.endswith("."))):
            yield "", line
            heading, has_lines = words, False
        else:
            yield heading, line
            # A group ends at the first empty line after its own lines.
            heading = "" if has_lines and not words else heading
            has_lines |= bool(words)
        starts_block = not words


FOLLOW = Call("fact-memory", "/page/follow", Page, Done, timeout=30)
OUTDATED = Call("fact-memory", "/page/outdated", Page, Outdated, timeout=5)
DRAFT = Call("fact-memory", "/page/draft", Nothing, Draft, timeout=30)
REWRITE = Call("business-memory", "/business/rewrite-lines", Rewrite, Written)
