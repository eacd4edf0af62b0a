"""What the four `after-restore` jobs share.

A backup knows nothing of what was erased, deleted or revoked after it. The database that it replaces does, so
each job may be given that one, to apply those changes again. Only positive evidence counts, such as a row in
`deletion_marks`. That something is merely absent proves nothing: the replaced database may be the older one.
"""

import os
from argparse import ArgumentParser
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, nullcontext
from urllib.parse import urlsplit
from uuid import UUID

import asyncpg

from shoplore_common import app, migrations
from shoplore_common.database import LONG_TIMEOUT, Connection, Database
from shoplore_common.errors import Refusal, StartupError
from shoplore_common.service import Service
from shoplore_common.settings import Settings

# Given the restored service and, unless the backup is wanted exactly, the database that it replaces.
Job = Callable[[Service, Connection | None], Awaitable[None]]

REPLACED_URL = "SHOPLORE_REPLACED_DATABASE_URL"
SECRETS_LOST = (
    "The backup's sealing key was not given, so every second factor was removed, "
    "and every webhook is off until it has a new secret."
)


def argument_parser(name: str) -> ArgumentParser:
    parser = ArgumentParser(name)
    parser.add_argument("job", nargs="?", choices=["after-restore"], help="do this instead of serving")
    parser.add_argument(
        "--replaced",
        metavar="NAME",
        help=f"the database that the backup replaces, on the same server; for another, set {REPLACED_URL}",
    )
    return parser


def run(name: str, settings_class: type[Settings], job: Job, replaced_name: str | None) -> None:
    async def main(settings: Settings) -> None:
        url = os.environ.get(REPLACED_URL)
        if replaced_name:
            url = urlsplit(settings.database_url)._replace(path=f"/{replaced_name}").geturl()
        async with (
            Service.running(name, settings) as service,
            _reading(service, url) if url else nullcontext() as replaced,
        ):
            await job(service, replaced)

    app.run(name, settings_class, main)


async def copy_marks(replaced: Connection, restored: Connection) -> None:
    """Copies them all, since a later restore may bring back what this backup did not hold."""
    marks = [row["mark"] for row in await replaced.fetch("TABLE deletion_marks", timeout=LONG_TIMEOUT)]
    await restored.execute(
        "INSERT INTO deletion_marks SELECT unnest($1::uuid[]) ON CONFLICT DO NOTHING",
        marks,
        timeout=LONG_TIMEOUT,
    )


async def marked(restored: Connection, table: str) -> list[UUID]:
    """The ids of the table's rows that were deleted once, and that the backup has brought back."""
    rows = await restored.fetch(
        f"SELECT id FROM {table} JOIN deletion_marks ON mark = md5(id::text)::uuid", timeout=LONG_TIMEOUT
    )
    return [row["id"] for row in rows]


@asynccontextmanager
async def _reading(service: Service, url: str) -> AsyncIterator[Connection]:
    """The replaced database may be an older release's, so it is migrated, in a transaction that is undone."""
    database = Database(
        f"the replaced {service.name}", service.settings.model_copy(update={"database_url": url})
    )
    try:
        async with database.pool, database.connection() as connection:
            await connection.execute("BEGIN")
            await migrations.apply(connection, migrations.of_service(service.name))
            yield connection
            await connection.execute("ROLLBACK")
    except (Refusal, StartupError, asyncpg.PostgresError) as error:
        # Not PostgreSQL's message, which may quote a row.
        cause = error if isinstance(error, StartupError) else type(error.__cause__ or error).__name__
        raise StartupError(
            f"The deletions in the replaced database of {service.name} cannot be applied ({cause}). "
            "To go on without them, restore with --exact."
        ) from None
