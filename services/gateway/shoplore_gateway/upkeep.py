"""Work that no request asks for."""

from shoplore_common.service import Service
from shoplore_gateway.accounts import members, store
from shoplore_gateway.context import Gateway
from shoplore_gateway.credentials import store as credentials
from shoplore_gateway.oauth import store as oauth
from shoplore_gateway.settings import GatewaySettings
from shoplore_gateway.switch import store as switch


def keep_tidy(gateway: Gateway) -> None:
    """Every query checks expiry for itself, so nothing depends on how soon this runs."""

    async def delete_expired() -> None:
        async with gateway.database.connection() as connection:
            await store.passing.delete_expired(connection)
            await credentials.delete_dead_tokens(connection)
            await oauth.delete_expired(connection)

    async def forget() -> None:
        gateway.rate_limit.forget_idle()
        gateway.names.clear()

    gateway.service.repeat("caches.forget", forget, pause=10)
    gateway.service.repeat("expired.delete", delete_expired, pause=300)
    gateway.service.repeat("internships.end", lambda: members.sweep_internships(gateway.database), pause=2)


async def after_restore(settings: GatewaySettings, *, keep_credentials: bool) -> None:
    """A backup brings back credentials that were revoked after it was taken, so by default all end."""
    async with Service.running("gateway", settings) as service, service.database.transaction() as connection:
        await switch.owe_every_generation(connection)
        # Whatever is kept, a code that was used after the backup must not work a second time.
        await oauth.delete_codes(connection)
        if not keep_credentials:
            await store.passing.delete_every_secret(connection)
            await credentials.revoke_everything(connection)
