from contextlib import ExitStack

import pytest

from tests.harness.servers import running_servers
from tests.harness.stack import Stack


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
