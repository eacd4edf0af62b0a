"""Background jobs."""

from shoplore_gateway import stores
from shoplore_gateway.actions import members
from shoplore_gateway.runtime.context import Gateway


def schedule(gateway: Gateway) -> None:
    """Starts the clean-up jobs. Every query checks expiry itself, so nothing depends on how soon they run."""

    async def delete_expired() -> None:
        async with gateway.database.connection() as connection:
            await stores.expiring.delete_expired(connection)
            await stores.credentials.delete_expired_tokens(connection)
            await stores.oauth.delete_expired(connection)

    async def clear_caches() -> None:
        gateway.rate_limit.forget_idle()
        gateway.names.clear()
        gateway.recent_pages.clear()

    gateway.service.repeat("caches.forget", clear_caches, pause=10)
    gateway.service.repeat("expired.delete", delete_expired, pause=300)
    gateway.service.repeat("internships.end", lambda: members.sweep_internships(gateway.database), pause=2)
