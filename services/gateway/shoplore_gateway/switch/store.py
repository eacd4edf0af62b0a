"""The switch on a workspace's row, and the deliveries still owed."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal
from uuid import UUID

from shoplore_common.contracts.base import ServiceName
from shoplore_common.database import Connection
from shoplore_common.errors import Refusal

_DELIVERY = "workspace_id, service, news, generation"
_NEXT_TRY = "now() + interval '2 seconds'"


@dataclass(frozen=True)
class Switch:
    facts_on: bool
    turned_on_at: datetime | None
    turned_on_by: UUID | None
    consent_version: int | None
    deleting: bool


@dataclass(frozen=True)
class Delivery:
    workspace: UUID
    service: ServiceName
    news: Literal["on", "off", "deleted"]
    generation: int = 0


async def read(connection: Connection, workspace: UUID) -> Switch:
    row = await connection.fetchrow(
        """
        SELECT facts_on, turned_on_at, turned_on_by, consent_version,
               EXISTS (SELECT FROM deliveries WHERE workspace_id = $1 AND news = 'off')
        FROM workspaces WHERE id = $1
        """,
        workspace,
    )
    if row is None:
        raise Refusal.not_found("workspace")
    return Switch(*row)


async def flip(connection: Connection, workspace: UUID, by: UUID | None, consent_version: int | None) -> int:
    """On with a consent, off without one. Gives the new generation."""
    generation: int = await connection.fetchval(
        """
        UPDATE workspaces SET
            generation = generation + 1, facts_on = $3::integer IS NOT NULL, consent_version = $3,
            turned_on_by = $2, turned_on_at = CASE WHEN $3 IS NOT NULL THEN now() END
        WHERE id = $1 RETURNING generation
        """,
        *(workspace, by, consent_version),
    )
    return generation


async def owe(connection: Connection, delivery: Delivery) -> None:
    """Newer news for a service replaces older: a generation wipes whatever came before it."""
    await connection.execute(
        f"""
        INSERT INTO deliveries VALUES ($1, $2, $3, $4, {_NEXT_TRY})
        ON CONFLICT (workspace_id, service) DO UPDATE SET news = $3, generation = $4, due_at = excluded.due_at
        """,
        *(delivery.workspace, delivery.service, delivery.news, delivery.generation),
    )


async def owe_every_generation(connection: Connection) -> None:
    await connection.execute(
        """
        INSERT INTO deliveries
        SELECT id, 'fact-memory', CASE WHEN facts_on THEN 'on' ELSE 'off' END, generation, now()
        FROM workspaces WHERE generation > 0 ON CONFLICT DO NOTHING
        """
    )


async def claim_due(connection: Connection, most: int, *, deletions_only: bool) -> list[Delivery]:
    rows = await connection.fetch(
        f"""
        UPDATE deliveries SET due_at = {_NEXT_TRY}
        WHERE (workspace_id, service) IN (
            SELECT workspace_id, service FROM deliveries WHERE due_at <= now() AND NOT ($2 AND news = 'on')
            ORDER BY due_at LIMIT $1 FOR UPDATE SKIP LOCKED
        )
        RETURNING {_DELIVERY}
        """,
        most,
        deletions_only,
    )
    return [Delivery(*row) for row in rows]


async def settle(connection: Connection, delivery: Delivery) -> None:
    await connection.execute(
        f"DELETE FROM deliveries WHERE ({_DELIVERY}) = ($1, $2, $3, $4)",
        *(delivery.workspace, delivery.service, delivery.news, delivery.generation),
    )


async def count_deletions(connection: Connection) -> int:
    return int(await connection.fetchval("SELECT count(*) FROM deliveries WHERE news <> 'on'"))
