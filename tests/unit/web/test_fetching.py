"""Addresses, bounds and crawling, against servers on loopback."""

import gzip
from dataclasses import replace
from ipaddress import ip_network

import pytest
from yarl import URL

from shoplore_common.errors import Refusal
from shoplore_gateway.domain.web import addresses, markup
from shoplore_gateway.domain.web.page_marks import NO_MARKS
from shoplore_gateway.runtime.crawling import Crawl, Limits
from shoplore_gateway.runtime.web_client import NotFetched, WebClient
from tests.harness.sites import Site, endless, page, redirect

SHEET = "https://docs.google.com/spreadsheets/d"
WORDS = "<p>We bake bread every morning, and cakes at the weekend.</p>"


@pytest.fixture
def site():
    with Site() as running:
        yield running


@pytest.fixture
async def client():
    async with WebClient.open([ip_network("127.0.0.1/32")]) as opened:
        yield opened


def linking(name, *paths):
    return page(name, f"<h1>{name}</h1>{WORDS}" + "".join(f'<a href="{path}">More</a>' for path in paths))


async def crawl(client, site, before=NO_MARKS, seconds=60):
    return await Crawl(client, URL(site.url), Limits(seconds), before).run()


async def problem_of(fetch):
    with pytest.raises(NotFetched) as raised:
        await fetch
    return raised.value.problem


@pytest.mark.parametrize(
    ("typed", "fetched"),
    [
        ("Cafe.Example/menu#lunch", "https://cafe.example/menu"),
        ("cafe.example:8443", "https://cafe.example:8443"),
        ("webcal://calendar.example/private-1/basic.ics", "https://calendar.example/private-1/basic.ics"),
        (f"{SHEET}/1a-B_c/edit?usp=sharing#gid=0", f"{SHEET}/1a-B_c/export?format=xlsx"),
        (f"{SHEET}/e/2PACX-1/pubhtml", f"{SHEET}/e/2PACX-1/pub?output=xlsx"),
        (f"{SHEET}/1a/export?format=csv&gid=7", f"{SHEET}/1a/export?format=csv&gid=7"),
        (
            "docs.google.com/document/u/0/d/1a/edit",
            "https://docs.google.com/document/d/1a/export?format=docx",
        ),
    ],
)
def test_an_address_as_pasted_becomes_the_one_to_fetch(typed, fetched):
    assert str(addresses.parse(typed)) == fetched


@pytest.mark.parametrize(
    "typed",
    [
        "my cafe",
        "cafe",
        "file:///menu.txt",
        "mailto:a@cafe.example",
        "http://[",
        "a:b@cafe.example",
        "a.b:99999",
    ],
)
def test_what_is_no_web_address_is_refused(typed):
    with pytest.raises(Refusal):
        addresses.parse(typed)


@pytest.mark.parametrize("piece", ["<!--", "<script>", "<a ", "<a href='", "<div>", "<"])
def test_a_page_of_unclosed_tags_is_scanned_to_its_end(piece):
    assert markup.scan((piece * 100_000).encode()).links == []


async def test_a_redirect_is_checked_again(client, site):
    with Site({"/": linking("Inside")}, host="127.0.0.2") as inside:
        site.pages = {"/a": redirect("/b"), "/b": linking("B"), "/in": redirect(inside.url)}
        assert (await client.get(URL(f"{site.url}/a"))).url.path == "/b"
        assert await problem_of(client.get(URL(f"{site.url}/in"))) == "private_address"
        assert inside.asked == []


async def test_size_time_and_redirects_are_bounded(client, site):
    def packed(reply):
        reply.start(200, **{"Content-Encoding": "gzip"})
        reply.wfile.write(gzip.compress(bytes(30 * 2**20), 1))

    site.pages = {"/endless": endless, "/packed": packed, "/loop": redirect("/loop"), "/slow": site.hang}
    site.pages["/file"] = redirect("file:///menu.txt")
    expected = {"endless": "too_large", "packed": "too_large", "loop": "redirects", "file": "redirects"}
    assert {path: await problem_of(client.get(URL(site.url) / path)) for path in expected} == expected
    assert await problem_of(replace(client, seconds=0.2).get(URL(site.url) / "slow")) == "slow"


async def test_a_page_is_decoded_as_its_header_says(client, site):
    def polish(reply):
        reply.start(200, **{"Content-Type": "text/html; charset=iso-8859-2"})
        reply.wfile.write("<p>Żurek 12 zł</p>".encode("iso-8859-2"))

    site.pages["/"] = polish
    assert "Żurek 12 zł" in (await client.get(URL(site.url))).content.decode()


async def test_endless_links_end_and_the_prices_come_first(client, site):
    site.pages["/"] = linking("Home", *(f"/day/{n}" for n in range(200)), "/preise.html")
    site.otherwise = lambda path: 404 if "." in path[-4:] else linking(path, f"{path}/a", f"{path}/b")

    crawled = await crawl(client, site)

    paths = [part.path for part in crawled.archive.parts]
    assert (len(paths), paths[:2], crawled.problem) == (50, ["/", "/preise.html"], None)
    assert {problem for _, problem in crawled.archive.skipped} == {"too_many"}


async def test_robots_and_the_sitemap_are_obeyed_and_no_other_host_is_asked(client, site):
    with Site() as other:
        site.pages = {
            "/robots.txt": f"User-agent: shoplore\nDisallow: /staff\nSitemap: {site.url}/map.xml",
            "/map.xml": f"<urlset><url><loc>{site.url}/hidden</loc></url><url><loc>{other.url}</loc></url>",
            "/": linking("Home", "/staff", "/moved", "/away", other.url, "/index.html", "photo.jpg"),
            "/moved": redirect("/staff/rota"),
            "/away": redirect(other.url),
            "/hidden": linking("Hidden"),
        }
        archive = (await crawl(client, site)).archive

    assert [part.path for part in archive.parts] == ["/", "/hidden"]
    assert archive.skipped == [("/staff", "robots"), ("/moved", "robots"), ("/away", "other_host")]
    assert (other.asked, [path for path in site.asked if "staff" in path]) == ([], [])
    assert all(agent.startswith("Shoplore") for agent in site.agents)


@pytest.mark.parametrize(
    ("robots", "problem"), [("User-agent: *\nDisallow: /", "robots"), (503, "server_error")]
)
async def test_a_site_is_left_alone_if_its_robots_txt_says_so_or_fails(client, site, robots, problem):
    site.pages = {"/robots.txt": robots, "/": linking("Home")}
    assert (await problem_of(crawl(client, site)), site.asked) == (problem, ["/robots.txt"])


@pytest.mark.parametrize(
    ("answer", "problem"),
    [(404, None), (500, "server_error"), (403, "forbidden"), (page("", "<script></script>"), "needs_script")],
)
async def test_only_a_page_that_is_gone_may_be_taken_for_removed(client, site, answer, problem):
    site.pages = {"/": linking("Home", "/menu"), "/menu": linking("Menu")}
    marks = (await crawl(client, site)).marks
    site.pages["/menu"] = answer

    for _day in range(2):
        crawled = await crawl(client, site, marks)
        marks = crawled.marks
        assert crawled.problem == problem


async def test_a_slow_site_gives_what_came_in_time(client, site):
    site.pages = {"/": linking("Home", "/menu"), "/menu": linking("Menu")}
    crawled = await crawl(client, site, seconds=0)
    assert (crawled.archive.skipped, crawled.problem) == ([("/menu", "out_of_time")], "out_of_time")
