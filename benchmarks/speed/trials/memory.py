"""How much memory the services take."""

from collections.abc import Iterator

from benchmarks.speed import calls, files, meter, seeding
from benchmarks.speed.result import Result
from tests.harness import connecting
from tests.harness.sites import Site
from tests.harness.stack import Stack

_SERVICES = ("gateway", "business-memory", "fact-memory", "activity-log")


def footprint(stack: Stack) -> Iterator[Result]:
    """Each kind of work is done first, so that the code and processes which it leaves behind are counted."""
    shop = seeding.shop(stack, 10_000)
    calls.search(stack, shop, 10_000, count=300)
    calls.add(stack, shop, count=100)
    connecting.use(shop.key, "search_facts", query="mugs")
    shop.owner.send("GET", "/", allow_redirects=True).raise_for_status()
    for file in (files.workbook(200), files.photos(1)):
        assert shop.owner.upload(file)["status"] == "pending"
    with Site(files.site(pages=5)) as site:
        calls.follow_site(shop, site.url)

    each = {name: meter.resident_mb([stack.pid(name)]) for name in _SERVICES}
    detail = ", ".join(f"{name} {size:.0f}" for name, size in each.items())
    yield Result("MB in the four services, with 10,000 facts", sum(each.values()), 600, detail)
