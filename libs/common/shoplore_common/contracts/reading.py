"""Reading documents whole: their sections and their text."""

from uuid import UUID

from pydantic import Field

from shoplore_common.contracts.base import ById, Call, Id, Reply, Request
from shoplore_common.identity import Visibility


class DocumentSection(Reply):
    id: UUID
    title: str
    """Empty for the rows that stand under no heading."""
    depth: int
    """0 for an outermost section."""
    visibility: Visibility
    facts: int
    """How many live facts the caller may see in it and in the sections within it."""


class DocumentSections(Reply):
    sections: list[DocumentSection]
    """In the document's order. One that holds nothing for this caller is left out."""
    note: str


class ReadText(ById):
    section: Id | None = None
    """The id of a section, to read only that and the sections within it."""
    cursor: str | None = Field(None, max_length=200)
    """The `nextCursor` of the page before."""


class ReadContents(Request):
    cursor: str | None = Field(None, max_length=200)


class TextPage(Reply):
    text: str
    """Markdown, with stored text in quotes: a heading for each section and an item for each fact."""
    next_cursor: str | None
    note: str


SECTIONS = Call("fact-memory", "/documents/sections", ById, DocumentSections)
TEXT = Call("fact-memory", "/documents/text", ReadText, TextPage)
CONTENTS = Call("fact-memory", "/documents/contents", ReadContents, TextPage)
