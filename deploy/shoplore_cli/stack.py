"""Starts a home's servers, and works out the settings that join its services into one stack."""

import asyncio
import secrets
from pathlib import Path

from shoplore_cli import embedded
from shoplore_cli.databases import databases_of, server_major
from shoplore_cli.errors import CommandError
from shoplore_cli.home import Home, Identity
from shoplore_cli.ports import local_url
from shoplore_cli.probes import redis_ready
from shoplore_cli.services import (
    BACK_ENDS,
    Service,
    operator_settings,
    setting,
)
from shoplore_cli.supervisor import Supervisor

_MIN_KEY_LENGTH, _MAX_KEY_LENGTH = 32, 1000


def load_identity(home: Home) -> Identity:
    """Load the home's identity or make a new one. Refuses a change of server, which would hide the data."""
    own_postgres = setting("DATABASE_URL") is None
    identity = home.identity()
    if identity is None:
        if (home.postgres / "data").exists():
            raise CommandError(
                f"{home.path} has data but no secrets.json: put it back, or choose another --home."
            )
        return Identity.new(own_postgres=own_postgres)
    if identity.own_postgres and not own_postgres:
        raise CommandError(
            f"{home.path} keeps its data in its own PostgreSQL: unset SHOPLORE_DATABASE_URL, "
            "or move the data by restoring a backup into a new home."
        )
    if own_postgres and not identity.own_postgres:
        raise CommandError(
            f"{home.path} keeps its data on another server: set SHOPLORE_DATABASE_URL as before."
        )
    return identity


def start_postgres(supervisor: Supervisor, identity: Identity) -> str:
    """Check the operator's server or start the home's own, and give its administrator's URL."""
    if url := setting("DATABASE_URL"):
        asyncio.run(server_major(url))
        supervisor.register("postgres", url)
        return url
    # Saved before the data folder is made, which would be of no use without its password.
    supervisor.home.save_identity(identity)
    return start_own_postgres(supervisor, identity.postgres_password)


def start_own_postgres(supervisor: Supervisor, password: str) -> str:
    child, url = supervisor.resources.enter_context(embedded.postgres(supervisor.home, password))
    supervisor.register("postgres", url)
    supervisor.start(child)
    return url


def start_redis(supervisor: Supervisor, identity: Identity) -> str:
    if url := setting("REDIS_URL"):
        if not redis_ready(url):
            raise CommandError(
                "Cannot connect to Redis: check it and SHOPLORE_REDIS_URL (redis://:PASSWORD@HOST:PORT)."
            )
        supervisor.register("redis", url)
        return url
    child, url = supervisor.resources.enter_context(embedded.valkey(supervisor.home, identity.redis_password))
    supervisor.register("redis", url)
    supervisor.start(child)
    return url


def service_settings(
    identity: Identity, database_url: str, redis_url: str, addresses: dict[Service, tuple[str, int]]
) -> dict[Service, dict[str, str]]:
    """Each service's variables: our defaults, then the operator's, then what wires the stack together."""
    defaults = {
        "OPERATOR_TOKEN": identity.operator_token,
        "REDIS_PREFIX": f"shoplore-{identity.id}",
        "PUBLIC_URL": local_url(*addresses[Service.GATEWAY]),
    }
    wiring = {
        service: {
            "HOST": addresses[service][0],
            "PORT": str(addresses[service][1]),
            "DATABASE_URL": database.url,
            "REDIS_URL": redis_url,
        }
        for service, database in databases_of(identity, database_url).items()
    }
    gateway = wiring[Service.GATEWAY]
    # `up` prints the first invite itself, to keep it out of the log files.
    gateway["PRINT_INVITE"] = "false"
    for service in BACK_ENDS:
        name = service.identifier.upper()
        gateway[f"{name}_URL"] = local_url(*addresses[service])
        gateway[f"{name}_KEY"] = wiring[service]["SERVICE_KEY"] = identity.service_keys[service]
    return {
        service: _prefixed(defaults) | operator_settings() | _prefixed(wiring[service]) for service in Service
    }


def sealing_settings(home: Home) -> dict[str, str]:
    """The gateway's sealing key: the operator's, which takes over from the home's, or else the home's own."""
    if setting("SEALING_KEY"):
        if setting("OLD_SEALING_KEY") or not home.sealing_key.exists():
            return {}
        return _prefixed({"OLD_SEALING_KEY": read_sealing_key(home.sealing_key)})
    if not home.sealing_key.exists():
        home.save_sealing_key(secrets.token_hex(32))
    return _prefixed({"SEALING_KEY": read_sealing_key(home.sealing_key)})


def read_sealing_key(path: Path) -> str:
    key = path.read_bytes().decode(errors="replace").strip()
    if not (key.isprintable() and _MIN_KEY_LENGTH <= len(key) <= _MAX_KEY_LENGTH):
        raise CommandError(f"{path} does not hold a sealing key: use a copy of the home's sealing.key.")
    return key


def _prefixed(settings: dict[str, str]) -> dict[str, str]:
    return {f"SHOPLORE_{name}": value for name, value in settings.items()}
