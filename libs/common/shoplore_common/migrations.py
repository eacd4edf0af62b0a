"""Numbered SQL files, each applied once, in order, and never edited afterwards."""

from collections.abc import Mapping
from hashlib import sha256
from importlib.resources import files

from shoplore_common.database import LONG_TIMEOUT, Connection, Database
from shoplore_common.errors import StartupError
from shoplore_common.logs import log

_LOCK = "SELECT pg_advisory_xact_lock(hashtext('shoplore.migrations'))"
_CREATE_TABLE = """
    CREATE TABLE IF NOT EXISTS migrations (
        name       text PRIMARY KEY,
        checksum   text NOT NULL,
        applied_at timestamptz NOT NULL DEFAULT now()
    )
"""


def of_package(package: str) -> dict[str, str]:
    """Reads the SQL in a package's `migrations` folder, by file name."""
    found = (files(package) / "migrations").iterdir()
    return {file.name: file.read_text(encoding="utf-8") for file in found if file.name.endswith(".sql")}


def of_service(name: str) -> dict[str, str]:
    return of_package(f"shoplore_{name.replace('-', '_')}")


async def migrate(database: Database, migrations: Mapping[str, str]) -> None:
    """Applies the new migrations in one transaction, under a lock so that replicas may start together."""
    async with database.transaction() as connection:
        await connection.execute(_LOCK, timeout=LONG_TIMEOUT)
        await apply(connection, migrations)


async def apply(connection: Connection, migrations: Mapping[str, str]) -> None:
    checksums = {name: sha256(sql.encode()).hexdigest() for name, sql in migrations.items()}
    await connection.execute(_CREATE_TABLE)
    rows = await connection.fetch("SELECT name, checksum FROM migrations")
    applied = {row["name"]: row["checksum"] for row in rows}
    _check_history(applied, checksums)
    for name in sorted(migrations.keys() - applied.keys()):
        await connection.execute(migrations[name], timeout=LONG_TIMEOUT)
        await connection.execute(
            "INSERT INTO migrations (name, checksum) VALUES ($1, $2)", name, checksums[name]
        )
        log.info("migration.applied", migration=name)


def _check_history(applied: Mapping[str, str], known: Mapping[str, str]) -> None:
    for name, checksum in sorted(applied.items()):
        if name not in known:
            raise StartupError(
                f"The database has migration {name}, so it is newer than this Shoplore: upgrade Shoplore."
            )
        if checksum != known[name]:
            raise StartupError(
                f"Migration {name} was edited after it was applied: put the released file back."
            )
