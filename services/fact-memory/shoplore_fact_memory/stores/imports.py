"""Imports. Their waiting rows are in `import_rows`, and what an approval did is in `import_effects`."""

from dataclasses import fields
from datetime import datetime
from uuid import UUID

from shoplore_common.errors import Refusal
from shoplore_common.i18n import WITH_TEMPLATES
from shoplore_fact_memory.domain.imports import Extras, Import, Report
from shoplore_fact_memory.stores.transaction import Transaction, WriteTransaction

_IS_SUPERSEDED = """
    status = 'approved' AND EXISTS (
        SELECT FROM imports later
        WHERE later.workspace_id = $1 AND later.status = 'approved' AND later.changed_at > imports.changed_at
            AND (later.document_id = imports.document_id
                OR imports.report -> 'started' ? later.document_id::text)
    ) AS is_superseded
"""
_COLUMNS = ", ".join(_IS_SUPERSEDED if each.name == "is_superseded" else each.name for each in fields(Import))
_SELECT = f"SELECT {_COLUMNS} FROM imports WHERE workspace_id = $1"


async def start(tx: WriteTransaction, document: UUID | None) -> Import | None:
    """None if another is being read. A document's editions stay in order though the clock was put back."""
    found = await _fetch(
        tx,
        f"""
        INSERT INTO imports (workspace_id, report, document_id, adder_kind, adder_id, created_at)
        SELECT $1, '{{}}', $2, $3, $4, greatest(now(), max(created_at) + interval '1 millisecond')
        FROM imports WHERE workspace_id = $1 AND document_id = $2
        ON CONFLICT DO NOTHING RETURNING {_COLUMNS}
        """,
        document,
        tx.actor.kind,
        tx.actor.id,
    )
    return next(iter(found), None)


async def find(tx: Transaction, id_: UUID) -> Import | None:
    return next(iter(await _fetch(tx, f"{_SELECT} AND id = $2", id_)), None)


async def get(tx: Transaction, id_: UUID) -> Import:
    """A key sees only the imports that it sent."""
    import_ = await find(tx, id_)
    if import_ is None or not (tx.actor.is_owner_or_admin or import_.adder_id == tx.actor.id):
        raise Refusal.not_found("import")
    return import_


async def newest(
    tx: Transaction, document: UUID | None, before: tuple[datetime, UUID] | None, limit: int
) -> list[Import]:
    return await _fetch(
        tx,
        f"""
        {_SELECT} AND ($2::uuid IS NULL OR document_id = $2)
        AND ($3::timestamptz IS NULL OR (created_at, id) < ($3, $4))
        ORDER BY created_at DESC, id DESC LIMIT $5
        """,
        document,
        *(before or (None, None)),
        limit,
    )


async def open_editions(tx: Transaction, document: UUID) -> list[Import]:
    """Those that wait, or that their senders are told wait."""
    is_open = "(status IN ('reading', 'pending') OR senders_status = 'pending')"
    return await _fetch(tx, f"{_SELECT} AND document_id = $2 AND {is_open}", document)


async def is_abandoned_document(tx: Transaction, document: UUID) -> bool:
    """Whether sending a file started it, and nothing has come of that or of any later file."""
    statement = """
        SELECT bool_or(report -> 'started' ? $2::text) AND bool_and(status IN ('rejected', 'failed'))
        FROM imports WHERE workspace_id = $1 AND document_id = $2::text::uuid
    """
    return bool(await tx.fetchval(statement, str(document)))


async def abandoned(tx: Transaction, seconds: int) -> list[Import]:
    """Those whose process has sent no heartbeat for this long, or none since the clock was put back."""
    silent = "status = 'reading' AND abs(extract(epoch FROM now() - alive_at)) > $2"
    return await _fetch(tx, f"{_SELECT} AND {silent}", seconds)


async def count_waiting(tx: Transaction) -> int:
    """Leaves out the editions of documents that the caller may not see."""
    return int(
        await tx.fetchval(
            """
            SELECT count(*) FROM imports WHERE workspace_id = $1
            AND 'pending' = CASE WHEN $2 THEN status ELSE coalesce(senders_status, status) END
            AND (document_id IS NULL OR document_id IN (SELECT id FROM documents WHERE workspace_id = $1))
            """,
            tx.actor.clearance == "owners",
        )
    )


async def heartbeat(tx: Transaction, id_: UUID, progress: float) -> bool:
    """False once it is no longer being read: it was rejected, or deleted."""
    statement = """
        UPDATE imports SET alive_at = now(), report = report || jsonb_build_object('progress', $3::float)
        WHERE workspace_id = $1 AND id = $2 AND status = 'reading' RETURNING true
    """
    return bool(await tx.fetchval(statement, id_, progress))


async def save(tx: WriteTransaction, import_: Import) -> None:
    await tx.execute(
        """
        UPDATE imports
        SET status = $3, senders_status = $4, document_id = $5, sections = $6, keep = $7, report = $8,
            extras = $9, changed_at = coalesce(changed_at, CASE WHEN $10 THEN clock_timestamp() END)
        WHERE workspace_id = $1 AND id = $2
        """,
        *(import_.id, import_.status, import_.senders_status, import_.document_id),
        *(import_.sections, import_.keep, import_.report.model_dump(mode="json", context=WITH_TEMPLATES)),
        *(import_.extras.model_dump(mode="json", exclude_defaults=True), import_.report.undoable),
    )


async def delete(tx: WriteTransaction, id_: UUID) -> None:
    await tx.execute("DELETE FROM imports WHERE workspace_id = $1 AND id = $2", id_)


async def _fetch(tx: Transaction, statement: str, *arguments: object) -> list[Import]:
    return [
        Import(**{**row, "report": Report(**row["report"]), "extras": Extras(**row["extras"])})
        for row in await tx.fetch(statement, *arguments)
    ]
