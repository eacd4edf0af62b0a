"""Everything that a stack has stored, as text to look for words in."""

from contextlib import contextmanager
from itertools import takewhile

import redis

from shoplore_cli.services import Service
from tests.harness.servers import query

TABLES = "SELECT tablename FROM pg_tables WHERE schemaname = 'public'"


def tables(url):
    return {row["tablename"] for row in query(url, TABLES)}


def tables_holding(stack, *words):
    """`service.table` for each table that has one of the words, in any case, as text or as bytes."""
    spellings = [*words, *(word.encode().hex() for word in words)]
    patterns = [f"%{spelling}%" for spelling in spellings]
    found = set()
    for service in Service:
        url = stack.database_url(service)
        looks = (
            f"""(SELECT '{service}.{table}' FROM "{table}" t WHERE t::text ILIKE ANY ($1) LIMIT 1)"""
            for table in tables(url)
        )
        found |= {row[0] for row in query(url, " UNION ALL ".join(looks), patterns)}
    return found


@contextmanager
def redis_commands(stack):
    """Once the block ends, the list holds every command that Redis was sent during it."""
    commands = []
    with redis.Redis.from_url(stack.redis_url, protocol=2) as client, client.monitor() as monitor:
        yield commands
        client.echo("enough")
        commands += takewhile("ECHO enough".__ne__, (each["command"] for each in monitor.listen()))
