"""The requests that several trials make."""

from benchmarks.speed import meter, workload
from benchmarks.speed.seeding import Shop
from tests.harness.stack import Stack, wait_until

ADDS = 330


def target(stack: Stack, shop: Shop, path: str) -> meter.Target:
    return meter.Target([stack.process.pid], stack.url + path, shop.token)


def search(stack: Stack, shop: Shop, size: int, count: int = 1100) -> meter.Cost:
    bodies = [{"query": question} for question in workload.questions(count, size)]
    return meter.measure(target(stack, shop, "/api/facts/search"), bodies)


def add(stack: Stack, shop: Shop, count: int = ADDS) -> meter.Cost:
    bodies = [{"text": text} for text in workload.facts(count, seed=1)]
    return meter.measure(target(stack, shop, "/api/facts"), bodies)


def follow_site(shop: Shop, url: str) -> None:
    """Returns once the site's first edition can be approved."""
    document = shop.owner.post("/api/documents", {"url": url, "follow": "site"})

    def status() -> str | None:
        found = shop.owner.get("/api/imports", params={"documentId": document["id"]})["imports"]
        return next((each["status"] for each in found if each["status"] != "reading"), None)

    assert wait_until(status, "the site to be read") == "pending"
