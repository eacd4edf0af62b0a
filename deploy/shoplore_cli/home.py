"""A home: the private folder that holds one installation's secrets, data and logs."""

import fcntl
import json
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Self

import platformdirs

from shoplore_cli.errors import CommandError
from shoplore_cli.files import atomic_write, open_private, try_lock
from shoplore_cli.services import BACK_ENDS, Service


@dataclass(frozen=True)
class Identity:
    """A home's secrets, saved in secrets.json. `id` names its databases, roles and Redis keys."""

    id: str
    own_postgres: bool
    postgres_password: str
    redis_password: str
    operator_token: str
    role_passwords: dict[str, str]
    service_keys: dict[str, str]

    @classmethod
    def new(cls, *, own_postgres: bool) -> Self:
        return cls(
            id=secrets.token_hex(5),
            own_postgres=own_postgres,
            postgres_password=secrets.token_hex(24),
            redis_password=secrets.token_hex(24),
            operator_token=secrets.token_hex(24),
            role_passwords={service: secrets.token_hex(24) for service in Service},
            service_keys={service: secrets.token_hex(32) for service in BACK_ENDS},
        )


@dataclass(frozen=True)
class Part:
    """A server or service of the running stack. A server that someone else runs has no pid."""

    url: str
    settings: dict[str, str]
    pid: int | None = None
    started: float | None = None


class Home:
    def __init__(self, path: Path | None) -> None:
        self.path = (path or platformdirs.user_data_path("shoplore")).expanduser().absolute()
        self.logs = self.path / "logs"
        self.postgres = self.path / "postgres"
        self.caddy = self.path / "caddy"
        self.sealing_key = self.path / "sealing.key"
        self._last_backup = self.path / "last-backup"
        self._identity = self.path / "secrets.json"
        self._parts = self.path / "running.json"
        self._lock = self.path / "lock"

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Create the home if it is missing, and hold its lock, so that no other command can change it."""
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            # A folder that holds other things keeps its mode; what we put in it is private anyway.
            if not any(self.path.iterdir()):
                self.path.chmod(0o700)
            self.logs.mkdir(mode=0o700, exist_ok=True)
            lock = open_private(self._lock)
        except OSError as error:
            reason = "it is not a folder" if isinstance(error, FileExistsError) else error.strerror
            raise CommandError(
                f"Cannot use {self.path} as the home ({reason}): choose another with --home."
            ) from None
        with lock:
            # Retry, because `is_running` in another process holds the lock for an instant.
            for _ in range(10):
                if try_lock(lock, fcntl.LOCK_EX):
                    break
                time.sleep(0.05)
            else:
                raise CommandError(
                    f"Shoplore is already running in {self.path}: stop it, or use another --home."
                )
            yield

    def is_running(self) -> bool:
        if not self._lock.exists():
            return False
        with self._lock.open("rb") as lock:
            return not try_lock(lock, fcntl.LOCK_SH)

    def identity(self) -> Identity | None:
        if not self._identity.exists():
            return None
        try:
            return Identity(**json.loads(self._identity.read_bytes()))
        except (ValueError, TypeError):
            raise CommandError(
                f"{self._identity} is damaged: put back a copy of it, or restore a backup into a new home."
            ) from None

    def save_identity(self, identity: Identity) -> None:
        with atomic_write(self._identity) as file:
            file.write(json.dumps(asdict(identity), indent=2).encode())

    def save_sealing_key(self, key: str) -> None:
        with atomic_write(self.sealing_key) as file:
            file.write(f"{key}\n".encode())

    def last_backup(self) -> datetime | None:
        """When a backup of this home last succeeded."""
        try:
            return datetime.fromtimestamp(self._last_backup.stat().st_mtime, UTC)
        except FileNotFoundError:
            return None

    def record_backup(self) -> None:
        self._last_backup.touch(mode=0o600)

    def parts(self) -> dict[str, Part]:
        """What the last `up` recorded, whether or not it is still running."""
        try:
            return {name: Part(**part) for name, part in json.loads(self._parts.read_bytes()).items()}
        except (FileNotFoundError, ValueError, TypeError):
            return {}

    def running_parts(self) -> dict[str, Part]:
        return self.parts() if self.is_running() else {}

    def save_parts(self, parts: dict[str, Part]) -> None:
        with atomic_write(self._parts) as file:
            file.write(json.dumps({name: asdict(part) for name, part in parts.items()}, indent=2).encode())

    def clear_parts(self) -> None:
        self._parts.unlink(missing_ok=True)
