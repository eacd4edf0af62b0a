import asyncpg
import pytest

from shoplore_common.errors import StartupError
from shoplore_fact_memory import app
from shoplore_fact_memory.stores import facts, transaction
from tests.harness.servers import query

UNGUARDED = """
    SELECT relname FROM pg_class JOIN pg_attribute ON attrelid = oid AND attname = 'workspace_id'
    WHERE relkind = 'r' AND NOT (relrowsecurity AND relforcerowsecurity)
"""


async def test_every_table_of_a_workspace_has_forced_row_security(business, database):
    assert query(database.url, UNGUARDED) == []


async def test_a_query_that_forgets_its_workspace_reaches_no_other(business):
    other, database = business.another(), business.state.service.database
    await business.add("The soup is pumpkin.")
    await other.add("The bread is rye.")

    async with transaction.begin(database, business.caller) as tx:
        assert [row[0] for row in await tx.connection.fetch("SELECT text FROM facts")] == [
            "The soup is pumpkin."
        ]
        assert await tx.connection.execute("DELETE FROM facts") == "DELETE 1"
        assert await tx.connection.execute("UPDATE memories SET deleted = true") == "UPDATE 1"

    assert await other.search("bread") == ["The bread is rye."]


async def test_a_row_cannot_be_written_for_another_workspace(business):
    with pytest.raises(asyncpg.InsufficientPrivilegeError):
        async with transaction.begin(business.state.service.database, business.caller) as tx:
            await tx.connection.execute("INSERT INTO keep_lists VALUES ($1, '{}')", business.another().id)


async def test_a_pooled_connection_remembers_no_workspace(business):
    await business.add("The soup is pumpkin.")
    async with business.state.service.database.connection() as connection:
        assert await connection.fetchval("SELECT count(*) FROM facts") == 0


async def test_a_role_that_bypasses_it_stops_start_up(business, settings, database):
    with pytest.raises(StartupError, match="row-level security"):
        async with app.running(settings.model_copy(update={"database_url": database.administrator_url})):
            pass


async def test_a_long_list_is_planned_afresh_in_its_own_transaction_alone(business):
    async def mode_after(numbers):
        async with transaction.begin(business.state.service.database, business.caller) as tx:
            await facts.by_numbers(tx, numbers)
            return await tx.connection.fetchval("SHOW plan_cache_mode")

    assert [await mode_after(range(1000)), await mode_after(range(5))] == ["force_custom_plan", "auto"]
