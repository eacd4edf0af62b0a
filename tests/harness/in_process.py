"""One service inside the test's own process, on real servers."""

import asyncio
import secrets
import time
from uuid import uuid4

from shoplore_cli.databases import connected
from shoplore_common import identity
from shoplore_common.identity import Actor, Caller, Workspace

KEY = secrets.token_hex(32)
OPERATOR_TOKEN = secrets.token_hex(32)


def settings_on(servers, database):
    """What every service needs, with Redis keys that nothing else uses."""
    shared = {name.removeprefix("SHOPLORE_").lower(): value for name, value in servers.settings.items()}
    own = {"database_url": database.url, "redis_prefix": secrets.token_hex(6)}
    return shared | own | {"operator_token": OPERATOR_TOKEN}


def new_owner():
    return Caller(workspace=Workspace(id=uuid4()), actor=Actor(kind="user", id=uuid4(), role="owner"))


async def ask(client, caller, call, body=None, *, expect=200):
    """Call a back end as the gateway does, and give the reply's JSON."""
    headers = {"Authorization": f"Bearer {identity.mint(caller, call.service, KEY)}"}
    async with client.post(call.path, json=body, headers=headers) as reply:
        assert reply.status == expect, await reply.text()
        return await reply.json()


async def rows(database, sql, *arguments):
    async with connected(database.administrator_url) as connection:
        return [tuple(row) for row in await connection.fetch(sql, *arguments)]


async def until(condition, what, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := await condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        await asyncio.sleep(0.02)
    return result
