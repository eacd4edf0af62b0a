"""Asking a server or a service whether it is ready."""

import asyncio
import urllib.request
from http.client import HTTPException

from shoplore_cli.problem import Problem

# The services are on this machine, so a proxy named in the environment must not be asked for them.
direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def is_ready(name: str, url: str) -> bool:
    return {"postgres": postgres_ready, "redis": redis_ready}.get(name, service_ready)(url)


def service_ready(url: str) -> bool:
    try:
        direct.open(f"{url}/readyz", timeout=5).close()
    except (OSError, HTTPException):
        return False
    return True


def postgres_ready(url: str) -> bool:
    from shoplore_cli.databases import connected

    async def ask() -> None:
        async with connected(url) as connection:
            await connection.execute("SELECT 1")

    try:
        asyncio.run(ask())
    except Problem:
        return False
    return True


def redis_ready(url: str) -> bool:
    import redis
    from redis.backoff import NoBackoff
    from redis.retry import Retry

    try:
        with redis.Redis.from_url(url, socket_connect_timeout=5, retry=Retry(NoBackoff(), 0)) as client:
            return bool(client.ping())
    except (redis.RedisError, ValueError):
        return False
