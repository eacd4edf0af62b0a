import signal
from contextlib import ExitStack

import pytest

from tests.harness.servers import running_servers
from tests.harness.stack import Stack


def pytest_configure():
    # So that a run ended by a time limit clears its homes away, as one ended by Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)


@pytest.fixture(scope="session")
def servers():
    with running_servers() as running:
        yield running


@pytest.fixture(scope="session")
def stack(servers):
    """One stack for every test that leaves it in working order."""
    with Stack(servers=servers) as running:
        yield running


@pytest.fixture
def start_stack(servers):
    """`start_stack(FACTS="off")`: a stack for this test alone. One with `own_servers=True` may kill them."""
    with ExitStack() as held:

        def start(*, own_servers=False, **settings):
            return held.enter_context(Stack(settings, None if own_servers else servers))

        yield start
