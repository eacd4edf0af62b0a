"""The least that `GET /api/business` could cost: one process, a key look-up, one read and a log line."""

import json
import sys
from hashlib import sha256

import asyncpg
import structlog
import uvloop
from aiohttp import web

TOKEN = "floor"
SCHEMA = """
    CREATE TABLE keys (hash bytea PRIMARY KEY, workspace integer, revoked boolean);
    CREATE TABLE pages (workspace integer PRIMARY KEY, sections jsonb);
"""


async def application(database_url: str, sections: str) -> web.Application:
    structlog.configure(
        processors=[structlog.processors.TimeStamper("iso"), structlog.processors.JSONRenderer()]
    )
    log = structlog.get_logger()
    pool = await asyncpg.create_pool(database_url)
    await pool.execute(SCHEMA)
    await pool.execute("INSERT INTO keys VALUES ($1, 1, false)", sha256(TOKEN.encode()).digest())
    await pool.execute("INSERT INTO pages VALUES (1, $1)", sections)

    async def read(request: web.Request) -> web.Response:
        digest = sha256(request.headers["Authorization"].removeprefix("Bearer ").encode()).digest()
        async with pool.acquire() as connection:
            workspace = await connection.fetchval(
                "SELECT workspace FROM keys WHERE hash = $1 AND NOT revoked", digest
            )
            page = await connection.fetchval("SELECT sections FROM pages WHERE workspace = $1", workspace)
        log.info("request", route="/api/business", status=200)
        return web.json_response({"sections": json.loads(page)})

    app = web.Application()
    app.router.add_get("/api/business", read)
    return app


if __name__ == "__main__":
    port, url, page = sys.argv[1:]
    web.run_app(
        application(url, page),
        host="127.0.0.1",
        port=int(port),
        access_log=None,
        loop=uvloop.new_event_loop(),
    )
