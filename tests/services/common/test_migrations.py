import asyncio

import asyncpg
import pytest

from shoplore_business_memory import app
from shoplore_common.database import Database
from shoplore_common.errors import StartupError
from shoplore_common.migrations import migrate
from shoplore_common.settings import BackEndSettings
from tests.harness.in_process import KEY, rows, settings_on

FIRST = {"0001_shelf.sql": "CREATE TABLE shelf (item text)"}
SECOND = {"0002_tea.sql": "INSERT INTO shelf VALUES ('tea')"}


@pytest.fixture
def database(servers):
    return servers.fresh_database()


@pytest.fixture
def settings(servers, database):
    return BackEndSettings(**settings_on(servers, database), service_key=KEY)


async def apply(settings, migrations):
    replica = Database("a replica", settings)
    async with replica.pool:
        await migrate(replica, migrations)


async def test_replicas_that_start_together_apply_each_migration_once_and_in_order(settings, database):
    await asyncio.gather(*(apply(settings, SECOND | FIRST) for _ in range(4)))
    assert await rows(database, "TABLE shelf") == [("tea",)]


async def test_an_upgrade_is_all_or_nothing(settings, database):
    await apply(settings, FIRST)
    with pytest.raises(asyncpg.UndefinedTableError):
        await apply(settings, FIRST | SECOND | {"0003_broken.sql": "TABLE missing"})
    assert await rows(database, "TABLE shelf") == []

    await apply(settings, FIRST | SECOND)
    assert await rows(database, "TABLE shelf") == [("tea",)]


@pytest.mark.parametrize(
    ("history", "message"),
    [
        ("UPDATE migrations SET checksum = 'of other text'", r"0001_\w+\.sql was edited"),
        ("INSERT INTO migrations VALUES ('9999_later.sql', '')", r"9999_later\.sql, so it is newer"),
    ],
)
async def test_a_service_does_not_start_on_a_schema_that_is_not_its_own(settings, database, history, message):
    async with app.running(settings):
        await rows(database, history)
    with pytest.raises(StartupError, match=message):
        await app.running(settings).__aenter__()
