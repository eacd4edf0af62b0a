"""Putting a home's servers and services together: the work of `shoplore up`."""

import asyncio
import sys
from contextlib import suppress
from functools import partial

from shoplore_cli import embedded, links
from shoplore_cli.children import Child, LogFile
from shoplore_cli.databases import databases_of, server_major
from shoplore_cli.home import Home, Identity
from shoplore_cli.ports import LOOPBACK, local_url, require_free, reserved_port
from shoplore_cli.probes import redis_ready, service_ready
from shoplore_cli.problem import Problem
from shoplore_cli.services import (
    BACK_ENDS,
    Service,
    for_a_service,
    operator_settings,
    plain_environment,
    setting,
)
from shoplore_cli.supervisor import Supervisor, supervising


def up(home: Home, host: str, port: int) -> None:
    with suppress(KeyboardInterrupt), supervising(home) as supervisor:
        require_free(host, port)
        print(f"Starting Shoplore in {home.path}", file=sys.stderr)
        identity = identity_of(home)
        database_url = start_postgres(supervisor, identity)
        redis_url = start_redis(supervisor, identity)
        home.save_identity(identity)
        for database in databases_of(identity, database_url).values():
            asyncio.run(database.create())

        addresses = {
            service: (LOOPBACK, supervisor.held.enter_context(reserved_port())) for service in BACK_ENDS
        }
        addresses[Service.GATEWAY] = (host, port)
        settings = service_settings(identity, database_url, redis_url, addresses)
        children = {service: _service(supervisor, service, settings[service]) for service in Service}
        # The gateway comes last and goes first: while its port answers, the whole stack is behind it.
        supervisor.start(*(children[service] for service in BACK_ENDS))
        supervisor.start(children[Service.GATEWAY])

        _welcome(settings[Service.GATEWAY])
        supervisor.watch()
    with suppress(OSError):
        print("Shoplore has stopped.", file=sys.stderr)


def identity_of(home: Home) -> Identity:
    """The home's identity or a new one, refusing a change of server that would look like lost data."""
    own_postgres = setting("DATABASE_URL") is None
    identity = home.identity()
    if identity is None:
        if (home.postgres / "data").exists():
            raise Problem(f"{home.path} has data but no secrets.json: put it back, or choose another --home.")
        return Identity.new(own_postgres=own_postgres)
    if identity.own_postgres and not own_postgres:
        raise Problem(
            f"{home.path} keeps its data in its own PostgreSQL: unset SHOPLORE_DATABASE_URL, "
            "or move the data by restoring a backup into a new home."
        )
    if own_postgres and not identity.own_postgres:
        raise Problem(f"{home.path} keeps its data on another server: set SHOPLORE_DATABASE_URL as before.")
    return identity


def start_postgres(supervisor: Supervisor, identity: Identity) -> str:
    """The administrator's URL of a server that answers: the operator's, else the home's own."""
    if url := setting("DATABASE_URL"):
        asyncio.run(server_major(url))
        supervisor.describe("postgres", url)
        return url
    # Saved before the data folder is made, which would be of no use without its password.
    supervisor.home.save_identity(identity)
    return start_own_postgres(supervisor, identity.postgres_password)


def start_own_postgres(supervisor: Supervisor, password: str) -> str:
    child, url = supervisor.held.enter_context(embedded.postgres(supervisor.home, password))
    supervisor.describe("postgres", url)
    supervisor.start(child)
    return url


def start_redis(supervisor: Supervisor, identity: Identity) -> str:
    if url := setting("REDIS_URL"):
        if not redis_ready(url):
            raise Problem(
                "Cannot connect to Redis: check it and SHOPLORE_REDIS_URL (redis://:PASSWORD@HOST:PORT)."
            )
        supervisor.describe("redis", url)
        return url
    child, url = supervisor.held.enter_context(embedded.valkey(supervisor.home, identity.redis_password))
    supervisor.describe("redis", url)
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


def _prefixed(settings: dict[str, str]) -> dict[str, str]:
    return {f"SHOPLORE_{name}": value for name, value in settings.items()}


def _service(supervisor: Supervisor, service: Service, settings: dict[str, str]) -> Child:
    url = local_url(settings["SHOPLORE_HOST"], settings["SHOPLORE_PORT"])
    supervisor.describe(service, url, settings)
    return Child(
        service.value,
        service.command,
        for_a_service(plain_environment() | settings),
        LogFile(supervisor.home.logs / f"{service}.log"),
        is_ready=partial(service_ready, url),
    )


def _welcome(gateway_settings: dict[str, str]) -> None:
    lines = [f"Shoplore is running at {gateway_settings['SHOPLORE_PUBLIC_URL']}"]
    if link := links.Gateway.from_settings(gateway_settings).first_invite():
        lines.append(f"Make the first account with this one-time link: {link}")
    print("", *lines, "Press Ctrl-C to stop.", sep="\n", flush=True)
