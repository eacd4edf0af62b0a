"""Documents: named sources whose next edition replaces the last."""

import re
from datetime import datetime
from pathlib import PureWindowsPath
from typing import Annotated
from uuid import UUID

from shoplore_common.contracts.base import ById, Call, Done, Id, Reply, Request, Text
from shoplore_common.contracts.following import Following
from shoplore_common.contracts.paging import Page, Paged
from shoplore_common.identity import Visibility

MAX_DOCUMENTS = 500
_MAX_NAME_LENGTH = 100
# Not all that follows the last dot: half of an email address would get past redaction.
_EXTENSION = re.compile(r"(?<=.)\.(?!(?:com|org|net)$)\w{1,8}$")
_ENDS_IN_EMAIL = re.compile(r"\w@[\w-]+(?:\.com?)?\.[a-z]{2}$", re.IGNORECASE)
# What a browser or a file manager adds to the name of a second copy.
_COPY_SUFFIX = re.compile(r"( ?\(\d+\)|( -)? copy( \d+)?)+$", re.IGNORECASE)

DocumentName = Annotated[str, Text(_MAX_NAME_LENGTH)]


def name_for_file(filename: str) -> str:
    """Turns `bakery-prices (2).xlsx` into "Bakery prices", for the dashboard and the command alike."""
    name = PureWindowsPath(filename).name[:255]
    stem = name if _ENDS_IN_EMAIL.search(name) else _EXTENSION.sub("", name)
    words = re.sub(r"[\s_-]+", " ", _COPY_SUFFIX.sub("", stem)).strip()
    return (words[:1].upper() + words[1:])[:_MAX_NAME_LENGTH].strip() or "Document"


class NewDocument(Request):
    name: DocumentName
    visibility: Visibility = "team"


class DocumentChange(ById):
    name: DocumentName | None = None
    visibility: Visibility | None = None


class Document(Reply):
    id: UUID
    name: str
    visibility: Visibility
    facts: int
    """How many live facts it has made."""
    created_at: datetime
    updated_at: datetime
    following: Following | None = None
    """The web address that it follows, if any. For an owner or admin."""


class Documents(Page):
    documents: list[Document]
    note: str


class SectionChange(ById):
    section_id: Id
    visibility: Visibility | None
    """Null makes it follow its document again."""


class ChangedSection(Reply):
    id: UUID
    title: str
    depth: int
    visibility: Visibility


class PlannedOpening(ById):
    visibility: Visibility
    section_id: Id | None = None
    """Without it, the whole document is meant."""


class OpenedRow(Reply):
    text: str
    section: str
    sensitive: str
    """The word that suggests wages, costs or secrets, if there is one."""


class Opening(Reply):
    total: int
    """How many facts would become more widely known."""
    sensitive: int
    sections: list[str]
    """The titles of the sections that hold them."""
    rows: list[OpenedRow]
    """Up to 200 of them, the sensitive ones first."""
    note: str


CREATE = Call("fact-memory", "/documents/create", NewDocument, Document)
LIST = Call("fact-memory", "/documents/list", Paged, Documents)
GET = Call("fact-memory", "/documents/get", ById, Document)
UPDATE = Call("fact-memory", "/documents/update", DocumentChange, Document, timeout=120)
UPDATE_SECTION = Call("fact-memory", "/documents/update-section", SectionChange, ChangedSection, timeout=120)
PREVIEW_OPENING = Call("fact-memory", "/documents/opening", PlannedOpening, Opening, timeout=60)
DELETE = Call("fact-memory", "/documents/delete", ById, Done, timeout=120)
