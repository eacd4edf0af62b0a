"""The web addresses that documents follow, and when each is fetched next, by the database's clock."""

from collections.abc import Collection
from dataclasses import dataclass, fields
from datetime import datetime
from uuid import UUID

from shoplore_common.contracts.following import Follow
from shoplore_common.database import Connection
from shoplore_common.identity import Workspace
from shoplore_common.site_archive import Problem
from shoplore_gateway.domain.web.page_marks import PageMarks

# Within an hour of the same time tomorrow, so that addresses that were given together drift apart.
_TOMORROW = "now() + interval '23 hours' + random() * interval '1 hour'"
# For a fetch that did not come to an end through no fault of the site's.
_SOON = "now() + interval '15 minutes'"
# A replica that has failed to renew its claim several times is taken for dead, whichever way the clock went.
CLAIM_RENEWAL_SECONDS = 5
_IS_CLAIMED = f"coalesce(abs(extract(epoch FROM now() - claimed_at)) < {5 * CLAIM_RENEWAL_SECONDS}, false)"
# A time that is further off than tomorrow was set before the clock was put back.
_IS_DUE = "(due_at <= now() OR due_at > now() + interval '25 hours')"


@dataclass(frozen=True)
class Followed:
    document_id: UUID
    sealed_address: str
    host: str
    follow: Follow
    auto_apply: bool
    is_file: bool
    page_marks: list[str]
    missed_marks: list[str]
    fetched_at: datetime
    failing_since: datetime | None
    problem: Problem | None

    @property
    def marks(self) -> PageMarks:
        return PageMarks(frozenset(self.page_marks), frozenset(self.missed_marks))


_COLUMNS = ", ".join(each.name for each in fields(Followed))
_ONE = "workspace_id = $1 AND document_id = $2"


async def insert(
    connection: Connection,
    workspace: Workspace,
    document: UUID,
    *,
    sealed_address: str,
    host: str,
    follow: Follow,
    is_file: bool,
) -> Followed | None:
    """None if the memory has been turned off meanwhile. It is due soon, until its first fetch is noted."""
    row = await connection.fetchrow(
        f"""
        INSERT INTO followed_addresses
            (workspace_id, document_id, sealed_address, host, follow, is_file, page_marks, due_at)
        SELECT id, $3, $4, $5, $6, $7, '{{}}', {_SOON}
        FROM workspaces WHERE id = $1 AND generation = $2 FOR SHARE
        -- A request that is repeated under its Idempotency-Key may find the row of its first try.
        ON CONFLICT (workspace_id, document_id) DO UPDATE SET host = excluded.host
        RETURNING {_COLUMNS}
        """,
        *(workspace.id, workspace.generation, document, sealed_address, host, follow, is_file),
    )
    return Followed(**row) if row else None


async def among(connection: Connection, workspace: UUID, documents: Collection[UUID]) -> dict[UUID, Followed]:
    query = f"SELECT {_COLUMNS} FROM followed_addresses WHERE workspace_id = $1 AND document_id = ANY($2)"
    return {
        row["document_id"]: Followed(**row) for row in await connection.fetch(query, workspace, documents)
    }


async def set_auto_apply(connection: Connection, workspace: UUID, document: UUID, auto_apply: bool) -> None:
    query = f"UPDATE followed_addresses SET auto_apply = $3 WHERE {_ONE}"
    await connection.execute(query, workspace, document, auto_apply)


async def delete(connection: Connection, workspace: UUID, document: UUID) -> None:
    await connection.execute(f"DELETE FROM followed_addresses WHERE {_ONE}", workspace, document)


async def note_fetch(
    connection: Connection, workspace: UUID, document: UUID, problem: Problem | None, marks: PageMarks
) -> None:
    await connection.execute(
        f"""
        UPDATE followed_addresses SET
            problem = $3,
            failing_since = CASE WHEN $3::text IS NOT NULL THEN coalesce(failing_since, now()) END,
            page_marks = $4, missed_marks = $5, fetched_at = now(), claimed_at = NULL, due_at = {_TOMORROW}
        WHERE {_ONE}
        """,
        *(workspace, document, problem, sorted(marks.known), sorted(marks.missed)),
    )


async def postpone(connection: Connection, workspace: UUID, document: UUID) -> None:
    query = f"UPDATE followed_addresses SET claimed_at = NULL, due_at = {_SOON} WHERE {_ONE}"
    await connection.execute(query, workspace, document)


async def renew_claim(connection: Connection, workspace: UUID, document: UUID) -> None:
    query = f"UPDATE followed_addresses SET claimed_at = now() WHERE {_ONE} AND claimed_at IS NOT NULL"
    await connection.execute(query, workspace, document)


async def claim_due(connection: Connection) -> tuple[Workspace, Followed] | None:
    """The address that has been due the longest, of a business that has no other being fetched."""
    row = await connection.fetchrow(
        f"""
        UPDATE followed_addresses SET claimed_at = now() FROM workspaces w
        WHERE w.id = workspace_id AND (workspace_id, document_id) = (
            SELECT workspace_id, document_id FROM followed_addresses
            WHERE {_IS_DUE} AND NOT {_IS_CLAIMED}
                AND workspace_id NOT IN (SELECT workspace_id FROM followed_addresses WHERE {_IS_CLAIMED})
            ORDER BY due_at LIMIT 1 FOR UPDATE SKIP LOCKED
        )
        RETURNING {_COLUMNS}, w.id, w.name, w.timezone, w.country, w.language, w.generation, w.facts_on
        """
    )
    if row is None:
        return None
    followed = Followed(**{each.name: row[each.name] for each in fields(Followed)})
    return Workspace.model_validate(dict(row)), followed


async def count_failing(connection: Connection, workspace: UUID) -> int:
    query = "SELECT count(*) FROM followed_addresses WHERE workspace_id = $1 AND failing_since IS NOT NULL"
    return int(await connection.fetchval(query, workspace))
