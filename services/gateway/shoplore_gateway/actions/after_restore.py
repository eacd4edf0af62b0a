"""The gateway's job after a restore, so that a backup brings back no access that has ended since."""

from uuid import UUID

from shoplore_common import outbox, restoring
from shoplore_common.contracts.activity import Detail
from shoplore_common.database import Connection
from shoplore_common.identity import SYSTEM, Caller, Role, Workspace
from shoplore_common.service import Service
from shoplore_gateway import stores
from shoplore_gateway.actions import workspaces
from shoplore_gateway.runtime import sealing
from shoplore_gateway.settings import GatewaySettings
from shoplore_gateway.stores.deliveries import Delivery

_MOST_POWERFUL_FIRST: tuple[Role, ...] = ("owner", "admin", "developer", "intern", "viewer")


async def run(service: Service, replaced: Connection | None, *, keep_credentials: bool) -> None:
    settings = service.settings
    assert isinstance(settings, GatewaySettings)
    async with service.database.transaction() as connection:
        saved = await stores.data_key.find(connection)
        key = sealing.unwrap(saved, settings) if saved else None
        if secrets_lost := bool(saved and not key):
            await _forget_secrets(connection)
        if replaced:
            theirs = await stores.data_key.find(replaced)
            same_key = bool(key and theirs and sealing.unwrap(theirs, settings) == key)
            await _apply_again(replaced, connection, with_second_factors=same_key)
        await stores.deliveries.enqueue_every_switch(connection)
        # Even with keep_credentials, a code that was used after the backup must not work a second time.
        await stores.oauth.delete_codes(connection)
        if not keep_credentials:
            await stores.expiring.delete_all_tokens(connection)
            await stores.credentials.revoke_everything(connection)
    await sealing.load(service.database, settings)
    if secrets_lost:
        print(restoring.SECRETS_LOST)


async def _forget_secrets(connection: Connection) -> None:
    """The events tell each business, and make activity-log switch its webhooks off."""
    await stores.data_key.delete_with_secrets(connection)
    for id_ in await stores.restoring.all_workspaces(connection):
        await outbox.record(connection, _system(id_), "workspace.restore", detail="secrets_lost")


async def _apply_again(replaced: Connection, connection: Connection, *, with_second_factors: bool) -> None:
    await restoring.copy_marks(replaced, connection)
    await stores.restoring.stage(replaced, connection)
    for id_ in await restoring.marked(connection, "workspaces"):
        await workspaces.delete_everywhere(connection, id_)
    for row in await stores.restoring.take_newer_switches(connection):
        switch = Delivery(row["id"], "fact-memory", "on" if row["facts_on"] else "off", row["generation"])
        await stores.deliveries.enqueue(connection, switch)

    closed_accounts = await restoring.marked(connection, "users")
    await _end_memberships(connection, closed_accounts)
    await stores.restoring.delete_by_ids(connection, "users", closed_accounts)
    changed = await stores.restoring.take_newer_sign_ins(connection)
    changed += await stores.restoring.take_missing_owners(connection)
    if with_second_factors:
        await stores.restoring.take_second_factors(connection, changed)

    await stores.restoring.take_revocations(connection)
    for table in ("sessions", "invites"):
        await stores.restoring.delete_by_ids(connection, table, await restoring.marked(connection, table))


async def _end_memberships(connection: Connection, closed_accounts: list[UUID]) -> None:
    """Their keys and webhooks end as in the replaced databases, where an owner may have kept some."""
    for workspace, user, reason in await stores.restoring.ended_memberships(connection, closed_accounts):
        await stores.members.delete(connection, workspace, user, reason)
        await stores.invites.cancel_made_by(connection, workspace, user)
        await outbox.record(connection, _system(workspace), "member.remove", target=user)
    await stores.restoring.take_former_members(connection)
    for workspace, user, old_role, role, ends_at in await stores.restoring.changed_memberships(connection):
        if _MOST_POWERFUL_FIRST.index(role) >= _MOST_POWERFUL_FIRST.index(old_role):
            await stores.members.save(connection, workspace, user, role, ends_at)
            await stores.invites.cancel_made_by(connection, workspace, user)
            detail: Detail = "end_date" if role == old_role else role
            await outbox.record(connection, _system(workspace), "member.update", target=user, detail=detail)


def _system(workspace: UUID) -> Caller:
    return Caller(workspace=Workspace(id=workspace), actor=SYSTEM)
