"""The interview and the brief, as last saved. They outlive a turn-off."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any
from uuid import UUID

from shoplore_common.contracts.sources import SourceKind
from shoplore_fact_memory.domain.sources import Answer, Brief, Interview, OwnersChanges, TypedSource
from shoplore_fact_memory.stores.transaction import Transaction, WriteTransaction
from shoplore_fact_memory.text.redaction import RedactedText


@dataclass(frozen=True)
class SavedSource:
    source: TypedSource
    # None while it is empty.
    author: UUID | None = None
    # Stored only while facts are off. Otherwise the facts themselves say it.
    changes: OwnersChanges = field(default_factory=OwnersChanges)


async def read(tx: Transaction, kind: SourceKind) -> SavedSource:
    rows = await tx.fetch("SELECT * FROM sources WHERE workspace_id = $1 AND kind = $2", kind)
    for row in rows:
        source = (
            interview_from(row["content"])
            if kind == "interview"
            else Brief(RedactedText.stored(row["content"]), row["visibility"])
        )
        return SavedSource(source, row["author"], OwnersChanges(row["overrides"], row["corrections"]))
    return SavedSource(Interview() if kind == "interview" else Brief())


async def save(tx: WriteTransaction, saved: SavedSource) -> None:
    source = saved.source
    content = source.text if isinstance(source, Brief) else [asdict(answer) for answer in source.answers]
    await tx.execute("DELETE FROM sources WHERE workspace_id = $1 AND kind = $2", source.kind)
    if content:
        row = {
            "kind": source.kind,
            "content": content,
            "visibility": source.visibility,
            "author": saved.author,
            "overrides": saved.changes.overrides,
            "corrections": saved.changes.corrections,
        }
        await tx.insert("sources", [row])


def interview_from(stored: Iterable[Mapping[str, Any]]) -> Interview:
    answers = (
        Answer(
            key=each["key"],
            question=RedactedText.stored(each["question"]),
            text=RedactedText.stored(each["text"]),
            visibility=each.get("visibility", "team"),
        )
        for each in stored
    )
    return Interview(tuple(answers))
