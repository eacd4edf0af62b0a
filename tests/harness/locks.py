"""Staging a race: hold a PostgreSQL lock, and know when requests are queued behind it."""

import asyncio
from contextlib import contextmanager

import asyncpg

from tests.harness.servers import query
from tests.harness.stack import wait_until

WAITING = """
    SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'
"""


@contextmanager
def holding(url, statement, *arguments):
    """Keeps the locks that the statement takes until the block ends."""
    with asyncio.Runner() as runner:
        connection = runner.run(asyncpg.connect(url, statement_cache_size=0))
        try:
            runner.run(connection.execute("BEGIN"))
            runner.run(connection.execute(statement, *arguments))
            yield
        finally:
            runner.run(connection.close())


def wait_for_waiters(url, count):
    wait_until(lambda: query(url, WAITING)[0][0] >= count, f"{count} waiting for a lock", 30)
