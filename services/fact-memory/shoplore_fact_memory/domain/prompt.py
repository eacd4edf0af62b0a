"""Fitting facts into a prompt's budget of bytes. Each is one whole line, or is left out."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from operator import attrgetter
from uuid import UUID

from shoplore_common.text import quoted
from shoplore_fact_memory.domain.reading import Entry, as_markdown

_OTHER_FACTS = "# Facts"
_NOT_WHOLE = "# Documents that are not given whole. Read one with read_document, before you list or rule out"


@dataclass(frozen=True, slots=True)
class DocumentLabel:
    name: str
    updated: date


Labels = Mapping[UUID, DocumentLabel]


def write(entries: Iterable[Entry], labels: Labels, in_part: Collection[UUID] = ()) -> str:
    """Each document's rows in their own order, and then the other facts in the order given."""
    groups: dict[UUID | None, list[Entry]] = {}
    for entry in entries:
        groups.setdefault(entry.document_id, []).append(entry)
    others = groups.pop(None, [])
    ordered = [entry for rows in groups.values() for entry in sorted(rows, key=attrgetter("order"))]
    return as_markdown(
        replace(entry, headings=_headings(entry, labels, in_part)) for entry in (*ordered, *others)
    )


def fit(ranked: Iterable[Sequence[Entry]], labels: Labels, room: int) -> list[Entry]:
    """Takes the facts best first, passing over one that is too long for what is left.

    A group is a fact and its notes. They are parted only if the notes would take half of all the room.
    """
    chosen: dict[Entry, None] = {}
    opened: set[tuple[str, ...]] = set()
    left = room
    for fact, *notes in ranked:
        affordable = notes if size(note.line for note in notes) <= room // 2 else []
        new = [entry for entry in dict.fromkeys([*affordable, fact]) if entry not in chosen]
        paths = {_headings(entry, labels, labels) for entry in new}
        unopened = {path[:end] for path in paths for end in range(1, len(path) + 1)} - opened
        cost = size([entry.line for entry in new] + [path[-1] for path in unopened])
        if cost <= left:
            chosen |= dict.fromkeys(new)
            opened |= unopened
            left -= cost
    fitting = list(chosen)
    # A heading is written again where a section goes on after one within it.
    while fitting and size([write(fitting, labels, labels)]) > room:
        fitting.pop()
    return fitting


def missing(documents: Iterable[UUID], labels: Labels, room: int) -> list[str]:
    """The lines that name documents of which a part is left out, as many as fit."""
    lines = [_NOT_WHOLE]
    for id_ in documents:
        line = f"- {quoted(labels[id_].name)} (documentId {id_})"
        if size([*lines, line]) > room:
            break
        lines.append(line)
    return lines if len(lines) > 1 else []


def size(lines: Iterable[str]) -> int:
    return sum(len(line.encode()) + 1 for line in lines)


def _headings(entry: Entry, labels: Labels, in_part: Collection[UUID]) -> tuple[str, ...]:
    if entry.document_id is None:
        return (_OTHER_FACTS,)
    label = labels[entry.document_id]
    extent = "part of a document" if entry.document_id in in_part else "whole document"
    return (f"# {quoted(label.name)} ({extent}, {label.updated})", *entry.headings)
