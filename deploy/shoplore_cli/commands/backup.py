"""`shoplore backup` and `restore`: save a home's four databases in one file, and put them back."""

import asyncio
import subprocess
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from zipfile import ZipFile

from rich import filesize

from shoplore_cli import binaries, stack
from shoplore_cli.backups import archive, dumps
from shoplore_cli.backups.snapshots import synchronized_snapshots
from shoplore_cli.databases import Database, databases_of, server_major
from shoplore_cli.errors import CommandError
from shoplore_cli.home import Home, Identity
from shoplore_cli.ports import LOOPBACK
from shoplore_cli.services import Service, base_environment
from shoplore_cli.supervisor import interrupt_on_stop_signals, supervising
from shoplore_common.restoring import REPLACED_URL, SECRETS_LOST


@dataclass(frozen=True)
class RestoreOptions:
    replace: bool
    # Do not apply the replaced home's erasures, deletions, removals and password changes again.
    exact: bool
    keep_credentials: bool
    sealing_key: Path | None


def save(home: Home, path: Path, *, overwrite: bool) -> str:
    identity = home.identity()
    if identity is None:
        raise CommandError(f"{home.path} holds no Shoplore data: give the right folder with --home.")
    if path.exists() and not path.is_file():
        raise CommandError(f"{path} is not a plain file: name a file, such as shoplore.backup.")
    if path.exists() and path.stat().st_size and not overwrite:
        raise CommandError(f"{path} exists already: choose another name, or add --replace.")

    interrupt_on_stop_signals()
    with ExitStack() as resources:
        if running := home.running_parts().get("postgres"):
            server_url = running.url
        else:
            supervisor = resources.enter_context(supervising(home))
            server_url = stack.start_postgres(supervisor, stack.load_identity(home))
        major = asyncio.run(server_major(server_url))
        pg_dump = binaries.postgres_program("pg_dump", major)
        asyncio.run(_dump_all(pg_dump, major, databases_of(identity, server_url), path))
    # The backup is good even if the home's own disk is too full to note it.
    with suppress(OSError):
        home.record_backup()
    key = home.sealing_key if home.sealing_key.exists() else "SHOPLORE_SEALING_KEY"
    return (
        f"Saved {path} ({filesize.decimal(path.stat().st_size)}). "
        "It holds every business's data, unencrypted: keep it somewhere private.\n"
        f"To restore its second factors, webhooks and web addresses too, keep a copy of {key} apart from it."
    )


def restore(home: Home, path: Path, options: RestoreOptions) -> str:
    manifest = archive.check(path)
    given_key = stack.read_sealing_key(options.sealing_key) if options.sealing_key else None
    with supervising(home) as supervisor:
        old = stack.load_identity(home)
        server_url = stack.start_postgres(supervisor, old)
        old_databases = databases_of(old, server_url)
        existing = {service: each for service, each in old_databases.items() if asyncio.run(each.exists())}
        if existing and not options.replace:
            raise CommandError(
                f"{home.path} already holds data: choose an empty --home, or add --replace to lose it."
            )
        major = asyncio.run(server_major(server_url))
        if major < manifest.postgres_major:
            raise CommandError(
                f"This backup needs PostgreSQL {manifest.postgres_major} or newer, not {major}."
            )
        redis_url = stack.start_redis(supervisor, old)

        # The backup goes into databases with new names, and saving those names is the one step that
        # switches the home over. Redis keys change with them, so no old event reaches the restored log.
        fresh = Identity.new(own_postgres=old.own_postgres)
        new = replace(old, id=fresh.id, role_passwords=fresh.role_passwords)
        new_databases = databases_of(new, server_url)
        replaced = {} if options.exact else existing
        # `after-restore` opens no port, so the addresses are placeholders.
        settings = stack.service_settings(
            new, server_url, redis_url, dict.fromkeys(Service, (LOOPBACK, 8080))
        )
        settings[Service.GATEWAY] |= stack.sealing_settings(home)
        if given_key:
            settings[Service.GATEWAY]["SHOPLORE_OLD_SEALING_KEY"] = given_key
        try:
            _load_all(binaries.postgres_program("pg_restore", major), path, new_databases)
            secrets_lost = _after_restore(settings, replaced, keep_credentials=options.keep_credentials)
            if secrets_lost and given_key:
                raise CommandError(f"{options.sealing_key} is not this backup's key; nothing was changed.")
            home.save_identity(new)
        finally:
            for database in (old_databases if home.identity() == new else new_databases).values():
                asyncio.run(database.drop())
    return _restore_summary(home, manifest, options, replaced, secrets_lost=secrets_lost)


async def _dump_all(pg_dump: Path, major: int, databases: dict[Service, Database], path: Path) -> None:
    # As the administrator: row-level security would hide every fact from the database's owner.
    urls = [database.administrator_url for database in databases.values()]
    async with synchronized_snapshots(urls) as snapshots:
        with archive.writing(path, archive.Manifest(datetime.now(UTC), major)) as file:
            for service, url, snapshot in zip(databases, urls, snapshots, strict=True):
                with file.open(archive.member(service), "w", force_zip64=True) as target:
                    dumps.dump(pg_dump, url, snapshot, target)


def _load_all(pg_restore: Path, path: Path, databases: dict[Service, Database]) -> None:
    with ZipFile(path) as file:
        for service, database in databases.items():
            asyncio.run(database.create())
            # As the owner: a dump is SQL, and should have no more power than its service.
            with file.open(archive.member(service)) as source:
                dumps.load(pg_restore, database.url, source)


def _after_restore(
    settings: dict[Service, dict[str, str]], replaced: dict[Service, Database], *, keep_credentials: bool
) -> bool:
    """Run each service's own job. Gives whether the backup's sealed secrets were lost."""
    printed = ""
    for service in Service:
        flags = ["--keep-credentials"] if keep_credentials and service is Service.GATEWAY else []
        replaced_url = replaced[service].url if service in replaced else ""
        result = subprocess.run(
            [*service.command, "after-restore", *flags],
            env=base_environment() | settings[service] | {REPLACED_URL: replaced_url},
            capture_output=True,
            text=True,
        )
        if result.returncode:
            cause = result.stderr.strip().rpartition("\n")[2] or f"{service} was ended."
            raise CommandError(f"Nothing was restored: {cause.removeprefix(f'{service} cannot start. ')}")
        printed += result.stdout
    return SECRETS_LOST in printed


def _restore_summary(
    home: Home,
    manifest: archive.Manifest,
    options: RestoreOptions,
    replaced: dict[Service, Database],
    *,
    secrets_lost: bool,
) -> str:
    lines = [f"Restored the backup of {manifest.taken_at:%Y-%m-%d %H:%M} UTC into {home.path}."]
    if replaced:
        lines.append("The replaced data's erasures, deletions, removals and password changes still hold.")
        lines += [
            f"Those of {each} do not: its database was gone." for each in Service if each not in replaced
        ]
    else:
        lines.append(
            "Deletions made since then must be repeated: erased facts, turned-off memories, deleted "
            "businesses, removed members and closed accounts are back. So are old passwords."
        )
    if not options.keep_credentials:
        lines.append(
            "Every sign-in, key, token and invite was revoked: people sign in again and make new ones."
        )
    else:
        but = "except" if replaced else "including"
        lines.append(f"Sign-ins, keys, tokens and invites work as they did then, {but} any revoked since.")
    if secrets_lost:
        lines.append(f"{SECRETS_LOST} To keep them, restore again with --replace --sealing-key FILE.")
    elif options.sealing_key:
        lines.append(f"Backups from now on need this home's own key: keep a copy of {home.sealing_key}.")
    return "\n".join([*lines, "Start it with `shoplore up` and the same --home."])
