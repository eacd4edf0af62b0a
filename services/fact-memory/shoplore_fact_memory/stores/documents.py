"""Documents. Row-level security leaves out those that the caller may not see."""

from datetime import datetime
from uuid import UUID, uuid4

from shoplore_common.contracts.documents import MAX_DOCUMENTS
from shoplore_common.errors import Refusal
from shoplore_common.i18n import _
from shoplore_common.identity import Visibility
from shoplore_fact_memory.domain.document import Document
from shoplore_fact_memory.stores import lines
from shoplore_fact_memory.stores.facts import LIVE
from shoplore_fact_memory.stores.placed_facts import ROWS_WITH_FACTS
from shoplore_fact_memory.stores.transaction import Transaction, WriteTransaction
from shoplore_fact_memory.text.redaction import RedactedText

_SELECT = f"""
    SELECT id, name, visibility, created_at, updated_at, (
        SELECT count(*) FROM facts WHERE facts.workspace_id = $1 AND document_id = documents.id AND {LIVE}
    ) AS live_facts
    FROM documents WHERE workspace_id = $1
"""


async def get(tx: Transaction, id_: UUID) -> Document:
    for row in await tx.fetch(f"{_SELECT} AND id = $3", tx.today, id_):
        return Document(**row)
    raise Refusal.not_found("document", _("That document is no longer there."))


async def get_readable(tx: Transaction, id_: UUID) -> Document:
    for row in await tx.fetch(f"{_SELECT} AND id = $3 AND {_readable(tx)}", tx.today, id_):
        return Document(**row)
    raise Refusal.not_found("document", _("That document is no longer there."))


async def newest(tx: Transaction, before: tuple[datetime, UUID] | None, limit: int) -> list[Document]:
    rows = await tx.fetch(
        f"""
        {_SELECT} AND {_readable(tx)} AND ($3::timestamptz IS NULL OR (created_at, id) < ($3, $4))
        ORDER BY created_at DESC, id DESC LIMIT $5
        """,
        tx.today,
        *(before or (None, None)),
        limit,
    )
    return [Document(**row) for row in rows]


async def names(tx: Transaction) -> dict[UUID, str]:
    rows = await tx.fetch("SELECT id, name FROM documents WHERE workspace_id = $1")
    return {row["id"]: row["name"] for row in rows}


async def insert(
    tx: WriteTransaction, name: RedactedText, visibility: Visibility, id_: UUID | None = None
) -> Document:
    if await tx.fetchval("SELECT count(*) FROM documents WHERE workspace_id = $1") >= MAX_DOCUMENTS:
        raise Refusal("memory_full", _("A business holds %(limit)s documents at most.", limit=MAX_DOCUMENTS))
    id_ = id_ or uuid4()
    row = {"id": id_, "name": name, "visibility": visibility, "created_at": tx.now, "updated_at": tx.now}
    await tx.insert("documents", [row])
    return Document(
        id=id_, name=name, visibility=visibility, live_facts=0, created_at=tx.now, updated_at=tx.now
    )


async def update(tx: WriteTransaction, document: Document) -> None:
    await tx.execute(
        """
        UPDATE documents SET name = $3, visibility = $4, updated_at = $5 WHERE workspace_id = $1 AND id = $2
        """,
        *(document.id, document.name, document.visibility, tx.now),
    )


async def delete(tx: WriteTransaction, id_: UUID) -> None:
    await lines.save(tx, str(id_), {}, [])
    await tx.execute("DELETE FROM documents WHERE workspace_id = $1 AND id = $2", id_)


def _readable(tx: Transaction) -> str:
    """A document that holds nothing for a reader does not exist for them.

    But the team knows one that has no rows yet, or only rows that have ended, since it may send to it.
    """
    if tx.actor.is_owner_or_admin:
        return "true"
    its_rows = "p.workspace_id = $1 AND p.source = documents.id::text"
    visible = f"SELECT FROM {ROWS_WITH_FACTS} WHERE {its_rows}"
    if tx.actor.clearance == "public":
        return f"EXISTS ({visible} AND {LIVE})"
    return f"(EXISTS ({visible}) OR NOT EXISTS (SELECT FROM placed_facts p WHERE {its_rows}))"
