"""Each service has a database and a role of its own."""

import pytest

from shoplore_cli.databases import Database
from shoplore_cli.errors import CommandError
from shoplore_cli.ports import reserved_port
from shoplore_common.database_url import for_asyncpg
from shoplore_common.errors import StartupError
from tests.harness.callers import sign_up
from tests.harness.servers import finish, query
from tests.harness.stack import environment, shoplore


def test_an_owner_is_unprivileged_and_kept_out_of_other_databases(servers):
    mine, theirs = servers.fresh_database(), servers.fresh_database()

    query(mine.url, "CREATE TABLE notes (id int)")
    powers = "SELECT rolsuper, rolbypassrls, rolcreatedb, rolcreaterole FROM pg_roles WHERE rolname = user"
    assert not any(query(mine.url, powers)[0])
    with pytest.raises(CommandError, match="permission denied"):
        query(
            mine.url.replace(f"/{mine.name}", f"/{theirs.name}").replace(theirs.name, mine.name, 1),
            "SELECT 1",
        )


async def test_making_a_database_again_keeps_what_it_holds(servers):
    database = servers.fresh_database()
    query(database.url, "CREATE TABLE notes AS SELECT 7 AS id")

    await database.create()

    assert query(database.url, "SELECT id FROM notes")[0]["id"] == 7


def test_an_administrator_need_not_be_a_superuser(servers):
    administrator = servers.fresh_database()
    database = Database(administrator.url, f"{administrator.name}_made", "a-password-of-its-own")
    with pytest.raises(CommandError, match="allowed to create roles and databases"):
        finish(database.create())

    query(servers.database_url, f"ALTER ROLE {administrator.name} CREATEROLE CREATEDB")
    finish(database.create())
    assert finish(database.exists())
    finish(database.drop())
    assert not finish(database.exists())


@pytest.mark.parametrize(
    ("server", "owner"),
    [
        ("postgres://root:p%40ss@db:6432/postgres", "postgres://shop:pw@db:6432/shop"),
        (
            "postgresql://db?user=root&password=x&sslmode=require",
            "postgresql://shop:pw@db/shop?sslmode=require",
        ),
        ("postgresql://root@[::1]:5432", "postgresql://shop:pw@[::1]:5432/shop"),
        ("postgresql:///postgres?host=/run/pg", "postgresql://shop:pw@/shop?host=%2Frun%2Fpg"),
    ],
)
def test_an_owners_url_keeps_the_server_and_its_options_only(server, owner):
    assert Database(server, "shop", "pw").url == owner


def test_a_url_with_a_providers_options_starts_a_stack(servers, start_stack):
    separator = "&" if "?" in servers.database_url else "?"
    url = f"{servers.database_url}{separator}channel_binding=prefer&connect_timeout=10&keepalives=1"

    stack = start_stack(DATABASE_URL=url)

    assert sign_up(stack.url).new_business(facts=True).add("We open at nine.")


@pytest.mark.parametrize(
    "options",
    [
        "channel_binding=require",
        "sslmode=require&channel_binding=requir%65",
        "sslmode=verify-full&channel_binding=require&sslmode=disable",
    ],
)
def test_channel_binding_is_refused_unless_the_certificate_is_checked_instead(options):
    with pytest.raises(StartupError, match="sslmode=verify-full"):
        for_asyncpg(f"postgresql://me@db/shop?{options}")


def test_up_says_what_to_use_in_place_of_channel_binding(servers, tmp_path):
    url = f"{servers.database_url.partition('?')[0]}?channel_binding=require"

    with reserved_port() as port:
        result = shoplore("up", "--home", tmp_path, "--port", port, env=environment({"DATABASE_URL": url}))

    assert (result.returncode, "sslmode=verify-full" in result.stderr) == (1, True), result.stderr


@pytest.mark.parametrize(
    ("options", "kept"),
    [
        ("", ""),
        ("?connect_timeout=10", ""),
        ("?sslmode=verify-full&channel_binding=require", "?sslmode=verify-full"),
        ("?gssencmode=disable&options=-c%20jit%3Doff", "?options=-c%20jit%3Doff"),
        ("?gssencmode=require&require_auth=gss", "?gssencmode=require&require_auth=gss"),
    ],
)
def test_asyncpg_gets_no_option_that_only_libpq_knows_unless_it_demands_a_check(options, kept):
    assert for_asyncpg(f"postgresql://me:p%3F@db/shop{options}") == f"postgresql://me:p%3F@db/shop{kept}"
