"""A followed address, when a process dies in mid-fetch and when the machine's clock is changed."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
import requests

from tests.faults.outages import kill, wait_for_recovery
from tests.harness.callers import sign_up
from tests.harness.facts import approve, texts
from tests.harness.following import editions, follow, following, make_due, refresh
from tests.harness.imports import changes
from tests.harness.servers import query
from tests.harness.sites import Site, held
from tests.harness.stack import Stack, wait_until

SETTINGS = {"FETCH_ALLOW": "127.0.0.1/32", "RATE_LIMIT": 60_000}


def prices(scone):
    return f"Item,Price\nScone,£{scone}\nFlat white,£4.20\nRye loaf,£6.80\n"


@pytest.fixture(scope="module")
def fetching(servers):
    with Stack(SETTINGS, servers) as running:
        yield running


@pytest.fixture
def owner(fetching):
    wait_for_recovery(fetching)
    return sign_up(fetching.url).new_business(facts=True)


@pytest.fixture
def site():
    with Site({"/prices.csv": prices("3.00")}) as running:
        yield running


def waiting_edition(owner, document):
    def latest():
        return (edition := editions(owner, document)[0])["status"] == "pending" and edition

    return wait_until(latest, "an edition to wait", 120)


def test_a_daily_fetch_is_made_again_when_its_gateway_is_killed(fetching, owner, site):
    document = follow(owner, f"{site.url}/prices.csv")
    site.pages["/prices.csv"] = reply = held(prices("3.20"))
    make_due(fetching, document)
    assert reply.asked.wait(60)

    kill(fetching, "gateway")
    reply.release.set()
    wait_for_recovery(fetching)

    assert changes(waiting_edition(owner, document)) == (0, 1, 0)
    assert (len(texts(owner)), following(owner, document)["failure"]) == (3, None)


def test_a_first_fetch_leaves_nothing_when_its_gateway_is_killed(fetching, owner, site):
    site.pages["/prices.csv"] = reply = held(prices("3.00"))
    with ThreadPoolExecutor(1) as thread:
        sent = thread.submit(owner.send, "POST", "/api/documents", {"url": f"{site.url}/prices.csv"})
        assert reply.asked.wait(60)
        kill(fetching, "gateway")
        assert isinstance(sent.exception(), requests.ConnectionError)
    reply.release.set()
    wait_for_recovery(fetching)

    assert owner.get("/api/documents")["documents"] == []
    follow(owner, f"{site.url}/prices.csv")
    assert len(texts(owner)) == 3


def test_a_fetched_edition_is_given_up_when_fact_memory_is_killed(fetching, owner, site):
    document = follow(owner, f"{site.url}/prices.csv")
    site.pages["/prices.csv"] = prices("3.20") + "".join(f"Bun {n},£{n}.00\n" for n in range(9_000))
    make_due(fetching, document)
    wait_until(lambda: owner.get("/api/imports")["imports"][0]["status"] == "reading", "the reading", 60)

    kill(fetching, "fact-memory")
    wait_for_recovery(fetching)

    assert (editions(owner, document)[0]["status"], len(texts(owner))) == ("failed", 3)
    is_planned = """
        SELECT FROM followed_addresses
        WHERE document_id = $1 AND claimed_at IS NULL AND due_at < now() + interval '16 minutes'
    """
    wait_until(lambda: query(fetching.database_url("gateway"), is_planned, document["id"]), "a retry", 60)
    site.pages["/prices.csv"] = prices("3.20")
    assert changes(refresh(owner, document)) == (0, 1, 0)


@pytest.fixture
def folder():
    """One that PostgreSQL can read, which runs as another user if the tests run as root."""
    with TemporaryDirectory() as name:
        Path(name).chmod(0o755)
        yield Path(name)


@pytest.fixture
def clock(folder):
    """A stack, with its own PostgreSQL, whose processes all take their clock's offset from a file."""
    if not (library := next(Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1"), None)):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("This needs `apt-get install faketime`.")
    (offset := folder / "offset").write_text("+0d")
    # Under libfaketime 0.9.10, Python's own `sleep` fails with "Invalid argument".
    (folder / "sitecustomize.py").write_text(
        "import select, time\ntime.sleep = lambda seconds: select.select([], [], [], seconds)"
    )
    stack = Stack(SETTINGS)
    stack.env |= {
        "PYTHONPATH": os.pathsep.join([str(folder), *sys.path]),
        "LD_PRELOAD": str(library),
        "FAKETIME_TIMESTAMP_FILE": str(offset),
        # All see a change at once. A back end whose clock is ahead of the gateway's would refuse its token.
        "FAKETIME_NO_CACHE": "1",
        "FAKETIME_DONT_FAKE_MONOTONIC": "1",
    }
    with stack:
        yield stack, offset


def test_a_clock_that_is_put_forward_or_back_costs_one_fetch_and_no_fact(clock, site):
    stack, offset = clock
    owner = sign_up(stack.url).new_business(facts=True)
    document = follow(owner, f"{site.url}/prices.csv")

    is_noted = "SELECT FROM followed_addresses WHERE claimed_at IS NULL"
    for days, scone in (("+3d", "3.20"), ("-300d", "3.40"), ("-298d", "3.20")):
        # A fetch that ended after the change would plan the next one by the new clock.
        wait_until(lambda: query(stack.database_url("gateway"), is_noted), "the last fetch to end")
        site.pages["/prices.csv"] = prices(scone)
        (changed := offset.with_suffix(".new")).write_text(days)
        changed.replace(offset)
        approve(owner, waiting_edition(owner, document))
        assert (owner.search("scone"), len(texts(owner))) == ([f"Scone. Price: £{scone}"], 3)
    assert site.asked.count("/prices.csv") == 4
