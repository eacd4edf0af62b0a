"""Each service's own database and role, made by the server's administrator."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from urllib.parse import parse_qsl, urlencode, urlsplit

import asyncpg

from shoplore_cli.binaries import MIN_POSTGRES_MAJOR
from shoplore_cli.errors import CommandError
from shoplore_cli.home import Identity
from shoplore_cli.services import Service
from shoplore_common.database_url import for_asyncpg
from shoplore_common.errors import StartupError

_EXISTS = "SELECT true FROM pg_database WHERE datname = $1"


@dataclass(frozen=True)
class Database:
    """A database, and its owner role of the same name. We generate name and password: no quoting."""

    server_url: str
    name: str
    password: str

    @property
    def url(self) -> str:
        """The URL that connects as the database's owner."""
        parts = urlsplit(self.administrator_url)
        query = [(key, value) for key, value in parse_qsl(parts.query) if key not in ("user", "password")]
        address = parts.netloc.rpartition("@")[2]
        return parts._replace(
            netloc=f"{self.name}:{self.password}@{address}", query=urlencode(query)
        ).geturl()

    @property
    def administrator_url(self) -> str:
        parts = urlsplit(self.server_url)
        return f"{parts.scheme}://{parts.netloc}/{self.name}?{parts.query}".removesuffix("?")

    async def create(self) -> None:
        """Make whatever is missing, so that an interrupted first start can be run again."""
        async with connected(self.server_url) as server:
            if server.get_server_version().major < MIN_POSTGRES_MAJOR:
                raise CommandError(
                    f"Shoplore needs PostgreSQL {MIN_POSTGRES_MAJOR} or newer, and this server is older."
                )
            if not await server.fetchval("SELECT true FROM pg_roles WHERE rolname = $1", self.name):
                # A managed server's administrator is not a superuser, so needs the GRANT to set OWNER below.
                await server.execute(
                    f"CREATE ROLE {self.name} LOGIN PASSWORD '{self.password}';"
                    f"GRANT {self.name} TO CURRENT_USER"
                )
            if not await server.fetchval(_EXISTS, self.name):
                await server.execute(
                    f"CREATE DATABASE {self.name} OWNER {self.name} TEMPLATE template0 ENCODING 'UTF8'"
                )
            await server.execute(f"REVOKE ALL ON DATABASE {self.name} FROM PUBLIC")

    async def exists(self) -> bool:
        async with connected(self.server_url) as server:
            return bool(await server.fetchval(_EXISTS, self.name))

    async def drop(self) -> None:
        async with connected(self.server_url) as server:
            await server.execute(f"DROP DATABASE IF EXISTS {self.name} WITH (FORCE)")
            await server.execute(f"DROP ROLE IF EXISTS {self.name}")


def databases_of(identity: Identity, server_url: str) -> dict[Service, Database]:
    return {
        service: Database(
            server_url, f"shoplore_{identity.id}_{service.identifier}", identity.role_passwords[service]
        )
        for service in Service
    }


async def server_major(url: str) -> int:
    async with connected(url) as server:
        return server.get_server_version().major


@asynccontextmanager
async def connected(url: str) -> AsyncIterator["asyncpg.Connection[asyncpg.Record]"]:
    try:
        connection = await asyncpg.connect(
            for_asyncpg(url), timeout=10, command_timeout=120, statement_cache_size=0
        )
    except StartupError as error:
        raise CommandError(str(error)) from None
    except ValueError:
        raise CommandError(
            "SHOPLORE_DATABASE_URL must look like postgresql://USER:PASSWORD@HOST:PORT/postgres."
        ) from None
    except (OSError, asyncpg.PostgresError, asyncpg.InterfaceError) as error:
        cause = str(error) or "no answer"
        raise CommandError(
            f"Cannot connect to PostgreSQL ({cause}): check it and SHOPLORE_DATABASE_URL."
        ) from None
    try:
        yield connection
    except asyncpg.InsufficientPrivilegeError:
        raise CommandError(
            "The user in SHOPLORE_DATABASE_URL must be allowed to create roles and databases."
        ) from None
    except (OSError, asyncpg.PostgresError, asyncpg.InterfaceError) as error:
        raise CommandError(
            f"PostgreSQL failed ({str(error).splitlines()[0] if str(error) else 'no answer'})."
        ) from None
    finally:
        await connection.close()
