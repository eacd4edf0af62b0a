"""Fetches an address that a user chose, through the guarded connector and within bounds."""

import asyncio
import codecs
import re
from collections.abc import AsyncIterator, Awaitable, Callable, Collection
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from typing import Self

import aiohttp
from yarl import URL

from shoplore_common import outbound
from shoplore_common.http import MIB
from shoplore_common.site_archive import Problem
from shoplore_gateway.domain.web import addresses

# What a site's robots.txt calls us.
ROBOT_NAME = "Shoplore"
MAX_FILE_BYTES = 20 * MIB
MAX_PAGE_BYTES = 5 * MIB
_MAX_REDIRECTS = 5
_SECONDS = 20
_REDIRECTS = (301, 302, 303, 307, 308)
_STATUS_PROBLEMS: dict[int, Problem] = {401: "sign_in", 403: "forbidden", 404: "gone", 410: "gone"}
_STARTS_AS_PAGE = re.compile(rb"(?:\xef\xbb\xbf)?\s*+<(?:!doctype\s+html|html)\b", re.IGNORECASE)
_STARTS_WITH_TAG = re.compile(rb"(?:\xef\xbb\xbf)?\s*+<")

# Raises `NotFetched` for an address that must not be asked for.
Check = Callable[[URL], Awaitable[None]]


class NotFetched(Exception):
    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.problem = problem


@dataclass(frozen=True)
class Fetched:
    # After any redirects.
    url: URL = field(repr=False)
    content: bytes = field(repr=False)
    is_page: bool


@dataclass(frozen=True)
class WebClient:
    session: aiohttp.ClientSession
    seconds: float = _SECONDS

    @classmethod
    @asynccontextmanager
    async def open(cls, allow: Collection[outbound.Network]) -> AsyncIterator[Self]:
        async with aiohttp.ClientSession(
            connector=outbound.guarded_connector(allow),
            cookie_jar=aiohttp.DummyCookieJar(),
            headers={"User-Agent": f"{ROBOT_NAME} (reads a business's pages at its request)"},
        ) as session:
            yield cls(session)

    async def get(self, url: URL, check: Check | None = None) -> Fetched:
        """Raises `NotFetched`. `check` sees the address and each redirect, as the connector's guard does."""
        try:
            async with asyncio.timeout(self.seconds):
                return await self._follow(url, check)
        except TimeoutError:
            raise NotFetched("slow") from None
        except aiohttp.ClientConnectorCertificateError:
            raise NotFetched("certificate") from None
        except aiohttp.ClientConnectorDNSError:
            raise NotFetched("unknown_host") from None
        except aiohttp.ClientConnectorError as error:
            is_private = isinstance(error.os_error, outbound.PrivateAddressError)
            raise NotFetched("private_address" if is_private else "unreachable") from None
        except (aiohttp.ClientError, OSError, ValueError):
            raise NotFetched("unreachable") from None

    async def _follow(self, url: URL, check: Check | None) -> Fetched:
        for _ in range(_MAX_REDIRECTS + 1):
            if check:
                await check(url)
            async with self.session.get(url, allow_redirects=False) as reply:
                if reply.status == 200:
                    return await _read(url, reply)
                if reply.status not in _REDIRECTS:
                    raise NotFetched(_STATUS_PROBLEMS.get(reply.status, "server_error"))
                if not (target := addresses.fetchable(reply.headers.get("Location", ""), url)):
                    break
                url = target
        raise NotFetched("redirects")


async def _read(url: URL, reply: aiohttp.ClientResponse) -> Fetched:
    says_page = reply.content_type in ("text/html", "application/xhtml+xml")
    limit, received = MAX_PAGE_BYTES if says_page else MAX_FILE_BYTES, bytearray()
    # The chunks are unpacked already, so this bounds a compressed reply too.
    async for chunk in reply.content.iter_chunked(64 * 1024):
        received += chunk
        if len(received) > limit:
            raise NotFetched("too_large")
    content = bytes(received)
    is_page = bool(_STARTS_AS_PAGE.match(content) or (says_page and _STARTS_WITH_TAG.match(content)))
    if is_page and len(content) > MAX_PAGE_BYTES:
        raise NotFetched("too_large")
    if is_page and not _STARTS_AS_PAGE.match(content):
        # The readers go by the content alone.
        content = b"<!doctype html>" + content.removeprefix(codecs.BOM_UTF8)
    is_text = is_page or (reply.content_type.startswith("text/") and not says_page)
    return Fetched(url, _in_utf8(content, reply.charset) if is_text else content, is_page)


def _in_utf8(content: bytes, charset: str | None) -> bytes:
    """The readers never see the header that names the encoding. Western European they tell by themselves."""
    with suppress(LookupError, ValueError):
        name = codecs.lookup(charset or "utf-8").name
        if name not in ("utf-8", "ascii", "iso8859-1", "cp1252", "punycode", "idna"):
            return content.decode(name).encode("utf-8-sig")
    return content
