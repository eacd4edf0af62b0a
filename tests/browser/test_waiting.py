"""What the dashboard shows while something is under way, down or withheld."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from shoplore_cli.ports import reserved_port
from tests.harness.callers import sign_up
from tests.harness.locks import holding
from tests.harness.servers import query


@pytest.fixture
def heartbeat(stack, owner):
    """Beats as a process that reads a file does, so that the owner's import is not taken for abandoned."""
    url, over = stack.database_url("fact-memory"), threading.Event()

    def beat():
        while not over.wait(2):
            query(url, "UPDATE imports SET alive_at = now() WHERE workspace_id = $1", owner.workspace)

    beating = threading.Thread(target=beat)
    beating.start()
    yield
    over.set()
    beating.join()


@pytest.mark.usefixtures("heartbeat")
def test_an_import_shows_its_progress_and_then_its_preview(stack, owner, open_tab):
    tab = open_tab(owner).go("memory")
    tab.press("Import a memory export")
    tab.fill("Paste the text", "Gift cards never expire.\nParking is free.")
    tab.press("Send for approval")
    tab.sees("Waiting for approval")

    def put_back(status, progress):
        """A real import is read too quickly to be watched."""
        query(
            stack.database_url("fact-memory"),
            """
            UPDATE imports SET status = $2, alive_at = now(),
                               report = report || jsonb_build_object('progress', $3::float)
            WHERE workspace_id = $1
            """,
            *(owner.workspace, status, progress),
        )

    put_back("reading", 0.25)
    tab.page.reload()
    tab.inspect("import-reading")
    put_back("reading", 0.75)
    expect(tab.page.get_by_role("progressbar")).to_have_attribute("value", "0.75")
    put_back("pending", 1)
    tab.sees("Waiting for approval", "Parking is free.")
    tab.press("Throw away")
    tab.sees("Nothing needs you")
    tab.inspect("review-empty")


def test_the_page_follows_a_deletion_to_its_end(stack, owner, open_tab):
    owner.add("Parking is free.")
    lock = (stack.database_url("fact-memory"), "SELECT FROM memories WHERE workspace_id = $1 FOR UPDATE")
    # On a thread of its own, since Playwright has this one's event loop.
    with ThreadPoolExecutor(1) as thread:
        held = ExitStack()
        thread.submit(held.enter_context, holding(*lock, owner.workspace)).result()
        try:
            owner.post("/api/memory/off", {"confirm": "DELETE"}, expect=202)
            tab = open_tab(owner).go("memory")
            tab.sees("Your memory is being deleted")
            tab.inspect("memory-deleting")
        finally:
            thread.submit(held.close).result()
    tab.sees("Turn on business memory")


def test_pages_while_the_back_ends_cannot_be_reached(stack, owner, open_tab):
    with ExitStack() as held:
        closed = f"http://127.0.0.1:{held.enter_context(reserved_port())}"
        gateway = held.enter_context(
            stack.replica("gateway", FACT_MEMORY_URL=closed, BUSINESS_MEMORY_URL=closed)
        )
        tab = open_tab(owner.but(url=gateway.url)).go("business")
        tab.sees("Back in a moment", "cannot reach your Business page")
        tab.inspect("business-down")
        tab.press("Memory")
        tab.fill("Add a fact", "Parking is free.")
        tab.press("Add to memory")
        tab.sees("cannot reach your facts", "Turn off and delete")
        expect(tab.field("Add a fact")).to_have_value("Parking is free.")
        tab.inspect("memory-down")


def test_facts_that_the_operator_withholds(stack, open_tab):
    with stack.replica("gateway", FACTS="off") as gateway:
        tab = open_tab(sign_up(gateway.url).new_business())
        for path in ["review", "interview", "memory"]:
            tab.go(path).sees("Business memory is not available yet")
        tab.inspect("memory-not-available")
        tab.go("start").misses("Let your AI remember")
