"""`shoplore up`: starts the servers, the four services and, if asked, HTTPS and daily backups."""

import asyncio
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path

from shoplore_cli import https, stack
from shoplore_cli.backups.daily import DailyBackups
from shoplore_cli.children import Child, LogFile
from shoplore_cli.databases import databases_of
from shoplore_cli.home import Home
from shoplore_cli.operator_api import OperatorClient
from shoplore_cli.ports import LOOPBACK, local_url, require_free, reserved_port
from shoplore_cli.probes import service_ready
from shoplore_cli.services import BACK_ENDS, Service, base_environment, service_environment, setting
from shoplore_cli.supervisor import Supervisor, supervising


def run(home: Home, host: str, port: int, *, domain: str | None, backup_dir: Path | None) -> None:
    site = https.Site.parse(domain) if domain else None
    with suppress(KeyboardInterrupt), supervising(home) as supervisor:
        require_free(host, port)
        caddy = https.caddy(home, site, local_url(host, port)) if site else None
        backups = DailyBackups(home, backup_dir, supervisor.log_event) if backup_dir else None
        print(f"Starting Shoplore in {home.path}", file=sys.stderr)

        settings = _start_servers(supervisor, host, port)
        settings[Service.GATEWAY] |= stack.sealing_settings(home)
        if site:
            settings[Service.GATEWAY] |= https.gateway_settings(site, local_url(host, port))
        children = {service: _service(supervisor, service, settings[service]) for service in Service}
        # The gateway starts after the back ends and stops before them, so it never answers without them.
        supervisor.start(*(children[service] for service in BACK_ENDS))
        supervisor.start(children[Service.GATEWAY])
        if site and caddy:
            supervisor.register("caddy", site.url)
            supervisor.start(caddy)

        _print_welcome(settings[Service.GATEWAY])
        try:
            supervisor.run_forever(on_tick=backups.tick if backups else None)
        finally:
            if backups:
                backups.stop()
    with suppress(OSError):
        print("Shoplore has stopped.", file=sys.stderr)


def _start_servers(supervisor: Supervisor, host: str, port: int) -> dict[Service, dict[str, str]]:
    """Start PostgreSQL and Valkey, create any missing database, and give each service's settings."""
    identity = stack.load_identity(supervisor.home)
    database_url = stack.start_postgres(supervisor, identity)
    redis_url = stack.start_redis(supervisor, identity)
    supervisor.home.save_identity(identity)
    for database in databases_of(identity, database_url).values():
        asyncio.run(database.create())

    addresses = {name: (LOOPBACK, supervisor.resources.enter_context(reserved_port())) for name in BACK_ENDS}
    addresses[Service.GATEWAY] = (host, port)
    return stack.service_settings(identity, database_url, redis_url, addresses)


def _service(supervisor: Supervisor, service: Service, settings: dict[str, str]) -> Child:
    url = local_url(settings["SHOPLORE_HOST"], settings["SHOPLORE_PORT"])
    supervisor.register(service, url, settings)
    return Child(
        service.value,
        service.command,
        service_environment(base_environment() | settings),
        LogFile(supervisor.home.logs / f"{service}.log"),
        is_ready=partial(service_ready, url),
    )


def _print_welcome(gateway_settings: dict[str, str]) -> None:
    lines = [f"Shoplore is running at {gateway_settings['SHOPLORE_PUBLIC_URL']}"]
    may_print_invite = (setting("PRINT_INVITE") or "true").lower() not in ("false", "0", "no", "off")
    if may_print_invite and (link := OperatorClient.from_settings(gateway_settings).first_invite()):
        lines.append(f"Make the first account with this one-time link: {link}")
    print("", *lines, "Press Ctrl-C to stop.", sep="\n", flush=True)
