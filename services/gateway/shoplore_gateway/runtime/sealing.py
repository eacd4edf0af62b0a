"""Encrypts what the gateway must read again, such as a second factor's secret or a link's contents."""

import hmac
import secrets
from base64 import urlsafe_b64encode
from contextlib import suppress
from datetime import timedelta
from typing import Literal

from cryptography.fernet import Fernet, InvalidToken

from shoplore_common.database import Database
from shoplore_common.errors import StartupError
from shoplore_gateway import stores
from shoplore_gateway.settings import GatewaySettings
from shoplore_gateway.stores.data_key import DataKey

Purpose = Literal[
    "data key", "webhook", "second factor", "sign-in", "new password", "unsubscribe", "web address"
]


class Sealer:
    """Each purpose has its own derived key, so that what was sealed for one cannot pass for another."""

    def __init__(self, key: bytes) -> None:
        self._key = key

    def seal(self, purpose: Purpose, text: str) -> str:
        """Returns the text encrypted and signed, in characters that a URL can hold."""
        return self._fernet(purpose).encrypt(text.encode()).decode().rstrip("=")

    def unseal(self, purpose: Purpose, sealed: str, max_age: timedelta | None = None) -> str:
        """Raises InvalidToken for what is altered, too old, or sealed with another key or purpose."""
        seconds = int(max_age.total_seconds()) if max_age else None
        padded = sealed + "=" * (-len(sealed) % 4)
        return self._fernet(purpose).decrypt(padded.encode(errors="replace"), seconds).decode()

    def _fernet(self, purpose: Purpose) -> Fernet:
        return Fernet(urlsafe_b64encode(hmac.digest(self._key, purpose.encode(), "sha256")))


async def load(database: Database, settings: GatewaySettings) -> Sealer:
    """Reads the installation's data key, making it on first use.

    It is saved wrapped with a secret from outside the databases, so that a backup alone opens nothing.
    """
    wrapper = _wrappers(settings)[0]

    def wrapped(key: str) -> DataKey:
        return DataKey(wrapper.seal("data key", key), wrapped=True)

    async with database.transaction() as connection:
        saved = await stores.data_key.get_or_create(connection, wrapped(secrets.token_hex(32)))
        if not (key := unwrap(saved, settings)):
            raise StartupError(
                "Second factors and webhooks were sealed with a key that it was not given. Put that key in "
                "SHOPLORE_SEALING_KEY. If none was ever set, it is the earlier SHOPLORE_OPERATOR_TOKEN or "
                "the home's sealing.key. If it is lost, see the manual's page on the second factor."
            )
        await stores.data_key.replace(connection, wrapped(key))
    return Sealer(key.encode())


def unwrap(saved: DataKey, settings: GatewaySettings) -> str | None:
    """None if no secret in the settings opens it."""
    if not saved.wrapped:
        return saved.key
    for wrapper in _wrappers(settings):
        with suppress(InvalidToken):
            return wrapper.unseal("data key", saved.key)
    return None


def _wrappers(settings: GatewaySettings) -> list[Sealer]:
    """The first one wraps. The operator token, which can remove any second factor, stands in for no key."""
    keys = (
        settings.sealing_key or settings.operator_token,
        settings.old_sealing_key,
        settings.operator_token,
    )
    return [Sealer(key.get_secret_value().encode()) for key in keys if key]
