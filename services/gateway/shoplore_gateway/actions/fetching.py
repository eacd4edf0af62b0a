"""Fetches what a web address gives, as one file that fact-memory can read."""

import asyncio
from dataclasses import dataclass, field

from yarl import URL

from shoplore_common.contracts.following import Follow
from shoplore_common.errors import Refusal
from shoplore_common.site_archive import PROBLEMS, Problem
from shoplore_gateway.domain.web import addresses, markup
from shoplore_gateway.domain.web.page_marks import NO_MARKS, PageMarks
from shoplore_gateway.runtime.context import Context
from shoplore_gateway.runtime.crawling import Crawl, Limits
from shoplore_gateway.runtime.web_client import NotFetched, WebClient

WHILE_WAITING = Limits(seconds=40)
# Menus, prices and contact details come first, and the page holds little.
FOR_DRAFT = Limits(seconds=20, pages=15, pdfs=3)
IN_BACKGROUND = Limits(seconds=300)


@dataclass(frozen=True)
class Source:
    url: URL = field(repr=False)
    follow: Follow
    # These two are from earlier fetches.
    is_file: bool = False
    marks: PageMarks = NO_MARKS


@dataclass(frozen=True)
class Edition:
    source: Source
    content: bytes = field(repr=False)
    # Why some of a site is missing, if it is.
    problem: Problem | None = None


async def fetch_typed(
    context: Context, typed: str, follow: Follow, limits: Limits = WHILE_WAITING, *, for_draft: bool = False
) -> Edition:
    """The first fetch of an address. A refusal names the cause."""
    url = addresses.parse(typed)
    source = Source(url, "page" if addresses.names_a_file(url) and not for_draft else follow)
    try:
        try:
            return await fetch(context, source, limits, for_draft=for_draft)
        except NotFetched as error:
            # As a browser does for "example.com". A page's address may be a secret, so it stays on https.
            if error.problem != "unreachable" or source.follow == "page" or addresses.has_scheme(typed):
                raise
        return await fetch(context, Source(url.with_scheme("http"), follow), limits, for_draft=for_draft)
    except NotFetched as error:
        raise Refusal.of_field("url", PROBLEMS[error.problem]) from None


async def fetch(context: Context, source: Source, limits: Limits, *, for_draft: bool = False) -> Edition:
    """Raises `NotFetched`."""
    gateway = context.gateway
    async with (
        gateway.fetches.slot(context.workspace.id),
        WebClient.open(gateway.settings.fetch_allow) as client,
    ):
        if source.follow == "page":
            return await _fetch_page(client, source)
        crawled = await Crawl(client, source.url, limits, source.marks).run(for_draft=for_draft)
    return Edition(Source(source.url, "site", False, crawled.marks), crawled.archive.pack(), crawled.problem)


async def _fetch_page(client: WebClient, source: Source) -> Edition:
    fetched = await client.get(source.url)
    if fetched.is_page:
        # An unshared sheet answers with a web page, and no error.
        if source.is_file or addresses.names_a_file(source.url):
            raise NotFetched("sign_in")
        if problem := (await asyncio.to_thread(markup.scan, fetched.content)).problem:
            raise NotFetched(problem)
    return Edition(Source(source.url, "page", is_file=not fetched.is_page), fetched.content)
