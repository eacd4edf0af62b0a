"""Turns a file's bytes into rows that are not yet redacted. Nothing touches the disk.

The steps, in order:

1. `child` starts a process with tight limits, for any file but small plain text.
2. `formats` tells the format from the content, never the name, and calls its reader: `plain_text`,
   `delimited`, `ical`, `workbooks`, `office`, `web`, `site`, `pdf` or `pictures`. The last two share
   `layout`.
3. The reader returns a `Document`, which holds an outline of headings, paragraphs and tables.
4. `document` has `text.outline` split that into facts, and `screening` sets people's records aside.
5. `drafts` checks each fact's length, status and last day. The result is a `Contents`.

JSON lists of facts (`json_facts`, `mcp_graph`, `own_export`) need no splitting, and go straight to step 5.

Terms, besides those of `text.outline`:

- records: a list of people, such as customers, which is never imported.
- block: a table or run of lines that may be records. Only redaction, which comes later, can tell.
- skip: a part of the file that gives no fact, with the reason.
- "our words" are sentences in this code, and safe to store. "The file's words" must be redacted first.
"""

from datetime import date

from . import child, formats
from .contents import (
    Block,
    CellSpan,
    Contents,
    ExportedDocument,
    Format,
    InterviewAnswer,
    NotFacts,
    Notice,
    Row,
    Skip,
    Unreadable,
)
from .progress import Progress

__all__ = [
    "Block",
    "CellSpan",
    "Contents",
    "ExportedDocument",
    "Format",
    "InterviewAnswer",
    "NotFacts",
    "Notice",
    "Progress",
    "Row",
    "Skip",
    "Unreadable",
    "read",
]


def read(data: bytes | bytearray, *, today: date, progress: Progress | None = None) -> Contents:
    """Returns the file's facts that are live on `today`, and the rows that are not. Raises `Unreadable`.

    It blocks, so call it in a thread. `progress` is called on that thread, and may raise to stop it.
    """
    if formats.needs_child_process(data):
        return child.parse(data, today, progress)
    return formats.parse(bytes(data), today)
