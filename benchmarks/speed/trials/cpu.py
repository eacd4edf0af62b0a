"""CPU per request, against a bare server, against mem0 and against an earlier revision."""

import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.speed import calls, files, floor, meter, seeding, workload
from benchmarks.speed.meter import Target
from benchmarks.speed.result import Result, ratio
from benchmarks.speed.revision import Revision
from benchmarks.speed.seeding import Shop
from shoplore_cli.ports import reserved_port
from tests.harness.servers import Servers
from tests.harness.stack import Stack, end, launch, wait_until

_FACTS = 1000


def against_floor(stack: Stack, earlier: Revision) -> Iterator[Result]:
    shop = seeding.shop(stack, 0)
    page = json.dumps(shop.owner.get("/api/business")["sections"])
    database = Servers(stack.status()["postgres"]["url"], stack.redis_url).fresh_database()
    with earlier.stack() as other, reserved_port() as port:
        output = stack.home.parent / "floor.log"
        process = launch(
            [sys.executable, "-u", "-m", floor.__name__, str(port), database.url, page], None, output
        )
        try:
            wait_until(lambda: "Running on" in output.read_text(), "the floor to start")
            url, roots = f"http://127.0.0.1:{port}/api/business", [process.pid, stack.pid("postgres")]
            targets = [
                Target(roots, url, floor.TOKEN),
                calls.target(stack, shop, "/api/business"),
                calls.target(other, earlier.shop(other, 0), "/api/business"),
            ]
            bare, ours, before = meter.cpu_in_turns(targets, [None] * 8000, at_once=8)
        finally:
            end(process)
    yield ratio("`GET /api/business`: CPU against the floor", ours, bare, None)
    yield ratio(f"`GET /api/business` in {earlier.name}: CPU against the floor", before, bare, None)
    yield ratio(f"`GET /api/business`: CPU against {earlier.name}", ours, before, 1)


def searches(stack: Stack, earlier: Revision) -> Iterator[Result]:
    """Only a hit in a document has a passage, so both kinds of memory are measured."""
    bodies = [{"query": question} for question in workload.questions(1100, _FACTS)]

    def compare(what: str, ours: Shop, theirs: Shop) -> Result:
        targets = [calls.target(*each, "/api/facts/search") for each in ((stack, ours), (other, theirs))]
        now, before = meter.cpu_in_turns(targets, bodies)
        return ratio(f"{what}: CPU against {earlier.name}", now, before, 1)

    with earlier.stack() as other:
        yield compare("Search in 1,000 facts", seeding.shop(stack, _FACTS), earlier.shop(other, _FACTS))
        shops = seeding.shop(stack, 0), earlier.shop(other, 0)
        for shop in shops:
            document = shop.owner.post("/api/documents", {"name": "Handbook"})
            waiting = shop.owner.upload(files.handbook(_FACTS), document)
            shop.owner.post(f"/api/imports/{waiting['id']}/approve")
        assert shops[0].key.post("/api/facts/search", bodies[0])["passages"]
        # An approval's conflicts are checked in the background.
        meter.wait_until_idle([stack.process.pid, other.process.pid])
        yield compare("Search in a document of 1,000 facts, with passages", *shops)


def against_mem0(stack: Stack, python: str) -> Iterator[Result]:
    given = {
        "facts": workload.facts(_FACTS),
        "added": workload.facts(calls.ADDS, seed=1),
        "questions": workload.questions(200, _FACTS),
    }
    script = Path(__file__).parents[1] / "mem0_costs.py"
    ran = subprocess.run(
        [python, script], input=json.dumps(given), stdout=subprocess.PIPE, text=True, check=True
    )
    theirs, shop = json.loads(ran.stdout.splitlines()[-1]), seeding.shop(stack, _FACTS)
    search, add = calls.search(stack, shop, _FACTS), calls.add(stack, shop)
    yield ratio("Adding a fact, redaction included: CPU against mem0", add.cpu, theirs["add"], 1.2)
    yield ratio("Search in 1,000 facts: CPU against mem0", search.cpu, theirs["search"], None)
