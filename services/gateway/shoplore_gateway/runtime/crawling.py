"""Fetches a site's pages, one at a time, as its robots.txt allows."""

import asyncio
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass

from protego import Protego
from yarl import URL

from shoplore_common.http import MIB
from shoplore_common.site_archive import Part, Problem, SiteArchive
from shoplore_gateway.domain.web import addresses, markup
from shoplore_gateway.domain.web.frontier import Frontier, is_pdf
from shoplore_gateway.domain.web.page_marks import NO_MARKS, PageMarks, mark_of
from shoplore_gateway.runtime.web_client import ROBOT_NAME, Fetched, NotFetched, WebClient

# Pages that fail or repeat another count too, so that a site of endless links ends.
_MAX_REQUESTS = 120
_MAX_BYTES = 50 * MIB
_MAX_SITEMAPS = 4
_MAX_STYLESHEETS = 4
_MAX_SKIPS_LISTED = 100
# RFC 9309 asks for at least this much to be read.
_MAX_ROBOTS_BYTES = 500 * 1024
# A page with one of these may be there all the same, so its rows must not be taken for removed.
_OUTAGES: set[Problem] = {"unknown_host", "unreachable", "slow", "server_error", "out_of_time"}
# And with one of these, a page that was read before has left the site, or its first 50 pages.
_DEPARTURES: set[Problem] = {"gone", "too_many", "robots", "other_host"}


@dataclass(frozen=True)
class Limits:
    seconds: float
    pages: int = 50
    pdfs: int = 10


@dataclass(frozen=True)
class Crawled:
    archive: SiteArchive
    # Why some of the site is missing, if it is.
    problem: Problem | None
    marks: PageMarks


class Crawl:
    def __init__(self, client: WebClient, start: URL, limits: Limits, before: PageMarks = NO_MARKS) -> None:
        self._client, self._start, self._limits, self._before = client, start, limits, before
        self._deadline = time.monotonic() + limits.seconds
        self._frontier = Frontier(start)
        self._robots: dict[URL, Protego] = {}
        self._parts: list[Part] = []
        self._counts = Counter[str]()
        self._marks: list[str] = []
        self._skipped: list[tuple[URL, Problem]] = []
        self._stylesheets: list[URL] = []

    async def run(self, *, for_draft: bool = False) -> Crawled:
        """Raises `NotFetched` if the first page cannot be fetched, or no page says anything."""
        first = await self._client.get(self._start, self._require_allowed)
        # "example.com" may have led to "www.example.co.uk/en/".
        self._frontier = Frontier(first.url)
        await self._take(first.url, first, depth=0)
        if first.is_page:
            await self._add_sitemaps(first.url)
        if for_draft:
            await self._take_stylesheets()
        for url, depth in self._frontier:
            try:
                self._require_room("pdf" if is_pdf(url) else "html")
                self._require_time()
                self._counts["requests"] += 1
                await self._take(url, await self._client.get(url, self._require_on_site), depth)
            except NotFetched as error:
                self._skipped.append((url, error.problem))
        if not self._marks:
            raise NotFetched(self._skipped[0][1])

        failed = {mark_of(url): why for url, why in self._skipped if self._is_failure(url, why)}
        departed = {mark_of(url) for url, why in self._skipped if why in _DEPARTURES}
        marks = self._before.after_crawl(set(self._marks), set(failed), departed)
        skipped = [(url.path, why) for url, why in self._skipped[:_MAX_SKIPS_LISTED]]
        archive = SiteArchive(self._parts, skipped, for_draft, sorted(marks.missed))
        return Crawled(archive, next(iter(failed.values()), None), marks)

    async def _take(self, url: URL, fetched: Fetched, depth: int) -> None:
        if fetched.is_page:
            problem = await asyncio.to_thread(self._note_links, fetched, depth)
        else:
            problem = None if fetched.content.lstrip().startswith(b"%PDF-") else "other_kind"
        if problem:
            self._skipped.append((url, problem))
            return
        part = Part("html" if fetched.is_page else "pdf", fetched.url.path, fetched.content, mark_of(url))
        if all(part.content != earlier.content for earlier in self._parts):
            self._require_room(part.kind)
            self._parts.append(part)
            self._counts.update({part.kind: 1, "bytes": len(part.content)})
        self._marks.append(part.mark)

    def _note_links(self, page: Fetched, depth: int) -> Problem | None:
        """Returns why the page itself is not worth reading, if it is not."""
        found = markup.scan(page.content)
        base = addresses.fetchable(found.base, page.url) or page.url
        for link in found.links:
            if url := addresses.fetchable(link.target, base):
                self._frontier.add(url, link.label, depth + 1)
        if depth == 0:
            self._stylesheets = [
                url for each in found.stylesheets if (url := addresses.fetchable(each, base))
            ]
        return found.problem

    async def _add_sitemaps(self, start: URL) -> None:
        named = (addresses.fetchable(each, start) for each in (await self._rules_for(start)).sitemaps)
        sitemaps = [url for url in named if url and self._frontier.is_on_site(url)]
        sitemaps = sitemaps or [start.origin() / "sitemap.xml"]
        for _ in range(_MAX_SITEMAPS):
            if not sitemaps or time.monotonic() > self._deadline:
                break
            try:
                fetched = await self._client.get(sitemap := sitemaps.pop(0), self._require_on_site)
            except NotFetched as error:
                # Most sites have none. It is missed only if pages may have been found by it before.
                if error.problem in _OUTAGES and self._before.known:
                    self._skipped.append((sitemap, error.problem))
            else:
                sitemaps += await asyncio.to_thread(self._note_entries, fetched)

    def _note_entries(self, sitemap: Fetched) -> list[URL]:
        """Returns the further sitemaps that it lists, that of the pages before those of posts or products."""
        listed = (addresses.fetchable(each, sitemap.url) for each in markup.sitemap_entries(sitemap.content))
        entries = [url for url in listed if url and self._frontier.is_on_site(url)]
        for url in filter(self._frontier.is_in_folder, entries):
            self._frontier.add(url, "", depth=2)
        return sorted(
            (url for url in entries if url.suffix == ".xml"), key=lambda url: "page" not in url.name
        )

    async def _take_stylesheets(self) -> None:
        """The site's own come last in a page, after those of the libraries that it uses."""
        own = [url for url in self._stylesheets if self._frontier.is_on_site(url)]
        for url in sorted(own, key=lambda url: ".min." not in url.name)[-_MAX_STYLESHEETS:]:
            with suppress(NotFetched):
                self._require_time()
                sheet = await self._client.get(url, self._require_on_site)
                self._parts.append(Part("css", url.path, sheet.content[:MIB]))

    def _require_room(self, kind: str) -> None:
        counts = self._counts
        is_full = counts[kind] >= (self._limits.pdfs if kind == "pdf" else self._limits.pages)
        if is_full or counts["requests"] > _MAX_REQUESTS or counts["bytes"] > _MAX_BYTES:
            raise NotFetched("too_many")

    def _require_time(self) -> None:
        if time.monotonic() > self._deadline:
            raise NotFetched("out_of_time")

    async def _require_on_site(self, url: URL) -> None:
        if not (self._frontier.is_on_site(url) or is_pdf(url)):
            raise NotFetched("other_host")
        await self._require_allowed(url)

    async def _require_allowed(self, url: URL) -> None:
        rules = await self._rules_for(url)
        if not await asyncio.to_thread(rules.can_fetch, str(url), ROBOT_NAME):
            raise NotFetched("robots")

    async def _rules_for(self, url: URL) -> Protego:
        """As in RFC 9309: without a robots.txt all is allowed, and while it cannot be reached nothing is."""
        if (origin := url.origin()) not in self._robots:
            try:
                content = (await self._client.get(origin / "robots.txt")).content
            except NotFetched as error:
                if error.problem not in ("gone", "forbidden", "sign_in", "redirects"):
                    raise
                content = b""
            text = content[:_MAX_ROBOTS_BYTES].decode("utf-8-sig", "replace")
            self._robots[origin] = await asyncio.to_thread(Protego.parse, text)
        return self._robots[origin]

    def _is_failure(self, url: URL, problem: Problem) -> bool:
        if mark_of(url) in self._before.known:
            return problem not in _DEPARTURES
        return problem in _OUTAGES and self._frontier.is_on_site(url)
