"""The redacted rows of an import that waits for approval."""

from collections.abc import Collection, Sequence
from dataclasses import fields
from typing import Literal
from uuid import UUID

from pydantic import TypeAdapter

from shoplore_common.database import LONG_TIMEOUT
from shoplore_common.i18n import WITH_TEMPLATES
from shoplore_fact_memory.domain.fact import fingerprint
from shoplore_fact_memory.domain.imports import StagedRow
from shoplore_fact_memory.domain.rows import RedactedRow
from shoplore_fact_memory.stores.transaction import Transaction, WriteTransaction

Selection = Literal["all", "changes", "marked", "held_back"]

_CONDITIONS: dict[Selection, str] = {
    "all": "true",
    "changes": "change <> 'none'",
    "marked": "change IN ('new', 'changed') AND (sensitive <> '' OR row ? 'doubt')",
    "held_back": "change = 'none' AND owner_change IS NOT NULL",
}
_COLUMNS = [field.name for field in fields(StagedRow)]
_ROW = TypeAdapter(RedactedRow)
_BATCH = 1000


async def insert(tx: WriteTransaction, import_id: UUID, staged: Sequence[StagedRow]) -> None:
    for start in range(0, len(staged), _BATCH):
        records = [
            {column: getattr(each, column) for column in _COLUMNS}
            | {"import_id": import_id, "fingerprint": fingerprint(tx.workspace, each.row.text)}
            | {"row": _ROW.dump_python(each.row, mode="json", exclude_defaults=True, context=WITH_TEMPLATES)}
            for each in staged[start : start + _BATCH]
        ]
        await tx.insert("import_rows", records)


async def read(
    tx: Transaction, import_id: UUID, selection: Selection, *, after: int = -1, limit: int = _BATCH
) -> list[StagedRow]:
    records = await tx.fetch(
        f"""
        SELECT {", ".join(_COLUMNS)} FROM import_rows
        WHERE workspace_id = $1 AND import_id = $2 AND {_CONDITIONS[selection]} AND position > $3
        ORDER BY position LIMIT $4
        """,
        *(import_id, after, limit),
        timeout=LONG_TIMEOUT,
    )
    return [StagedRow(**{**record, "row": _ROW.validate_python(record["row"])}) for record in records]


async def read_all(tx: Transaction, import_id: UUID) -> list[StagedRow]:
    """A batch at a time, so that other requests are served in between."""
    staged: list[StagedRow] = []
    while batch := await read(tx, import_id, "all", after=staged[-1].position if staged else -1):
        staged += batch
    return staged


async def clear(tx: WriteTransaction, import_id: UUID) -> None:
    await tx.execute(
        "DELETE FROM import_rows WHERE workspace_id = $1 AND import_id = $2", import_id, timeout=LONG_TIMEOUT
    )


async def delete_erased(tx: WriteTransaction, number: int, fingerprints: Collection[UUID]) -> None:
    await tx.execute(
        "DELETE FROM import_rows WHERE workspace_id = $1 AND (number = $2 OR fingerprint = ANY ($3))",
        number,
        list(fingerprints),
    )
