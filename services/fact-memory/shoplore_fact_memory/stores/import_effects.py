"""What each approval did to each fact, so that it can be undone."""

from collections.abc import Sequence
from dataclasses import fields
from uuid import UUID

from pydantic import TypeAdapter

from shoplore_common.database import LONG_TIMEOUT
from shoplore_fact_memory.domain.imports import Effect
from shoplore_fact_memory.stores.transaction import WriteTransaction

_COLUMNS = ", ".join(field.name for field in fields(Effect))
_EFFECT = TypeAdapter(Effect)
_BATCH = 1000


async def insert(tx: WriteTransaction, import_id: UUID, effects: Sequence[Effect]) -> None:
    for start in range(0, len(effects), _BATCH):
        dumped = (_EFFECT.dump_python(each, mode="json") for each in effects[start : start + _BATCH])
        await tx.insert("import_effects", [{"import_id": import_id} | each for each in dumped])


async def take(tx: WriteTransaction, import_id: UUID) -> list[Effect]:
    """Deletes an approval's effects, and returns them."""
    records = await tx.fetch(
        f"DELETE FROM import_effects WHERE workspace_id = $1 AND import_id = $2 RETURNING {_COLUMNS}",
        import_id,
        timeout=LONG_TIMEOUT,
    )
    return [_EFFECT.validate_python(dict(record)) for record in records]


async def delete_for_fact(tx: WriteTransaction, number: int) -> None:
    await tx.execute("DELETE FROM import_effects WHERE workspace_id = $1 AND number = $2", number)
