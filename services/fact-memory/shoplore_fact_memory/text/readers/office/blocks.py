"""What a document or a slide is made of, whichever program saved it."""

from dataclasses import dataclass, field

from shoplore_common.i18n import _
from shoplore_fact_memory.text.readers.styled import Run

CONTENTS = _("It is a table of contents.")
SPEAKER_NOTES = _("It is the speaker's notes, which the slide does not show.")


@dataclass(slots=True)
class Text:
    """A paragraph. A line break in it is "\\n"."""

    runs: list[Run]
    # A heading's level. A title has 0.
    heading: int | None = None
    # A list item's level, from 0.
    list_level: int | None = None
    # The number that the program puts before a list item, such as "3.".
    label: str = ""
    # In quarters of an inch.
    indent: int = 0


@dataclass(slots=True)
class Cell:
    blocks: list["Block"] = field(default_factory=list)
    columns: int = 1
    rows: int = 1
    is_header: bool = False


@dataclass(slots=True)
class Grid:
    """A table. A place that a cell above or to the left covers has no cell."""

    rows: list[list[Cell]]


@dataclass(slots=True)
class Omitted:
    """Something that is not read, such as a picture."""

    reason: str


Block = Text | Grid | Omitted
