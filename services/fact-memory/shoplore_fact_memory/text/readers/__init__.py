"""Turns an import file's bytes into facts. The format is told from the content; nothing touches the disk."""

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
