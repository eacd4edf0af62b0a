"""A reader's row once it is redacted, and the line that ties it to its fact."""

import re
from dataclasses import dataclass, field, replace
from typing import Annotated, Self
from uuid import NAMESPACE_URL, UUID, uuid5

from pydantic import AfterValidator, GetPydanticSchema

from shoplore_common.contracts.imports import LineState
from shoplore_common.i18n import Phrase
from shoplore_common.identity import Visibility
from shoplore_fact_memory.domain.fact import origin_mark
from shoplore_fact_memory.text.readers import Row
from shoplore_fact_memory.text.redaction import RedactedText

# Redacted text that may be stored as JSON, and read back.
StoredText = Annotated[
    RedactedText,
    GetPydanticSchema(lambda _source, schema_of: schema_of(str)),
    AfterValidator(RedactedText.stored),
]
# The "Price: " of "Scone. Price: £2.80".
_COLUMN = re.compile(r"(?<=\. )[^.:]{1,80}: ")


@dataclass(frozen=True, slots=True)
class RedactedRow(Row):
    """The same row with each of the file's own words redacted, so that it may be stored."""

    text: StoredText = field(repr=False)
    visibility: Visibility | None = None
    # The fingerprints that its words would have had under older redaction. See `Draft.aliases`.
    aliases: tuple[UUID, ...] = ()
    doubt: Phrase = ""

    @property
    def key(self) -> str:
        """What it is about: its headings and item, or its question."""
        return self.text[: self.key_end]

    @property
    def headings(self) -> str:
        return self.text[: self.bare_start]

    @property
    def own_words(self) -> str:
        return self.text[self.bare_start :]

    @property
    def without_columns(self) -> str:
        """Its own words without the names of its columns: "Scone. £2.80" for "Scone. Price: £2.80"."""
        return _COLUMN.sub("", self.own_words)

    @property
    def place(self) -> str:
        return ", ".join(filter(None, (self.place_name, self.place_detail)))

    @property
    def origin_ids(self) -> tuple[UUID, UUID] | None:
        """For a row of an export: the business where its fact was first added, and its id there."""
        return (as_uuid(self.origin), as_uuid(self.id)) if self.origin and self.id else None

    @property
    def origin_mark(self) -> UUID | None:
        return origin_mark(*ids) if (ids := self.origin_ids) else None

    def in_section(self, path: tuple[str, ...]) -> Self:
        return self if path == self.section else replace(self, section=path)


@dataclass(frozen=True, slots=True)
class Line:
    """A stored row, as the last edition had it, and its fact. The fact's words differ if the owner corrected
    it.
    """

    row: RedactedRow
    # Its fact's number. None if it has no fact: it was unticked, or its fact was withdrawn and then did not
    # survive a turn-off or an export.
    number: int | None = None
    # True if this source made the fact, and False if the row is linked to a fact that was already there. A
    # source changes and withdraws only the facts that it made.
    made: bool = False
    # Its section's visibility. For an absent row, the one that its fact had.
    visibility: Visibility = "team"
    state: LineState = "current"
    # Set by a migration: the row after this one was erased under an earlier release. The next edition uses it
    # to recognise that row, and clears it.
    precedes_erased: bool = False


def as_uuid(id_: str) -> UUID:
    """Returns an export's id as a UUID. An edited file may have any text there, so that is hashed, not
    stored.
    """
    try:
        return UUID(id_)
    except ValueError:
        return uuid5(NAMESPACE_URL, ascii(id_))
