"""The PostgreSQL and Valkey that a home runs for itself."""

import os
import re
import shutil
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from shoplore_cli import binaries
from shoplore_cli.children import Child, LogFile, living, spawn, unprivileged
from shoplore_cli.home import Home, replacing
from shoplore_cli.ports import LOOPBACK, reserved_port
from shoplore_cli.probes import postgres_ready, redis_ready
from shoplore_cli.problem import Problem
from shoplore_cli.services import plain_environment

ADMINISTRATOR = "shoplore"

POSTGRES_SETTINGS = {
    "listen_addresses": LOOPBACK,
    "unix_socket_directories": "",
    "max_connections": "300",
    # An ERROR line, its DETAIL and its statement can each quote a user's value. LOG ranks above ERROR here.
    "log_min_messages": "log",
    "log_min_error_statement": "panic",
    "log_error_verbosity": "terse",
    "log_checkpoints": "off",
    "log_timezone": "UTC",
    "log_line_prefix": "%m ",
}


@contextmanager
def postgres(home: Home, password: str) -> Iterator[tuple[Child, str]]:
    """The server, not yet started, and its administrator's URL. Makes the data folder on first use."""
    data = home.postgres / "data"
    with _handed_over(home.postgres) as (folder, options), reserved_port() as port:
        if data.exists():
            program = binaries.postgres_program("postgres", int((data / "PG_VERSION").read_text()))
        else:
            program = binaries.postgres_for_new_data() / "postgres"
            _initialise(program.with_name("initdb"), home.postgres, folder, password, options)
        url = f"postgresql://{ADMINISTRATOR}:{password}@{LOOPBACK}:{port}/postgres"
        settings = [f"--{name}={value}" for name, value in POSTGRES_SETTINGS.items()]
        child = Child(
            "postgres",
            [program, "-D", folder / "data", "-p", str(port), *settings],
            plain_environment() | {"LC_ALL": "C"},
            LogFile(home.logs / "postgres.log"),
            is_ready=lambda: postgres_ready(url),
            # SIGTERM would wait for every client to leave.
            stop_signal=signal.SIGINT,
            before_start=lambda: _clear_stale_lock(data / "postmaster.pid"),
            options=options,
        )
        yield child, url


@contextmanager
def valkey(home: Home, password: str) -> Iterator[tuple[Child, str]]:
    """The server, not yet started, and its URL. It saves nothing: PostgreSQL holds the truth."""
    program = binaries.valkey()
    with reserved_port() as port:
        url = f"redis://:{password}@{LOOPBACK}:{port}/0"
        child = Child(
            "redis",
            [program, "-"],
            plain_environment() | {"LC_ALL": "C", "TZ": "UTC"},
            LogFile(home.logs / "redis.log"),
            is_ready=lambda: redis_ready(url),
            standard_input=f'bind {LOOPBACK}\nport {port}\nrequirepass {password}\nsave ""\n'.encode(),
            options=unprivileged(),
        )
        yield child, url


@contextmanager
def _handed_over(folder: Path) -> Iterator[tuple[Path, dict[str, Any]]]:
    """Give a folder to the user who runs PostgreSQL: yields that user's path to it, and `spawn`'s options.

    Under root, the folders above it are usually closed to that user, and should stay so. On Linux
    the server inherits the open folder instead, and reaches it through /proc.
    """
    options = unprivileged()
    folder.mkdir(mode=0o700, exist_ok=True)
    _give(folder, options)
    if "user" not in options or sys.platform != "linux":
        yield folder, options
        return
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        yield Path(f"/proc/self/fd/{descriptor}"), options | {"pass_fds": [descriptor]}
    finally:
        os.close(descriptor)


def _give(path: Path, options: dict[str, Any]) -> None:
    if "user" in options and path.stat().st_uid != options["user"]:
        for each in [*path.rglob("*"), path]:
            os.lchown(each, options["user"], options["group"])


def _initialise(initdb: Path, folder: Path, as_seen: Path, password: str, options: dict[str, Any]) -> None:
    shutil.rmtree(folder / "new", ignore_errors=True)
    with replacing(folder / "password") as file:
        file.write(password.encode())
    _give(folder / "password", options)
    arguments = [
        *(
            "--pgdata",
            str(as_seen / "new"),
            "--pwfile",
            str(as_seen / "password"),
            "--username",
            ADMINISTRATOR,
        ),
        *("--auth=scram-sha-256", "--encoding=UTF8", "--locale=C.UTF-8"),
    ]
    try:
        with spawn([initdb, *arguments], signal.SIGTERM, env=plain_environment(), **options) as process:
            printed = process.communicate()[0].decode(errors="replace")
    finally:
        (folder / "password").unlink()
    if process.returncode:
        # The first complaint is the cause; what follows it is tidying up.
        complaint = re.search(r"(?:FATAL: +|initdb: (?:error: )?)(.+)", printed)
        cause = complaint[1] if complaint else printed.strip().rpartition("\n")[2] or "it was ended"
        raise Problem(f"PostgreSQL could not set up {folder} ({cause}).")
    # Renamed last, so that an interrupted first start leaves no half-made data folder.
    (folder / "new").rename(folder / "data")


def _clear_stale_lock(lock: Path) -> None:
    """After a kill or a reboot, the id in this file may be another process's, which stops PostgreSQL.

    Workers left by a killed server are still guarded against, by PostgreSQL's check of shared memory.
    """
    with suppress(FileNotFoundError):
        pid = lock.read_text().partition("\n")[0]
        owner = living(int(pid)) if pid.isdigit() else None
        if owner is None or owner.name() != "postgres":
            lock.unlink()
