"""Making, listing, changing and revoking keys, connectors and agent tokens."""

from datetime import UTC, datetime, timedelta
from typing import Any
from uuid import UUID

from shoplore_common import outbox
from shoplore_common.contracts.activity import Action, Detail
from shoplore_common.contracts.base import ById, Done
from shoplore_common.contracts.business import SECTIONS
from shoplore_common.contracts.paging import Paged
from shoplore_common.database import Connection
from shoplore_common.errors import Refusal
from shoplore_common.i18n import _
from shoplore_common.identity import Caller
from shoplore_gateway import stores
from shoplore_gateway.actions.locking import workspace_transaction
from shoplore_gateway.domain import credentials as models
from shoplore_gateway.domain import grants
from shoplore_gateway.domain.grants import Grant, Kind
from shoplore_gateway.domain.policy import Permission
from shoplore_gateway.runtime.context import Context
from shoplore_gateway.stores.credentials import Revoked

_DEFAULT_AGENT_LIFETIME = timedelta(days=30)
_MAX_AGENT_LIFETIME = timedelta(days=366)
_NOUNS: dict[Kind, str] = {"key": "key", "connector": "connector", "agent": "agent token"}
_CREATE: dict[Kind, Action] = {
    "key": "key.create",
    "connector": "connector.create",
    "agent": "agent_token.create",
}
_UPDATE: dict[Kind, Action] = {"key": "key.update", "connector": "connector.update"}
_REVOKE: dict[Kind, Action] = {
    "key": "key.revoke",
    "connector": "connector.revoke",
    "agent": "agent_token.revoke",
}


async def create_key(context: Context, request: models.NewKey) -> models.MadeKey:
    grant = Grant(
        "key",
        request.name,
        context.actor.id,
        access=request.access,
        facts=request.facts,
        project_id=request.project_id,
        sections=request.sections and [name for name in SECTIONS if name in request.sections],
        expires_at=request.expires_at,
        sees=request.sees,
        trusted=request.trusted,
    )
    grants.check_new(grant, context.actor)
    async with workspace_transaction(context) as connection:
        project = request.project_id
        if project and not await stores.projects.find(connection, context.workspace.id, project):
            raise Refusal.not_found("project")
        return models.MadeKey(**await _create_with_token(connection, context, grant))


async def create_agent_token(context: Context, request: models.NewAgentToken) -> models.MadeAgentToken:
    now = datetime.now(UTC)
    expires_at = request.expires_at or now + _DEFAULT_AGENT_LIFETIME
    if expires_at > now + _MAX_AGENT_LIFETIME:
        raise Refusal.of_field("expiresAt", _("An agent token lasts a year at most."))
    async with workspace_transaction(context) as connection:
        # Read again under the lock: a turn-off since this request began would not have revoked this token.
        if not (await stores.memory_switch.read(connection, context.workspace.id)).facts_on:
            raise Refusal.memory_off()
        grant = Grant("agent", request.name, context.actor.id, expires_at=expires_at)
        return models.MadeAgentToken(**await _create_with_token(connection, context, grant))


async def create_connector(connection: Connection, context: Context, grant: Grant) -> UUID:
    """Checks and saves a member's new connector, inside `workspace_transaction`.

    It keeps the restrictions that an owner or admin put on the member's earlier connectors of the same name.
    """
    grants.check_new(grant, context.actor)
    if not context.actor.is_owner_or_admin:
        locks = await stores.credentials.find_locks(connection, context.workspace.id, grant)
        grant = grants.with_locks(grant, locks)
    return await _create(connection, context, grant)


async def list_keys(context: Context, request: Paged) -> models.Keys:
    keys, cursor = await _page(context, "key", models.Key, request)
    return models.Keys(keys=keys, next_cursor=cursor)


async def list_agent_tokens(context: Context, request: Paged) -> models.AgentTokens:
    agent_tokens, cursor = await _page(context, "agent", models.AgentToken, request)
    return models.AgentTokens(agent_tokens=agent_tokens, next_cursor=cursor)


async def list_connectors(context: Context, request: Paged) -> models.Connectors:
    connectors, cursor = await _page(context, "connector", models.Connector, request)
    return models.Connectors(connectors=connectors, next_cursor=cursor)


async def update_key(context: Context, request: models.CredentialChange) -> models.Key:
    return models.Key(**await _update(context, "key", request))


async def update_connector(context: Context, request: models.CredentialChange) -> models.Connector:
    return models.Connector(**await _update(context, "connector", request))


async def revoke_key(context: Context, request: ById) -> Done:
    return await _revoke(context, "key", request.id)


async def revoke_agent_token(context: Context, request: ById) -> Done:
    return await _revoke(context, "agent", request.id)


async def revoke_connector(context: Context, request: ById) -> Done:
    return await _revoke(context, "connector", request.id)


async def remove_privileges(connection: Connection, caller: Caller, user: UUID) -> None:
    """Takes `owners` and `trusted` from a demoted member's connectors. A promotion does not restore them."""
    held = await stores.credentials.of_user(connection, caller.workspace.id, "connector", user)
    for id_, grant in held.items():
        await _save_change(connection, caller, id_, grant, grants.without_privileges(grant))


async def record_revoked(connection: Connection, caller: Caller, revoked: Revoked, cause: Detail) -> None:
    """Gives each credential that ended with something else its own line in the activity log."""
    for id_, kind in revoked.items():
        await outbox.record(connection, caller, _REVOKE[kind], target=id_, detail=cause)


async def _create(connection: Connection, context: Context, grant: Grant) -> UUID:
    id_ = await stores.credentials.create(connection, context.workspace.id, grant)
    await outbox.record(connection, context.caller, _CREATE[grant.kind], target=id_)
    return id_


async def _create_with_token(connection: Connection, context: Context, grant: Grant) -> dict[str, Any]:
    id_ = await _create(connection, context, grant)
    token = await stores.credentials.issue_token(connection, context.workspace.id, grant.kind, id_)
    return await _get(connection, context, grant.kind, id_) | {"token": token}


async def _page(
    context: Context, kind: Kind, model: type[stores.paging.Item], request: Paged
) -> tuple[list[stores.paging.Item], str | None]:
    holder = None if context.may(Permission.MANAGE) else context.actor.id
    async with context.database.connection() as connection:
        return await stores.credentials.page(connection, context.workspace.id, kind, holder, model, request)


async def _update(context: Context, kind: Kind, change: models.CredentialChange) -> dict[str, Any]:
    if (change.facts, change.sees, change.trusted) == (None, None, None):
        raise Refusal.of_field("facts", "Give at least one of facts, sees and trusted.")
    async with workspace_transaction(context) as connection:
        row = await _get(connection, context, kind, change.id)
        before = stores.credentials.grant_of(row)
        after = grants.apply_change(before, change, context.actor, row["holder_role"])
        await _save_change(connection, context.caller, change.id, before, after)
        lifted = grants.lifted_locks(before, after)
        if lifted.facts or lifted.sees:
            await stores.credentials.clear_locks(connection, context.workspace.id, after, lifted)
        return await _get(connection, context, kind, change.id)


async def _save_change(
    connection: Connection, caller: Caller, id_: UUID, before: Grant, after: Grant
) -> None:
    if after != before:
        await stores.credentials.update(connection, caller.workspace.id, id_, after)
    for detail in grants.describe_change(before, after):
        await outbox.record(connection, caller, _UPDATE[after.kind], target=id_, detail=detail)


async def _revoke(context: Context, kind: Kind, id_: UUID) -> Done:
    async with workspace_transaction(context) as connection:
        await _get(connection, context, kind, id_)
        await stores.credentials.revoke(connection, context.workspace.id, id_)
        await outbox.record(connection, context.caller, _REVOKE[kind], target=id_)
    return Done()


async def _get(connection: Connection, context: Context, kind: Kind, id_: UUID) -> dict[str, Any]:
    """Returns a credential's row. Only an owner or admin may touch another member's."""
    row = await stores.credentials.find(connection, context.workspace.id, kind, id_)
    if row is None:
        raise Refusal.not_found(_NOUNS[kind])
    if row["user_id"] != context.actor.id:
        context.require(Permission.MANAGE)
    return row
