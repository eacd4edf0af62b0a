"""Which document a file belongs to, going by its content as well as its name."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from uuid import UUID

from shoplore_common.contracts.imports import DocumentMatch
from shoplore_fact_memory.domain.document import Document
from shoplore_fact_memory.domain.imports import Sending
from shoplore_fact_memory.domain.rows import RedactedRow
from shoplore_fact_memory.text.lexical import PLAIN_PLACEHOLDER, month_named
from shoplore_fact_memory.text.outline import normalized

# What tells one edition's name from the next: "2027", "01.02.27", "v2", "(2)", "week 3", "final".
_EDITION_MARK = re.compile(
    r"\(\d+\)|\b(?:(?:v|q|version|rev|week) ?\d+|\d+(?:[ ./]\d+)+|\d{2,}|new|final|updated|latest|copy)\b"
)
_BEFORE_YEAR = re.compile(r"(?<=[^\W\d]{3})(?=\d\d)")  # "Oct26"
_NUMBER = re.compile(r"\d[\d.,:]*")
# A file with another name is a document's next edition if each has this share of the other's items.
_SHARE_FOR_ANOTHER_NAME = 2 / 3


@dataclass(frozen=True)
class _Overlap:
    # How many of the file's rows the document has word for word (`equal`), and how many of its items it has,
    # whatever their values (`shared`).
    equal: int
    shared: int
    document_rows: int


def find(
    sending: Sending,
    rows: Sequence[RedactedRow],
    documents: Sequence[Document],
    stored: Iterable[tuple[UUID, str, str]],
    *,
    by_content: bool,
) -> DocumentMatch | None:
    """Returns the document that the file resembles most. `stored` has each stored row's document, words and
    item.

    The match is `taken`, which makes the file that document's next edition, if it has the same name or, with
    `by_content`, continues it. Otherwise it is only suggested, as it always is if the sender chose another
    visibility than the document's.
    """
    # A name with a placeholder never matches, so "Ann's prices" can be recognised only by its rows.
    by_content = by_content or bool(PLAIN_PLACEHOLDER.search(sending.name))
    overlaps = _overlaps(rows, stored)
    nothing = _Overlap(0, 0, 0)
    matches = []
    for document in documents:
        overlap = overlaps.get(document.id, nothing)
        is_named = is_same_name(sending.name, document.name)
        is_in_series = is_same_series(sending.name, document.name) and 3 * overlap.shared >= len(rows)
        if is_named or is_in_series or 2 * overlap.shared > len(rows):
            continues = is_named or (by_content and _continues(sending.name, len(rows), document, overlap))
            taken = continues and sending.visibility in (None, document.visibility)
            match = DocumentMatch(
                document_id=document.id,
                name=document.name,
                shared=overlap.shared,
                rows=len(rows),
                taken=taken,
            )
            matches.append(((taken, is_named, overlap.shared, overlap.equal, document.updated_at), match))
    return max(matches, key=lambda ranked: ranked[0])[1] if matches else None


def is_same_name(one: str, other: str) -> bool:
    """Whether two names are the same. Redacted ones never are: "[person]'s notes" may be Ann's or Bo's."""
    return bool(one) and not PLAIN_PLACEHOLDER.search(one) and normalized(one) == normalized(other)


def is_same_series(one: str, other: str) -> bool:
    """True for "Prices January" and "Prices February 2027"."""
    return is_same_name(_without_edition(one), _without_edition(other))


def unused_name(wanted: str, names: Iterable[str]) -> str:
    """Returns `wanted`, or "Prices (2)" and so on if that name is in use."""
    taken, name, copies = set(map(normalized, names)), wanted, 1
    while normalized(name) in taken:
        copies += 1
        name = f"{wanted} ({copies})"
    return name


def _continues(name: str, rows: int, document: Document, overlap: _Overlap) -> bool:
    if is_same_series(name, document.name):
        return True
    # "Cat prices" and "Dog prices" list the same items, so half of the values must be the same too.
    larger = max(rows, overlap.document_rows)
    return overlap.shared >= _SHARE_FOR_ANOTHER_NAME * larger and 2 * overlap.equal >= larger


def _without_edition(name: str) -> str:
    spaced = _BEFORE_YEAR.sub(" ", name.casefold())
    return " ".join(word for word in _EDITION_MARK.sub(" ", spaced).split() if not month_named(word))


def _overlaps(
    rows: Sequence[RedactedRow], stored: Iterable[tuple[UUID, str, str]]
) -> Mapping[UUID, _Overlap]:
    """Counts the rows that each document shares with the file. Headings are ignored: they often name the
    month.
    """
    words = {row.own_words for row in rows}
    subjects = Counter(_subject(row.own_words, row.key[row.bare_start :]) for row in rows)
    equal, shared, sizes = Counter[UUID](), Counter[UUID](), Counter[UUID]()
    # Each of the file's rows is counted once for a document, however often that has it.
    used = Counter[tuple[UUID, str]]()
    for document, own_words, item in stored:
        sizes[document] += 1
        said = _subject(own_words, item)
        if used[document, said] < subjects[said]:
            used[document, said] += 1
            shared[document] += 1
            equal[document] += own_words in words
    return {document: _Overlap(equal[document], shared[document], size) for document, size in sizes.items()}


def _subject(own_words: str, item: str) -> str:
    """A row's item or, for a sentence such as "Delivery is £5.", its words without their numbers."""
    return item or _NUMBER.sub("0", own_words)
