"""Turns a token into a principal. Nothing is cached, so a revocation takes effect at once."""

from dataclasses import replace

from asyncpg import Record

from shoplore_common.contracts.base import as_id
from shoplore_common.errors import Refusal
from shoplore_common.identity import Actor, Workspace
from shoplore_gateway import stores
from shoplore_gateway.domain import tokens
from shoplore_gateway.domain.policy import Principal
from shoplore_gateway.domain.second_factor import SecondFactorRequired
from shoplore_gateway.runtime.context import Gateway, not_signed_in


async def by_bearer_token(gateway: Gateway, token: str | None, workspace: str | None) -> Principal:
    digest = tokens.digest(token or "")
    # Requests that overlap share a look-up, but only one that began after each of them arrived.
    principal = await gateway.token_reads.read(digest, lambda: _holder_of(gateway, digest))
    if workspace and not (principal.workspace and principal.workspace.id == as_id(workspace)):
        raise Refusal.not_found("workspace")
    return principal


async def _holder_of(gateway: Gateway, digest: bytes) -> Principal:
    async with gateway.database.connection() as connection:
        row = await stores.principals.by_token(connection, digest)
        if row is None or (row["kind"] == "agent" and gateway.settings.facts == "off"):
            raise Refusal("unauthenticated", "The token is missing, wrong, expired or revoked.")
        if row["long_unused"]:
            await stores.credentials.update_last_used(connection, row["workspace_id"], row["id"])
    actor = Actor(
        kind=row["kind"],
        id=row["id"],
        holder=row["user_id"],
        role=row["role"],
        sections=row["sections"],
        sees=row["sees"],
        trusted=row["trusted"],
    )
    return Principal(
        actor,
        row["name"],
        digest,
        _workspace(row),
        access=row["access"],
        facts=row["facts"],
        project=row["project_id"],
        ends_at=row["ends_at"],
        departures=row["departures"],
        page_changes=row["page_changes"],
    )


async def by_session(gateway: Gateway, session: str | None, workspace: str | None) -> Principal:
    digest = tokens.digest(session or "")
    async with gateway.database.connection() as connection:
        rows = await stores.principals.by_session(connection, digest, as_id(workspace) if workspace else None)
        if rows and rows[0]["long_unused"]:
            await stores.sessions.update_last_used(connection, digest)
    if not rows:
        raise not_signed_in()
    row = rows[0]
    if workspace and row["role"] is None:
        raise Refusal.not_found("workspace")
    needs_second_factor = len(rows) == 1 and bool(row["needs_second_factor"])
    if workspace and needs_second_factor:
        raise SecondFactorRequired(gateway.settings.origin)
    # Without a role they can still reach their own account, and so set a second factor up.
    role = row["role"] if len(rows) == 1 and not needs_second_factor else None
    actor = Actor(kind="user", id=row["id"], holder=row["id"], role=role)
    person = Principal(actor, row["name"], digest, None, language=row["own_language"], locale=row["locale"])
    if role is None:
        return replace(person, needs_second_factor=needs_second_factor)
    return replace(
        person,
        workspace=_workspace(row),
        ends_at=row["ends_at"],
        departures=row["departures"],
        page_changes=row["page_changes"],
    )


def _workspace(row: Record) -> Workspace:
    return Workspace(
        id=row["workspace_id"],
        name=row["workspace_name"],
        timezone=row["timezone"],
        country=row["country"],
        language=row["language"],
        generation=row["generation"],
        facts_on=row["facts_on"],
    )
