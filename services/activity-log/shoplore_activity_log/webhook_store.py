"""Webhooks and their queue of deliveries, in PostgreSQL."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from uuid import UUID

from shoplore_activity_log import store
from shoplore_common.contracts.activity import Event
from shoplore_common.contracts.webhooks import (
    AttemptResult,
    ClaimedDelivery,
    CreateWebhook,
    OffReason,
    Webhook,
    WebhookDelivery,
)
from shoplore_common.database import Connection

_WEBHOOK = """
    id, url, actions, off_reason IS NULL AS enabled, off_reason, created_at,
    CASE WHEN made_by IS NOT NULL THEN jsonb_build_object('kind', 'user', 'id', made_by) END AS made_by,
    EXISTS (
        SELECT FROM webhook_deliveries WHERE webhook_id = webhooks.id AND due_at IS NOT NULL
          AND failure IS NOT NULL AND attempted_at > coalesce(delivered_at, '-infinity')
    ) AS failing
"""
# Webhooks that are on, free, and have a delivery due.
_READY = """
    SELECT w.id, w.workspace_id, w.free_at, next.event_id FROM webhooks w, LATERAL (
        SELECT event_id FROM webhook_deliveries WHERE webhook_id = w.id AND due_at <= now()
        ORDER BY due_at, created_at LIMIT 1
    ) AS next
    WHERE w.off_reason IS NULL AND w.free_at <= now()
"""


async def create(connection: Connection, request: CreateWebhook, event: Event) -> Webhook:
    """Saves the webhook that a `webhook.create` event tells of."""
    [row] = await connection.fetch(
        f"""
        INSERT INTO webhooks (workspace_id, id, url, actions, sealed_secret, created_at, made_by)
        VALUES ($1, $2, $3, $4, $5, $6, $7) RETURNING {_WEBHOOK}
        """,
        *(event.workspace, event.target_id, request.url, request.actions, request.sealed_secret),
        *(event.at, event.actor.id),
    )
    return Webhook(**row)


async def find(connection: Connection, workspace: UUID, id_: UUID) -> Webhook | None:
    query = f"SELECT {_WEBHOOK} FROM webhooks WHERE workspace_id = $1 AND id = $2"
    row = await connection.fetchrow(query, workspace, id_)
    return Webhook(**row) if row else None


async def list_all(connection: Connection, workspace: UUID) -> list[Webhook]:
    query = f"SELECT {_WEBHOOK} FROM webhooks WHERE workspace_id = $1 ORDER BY created_at DESC, id DESC"
    return [Webhook(**row) for row in await connection.fetch(query, workspace)]


async def save(connection: Connection, webhook: Webhook) -> None:
    await connection.execute(
        "UPDATE webhooks SET url = $2, actions = $3, off_reason = $4, made_by = $5 WHERE id = $1",
        *(
            webhook.id,
            webhook.url,
            webhook.actions,
            webhook.off_reason,
            webhook.made_by and webhook.made_by.id,
        ),
    )


async def switch_off(connection: Connection, id_: UUID, reason: OffReason) -> bool:
    """Returns False if it was off already."""
    query = "UPDATE webhooks SET off_reason = $2 WHERE id = $1 AND off_reason IS NULL RETURNING true"
    return bool(await connection.fetchval(query, id_, reason))


async def pause_made_by(connection: Connection, event: Event) -> list[UUID]:
    """Pauses the webhooks that the event's target made, except those that it names. Returns their ids."""
    rows = await connection.fetch(
        """
        UPDATE webhooks SET off_reason = coalesce(off_reason, 'paused'), made_by = NULL
        WHERE workspace_id = $1 AND made_by = $2 AND id <> ALL ($3) RETURNING id
        """,
        *(event.workspace, event.target_id, event.pause_webhooks_except),
    )
    return [row["id"] for row in rows]


async def pause_as_in(replaced: Connection, restored: Connection) -> None:
    """Pauses each webhook that the replaced database has paused, or has moved away from its old address."""
    rows = await replaced.fetch("SELECT id, url, off_reason, made_by FROM webhooks")
    await restored.executemany(
        """
        UPDATE webhooks SET off_reason = coalesce(off_reason, 'paused'), made_by = $4
        WHERE id = $1 AND (url <> $2 OR $3 = 'paused')
        """,
        [tuple(row) for row in rows],
    )


async def forget_secrets(connection: Connection, workspace: UUID, made_before: datetime) -> list[UUID]:
    """Switches webhooks off for good, since nothing can sign their calls. Returns their ids."""
    rows = await connection.fetch(
        """
        UPDATE webhooks SET off_reason = 'secret_lost', sealed_secret = ''
        WHERE workspace_id = $1 AND created_at < $2 AND sealed_secret <> '' RETURNING id
        """,
        *(workspace, made_before),
    )
    return [row["id"] for row in rows]


async def delete(connection: Connection, id_: UUID) -> None:
    await connection.execute("DELETE FROM webhooks WHERE id = $1", id_)


async def enqueue(connection: Connection, events: Sequence[Event]) -> bool:
    """Queues each saved event for the webhooks that want it. Returns whether any did."""
    queued = await connection.fetchval(
        """
        INSERT INTO webhook_deliveries (webhook_id, workspace_id, event_id, created_at)
        SELECT w.id, e.workspace_id, e.id, e.at
        FROM unnest($1::uuid[], $2::uuid[]) AS saved (workspace_id, id)
        JOIN webhooks w ON w.workspace_id = saved.workspace_id AND w.off_reason IS NULL
        JOIN events e ON (e.workspace_id, e.id) = (saved.workspace_id, saved.id) AND e.at > w.created_at
        WHERE CASE WHEN e.action = 'webhook.test' THEN e.target_id = w.id
                   ELSE w.actions IS NULL OR w.actions && ARRAY[e.action, split_part(e.action, '.', 1)] END
        ON CONFLICT DO NOTHING RETURNING true
        """,
        [event.workspace for event in events],
        [event.id for event in events],
    )
    return bool(queued)


async def retry_undelivered(connection: Connection, webhook: UUID) -> None:
    await connection.execute(
        """
        UPDATE webhook_deliveries SET status = 'pending', attempts = 0, due_at = now()
        WHERE webhook_id = $1 AND status <> 'delivered'
        """,
        webhook,
    )


async def any_ready(connection: Connection) -> bool:
    return bool(await connection.fetchval(f"SELECT EXISTS ({_READY})"))


async def claim(connection: Connection, limit: int, lease: timedelta) -> list[ClaimedDelivery]:
    """Takes one delivery from each of up to `limit` webhooks, and keeps those webhooks for `lease`.

    Businesses take turns: one with fewer sends under way goes first, then the webhook that waited longest.
    """
    rows = await connection.fetch(
        f"""
        WITH ranked AS (
            SELECT id, event_id, row_number() OVER (PARTITION BY workspace_id ORDER BY free_at) + (
                SELECT count(*) FROM webhooks busy
                WHERE busy.workspace_id = ready.workspace_id AND busy.free_at > now()
            ) AS turn
            FROM ({_READY}) AS ready
        ), chosen AS (
            SELECT id, event_id FROM webhooks w JOIN ranked USING (id) WHERE w.free_at <= now()
            ORDER BY turn, w.free_at LIMIT $1 FOR NO KEY UPDATE OF w SKIP LOCKED
        )
        UPDATE webhooks w SET free_at = now() + $2 FROM chosen, events e
        WHERE w.id = chosen.id AND (e.workspace_id, e.id) = (w.workspace_id, chosen.event_id)
        RETURNING w.id AS webhook_id, w.url, w.sealed_secret, e.*
        """,
        limit,
        lease,
    )
    return [
        ClaimedDelivery(
            workspace=row["workspace_id"],
            webhook=row["webhook_id"],
            url=row["url"],
            sealed_secret=row["sealed_secret"],
            event=store.logged_event(row),
        )
        for row in rows
    ]


async def release(connection: Connection, webhook: UUID, *, delivered: bool, pause: timedelta) -> None:
    await connection.execute(
        """
        UPDATE webhooks SET free_at = now() + $3, delivered_at = CASE WHEN $2 THEN now() ELSE delivered_at END
        WHERE id = $1
        """,
        *(webhook, delivered, pause),
    )


async def record_attempt(
    connection: Connection, workspace: UUID, result: AttemptResult, retry_pauses: Sequence[timedelta]
) -> bool:
    """Saves a result, and when to try again. Returns True if the webhook keeps failing.

    That is when the last try has failed, and nothing at all has been delivered since the event happened.
    """
    keeps_failing = await connection.fetchval(
        """
        UPDATE webhook_deliveries d SET
            attempts = attempts + 1, attempted_at = now(), response_status = $4, failure = $5,
            status = CASE WHEN $5::text IS NULL THEN 'delivered'
                          WHEN attempts < cardinality($6::interval[]) THEN 'pending' ELSE 'failed' END,
            due_at = CASE WHEN $5::text IS NOT NULL THEN now() + ($6::interval[])[attempts + 1] END
        FROM webhooks w
        WHERE (d.workspace_id, event_id, webhook_id) = ($1, $2, $3) AND status = 'pending' AND w.id = $3
        RETURNING status = 'failed' AND coalesce(w.delivered_at < d.created_at, true)
        """,
        *(workspace, result.event, result.webhook, result.response_status, result.failure, retry_pauses),
    )
    return bool(keeps_failing)


async def list_deliveries(
    connection: Connection, webhook: UUID, before: tuple[datetime, UUID] | None, limit: int
) -> list[WebhookDelivery]:
    rows = await connection.fetch(
        """
        SELECT e.id, e.action, status, attempts, response_status, failure, created_at, attempted_at,
               due_at AS next_attempt_at
        FROM webhook_deliveries d JOIN events e ON (e.workspace_id, e.id) = (d.workspace_id, d.event_id)
        WHERE webhook_id = $1
          AND (created_at, event_id) < (coalesce($2::timestamptz, 'infinity'), coalesce($3, $1))
        ORDER BY created_at DESC, event_id DESC LIMIT $4
        """,
        *(webhook, *(before or (None, None)), limit),
    )
    return [WebhookDelivery(**row) for row in rows]


async def count_pending(connection: Connection) -> int:
    query = """
        SELECT count(*) FROM webhook_deliveries JOIN webhooks w ON w.id = webhook_id
        WHERE due_at IS NOT NULL AND w.off_reason IS NULL
    """
    return int(await connection.fetchval(query))


async def delete_old_deliveries(connection: Connection, age: timedelta, limit: int) -> int:
    """Deletes up to `limit` old deliveries, except those that are still being tried. Returns how many."""
    deleted = await connection.fetch(
        """
        DELETE FROM webhook_deliveries WHERE (workspace_id, event_id, webhook_id) IN (
            SELECT d.workspace_id, event_id, webhook_id
            FROM webhooks w JOIN webhook_deliveries d ON d.webhook_id = w.id
            WHERE d.created_at < now() - $1::interval AND (due_at IS NULL OR w.off_reason IS NOT NULL)
            LIMIT $2
        )
        RETURNING true
        """,
        age,
        limit,
    )
    return len(deleted)
