"""Which of a site's pages is fetched next: menus and prices first."""

import heapq
import re
from collections.abc import Iterator

from slugify import slugify
from yarl import URL

from shoplore_gateway.domain.web import addresses


def _any_of(starts: str) -> re.Pattern[str]:
    return re.compile(rf"(?:^|-)(?:{'|'.join(starts.split())})")


# How the words of a link's text or path start, in the seven languages that Shoplore reads.
_PRICES = _any_of(
    "menu pric rates fees tarif preis speise getrank .*karte cart[ae] precio preco prezz listino cardapio "
    "ementa prij .*kaart servi[cz] leistung prestation dienst treatment food drink"
)
_BASICS = _any_of(
    "[ck]onta[ckt] hours open offnung horai horari orari openingstijd about ueber uber a-propos sobre "
    "nosotros chi-siamo over-ons find visit location anfahrt impressum faq polic terms agb condi voorwaarden "
    "deliver shipping return book reserv"
)
_LAST = _any_of(
    r"blog news post tag categor author archiv galer galler privac datenschutz confidential cookie "
    r"page-\d 20\d\d"
)
_NEVER = _any_of(
    "log-?in log-?out sign-?in sign-?up wp-admin wp-json cdn-cgi add-to-cart checkout my-account"
)
_NOT_A_PAGE = re.compile(
    r"\.(?:jpe?g|png|gif|webp|avif|svg|ico|mp[34]|mov|webm|zip|css|js|json|xml|rss|woff2?)$", re.IGNORECASE
)
_INDEX_FILE = re.compile(r"(?:/index\.(?:html?|php))?/*$")
_TRACKING = ("utm_", "fbclid", "gclid")
# Endless links must not fill the memory.
_MAX_KNOWN = 5_000


def is_pdf(url: URL) -> bool:
    return url.path.lower().endswith(".pdf")


def identity(url: URL) -> str:
    """Equal for the spellings of one page, such as "/menu", "/menu/" and "/menu/index.html"."""
    query = [(name, value) for name, value in url.query.items() if not name.startswith(_TRACKING)]
    return repr((addresses.site_of(url), _INDEX_FILE.sub("", url.path, count=1), sorted(query)))


class Frontier:
    def __init__(self, start: URL) -> None:
        self._site = addresses.site_of(start)
        # On a shared host, such as "example.org/cafe/", the other folders are other people's.
        last = start.path.rpartition("/")[2]
        self._folder = start.path.removesuffix(last if "." in last else "")
        self._known = {identity(start)}
        self._queue: list[tuple[tuple[bool, int, int, int], URL]] = []

    def __iter__(self) -> Iterator[tuple[URL, int]]:
        """Each address with its distance in links from the start. More may be added meanwhile."""
        while self._queue:
            (_, _, depth, _), url = heapq.heappop(self._queue)
            yield url, depth

    def is_on_site(self, url: URL) -> bool:
        return addresses.site_of(url) == self._site

    def is_in_folder(self, url: URL) -> bool:
        return url.path.startswith(self._folder)

    def add(self, url: URL, label: str, depth: int) -> None:
        if len(self._known) >= _MAX_KNOWN or url.user or _NOT_A_PAGE.search(url.path):
            return
        if (key := identity(url)) in self._known:
            return
        words = slugify(f"{label} {url.path_qs.removeprefix(self._folder)[:200]}")
        rank = 3 if _LAST.search(words) else 0 if _PRICES.search(words) else 1 if _BASICS.search(words) else 2
        # Site builders keep a menu's PDF on a host of their own. Any other file there is someone else's.
        is_ours = self.is_on_site(url) or (is_pdf(url) and _PRICES.search(words))
        if is_ours and not _NEVER.search(words):
            self._known.add(key)
            is_aside = not (self.is_in_folder(url) or is_pdf(url) or rank == 0)
            heapq.heappush(self._queue, ((is_aside, rank, depth, len(self._known)), url))
